"""Laying a road on the user's own mesh."""

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...engine.client import require
from ...engine.roads import polyline
from ..timeline import Timeline, enabled

_SPACING = 2.0
_CLEARANCE = 0.08
_MOST_LIFT = 1.0  # Little enough that it still joins the roads that it meets.
_SMOOTHING = 2.0  # In samples.


def draped(line: np.ndarray, ground: bpy.types.Object, timeline: Timeline, half_width: float) -> np.ndarray:
    """The line at the height of the mesh's top. Past the mesh's edge, or over a hole, it keeps the heights nearby.

    A road is level from side to side, so on a hillside it takes the height at its upper edge.
    """
    require("shapely")
    from ...engine.roads.lines import Lines

    along = polyline.distances(line := polyline.without_repeats(line))
    where = np.union1d(along, np.arange(0, along[-1], _SPACING).round(1))
    points = np.column_stack([np.interp(where, along, values) for values in line.T])
    with enabled(timeline.scene, [ground]):
        evaluated = ground.evaluated_get(timeline.depsgraph)
        to_world = Matrix(timeline.space.into_world(evaluated.matrix_world))
        to_local, top = to_world.inverted_safe(), max((to_world @ Vector(own)).z for own in evaluated.bound_box) + 1
        down = to_local.to_3x3() @ Vector((0, 0, -1))

        def heights_under(places: np.ndarray) -> np.ndarray:
            starts = (to_local @ Vector((x, y, top)) for x, y, _ in places)
            hits = (evaluated.ray_cast(start, down, depsgraph=timeline.depsgraph) for start in starts)
            return np.array([(to_world @ hit[1]).z if hit[0] else np.nan for hit in hits])

        middle, side = heights_under(points), Lines.of([points]).left * half_width
        upper = np.fmax.reduce([middle, heights_under(points + side), heights_under(points - side)])
    found = np.column_stack([where, np.minimum(upper, middle + _MOST_LIFT)])[~np.isnan(middle)]
    if len(found):
        stations = np.linspace(0, along[-1], int(along[-1] / _SPACING) + 2)
        heights = Lines.of([np.interp(stations, *found.T)]).blurred(_SMOOTHING).points
        points[:, 2] = np.interp(where, stations, heights) + _CLEARANCE
    return points
