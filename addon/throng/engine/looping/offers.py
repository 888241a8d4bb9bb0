"""The trips from which one population's loop may be made."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..compute.device import Device
from ..ragged import ranks
from ..world import World
from .boxes import Boxes
from .checks import comes_and_goes
from .contacts import people_steps, vehicle_steps
from .dodging import dodge
from .heroes import walks_of_heroes
from .lap import Lap
from .rounds import rounds_of
from .survey import Found
from .trips import Trips

_SPARE_PEOPLE = 1.15  # Some can't get past the others.
_SPARE_ROUNDS = 4  # Some would meet an obstacle on the way back.


class Offer(NamedTuple):
    trips: Trips
    steps: np.ndarray
    heroes: np.ndarray
    merit: np.ndarray


def offer_vehicles(found: Found, lap: Lap) -> Offer:
    """One that stands has a reason, such as a queue, which may not be in the loop."""
    every = found.trips
    later = np.minimum(np.arange(len(every.rows)) + lap.knots, len(every.rows) - 1)
    apart = sum(np.abs(every.rows[axis][later] - every.rows[axis]) for axis in "xyz")
    # One that stands for a whole lap would meet itself. Most in a jam do, and they are slow to compare.
    jammed = every.sums((ranks(every.counts) + lap.knots < every.each(every.counts)) & (apart < 0.5)) > 0
    trips = every.only((found.whole & ~jammed) | np.isin(every.agents, found.heroes))
    moving = trips.sums(np.abs(trips.rows["vx"]) + np.abs(trips.rows["vy"]) > 1) / trips.counts
    return Offer(trips, vehicle_steps(trips, lap), np.isin(trips.agents, found.heroes), 0.05 + 0.95 * moving)


def offer_people(device: Device, world: World, found: Found, lap: Lap, pause: Callable[[], None]) -> Offer:
    assert found.ground
    every, wanted = found.trips, _SPARE_PEOPLE * found.usual
    if comes_and_goes(found.population):
        others = np.flatnonzero(found.whole & ~np.isin(every.agents, found.heroes) & (every.counts > 1))
        trips = every.only(others[np.argsort(every.born[others], kind="stable")])
    else:
        trips = rounds_of(every, found.ground, lap, _SPARE_ROUNDS * wanted, np.random.PCG64(world.seed))
        trips = trips.only(trips.sums(Boxes(trips, world.obstacles, lap).hold(trips.places())) == 0)
    trips = trips.only(trips.firsts < wanted * lap.knots)
    own, freedom = walks_of_heroes(found, world, lap)
    trips, freedom = trips + own, np.concatenate([np.ones(len(trips.rows)), freedom])
    heroes = np.isin(trips.agents, found.heroes)
    shifts, clear = dodge(device, trips, freedom, found.ground, world.obstacles, lap, pause)
    clear |= heroes
    rows = trips.rows.copy()
    rows["x"] += shifts[:, 0]
    rows["y"] += shifts[:, 1]
    trips, simulated = replace(trips, rows=rows), trips.each(~trips.closed) & ~shifts.any(axis=1)
    trips, simulated = trips.only(clear), simulated[trips.each(clear)]
    steps = people_steps(trips, trips.places(), simulated)
    return Offer(trips, steps, heroes[clear], np.ones(len(trips)))
