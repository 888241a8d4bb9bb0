"""Laying a road on the user's own mesh."""

import bpy
import numpy as np
from mathutils import Vector

from ...engine.client import require
from ...engine.roads import polyline

_SPACING = 2.0
_CLEARANCE = 0.08
_SMOOTHING = 2.0  # In samples.


def draped(line: np.ndarray, ground: bpy.types.Object) -> np.ndarray:
    """The line at the height of the mesh's top. Past the mesh's edge, or over a hole, it keeps the heights nearby."""
    require("shapely")
    from ...engine.roads.lines import Lines

    evaluated = ground.evaluated_get(bpy.context.evaluated_depsgraph_get())
    to_world, to_local = evaluated.matrix_world, evaluated.matrix_world.inverted_safe()
    top = max((to_world @ Vector(corner)).z for corner in evaluated.bound_box) + 1
    along = polyline.distances(line := polyline.without_repeats(line))
    where = np.union1d(along, np.arange(0, along[-1], _SPACING).round(1))
    points = np.column_stack([np.interp(where, along, values) for values in line.T])
    down = to_local.to_3x3() @ Vector((0, 0, -1))
    hits = [evaluated.ray_cast(to_local @ Vector((x, y, top)), down) for x, y, _ in points]
    found = np.array([(distance, (to_world @ hit[1]).z) for distance, hit in zip(where, hits, strict=True) if hit[0]])
    if len(found):
        stations = np.linspace(0, along[-1], int(along[-1] / _SPACING) + 2)
        heights = Lines.of([np.interp(stations, *found.T)]).blurred(_SMOOTHING).points
        points[:, 2] = np.interp(where, stations, heights) + _CLEARANCE
    return points
