"""Which moment of a bake each scene frame shows."""

import bpy
import numpy as np

from ..animation import curves_of, time_stretch
from ..frame_changes import on_frames
from .inputs import get_input, input_path
from .modifier import ensure_modifier, find_modifier
from .tree import FRAME_TOLERANCE, TIME_INPUTS


def stored_times(
    scene: bpy.types.Scene, population: bpy.types.Object, frames: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each scene frame, the stored frame's number and the seconds past it: the node tree's sums, in its floats."""
    return stored_numbers(scene, population, frames, playback_inputs(scene, population, frames))


def stored_numbers(
    scene: bpy.types.Scene, population: bpy.types.Object, frames: np.ndarray, inputs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the same, given the playback's inputs."""
    record = population.throng_population
    time = unclamped_times(scene, population, frames, inputs)
    time = time if record.loop else np.clip(time, 0, record.frames - 1)
    whole = np.floor(time + np.float32(FRAME_TOLERANCE))
    return whole.astype(int) % record.frames + 1, (time - whole) / np.float32(record.fps)


def unclamped_times(
    scene: bpy.types.Scene, population: bpy.types.Object, frames: np.ndarray, inputs: np.ndarray
) -> np.ndarray:
    """Return the time that each scene frame asks of the bake, in stored frames since its first."""
    record = population.throng_population
    speed, offset, use_keyed, keyed = inputs
    fps, rate = np.float32(record.fps), np.float32(record.rate)
    remapped = frames / time_stretch(scene)
    running = (remapped - record.start).astype(np.float32) * speed * rate + offset * fps
    return np.where(use_keyed > 0, keyed * fps, running)


def steps_between(population: bpy.types.Object, numbers: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """The simulated seconds from each of those times to the next. A loop's seam is a step like any other."""
    record = population.throng_population
    steps, lap = np.diff(numbers / record.fps + seconds), record.frames / record.fps
    return steps - np.rint(steps / lap) * lap if record.loop else steps


def playback_inputs(scene: bpy.types.Scene, population: bpy.types.Object, frames: np.ndarray) -> np.ndarray:
    """Return a row for each of TIME_INPUTS, with one value or a value for each frame."""
    modifier = ensure_modifier(population)
    if population.animation_data is None:
        return np.array([[get_input(modifier, name)] for name in TIME_INPUTS], np.float32)
    values = on_frames(scene, frames.tolist(), lambda: [get_input(modifier, name) for name in TIME_INPUTS])
    return np.array(values, np.float32).T


def present_inputs(population: bpy.types.Object, frame: int) -> np.ndarray:
    """Return the same for one frame, from the keyframes alone. It changes nothing, so it is safe while drawing."""
    if (modifier := find_modifier(population)) is None:
        return np.zeros((len(TIME_INPUTS), 1), np.float32)
    keyed = {curve.data_path: curve.evaluate(frame) for curve in curves_of(population) if not curve.driver}
    values = [keyed.get(input_path(modifier, name), get_input(modifier, name)) for name in TIME_INPUTS]
    return np.array(values, np.float32)[:, None]
