"""A loop of traffic and people: survey the trips, choose among them, and play those that are chosen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..compute.device import Device
from ..errors import ThrongError
from ..ragged import ranks
from ..world import World
from .census import write_census
from .checks import comes_and_goes
from .choosing import Candidates, choose
from .contacts import Contacts, people_steps, vehicle_steps
from .dodging import dodge, in_boxes
from .ids import with_trip
from .lap import Lap
from .repeating import repeating, thinned
from .replay import replay
from .rounds import rounds_of
from .spool import Spool, write_frames
from .survey import Found, longest_survey, survey
from .trips import Trips
from .walking import Walking

_WINDOWS = 8
_PARTS = 1 << 30  # Of a whole population.
_SPARE_PEOPLE = 1.15  # Some can't get past the others.
_FULL = 0.85
_CHOSEN = 0.55  # The share of the work that is done by then.
# The share of the traffic in each, and where in the work it begins and ends.
_ATTEMPTS = ((1.0, (0.0, 0.4)), (0.6, (0.4, 0.5)), (0.3, (0.5, _CHOSEN)))


class _Offer(NamedTuple):
    """One population's candidates."""

    trips: Trips
    steps: np.ndarray
    heroes: np.ndarray
    merit: np.ndarray


class _Attempt(NamedTuple):
    world: World
    chosen: list[Trips]
    fullness: list[float]  # Of each population, against an ordinary bake.


def loop_streets(device: Device, world: World, folders: Sequence[Path], progress: Callable[[float], None]) -> list[int]:
    """Returns the size of each population's frames."""
    lap, sizes = Lap.of(world), []
    found, best = _best_attempt(
        device, repeating(world, float(lap.seconds), longest_survey(lap)), lap, folders, progress
    )
    for number, (own, trips) in enumerate(zip(found, best.chosen, strict=True)):
        if own.usual >= 1 and not len(trips):
            raise ThrongError(
                f'No trip of "{own.population.name}" fits a loop of {float(lap.seconds):.3g} s. '
                "Each must come to an end, and never wait as long as the loop, so add a way out or lengthen the loop."
            )
        if own.ground:
            rows_of = Walking(trips, lap, own.stored, not own.population.settings["shares"]).frame
        else:
            spool = Spool(own.folder, lap.frames, with_trip(own.stored))
            replay(device, best.world, lap, number, trips, spool, lambda done: progress(_CHOSEN + 0.4 * done))
            rows_of = spool.rows
        size, counts = write_frames(own.folder, lap.frames, rows_of, lambda: progress(_CHOSEN))
        write_census(own.folder, own.usual, counts)
        sizes.append(size)
    return sizes


def _best_attempt(
    device: Device, world: World, lap: Lap, folders: Sequence[Path], progress: Callable[[float], None]
) -> tuple[list[Found], _Attempt]:
    """Trips from a jam wait too long to be wrapped, so lighter traffic can give a fuller loop. A hero has its own."""
    first, attempts = list[Found](), list[_Attempt]()
    for share, span in _ATTEMPTS:
        own_world = thinned(world, share) if attempts else world
        tell = partial(_within, progress, span)
        found = survey(device, own_world, lap, folders, tell, extras=not attempts)
        first = first or found
        found = [replace(own, usual=usual.usual) for own, usual in zip(found, first, strict=True)]
        chosen = _choose(device, world, found, lap, partial(tell, 1))
        fullness = [min((len(a.rows) / lap.knots + 1) / (b.usual + 1), 1) for a, b in zip(chosen, found, strict=True)]
        attempts.append(latest := _Attempt(own_world, chosen, fullness))
        best = max(attempts, key=lambda own: sum(own.fullness))
        is_full = all(own.ground or full >= _FULL for own, full in zip(found, fullness, strict=True))
        if is_full or world.heroes or (best is not latest and min(best.fullness) > _FULL / 2):
            break
    return first, best


def _within(progress: Callable[[float], None], span: tuple[float, float], done: float) -> None:
    progress(span[0] + (span[1] - span[0]) * done)


def _choose(device: Device, world: World, found: Sequence[Found], lap: Lap, pause: Callable[[], None]) -> list[Trips]:
    draws = np.random.PCG64(world.seed)
    offers = [_people(device, world, own, lap, draws, pause) if own.ground else _vehicles(own, lap) for own in found]
    population = np.repeat(np.arange(len(offers)), [len(own.trips) for own in offers])
    for number, offer in enumerate(offers):
        offer.steps["trip"] += np.searchsorted(population, number)
    rivals = Contacts(device, np.concatenate([own.steps for own in offers]), lap).rivals(len(population), pause)
    heroes, merit = np.concatenate([own.heroes for own in offers]), np.concatenate([own.merit for own in offers])
    if any(heroes[rivals[hero]].any() for hero in np.flatnonzero(heroes)):
        raise ThrongError(
            f"In a loop of {float(lap.seconds):.3g} s, a hero would run into itself or another hero from the lap "
            "before, so lengthen the loop or shorten its waits."
        )
    counts, born = (np.concatenate([getattr(own.trips, name) for own in offers]) for name in ("counts", "born"))
    worth = np.ceil(counts * _PARTS / np.array([max(own.usual, 1) * lap.knots for own in found])[population])
    walks = np.array([bool(own.ground) for own in found])[population]
    # Heroes, and people who come and go, have met the vehicles of the first lap.
    tied = heroes.any() or any(own.ground and comes_and_goes(own.population) for own in found)
    starts = np.linspace(0, max(born.max(initial=0) - lap.knots, 0), 1 if tied else _WINDOWS, endpoint=False)
    windows = [np.flatnonzero(walks | ((born > start) & (born <= start + lap.knots))) for start in starts.astype(int)]
    taken = choose(Candidates(rivals, population, worth.astype(np.int64), merit, heroes, _PARTS), windows, draws, pause)
    return [own.trips.only(taken[population == number]) for number, own in enumerate(offers)]


def _vehicles(found: Found, lap: Lap) -> _Offer:
    """One that stands has a reason, such as a queue, which may not be in the loop."""
    every = found.trips
    later = np.minimum(np.arange(len(every.rows)) + lap.knots, len(every.rows) - 1)
    apart = sum(np.abs(every.rows[axis][later] - every.rows[axis]) for axis in "xyz")
    # One that stands for a whole lap would meet itself. Most in a jam do, and they are slow to compare.
    jammed = every.sums((ranks(every.counts) + lap.knots < every.each(every.counts)) & (apart < 0.5)) > 0
    trips = every.only((found.whole & ~jammed) | np.isin(every.agents, found.heroes))
    moving = trips.sums(np.abs(trips.rows["vx"]) + np.abs(trips.rows["vy"]) > 1) / trips.counts
    return _Offer(trips, vehicle_steps(trips, lap), np.isin(trips.agents, found.heroes), 0.05 + 0.95 * moving)


def _people(
    device: Device, world: World, found: Found, lap: Lap, draws: np.random.PCG64, pause: Callable[[], None]
) -> _Offer:
    assert found.ground
    every, wanted = found.trips, _SPARE_PEOPLE * found.usual
    if comes_and_goes(found.population):
        others = np.flatnonzero(found.whole & ~np.isin(every.agents, found.heroes) & (every.counts > 1))
        others = others[np.argsort(every.born[others], kind="stable")]
        earlier = np.cumsum(every.counts[others]) - every.counts[others]
        trips = every.only(others[earlier < wanted * lap.knots])
    else:
        trips = rounds_of(every, found.ground, lap, wanted, draws)
        trips.rows["agent"] += found.heroes.max(initial=-1) + 1
    trips += every.only(np.isin(every.agents, found.heroes))
    heroes = np.isin(trips.agents, found.heroes)
    shifts, clear = dodge(device, trips, heroes, found.ground, lap, pause)
    rows = trips.rows.copy()
    rows["x"] += shifts[:, 0]
    rows["y"] += shifts[:, 1]
    trips, simulated = replace(trips, rows=rows), trips.each(~trips.closed) & ~shifts.any(axis=1)
    clear &= trips.sums(in_boxes(trips, world.obstacles, lap) & ~simulated) == 0
    trips, simulated = trips.only(clear), simulated[trips.each(clear)]
    steps = people_steps(trips, np.column_stack([trips.rows["x"], trips.rows["y"]]), simulated)
    return _Offer(trips, steps, heroes[clear], np.ones(len(trips)))
