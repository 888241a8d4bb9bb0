"""A hero's clicked points and marks, as lanes and turns. This needs no device, so the viewport can draw it too."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from ...directing.settings import Hero
from ...errors import ThrongError
from ...roads import polyline
from ...roads.lines import Lines
from ...roads.network import Network
from ...roads.split import MAX_LINK_LENGTH
from ...shape_tree import ShapeTree

REACH = 15.0  # Metres from a point to its lane.
# What a metre from a point to its lane counts for, a metre from a mark, and a lane change, in metres driven.
_POINT_WEIGHT, _MARK_WEIGHT, _CHANGE = 10.0, 100.0, 20.0
_CHOICE = 10.0  # Lanes this much further off than the nearest are still considered.
_BACK = 1.5  # A point this little behind the one before is level with it.


def change_room(length: float) -> float:
    """What a vehicle of this length needs to change lane from rest. It is more than the kernels' room_from_rest."""
    return max(12.0, 2.5 * length) + length + 3.0


class Room(NamedTuple):
    """What the roads leave a vehicle of this length."""

    length: float
    allowed: np.ndarray  # For each track.
    clear: np.ndarray  # For each lane: from where it is clear of the junction behind,
    hold: np.ndarray  # and where it must wait for the one ahead.


class Place(NamedTuple):
    track: int
    along: float


class Stretch(NamedTuple):
    """A part of one track, for the hero's middle. A lane that follows a lane is changed into, where it begins."""

    track: int
    begins: float
    ends: float
    start: float  # Where the track's start lies along the route.


@dataclass(frozen=True)
class Route:
    path: list[Place]
    stretches: list[Stretch]
    points: np.ndarray
    distances: np.ndarray  # Along it, for each point.
    tracks: np.ndarray  # And the track.

    def locate(self, places: list[tuple[float, ...]]) -> list[float]:
        """How far along it each of these is first passed, in their order."""
        found = [float(self.distances[0])]
        for place in places:
            shares, gaps = _onto(self.points, np.array(place))
            along = self.distances[:-1] + shares * np.diff(self.distances)
            gaps[self.distances[1:] < found[-1]] = np.inf
            near = np.flatnonzero(gaps < gaps.min() + 1)
            near = near[along[near] < along[near[0]] + REACH]
            found.append(max(float(along[near[gaps[near].argmin()]]), found[-1]))
        return found[1:]


def _onto(points: np.ndarray, place: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each segment, how far through it a place is nearest, and how near. Height counts for less."""
    steps, offsets = np.diff(points, axis=0), place - points[:-1]
    shares = (polyline.dot(offsets, steps) / np.maximum(polyline.dot(steps, steps), 1e-12)).clip(0, 1)
    left = offsets - steps * shares[:, None]
    return shares, polyline.norm(left) + 0.3 * np.abs(left[:, 2])


class Roads:
    """A network's lanes and turns, numbered as its tracks are."""

    def __init__(self, network: Network) -> None:
        self.network, self.lanes = network, len(network.lanes)
        self.points = [own.points for own in network.lanes] + [own.points for own in network.turns]
        lines = Lines.of(self.points)
        self.lengths: list[float] = lines.lengths.tolist()
        self.tree = ShapeTree(lines.boxes(np.full(len(self.points), REACH)))
        self.way = [number for number, way in enumerate(network.carriageways) for _ in way.lanes]
        _, self.entry, self.exit = network.turn_ends.tolist()
        self.turns_from = defaultdict(list)
        for track, entry in enumerate(self.entry, self.lanes):
            self.turns_from[entry].append(track)

    def at(self, track: int, along: np.ndarray | float) -> np.ndarray:
        own = polyline.distances(self.points[track])
        return np.column_stack([np.interp(along, own, axis) for axis in self.points[track].T])

    def snap(self, track: int, place: np.ndarray) -> tuple[Place, float]:
        shares, gaps = _onto(self.points[track], place)
        best = int(gaps.argmin())
        return Place(track, (best + float(shares[best])) * self.lengths[track] / len(gaps)), float(gaps[best])

    def beside(self, track: int, other: int) -> bool:
        """Lanes of one carriageway, or turns of one movement."""
        if max(track, other) < self.lanes:
            return self.way[track] == self.way[other]
        turns, lanes = self.network.turns, self.lanes
        return min(track, other) >= lanes and turns[track - lanes].movement is turns[other - lanes].movement


@dataclass(frozen=True)
class Finder:
    """Finds the route for one vehicle."""

    roads: Roads
    hero: Hero
    room: Room

    @cached_property
    def _points(self) -> np.ndarray:
        return np.reshape(self.hero.route, (-1, 3))

    def route(self) -> Route:
        """Its marks choose among lanes that lie side by side, but lead it no other way."""
        if len(self._points) < 2:
            raise ThrongError(f'The hero "{self.hero.name}" needs a route of two points or more.', *self._points)
        stops = [self._choices(point) for point in self._points]
        route, reached = self._through(stops), len(stops)
        if isinstance(route, int):
            raise ThrongError(
                f'The hero "{self.hero.name}" has no way to point {route + 1} of its route from the one before '
                "by lanes and turns that it fits and may use, so move that point or choose a smaller model.",
                self._points[route].tolist(),
            )
        order = route.locate(list(map(tuple, self._points[1:-1]))) + [np.inf]
        marks = [mark.place for mark in self.hero.marks]
        for place, distance in zip(marks, route.locate(marks), strict=True):
            own = int(route.tracks[min(int(np.searchsorted(route.distances, distance)), len(route.tracks) - 1)])
            choices = {
                at: gap * _MARK_WEIGHT for at, gap in self._near(np.array(place)) if self.roads.beside(own, at.track)
            }
            at = 1 + len(stops) - reached + int(np.searchsorted(order, distance))
            better = self._through(tried := [*stops[:at], choices, *stops[at:]]) if choices else 0
            if isinstance(better, Route) and np.ptp(better.distances) < np.ptp(route.distances) + REACH:
                stops, marked = tried, better
        return marked if len(stops) > reached else route

    def led_in(self, route: Route, lanes: list[int]) -> Route:
        """With the shortest way to its start from the start of one of these lanes."""
        starts = {Place(lane, 0.0): (0.0, [Place(lane, 0.0)]) for lane in lanes if self.room.allowed[lane]}
        if not (ways := self._leg(starts, {route.path[0]: 0.0})):
            raise ThrongError(
                f'The hero "{self.hero.name}" can\'t loop, as no road leads to its start from the edge of the map.',
                self._points[0].tolist(),
            )
        return self._laid(min(ways.values())[1] + route.path[1:])

    def _near(self, point: np.ndarray) -> list[tuple[Place, float]]:
        tracks = sorted(self.roads.tree.query(shapely.Point(point[:2])).tolist())
        snapped = [self.roads.snap(track, point) for track in tracks if self.room.allowed[track]]
        return [own for own in snapped if polyline.norm(self.roads.at(*own[0])[0] - point) <= REACH]

    def _choices(self, point: np.ndarray) -> dict[Place, float]:
        if not (near := self._near(point)):
            raise ThrongError(
                f'A point of the route of "{self.hero.name}" is more than {REACH:g} m from any lane that it may use, '
                "so move it onto a road.",
                point.tolist(),
            )
        least = min(gap for _, gap in near)
        return {place: gap * _POINT_WEIGHT for place, gap in near if gap < least + _CHOICE}

    def _through(self, stops: list[dict[Place, float]]) -> Route | int:
        """The cheapest through one of each stop's places, or the number of the first stop that can't be reached."""
        paths = {place: (cost, [place]) for place, cost in stops[0].items()}
        for number, stop in enumerate(stops[1:], 1):
            if not (paths := self._leg(paths, stop)):
                return number
        return self._laid(min(paths.values())[1])

    def _leg(
        self, paths: dict[Place, tuple[float, list[Place]]], stop: dict[Place, float]
    ) -> dict[Place, tuple[float, list[Place]]]:
        targets, found = {place.track: place for place in stop}, dict[Place, tuple[float, list[Place]]]()
        came: dict[Place, Place] = {}
        frontier, enough = sorted((cost, place, place) for place, (cost, _) in paths.items()), np.inf
        while frontier and frontier[0][0] < enough:
            cost, place, before = heapq.heappop(frontier)
            if place in came:
                continue
            came[place] = before
            if (target := targets.get(place.track)) and target.along > place.along - _BACK:
                path = [Place(place.track, max(target.along, place.along)), place]
                while came[path[-1]] != path[-1]:
                    path.append(came[path[-1]])
                total = cost + path[0].along - place.along + stop[target]
                if path[0] not in found or total < found[path[0]][0]:
                    found[path[0]] = total, paths[path[-1]][1] + path[-2::-1]
                enough = min(enough, total + _CHOICE * _MARK_WEIGHT)
            for onward, more in self._onward(place):
                heapq.heappush(frontier, (cost + more, onward, place))
        return found

    def _onward(self, place: Place) -> Iterator[tuple[Place, float]]:
        roads, (track, along) = self.roads, place
        for other in roads.turns_from[track] if track < roads.lanes else [roads.exit[track - roads.lanes]]:
            if self.room.allowed[other]:
                yield Place(other, 0.0), roads.lengths[track] - along
        for lane in (track - 1, track + 1) if track < roads.lanes else ():
            if 0 <= lane < roads.lanes and roads.beside(track, lane) and self.room.allowed[lane]:
                ends = self._change(place, lane) + change_room(self.room.length)
                if ends + self.room.length / 2 < min(self.room.hold[lane], self.room.hold[track]):
                    yield Place(lane, round(ends, 1)), ends - along + _CHANGE

    def _change(self, place: Place, lane: int) -> float:
        """Where along `lane` a change into it can begin at the earliest."""
        along = (
            max(place.along, float(max(self.room.clear[lane], self.room.clear[place.track])) + self.room.length / 2)
            + 0.5
        )
        return self.roads.snap(lane, self.roads.at(place.track, along)[0])[0].along

    def _laid(self, path: list[Place]) -> Route:
        roads, stretches = self.roads, [Stretch(path[0].track, path[0].along, path[0].along, -path[0].along)]
        for before, (track, reached) in pairwise(path):
            last = stretches[-1]
            if track == before.track:
                stretches[-1] = last._replace(ends=reached)
            elif max(track, before.track) < roads.lanes:
                begins = self._change(before, track)
                ends = roads.snap(before.track, roads.at(track, begins)[0])[0].along
                stretches[-1:] = last._replace(ends=ends), Stretch(track, begins, reached, last.start + ends - begins)
            else:
                ends = roads.lengths[before.track]
                stretches[-1:] = last._replace(ends=ends), Stretch(track, 0.0, 0.0, last.start + ends)
        if stretches[-1].start + stretches[-1].ends > MAX_LINK_LENGTH:  # One odometer reading spans it, as with a lane.
            raise ThrongError(
                f'The route of the hero "{self.hero.name}" is longer than {MAX_LINK_LENGTH / 1000:,.0f} km, '
                "which is the most, so shorten it.",
                self._points[0].tolist(),
            )
        parts = []
        for previous, own in zip([None, *stretches], stretches, strict=False):
            along = np.linspace(own.begins, own.ends, int(own.ends - own.begins) + 2)
            points = roads.at(own.track, along)
            if previous and max(previous.track, own.track) < roads.lanes:
                left = (1 - (along - own.begins) / change_room(self.room.length)).clip(0)[:, None]
                old = roads.at(previous.track, along - own.begins + previous.ends)
                points += (old - points) * left * left * (3 - 2 * left)
            parts.append((points, own.start + along, np.full(len(along), own.track)))
        return Route(path, stretches, *map(np.concatenate, zip(*parts, strict=True)))


_drawn: list[Roads] = []  # For the last network.


def drawn_route(network: Network, hero: Hero, room: Room) -> np.ndarray:
    """The points that it will drive through."""
    if not _drawn or _drawn[0].network is not network:
        _drawn[:] = [Roads(network)]
    return polyline.without_repeats(Finder(_drawn[0], hero, room).route().points)
