"""Which carriageways connect through a junction, and which of their lanes."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from . import polyline
from .lanes import Carriageway
from .links import Link
from .trim import Junction

_SHARPEST_COSINE = -0.85  # No way through turns by more than about 150 degrees at one node.
_STRAIGHT_COSINE = 0.7


@dataclass(frozen=True)
class Movement:
    entry: Carriageway
    exit: Carriageway
    via: list[Link]
    cosine: float  # Of the change of heading.
    kerbward: float  # Rises with how far it turns toward the kerb: 0 is straight on, 1 a right angle, 2 a U-turn.


def find_movements(
    junction: Junction, arriving: dict[int, Carriageway], leaving: dict[int, Carriageway], kerb: int
) -> list[Movement]:
    """`arriving` and `leaving` give the carriageway that ends or starts at a node."""
    ways = [way for piece in junction.pieces for way in (piece, piece.reversed()) if way.section.lanes]
    from_node = defaultdict(list)
    for index, way in enumerate(ways):
        from_node[way.start].append(index)
    lengths = [polyline.length(way.points) for way in ways]
    headings = [polyline.tangents(way.points)[[0, -1]] for way in ways]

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
            node, heading = ways[path[-1]].end, headings[path[-1]][1]
            if node in leaving and node != way.start:
                cosine = float(polyline.dot(headings[first][0], heading))
                side = kerb if polyline.cross(headings[first][0], heading) > 0 else -kerb
                movements.append(Movement(entry, leaving[node], [ways[i] for i in path], cosine, side * (1 - cosine)))
            for onward in from_node[node]:
                cosine = float(polyline.dot(heading, headings[onward][0]))
                if cosine > _SHARPEST_COSINE:
                    heapq.heappush(frontier, (cost + lengths[onward] + 10 * (1 - cosine), [*path, onward]))
    return movements


def pair_lanes(movement: Movement, all_movements: list[Movement]) -> Iterator[tuple[int, int, int]]:
    """The lanes that a movement joins, from the kerb, and by how many lanes each pair strays from the natural one."""
    entries, exits = len(movement.entry.lanes), len(movement.exit.lanes)
    sources = _share(movement, [m for m in all_movements if m.entry is movement.entry], entries)
    targets = _share(movement, [m for m in all_movements if m.exit is movement.exit], exits)
    count = max(len(sources), len(targets))
    natural = {(sources[i * len(sources) // count], targets[i * len(targets) // count]) for i in range(count)}
    straight = movement.cosine > _STRAIGHT_COSINE
    for source in sources:
        for target in range(exits):
            stray = min(abs(target - wanted) for start, wanted in natural if start == source)
            if stray <= 1 or not straight:
                yield source, target, stray


def _share(movement: Movement, rivals: list[Movement], lanes: int) -> range:
    """Which of a carriageway's lanes go to this movement, among those that use it.

    The main movement has them all, and others the outer lane on their own side. With no main one, each side has half.
    """
    straight = [m for m in rivals if m.cosine > _STRAIGHT_COSINE]
    main = max(straight, key=lambda m: (min(len(m.entry.lanes), len(m.exit.lanes)), m.cosine), default=None)
    if movement is main or len(rivals) == 1:
        return range(lanes)
    middle = main.kerbward if main else sum(m.kerbward for m in rivals) / len(rivals)
    width = 1 if main else (lanes + 1) // 2
    return range(width) if movement.kerbward > middle else range(lanes - width, lanes)
