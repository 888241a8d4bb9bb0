"""Traffic on the device: its buffers, and the kernels that make a tick."""

from fractions import Fraction
from pathlib import Path

from ..cache.frames import PROPS, extra_path, write_ply
from ..compute.claim import unclaimed
from ..compute.device import Buffer, Device
from ..exchange import Exchange
from ..registry import System
from ..roads.memo import Memo
from ..roads.network import compile_streets
from ..roads.signal_heads import lamps
from ..roads.sweeps import TRACK_SOURCES
from ..world import Population, World
from . import layout, settings
from .prepare import prepare
from .results import Counts, write_results
from .routes import Routes

_OWN = ("map", "queues", "trips", "follow", "give_way", "ask", "change", "appear", "tick", "pose", "tally")
_SOURCES = ("common/random.cl", "common/claim.cl", *TRACK_SOURCES, *(f"traffic/{name}.cl" for name in _OWN))
_TALLIES_A_REROUTE = 10
_MEMO = Memo()  # A warm worker recompiles only the roads edited since its last bake.


class Traffic:
    row = layout.ROW

    def __init__(self, device: Device, world: World, population: Population, exchange: Exchange) -> None:
        chosen = settings.Settings.from_dict(population.settings)
        self._device, self._network = device, compile_streets(world.streets, _MEMO)
        prepared = prepare(device, world, self._network, chosen)
        self.period, self.slots = Fraction(chosen.tick).limit_denominator(1000), prepared.slots
        self._fixed = fixed = prepared.fixed
        self._first_tick, self._ticks_a_tally = round(world.warm_up / self.period), max(1, round(1 / self.period))
        self._tick = self._tallied = 0

        self._buffers = buffers = {name: device.upload(array) for name, array in fixed.items()}
        self._counts = {
            "vehicles": self.slots,
            "queues": len(fixed["lanes"]),
            "occupants": int(fixed["lanes"]["ring"].sum()),
            "tickets": int(fixed["junctions"]["capacity"].sum()),
            "ticket_counts": len(fixed["junctions"]),
            "gates": len(fixed["entries"]),
            "tallies": len(fixed["tracks"]) + 1,
        }
        buffers |= {name: device.upload(layout.CHANGING[name].zeros(count)) for name, count in self._counts.items()}
        self._routes = Routes(device, buffers, *(len(fixed[name]) for name in ("lanes", "carriageways", "appeal")))
        buffers |= {"costs": self._routes.live, "free_costs": self._routes.free}
        self._map = [buffers[name] for name in layout.FIXED | layout.CHANGING]
        # For a junction's ticket, a carriageway's splice, room in a lane, and being let into a lane.
        self._claims = [unclaimed(device, len(fixed[name])) for name in ("junctions", "carriageways", "lanes", "lanes")]
        motions = layout.MOTION.zeros(self.slots)
        motions["agent"] = -1
        self._before, self._after = device.upload(motions), device.upload(motions)
        self._kernels = device.program(*_SOURCES, structs=layout.STRUCTS, constants=layout.CONSTANTS)
        self._kernels["place"](len(fixed["lanes"]), *self._map, device.upload(prepared.starts), self._after)
        exchange.publish(self, "traffic.motion", self._after)

    def step(self, tick: int) -> None:
        kernels, (junction_claims, *road_claims) = self._kernels, self._claims
        self._tick = tick
        if tick == self._first_tick:
            self._device.clear(self._buffers["tallies"])
            self._tallied = 0
        self._device.copy(self._after, self._before)
        kernels["drive"](self.slots, *self._map, tick, self._before, self._after, *self._claims)
        kernels["grant"](len(self._fixed["junctions"]), *self._map, tick, self._after, junction_claims)
        kernels["splice"](len(self._fixed["carriageways"]), *self._map, tick, self._after, *road_claims)
        if (tick - self._first_tick) % self._ticks_a_tally == 0:
            kernels["tally"](self.slots, *self._map, self._counts["tallies"] - 1, self._after)
            kernels["note_queues"](
                self._counts["tallies"], self._counts["queues"], self._buffers["tallies"], self._buffers["queues"]
            )
            self._tallied += 1
            if self._tallied % _TALLIES_A_REROUTE == 0:
                self._routes.update()

    def sample(self, fraction: float, rows: Buffer) -> None:
        self._kernels["pose"](
            self.slots, *self._map, float(self._tick * self.period), fraction, self._before, self._after, rows
        )

    def write_extras(self, frames: Path) -> None:
        write_ply(extra_path(frames, PROPS), lamps(self._network))
        tallies, gates = (
            self._device.download(self._buffers[name], layout.CHANGING[name].dtype, self._counts[name])
            for name in ("tallies", "gates")
        )
        counts = Counts(tallies, gates, self._tallied, float(self._ticks_a_tally * self.period))
        write_results(frames, self._network, self._fixed, counts)


SYSTEM = System(settings.SYSTEM, Traffic)
