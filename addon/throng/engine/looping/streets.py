"""A loop of traffic and people: survey the trips, choose among them, and play those that are chosen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..compute.device import Device
from ..directing.report import write_report
from ..errors import ThrongError
from ..world import World
from .census import write_census
from .checks import comes_and_goes
from .choosing import Candidates, choose
from .contacts import Contacts
from .ids import with_trip
from .lap import Lap
from .offers import Offer, offer_people, offer_vehicles
from .repeating import repeating, thinned, without_vehicles
from .replay import replay
from .spool import Spool, write_frames
from .survey import Found, longest_survey, survey
from .trips import Trips
from .walking import Walking

_WINDOWS = 8
_PARTS = 1 << 30  # Of a whole population.
_ERRANDS = 60.0  # Seconds past the loop's length for which they are simulated.
_FULL = 0.85
_CHOSEN = 0.55  # The share of the work that is done by then.
# The share of the traffic in each, and where in the work it begins and ends.
_ATTEMPTS = ((1.0, (0.1, 0.4)), (0.6, (0.4, 0.5)), (0.3, (0.5, _CHOSEN)))


class _Attempt(NamedTuple):
    world: World
    found: list[Found]
    chosen: list[Trips]
    fullness: list[float]  # Of each population, against an ordinary bake.

    @property
    def misses(self) -> int:
        return sum(not outcome.is_met for own in self.found for outcome in own.report.outcomes)


def loop_streets(device: Device, world: World, folders: Sequence[Path], progress: Callable[[float], None]) -> list[int]:
    """Returns the size of each population's frames."""
    lap, sizes = Lap.of(world), {}
    longer = repeating(world, float(lap.seconds), longest_survey(lap))
    best = _best_attempt(device, longer, lap, folders, progress)
    for number, (own, trips) in enumerate(zip(best.found, best.chosen, strict=True)):
        if own.usual >= 1 and not len(trips):
            raise ThrongError(
                f'No trip of "{own.population.name}" fits a loop of {float(lap.seconds):.3g} s. '
                "Each must come to an end, and never wait as long as the loop, so add a way out or lengthen the loop."
            )
        if own.ground:
            rows_of = Walking(trips, lap, own.stored, not own.population.settings["shares"]).frame
        else:
            spool = Spool(own.folder, lap.frames, with_trip(own.stored))
            replay(device, best.world, lap, number, trips, spool, partial(_within, progress, (_CHOSEN, 0.95)))
            rows_of = spool.frame
        sizes[own.folder], counts = write_frames(own.folder, lap.frames, rows_of, lambda: progress(_CHOSEN))
        write_census(own.folder, own.usual, counts)
        write_report(own.folder, own.report.cast, own.report.outcomes, own.report.heeds_view)
    return [sizes[folder] for folder in folders]


def _best_attempt(
    device: Device, world: World, lap: Lap, folders: Sequence[Path], progress: Callable[[float], None]
) -> _Attempt:
    """Trips from a jam wait too long to be wrapped, and it holds heroes up, so lighter traffic can do better."""
    staying = _survey_errands(device, world, lap, folders, partial(_within, progress, (0, _ATTEMPTS[0][1][0])))
    pause = partial(progress, 0)
    settled = [offer_people(device, world, own, lap, pause) for own in staying]
    folders = [folder for folder, own in zip(folders, world.populations, strict=True) if comes_and_goes(own)]
    world = replace(world, populations=tuple(filter(comes_and_goes, world.populations)))
    first, attempts = list[Found](), list[_Attempt]()
    for share, span in _ATTEMPTS:
        own_world, tell = thinned(world, share) if first else world, partial(_within, progress, span)
        found = survey(device, own_world, lap, folders, tell, again=bool(first)) if folders else []
        first = first or found
        found = [replace(own, usual=usual.usual) for own, usual in zip(found, first, strict=True)]
        offers = [
            offer_people(device, world, own, lap, pause) if own.ground else offer_vehicles(own, lap) for own in found
        ]
        found += staying
        if (chosen := _choose(device, found, offers + settled, lap, world.seed, pause)) is None:
            continue
        fullness = [min((len(a.rows) / lap.knots + 1) / (b.usual + 1), 1) for a, b in zip(chosen, found, strict=True)]
        attempts.append(latest := _Attempt(own_world, found, chosen, fullness))
        best = max(attempts, key=lambda own: (-own.misses, sum(own.fullness)))
        is_full = all(own.ground or full >= _FULL for own, full in zip(found, fullness, strict=True))
        if not best.misses and (is_full or (best is not latest and min(best.fullness) > _FULL / 2)):
            break
    if not attempts:
        raise ThrongError(
            f"In a loop of {float(lap.seconds):.3g} s, a hero would run into itself or another hero from the lap "
            "before, so lengthen the loop or shorten its waits."
        )
    return best


def _survey_errands(
    device: Device, world: World, lap: Lap, folders: Sequence[Path], progress: Callable[[float], None]
) -> list[Found]:
    """People who never leave cross no road in a loop, so they are simulated apart, and no driver waits for them."""
    if all(map(comes_and_goes, world.populations)):
        return []
    empty = replace(without_vehicles(world), seconds=float(lap.seconds) + _ERRANDS)
    return [own for own in survey(device, empty, lap, folders, progress, again=False) if own.ground]


def _within(progress: Callable[[float], None], span: tuple[float, float], done: float) -> None:
    progress(span[0] + (span[1] - span[0]) * done)


def _choose(
    device: Device, found: Sequence[Found], offers: Sequence[Offer], lap: Lap, seed: int, pause: Callable[[], None]
) -> list[Trips] | None:
    """None if heroes would touch."""
    population = np.repeat(np.arange(len(offers)), [len(own.trips) for own in offers])
    steps = np.concatenate([own.steps for own in offers])
    steps["trip"] += np.repeat(np.searchsorted(population, range(len(offers))), [len(own.steps) for own in offers])
    rivals = Contacts(device, steps, lap).rivals(len(population), pause)
    heroes, merit = np.concatenate([own.heroes for own in offers]), np.concatenate([own.merit for own in offers])
    if any(heroes[rivals[hero]].any() for hero in np.flatnonzero(heroes)):
        return None
    counts, born = (np.concatenate([getattr(own.trips, name) for own in offers]) for name in ("counts", "born"))
    worth = np.ceil(counts * _PARTS / np.array([max(own.usual, 1) * lap.knots for own in found])[population])
    walks = np.array([bool(own.ground) for own in found])[population]
    # People who come and go have met the vehicles of the first lap.
    tied = any(own.ground and comes_and_goes(own.population) for own in found)
    starts = np.linspace(0, max(born.max(initial=0) - lap.knots, 0), 1 if tied else _WINDOWS, endpoint=False)
    windows = [np.flatnonzero(walks | ((born > start) & (born <= start + lap.knots))) for start in starts.astype(int)]
    taken = choose(Candidates(rivals, population, worth.astype(np.int64), merit, heroes, _PARTS), windows, seed, pause)
    return [own.trips.only(taken[population == number]) for number, own in enumerate(offers)]
