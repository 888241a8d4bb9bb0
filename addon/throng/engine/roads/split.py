"""Splitting roads into links, between the nodes where they meet or cross on one level."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from ..errors import ThrongError
from ..streets import Road
from . import polyline
from .groups import Groups
from .link import Edge, Link, Run
from .memo import Memo
from .section import Section, check_strips, section_of
from .segments import Segments, box_around

MIN_ROAD_LENGTH = 0.01
MAX_TOTAL_LENGTH = 20_000_000.0
SAME_LEVEL = 2.0  # Roads closer than this in height meet.
_TOUCH = 0.05
_SAME_NODE = 0.5
_SNAP = 0.5  # A loose end this close to another road's edge joins it.


@dataclass(frozen=True)
class Split:
    edges: list[Edge]
    # The names of the meetings at each node. One holds two roads' ids, so it lasts for as long as they meet.
    names: dict[int, list[str]]


@dataclass(frozen=True, eq=False)
class _Line:
    road: Road
    points: np.ndarray
    length: float
    sections: tuple[Section, Section]  # Backward and forward.
    box: shapely.Polygon


class _Meeting(NamedTuple):
    along_a: float
    along_b: float
    gap: float  # Above zero where the end of a only comes near b.


class _Part(NamedTuple):
    line: _Line
    start: float
    end: float
    forward: bool


def split_roads(roads: tuple[Road, ...], memo: Memo) -> Split:
    if not roads:
        raise ThrongError("The scene has no roads, so add or import some first.")
    lines = [memo(_line, road) for road in roads]
    if (km := sum(line.length for line in lines) / 1000) > MAX_TOTAL_LENGTH / 1000:
        raise ThrongError(f"The roads are {km:,.0f} km long, and the most is {MAX_TOTAL_LENGTH / 1000:,.0f} km.")

    nodes = Groups()
    cuts = [[(0.0, nodes.add()), (line.length, nodes.add())] for line in lines]
    named: list[tuple[int, str]] = []
    met: Counter[str] = Counter()
    for a, b, meeting in _chosen(memo.pairs(_meetings, lines)):
        node = nodes.add()
        cuts[a].append((meeting.along_a, node))
        cuts[b].append((meeting.along_b, node))
        pair = " ".join(sorted((roads[a].id, roads[b].id)))
        met[pair] += 1
        named.append((node, f"{pair} {met[pair]}"))

    parts = []
    for line, own in zip(lines, cuts, strict=True):
        for (start, first), (end, last) in pairwise(sorted(own)):
            if end - start < _SAME_NODE:
                nodes.join(first, last)
            else:
                parts.append((_Part(line, start, end, True), first, last))
    chains = _chains([(part, nodes.find(first), nodes.find(last)) for part, first, last in parts])
    names = defaultdict(list)
    for node, name in named:
        names[nodes.find(node)].append(name)
    return Split([Edge(memo(_link, chain), first, last) for chain, first, last in chains], names)


def _line(road: Road) -> _Line:
    points = np.array(road.points, float).reshape(-1, 3)
    if not np.isfinite(points).all():
        raise ThrongError(f'The road "{road.name}" has a point whose position is not a number.')
    if len(points) < 2 or polyline.length(points) < MIN_ROAD_LENGTH:
        raise ThrongError(f'The road "{road.name}" has zero length, so move its points apart or delete it.')
    check_strips(road)
    points = polyline.without_repeats(points)
    backward, forward = (section_of(road.strips, road.speed_limit, way) for way in (False, True))
    return _Line(
        road, points, polyline.length(points), (backward, forward), box_around(points, forward.half_width + _SNAP)
    )


def _meetings(lines: list[_Line]) -> list[tuple[int, int, _Meeting]]:
    """Each place where two lines touch or cross, and where the end of one comes near another."""
    segments = Segments([line.points for line in lines])
    a, b, places = segments.touching(_TOUCH)
    (on_a, along_a), (on_b, along_b) = segments.nearest(a, places), segments.nearest(b, places)
    a, b = segments.line[a], segments.line[b]
    meet = (np.abs(on_a[:, 2] - on_b[:, 2]) < SAME_LEVEL) & ((a != b) | (np.abs(along_a - along_b) > 2 * _SAME_NODE))
    touching = [a[meet], b[meet], along_a[meet], along_b[meet], np.zeros(meet.sum())]

    ends = np.vstack([line.points[[0, -1]] for line in lines])
    end_along = np.array([(0.0, line.length) for line in lines]).ravel()
    reaches = np.array([line.sections[0].half_width + _SNAP for line in lines])
    end, segment = segments.tree.query(shapely.points(ends[:, :2]), "dwithin", reaches.max())
    points, along = segments.nearest(segment, ends[end])
    other, gap = segments.line[segment], polyline.norm(points - ends[end])
    elsewhere = (other != end // 2) | (np.abs(along - end_along[end]) > 4 * reaches[other])
    near = elsewhere & (gap > _TOUCH) & (gap <= reaches[other]) & (np.abs(points[:, 2] - ends[end, 2]) < SAME_LEVEL)
    nearing = [column[near] for column in (end // 2, other, end_along[end], along, gap)]

    rows = sorted(zip(*(np.concatenate(both).tolist() for both in zip(touching, nearing, strict=True)), strict=True))
    found: list[tuple[int, int, _Meeting]] = []
    for first, second, *where in rows:  # Lines that meet at a vertex touch in up to four pairs of segments.
        last = found[-1] if found else None
        if not last or where[2] or last[2].gap or last[:2] != (first, second) or not _same_place(last[2], where):
            found.append((first, second, _Meeting(*where)))
    return found


def _same_place(meeting: _Meeting, where: list[float]) -> bool:
    return max(abs(meeting.along_a - where[0]), abs(meeting.along_b - where[1])) < 2 * _TOUCH


def _chosen(meetings: list[tuple[int, int, _Meeting]]) -> list[tuple[int, int, _Meeting]]:
    """All true meetings, and for each end that has none, the nearest road that it comes near."""
    touching = [found for found in meetings if not found[2].gap]
    joined = defaultdict(list)
    for a, b, meeting in touching:
        joined[a].append(meeting.along_a)
        joined[b].append(meeting.along_b)
    nearest: dict[tuple[int, float], tuple[int, int, _Meeting]] = {}
    for a, b, meeting in meetings:
        if meeting.gap and all(abs(meeting.along_a - along) >= _SAME_NODE for along in joined[a]):
            best = nearest.setdefault((a, meeting.along_a), (a, b, meeting))
            if meeting.gap < best[2].gap:
                nearest[a, meeting.along_a] = (a, b, meeting)
    return touching + list(nearest.values())


def _chains(parts: list[tuple[_Part, int, int]]) -> list[tuple[tuple[_Part, ...], int, int]]:
    """Join parts that merely continue one another: two at a node, with the same cross-section."""
    at_node = defaultdict(list)
    for index, (_, first, last) in enumerate(parts):
        at_node[first].append(index)
        at_node[last].append(index)
    used: set[int] = set()

    def onward(section: Section, node: int) -> tuple[list[_Part], int]:
        chain = []
        while len(at_node[node]) == 2 and (free := [index for index in at_node[node] if index not in used]):
            part, first, last = parts[free[0]]
            if part.line.sections[first == node] != section:
                break
            used.add(free[0])
            chain.append(part._replace(forward=first == node))
            node = last if first == node else first
        return chain, node

    chains = []
    for index, (part, first, last) in enumerate(parts):
        if index not in used:
            used.add(index)
            after, last = onward(part.line.sections[True], last)
            before, first = onward(part.line.sections[False], first)
            chains.append(((*(p._replace(forward=not p.forward) for p in reversed(before)), part, *after), first, last))
    return chains


def _link(chain: tuple[_Part, ...]) -> Link:
    cuts = [polyline.cut(line.points, start, end)[:: 1 if forward else -1] for line, start, end, forward in chain]
    corners = polyline.without_repeats(np.vstack([cuts[0][:1], *(cut[1:] for cut in cuts)]))
    points = polyline.even(polyline.blur(polyline.even(polyline.round_corners(corners)), 1.0))
    ends = np.cumsum([0, *(part.end - part.start for part in chain)])
    ends = (ends / ends[-1] * polyline.length(points)).tolist()
    return Link(
        points, tuple(Run(p.line.road, p.forward, *span) for p, span in zip(chain, pairwise(ends), strict=True))
    )
