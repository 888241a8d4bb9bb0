"""Splitting roads into links, between the nodes where they meet or cross on one level."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely

from ..errors import ThrongError
from ..streets import Road
from . import polyline
from .groups import Groups
from .lines import Lines
from .link import Edge, Link, Run, make_links
from .memo import Memo
from .section import Section, check_strips, section_of
from .segments import Segments

MIN_ROAD_LENGTH = 0.01
MAX_TOTAL_LENGTH = 20_000_000.0
MAX_LINK_LENGTH = 500_000.0  # Kernels measure along a lane in 32-bit odometer counts, which reach 524 km.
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
    lines = memo.batch(_lines, roads)
    check_length(sum(line.length for line in lines))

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
    for chain, *_ in chains:
        _check_link_length(chain)
    names = defaultdict(list)
    for node, name in named:
        names[nodes.find(node)].append(name)
    links = memo.batch(_links, [chain for chain, *_ in chains])
    return Split([Edge(link, *ends) for link, (_, *ends) in zip(links, chains, strict=True)], names)


def _lines(roads: list[Road]) -> list[_Line]:
    lines = Lines.of([_checked_points(road) for road in roads])
    sections = [(section_of(r.strips, r.speed_limit, False), section_of(r.strips, r.speed_limit, True)) for r in roads]
    boxes = lines.boxes(np.array([forward.half_width + _SNAP for _, forward in sections]))
    return list(map(_Line, roads, lines.split(), lines.lengths.tolist(), sections, boxes))


def _checked_points(road: Road) -> np.ndarray:
    points = np.array(road.points, float).reshape(-1, 3)
    if not np.isfinite(points).all():
        raise ThrongError(f'The road "{road.name}" has a point whose position is not a number.')
    if len(points) < 2 or (length := polyline.length(points)) < MIN_ROAD_LENGTH:
        raise ThrongError(f'The road "{road.name}" has zero length, so move its points apart or delete it.')
    check_length(length)
    check_strips(road)
    return polyline.without_repeats(points)


def _check_link_length(chain: tuple[_Part, ...]) -> None:
    metres = sum(part.end - part.start for part in chain)
    if metres > MAX_LINK_LENGTH:
        line = max(chain, key=lambda part: part.end - part.start).line
        raise ThrongError(
            f'The road "{line.road.name}" runs for {math.ceil(metres / 1000):,} km with no junction, '
            f"and the most is {MAX_LINK_LENGTH / 1000:,.0f} km, so shorten it or join another road to it.",
            line.points[0].tolist(),
        )


def check_length(metres: float) -> None:
    if metres > MAX_TOTAL_LENGTH:
        raise ThrongError(
            f"The roads are {metres / 1000:,.0f} km long, and the most is {MAX_TOTAL_LENGTH / 1000:,.0f} km."
        )


def _meetings(lines: list[_Line]) -> list[tuple[int, int, _Meeting]]:
    """Each place where two lines touch or cross, and where the end of one comes near another."""
    segments = Segments(Lines.of([line.points for line in lines]))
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

    columns: list[list[Any]] = [[*ours.tolist(), *more.tolist()] for ours, more in zip(touching, nearing, strict=True)]
    rows = sorted(zip(*columns, strict=True))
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


def _links(chains: list[tuple[_Part, ...]]) -> list[Link]:
    parts = [part for chain in chains for part in chain]
    roads, spans = Lines.of([part.line.points for part in parts]), np.array([part[1:3] for part in parts])
    along = roads.along
    inside = (along > roads.each(spans[:, 0]) + 1e-3) & (along < roads.each(spans[:, 1]) - 1e-3)
    ends = roads.at(np.arange(len(parts)).repeat(2), spans.ravel()).reshape(-1, 2, 1, 3)
    cuts = zip(ends, roads.only(inside).split(), strict=True)
    corners = []
    for chain in chains:
        pieces: list[np.ndarray] = []
        for part, ((first, last), inner) in zip(chain, cuts, strict=False):
            own = (first, inner, last) if part.forward else (last, inner[::-1], first)
            pieces += own[bool(pieces) :]
        corners.append(polyline.round_corners(polyline.without_repeats(np.concatenate(pieces))))
    lines = Lines.of(corners).even().blurred(1.0).even()
    return make_links(lines, list(map(_runs, chains, lines.lengths.tolist())))


def _runs(chain: tuple[_Part, ...], length: float) -> tuple[Run, ...]:
    ends = list(accumulate((part.end - part.start for part in chain), initial=0.0))
    spans = pairwise(end / ends[-1] * length for end in ends)
    return tuple(Run(part.line.road, part.forward, *span) for part, span in zip(chain, spans, strict=True))
