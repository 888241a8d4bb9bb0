"""Setting up new traffic."""

import bpy
import numpy as np

from ...engine.roads import polyline
from ..roads.curves import read_scene_roads
from ..timeline import Timeline

_BUSY_LANE, TOWN_LANE = 30.0, 100.0  # Metres for each vehicle: at one junction, and in a town.
_JUNCTION_LANES = 1500.0


def start_traffic(population: bpy.types.Object, context: bpy.types.Context) -> None:
    """With enough vehicles to look busy, and too few to jam."""
    roads = read_scene_roads(Timeline(context.scene))
    if lanes := sum(polyline.length(np.array(road.points)) * sum(own.is_lane for own in road.strips) for road in roads):
        population.throng_traffic.count = max(
            round(min(lanes, _JUNCTION_LANES) / _BUSY_LANE), round(lanes / TOWN_LANE), 1
        )
