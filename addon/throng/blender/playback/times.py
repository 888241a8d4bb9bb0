"""Which moment of a bake each scene frame shows."""

import bpy
import numpy as np

from ..animation import on_frames
from .inputs import get_input
from .modifier import ensure_modifier
from .tree import FRAME_TOLERANCE, TIME_INPUTS


def stored_times(
    scene: bpy.types.Scene, population: bpy.types.Object, frames: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each scene frame, the stored frame's number and the seconds past it: the node tree's sums, in its floats."""
    record = population.throng_population
    speed, offset, use_keyed, keyed = _inputs(scene, population, frames)
    fps, rate = np.float32(record.fps), np.float32(record.rate)
    running = (frames - record.start).astype(np.float32) * speed * rate + offset * fps
    time = np.where(use_keyed > 0, keyed * fps, running)
    time = time if record.loop else np.clip(time, 0, record.frames - 1)
    whole = np.floor(time + np.float32(FRAME_TOLERANCE))
    return whole.astype(int) % record.frames + 1, (time - whole) / fps


def steps_between(population: bpy.types.Object, numbers: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """The simulated seconds from each of those times to the next. A loop's seam is a step like any other."""
    record = population.throng_population
    steps, lap = np.diff(numbers / record.fps + seconds), record.frames / record.fps
    return steps - np.rint(steps / lap) * lap if record.loop else steps


def _inputs(scene: bpy.types.Scene, population: bpy.types.Object, frames: np.ndarray) -> np.ndarray:
    modifier = ensure_modifier(population)
    if population.animation_data is None:
        return np.array([[get_input(modifier, name)] for name in TIME_INPUTS], np.float32)
    values = on_frames(scene, frames.tolist(), lambda: [get_input(modifier, name) for name in TIME_INPUTS])
    return np.array(values, np.float32).T
