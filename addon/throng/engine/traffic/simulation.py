"""Traffic on the device: its buffers, and the kernels that make a tick."""

from fractions import Fraction

import numpy as np

from ..compute.claim import MAX_SLOTS, unclaimed
from ..compute.device import Buffer, Device
from ..compute.layout import Struct
from ..errors import ThrongError
from ..exchange import Exchange
from ..registry import System
from ..roads.conflicts import resolve
from ..roads.network import compile_streets
from ..roads.sweeps import TRACK_SOURCES, find_contacts
from ..roads.tracks import flatten
from ..world import Population, World
from . import layout, settings
from .fleet import make_fleet
from .placement import share_out
from .routes import route_costs
from .tables import make_tables

# Passed in a buffer, not compiled in, so that one built program serves every scene.
_SETUP = Struct(
    "Setup",
    seed="uint",
    dt="float",
    slots="int",
    lanes="int",
    entries="int",
    destinations="int",
    kinds="int",
    small_kinds="int",
    small_need="int",
)
_SOURCES: tuple[str, ...] = ("common/random.cl", "common/claim.cl", *TRACK_SOURCES)
_SOURCES += tuple(f"traffic/{name}.cl" for name in ("map", "admit", "follow", "ask", "tick", "pose"))


class Traffic:
    row = layout.ROW

    def __init__(self, device: Device, world: World, population: Population, exchange: Exchange) -> None:
        self.slots: int = population.settings["count"]
        self.period = Fraction(population.settings["tick"]).limit_denominator(1000)
        if not 0 <= self.slots <= MAX_SLOTS:
            raise ThrongError(f"The number of vehicles must be from 0 to {MAX_SLOTS:,}, not {self.slots:,}.")
        fleet = make_fleet([settings.Kind(**kind) for kind in population.settings["kinds"]])
        network = compile_streets(world.streets)
        if not network.lanes:
            raise ThrongError("The roads are too short or overlap too much to hold a vehicle between their junctions.")
        tracks = flatten(network)
        conflicts = resolve(network, tracks, find_contacts(device, network, tracks, fleet.sizes), fleet.sizes)
        tables = make_tables(network, tracks, conflicts, world.streets.signals)
        starts = share_out(self.slots, tables.lanes, tracks, fleet, world.seed)

        lane_count, destinations = len(tables.lanes), len(tables.appeal)
        self._junctions, self._entries = len(tables.junctions), len(tables.entries)
        counts = (self.slots, lane_count, self._entries, destinations, len(fleet.kinds), fleet.small_kinds)
        setup = np.array([(world.seed, float(self.period), *counts, fleet.small_need)], _SETUP.dtype)
        lanes, turns = device.upload(tables.lanes), device.upload(tables.turns)
        fixed = (setup, tracks.tracks, tracks.points, tables.junctions, conflicts.table, tables.entries, fleet.kinds)
        # In the order of MAP_PARAMETERS in map.cl.
        self._map = (
            *map(device.upload, (*fixed, tables.appeal)),
            lanes,
            turns,
            route_costs(device, lanes, turns, lane_count, destinations),
            device.upload(layout.VEHICLE.zeros(self.slots)),
            device.upload(layout.QUEUE.zeros(lane_count)),
            device.upload(layout.TICKET.zeros(int(tables.junctions["capacity"].sum()))),
            device.upload(np.zeros(self._junctions, np.int32)),
        )
        self._junction_claims, self._entry_claims = unclaimed(device, self._junctions), unclaimed(device, self._entries)
        self._before, self._after = (device.empty(self.slots * layout.MOTION.dtype.itemsize) for _ in range(2))
        self._device = device
        self._kernels = device.program(*_SOURCES, structs=[*layout.STRUCTS, _SETUP], constants=layout.CONSTANTS)
        self._kernels["place"](lane_count, *self._map, device.upload(starts), self._after)
        exchange.publish(self, "traffic.motion", self._after)

    def step(self, tick: int) -> None:
        self._device.copy(self._after, self._before)
        claims = (self._junction_claims, self._entry_claims)
        self._kernels["drive"](self.slots, *self._map, tick, self._before, self._after, *claims)
        self._kernels["grant"](self._junctions, *self._map, self._after, self._junction_claims)
        self._kernels["enter"](self._entries, *self._map, self._after, self._entry_claims)

    def sample(self, fraction: float, rows: Buffer) -> None:
        self._kernels["pose"](self.slots, *self._map, fraction, self._before, self._after, rows)


SYSTEM = System(settings.SYSTEM, Traffic)
