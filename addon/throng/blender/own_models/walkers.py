"""People. A walk cycle becomes a few dozen posed meshes, which all who wear the model share."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.assets.gait import Gait, study_gait
from ...engine.assets.people import facing_front, place_person, upright
from ...engine.assets.pieces import cloud
from ...engine.assets.placing import AXES, Choices, Placing, faced
from ...engine.crowds.settings import SYSTEM
from ...engine.errors import ThrongError
from ..model_parts import POSE, Model, Part
from . import rigs
from .groups import Group
from .made import Made
from .rigid import Rigid, rigid_model, rigid_of
from .stage import Stage, staged
from .surveys import action_state, surveyed

MAX_VERTICES = 200_000  # Of a model that walks, since each pose is a copy.
_SAMPLES = 6000
_LATER = 1  # Frames into its action, from which a walk counts as one clip among others.


class Actions(NamedTuple):
    walk: bpy.types.Action | None
    stand: bpy.types.Action | None


@dataclass(frozen=True)
class Walker:
    placing: Placing
    gait: Gait
    members: list[int]
    summary: str


def person_survey(group: Group, choices: Choices, chosen: Actions) -> Rigid | Walker:
    rig, actions = _rig_and_actions(group, chosen)

    def survey() -> Rigid | Walker:
        with staged(group) as stage:
            if rig is not None and actions.walk:
                return _survey_walk(stage, rig, actions, choices)
            pieces = stage.pieces()
            points = cloud(list(pieces.values()))
            frame = facing_front(group.name, points, upright(group.name, points, *stage.root(), choices), choices)
            placing = place_person(points[None], frame, choices)
            why = "It has no armature" if rig is None else "Its armature has no walk"
            return rigid_of(stage, pieces, placing, f"{_measures(placing)}. {why}, so it glides.")

    return surveyed(SYSTEM, group, (choices, *map(action_state, actions)), survey)


def person_model(group: Group, choices: Choices, chosen: Actions) -> Model:
    walker, (rig, (walk, stand)) = person_survey(group, choices, chosen), _rig_and_actions(group, chosen)
    if isinstance(walker, Rigid):
        return rigid_model(group, walker)
    assert rig is not None and walk is not None
    made, parts, rate = Made(), list[Part](), 1 / (walker.gait.stride * walker.placing.scale)
    into_place = Matrix(walker.placing.matrix)

    with staged(group) as stage:
        rigs.play(stage, rig, walk)
        bones, poses = [], []
        for frame, travel in zip(walker.gait.frames.tolist(), walker.gait.travel, strict=True):
            stage.go_to(frame)
            bones.append(rigs.bone_poses(stage, rig))
            poses.append(_taken(stage, walker, into_place @ Matrix.Translation(-travel)))
        if stand:
            rigs.play(stage, rig, stand)
        else:
            rigs.hold_mean(stage, rig, bones)
        stage.go_to(stand.frame_range[0] if stand else walker.gait.frames[0])
        points = np.concatenate([stage.points(number) for number in walker.members])
        height = float(np.ptp(points @ walker.gait.frame[2])) * walker.placing.scale
        standing = place_person(points[None], walker.gait.frame, Choices(size=height))
        poses.insert(0, _taken(stage, walker, Matrix(standing.matrix)))
    for pose, pieces in enumerate(poses):
        for number, (mesh, matrix) in zip(walker.members, pieces, strict=True):
            key = f"{group.key} {number} {walk.name_full} {stand and stand.name_full} {pose}"
            source = made.keep(key, f"Throng {group.members[number].obj.name} Pose {pose}", mesh)
            parts.append(Part(source, matrix, POSE, rate=rate, pose=pose))
    return Model(group.name, parts, standing.bounds)


def _taken(stage: Stage, walker: Walker, into_place: Matrix) -> list[tuple[bpy.types.Mesh, Matrix]]:
    return [(stage.snapshot(number), into_place @ stage.matrix(number)) for number in walker.members]


def _rig_and_actions(group: Group, chosen: Actions) -> tuple[int | None, Actions]:
    if (number := rigs.rig_of(group)) is None:
        return None, Actions(None, None)
    rig = group.members[number].obj
    return number, Actions(chosen.walk or rigs.walk_of(rig), chosen.stand or rigs.stand_of(rig))


def _survey_walk(stage: Stage, rig: int, actions: Actions, choices: Choices) -> Walker:
    name, (walk, stand) = stage.group.name, actions
    assert walk is not None
    for action in filter(None, (stand, walk)):  # So that either is refused before the bake.
        rigs.play(stage, rig, action)
    first, last = walk.frame_range
    stage.go_to(first)
    members = list(stage.pieces())
    count = sum(len(stage.points(number)) for number in members)
    if count > MAX_VERTICES:
        raise ThrongError(
            f'The model "{name}" has {count:,} vertices, and one that walks may have {MAX_VERTICES:,}, so decimate it.'
        )

    def sample(frame: float) -> np.ndarray:
        stage.go_to(frame)
        if len(points := np.concatenate([stage.points(number) for number in members])) != count:
            raise ThrongError(f'The model "{name}" gains or loses vertices as it walks, so apply what does that.')
        return points[:: max(1, count // _SAMPLES)]

    if not count:
        raise ThrongError(f'The model "{name}" is made only of instances, so realise them.')
    points = sample(first)
    frame = facing_front(name, points, upright(name, points, *stage.root(), choices), choices)
    gait = study_gait(f'With the action "{walk.name}", the model "{name}"', sample, first, last, frame)
    if choices.facing in AXES:
        gait = replace(gait, frame=faced(name, gait.frame, AXES[choices.facing]))
    placing = place_person(gait.poses, gait.frame, choices)
    clip = f", from frame {gait.frames[0]:.0f}," * bool(gait.frames[0] >= first + _LATER)
    summary = f'{_measures(placing)}. "{walk.name}"{clip} covers {gait.stride * placing.scale:.2f} m a cycle.'
    return Walker(placing, gait, members, summary)


def _measures(placing: Placing) -> str:
    return f"{placing.size[2]:.2f} m tall, facing {placing.facing}"
