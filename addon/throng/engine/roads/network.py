"""Compiling streets: roads → split → remodel → trim → lanes → turns → control → buildings.

Each stage is a plain function with its own data. Compiling again with the same Memo redoes only what an edit touches.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely

from ..shape_tree import ShapeTree
from ..streets import BANNED, BUS_STOP, JunctionRule, Marker, Streets, kerb_side
from .control import Control, control_junction
from .fronts import Front, find_fronts
from .lanes import Carriageway, Lane, lay_lanes
from .link import Link
from .memo import Memo
from .remodel import remodel
from .split import split_roads
from .trim import HEADROOM, KERB_ROOM, trim
from .turns import Layout, Site, Turn, lay_turns

_MARKER_REACH = 20.0  # From a junction's outline.
_DEFAULT_RULE = JunctionRule("")


@dataclass(frozen=True)
class Junction:
    ids: list[str]  # A JunctionRule may use any of them. Empty where no roads meet, such as at a tight bend.
    layout: Layout
    control: Control
    markers: tuple[Marker, ...]


@dataclass(frozen=True)
class Network:
    streets: Streets
    kerb: int  # 1 where traffic keeps left, -1 where it keeps right.
    open: list[Link]
    carriageways: list[Carriageway]
    junctions: list[Junction]
    fronts: list[Front]

    @cached_property
    def links(self) -> list[Link]:
        """The open ones, and then those inside junctions."""
        return [*self.open, *(piece.link for junction in self.junctions for piece in junction.layout.space.pieces)]

    @cached_property
    def lanes(self) -> list[Lane]:
        return [lane for carriageway in self.carriageways for lane in carriageway.lanes]

    @cached_property
    def turns(self) -> list[Turn]:
        return [turn for junction in self.junctions for turn in junction.layout.turns]

    @cached_property
    def lane_number(self) -> dict[Lane, int]:
        return {lane: number for number, lane in enumerate(self.lanes)}

    @cached_property
    def turn_ends(self) -> np.ndarray:
        """Three rows: each turn's junction, entry lane and exit lane."""
        ends = [
            (index, self.lane_number[turn.entry], self.lane_number[turn.exit])
            for index, junction in enumerate(self.junctions)
            for turn in junction.layout.turns
        ]
        return np.array(ends, int).reshape(-1, 3).T

    def carried_on(self, way: Carriageway) -> list[Carriageway]:
        """It, and those that it leads to through tapers and bends. On a circuit, each is there once."""
        chain = [way]
        while (onward := self._onward.get(chain[-1])) and onward not in chain:
            chain.append(onward)
        return chain

    @cached_property
    def _onward(self) -> dict[Carriageway, Carriageway]:
        plain = (own.layout for own in self.junctions if len(own.layout.arms) == 2 and not own.control.plan)
        return {own.entry: own.exit for layout in plain for own in layout.movements}

    def edge_lanes(self, leaving: bool) -> list[int]:
        """The lanes that end at the map's edge, or those that start there."""
        layouts = (junction.layout for junction in self.junctions)
        inland = {arm[0 if leaving else 1] for layout in layouts if not layout.is_edge for arm in layout.arms}
        return [self.lane_number[lane] for way in self.carriageways if way not in inland for lane in way.lanes]


def compile_streets(streets: Streets, memo: Memo | None = None) -> Network:
    memo = memo or Memo()
    with memo.compiling():
        return _compile(streets, memo)


_MEMO = Memo()


@lru_cache(maxsize=1)
def compiled(streets: Streets) -> Network:
    """One network for all who ask. It is quick for streets that differ little from the last ones."""
    return compile_streets(streets, _MEMO)


def _compile(streets: Streets, memo: Memo) -> Network:
    kerb = kerb_side(streets.drive_side)
    split = remodel(split_roads(streets.roads, memo), streets.rules, kerb, memo)
    trimmed = trim(split, {rule.id: rule.corner for rule in streets.rules if rule.corner != KERB_ROOM}, memo)
    links = [link for piece in trimmed.open for link in (piece, piece.reversed)]
    ways = dict(zip(links, memo.batch(lay_lanes, links, kerb), strict=True))

    rules = {rule.id: rule for rule in streets.rules}
    restrictions = defaultdict(list)
    for restriction in streets.restrictions:
        restrictions[restriction.headings[0][1:]].append(restriction)
    sites, own_rules = [], []
    for space, names in zip(trimmed.spaces, trimmed.names, strict=True):
        own_rules.append(rule := next((rules[name] for name in names if name in rules), _DEFAULT_RULE))
        roads = dict.fromkeys(run.road.id for link, *_ in space.pieces for run in link.runs)
        nearby = tuple(restriction for road in roads for restriction in restrictions.get(road, ()))
        banned = frozenset((turn.source, turn.target) for turn in rule.turns if turn.turn_class == BANNED)
        arms = tuple((ways[link], ways[link.reversed]) for _, link in space.mouths)
        sites.append(Site(space, arms, nearby, banned))
    layouts = memo.batch(lay_turns, sites, kerb)

    junctions = [
        Junction(names, layout, memo(control_junction, layout, rule, markers, kerb), markers)
        for names, layout, rule, markers in zip(
            trimmed.names, layouts, own_rules, _markers_by_junction(streets.markers, layouts), strict=True
        )
    ]
    carriageways = [way for way in ways.values() if way.lanes]
    return Network(
        streets, kerb, trimmed.open, carriageways, junctions, find_fronts(streets.buildings, carriageways, memo)
    )


def _markers_by_junction(markers: tuple[Marker, ...], layouts: list[Layout]) -> list[tuple[Marker, ...]]:
    """Each marker goes to the nearest junction on its level where more than two arms meet."""
    found: list[list[Marker]] = [[] for _ in layouts]
    markers = tuple(marker for marker in markers if marker.kind != BUS_STOP)
    real = [index for index, layout in enumerate(layouts) if len(layout.arms) > 2]
    if markers and real:
        points = shapely.points([marker.position[:2] for marker in markers])
        tree = ShapeTree([layouts[index].outline for index in real])
        which, near = tree.query(points, "dwithin", _MARKER_REACH)
        gaps = shapely.distance(points[which], tree.geometries[near])
        placed = set()
        for marker, _, index in sorted(zip(which.tolist(), gaps.tolist(), near.tolist(), strict=True)):
            low, high = layouts[real[index]].heights
            if marker not in placed and low - HEADROOM / 2 < markers[marker].position[2] < high + HEADROOM / 2:
                placed.add(marker)
                found[real[index]].append(markers[marker])
    return list(map(tuple, found))
