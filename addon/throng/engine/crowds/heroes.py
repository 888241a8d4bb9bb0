"""People on the user's routes: their stops, and where they really went."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import shapely

from .. import planar
from ..compute.device import Buffer, Device
from ..compute.layout import quantise
from ..directing import report
from ..directing.looped import LoopedHero
from ..directing.settings import Hero, Mark
from ..errors import ThrongError
from ..roads.polyline import norm
from ..world import World
from .faces import HEAD_ROOM
from .layout import CELL, HERO, SPOT_ROOM, STOP, UNREACHABLE
from .plan import Plan
from .raster import Raster
from .settings import SYSTEM
from .storeys import shifts_at, spots_at

MAX_STOPS = 256  # Of all heroes together. Each has a distance field.
_NUDGE = 0.45  # How far a point may be moved, to where there is room to stand.
_NEVER = 1e9
_OVERTIME = 600  # Seconds after the last mark for which heroes are followed.


class _Point(NamedTuple):
    place: tuple[float, ...]
    label: str
    mark: Mark | None = None


@dataclass(frozen=True)
class Cast:
    heroes: list[Hero]
    table: np.ndarray
    stops: np.ndarray
    starts: np.ndarray  # Rows of SPOT.
    origins: list[tuple[int, _Point]]  # For each stop, the square that its hero starts on, and its own point.
    first_field: int

    def check_ways(self, device: Device, ways: Buffer, squares: int) -> None:
        if self.heroes:
            fields = device.download(ways, np.uint32, (self.first_field + len(self.stops)) * squares)
            for own, (start, point) in zip(fields.reshape(-1, squares)[self.first_field :], self.origins, strict=True):
                if own[start] >> 16 == UNREACHABLE:
                    raise ThrongError(f"{point.label} can't be reached on foot from the route's start.", point.place)


def lay_cast(
    world: World, plan: Plan, raster: Raster, twins: np.ndarray, first_field: int, ways_in: np.ndarray
) -> Cast:
    """In a loop, each starts on the nearest of the squares of `ways_in`."""
    heroes = [hero for hero in world.heroes if hero.system == SYSTEM]
    if (count := sum(len(hero.route) // 3 + len(hero.marks) for hero in heroes)) > MAX_STOPS:
        raise ThrongError(f"The walking heroes have {count} route points and marks, and the most is {MAX_STOPS}.")
    table, stops, starts = HERO.zeros(len(heroes)), [STOP.zeros(0)], np.zeros((len(heroes), 3))
    origins: list[tuple[int, _Point]] = []
    for number, hero in enumerate(heroes):
        route = _in_order(hero)
        if isinstance(hero, LoopedHero) and len(ways_in):
            route = _led_in(route, hero, plan, raster, ways_in)
        own, first = STOP.zeros(len(route)), first_field + len(origins) - 1
        for row, point in zip(own, route, strict=True):
            row["square"], row["x"], row["y"], row["shift"] = _on_ground(point, plan, raster, twins)
            row["due"], row["leaves"] = _NEVER, -_NEVER
            if point.mark and (times := [time for time in (point.mark.at, point.mark.until) if time is not None]):
                row["waits"], row["is_punctual"] = (
                    max(times) > min(times) or point.mark.at is None,
                    point.mark.at is not None,
                )
                row["due"], row["leaves"] = min(times) - 0.15 * row["waits"], max(times)
        for index in range(len(own)):
            timed = np.flatnonzero(own["due"][index:] < _NEVER)
            own["timed"][index] = first + index + timed[0] if len(timed) else -1
        own["is_last"][-1] = True
        away = np.abs(own["x"] - own["x"][0]) + np.abs(own["y"] - own["y"][0]) > 2 * CELL
        table[number] = first + 1, first + max(away.argmax(), 1), hero.kind
        starts[number] = own[["x", "y", "shift"]][0].item()
        stops.append(own[1:])
        origins += [(int(own["square"][0]), point) for point in route[1:]]
    return Cast(heroes, table, np.concatenate(stops), starts.astype(np.float32), origins, first_field)


def _in_order(hero: Hero) -> list[_Point]:
    """The route's points and the marks."""
    points = np.reshape(hero.route, (-1, 3))
    if not len(points):
        raise ThrongError(f'The hero "{hero.name}" has no route.')
    legs = [
        [_Point(tuple(point), f'Point {number} of the route of "{hero.name}"')]
        for number, point in enumerate(points.tolist(), 1)
    ]
    for mark, leg in zip(hero.marks, _legs_of(points, [mark.place for mark in hero.marks]), strict=True):
        legs[leg].append(_Point(mark.place, f'The mark "{mark.name}" of "{hero.name}"', mark))
    route = [point for own in legs for point in own]
    # A mark stands in for a point beside it, which would only make the hero step to and fro.
    kept = [
        point
        for index, point in enumerate(route)
        if point.mark
        or not index
        or not any(own.mark and math.dist(own.place, point.place) < 1 for own in route[index - 1 : index + 2])
    ]
    return kept if len(kept) > 1 else kept * 2


def _led_in(route: list[_Point], hero: LoopedHero, plan: Plan, raster: Raster, ways_in: np.ndarray) -> list[_Point]:
    places = np.column_stack([spots_at(plan, raster.middles(ways_in))[:, :2], raster.squares["z"][ways_in]])
    start, offsets = route[0], places.astype(float) - route[0].place
    nearest = tuple(places[(offsets * offsets).sum(axis=1).argmin()].tolist())
    timed = start._replace(mark=Mark(hero.name, start.place, hero.begins))
    return [_Point(nearest, f'The way in of "{hero.name}"'), timed, *route[1:]]


def _legs_of(points: np.ndarray, marks: list[tuple[float, ...]]) -> list[int]:
    """For each mark, the point that it comes after. They keep their order, and go where they add least to the route."""
    every = np.arange(len(points))
    totals, before, choices = np.zeros(len(points)), np.full(len(points), -1.0), []
    for place in marks:
        gaps = norm(points - place)
        detours = np.append(gaps[:-1] + gaps[1:] - norm(np.diff(points, axis=0)), gaps[-1] + 0.01)
        turning_back = np.where(gaps <= before, 2 * (before - gaps) + 0.1, 0)
        ways = np.where(every[:, None] > every, np.inf, totals[:, None] + np.diag(quantise(turning_back)))
        choices.append(ways.argmin(axis=0))
        totals, before = ways.min(axis=0) + quantise(detours), gaps
    legs = [int(totals.argmin())]
    for choice in choices[::-1]:
        legs.append(int(choice[legs[-1]]))
    return legs[-2::-1]


def _on_ground(point: _Point, plan: Plan, raster: Raster, twins: np.ndarray) -> tuple[int, float, float, float]:
    """Its square, and its place. Among storeys, it is on the ground that is nearest its own height."""
    x, y, z = point.place
    discs = [planar.buffer(shapely.Point(x + shift, y), _NUDGE) for shift in plan.shifts]
    squares = np.concatenate([raster.inside(disc) for disc in discs])
    squares = squares[raster.squares["clearance"][squares] > SPOT_ROOM]
    if not len(squares):
        raise ThrongError(f"{point.label} is not on walkable ground.", point.place)
    gaps = np.abs(raster.squares["z"][squares] - z)
    squares = squares[gaps < gaps.min() + HEAD_ROOM / 2]
    squares = twins["best"][squares] if len(twins) else squares
    middles = raster.middles(squares)
    middles[:, 0] -= (shifts := shifts_at(plan, middles[:, 0]))
    best = norm(middles - (x, y)).argmin()
    place = (x, y) if np.abs(middles[best] - (x, y)).max() <= CELL / 2 else middles[best]
    x, y = quantise(np.array(place)).tolist()
    return int(squares[best]), x, y, float(shifts[best])


class Trails:
    """Where each hero is at each tick from the first frame on."""

    def __init__(self, device: Device, world: World, heroes: list[Hero], period: Fraction) -> None:
        self._device, self._heroes, self._period = device, heroes, period
        self.first_tick = math.floor(world.time_of(0) / period)
        self._lag = world.time_of(0) - self.first_tick * period
        last = max((max(mark.at or 0, mark.until or 0) for hero in heroes for mark in hero.marks), default=0)
        self._ticks = math.ceil(min(world.seconds, last + _OVERTIME) / period) + 2 if heroes else 0
        self.buffer = device.zeros(8 * len(heroes) * (self._ticks + 1))

    def row_of(self, tick: int) -> int | None:
        return tick - self.first_tick if 0 <= tick - self.first_tick < self._ticks else None

    def judged(self, slots: int, last_tick: int) -> tuple[list[report.Cast], list[report.Outcome]]:
        """Heroes have the last slots, and a slot's first agent has its number."""
        count, rows = len(self._heroes), min(last_tick - self.first_tick + 1, self._ticks) + 1
        points = self._device.download(self.buffer, np.float32, 2 * count * rows).reshape(rows, count, 2).astype(float)
        points[points >= _NEVER] = np.nan
        times = np.arange(rows) * float(self._period) - float(self._lag)
        cast = [report.Cast(hero.name, slots - count + number) for number, hero in enumerate(self._heroes)]
        return cast, [
            outcome
            for number, hero in enumerate(self._heroes)
            for outcome in report.judge(hero, times, points[:, number])
        ]
