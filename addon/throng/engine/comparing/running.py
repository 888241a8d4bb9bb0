"""Running one design on many seeds side by side, storing no frames."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..compute.copies import Copies, Diverged, TapedDevice
from ..compute.device import Device
from ..crowds.simulation import Crowd
from ..roads.lanes import Carriageway
from ..roads.network import Network
from ..schedule import Schedule
from ..traffic.simulation import Traffic
from ..world import World
from .people import PeopleWatch
from .settings import DEMAND
from .squares import Squares
from .traffic import TrafficWatch
from .turns import Name, origin_of
from .watching import Figures

_MOST_PERIODS = 60
_SECONDS_A_TAPE = 30
_STARTING = 8  # Starting a seed takes about as long as this many tapes.


@dataclass(frozen=True)
class Plan:
    """How one design is to be run."""

    world: World
    network: Network
    turns: dict[tuple[Carriageway, Carriageway], Name]
    squares: Squares
    seconds: int

    @property
    def period(self) -> int:
        """Seconds for each point of a chart of queues."""
        return math.ceil(self.seconds / _MOST_PERIODS)


class _Run:
    """One seed, started. If it is the first of several, it steps them all."""

    def __init__(self, device: Device, plan: Plan, seed: int) -> None:
        self.device, self._plan = TapedDevice(device), plan
        self._schedule = Schedule(self.device, replace(plan.world, seed=seed))
        self._watches: list[TrafficWatch | PeopleWatch] = []
        where = (plan.squares, origin_of(plan.world))
        for own in self._schedule.simulations:
            if isinstance(own, Traffic):
                periods = math.ceil(plan.seconds / plan.period)
                self._watches.append(TrafficWatch(self.device, own, *where, plan.network, list(plan.turns), periods))
            elif isinstance(own, Crowd):
                self._watches.append(PeopleWatch(self.device, own, *where))
        self.device.begin()

    def lead(self, copies: Copies, progress: Callable[[float], None]) -> Figures:
        plan, first = self._plan, -math.floor(self._plan.world.warm_up)
        for second in range(first, plan.seconds + 1):
            self._schedule.advance(plan.world.time_of(0) + second)
            for watch in self._watches:
                watch.look(max(second - 1, 0) // plan.period)
                if second in (first, 0):
                    watch.start_afresh()
            if (second - first + 1) % _SECONDS_A_TAPE == 0 or second == plan.seconds:
                copies.play(partial(progress, (second - first) / (plan.seconds - first)))
        return {key: own for watch in self._watches for key, own in watch.figures(copies, plan.seconds).items()}


def run(device: Device, plan: Plan, seeds: list[int], progress: Callable[[float], None] = lambda _: None) -> Figures:
    """`progress` is told often what share is done, and may raise to stop."""
    starting = _STARTING / (_STARTING + (plan.seconds + plan.world.warm_up) / _SECONDS_A_TAPE)
    parts: list[Figures] = []
    done, most = 0, len(seeds)

    def tell(started: int, played: float) -> None:
        progress((done + started * (starting + (1 - starting) * played)) / len(seeds))

    while done < len(seeds):
        try:
            parts.append(_together(device, plan, seeds[done : done + most], tell))
            done += len(parts[-1][DEMAND])
        except Diverged:
            most = 1
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def _together(device: Device, plan: Plan, seeds: list[int], tell: Callable[[int, float], None]) -> Figures:
    """For as many of the first seeds as fit side by side."""
    first = _Run(device, plan, seeds[0])
    copies = Copies(first.device, len(seeds))
    for seed in seeds[1 : copies.room]:
        tell(copies.count, 0)
        if not copies.takes(other := _Run(device, plan, seed).device):
            break
        copies.add(other)
    return first.lead(copies, partial(tell, copies.count))
