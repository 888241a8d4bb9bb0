"""Heights for a flat map: where two ways cross without sharing a node, the one on the higher layer climbs over."""

import heapq
from collections import defaultdict

import numpy as np

from ..roads import polyline
from ..roads.links import Segments

STOREY = 5.5
_GRADE = 0.07
_STEEPEST = 0.25  # Allowed where a road must be low again soon after being high.
_DECK = 10.0  # Level for this far on each side of a crossing.
_SPACING = 8.0

_Place = tuple[float, float]


def raise_overpasses(lines: list[np.ndarray], layers: list[int]) -> list[np.ndarray]:
    """The lines with heights, and with more points on the ramps. Lines that share a point share its height."""
    crossings = _crossings(lines, layers)
    if not crossings:
        return lines
    dense = [_subdivided(line) for line in lines]
    places = [list(map(tuple, points[:, :2].tolist())) for points, _ in dense]
    neighbours: dict[_Place, list[tuple[_Place, float]]] = defaultdict(list)
    for (points, _), line in zip(dense, places, strict=True):
        for a, b, gap in zip(line, line[1:], polyline.norm(np.diff(points, axis=0)).tolist(), strict=False):
            neighbours[a].append((b, gap))
            neighbours[b].append((a, gap))

    pins: dict[_Place, float] = {}
    for (lower, lower_at), (upper, upper_at) in crossings:
        below, above = (
            [places[index][i] for i in np.flatnonzero(np.abs(polyline.distances(dense[index][0]) - at) < _DECK)]
            for index, at in ((lower, lower_at), (upper, upper_at))
        )
        floor = max(pins.setdefault(place, 0.0) for place in below)
        pins |= {place: max(pins.get(place, 0.0), floor + STOREY) for place in above if place not in below}
    depths = _spread({place: -height for place, height in pins.items()}, neighbours, _GRADE, 0.0)
    ceilings = _spread(pins, neighbours, _STEEPEST, max(pins.values()))

    raised = []
    for (points, original), line in zip(dense, places, strict=True):
        points[:, 2] = [pins.get(p, min(0.0 - depths.get(p, 0.0), ceilings.get(p, np.inf))) for p in line]
        original[1:-1] |= np.abs(np.diff(np.diff(points[:, 2]) / polyline.norm(np.diff(points, axis=0)))) > 1e-4
        raised.append(points[original])
    return raised


def _crossings(lines: list[np.ndarray], layers: list[int]) -> list[list[tuple[int, float]]]:
    """The lower and the upper line and the distance along each, lowest first."""
    segments = Segments(lines)
    a, b, places = segments.touching(0.0)
    shares_node = np.zeros(len(a), bool)
    for ours in (segments.start[a], segments.end[a]):
        for theirs in (segments.start[b], segments.end[b]):
            shares_node |= (ours == theirs).all(axis=1)
    sides = [zip(segments.line[s].tolist(), segments.nearest(s, places)[1].tolist(), strict=True) for s in (a, b)]
    crossings = [
        sorted(pair, key=lambda side: layers[side[0]])
        for shared, *pair in zip(shares_node, *sides, strict=True)
        if not shared and layers[pair[0][0]] != layers[pair[1][0]]
    ]
    return sorted(crossings, key=lambda pair: (layers[pair[1][0]], pair))


def _subdivided(line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The line with points at most _SPACING apart, and which of them it had before."""
    parts = np.ceil(polyline.norm(np.diff(line, axis=0)) / _SPACING).astype(int)
    segment = np.repeat(np.arange(len(parts)), parts)
    share = (np.arange(len(segment)) - (np.cumsum(parts) - parts)[segment]) / parts[segment]
    points = line[segment] + (line[segment + 1] - line[segment]) * share[:, None]
    return np.vstack([points, line[-1]]), np.append(share == 0, True)


def _spread(
    sources: dict[_Place, float], neighbours: dict[_Place, list[tuple[_Place, float]]], slope: float, limit: float
) -> dict[_Place, float]:
    """At each place, the least of a source's value plus `slope` times the distance from it, if below `limit`."""
    values: dict[_Place, float] = {}
    frontier = sorted((value, place) for place, value in sources.items())
    while frontier and frontier[0][0] < limit:
        value, place = heapq.heappop(frontier)
        if place not in values:
            values[place] = value
            for neighbour, gap in neighbours[place]:
                heapq.heappush(frontier, (value + slope * gap, neighbour))
    return values
