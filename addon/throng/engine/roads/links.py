"""Roads to links: the stretches between the nodes where roads meet or cross on one level."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import shapely

from ..errors import ThrongError
from ..world import Road
from . import polyline
from .groups import Groups

MIN_ROAD_LENGTH = 0.01
MAX_TOTAL_LENGTH = 20_000_000.0
SAME_LEVEL = 2.0  # Roads closer than this in height meet.
_TOUCH = 0.05
_SAME_NODE = 0.5
_SNAP = 0.5  # A loose end this close to another road's edge joins it.


@dataclass(frozen=True)
class Section:
    """A road's cross-section, seen in one direction. Lane 0 is at the kerb."""

    lanes: int
    oncoming: int
    lane_width: float
    speed_limit: float

    @property
    def half_width(self) -> float:
        return (self.lanes + self.oncoming) * self.lane_width / 2

    def reversed(self) -> "Section":
        return replace(self, lanes=self.oncoming, oncoming=self.lanes)

    def toward_kerb(self, lane: int) -> float:
        """How far the lane's middle is from the centre line."""
        return self.half_width - (lane + 0.5) * self.lane_width


@dataclass(frozen=True)
class Link:
    points: np.ndarray
    section: Section
    start: int  # Nodes.
    end: int

    def reversed(self) -> "Link":
        return Link(self.points[::-1], self.section.reversed(), self.end, self.start)


def split_roads(roads: list[Road]) -> list[Link]:
    """The links, with rounded corners and evenly sampled."""
    lines = _centre_lines(roads)
    nodes = Groups()
    cuts = [[(0.0, nodes.add()), (polyline.length(line), nodes.add())] for line in lines]
    for meeting in _meetings(lines, np.array([road.width / 2 for road in roads])):
        node = nodes.add()
        for index, distance in meeting:
            cuts[index].append((distance, node))
    parts = []
    for road, line, road_cuts in zip(roads, lines, cuts, strict=True):
        section = Section(road.lanes_forward, road.lanes_backward, road.lane_width, road.speed_limit)
        for (start, first), (end, last) in pairwise(sorted(road_cuts)):
            if end - start < _SAME_NODE:
                nodes.join(first, last)
            else:
                parts.append(Link(polyline.cut(line, start, end), section, first, last))
    parts = [replace(part, start=nodes.find(part.start), end=nodes.find(part.end)) for part in parts]
    return [
        replace(link, points=polyline.even(polyline.blur(polyline.even(polyline.round_corners(link.points)), 1.0)))
        for link in _join_chains(parts)
    ]


def _centre_lines(roads: list[Road]) -> list[np.ndarray]:
    if not roads:
        raise ThrongError("The scene has no roads, so add or import some first.")
    lines = []
    for road in roads:
        points = np.array(road.points, float).reshape(-1, 3)
        if not np.isfinite(points).all():
            raise ThrongError(f'The road "{road.name}" has a point whose position is not a number.')
        if len(points) < 2 or polyline.length(points) < MIN_ROAD_LENGTH:
            raise ThrongError(f'The road "{road.name}" has zero length, so move its points apart or delete it.')
        if road.width <= 0:
            raise ThrongError(f'The road "{road.name}" has no lanes in either direction.')
        lines.append(polyline.without_repeats(points))
    if (total := sum(map(polyline.length, lines))) > MAX_TOTAL_LENGTH:
        raise ThrongError(
            f"The roads are {total / 1000:,.0f} km long, and the most is {MAX_TOTAL_LENGTH / 1000:,.0f} km."
        )
    return lines


class Segments:
    """Every segment of some polylines, indexed by place."""

    def __init__(self, lines: list[np.ndarray]) -> None:
        self.line = np.repeat(np.arange(len(lines)), [len(line) - 1 for line in lines])
        self.start = np.vstack([line[:-1] for line in lines])
        self.end = np.vstack([line[1:] for line in lines])
        self.along = np.concatenate([polyline.distances(line)[:-1] for line in lines])
        self.shapes = shapely.linestrings(np.stack([self.start[:, :2], self.end[:, :2]], axis=1))
        self.tree = shapely.STRtree(self.shapes)

    def nearest(self, segments: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """On each segment, the point nearest to the given one, and how far along its line that is."""
        start, step = self.start[segments], self.end[segments] - self.start[segments]
        share = np.clip(polyline.dot(points[:, :2] - start[:, :2], step) / polyline.dot(step, step), 0, 1)
        return start + step * share[:, None], self.along[segments] + share * polyline.norm(step)

    def touching(self, within: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each pair of segments that come this close in plan, and where."""
        a, b = self.tree.query(self.shapes, "dwithin", within)
        apart = (a < b) & ((self.line[a] != self.line[b]) | (b - a > 1))
        a, b = a[apart], b[apart]
        return a, b, shapely.get_coordinates(shapely.shortest_line(self.shapes[a], self.shapes[b]))[::2]


def _meetings(lines: list[np.ndarray], half_widths: np.ndarray) -> list[list[tuple[int, float]]]:
    """Each place where two lines touch, cross or nearly do, as the line and the distance along it for both."""
    segments = Segments(lines)
    a, b, places = segments.touching(_TOUCH)
    (on_a, along_a), (on_b, along_b) = segments.nearest(a, places), segments.nearest(b, places)
    a, b = segments.line[a], segments.line[b]
    meet = (np.abs(on_a[:, 2] - on_b[:, 2]) < SAME_LEVEL) & ((a != b) | (np.abs(along_a - along_b) > 2 * _SAME_NODE))
    meetings = [[(int(a[i]), along_a[i]), (int(b[i]), along_b[i])] for i in np.flatnonzero(meet)]

    joined = defaultdict(list)
    for meeting in meetings:
        for index, distance in meeting:
            joined[index].append(distance)
    for index, line in enumerate(lines):
        for distance, end in ((0.0, line[0]), (polyline.length(line), line[-1])):
            if any(abs(distance - other) < _SAME_NODE for other in joined[index]):
                continue
            near = np.sort(segments.tree.query(shapely.Point(end[:2]), "dwithin", half_widths.max() + _SNAP))
            points, along = segments.nearest(near, np.tile(end, (len(near), 1)))
            others, gaps = segments.line[near], polyline.norm(points - end)
            reach = half_widths[others] + _SNAP
            elsewhere = (others != index) | (np.abs(along - distance) > 4 * reach)
            gaps[(gaps > reach) | ~elsewhere | (np.abs(points[:, 2] - end[2]) >= SAME_LEVEL)] = np.inf
            if np.isfinite(gaps[best := gaps.argmin()]):
                meetings.append([(index, distance), (int(others[best]), along[best])])
    return meetings


def _join_chains(parts: list[Link]) -> list[Link]:
    """Join parts that merely continue one another: two at a node, with the same cross-section."""
    at_node = defaultdict(list)
    for index, part in enumerate(parts):
        at_node[part.start].append(index)
        at_node[part.end].append(index)
    used: set[int] = set()

    def extended(link: Link) -> Link:
        while len(at_node[link.end]) == 2 and (free := [i for i in at_node[link.end] if i not in used]):
            following = parts[free[0]] if parts[free[0]].start == link.end else parts[free[0]].reversed()
            if following.section != link.section:
                break
            used.add(free[0])
            points = polyline.without_repeats(np.vstack([link.points, following.points[1:]]))
            link = replace(link, points=points, end=following.end)
        return link

    links = []
    for index, part in enumerate(parts):
        if index not in used:
            used.add(index)
            links.append(extended(extended(part).reversed()).reversed())
    return links
