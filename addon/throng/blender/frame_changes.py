"""Changing frames for a while. Blender would discard the changes that the user has made and not yet keyed."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

import bpy

from .animation import animated_data, curves_of

# A path ends in a custom property's quoted name or in an attribute's name.
_LAST_STEP = re.compile(r'(?P<owner>.*?)(?:\["(?P<key>(?:[^"\\]|\\.)*)"\]|\.?(?P<attribute>\w+))', re.DOTALL)
_Result = TypeVar("_Result")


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


def on_frames(scene: bpy.types.Scene, frames: Iterable[int], read: Callable[[], _Result]) -> list[_Result]:
    """Return what `read` gives on each frame. Blender does the evaluating, so drivers and the NLA count too."""
    results = []
    with frame_kept(scene):
        for frame in frames:
            scene.frame_set(frame)
            results.append(read())
    return results


def _animated_values() -> Iterator[_Value]:
    for data in animated_data():
        if data.is_editable:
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
