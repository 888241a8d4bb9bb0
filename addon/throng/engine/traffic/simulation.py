"""Traffic on the device: its buffers, and the kernels that make a tick."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from ..cache.checkpoint import Carried
from ..cache.frames import write_props
from ..compute.claim import unclaimed
from ..compute.device import Buffer, Device
from ..compute.tasks import Tasks
from ..exchange import Exchange
from ..registry import System
from ..roads.crossings import CALLS, CROSSING, CROSSINGS, SIZES, STATES
from ..roads.network import compiled
from ..roads.signal_heads import lamps
from ..roads.sweeps import TRACK_SOURCES
from ..tally_clock import TallyClock
from ..world import Population, World
from . import layout, settings
from .directed import layout as directed
from .directed.direction import direct, write_direction
from .directed.keys import at_keys
from .frames import row
from .prepare import prepare
from .results import Counts, write_results
from .routes import Routes
from .spans import find_spans

_OWN = """traffic/map traffic/directed/hooks traffic/queues zones/state zones/visits traffic/trips traffic/follow
zones/drive traffic/crossings traffic/move traffic/give_way traffic/ask traffic/change zones/requests traffic/appear
traffic/tick traffic/walk_signals traffic/pose zones/scatter traffic/tally"""
_SOURCES = (
    "common/random.cl",
    "common/claim.cl",
    "common/wide.cl",
    *TRACK_SOURCES,
    *(f"{name}.cl" for name in _OWN.split()),
)
_TALLIES_A_REROUTE, _TICKS_A_REGROUP = 10, 4
_WORTH_REGROUPING = 100_000  # Fewer do not fill a graphics card.


class Traffic:
    scatters = True  # Without, vehicles in zones are drawn on their lanes.
    prepare = staticmethod(prepare)

    def __init__(self, device: Device, world: World, population: Population, exchange: Exchange) -> None:
        self._settings = chosen = settings.Settings.from_dict(population.settings)
        self._device, self._network = device, compiled(world.streets)
        self._prepared = prepared = self.prepare(device, world, self._network, chosen)
        self.period, self.slots = Fraction(chosen.tick).limit_denominator(1000), prepared.slots
        self._fixed = fixed = prepared.fixed
        self.row = row(len(chosen.kinds), len(fixed["zones"]))
        self._tallies, self._tick = TallyClock(world.warm_up, self.period), 0
        self.direction = direction = direct(device, world, prepared, chosen)

        self._buffers = buffers = {name: device.upload(array) for name, array in fixed.items()}
        self._counts = {
            "vehicles": self.slots,
            "queues": len(fixed["lanes"]),
            "occupants": int(fixed["lanes"]["ring"].sum()),
            "tickets": int(fixed["junctions"]["capacity"].sum()),
            "ticket_counts": len(fixed["junctions"]),
            "gates": len(fixed["entries"]),
            "tallies": len(fixed["tracks"]) + 1,
            "visits": self.slots,
            "zone_states": len(fixed["zones"]),
            "fills": len(fixed["cells"]),
            "crossing_states": 0,
            "crossing_marks": 0,
        }
        buffers |= {name: device.upload(layout.CHANGING[name].zeros(count)) for name, count in self._counts.items()}
        routed = buffers | {"turns": direction.open_turns} if direction else buffers
        self._routes = Routes(device, routed, fixed["setup"][0], len(fixed["carriageways"]))
        buffers |= {"costs": self._routes.live, "free_costs": self._routes.free}
        self._names = list(layout.FIXED | layout.CHANGING)
        if direction:
            buffers |= direction.buffers
            self._names = list(layout.FIXED | directed.FIXED | layout.CHANGING | directed.CHANGING)
        self._map = [buffers[name] for name in self._names]
        # For a junction's ticket, a carriageway's splice, room in a lane, and being let into a lane.
        self._claims = [unclaimed(device, len(fixed[name])) for name in ("junctions", "carriageways", "lanes", "lanes")]
        motions = layout.MOTION.zeros(self.slots)
        motions["agent"] = -1
        self._before, self._after = device.upload(motions), device.upload(motions)
        self._tasks = Tasks(device, self.slots, (len(fixed["lanes"]) // layout.LANES_A_GROUP + 1) * layout.TASKS)
        self.regroups = not device.is_cpu and self.slots >= _WORTH_REGROUPING  # It changes no result.
        sources, own = ((*_SOURCES, *directed.SOURCES), directed) if direction else (_SOURCES, layout)
        self._kernels = device.program(*sources, structs=[*own.STRUCTS, self.row], constants=own.CONSTANTS)
        if direction:
            self._kernels["cue"](1, *self._map, 0)
        starts = device.upload(direction.starts if direction else prepared.starts)
        self._kernels["place"](len(fixed["lanes"]), *self._map, starts, self._after)
        self._exchange = exchange
        exchange.publish(self, SIZES, device.upload(prepared.sizes))

    def connect(self) -> None:
        """Learn where people cross."""
        device, prepared, published = self._device, self._prepared, self._exchange.read(CROSSINGS)
        if published is None:
            return
        crossings = device.download(published, CROSSING.dtype, count := published.size // CROSSING.dtype.itemsize)
        self._counts["crossing_states"] = self._fixed["setup"]["crossings"] = count
        spans, firsts = find_spans(
            prepared.tracks, len(self._fixed["lanes"]), len(self._fixed["turns"]), crossings, prepared.sizes
        )
        tables = {"setup": self._fixed["setup"], "spans": spans, "first_spans": firsts}
        tables |= {name: layout.CHANGING[name].zeros(count) for name in ("crossing_states", "crossing_marks")}
        self._buffers |= {name: device.upload(table) for name, table in tables.items()}
        self._map = [self._buffers[name] for name in self._names]
        self._exchange.publish(self, STATES, self._buffers["crossing_states"])

    def step(self, tick: int) -> None:
        kernels, (junction_claims, *road_claims) = self._kernels, self._claims
        self._tick = tick
        if afresh := tick == self._tallies.first_tick:
            self._device.clear(self._buffers["tallies"])
        self._before, self._after = self._after, self._before
        if self.direction:
            self.direction.before_tick(kernels, self._map, self._routes, tick, self._before)
        work = (self._before, self._after, self._tasks.order, self._tasks.buckets)
        kernels["drive"](self.slots, *self._map, tick, *work, *self._claims)
        if self.regroups and tick % _TICKS_A_REGROUP == 0:
            self._tasks.regroup()
        kernels["grant"](len(self._fixed["junctions"]), *self._map, tick, self._after, junction_claims)
        kernels["splice"](len(self._fixed["carriageways"]), *self._map, tick, self._after, *road_claims)
        if self.direction:
            self.direction.after_tick(kernels, self._map, self._before, self._after)
        if (crossings := self._exchange.read(CROSSINGS)) and (calls := self._exchange.read(CALLS)):
            kernels["switch_crossings"](self._counts["crossing_states"], *self._map, tick, crossings, calls)
        if self._tallies.is_due(tick):
            kernels["tally"](self.slots, *self._map, self._counts["tallies"] - 1, self._after)
            kernels["note_queues"](
                self._counts["tallies"], self._counts["queues"], self._buffers["tallies"], self._buffers["queues"]
            )
            kernels["note_zones"](self._counts["zone_states"], self._buffers["zone_states"], int(afresh), 1)
            if self._tallies.taken(tick) % _TALLIES_A_REROUTE == 0:
                self._routes.update()

    def sample(self, fraction: float, rows: Buffer) -> None:
        self._kernels["pose"](
            self.slots, *self._map, float(self._tick * self.period), fraction, self._before, self._after, rows
        )
        if self.scatters and self._counts["zone_states"]:
            self._kernels["scatter"](self.slots, *self._map, fraction, self._before, self._after, rows)

    def carried(self) -> Carried:
        changing = {name: self._buffers[name] for name in (*layout.CHANGING, "costs")}
        more = self.direction.carried(self._routes) if self.direction else Carried({})
        return replace(more, buffers={**changing, "before": self._before, "after": self._after, **more.buffers})

    def settings_until(self, tick: int) -> object:
        """Drivers look ahead, so every key counts, but not how long the last one is held."""
        return at_keys(self._settings)

    def resume(self, tick: int) -> None:
        self._tick = tick
        if self.direction:
            self.direction.resume(tick)

    def state(self, name: str) -> np.ndarray:
        """One of layout.CHANGING, read back."""
        return self._device.download(self._buffers[name], layout.CHANGING[name].dtype, self._counts[name])

    def size_of(self, *names: str) -> int:
        """The bytes that these buffers take on the device."""
        return sum(self._buffers[name].size for name in names)

    def write_extras(self, frames: Path) -> None:
        write_props(frames, lamps(self._network, self.direction.held if self.direction else None))
        write_direction(frames, self._prepared, self.direction)
        tallies, gates, zones = map(self.state, ("tallies", "gates", "zone_states"))
        counts = Counts(tallies, gates, zones, self._tallies.taken(self._tick), self._tallies.seconds)
        write_results(frames, self._prepared, counts)


SYSTEM = System(settings.SYSTEM, Traffic)
