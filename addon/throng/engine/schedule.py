"""One clock for every system."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from . import registry
from .cache.checkpoint import Carried, Keyframed, Parts, Resumable
from .colonies.simulation import SYSTEM as COLONIES
from .compute.device import Device
from .crowds.simulation import SYSTEM as CROWDS
from .exchange import Exchange
from .particles.simulation import SYSTEM as PARTICLES
from .traffic.simulation import SYSTEM as TRAFFIC
from .world import World

registry.register(TRAFFIC)
registry.register(CROWDS)
registry.register(PARTICLES)
registry.register(COLONIES)

_TICKS_IN_FLIGHT = 32


class Schedule:
    """Runs each population at a whole multiple of the base tick: the longest that divides all their periods."""

    def __init__(self, device: Device, world: World) -> None:
        self._device, self._populations = device, world.populations
        device.forget_timings()
        self._exchange = Exchange(device)
        systems = sorted(
            enumerate(registry.find(own.system) for own in world.populations), key=lambda pair: pair[1].order
        )
        started = {i: system.start(device, world, world.populations[i], self._exchange) for i, system in systems}
        self.simulations = [started[index] for index in sorted(started)]
        for simulation in started.values():
            simulation.connect()
        periods = [simulation.period for simulation in self.simulations]
        self.base = Fraction(math.gcd(*(p.numerator for p in periods)), math.lcm(*(p.denominator for p in periods)))
        self._multiples = [int(period / self.base) for period in periods]
        self._tick = 0

    def carried(self) -> Parts | None:
        """That of the exchange and of every simulation, unless one can't be resumed."""
        parts = {"shared": Carried(self._exchange.copies)}
        for number, simulation in enumerate(self.simulations):
            if not isinstance(simulation, Resumable):
                return None
            own = simulation.carried()
            parts[str(number)] = replace(own, facts=(str(simulation.row.stored), *own.facts))
        return parts

    def settings_until(self, time: Fraction) -> list[object]:
        """As much of each population's as advancing to `time` depends on."""
        return [
            own.settings_until(math.floor(time / own.period)) if isinstance(own, Keyframed) else population
            for own, population in zip(self.simulations, self._populations, strict=True)
        ]

    def resume(self, time: Fraction) -> None:
        """What is carried is now as it was after advancing to `time`."""
        self._tick = math.floor(time / self.base) + 1
        for simulation in self.simulations:
            assert isinstance(simulation, Resumable)
            simulation.resume(math.floor(time / simulation.period))

    def advance(self, time: Fraction, pause: Callable[[], None] = lambda: None) -> list[float]:
        """Step until every simulation's last step spans `time`, and return how far through each step it lies.

        Every so often the queue is drained and `pause` is called, which may raise to stop.
        """
        last = math.floor(time / self.base)
        while self._tick <= last:
            due = [
                (s, every)
                for s, every in zip(self.simulations, self._multiples, strict=True)
                if self._tick % every == 0
            ]
            for simulation, _ in due:
                self._exchange.commit(simulation)
            for simulation, every in due:
                simulation.step(self._tick // every)
            self._tick += 1
            if self._tick % _TICKS_IN_FLIGHT == 0:
                self._device.finish()
                pause()
        return [float(time / simulation.period % 1) for simulation in self.simulations]
