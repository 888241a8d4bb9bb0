"""Simulating streets well past a loop's end, to have many trips to choose from."""

import math
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.recfunctions import repack_fields

from ..cache.frames import read_props, write_props
from ..cache.recorder import Recorder
from ..compute.device import Device
from ..crowds.plan import Plan
from ..crowds.simulation import Crowd
from ..directing.report import Report, read_report
from ..errors import ThrongError
from ..registry import Simulation
from ..roads.holds import NO_CYCLE
from ..schedule import Schedule
from ..world import Population, World
from .checks import comes_and_goes
from .lap import Lap
from .trips import Trips

_SPARE, _LONGEST_TRIP = 240.0, 600.0  # Seconds. Trips that begin in the spare time fill gaps.
_STRAGGLERS = 0.25  # The share of trips that are not waited for.
_SETTLING = 20.0  # Seconds in which signals that are held by keys may differ from later laps.
_LOOK_EVERY = 8  # Knots.
_USUAL = 30.0  # The least seconds over which agents are counted.
_AMPLE_ROWS, _MOST_ROWS = 4_000_000, 24_000_000
_OF_VEHICLES = ["agent", "x", "y", "z", "vx", "vy", "yaw", "yaw_rate", "length", "width"]
_OF_PEOPLE = ["agent", "x", "y", "z", "yaw", "radius", "size", "tint", "kind", "waiting", "zone", "cell"]


@dataclass(frozen=True)
class Found:
    """Of one population."""

    population: Population
    folder: Path
    stored: np.dtype
    trips: Trips
    whole: np.ndarray  # For each trip: it began after the first frame, and it ended.
    report: Report
    usual: float  # How many were there at once, in the mean.
    ground: Plan | None  # A crowd's.

    @property
    def heroes(self) -> list[int]:
        """Their agents."""
        return [own.agent for own in self.report.cast]


def longest_survey(lap: Lap) -> float:
    return 2 * float(lap.seconds) + _SPARE + _LONGEST_TRIP


def survey(
    device: Device, world: World, lap: Lap, folders: Sequence[Path], progress: Callable[[float], None], again: bool
) -> list[Found]:
    """It writes each population's props and results, unless it is made `again`, when it looks further instead."""
    schedule, step = Schedule(device, world), lap.seconds / lap.knots
    if sum(np.mean(own.settings["count"]) for own in world.populations) * lap.knots > _MOST_ROWS:
        raise _too_large()
    logs = [
        _Log(
            _OF_PEOPLE if isinstance(simulation, Crowd) else _OF_VEHICLES,
            simulation.slots - 1 - np.arange(sum(hero.system == own.system for hero in world.heroes)),
        )
        for simulation, own in zip(schedule.simulations, world.populations, strict=True)
    ]
    recorders = [
        Recorder(device, simulation, folder, lap.rate, log.add)
        for simulation, folder, log in zip(schedule.simulations, folders, logs, strict=True)
    ]
    leaving = [log for log, own in zip(logs, world.populations, strict=True) if comes_and_goes(own)]
    spare = lap.knots + lap.knots_in(_SPARE + _LONGEST_TRIP * again)
    knot, end, drained = 0, math.floor(world.seconds * lap.rate), False
    while knot < end:
        done = knot / (end if drained else max(knot, lap.knots) + spare + lap.knots_in(30))
        fractions = schedule.advance(world.time_of(0) + knot * step, lambda done=done: progress(done))  # type: ignore[misc]
        for recorder, fraction in zip(recorders, fractions, strict=True):
            recorder.record(fraction)
        progress(done)
        knot, rows = knot + 1, sum(log.rows for log in logs)
        looks = not drained and knot > lap.knots + 2 and knot % _LOOK_EVERY == 0
        if looks and all(log.has_lost_most_of(lap.knots) and log.has_lost_heroes() for log in leaving):
            end, drained = min(end, knot + spare), True
        if rows > _MOST_ROWS:
            raise _too_large()
        if drained and rows > _AMPLE_ROWS and knot > lap.knots_in(_SPARE / 4):
            break
    settled = lap.knots_in(_SETTLING) * any(own.settings.get("holds") for own in world.populations)
    found, counted = [], max(lap.knots, lap.knots_in(_USUAL))
    for population, simulation, recorder, folder, log in zip(
        world.populations, schedule.simulations, recorders, folders, logs, strict=True
    ):
        recorder.close(extras=not again)
        usual, trips = float(np.mean([len(own) for own in log.frames[:counted]])), Trips.of(log.frames)
        log.frames.clear()
        if not again:
            _light_second_lap(folder, lap)
        ended = trips.born + trips.counts < knot
        report = _report_of(simulation) if again else read_report(folder)
        if endless := [own.hero for own in report.cast if own.agent not in trips.agents[ended]]:
            raise ThrongError(
                f'The hero "{endless[0]}" never leaves, so it can\'t loop. '
                "A vehicle needs a way out of the map, and a person needs sources and goals."
            )
        whole, ground = ended & (trips.born > settled), getattr(simulation, "plan", None)
        found.append(Found(population, folder, simulation.row.stored, trips, whole, report, usual, ground))
    return found


def _report_of(simulation: Simulation) -> Report:
    """Without touching what the first survey wrote."""
    with tempfile.TemporaryDirectory(prefix="throng-") as scratch:
        simulation.write_extras(frames := Path(scratch, "frames"))
        return read_report(frames)


def _light_second_lap(folder: Path, lap: Lap) -> None:
    """Lamps that are held by keys have no cycle, and only a later lap starts as the one before it ends."""
    lamps = read_props(folder).copy()
    if (held := lamps["period"] == NO_CYCLE).any():
        lamps["start"][held] -= float(lap.seconds)
        write_props(folder, lamps.tolist())


class _Log:
    def __init__(self, names: list[str], heroes: np.ndarray) -> None:
        """Heroes have the last slots, and those slots' numbers."""
        self._heroes, self._seen = heroes, np.zeros(len(heroes), bool)
        self._names, self.frames, self.rows = names, list[np.ndarray](), 0

    def add(self, number: int, rows: np.ndarray) -> int:
        self.frames.append(repack_fields(rows[self._names]))
        self.rows += len(rows)
        self._seen |= np.isin(self._heroes, rows["agent"])
        return 0

    def has_lost_heroes(self) -> bool:
        return bool(self._seen.all() and not np.isin(self._heroes, self.frames[-1]["agent"]).any())

    def has_lost_most_of(self, index: int) -> bool:
        """Of those who were in this frame."""
        then = self.frames[index]["agent"]
        return bool(np.isin(then, self.frames[-1]["agent"]).sum() <= _STRAGGLERS * len(then))


def _too_large() -> ThrongError:
    most = _MOST_ROWS // 4 // 60
    return ThrongError(
        f"This loop and its trips take over {most:,} agent-minutes to simulate, so use fewer agents or a shorter loop."
    )
