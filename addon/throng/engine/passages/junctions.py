"""Level landings where passages meet. Floors are level across, so without one each would be a ledge in the other."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from .layout import FLOOR_MARGIN
from .route import along_of, are_gentle, floor_of, norm, widths_of
from .settings import Passage

_EASING = 0.05  # The grade that is added to get back to the height that was drawn.
_SPARE = 0.5  # A landing goes this far past the other floors.
_Pins = list[tuple[float, float]]  # How far along a route each is, and the height that its floor must have there.


class _Place(NamedTuple):
    """On a passage. Those that sort first keep their height."""

    movable: bool
    is_end: bool
    height: float  # Of its floor.
    number: int
    along: float
    reach: float  # Of its floor, to either side.


class _Landing(NamedTuple):
    start: float
    end: float
    junction: int


class Route:
    """`grounded` is whether each end has been brought to the ground."""

    def __init__(self, passage: Passage, nodes: np.ndarray, grounded: tuple[bool, bool]) -> None:
        self.passage, self.nodes, self.grounded, self.along = passage, nodes, grounded, along_of(nodes)
        self.floor, self.reaches = floor_of(passage, nodes), widths_of(passage, nodes) + FLOOR_MARGIN
        self.chords = np.diff(nodes[:, :3], axis=0)
        self.floored = are_gentle(self.chords)
        self.period = self.along[-1] if passage.closed else None

    def at(self, along: float | np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.asarray(np.interp(along, self.along, values, period=self.period))

    def nearest(self, middle: np.ndarray, floor: float, radius: float, spare: float = 0.0) -> float | None:
        """How far along it a place is in plan, if that is near its middle, or near its floor with so much to spare."""
        offsets, flat = middle - self.nodes[:-1, :3], self.chords[:, :2]
        shares = ((offsets[:, :2] * flat).sum(axis=1) / np.maximum((flat * flat).sum(axis=1), 1e-12)).clip(0, 1)
        offsets -= self.chords * shares[:, None]
        along, aside = self.along[:-1] + np.diff(self.along) * shares, norm(offsets[:, :2])
        close = np.minimum(self.at(along, self.nodes[:, 3]), radius)
        beside = aside < self.at(along, self.reaches) + spare
        beside &= np.abs(self.at(along, self.floor[:, 2]) - floor) < close
        meets = self.floored & (beside | (norm(offsets) < close))
        best = np.where(meets, aside, np.inf).argmin()
        return float(along[best]) if meets[best] else None

    def place(self, number: int, along: float) -> _Place:
        reach, end = float(self.at(along, self.reaches)), self.along[-1] * (along > self.along[-1] / 2)
        along = end if (is_end := not self.period and abs(along - end) < reach) else along
        movable = self.passage.carries and not (is_end and self.grounded[bool(end)])
        return _Place(movable, is_end, float(self.at(along, self.floor[:, 2])), number, along, reach)

    def covered(self, landing: _Landing) -> np.ndarray:
        """How far along it a landing's ends are, and the nodes between them. None if it would flatten a shaft."""
        past, ends = self.along - landing.start, np.array([landing.start, landing.end])
        past, ends = (past % self.period, ends % self.period) if self.period else (past, ends.clip(0, self.along[-1]))
        within = (past > 0) & (past < landing.end - landing.start)
        return np.append(self.along[within], ends) if self.floored[within[:-1] | within[1:]].all() else np.zeros(0)

    def eased(self, pins: _Pins) -> "Route":
        """With its floor through the pins. Its ends stay, unless they are pinned."""
        if not pins or not self.passage.carries:
            return self
        along, heights = np.array(sorted(pins)).T
        lifts, gaps = heights - self.at(along, self.floor[:, 2]), np.abs(self.along[:, None] - along)
        if self.period:
            gaps = np.minimum(gaps, self.period - gaps)
        stays = (gaps * _EASING > np.abs(lifts)).all(axis=1)
        stays[[0, -1]] |= (gaps[[0, -1]].min(axis=1) > 0) & (not self.period)
        along, lifts = np.append(along, self.along[stays]), np.append(lifts, np.zeros(stays.sum()))
        order = np.argsort(along, kind="stable")
        lifts = np.interp(self.along, along[order], lifts[order], period=self.period)
        return Route(self.passage, self.nodes + np.outer(lifts, (0, 0, 1, 0)), self.grounded)


def joints_of(passages: tuple[Passage, ...], routes: list[np.ndarray]) -> list[np.ndarray]:
    """Each route's nodes at which it may meet another: its ends, and those where one crosses through the same point."""
    middles = np.vstack([nodes[:-1, :3] for nodes in routes])
    order, shared = np.lexsort(middles.T), np.zeros(len(middles), bool)
    same = (np.diff(middles[order], axis=0) == 0).all(axis=1)
    shared[order[:-1][same]] = shared[order[1:][same]] = True
    crossings = shared & ~np.roll(shared, 1) & ~np.roll(shared, -1)
    joints, ends = [], np.cumsum([len(nodes) - 1 for nodes in routes])
    for passage, own in zip(passages, np.split(crossings, ends[:-1]), strict=True):
        own[0] |= not passage.closed
        joints.append(np.flatnonzero(np.append(own, not passage.closed) & passage.carries))
    return joints


def with_landings(routes: list[Route], joints: list[np.ndarray]) -> list[np.ndarray]:
    """Their nodes. All that meet are level at one height, and a branch then keeps to its host's floor while on it."""
    junctions = _junctions(routes, joints)
    landings: list[list[_Landing]] = [[] for _ in routes]
    for number, places in enumerate(junctions):
        for own in places:
            reach = max(other.reach for other in places if other is not own) + _SPARE
            laps = {own.along, own.along + (routes[own.number].period or 0)}  # A loop's last may overlap its first.
            landings[own.number] += [_Landing(along - reach, along + reach, number) for along in sorted(laps)]
    heights = _heights(junctions, landings)
    pins = [
        [(along, heights[own.junction]) for own in its for along in route.covered(own)]
        for route, its in zip(routes, landings, strict=True)
    ]
    hosts = [route.eased(own) for route, own in zip(routes, pins, strict=True)]
    for host, *others in junctions:
        for own in (own for own in others if own.is_end and not host.is_end and pins[own.number]):
            pins[own.number] += _following(routes[own.number], own.along, pins[own.number], hosts[host.number])
    return [route.eased(own).nodes for route, own in zip(routes, pins, strict=True)]


def _junctions(routes: list[Route], joints: list[np.ndarray]) -> list[list[_Place]]:
    """For each joint that others pass, their places and its own in order."""
    margins = [route.reaches.max() + route.nodes[:, 3].max() for route in routes]
    lows, highs = (
        np.array([end(own.nodes[:, :2], axis=0) + side * margin for own, margin in zip(routes, margins, strict=True)])
        for end, side in ((np.min, -1), (np.max, 1))
    )
    junctions = []
    for number, route in enumerate(routes):
        for joint in (joint for joint in joints[number] if route.floored[max(joint - 1, 0)]):
            node, places = route.nodes[joint], [route.place(number, route.along[joint])]
            for other in np.flatnonzero(((lows < node[:2]) & (node[:2] < highs)).all(axis=1)).tolist():
                along = None if other == number else routes[other].nearest(node[:3], route.floor[joint, 2], node[3])
                places += [] if along is None else [routes[other].place(other, along)]
            junctions += [sorted(places)] * (len(places) > 1)
    return junctions


def _heights(junctions: list[list[_Place]], landings: list[list[_Landing]]) -> list[float]:
    """Junctions whose landings overlap have one height."""
    firsts = [places[0] for places in junctions]
    for a, b in (pair for own in landings for pair in combinations(sorted(own), 2)):
        if b.start < a.end:
            kept, lost = sorted((firsts[a.junction], firsts[b.junction]))
            firsts = [kept if own == lost else own for own in firsts]
    return [own.height for own in firsts]


def _following(branch: Route, end: float, pins: _Pins, host: Route) -> _Pins:
    """For the nodes after a branch's landing that are still on its host's floor. None unless it leaves by the side."""
    found: _Pins = []
    pinned, (_, height) = dict(pins), min(pins, key=lambda pin: abs(pin[0] - end))
    for node in np.argsort(np.abs(branch.along - end), kind="stable"):
        if branch.along[node] in pinned and not found:
            continue
        if branch.along[node] in pinned or not branch.floored[max(node - 1, 0) : node + 1].all():
            return found
        middle = branch.nodes[node, :3] + (0, 0, height - branch.floor[node, 2])
        if (along := host.nearest(middle, height, branch.nodes[node, 3], branch.reaches[node] / 2)) is None:
            return found
        found.append((branch.along[node], height := float(host.at(along, host.floor[:, 2]))))
        if abs(height - branch.floor[node, 2]) > host.at(along, host.nodes[:, 3]) + branch.nodes[node, 3]:
            break
    return []
