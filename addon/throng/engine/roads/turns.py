"""A junction's turns, each from the end of one lane to the start of another."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from .. import planar
from ..ragged import ranks
from ..streets import Point, Restriction
from . import polyline
from .lanes import Carriageway, Lane
from .lines import Lines
from .movements import Movement, find_movements
from .outline import outlines
from .pairing import pair_lanes
from .paths import turn_paths
from .restrictions import breaks
from .trim import Space

_KERB_CLEARANCE, _WHEEL_ROOM = 0.5, 0.9
_COARSE = 3
_LONG = 12  # Points of a coarse line, past which an index of its segments pays.
_CLASH = 2.0  # Turns whose middles come this close can't both be driven at once.


@dataclass(frozen=True, eq=False)
class Turn:
    points: np.ndarray
    movement: Movement
    entry: Lane
    exit: Lane
    stray: int  # How many lanes it lands from the natural one.
    near_kerb: bool  # Its wheels would leave the junction's outline.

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
    clashes: np.ndarray  # For each pair of turns, whether they cross or merge.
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


class Site(NamedTuple):
    """All that a junction's layout depends on."""

    space: Space
    arms: tuple[tuple[Carriageway, Carriageway], ...]
    restrictions: tuple[Restriction, ...]
    banned: frozenset[tuple[str, str]]


def lay_turns(sites: list[Site], kerb: int) -> list[Layout]:
    paved = outlines([site.space for site in sites], 0.0)
    grounds = np.column_stack([planar.buffer(paved, -room, quad_segs=1) for room in (_KERB_CLEARANCE, _WHEEL_ROOM)])
    shapely.prepare(grounds)
    possible = [
        [m for m in find_movements(space, arms) if not any(breaks(r, m.headings) for r in restrictions)]
        for space, arms, restrictions, _ in sites
    ]
    allowed = [
        [m for m in own if not site.banned or m.key not in site.banned]
        for own, site in zip(possible, sites, strict=True)
    ]
    turns = _drivable_turns(allowed, grounds, kerb)
    turns = [
        [turn for entry, _ in site.arms for lane in entry.lanes for turn in own if turn.entry is lane]
        for site, own in zip(sites, turns, strict=True)
    ]
    layouts = []
    for site, outline, movements, own, clashes in zip(sites, paved, possible, turns, _clashes(turns), strict=True):
        driven = {turn.movement for turn in own}
        movements = [m for m in movements if m in driven or m.key in site.banned]
        layouts.append(
            Layout(site.space, outline, site.arms, movements, own, clashes, not movements and not site.restrictions)
        )
    return layouts


def _drivable_turns(movements: list[list[Movement]], grounds: np.ndarray, kerb: int) -> list[list[Turn]]:
    """Each junction's turns. A movement that is too tight to drive gives its lanes to the others."""
    turns: dict[int, list[Turn]] = {}
    unsettled = dict(enumerate(movements))
    while unsettled:
        pairs = [(site, m, *pair) for site, own in unsettled.items() for m in own for pair in pair_lanes(m, own, kerb)]
        paths = turn_paths([pair[1:4] for pair in pairs], grounds[[pair[0] for pair in pairs]], kerb)
        turns |= {site: [] for site in unsettled}
        for (site, m, a, b, stray), path in zip(pairs, paths, strict=True):
            if path:
                turns[site].append(Turn(path.points, m, m.entry.lanes[a], m.exit.lanes[b], stray, path.near_kerb))
        drivable = {site: list(dict.fromkeys(turn.movement for turn in turns[site])) for site in unsettled}
        unsettled = {site: own for site, own in drivable.items() if own != unsettled[site]}
    return list(turns.values())


def coarse_shapes(turns: list[Turn]) -> np.ndarray:
    lines = Lines.of([turn.points for turn in turns])
    keep = ranks(lines.counts) % _COARSE == 0
    keep[lines.last] = True
    return lines.only(keep).shapes()


def _clashes(junctions: list[list[Turn]]) -> Iterator[np.ndarray]:
    shapes, first = coarse_shapes([turn for turns in junctions for turn in turns]), 0
    shapely.prepare(shapes[shapely.get_num_points(shapes) > _LONG])
    for turns in junctions:
        clashes = np.zeros((len(turns), len(turns)), bool)
        pairs = [(a, b) for b in range(len(turns)) for a in range(b) if turns[a].entry is not turns[b].entry]
        if pairs:
            a, b = np.array(pairs).T
            meet = np.array([turns[a].exit is turns[b].exit for a, b in pairs])
            meet[~meet] = shapely.dwithin(shapes[first + a[~meet]], shapes[first + b[~meet]], _CLASH)
            clashes[a, b] = clashes[b, a] = meet
        first += len(turns)
        yield clashes
