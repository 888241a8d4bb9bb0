"""A crowd on the device: its buffers, and the kernels that make a tick."""

import math
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from ..cache.checkpoint import Carried
from ..compute import grid
from ..compute.claim import unclaimed
from ..compute.device import Buffer, Device
from ..compute.layout import bundle
from ..directing.report import write_report
from ..directing.settings import RATE
from ..errors import ThrongError
from ..exchange import Exchange
from ..registry import System
from ..roads.crossings import CALLS, CROSSINGS, SIZES, STATES
from ..roads.sweeps import SIZE
from ..tally_clock import TallyClock
from ..world import Population, World
from . import layout, settings
from .frames import row
from .heroes import Trails
from .prepare import prepare
from .results import write_results

_SOURCES = (
    "common/maths.cl",
    "common/random.cl",
    "common/claim.cl",
    grid.SOURCE,
    "zones/state.cl",
    *(f"crowds/{name}.cl" for name in ("ground", "trips", "avoid")),
)


class Crowd:
    def __init__(self, device: Device, world: World, population: Population, exchange: Exchange) -> None:
        chosen, sizes = settings.Settings.from_dict(population.settings), exchange.read(SIZES)
        self._prepared = prepared = prepare(
            device, world, chosen, device.download(sizes, SIZE.dtype, 2) if sizes else None
        )
        self._device, self._exchange, fixed, crossings = device, exchange, prepared.fixed, prepared.plan.crossings
        self.period, self.slots = Fraction(chosen.tick).limit_denominator(1000), len(prepared.starts)
        self._settings, self._directing = chosen, prepared.directing
        self._trails = Trails(device, world, prepared.directing.cast.heroes, self.period)
        self._tallies, self._tick = TallyClock(world.warm_up, self.period), 0
        self.row, self.plan = row(len(chosen.shares), len(fixed["zones"])), prepared.plan

        self._counts = dict.fromkeys(layout.CHANGING, len(crossings))
        self._counts |= {"zone_states": len(fixed["zones"]), "fills": len(fixed["cells"])}
        self._buffers = buffers = {name: device.upload(array) for name, array in fixed.items()}
        buffers |= {name: device.upload(layout.CHANGING[name].zeros(count)) for name, count in self._counts.items()}
        buffers |= {"squares": prepared.squares, "ways": prepared.ways}
        unchanging = layout.FIXED | (layout.DIRECTING if self._directing.sources else {})
        self._ground = [buffers[name] for name in unchanging | layout.CHANGING]
        self._births = self._directing.claims(int(fixed["setup"]["births"][0]))
        self._zone_claims, self._birth_claims = unclaimed(device, len(fixed["zones"])), unclaimed(device, self._births)
        self._before, self._after = (device.upload(layout.PERSON.zeros(self.slots)) for _ in range(2))
        self._grid, self._bodies = grid.Grid(device, self.slots), device.upload(layout.BODY.zeros(self.slots))
        self._walked, self._models = device.zeros(4 * (self.slots or 1)), len(chosen.shares)
        self._shares = device.upload(_running_shares(chosen.shares))
        self._kernels = device.program(
            *_SOURCES,
            *(f"crowds/{name}.cl" for name in (*self._directing.sources, "tick", "pose")),
            structs=[*layout.STRUCTS, self.row],
            constants={
                **layout.CONSTANTS,
                **bundle("GROUND", unchanging, layout.CHANGING),
                **self._grid.constants,
                **self._directing.constants,
            },
        )
        self._kernels["place"](
            self.slots, *self._ground, device.upload(prepared.starts), self._after, self._grid.buckets
        )
        if crossings:
            exchange.publish(self, CROSSINGS, buffers["crossings"])
            exchange.publish(self, CALLS, buffers["calls"])

    def connect(self) -> None:
        self._states = self._exchange.read(STATES) or self._device.empty(0)

    def step(self, tick: int) -> None:
        kernels, grid_, zones = self._kernels, self._grid, self._counts["zone_states"]
        self._before, self._after, self._tick = self._after, self._before, tick
        grid_.build()
        kernels["gather"](self.slots, grid_.starts, grid_.order, self._before, self._bodies)
        if self._counts["calls"]:
            self._device.clear(self._buffers["calls"])
        if afresh := tick == self._tallies.first_tick:
            self._device.clear(self._buffers["crossing_tallies"])
        crowd = (grid_.starts, self._bodies, grid_.buckets, self._zone_claims, self._birth_claims)
        kernels["walk"](self.slots, *self._ground, tick, self._states, self._before, self._after, *crowd)
        kernels["give_cells"](zones, *self._ground, self._after, self._zone_claims)
        kernels["give_births"](self._births, *self._ground, self._after, grid_.buckets, self._birth_claims)
        kernels["count_ground"](self.slots, self._before, self._after, self._walked)
        if (line := self._trails.row_of(tick)) is not None:
            noted = (line, self._before, self._after, self._trails.buffer)
            kernels["note_heroes"](len(self._directing.cast.heroes), *self._ground, *noted)
        if self._tallies.is_due(tick):
            kernels["note_zones"](zones, self._buffers["zone_states"], int(afresh), 0)

    def sample(self, fraction: float, rows: Buffer) -> None:
        looks = (self._walked, self._models, self._shares)
        self._kernels["pose"](self.slots, *self._ground, fraction, self._before, self._after, *looks, rows)

    def carried(self) -> Carried:
        people = {"before": self._before, "after": self._after, "walked": self._walked, "buckets": self._grid.buckets}
        changing = {name: self._buffers[name] for name in layout.CHANGING}
        return Carried(changing | people, {"heroes": self._trails.buffer}, self._directing.facts)

    def settings_until(self, tick: int) -> object:
        samples = max(math.floor((tick - self._trails.first_tick) * self.period * RATE), 0) + 2
        return replace(self._settings, count=self._settings.counts.take(range(samples), mode="clip").tolist())

    def resume(self, tick: int) -> None:
        self._tick = tick

    def write_extras(self, frames: Path) -> None:
        states, tallies = (
            self._device.download(self._buffers[name], layout.CHANGING[name].dtype, self._counts[name])
            for name in ("zone_states", "crossing_tallies")
        )
        write_results(frames, self._prepared, states, tallies, self._tallies, self._tick)
        cast, outcomes = self._trails.judged(self.slots, self._tick)
        write_report(frames, cast, outcomes, self._directing.doors.heeds_view)


def _running_shares(shares: tuple[float, ...]) -> np.ndarray:
    """Where each model's part of the range from 0 to 1 ends."""
    ends = np.cumsum(shares or (1.0,))
    if not ends[-1] > 0:
        raise ThrongError("The people have no model with a weight above zero.")
    return (ends / ends[-1]).astype(np.float32)


SYSTEM = System(settings.SYSTEM, Crowd, order=1)
