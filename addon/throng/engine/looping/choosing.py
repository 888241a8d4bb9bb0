"""Choosing trips that never touch, and that keep each population at its usual number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

_TRIES_A_TRIP, _MOST_TRIES = 20, 30_000
_ENOUGH = 0.95  # A fuller population is not worth parting trips that were simulated together.
_SLACK = 0.3  # Of a trip's worth, what may be lost by taking it. This falls to nothing by the last try.


@dataclass(frozen=True)
class Candidates:
    """Each array has an item for each trip."""

    rivals: list[np.ndarray]
    population: np.ndarray
    worth: np.ndarray  # Its share of what its population needs, in whole parts.
    merit: np.ndarray  # From 0 to 1: how well it would look without those that it was simulated with.
    heroes: np.ndarray
    need: int  # The parts that make a population whole.


def choose(candidates: Candidates, windows: Sequence[np.ndarray], seed: int, pause: Callable[[], None]) -> np.ndarray:
    """The heroes, as much as can be kept of the best of these sets of trips, and then others in the gaps.

    Trips that were simulated together have reacted to each other, so they look best together.
    """
    choices = [_Choice(candidates) for _ in windows]
    for choice, window in zip(choices, windows, strict=True):
        choice.fill(window, np.ones(len(candidates.worth)))
        pause()
    best = max(choices, key=lambda own: own.score)
    best.fill(np.arange(len(candidates.worth)), candidates.merit)
    best.improve(np.random.PCG64(seed), pause)
    return best.taken


class _Choice:
    def __init__(self, candidates: Candidates) -> None:
        self._all, count = candidates, len(candidates.worth)
        self.taken = np.zeros(count, bool)
        self._totals = np.zeros(candidates.population.max(initial=0) + 1, np.int64)
        self._against = np.zeros(count, np.int64)  # The worth of each one's rivals that are taken.
        self._usable = np.array([trip not in own for trip, own in enumerate(candidates.rivals)], bool)
        for hero in np.flatnonzero(candidates.heroes):
            self._set(hero, True)
        self._usable &= (self._against == 0) & ~candidates.heroes

    @property
    def score(self) -> int:
        return int(np.minimum(self._totals, self._all.need).sum())

    def fill(self, among: np.ndarray, merit: np.ndarray) -> None:
        """First those that rule out least for their worth."""
        worth, rivals = self._all.worth, self._all.rivals
        among = self._free(among)
        open_worth = np.zeros(len(worth), np.int64)
        open_worth[among] = worth[among]
        costs = np.array([open_worth[rivals[trip]].sum() for trip in among]) + worth[among]
        for trip in among[np.argsort(-worth[among] * merit[among] / costs, kind="stable")]:
            if not self._against[trip] and self._is_wanted(trip):
                self._set(trip, True)

    def improve(self, draws: np.random.PCG64, pause: Callable[[], None]) -> None:
        """Force a trip in, fill the gaps that its rivals leave, and go back if that is much worse."""
        own, tries = self._all, min(_TRIES_A_TRIP * len(self.taken), _MOST_TRIES)
        every = tries
        while tries > 0:
            wanted = self._usable & ~self.taken & (self._totals < _ENOUGH * own.need)[own.population]
            likely = np.flatnonzero(wanted & (self._against <= 2 * own.worth))
            if not len(likely):
                return
            for trip in likely[np.argsort(draws.random_raw(len(likely)), kind="stable")][: min(tries, 500)]:
                if not self.taken[trip] and self._is_wanted(trip):
                    self._try(trip, int(_SLACK * own.worth[trip] * tries / every))
            tries -= min(len(likely), 500) + 10
            pause()

    def _try(self, trip: int, slack: int) -> None:
        rivals, before = self._all.rivals, self.score
        dropped, added = rivals[trip][self.taken[rivals[trip]]], [trip]
        for other in dropped:
            self._set(other, False)
        self._set(trip, True)
        freed = self._free(np.concatenate([dropped, *(rivals[other] for other in dropped)]))
        for other in freed[np.argsort(-self._all.worth[freed] * self._all.merit[freed], kind="stable")]:
            if not self._against[other] and not self.taken[other] and self._is_wanted(other):
                self._set(other, True)
                added.append(other)
        if self.score <= before - slack:
            for other in added:
                self._set(other, False)
            for other in dropped:
                self._set(other, True)

    def _free(self, trips: np.ndarray) -> np.ndarray:
        return trips[self._usable[trips] & ~self.taken[trips] & (self._against[trips] == 0)]

    def _is_wanted(self, trip: int) -> bool:
        """It would bring its population nearer to its number, or is the first."""
        total = self._totals[self._all.population[trip]]
        return bool(not total or total + self._all.worth[trip] // 2 < self._all.need)

    def _set(self, trip: int, taken: bool) -> None:
        change = self._all.worth[trip] * (1 if taken else -1)
        self.taken[trip] = taken
        self._totals[self._all.population[trip]] += change
        self._against[self._all.rivals[trip]] += change
