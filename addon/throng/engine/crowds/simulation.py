"""A crowd on the device: its buffers, and the kernels that make a tick."""

from fractions import Fraction
from pathlib import Path

import numpy as np

from ..cache.checkpoint import Carried
from ..compute import grid
from ..compute.claim import unclaimed
from ..compute.device import Buffer, Device
from ..errors import ThrongError
from ..exchange import Exchange
from ..registry import System
from ..roads.crossings import CALLS, CROSSINGS, SIZES, STATES
from ..roads.sweeps import SIZE
from ..tally_clock import TallyClock
from ..world import Population, World
from . import layout, settings
from .frames import row
from .prepare import prepare
from .results import write_results

_OWN = ("ground", "trips", "avoid", "tick", "pose")
_SOURCES = (
    "common/maths.cl",
    "common/random.cl",
    "common/claim.cl",
    grid.SOURCE,
    "zones/state.cl",
    *(f"crowds/{name}.cl" for name in _OWN),
)


class Crowd:
    def __init__(self, device: Device, world: World, population: Population, exchange: Exchange) -> None:
        chosen, sizes = settings.Settings.from_dict(population.settings), exchange.read(SIZES)
        self._prepared = prepared = prepare(
            device, world, chosen, device.download(sizes, SIZE.dtype, 2) if sizes else None
        )
        self._device, self._exchange, fixed, crossings = device, exchange, prepared.fixed, prepared.plan.crossings
        self.period, self.slots = Fraction(chosen.tick).limit_denominator(1000), chosen.count
        self._tallies, self._tick = TallyClock(world.warm_up, self.period), 0
        self.row, self.plan = row(len(chosen.shares), len(fixed["zones"])), prepared.plan

        self._counts = dict.fromkeys(layout.CHANGING, len(crossings))
        self._counts |= {"zone_states": len(fixed["zones"]), "fills": len(fixed["cells"])}
        self._buffers = buffers = {name: device.upload(array) for name, array in fixed.items()}
        buffers |= {name: device.upload(layout.CHANGING[name].zeros(count)) for name, count in self._counts.items()}
        buffers |= {"squares": prepared.squares, "ways": prepared.ways}
        self._ground = [buffers[name] for name in layout.FIXED | layout.CHANGING]
        self._births = int(fixed["setup"]["births"][0])
        self._zone_claims, self._birth_claims = unclaimed(device, len(fixed["zones"])), unclaimed(device, self._births)
        self._before, self._after = (device.upload(layout.PERSON.zeros(self.slots)) for _ in range(2))
        self._grid, self._bodies = grid.Grid(device, self.slots), device.upload(layout.BODY.zeros(self.slots))
        self._walked, self._models = device.zeros(4 * (self.slots or 1)), len(chosen.shares)
        self._shares = device.upload(_running_shares(chosen.shares))
        self._kernels = device.program(
            *_SOURCES, structs=[*layout.STRUCTS, self.row], constants=layout.CONSTANTS | self._grid.constants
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
        if self._tallies.is_due(tick):
            kernels["note_zones"](zones, self._buffers["zone_states"], int(afresh), 0)

    def sample(self, fraction: float, rows: Buffer) -> None:
        looks = (self._walked, self._models, self._shares)
        self._kernels["pose"](self.slots, *self._ground, fraction, self._before, self._after, *looks, rows)

    def carried(self) -> Carried:
        people = {"before": self._before, "after": self._after, "walked": self._walked, "buckets": self._grid.buckets}
        return Carried({name: self._buffers[name] for name in layout.CHANGING} | people)

    def resume(self, tick: int) -> None:
        self._tick = tick

    def write_extras(self, frames: Path) -> None:
        states, tallies = (
            self._device.download(self._buffers[name], layout.CHANGING[name].dtype, self._counts[name])
            for name in ("zone_states", "crossing_tallies")
        )
        write_results(frames, self._prepared, states, tallies, self._tallies, self._tick)


def _running_shares(shares: tuple[float, ...]) -> np.ndarray:
    """Where each model's part of the range from 0 to 1 ends."""
    ends = np.cumsum(shares or (1.0,))
    if not ends[-1] > 0:
        raise ThrongError("The people have no model with a weight above zero.")
    return (ends / ends[-1]).astype(np.float32)


SYSTEM = System(settings.SYSTEM, Crowd, order=1)
