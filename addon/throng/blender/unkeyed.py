"""Keeping the changes that the user has made to animated values and not yet keyed. A change of frame discards them."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy

from .animation import curves_of

# A path ends in a custom property's quoted name or in an attribute's name.
_LAST_STEP = re.compile(r'(?P<owner>.*?)(?:\["(?P<key>(?:[^"\\]|\\.)*)"\]|\.?(?P<attribute>\w+))', re.DOTALL)
_ANIMATED_DATA = ("objects", "meshes", "curves", "armatures", "shape_keys", "cameras", "lights", "scenes")
_WITH_NODES = ("materials", "worlds", "node_groups")


class _Value(NamedTuple):
    data: bpy.types.ID
    path: str
    value: Any


@contextlib.contextmanager
def frame_kept(scene: bpy.types.Scene) -> Iterator[None]:
    """Put the scene back on its frame afterwards, with every animated value as it was."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    before = list(_animated_values())
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
        for data, path, value in before:
            if _read(data, path) != value:
                _write(data, path, value)


def _animated_values() -> Iterator[_Value]:
    every = [data for kind in (*_ANIMATED_DATA, *_WITH_NODES) for data in getattr(bpy.data, kind)]
    every += [data.node_tree for data in (*bpy.data.materials, *bpy.data.worlds, *bpy.data.lights) if data.node_tree]
    for data in every:
        if data.animation_data and data.is_editable:
            for path in {curve.data_path for curve in curves_of(data) if not curve.driver}:
                if (value := _read(data, path)) is not None:
                    yield _Value(data, path, value)


def _read(data: bpy.types.ID, path: str) -> Any:
    """Return a copy of the value, or None if the path leads nowhere."""
    try:
        value = data.path_resolve(path)
    except ValueError:
        return None
    return value if isinstance(value, int | float | str | set | None) else tuple(value)


def _write(data: bpy.types.ID, path: str, value: Any) -> None:
    if step := _LAST_STEP.fullmatch(path):
        owner = data.path_resolve(step["owner"]) if step["owner"] else data
        if step["attribute"]:
            setattr(owner, step["attribute"], value)
        else:
            owner[bpy.utils.unescape_identifier(step["key"])] = value
            data.update_tag()
