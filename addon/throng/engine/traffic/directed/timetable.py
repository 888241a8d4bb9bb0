"""When a hero is to be where, so that it meets its marks and comes to signals at green. Times are in seconds.

Between two cues it keeps to one cruising speed, where limits and bends allow, and that is found by bisection.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...roads.tracks import BRAKING

ON_TIME = 0.02
_CRAWL, _FASTEST = 0.002, 70.0
_HALVINGS, _ROUNDS = 22, 3
_MOST_TRIES = 40
_BEFORE_RED, _AFTER_GREEN = 3.0, 0.6
_SHORT_WAIT = 8.0  # For one that is no longer, it slows down in good time and does not stop.
AT_LINE = 0.4  # Metres short of a stop line that it waits.


class Effort(NamedTuple):
    """Each is short of what the kernels allow, which leaves something for making up time."""

    speed: float  # Against limits and bends.
    throttle: float  # Against its kind's.
    braking: float
    runs_up: bool = False  # It speeds up before a mark, for the sake of the next.


_EFFORTS = (Effort(0.97, 0.85, 1.5), Effort(1.1, 1.4, 2.0), Effort(1.1, 1.4, 2.0, True))


class Cue(NamedTuple):
    place: float
    at: float | None = None
    until: float | None = None
    is_mark: bool = True


class Signal(NamedTuple):
    place: float
    greens: list[tuple[float, float]]  # Each until red.


@dataclass(frozen=True)
class Timetable:
    """Its speed changes steadily from one row to the next."""

    times: np.ndarray
    places: np.ndarray
    speeds: np.ndarray
    missed: float  # Seconds, over all its cues.

    def leaves(self, place: float) -> tuple[float, float]:
        """When it goes past, and how fast."""
        row = min(int(np.searchsorted(self.places, place, "right")), len(self.places) - 1)
        return float(self.times[row]), float(self.speeds[row])

    def at(self, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Places and speeds. Before its first row and after its last, it goes steadily on."""
        row = (np.searchsorted(self.times, times, "right") - 1).clip(0)
        speeds = np.interp(times, self.times, self.speeds)
        return self.places[row] + (self.speeds[row] + speeds) / 2 * (times - self.times[row]), speeds


@dataclass(frozen=True)
class Planner:
    places: np.ndarray
    limits: np.ndarray
    acceleration: float
    start: float = 0.0

    def plan(self, marks: list[Cue], signals: list[Signal]) -> Timetable:
        """The first that meets every mark, or else the nearest. A signal at red gets a cue of its own."""
        best, tries = None, 0
        waiting = [(self._timed(marks), marks, signals)]
        while waiting and (best is None or (best.missed > ON_TIME and tries < _MOST_TRIES)):
            table, cues, unsettled = waiting.pop()
            if best and table.missed >= best.missed:
                continue
            for signal in unsettled:
                if options := _ways_past(signal, *table.leaves(signal.place)):
                    rest = [own for own in unsettled if own is not signal]
                    more = [sorted([*cues, own], key=lambda cue: cue.place) for own in options]
                    tables = [(self._timed(own), own, rest) for own in more]
                    waiting += sorted(tables, key=lambda own: max(own[0].missed, ON_TIME))[::-1]
                    tries += len(options)
                    break
            else:
                best = table
        assert best
        return best

    def _timed(self, cues: list[Cue]) -> Timetable:
        tables = []
        for effort in _EFFORTS:
            tables.append(_Fitting(self, cues, effort).timetable())
            if tables[-1].missed <= ON_TIME:
                break
        return min(tables, key=lambda own: own.missed)


def _sees_green(speed: float) -> float:
    """How long before the line it must, since it brakes until it has a ticket."""
    return speed / (2 * BRAKING) + _AFTER_GREEN


def passing_times(green: float, red: float, speed: float) -> tuple[float, float]:
    """The first and the last at which it can be at the line without slowing."""
    return green + _sees_green(speed), red - _BEFORE_RED


def passes(greens: list[tuple[float, float]], time: float, speed: float) -> bool:
    return any(first <= time <= last for first, last in (passing_times(*own, speed) for own in greens))


def _ways_past(signal: Signal, time: float, speed: float) -> list[Cue]:
    """Cues that would have it pass at green, the most natural first. None if it does already, or never can."""
    if passes(signal.greens, time, speed):
        return []
    greens = [(green, red - _BEFORE_RED) for green, red in signal.greens if red - _BEFORE_RED > max(green, 0)]
    early = [Cue(signal.place, last, None, False) for _, last in greens if last < time][-1:]
    for green, last in greens:
        if last >= time:
            rolling = Cue(signal.place, min(green + _sees_green(speed) + 1, last), None, False)
            standing = Cue(signal.place, None, green + _AFTER_GREEN, False)
            return [rolling, standing, *early] if green - time < _SHORT_WAIT else [*early, standing, rolling]
    return early


class _Fitting:
    """Leg n leads to cue n, and one more goes on from the last."""

    def __init__(self, planner: Planner, cues: list[Cue], effort: Effort) -> None:
        ends = np.array([cue.place for cue in cues])
        self._places = places = np.union1d(planner.places, np.concatenate([ends, (ends[1:] + ends[:-1]) / 2]))
        self._cues, self._effort, self._rows = cues, effort, np.searchsorted(places, ends)
        self._start = planner.start
        limits = np.interp(places, planner.places, planner.limits) * effort.speed
        limits[self._rows[[cue.until is not None for cue in cues]]] = 0
        self._squares, self._leg = limits * limits, np.searchsorted(self._rows, np.arange(len(places)))
        self._gain, self._loss = 2 * planner.acceleration * effort.throttle * places, 2 * effort.braking * places

    def _speeds(self, cruising: np.ndarray) -> np.ndarray:
        squares = (cruising * cruising)[self._leg]
        if self._effort.runs_up:
            ahead = np.maximum.accumulate((np.minimum(squares, self._squares) - self._gain)[::-1])[::-1] + self._gain
            squares = np.where(self._leg < len(self._cues), np.maximum(squares, ahead), squares)
        squares = np.minimum(squares, self._squares)
        squares = np.minimum.accumulate(squares - self._gain) + self._gain
        squares = np.minimum.accumulate((squares + self._loss)[::-1])[::-1] - self._loss
        return np.sqrt(squares.clip(0))

    def _driving(self, speeds: np.ndarray) -> np.ndarray:
        """Seconds to each place, without waits."""
        return np.concatenate(
            [[0], np.cumsum(2 * np.diff(self._places) / np.maximum(speeds[1:] + speeds[:-1], _CRAWL))]
        )

    def _legs(self, cruising: np.ndarray) -> np.ndarray:
        return np.diff(self._driving(self._speeds(cruising))[self._rows], prepend=0)

    def _clock(self, legs: np.ndarray, in_hand: bool) -> tuple[np.ndarray, np.ndarray]:
        """When it comes to each cue and when it leaves. `in_hand` takes every cue with a time as met."""
        comes, leaves = [], [self._start]
        for cue, seconds in zip(self._cues, legs.tolist(), strict=True):
            comes.append(max(leaves[-1], cue.at) if in_hand and cue.at is not None else leaves[-1] + seconds)
            leaves.append(max(comes[-1], cue.until or 0))
        return np.array(comes), np.array(leaves)

    def timetable(self) -> Timetable:
        cruising = np.full(len(self._cues) + 1, _FASTEST)
        due = np.array([np.nan if cue.at is None else cue.at for cue in self._cues])
        for sweep in range(2 * _ROUNDS):  # A leg's speed bears on its neighbours' times, so they take turns.
            own = np.flatnonzero(~np.isnan(due) & (np.arange(len(due)) % 2 == sweep % 2))
            wanted = (due - self._clock(self._legs(cruising), sweep < 2 * _ROUNDS - 2)[1][:-1])[own]
            slow, fast = np.full(len(own), _CRAWL), np.full(len(own), _FASTEST)
            for _ in range(_HALVINGS if len(own) else 0):
                cruising[own] = (slow + fast) / 2
                is_late = self._legs(cruising)[own] > wanted
                slow, fast = np.where(is_late, cruising[own], slow), np.where(is_late, fast, cruising[own])
        speeds, (comes, leaves) = self._speeds(cruising), self._clock(self._legs(cruising), False)
        missed = 0.0
        for cue, time in zip(self._cues, comes.tolist(), strict=True):
            if cue.until is None:
                missed += abs(time - (cue.at or 0)) * (1 if cue.is_mark else 10)
            elif cue.is_mark:
                missed += max(time - (cue.until if cue.at is None else cue.at), 0)
        waits = self._start + np.concatenate([[0], np.cumsum(leaves[1:] - comes)])
        times, stops = self._driving(speeds) + waits[self._leg], np.flatnonzero(leaves[1:] > comes)
        rows = self._rows[stops]
        columns = ((times, leaves[1:][stops]), (self._places, self._places[rows]), (speeds, 0.0))
        first, second, third = (np.insert(column, rows + 1, more) for column, more in columns)
        return Timetable(first, second, third, missed)
