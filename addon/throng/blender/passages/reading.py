"""A scene's passages and road tunnels as the engine's data."""

import math
from collections import defaultdict
from itertools import cycle, pairwise

import bpy
import numpy as np

from ...engine.errors import ThrongError
from ...engine.passages.route import check_line
from ...engine.passages.settings import Carving, Passage
from ...engine.passages.tunnels import tunnel_for
from ..motion import present_matrix
from ..roads.curves import is_road, read_roads
from ..roads.lines import centre_lines, evaluated_lines
from ..timeline import Timeline

_SPACING = 2.5  # Metres between the points taken from a smooth curve, or less where it bends.
_FIGURES = ("height", "floor", "relief", "capsule_radius", "capsule_half", "max_grade")


def is_passage(obj: bpy.types.Object | None) -> bool:
    return obj is not None and obj.type == "CURVE" and obj.throng_passage.is_passage


def make_tunnels(collection: bpy.types.Collection, rocks: dict[str, bpy.types.Object]) -> None:
    """`rocks` is by the roads' ids."""
    for obj in [obj for obj in collection.all_objects if is_road(obj) and obj.throng_road.id in rocks]:
        obj.throng_passage.is_passage, obj.throng_passage.rock = True, rocks[obj.throng_road.id]


def read_carvings(scene: bpy.types.Scene, timeline: Timeline | None = None) -> dict[bpy.types.Object, Carving]:
    """For each rock. Passages are sorted by shape, so that neither names nor the outliner's order changes it."""
    found: dict[bpy.types.Object, list[Passage]] = defaultdict(list)
    timeline = timeline or Timeline(scene)
    for obj in list(filter(is_passage, scene.objects)):
        if (rock := obj.throng_passage.rock) is None or scene not in rock.users_scene:
            raise ThrongError(f'The passage "{obj.name}" has no rock in this scene, so choose one.')
        found[rock] += map(tunnel_for, read_roads(obj, timeline)) if is_road(obj) else _read_passages(obj, timeline)
    return {
        rock: Carving(tuple(sorted(passages, key=lambda own: own.points)), round(rock.throng_rock.voxel, 4))
        for rock, passages in found.items()
    }


def _read_passages(obj: bpy.types.Object, timeline: Timeline) -> list[Passage]:
    """One for each spline, after its modifiers."""
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    own, splines = obj.throng_passage, obj.data.splines
    controls = [list(spline.bezier_points or spline.points) for spline in splines]
    if not controls or min(map(len, controls)) < 2:
        raise ThrongError(f'The passage "{obj.name}" needs at least two points that are apart.')
    scale, passages = present_matrix(obj, timeline.depsgraph).median_scale, []
    if any(spline.type == "NURBS" for spline in splines) and len(evaluated_lines(obj.data)) != len(splines):
        raise ThrongError(f'The passage "{obj.name}" has a spline with too few points for its order.')
    for spline, line in zip(cycle(splines), centre_lines(obj, timeline.scene)):  # A modifier may repeat them.
        points = list(spline.bezier_points or spline.points)
        points += points[:1] * spline.use_cyclic_u
        knots = _knots(points, len(line))
        radii = np.interp(np.arange(len(line)), knots, [point.radius for point in points])
        rows = np.column_stack([timeline.points(obj, line), radii * own.radius * scale])
        check_line(obj.name, rows)
        rows = rows if spline.type == "POLY" else _thinned(rows, np.rint(knots).astype(int))
        closed = spline.use_cyclic_u or (len(line) > 3 and bool(obj.modifiers) and np.array_equal(line[0], line[-1]))
        passages.append(
            Passage(
                obj.name,
                (rows[: len(rows) - closed].round(3) + 0.0).ravel().tolist(),
                closed,
                own.bl_rna.properties["profile"].enum_items[own.profile].value,
                wavelengths=_triple(own.wavelengths),
                weights=_triple(own.weights),
                carries=own.carries,
                **{name: round(getattr(own, name), 4) for name in _FIGURES},
            )
        )
    return passages


def _triple(values: tuple[float, float, float]) -> tuple[float, float, float]:
    return round(values[0], 4), round(values[1], 4), round(values[2], 4)


def _knots(points: list[bpy.types.BezierSplinePoint | bpy.types.SplinePoint], count: int) -> np.ndarray:
    """Where each of the user's points is among the `count` of its line. Blender does not divide a straight span."""
    handles = ((getattr(a, "handle_right_type", ""), getattr(b, "handle_left_type", "")) for a, b in pairwise(points))
    straight = np.array([pair == ("VECTOR", "VECTOR") for pair in handles])
    if straight.all() or not straight.any() or count < len(points):
        return np.linspace(0, count - 1, len(points))
    return np.append(0, np.cumsum(np.where(straight, 1, (count - 1 - straight.sum()) / (~straight).sum())))


def _thinned(rows: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Each span between the user's points on its own, so that moving one leaves the far ones as they were."""
    kept = [rows[:1]]
    for start, end in pairwise(bounds):
        steps = np.diff(rows[start : end + 1, :3], axis=0)
        lengths = np.linalg.norm(steps, axis=1)
        turn = np.linalg.norm(np.diff(steps / np.maximum(lengths, 1e-9)[:, None], axis=0), axis=1).sum()
        count, along = max(1, math.ceil(max(lengths.sum() / _SPACING, turn / 0.2))), np.append(0, np.cumsum(lengths))
        places = np.linspace(0, along[-1], count + 1)[1:]
        kept.append(np.column_stack([np.interp(places, along, column) for column in rows[start : end + 1].T]))
    return np.vstack(kept)
