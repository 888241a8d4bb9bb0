"""The box round each agent that the viewport shows, for picking one and for drawing it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ...engine.cache.frames import read_frame
from ..overlays.clock import seconds_shown
from ..playback.distant import bounds_of
from ..playback.fixed import hidden_agents, shown_kinds
from ..playback.modifier import baked_models, frames_folder
from ..playback.tree import FRAME_TOLERANCE
from ..viewport.paint import Colour, Paint, circles
from ..viewport.picking import View
from .poses import angles_of, places_of, sizes_of

_NEAR, _RING = 14, 16  # Pixels.
_MOST_TRIED = 64
_CORNERS = np.array(list(product((-1, 1), repeat=3)))
_EDGES = np.array([(low, low | bit) for low in range(8) for bit in (1, 2, 4) if not low & bit])
_frame = lru_cache(maxsize=4)(read_frame)


def stored_now(scene: bpy.types.Scene, population: bpy.types.Object) -> tuple[Path, int, float]:
    """The folder and the number of the frame that is shown, and the seconds past it."""
    record = population.throng_population
    time = seconds_shown(scene, population) * record.fps
    whole = min(int(time + FRAME_TOLERANCE), record.frames - 1)
    return frames_folder(population), whole + 1, (time - whole) / record.fps


class Boxes:
    """Of all that are not hidden, or of `only` some. A damaged bake raises ThrongError, OSError or ValueError."""

    def __init__(self, scene: bpy.types.Scene, population: bpy.types.Object, only: Sequence[int] = ()) -> None:
        folder, number, self._seconds = stored_now(scene, population)
        ids = (rows := _frame(folder, number))["agent"]
        self.rows = rows[np.isin(ids, only) if only else ~np.isin(ids, hidden_agents(population))]
        self.population, self._models = population, baked_models(population)
        self._kinds, self._into_scene = shown_kinds(population, self.rows), population.matrix_world.copy()
        self._bounds = {kind: bounds_of(self._models[kind]) for kind in np.unique(self._kinds).tolist()}
        reach = np.zeros(max(self._bounds, default=0) + 1)
        reach[list(self._bounds)] = [np.linalg.norm(np.abs(own).max(axis=0)) for own in self._bounds.values()]
        into_scene = np.array(self._into_scene)
        self._places = places_of(self.rows, self._seconds) @ into_scene[:3, :3].T + into_scene[:3, 3]
        self._radii = reach[self._kinds] * sizes_of(self.rows) * max(self._into_scene.to_scale())

    def name(self, index: int) -> str:
        return f"{self._models[int(self._kinds[index])].name} {self.rows['agent'][index]}"

    def matrix(self, index: int) -> Matrix:
        """From a cube of side 2, into the scene."""
        row, (low, high) = self.rows[index : index + 1], self._bounds[int(self._kinds[index])]
        place, turn = Vector(places_of(row, self._seconds)[0]), Euler(angles_of(row, self._seconds)[0])
        half = np.maximum(high - low, 0.05 * (high - low).max()) / 2
        box = Matrix.LocRotScale(Vector((low + high) / 2), None, Vector(half))
        return self._into_scene @ Matrix.LocRotScale(place, turn, Vector([sizes_of(row)[0]] * 3)) @ box

    def under(self, view: View, mouse: Vector) -> tuple[tuple[bool, float], int] | None:
        """The first that the mouse points at, or else the nearest within a few pixels. Lesser is better."""
        origin, way = view.ray(mouse)
        offsets = self._places - np.array(origin)
        depths = offsets @ np.array(way)
        passed = np.linalg.norm(np.cross(offsets, np.array(way)), axis=1) < self._radii
        passed = np.flatnonzero(passed & ((depths > -self._radii) | (not view.data.is_perspective)))
        tried = passed[np.argsort(depths[passed])[:_MOST_TRIED]].tolist()
        if hits := [((False, depth), own) for own in tried if (depth := self._entry(own, origin, way)) is not None]:
            return min(hits)
        gaps = np.nan_to_num(np.linalg.norm(view.project(self._places) - np.array(mouse), axis=1), nan=np.inf)
        if len(gaps) and (gap := view.pixels(Vector((min(gaps.min(), 1e6), 0)), Vector((0, 0)))) < _NEAR:
            return (True, gap), int(gaps.argmin())
        return None

    def _entry(self, index: int, origin: Vector, way: Vector) -> float | None:
        inverse = self.matrix(index).inverted_safe()
        start, step = np.array(inverse @ origin), np.array(inverse.to_3x3() @ way)
        near, far = np.sort((np.array([[-1], [1]]) - start) / np.where(step == 0, 1e-12, step), axis=0)
        return float(near.max()) if near.max() <= far.min() else None

    def outline(self, index: int, paint: Paint, view: View, colour: Colour) -> None:
        """With a ring, if it is too small to find."""
        matrix = np.array(self.matrix(index))
        corners, middle = _CORNERS @ matrix[:3, :3].T + matrix[:3, 3], matrix[:3, 3]
        paint.lines(corners[_EDGES[:, 0]], corners[_EDGES[:, 1]], colour)
        if (radius := _RING * view.units_a_pixel(Vector(middle))) > np.linalg.norm(corners[0] - middle):
            paint.loops(circles(middle[None], radius, np.array(view.data.view_matrix)[:2, :3]), colour)
