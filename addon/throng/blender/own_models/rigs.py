"""A person's armature, and its actions."""

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ...engine.assets.pieces import words_of
from ...engine.errors import ThrongError
from ..first_names import first_name_of
from .groups import Group
from .stage import Stage

_WALKS, _STANDS = {"walk", "walking", "walkcycle", "stroll"}, {"idle", "stand", "standing", "wait", "waiting"}


def rig_of(group: Group) -> int | None:
    """The member that is its armature: of several, one that is animated, and then the one with most bones."""
    rigs = {number: member.obj for number, member in enumerate(group.members) if member.obj.type == "ARMATURE"}
    return max(rigs, key=lambda own: (bool(_own_actions(rigs[own])), len(rigs[own].data.bones)), default=None)


def walk_of(rig: bpy.types.Object) -> bpy.types.Action | None:
    own = [action for action in _own_actions(rig) if not words_of(action.name) & _STANDS]
    moving = [action for action in own if action.frame_range[1] - action.frame_range[0] > 1]
    return (
        _named(rig, own, _WALKS)
        or _named(rig, _imported(rig), _WALKS)
        or next(iter(moving), None)
        or (_named(rig, bpy.data.actions, _WALKS))
    )


def stand_of(rig: bpy.types.Object) -> bpy.types.Action | None:
    return _named(rig, [*_own_actions(rig), *_imported(rig)], _STANDS)


def play(stage: Stage, number: int, action: bpy.types.Action) -> None:
    """On the stage's copy of the rig, and nothing else with it."""
    rig, original = stage.copies[number], stage.group.members[number].obj
    if (slot := _slot_for(original, action)) is None:
        raise ThrongError(f'The action "{action.name}" moves no bone of "{original.name}", so choose another.')
    if rig.data.pose_position == "REST":
        rig.data = rig.data.copy()
        rig.data.pose_position = "POSE"
        stage.spare.append(rig.data)
    animation = rig.animation_data_create()
    animation.use_tweak_mode = animation.use_nla = False
    animation.action, animation.action_influence, animation.action_blend_type = action, 1, "REPLACE"
    animation.action_slot = slot


def bone_poses(stage: Stage, number: int) -> list[Matrix]:
    rig = stage.evaluated(number)
    return [own.matrix_basis.copy() for own in (rig, *rig.pose.bones)]


def hold_mean(stage: Stage, number: int, poses: list[list[Matrix]]) -> None:
    """Hold the rig in the mean of these poses. That of a walk has its feet together and its arms down."""
    rig = stage.copies[number]
    rig.animation_data.action = None
    for owner, matrices in zip((rig, *rig.pose.bones), zip(*poses, strict=True), strict=True):
        places, turns, scales = (np.array(own) for own in zip(*map(Matrix.decompose, matrices), strict=True))
        turn = Quaternion((turns * np.where(turns @ turns[0] < 0, -1, 1)[:, None]).mean(axis=0)).normalized()
        owner.matrix_basis = Matrix.LocRotScale(places.mean(axis=0), turn, scales.mean(axis=0))
    rig.update_tag()


def _own_actions(rig: bpy.types.Object) -> list[bpy.types.Action]:
    if (animation := rig.animation_data) is None:
        return []
    users = (animation, *(strip for track in animation.nla_tracks for strip in track.strips))
    return [user.action for user in users if user.action and _slot_for(rig, user.action)]


def _imported(rig: bpy.types.Object) -> list[bpy.types.Action]:
    """List its actions from the FBX importer, which assigns one and names all for the rig, as it was then called."""
    assigned = (action.name.partition("|")[0] for action in _own_actions(rig) if "|" in action.name)
    for name in (rig.name, *assigned, first_name_of(rig)):
        if actions := [action for action in bpy.data.actions if action.name.startswith(f"{name}|")]:
            return actions
    return []


def _named(rig: bpy.types.Object, actions: list[bpy.types.Action], words: set[str]) -> bpy.types.Action | None:
    """The one with the shortest name, so "Walk" and not "Walk Backward"."""
    found = (action for action in actions if words_of(action.name) & words and _slot_for(rig, action))
    return min(found, key=lambda action: len(action.name), default=None)


def _slot_for(rig: bpy.types.Object, action: bpy.types.Action) -> bpy.types.ActionSlot | None:
    """The one that moves most of its bones. Of equals, the one that it uses."""
    bones = {bone.path_from_id() for bone in rig.pose.bones}
    used = rig.animation_data and rig.animation_data.action_slot
    fits = {
        bag.slot: len(bones & {curve.data_path.rpartition(".")[0] for curve in bag.fcurves})
        for layer in action.layers
        for strip in layer.strips
        for bag in strip.channelbags
    }
    return max((slot for slot in fits if fits[slot]), key=lambda slot: (fits[slot], slot == used), default=None)
