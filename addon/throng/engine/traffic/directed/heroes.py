"""The tables of heroes: each one's steps from lane to lane, and its pace at every tick."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...compute.layout import quantise
from ...directing.looped import LoopedHero
from ...directing.settings import Hero, Mark
from ...errors import ThrongError
from ...ragged import firsts_of
from ...roads.holds import milliseconds
from ...roads.tracks import BRAKING
from ..layout import QUEUE_GAP
from ..prepare import Prepared
from .clearing import LONGEST_QUEUE, LOST_TIME, QUEUE_CLEARS, SLOW_DRIVER, last_to_leave
from .hero_route import Finder, Roads, Route, Stretch, change_room
from .layout import NEVER, PACE, ROLE, STEP
from .rooms import room_of
from .signals import Signals
from .timetable import AT_LINE, ON_TIME, Cue, Planner, Signal, Timetable, passes

_GRID, _IN_LANE = 0.5, 2.0  # Metres.
_SETTLED = 120.0  # Seconds of a loop's simulation before any hero comes in, in which queues on its way can clear.
_EASY = 0.9  # Its share of the speed limit on the way in,
_AT_SIGNAL, _TO_SLOW = 15.0, 5.0  # and the seconds allowed for each signal, and for slowing to its route's pace.
_RUN_UP = 8.0  # Seconds of the warm-up for which it is under way, where its first lane has the room.


class Cast(NamedTuple):
    roles: np.ndarray
    steps: np.ndarray
    paces: np.ndarray
    heroes: list[Hero]  # With each mark that is in its lane moved to the middle.


@dataclass(frozen=True)
class Times:
    """In milliseconds."""

    start: int
    end: int  # Well past the bake's.
    tick: int


def cast_heroes(heroes: Sequence[Hero], prepared: Prepared, signals: Signals, times: Times, ways_in: list[int]) -> Cast:
    """In a loop, each comes in by one of the lanes of `ways_in`."""
    roles = ROLE.zeros(len(heroes))
    if not heroes:
        return Cast(roles, STEP.zeros(0), PACE.zeros(0), [])
    roads, first_kind = Roads(prepared.network), len(prepared.fixed["kinds"]) - len(heroes)
    parts = [
        _Part(hero, first_kind + number, roads, prepared, signals, times, ways_in) for number, hero in enumerate(heroes)
    ]
    order = sorted(range(len(parts)), key=lambda number: (parts[number].first.track, -parts[number].first_nose))
    for ahead, behind in ((parts[a], parts[b]) for a, b in pairwise(order)):
        if (
            ahead.first.track == behind.first.track
            and not isinstance(ahead.hero, LoopedHero)
            and ahead.first_nose - ahead.length - behind.first_nose < QUEUE_GAP / 2
        ):
            names = f'"{ahead.hero.name}" and "{behind.hero.name}"'
            raise ThrongError(f"The heroes {names} start on top of each other, so move one.", behind.hero.route[:3])
    starting = Counter(part.first.track for part in parts)
    lead = max(part.lead for part in parts)  # All begin in the same lap, so as to see each other.
    tables = [part.tables(roles[n : n + 1], starting[part.first.track] == 1, lead) for n, part in enumerate(parts)]
    roles["nth"] = order
    for name, own in zip(("steps", "paces"), zip(*tables, strict=True), strict=True):
        roles[name]["count"] = list(map(len, own))
        roles[name]["first"] = firsts_of(roles[name]["count"])
    steps, paces = map(np.concatenate, zip(*tables, strict=True))
    return Cast(roles, steps, paces, [part.hero for part in parts])


def _in_lane(route: Route, mark: Mark, distance: float) -> Mark:
    place = tuple(round(float(np.interp(distance, route.distances, axis)), 3) for axis in route.points.T)
    return replace(mark, place=place) if math.dist(place[:2], mark.place[:2]) <= _IN_LANE else mark


class _Part:
    """Places are those of its nose, along its route."""

    def __init__(
        self,
        hero: Hero,
        kind: int,
        roads: Roads,
        prepared: Prepared,
        signals: Signals,
        times: Times,
        ways_in: list[int],
    ) -> None:
        self._kind, self._roads = kind, roads
        self._prepared, self._signals, self._times = prepared, signals, times
        finder = Finder(roads, hero, room_of(prepared, kind))
        self._lanes, self._turns, self.length = prepared.fixed["lanes"], prepared.fixed["turns"], finder.room.length
        drawn, self._comes_in = finder.route(), isinstance(hero, LoopedHero)
        route = finder.led_in(drawn, ways_in) if self._comes_in else drawn
        lead = float(route.distances[-1] - drawn.distances[-1])
        self._stretches = stretches = self._between_lanes(route.stretches)
        self.first, lane = stretches[0], self._lanes[stretches[0].track]
        least, most = float(lane["clear"]) + self.length, float(lane["hold"]) - AT_LINE
        self.first_nose = min(max(self.first.begins + self.length / 2, least), most)
        self._behind = max(self.first_nose - least, 0)
        self._begins = self.first.start + self.first_nose
        self._ends = max(float(route.distances[-1]) + self.length / 2, self._begins + _GRID)
        places = drawn.locate([mark.place for mark in hero.marks])
        noses = np.array([drawn.distances[0], *places]) + lead + self.length / 2
        self._drawn_start, *self._marks = noses.clip(self._begins, self._ends).tolist()
        self.hero = replace(hero, marks=tuple(map(partial(_in_lane, drawn), hero.marks, places)))
        self._own_steps = steps = self._steps()
        self._own_planner = self._planner(steps)
        self.lead = self._time_to_come_in(steps, self._own_planner, hero.lap) if isinstance(hero, LoopedHero) else 0

    def _between_lanes(self, stretches: list[Stretch]) -> list[Stretch]:
        """With the lane before or after, where the route starts or ends in a junction."""
        roads, first, last = self._roads, stretches[0], stretches[-1]
        if first.track >= roads.lanes:
            length = roads.lengths[entry := roads.entry[first.track - roads.lanes]]
            stretches = [Stretch(entry, length, length, first.start - length), *stretches]
        if last.track >= roads.lanes:
            exit_ = roads.exit[last.track - roads.lanes]
            stretches = [*stretches, Stretch(exit_, 0, 0, last.start + roads.lengths[last.track])]
        return stretches

    def tables(self, role: np.ndarray, runs_up: bool, longest_lead: float) -> tuple[np.ndarray, np.ndarray]:
        """Its steps and its paces. Also fills in its role."""
        steps, planner, tick = self._own_steps, self._own_planner, self._times.tick
        if isinstance(self.hero, LoopedHero):
            self.hero = self.hero.put_off(max(longest_lead + _SETTLED - self.hero.begins, 0))
            planner = replace(planner, start=self.hero.begins - self.lead)
        cues = self._cues()
        last = max((cue.place for cue in cues), default=self._begins)
        lines = steps["start"] + self._lanes["hold"][steps["lane"]].astype(float) - AT_LINE
        table = self._timetable(planner, steps, cues, lines.tolist())
        run_up = min(_RUN_UP, self._behind / max(table.speeds[0], 0.1)) if runs_up and not self._comes_in else 0
        ticks = max(self._times.start, milliseconds(planner.start - run_up)) - self._times.start
        sets_off = self._times.start + (ticks + tick - 1) // tick * tick
        sets_off -= tick * (sets_off > 0 and not self._comes_in)
        until = max((time for cue in cues for time in (cue.at, cue.until) if time is not None), default=0)
        until = min(milliseconds(until), NEVER) + tick
        moments = np.arange(sets_off, min(milliseconds(table.times[-1]), self._times.end) + 2 * tick, tick)
        paces = PACE.zeros(len(moments))
        paces["nose"], paces["speed"] = map(quantise, table.at(moments / 1000))
        paces["speed"][0] = 0
        steps["leaves"] = [min(milliseconds(table.leaves(line + 0.05)[0]), NEVER) for line in lines]
        onward = NEVER
        for step in steps[::-1]:
            is_kept = cues and step["start"] < last + LONGEST_QUEUE
            step["kept_from"] = onward = self._kept_from(step, table, last, onward) if is_kept else NEVER
        role["kind"], role["sets_off"], role["paced_until"] = self._kind, sets_off, until
        role["paced_to"], role["end"] = quantise(last - 0.1), quantise(self._ends - 0.1)
        role["comes_in"] = self._comes_in
        return steps, paces

    def _time_to_come_in(self, steps: np.ndarray, planner: Planner, lap: float) -> float:
        before = planner.places[1:] <= self._drawn_start
        driving = math.fsum(np.diff(planner.places)[before] / (_EASY * np.maximum(planner.limits[1:][before], 1)))
        lines = steps["start"] + self._lanes["hold"][steps["lane"]]
        signals = sum(bool(self._signal_of(step)) for step in steps[lines < self._drawn_start])
        return driving + signals * min(_AT_SIGNAL, lap / 2) + min(2 * driving, _TO_SLOW)

    def _cues(self) -> list[Cue]:
        """A mark where it is already, at its start or at the mark before, is a wait."""
        cues: list[Cue] = []
        if isinstance(self.hero, LoopedHero) and self._drawn_start > self._begins + _GRID:
            cues.append(Cue(self._drawn_start, self.hero.begins))
        for mark, place in zip(self.hero.marks, self._marks, strict=True):
            if mark.at is not None or mark.until is not None:
                is_there = place < (cues[-1].place if cues else self._begins) + _GRID
                cues.append(Cue(place, mark.at, mark.at if mark.until is None and is_there and mark.at else mark.until))
        return cues

    def _steps(self) -> np.ndarray:
        stretches, lanes, room = self._stretches, self._roads.lanes, change_room(self.length) - 1
        rows: list[tuple[float, ...]] = []
        by = np.inf  # The place by which it must be in this lane.
        for own, after in reversed(list(zip(stretches, [*stretches[1:], None], strict=True))):
            if own.track < lanes:
                changes = after and after.track < lanes
                by = by - room if changes else own.start + float(self._lanes["hold"][own.track]) - AT_LINE
                earliest = own.start + own.begins + self.length / 2
                by = min([by, *(mark for mark in self._marks if mark > earliest + room)])
                turn = after.track - lanes if after and not changes else -1
                is_first = own is self.first and not self._comes_in
                figures = (own.start, own.ends if is_first else earliest - own.start, by - own.start)
                rows.append((own.track, turn, *quantise(np.array(figures)).tolist(), 0, 0, is_first))
        return np.array(rows[::-1], STEP.dtype)

    def _planner(self, steps: np.ndarray) -> Planner:
        tracks, points = self._prepared.tracks.tracks, self._prepared.tracks.points
        places = np.linspace(self._begins, self._ends, int((self._ends - self._begins) / _GRID) + 2)
        limits = np.zeros(len(places))
        for number, own in enumerate(self._stretches):
            track, onward = tracks[own.track], places >= (own.start + own.begins if number else -np.inf)
            speeds = points["speed"][track["first"] :][: track["steps"] + 1]
            limits[onward] = np.interp(
                places[onward] - own.start, np.linspace(0, float(track["length"]), len(speeds)), speeds
            )
        for before, step in pairwise(steps):
            if before["turn"] < 0:  # A change takes more road the faster it is, and no ticket is asked for meanwhile.
                begins, by = (float(step["start"] + step[name]) for name in ("change_from", "change_by"))
                line = float(step["start"] + self._lanes["hold"][step["lane"]]) - begins - self.length
                speed = 0.8 * np.sqrt(2 * BRAKING * max(by - begins - change_room(self.length), 0))
                if self._lanes["junction"][step["lane"]] >= 0:
                    speed = min(speed, 0.9 * (np.sqrt(53 + 2 * BRAKING * max(line, 0)) - 7.3))
                during = (places >= begins) & (
                    places <= begins + max(change_room(self.length), 3.3 * speed + self.length)
                )
                limits[during] = np.minimum(limits[during], max(speed, 2.5))
        # It has no ticket yet at the start, and can't count on one past its route's end.
        for step, rows in ((steps[0], slice(1)), (steps[-1], slice(None))):
            if self._lanes["junction"][step["lane"]] >= 0:
                left = float(step["start"] + self._lanes["hold"][step["lane"]]) - AT_LINE - places[rows]
                limits[rows] = np.minimum(limits[rows], np.sqrt(1.5 * BRAKING * left.clip(0.01)))
        return Planner(places, limits, float(self._prepared.fixed["kinds"]["acceleration"][self._kind]))

    def _signal_of(self, step: np.void) -> tuple[int, int] | None:
        """The junction at the end of its lane, and the phases in which it has green there."""
        lane = self._lanes[step["lane"]]
        phases = lane["turns"] and self._turns["phases"][step["turn"] if step["turn"] >= 0 else lane["first_turn"]]
        return (int(lane["junction"]), int(phases)) if phases else None

    def _timetable(self, planner: Planner, steps: np.ndarray, cues: list[Cue], lines: list[float]) -> Timetable:
        """It fits in with the signals if it can. If not, those that are not settled turn green for it."""
        signals = self._signals
        ahead = [
            (own, Signal(line, signals.greens(*own)))
            for step, line in zip(steps, lines, strict=True)
            if cues and step["turn"] >= 0 and line < cues[-1].place + LONGEST_QUEUE and (own := self._signal_of(step))
        ]
        table = planner.plan(cues, [signal for _, signal in ahead])
        if table.missed > ON_TIME:
            helped = planner.plan(cues, [signal for own, signal in ahead if own[0] in signals.settled])
            table = helped if helped.missed < table.missed - ON_TIME else table
        for own, (line, _) in ahead:
            time, speed = table.leaves(line)
            if own[0] in signals.settled or signals.shift(*own, time, speed):
                continue
            if not passes(signals.greens(*own), time, speed):
                signals.call(*own, table.leaves(line - LONGEST_QUEUE)[0] - QUEUE_CLEARS - 1, time + LOST_TIME)
            elif not passes(signals.greens(*own), time + LOST_TIME, speed):  # A moment's delay would cost a whole red.
                signals.call(*own, time, time + LOST_TIME)
        signals.settled |= {own[0] for own, _ in ahead}
        return table

    def _kept_from(self, step: np.void, table: Timetable, last: float, onward: int) -> int:
        """The last moment at which another could come into the lane, and be out of it in time.

        With no other way on, that is before the next lane is kept, from `onward`.
        """
        start, lane, zones = float(step["start"]), self._lanes[step["lane"]], self._prepared.fixed["zones"]
        comes = table.leaves(start + float(step["change_from"]) - self.length)[0]
        gone_by = table.leaves(min(start + float(lane["hold"]), last) - 2 * AT_LINE - _GRID)[0]
        gone_by = min([gone_by, *(table.leaves(mark - _GRID)[0] for mark in self._marks if mark > start)])
        exits = self._turns["exit"][lane["first_turn"] :][: lane["turns"]]
        if step["turn"] >= 0 and len(set(self._lanes["carriageway"][exits].tolist())) == 1:
            gone_by = min(gone_by, onward / 1000 + LOST_TIME)
        if signal := self._signal_of(step):
            meets_queue = min(table.leaves(start + float(lane["hold"]) - LONGEST_QUEUE)[0], gone_by)
            gone_by = last_to_leave(self._signals.greens(*signal), meets_queue, gone_by)
        takes = self._prepared.tracks.seconds[step["lane"]] / SLOW_DRIVER + sum(
            zones["dwell"][zones["lane"] == step["lane"]].tolist()
        )
        comes -= takes * max(float(step["change_from"]) - self.length, 0) / float(lane["hold"])
        return max(min(milliseconds(min(comes, gone_by - takes) - LOST_TIME), NEVER - 1), -NEVER)
