"""The keys on junctions' Hold, which Blender knows by each junction's place in the scene's list."""

import math
import re

import bpy

from ...engine.directing.settings import RATE
from ..animation import curves_of

_PATH = re.compile(r"throng_junctions\.rules\[(\d+)\]")


def hold_keys(scene: bpy.types.Scene) -> tuple[tuple[str, tuple[tuple[int, int], ...]], ...]:
    """For the viewport: each junction's id, and its holds from so many milliseconds on. Drivers are as they are now."""
    curves, found = {curve.data_path: curve for curve in curves_of(scene) if not curve.driver and not curve.mute}, []
    for rule in scene.throng_junctions.rules:
        keys = [(0, rule.bl_rna.properties["hold"].enum_items[rule.hold].value)]
        if curve := curves.get(rule.path_from_id("hold")):
            frames = [scene.frame_start, *(key.co.x for key in curve.keyframe_points if key.co.x > scene.frame_start)]
            seconds = ((frame - scene.frame_start) * scene.render.fps_base / scene.render.fps for frame in frames)
            times = (math.ceil(own * RATE - 1e-4) * 1000 // RATE for own in seconds)
            keys = [(time, round(curve.evaluate(frame))) for time, frame in zip(times, frames, strict=True)]
        if any(hold for _, hold in keys):
            found.append((rule.id, tuple(keys)))
    return tuple(found)


def remove_rule(scene: bpy.types.Scene, index: int) -> None:
    """With its keys. Those of the later ones follow them up the list."""
    path = scene.throng_junctions.rules[index].path_from_id("hold")
    scene.driver_remove(path)
    for curve in curves_of(scene):
        if curve.data_path == path:
            bags = (bag for layer in curve.id_data.layers for strip in layer.strips for bag in strip.channelbags)
            next(bag for bag in bags if curve in bag.fcurves[:]).fcurves.remove(curve)
    scene.throng_junctions.rules.remove(index)
    for curve in curves_of(scene):
        if (found := _PATH.match(curve.data_path)) and int(found[1]) > index:
            curve.data_path = f"throng_junctions.rules[{int(found[1]) - 1}]{curve.data_path[found.end() :]}"
