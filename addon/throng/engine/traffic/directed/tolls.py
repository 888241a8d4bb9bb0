"""Which turns to keep off, while roads are closed, blocked by boxes, or lead only to dead ends that are in view.

A toll is what it takes to get away: the sum over the shut turns that can't be avoided. So nobody takes one with a toll
if there is another, and whoever is caught beyond the last way out still has a best way on.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...roads.network import Network
from ...tracks import Track
from ..layout import CLASSES
from .keys import spells_of
from .layout import BLOCKED, CLOSED, NEVER, TOLL, WATCHED

_MOST = 16 * BLOCKED
_ROUNDS = 200  # Junctions in a row with no way off.
_ROOM_TO_GO_ROUND = 45.0


class Shutting(NamedTuple):
    """Of one lane or turn."""

    since: int
    until: int
    toll: int
    track: int
    classes: int = (1 << CLASSES) - 1
    along: float = 0.0  # Where a box stands.


def closed_roads(network: Network, closures: Mapping[str, Track]) -> list[Shutting]:
    """A turn off a closed road stays open, and so does one straight across it."""
    tracks = defaultdict[str, list[int]](list)
    for way in network.carriageways if closures else ():
        for road in {run.road.id for run in way.link.runs} & closures.keys():
            tracks[road] += [network.lane_number[lane] for lane in way.lanes]
    for number, turn in enumerate(network.turns if closures else (), len(network.lanes)):
        roads = {run.road.id for link in turn.movement.via for run in link.runs}
        for road in roads - {turn.movement.entry.link.runs[-1].road.id} & closures.keys():
            tracks[road].append(number)
    return [
        Shutting(*spell, CLOSED, track)
        for road, own in sorted(tracks.items())
        for spell in spells_of(closures[road])
        for track in own
    ]


class Tolls:
    def __init__(self, fixed: Mapping[str, np.ndarray], shuttings: list[Shutting]) -> None:
        self._lanes, self._turns, self._shuttings = fixed["lanes"], fixed["turns"], shuttings
        self._changes = sorted({time for own in shuttings for time in own[:2]} | {-NEVER})
        way = self._lanes["carriageway"]
        self._firsts, self._roomy = np.flatnonzero(np.diff(way, prepend=-1)), fixed["carriageways"]["roomy"][way] > 0
        self._way = np.cumsum(np.diff(way, prepend=-1) > 0) - 1

    def epoch(self, time: int) -> int:
        """When they last changed."""
        return self._changes[bisect_right(self._changes, time) - 1]

    def at(self, time: int) -> tuple[np.ndarray, np.ndarray]:
        """A TOLL for each lane and turn, and the turns as routes may use them."""
        lanes, turns = self._lanes, self._turns.copy()
        tolls = TOLL.zeros(len(lanes) + len(turns))
        shut = [own for own in self._shuttings if own.since <= time < own.until]
        for access in range(int(lanes["classes"].max()).bit_length()) if shut else ():
            own = [one for one in shut if one.classes >> access & 1]
            # One who missed a lane would be stranded at a watched end, so no way past those counts on a change.
            watched = self._own_tolls([one for one in own if one.toll == WATCHED], access)
            if watched.any():
                staying, _, by_turn = self._costs(watched, access, changes_lane=False)
                watched |= WATCHED * (np.concatenate([staying, by_turn]) > 0)
            # Boxes turn no traffic away, since it may queue for them.
            lasting = watched | self._own_tolls([one for one in own if one.toll == CLOSED], access)
            _, by_lane, _ = costs = self._costs(lasting, access)
            tolls["shut"][: len(lanes)] |= (by_lane + lasting[: len(lanes)] > 0) << access
            if boxes := [one for one in own if one.toll == BLOCKED]:
                costs = self._costs(lasting | self._own_tolls(boxes, access), access)
            tolls["cost"]["value"][:, access] = np.concatenate([costs[0], costs[2]])
            turns["classes"][costs[2] > 0] &= ~(1 << access)
        return tolls, turns

    def _own_tolls(self, shut: list[Shutting], access: int) -> np.ndarray:
        """For coming onto each track. A box that can be gone round takes none."""
        lanes = self._lanes
        tolls, boxed = np.zeros(len(lanes) + len(self._turns), int), np.zeros(len(lanes), bool)
        for own in shut:
            if own.toll == BLOCKED and own.track < len(lanes):
                boxed[own.track] = True
                if own.along > lanes["clear"][own.track] + _ROOM_TO_GO_ROUND:
                    continue
            tolls[own.track] |= own.toll
        is_free = np.logical_or.reduceat(~boxed & (lanes["classes"] >> access & 1 > 0), self._firsts)
        tolls[: len(lanes)][boxed & ~is_free[self._way]] |= BLOCKED
        return tolls

    def _costs(
        self, own: np.ndarray, access: int, changes_lane: bool = True
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each lane without changing, and with, and for each turn. Going round in circles costs nothing."""
        lanes, turns = self._lanes, self._turns
        is_open, usable = lanes["classes"] >> access & 1 > 0, turns["classes"] >> access & 1 > 0
        tolls, best = own[len(lanes) :] | own[turns["exit"]], np.zeros(len(lanes), int)
        for _ in range(_ROUNDS):
            by_turn = np.minimum(tolls + best[turns["exit"]], _MOST)
            staying = np.where(is_open & (lanes["junction"] < 0), 0, _MOST)
            np.minimum.at(staying, turns["entry"][usable], by_turn[usable])
            before, best = (
                best,
                np.where(self._roomy & changes_lane, np.minimum.reduceat(staying, self._firsts)[self._way], staying),
            )
            if (best == before).all():
                break
        return staying * is_open, best * is_open, by_turn * usable
