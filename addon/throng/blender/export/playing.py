"""What a population shows over the scene's frame range."""

from functools import cached_property

import bpy
import numpy as np

from ...engine.cache.frames import frame_path, read_frame
from ..animation import frame_rate
from ..frame_changes import on_frames
from ..playback.fixed import fixed_rows
from ..playback.inputs import set_input
from ..playback.modifier import ensure_modifier, frames_folder
from ..playback.times import steps_between, stored_times
from ..space import unit_of


class Played:
    def __init__(self, scene: bpy.types.Scene, population: bpy.types.Object) -> None:
        self.scene, self.population, self.folder = scene, population, frames_folder(population)
        self.frames = np.arange(scene.frame_start, scene.frame_end + 1)
        numbers, seconds = stored_times(scene, population, np.arange(scene.frame_start - 1, scene.frame_end + 2))
        self.numbers, self.seconds = numbers[1:-1], seconds[1:-1]  # The stored frame, and the time past it.
        # Simulated seconds for each second of the scene. The bake's last frame has the pace at which it is reached.
        paces, record = steps_between(population, numbers, seconds) * frame_rate(scene), population.throng_population
        self.paces = np.where((self.numbers == record.frames) & (paces[1:] == 0), paces[:-1], paces[1:])
        distinct, which = np.unique(self.numbers, return_inverse=True)
        self.counts = np.array([self._count(number) for number in distinct])[which]
        self.placements = self._placements()

    def rows(self, index: int) -> np.ndarray:
        return fixed_rows(self.population, read_frame(self.folder, self.numbers[index]))

    @cached_property
    def busiest(self) -> np.ndarray:
        """With its hidden agents, as they are in `counts`."""
        return read_frame(self.folder, self.numbers[self.counts.argmax()])

    def stand_in(self) -> bpy.types.Object:
        """A copy of the population, which finds the bake from any file."""
        copy = self.population.copy()
        copy.throng_population.folder = str(self.folder)
        set_input(ensure_modifier(copy), "Folder", str(self.folder))
        return copy

    def _placements(self) -> np.ndarray:
        """For each frame, the matrix from the bake's axes to the scene's, in metres."""
        scene, obj = self.scene, self.population
        matrices = np.tile(np.array(obj.matrix_world), (len(self.frames), 1, 1))
        if obj.parent or obj.constraints or obj.animation_data:
            matrices = np.array(on_frames(scene, self.frames.tolist(), lambda: np.array(obj.matrix_world)))
        return np.diag([unit_of(scene)] * 3 + [1]) @ matrices

    def _count(self, number: int) -> int:
        """From the header alone, since the frames may be gigabytes. One row may be the placeholder."""
        with frame_path(self.folder, number).open("rb") as file:
            count = int(next(line for line in file if line.startswith(b"element vertex")).split()[-1])
        return count if count > 1 else len(read_frame(self.folder, number))
