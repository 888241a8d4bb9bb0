"""The passage that a road carves for itself."""

import math

import numpy as np

from ..problems import STEEP_ROAD
from ..roads import polyline
from ..streets import PAVEMENT, Road
from .route import LONGEST
from .settings import ARCHED, Passage

_UNDER_ROAD = 0.12
_VEHICLE_HALF_WIDTH, _VEHICLE_HEIGHT = 1.3, 4.2
_SPRING, _VERGE = 3.6, 0.7  # The walls' upright height, and their gap from the road.


def tunnel_for(road: Road) -> Passage:
    """Arched, with room for the tallest vehicle in every lane."""
    line = polyline.round_corners(polyline.without_repeats(np.array(road.points)))
    along = polyline.distances(line)
    places = np.linspace(0, along[-1], math.ceil(along[-1] / LONGEST) + 1)
    x, y, z = (np.interp(places, along, column) for column in line.T)
    half_width = sum(strip.width for strip in road.strips if strip.kind != PAVEMENT) / 2
    radius = half_width + max((strip.width for strip in road.strips if strip.kind == PAVEMENT), default=0) + _VERGE
    height, floor = round(_SPRING / 0.95 / radius, 4), 0.95
    points = np.column_stack([x, y, z - _UNDER_ROAD + radius * height * floor, np.full(len(x), radius)])
    return Passage(
        road.name,
        (points.round(3) + 0.0).ravel().tolist(),
        profile=ARCHED,
        height=height,
        floor=floor,
        relief=0.0,
        capsule_radius=_VEHICLE_HALF_WIDTH,
        capsule_half=(_VEHICLE_HEIGHT + _UNDER_ROAD) / 2 - _VEHICLE_HALF_WIDTH,
        capsule_play=max(half_width - _VEHICLE_HALF_WIDTH, 0.0),
        max_grade=STEEP_ROAD,
        carries=False,
    )
