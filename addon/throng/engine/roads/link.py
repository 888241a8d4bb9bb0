"""A stretch of road with one cross-section, pointing one way."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from ..streets import Road
from . import polyline
from .section import Section, section_of
from .segments import box_around


class Run(NamedTuple):
    """The part of a link that one of the user's roads makes up."""

    road: Road
    forward: bool
    start: float
    end: float

    @property
    def heading(self) -> str:
        return self.road.heading(self.forward)


@dataclass(frozen=True, eq=False)
class Link:
    points: np.ndarray  # Evenly spaced.
    runs: tuple[Run, ...]

    @cached_property
    def section(self) -> Section:
        road, forward, *_ = self.runs[0]
        return section_of(road.strips, road.speed_limit, forward)

    @cached_property
    def length(self) -> float:
        return polyline.length(self.points)

    @cached_property
    def directions(self) -> np.ndarray:
        """At its start and its end."""
        return polyline.end_directions(self.points)

    @cached_property
    def left(self) -> np.ndarray:
        return polyline.left_of(self.points)

    @cached_property
    def sparse(self) -> tuple[np.ndarray, np.ndarray]:
        """The points that a mesh needs, and `left` at them."""
        keep = polyline.essential(self.points)
        return self.points[keep], self.left[keep]

    @cached_property
    def box(self) -> shapely.Polygon:
        return box_around(self.points, self.section.half_width)

    @cached_property
    def reversed(self) -> "Link":
        runs = (Run(r.road, not r.forward, self.length - r.end, self.length - r.start) for r in reversed(self.runs))
        other = Link(self.points[::-1], tuple(runs))
        vars(other)["reversed"] = self
        return other


class Edge(NamedTuple):
    """A link between two nodes. Nodes are numbered afresh by each compile, so they are kept apart from geometry."""

    link: Link
    start: int
    end: int

    def reversed(self) -> "Edge":
        return Edge(self.link.reversed, self.end, self.start)


def part_of(link: Link, start: float, end: float) -> Link:
    runs = (
        Run(road, forward, max(first, start) - start, min(last, end) - start)
        for road, forward, first, last in link.runs
        if first < end and last > start
    )
    return Link(polyline.even(link.points, start, end), tuple(runs))
