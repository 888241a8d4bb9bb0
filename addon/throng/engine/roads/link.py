"""A stretch of road with one cross-section, pointing one way."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from ..streets import Road
from ..zones.zone import Zone
from . import polyline
from .lines import Lines
from .section import Section, section_of


class Run(NamedTuple):
    """The part of a link that one of the user's roads makes up."""

    road: Road
    forward: bool
    start: float
    end: float

    @property
    def heading(self) -> str:
        return self.road.heading(self.forward)

    @property
    def section(self) -> Section:
        return section_of(self.road.strips, self.road.speed_limit, self.forward)


@dataclass(frozen=True, eq=False)
class Link:
    points: np.ndarray  # Evenly spaced.
    left: np.ndarray  # A level step to the left, at each point.
    essential: np.ndarray  # Which of the points a mesh needs.
    directions: np.ndarray  # At its start and its end.
    length: float
    curvature: float  # One over its least radius.
    box: shapely.Polygon  # Round its carriageway.
    runs: tuple[Run, ...]

    @cached_property
    def section(self) -> Section:
        return self.runs[0].section

    def ahead(self, index: int) -> np.ndarray:
        """Its direction at one of its points."""
        return polyline.unit(self.points[min(index + 1, len(self.points) - 1)] - self.points[max(index - 1, 0)])

    @cached_property
    def reversed(self) -> "Link":
        runs = (Run(r.road, not r.forward, self.length - r.end, self.length - r.start) for r in reversed(self.runs))
        shape = (self.points[::-1], -self.left[::-1], self.essential[::-1], -self.directions[::-1])
        other = Link(*shape, self.length, self.curvature, self.box, tuple(runs))
        vars(other)["reversed"] = self
        return other


class Edge(NamedTuple):
    """A link between two nodes. Nodes are numbered afresh by each compile, so they are kept apart from geometry."""

    link: Link
    start: int
    end: int

    def reversed(self) -> "Edge":
        return Edge(self.link.reversed, self.end, self.start)


def middle_of(zone: Zone, road: Road) -> np.ndarray:
    """On the road as it was drawn."""
    line = Lines.of([np.array(road.points)[:: 1 if zone.forward else -1]])
    return line.at(np.zeros(1, int), np.array([(zone.start + zone.end) / 2]))[0]


def make_links(lines: Lines, runs: list[tuple[Run, ...]]) -> list[Link]:
    boxes = lines.boxes(np.array([own[0].section.half_width for own in runs]))
    shapes = (lines.split(), lines.split(lines.left), lines.split(lines.essential), lines.directions)
    figures = (lines.lengths.tolist(), lines.most(lines.curvature).tolist())
    return [Link(*fields) for fields in zip(*shapes, *figures, boxes, runs, strict=True)]


def parts_of(parts: list[tuple[Link, float, float]]) -> list[Link]:
    """Each link between two distances along it."""
    runs = (
        tuple(
            Run(road, forward, max(first, start) - start, min(last, end) - start)
            for road, forward, first, last in link.runs
            if first < end and last > start
        )
        for link, start, end in parts
    )
    spans = np.array([part[1:] for part in parts])
    return make_links(Lines.of([link.points for link, *_ in parts]).even(spans=spans), list(runs))
