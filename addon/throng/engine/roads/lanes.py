"""Open road to lanes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..streets import BUS
from .lines import Lines
from .link import Link
from .section import seen_going

CHANGING_ROOM = 45.0  # No route counts on changing lane on a shorter carriageway.


@dataclass(frozen=True, eq=False)
class Lane:
    points: np.ndarray
    ends: np.ndarray  # Its first point and direction, and its last.
    length: float
    speed_limit: float
    width: float
    bus_only: bool
    arrows: str


@dataclass(frozen=True, eq=False)
class Carriageway:
    """One direction of a piece of open road. It has no lanes if that is the wrong way along a one-way road."""

    link: Link
    lanes: tuple[Lane, ...]  # From the kerb.

    @cached_property
    def general(self) -> list[int]:
        """The lanes that ordinary traffic uses, or all of them on a busway."""
        return [i for i, lane in enumerate(self.lanes) if not lane.bus_only] or list(range(len(self.lanes)))

    @property
    def is_ring(self) -> bool:
        return any(run.road.roundabout for run in self.link.runs)


def lay_lanes(links: list[Link], kerb: int) -> list[Carriageway]:
    """`kerb` is 1 where traffic keeps left, and -1 where it keeps right."""
    offsets = [link.points + link.left * (kerb * middle) for link in links for _, middle in link.section.lanes]
    lines = Lines.of(offsets).even()
    ends = np.stack(
        [lines.points[lines.first], lines.directions[:, 0], lines.points[lines.last], lines.directions[:, 1]], axis=1
    )
    shapes = zip(lines.split(), ends, lines.lengths.tolist(), strict=True)
    carriageways = []
    for link in links:
        last = link.runs[-1]
        strips = [strip for strip in seen_going(last.road.strips, last.forward) if strip.is_lane and strip.forward]
        lanes = (Lane(*next(shapes), link.section.speed_limit, s.width, s.kind == BUS, s.arrows) for s in strips)
        carriageways.append(Carriageway(link, tuple(lanes)))
    return carriageways
