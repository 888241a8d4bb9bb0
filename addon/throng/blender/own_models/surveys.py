"""Remembering what was found out about a model, since the scene is read again after every edit."""

import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import bpy
import numpy as np

from ...engine.errors import ThrongError
from ..animation import curves_of
from ..shapes import array_of
from .groups import Group, instanced, is_being_edited

Survey = TypeVar("Survey")  # Plain data, which outlives undo. Its `summary` is shown in the panel.
_MOST_KEPT = 256


class _Known(NamedTuple):
    stamp: int
    survey: Any
    problem: str


_known: dict[tuple[str, str], _Known] = {}


def surveyed(use: str, group: Group, choices: object, survey: Callable[[], Survey]) -> Survey:
    stamp, key = stamp_of(group, choices), (use, group.key)
    if key not in _known or _known[key].stamp != stamp:
        if len(_known) >= _MOST_KEPT:
            del _known[next(iter(_known))]
        try:
            _known[key] = _Known(stamp, survey(), "")
        except ThrongError as error:
            _known[key] = _Known(stamp, None, str(error))
    if problem := _known[key].problem:
        raise ThrongError(problem)
    return _known[key].survey


def last_summary(use: str, group: Group) -> tuple[str, str]:
    """What the last survey found, and its icon. Quick enough for a panel."""
    if (known := _known.get((use, group.key))) is None:
        return "", "NONE"
    return (known.problem, "ERROR") if known.problem else (known.survey.summary, "INFO")


def stamp_of(group: Group, choices: object) -> int:
    """A checksum that changes when the model is edited, and not as it is animated."""
    stamp = zlib.crc32(repr((choices, [member[1:] for member in group.members])).encode())
    for item in (item for member in group.members for item in _state(member.obj)):
        stamp = zlib.crc32(item.data if isinstance(item, np.ndarray) else repr(item).encode(), stamp)
    return stamp


def action_state(action: bpy.types.Action | None) -> object:
    if action is None:
        return None
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    keys = b"".join(array_of(curve.keyframe_points, "co", 2).tobytes() for bag in bags for curve in bag.fcurves)
    return action.name_full, tuple(action.frame_range), zlib.crc32(keys)


def _state(obj: bpy.types.Object) -> Iterator[object]:
    if is_being_edited(obj):
        obj.update_from_editmode()
    yield obj.name_full, obj.parent_bone, [_settings(own) for own in (*obj.modifiers, *obj.constraints)]
    yield [slot.material and (slot.material.name_full, *slot.material.diffuse_color) for slot in obj.material_slots]
    yield [slot.link for slot in obj.material_slots]
    own = obj
    while own:
        keyed = {curve.data_path for curve in curves_of(own)}
        names = (name for name in ("location", "rotation_euler", "rotation_quaternion", "scale") if name not in keyed)
        yield own.name_full, [getattr(own, name)[:] for name in names], [row[:] for row in own.matrix_parent_inverse]
        yield own.rotation_mode, own.delta_location[:], own.delta_rotation_euler[:], own.delta_scale[:]
        own = own.parent
    if inner := instanced(obj):
        yield inner.instance_offset[:]
    if obj.type == "ARMATURE":
        yield array_of(obj.data.bones, "matrix_local", 16)
        yield obj.data.pose_position, action_state(obj.animation_data and obj.animation_data.action)
        if not curves_of(obj):
            yield array_of(obj.pose.bones, "matrix_basis", 16)
    elif not obj.find_armature():
        yield np.array(obj.bound_box)  # Which catches edits to curves and to node trees.
    if obj.type == "MESH" and obj.data.vertices:
        mesh = obj.data
        yield array_of(mesh.vertices, "co", 3)
        yield array_of(mesh.polygons, "material_index", 1, np.int32)
        yield from (array_of(layer.uv, "vector", 2) for layer in mesh.uv_layers)
        if mesh.shape_keys and not curves_of(mesh.shape_keys):
            yield array_of(mesh.shape_keys.key_blocks, "value", 1)


def _settings(owner: bpy.types.bpy_struct) -> list[object]:
    values: list[object] = [owner.type]
    for setting in owner.bl_rna.properties:
        if not setting.is_readonly and setting.identifier not in ("show_expanded", "is_active", "active"):
            value = getattr(owner, setting.identifier)
            values.append(np.array(value).tolist() if getattr(setting, "is_array", False) else value)
    return values
