"""What a frame holds of traffic."""

import numpy as np

from ..cache.rows import Row, up_to
from ..compute.layout import floats
from ..roads import polyline
from ..world import Population, World
from .settings import Settings, peak

_USUAL_PACE = 0.6  # Of the speed limit, with waits at junctions.


def row(kinds: int, zones: int) -> Row:
    turning = floats(*(name + rate for name in ("yaw", "pitch", "lean", "wheel") for rate in ("", "_rate")))
    driving = floats("steering", "speed", "braking") | {"indicator": "char", "blinker": "char"}
    body = floats("length", "width") | {"kind": up_to(kinds), "tint": "float"}
    return Row(**turning, **driving, **body, zone=up_to(zones), cell="char")


def frame_bytes(world: World, population: Population) -> float:
    """A flow is taken to run each way along every road."""
    settings, roads = Settings.from_dict(population.settings), world.streets.roads
    vehicles = float(peak(settings.count))
    if settings.flow is not None:
        vehicles = 0.0
        for road in roads:
            ways = len({strip.forward for strip in road.strips if strip.is_lane})
            hours = polyline.length(np.array(road.points)) / (_USUAL_PACE * road.speed_limit) / 3600
            vehicles += ways * hours * peak(settings.flow_into(road))
    return vehicles * row(len(settings.kinds), sum(len(road.zones) for road in roads)).stored.itemsize
