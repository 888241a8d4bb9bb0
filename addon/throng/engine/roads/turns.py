"""A junction's turns, each from the end of one lane to the start of another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..streets import Point, Restriction
from . import polyline
from .lanes import Carriageway, Lane
from .movements import Movement, find_movements
from .outline import outline
from .pairing import pair_lanes
from .paths import turn_paths
from .restrictions import breaks
from .trim import Space

_KERB_CLEARANCE = 0.5
_COARSE = 3
_CLASH = 2.0  # Turns whose middles come this close can't both be driven at once.


@dataclass(frozen=True, eq=False)
class Turn:
    points: np.ndarray
    movement: Movement
    entry: Lane
    exit: Lane
    stray: int  # How many lanes it lands from the natural one.

    @property
    def speed_limit(self) -> float:
        return max(self.entry.speed_limit, self.exit.speed_limit)


@dataclass(frozen=True, eq=False)
class Layout:
    """A junction's geometry, with nothing about who goes first."""

    space: Space
    outline: shapely.Polygon
    arms: tuple[tuple[Carriageway, Carriageway], ...]  # In and out, at each mouth.
    possible: list[Movement]  # Banned ones too.
    turns: list[Turn]  # Those of one carriageway are together, in the order of its lanes.
    is_edge: bool  # With no way through, it is the map's edge, like a loose end.

    @cached_property
    def movements(self) -> list[Movement]:
        return list(dict.fromkeys(turn.movement for turn in self.turns))

    @property
    def name(self) -> str:
        return " / ".join(dict.fromkeys(entry.link.runs[-1].road.name for entry, _ in self.arms))

    @cached_property
    def middle(self) -> Point:
        """A point on its roads, near its centre."""
        points = np.vstack([link.points for link, *_ in self.space.pieces])
        x, y, z = points[polyline.norm(points - points.mean(axis=0)).argmin()].round(3).tolist()
        return x, y, z

    @cached_property
    def heights(self) -> tuple[float, float]:
        heights = np.concatenate([link.points[:, 2] for link, *_ in self.space.pieces])
        return heights.min(), heights.max()

    @cached_property
    def lines(self) -> np.ndarray:
        """The turns as coarse shapely lines."""
        points = [turn.points[::-_COARSE][: (len(turn.points) + 1) // _COARSE] for turn in self.turns]
        points = [part for own, turn in zip(points, self.turns, strict=True) for part in (own, turn.points[:1])]
        owners = np.repeat(np.arange(len(points)) // 2, list(map(len, points)))
        return shapely.linestrings(np.vstack(points)[:, :2], indices=owners) if points else np.zeros(0, object)

    @cached_property
    def clashes(self) -> np.ndarray:
        """For each pair of turns, whether they cross or merge."""
        lines = self.lines
        firsts: dict[Lane, int] = {}
        entry = np.array([firsts.setdefault(turn.entry, index) for index, turn in enumerate(self.turns)])
        clashes = np.zeros((len(lines), len(lines)), bool)
        a, b = np.nonzero(entry[:, None] < entry)
        clashes[a, b] = clashes[b, a] = shapely.dwithin(lines[a], lines[b], _CLASH)
        return clashes


def lay_turns(
    space: Space,
    arms: tuple[tuple[Carriageway, Carriageway], ...],
    restrictions: tuple[Restriction, ...],
    banned: frozenset[tuple[str, str]],
    kerb: int,
) -> Layout:
    paved = outline(space)
    ground = paved.buffer(-_KERB_CLEARANCE, quad_segs=1)
    shapely.prepare(ground)
    possible = [m for m in find_movements(space, arms) if not any(breaks(r, m.headings) for r in restrictions)]
    movements, turns = [m for m in possible if m.key not in banned], []
    while movements:  # One that is too tight to drive gives its lanes to the others.
        pairs = [(m, *pair) for m in movements for pair in pair_lanes(m, movements, kerb)]
        paths = turn_paths([pair[:3] for pair in pairs], ground, kerb)
        turns = [
            Turn(path, m, m.entry.lanes[a], m.exit.lanes[b], stray)
            for (m, a, b, stray), path in zip(pairs, paths, strict=True)
            if path is not None
        ]
        if (drivable := list(dict.fromkeys(turn.movement for turn in turns))) == movements:
            break
        movements = drivable
    order = {lane: number for number, lane in enumerate(lane for entry, _ in arms for lane in entry.lanes)}
    turns.sort(key=lambda turn: order[turn.entry])
    possible = [m for m in possible if m in movements or m.key in banned]
    return Layout(space, paved, arms, possible, turns, is_edge=not possible and not restrictions)
