"""Which carriageways connect through a junction."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from .lanes import Carriageway
from .link import Link
from .trim import Space

_SHARPEST_COSINE = -0.85  # No way through turns by more than about 150 degrees at one node.
STRAIGHT_COSINE = 0.7
_COMPASS = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")
_WAYS = {"L": "left", "S": "ahead", "R": "right"}


@dataclass(frozen=True, eq=False)
class Movement:
    """A way through a junction from one carriageway to another: what the user sees as one turn."""

    entry: Carriageway
    exit: Carriageway
    via: tuple[Link, ...]
    cosine: float  # Of the change of heading.
    leftward: float  # 0 is straight on, 1 a right angle to the left, -1 one to the right, and ±2 a U-turn.

    @property
    def is_straight(self) -> bool:
        return self.cosine > STRAIGHT_COSINE

    @property
    def arrow(self) -> str:
        return "S" if self.is_straight else "L" if self.leftward > 0 else "R"

    @property
    def label(self) -> str:
        """Return its name in a junction's list of turns, such as "From N, left to High Street"."""
        side = compass_point(*-self.entry.link.directions[1][:2])
        way = "back" if self.exit.link is self.entry.link.reversed else _WAYS[self.arrow]
        return f"From {side}, {way} to {self.exit.link.runs[0].road.name}"

    @cached_property
    def length(self) -> float:
        return sum(link.length for link in self.via)

    @cached_property
    def key(self) -> tuple[str, str]:
        """The headings that it joins, taken at the nodes so that moving a stop line does not change them."""
        return self.via[0].runs[-1].heading, self.via[-1].runs[0].heading

    @cached_property
    def headings(self) -> list[str]:
        return [run.heading for link in (self.entry.link, *self.via, self.exit.link) for run in link.runs]


def compass_point(x: float, y: float) -> str:
    return _COMPASS[round(math.atan2(y, x) / (math.pi / 4)) % 8]


def bend(before: Sequence[float], after: Sequence[float]) -> tuple[float, float]:
    """A Movement's `cosine` and `leftward`, between two directions."""
    cosine = before[0] * after[0] + before[1] * after[1]
    return cosine, (1 - cosine) * (1 if before[0] * after[1] > before[1] * after[0] else -1)


def find_movements(space: Space, arms: tuple[tuple[Carriageway, Carriageway], ...]) -> list[Movement]:
    """`arms` has the carriageways in and out at each of the space's mouths."""
    arriving = {node: arm[0] for (node, _), arm in zip(space.mouths, arms, strict=True) if arm[0].lanes}
    leaving = {node: arm[1] for (node, _), arm in zip(space.mouths, arms, strict=True) if arm[1].lanes}
    ways = [way for piece in space.pieces for way in (piece, piece.reversed()) if way.link.section.lanes]
    from_node = defaultdict(list)
    for index, way in enumerate(ways):
        from_node[way.start].append(index)

    directions = [way.link.directions.tolist() for way in ways]
    movements = []
    for first, way in enumerate(ways):
        if (entry := arriving.get(way.start)) is None:
            continue
        frontier, reached = [(0.0, [first])], set()
        while frontier:
            cost, path = heapq.heappop(frontier)
            if path[-1] in reached:
                continue
            reached.add(path[-1])
            node, (x, y, _) = ways[path[-1]].end, directions[path[-1]][1]
            if node in leaving and node != way.start:
                via = tuple(ways[index].link for index in path)
                movements.append(Movement(entry, leaving[node], via, *bend(directions[first][0], (x, y))))
            for onward in from_node[node]:
                cosine = x * directions[onward][0][0] + y * directions[onward][0][1]
                if cosine > _SHARPEST_COSINE:
                    heapq.heappush(frontier, (cost + ways[onward].link.length + 10 * (1 - cosine), [*path, onward]))
    return movements
