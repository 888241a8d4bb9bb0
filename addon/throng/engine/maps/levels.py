"""Road heights: smooth grades over the terrain, and one road above another where they cross without a node."""

import heapq
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..ragged import ragged_ranges
from ..roads import polyline
from ..roads.lines import Lines
from ..roads.segments import Segments

STOREY = 5.5
STEEPEST_HILL = 0.12
_RAMP = 0.07
_STEEPEST_RAMP = 0.2  # Allowed where a road must be back on the ground soon after leaving it.
_DECK = 10.0  # Level for this far on each side of a crossing.
_SPACING = 8.0
_SMOOTHING = 40.0  # Metres along the roads.


class Level(NamedTuple):
    layer: int
    bridge: bool
    tunnel: bool


class _Graph:
    """The lines with points at most _SPACING apart. Lines that share a point share its node, and so its height."""

    def __init__(self, lines: list[np.ndarray]) -> None:
        self.lines, self.original = zip(*map(_subdivided, lines), strict=True)
        self.places, numbers = np.unique(np.vstack(self.lines)[:, :2], axis=0, return_inverse=True)
        self.nodes = np.split(numbers.ravel(), np.cumsum([len(line) for line in self.lines])[:-1])
        self.a, self.b = (np.concatenate([nodes[part] for nodes in self.nodes]) for part in (slice(-1), slice(1, None)))
        self.lengths = polyline.norm(self.places[self.a] - self.places[self.b])
        self.neighbours: list[list[tuple[int, float]]] = [[] for _ in self.places]
        for a, b, length in zip(self.a.tolist(), self.b.tolist(), self.lengths.tolist(), strict=True):
            self.neighbours[a].append((b, length))
            self.neighbours[b].append((a, length))

    def envelope(self, sources: dict[int, float], slope: float, limit: float = np.inf) -> np.ndarray:
        """At each node, the least of a source's value plus `slope` times the distance from it, up to `limit`."""
        values = [limit] * len(self.places)
        frontier = sorted((value, node) for node, value in sources.items())
        while frontier:
            value, node = heapq.heappop(frontier)
            if value < values[node]:
                values[node] = value
                for neighbour, length in self.neighbours[node]:
                    if value + slope * length < values[neighbour]:
                        heapq.heappush(frontier, (value + slope * length, neighbour))
        return np.array(values)


def set_heights(
    lines: list[np.ndarray], levels: list[Level], terrain: Callable[[np.ndarray], np.ndarray] | None
) -> list[np.ndarray]:
    """The lines with heights, and with more points wherever the grade changes."""
    crossings = _crossings(lines, levels)
    if not crossings and not terrain:
        return lines
    graph = _Graph(lines)
    heights = _on_terrain(graph, levels, terrain(graph.places)) if terrain else np.zeros(len(graph.places))
    heights = heights + _lifts(graph, heights, crossings, [level.tunnel and bool(terrain) for level in levels])
    raised = []
    for points, keep, nodes in zip(graph.lines, graph.original, graph.nodes, strict=True):
        points[:, 2] = heights[nodes]
        steps = np.diff(points, axis=0)
        changes = np.diff(steps[:, 2] / polyline.norm(steps))
        keep[1:-1] |= np.abs(changes) > 1e-4
        raised.append(points[keep])
    return raised


def _on_terrain(graph: _Graph, levels: list[Level], ground: np.ndarray) -> np.ndarray:
    """Close to the ground yet smooth, and no steeper than a road can be. Bridges and tunnels just join their ends."""
    count = len(ground)
    pull = np.full(count, 1e-4)
    for nodes, level in zip(graph.nodes, levels, strict=True):
        if not (level.bridge or level.tunnel):
            pull[nodes] = _SPACING
    stiffness = _SMOOTHING**2 / np.maximum(graph.lengths, 1.0)

    def forces(heights: np.ndarray) -> np.ndarray:
        tension = stiffness * (heights[graph.a] - heights[graph.b])
        return pull * heights + np.bincount(graph.a, tension, count) - np.bincount(graph.b, tension, count)

    heights = ground.copy()  # Conjugate gradients.
    direction = residual = pull * ground - forces(heights)
    while (error := (residual * residual).sum()) > 1e-6 * count:
        response = forces(direction)
        step = error / (direction * response).sum()
        heights, residual = heights + step * direction, residual - step * response
        direction = residual + direction * (residual * residual).sum() / error
    below, above = (graph.envelope(dict(enumerate((sign * heights).tolist())), STEEPEST_HILL) for sign in (1, -1))
    return (below - above) / 2


def _lifts(
    graph: _Graph, heights: np.ndarray, crossings: list[list[tuple[int, float]]], sinks: list[bool]
) -> np.ndarray:
    """How far each node moves for headroom: the upper road climbs, unless the lower one `sinks`."""
    pins: dict[int, float] = {}
    for pair in crossings:
        below, above = (
            graph.nodes[line][np.abs(polyline.distances(graph.lines[line]) - at) < _DECK].tolist() for line, at in pair
        )
        above = [node for node in above if node not in below]
        for node in below + above:
            pins.setdefault(node, 0.0)
        if above and sinks[pair[0][0]]:
            ceiling = min(heights[node] + pins[node] for node in above) - STOREY
            pins |= {node: min(pins[node], ceiling - heights[node]) for node in below}
        else:
            floor = max(heights[node] + pins[node] for node in below) + STOREY
            pins |= {node: max(pins[node], floor - heights[node]) for node in above}
    if not pins:
        return np.zeros(len(heights))
    negated = {node: -lift for node, lift in pins.items()}
    wanted = graph.envelope(pins, _RAMP, 0.0) - graph.envelope(negated, _RAMP, 0.0)
    most = max(map(abs, pins.values()))
    lowest, highest = -graph.envelope(negated, _STEEPEST_RAMP, most), graph.envelope(pins, _STEEPEST_RAMP, most)
    # Where both roads can't have their heights at that grade, they split the difference and stay drivable.
    return np.where(lowest <= highest, np.clip(wanted, lowest, highest), (lowest + highest) / 2) + 0.0


def _crossings(lines: list[np.ndarray], levels: list[Level]) -> list[list[tuple[int, float]]]:
    """The lower and the upper line and the distance along each, lowest first."""
    segments = Segments(Lines.of(lines))
    a, b, places = segments.touching(0.0)
    shares_node = np.zeros(len(a), bool)
    for ours in (segments.start[a], segments.end[a]):
        for theirs in (segments.start[b], segments.end[b]):
            shares_node |= (ours == theirs).all(axis=1)
    sides = [zip(segments.line[s].tolist(), segments.nearest(s, places)[1].tolist(), strict=True) for s in (a, b)]
    order = [(level.layer, level.bridge - level.tunnel) for level in levels]
    crossings = [
        sorted(pair, key=lambda side: order[side[0]])
        for shared, *pair in zip(shares_node, *sides, strict=True)
        if not shared and order[pair[0][0]] != order[pair[1][0]]
    ]
    return sorted(crossings, key=lambda pair: (order[pair[1][0]], pair))


def _subdivided(line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The line with more points, and which of them it had before."""
    parts = np.ceil(polyline.norm(np.diff(line, axis=0)) / _SPACING).astype(int)
    segment, rank = ragged_ranges(parts)
    share = rank / parts[segment]
    points = line[segment] + (line[segment + 1] - line[segment]) * share[:, None]
    return np.vstack([points, line[-1]]), np.append(share == 0, True)
