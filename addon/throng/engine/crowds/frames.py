"""What a frame holds of a crowd."""

import numpy as np

from ..cache.rows import Row, up_to
from ..compute.layout import floats
from ..world import Population, World

_KERBS_A_ROAD = 4  # About. Each end of a crossing is a zone.


def row(kinds: int, zones: int) -> Row:
    gait = floats(*(name + rate for name in ("yaw", "swing", "lift", "dip") for rate in ("", "_rate")))
    waiting = {"waiting": "char", "kind": up_to(kinds), "zone": up_to(zones), "cell": "char"}
    return Row(**gait, **floats("speed", "radius", "size", "tint"), **waiting, **floats("walked", "walked_rate"))


def frame_bytes(world: World, population: Population) -> float:
    settings, zones = population.settings, sum(len(road.zones) + _KERBS_A_ROAD for road in world.streets.roads)
    count = float(np.mean(settings["count"])) + sum(hero.system == population.system for hero in world.heroes)
    return count * row(len(settings["shares"]), zones).stored.itemsize
