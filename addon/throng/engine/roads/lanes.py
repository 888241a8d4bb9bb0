"""Open road to lanes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..streets import BUS
from . import polyline
from .link import Link
from .section import seen_going

CHANGING_ROOM = 45.0  # No route counts on changing lane on a shorter carriageway.


@dataclass(frozen=True, eq=False)
class Lane:
    points: np.ndarray
    speed_limit: float
    width: float
    bus_only: bool
    arrows: str

    @cached_property
    def ends(self) -> np.ndarray:
        """Its first point and direction, and its last."""
        first, last = polyline.end_directions(self.points)
        return np.array([self.points[0], first, self.points[-1], last])


@dataclass(frozen=True, eq=False)
class Carriageway:
    """One direction of a piece of open road. It has no lanes if that is the wrong way along a one-way road."""

    link: Link
    lanes: tuple[Lane, ...]  # From the kerb.

    @cached_property
    def general(self) -> list[int]:
        """The lanes that ordinary traffic uses, or all of them on a busway."""
        return [i for i, lane in enumerate(self.lanes) if not lane.bus_only] or list(range(len(self.lanes)))


def lay_lanes(link: Link, kerb: int) -> Carriageway:
    """`kerb` is 1 where traffic keeps left, and -1 where it keeps right."""
    last = link.runs[-1]
    arrows = [strip.arrows for strip in seen_going(last.road.strips, last.forward) if strip.is_lane and strip.forward]
    lanes = []
    for (strip, middle), own in zip(link.section.lanes, arrows, strict=True):
        points = polyline.even(link.points + link.left * (kerb * middle))
        lanes.append(Lane(points, link.section.speed_limit, strip.width, strip.kind == BUS, own))
    return Carriageway(link, tuple(lanes))
