"""The simulated time that the viewport shows."""

import bpy

from ..animation import frame_rate
from ..playback.inputs import get_input
from ..playback.modifier import find_modifier
from ..playback.tree import FRAME_TOLERANCE, TIME_INPUTS


def seconds_shown(scene: bpy.types.Scene, population: bpy.types.Object | None) -> float:
    """Since the bake's first frame. It changes nothing, so it is safe while drawing."""
    record = population and population.throng_population
    if not (record and record.folder and (modifier := find_modifier(population))):
        return (scene.frame_current_final - scene.frame_start) / frame_rate(scene)
    speed, offset, use_keyed, keyed = (get_input(modifier, name) for name in TIME_INPUTS)
    seconds = (
        keyed if use_keyed else (scene.frame_current_final - record.start) * speed * record.rate / record.fps + offset
    )
    if record.loop:
        return (seconds + FRAME_TOLERANCE / record.fps) % (record.frames / record.fps)
    return min(max(seconds, 0.0), (record.frames - 1) / record.fps)
