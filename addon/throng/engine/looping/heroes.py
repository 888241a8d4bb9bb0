"""The trips of walking heroes."""

import numpy as np

from ..directing.looped import LoopedHero
from ..ragged import ranks
from ..world import World
from .lap import Lap
from .survey import Found
from .trips import Trips

_STILL, _JOSTLED = 0.1, 1.0  # Metres a second, and metres.
_EASES = 2.0  # Seconds.


def walks_of_heroes(found: Found, world: World, lap: Lap) -> tuple[Trips, np.ndarray]:
    """Less the time for which each waits where it comes in, and for each row, how freely it may be shifted.

    That is not at all from its route's start to its last mark.
    """
    heroes = [own for own in world.heroes if isinstance(own, LoopedHero) and own.system == found.population.system]
    trips = found.trips.only(np.isin(found.trips.agents, found.heroes))
    begins = trips.each(np.array([own.begins for own in heroes]))
    lasts = [max([own.begins, *(max(mark.at or 0, mark.until or 0) for mark in own.marks)]) for own in heroes]
    places, times = trips.places(), trips.knots() / lap.rate
    freedom = (np.maximum(begins - times, times - trips.each(np.array(lasts)) - 1 / lap.rate) / _EASES).clip(0, 1)

    waits = (times < begins) & (np.abs(places[trips.neighbours()[1]] - places).sum(axis=1) * lap.rate < _STILL)
    waits &= np.abs(places - places[trips.each(trips.firsts)]).sum(axis=1) < _JOSTLED
    skipped = np.maximum.reduceat(ranks(trips.counts) * waits, trips.firsts)
    kept = ranks(trips.counts) >= trips.each(skipped)
    return Trips(trips.rows[kept], trips.counts - skipped, trips.born + skipped, trips.closed), freedom[kept]
