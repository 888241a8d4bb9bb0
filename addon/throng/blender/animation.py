"""Finding the F-curves that animate something, and playing them."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import bpy

FRAMES = (-1_048_574, 1_048_574)  # Blender's own limits.
_Value = TypeVar("_Value")


def frame_rate(scene: bpy.types.Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def curves_of(owner: bpy.types.ID) -> list[bpy.types.FCurve]:
    """From its action, its NLA strips and its drivers."""
    if (animation := owner.animation_data) is None:
        return []
    curves = list(animation.drivers)
    for user in (animation, *(strip for track in animation.nla_tracks for strip in track.strips)):
        if user.action and user.action_slot:
            bags = (strip.channelbag(user.action_slot) for layer in user.action.layers for strip in layer.strips)
            curves += [curve for bag in bags if bag for curve in bag.fcurves]
    return curves


def on_frames(scene: bpy.types.Scene, frames: Iterable[int], read: Callable[[], _Value]) -> list[_Value]:
    """Blender does the evaluating, so drivers and the NLA count too. The scene is then put back on its own frame."""
    now, subframe, values = scene.frame_current, scene.frame_subframe, []
    try:
        for frame in frames:
            scene.frame_set(frame)
            values.append(read())
    finally:
        scene.frame_set(now, subframe=subframe)
    return values
