"""Measuring traffic, on every seed at once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..compute.copies import Copies
from ..compute.device import Device
from ..compute.layout import Struct
from ..roads.lanes import Carriageway
from ..roads.network import Network
from ..traffic.layout import GATE, MOTION, STRUCTS, TALLY
from ..traffic.simulation import Traffic
from .settings import DEMAND
from .squares import Squares, as_places
from .watching import SQUARES, Figures, Watch

# A lane's carriageway, or -1 within a junction; the turns from that; and the approach whose queue it is part of.
PLACE = Struct("Place", way="int", first_turn="int", turns="int", approach="int")
SEEN = Struct("Seen", agent="int", way="int", first_turn="int", turns="int")
_SOURCES = ("common/wide.cl", "comparing/squares.cl", "comparing/traffic.cl")


class TrafficWatch(Watch):
    def __init__(
        self,
        device: Device,
        traffic: Traffic,
        squares: Squares,
        origin: complex,
        network: Network,
        turns: Sequence[tuple[Carriageway, Carriageway]],
        periods: int,
    ) -> None:
        """Of the `turns`, those from one carriageway are together."""
        super().__init__(device, traffic, squares, origin)
        prepared = traffic._prepared
        lanes, entries = prepared.network.lanes, prepared.fixed["entries"]["lane"]
        numbers = {way: number for number, way in enumerate(network.carriageways)}
        places = _places(network, len(lanes), numbers, turns)
        self._by_flow, self._entries, self._approaches = (
            prepared.fixed["setup"]["by_flow"][0],
            len(entries),
            len(numbers) + 1,
        )
        self._entry_squares = squares.number_of(
            np.array([as_places(lanes[lane].points[0]) for lane in entries]) + origin
        )
        exits = np.array([numbers[way] for _, way in turns], np.uint32)
        self._tables = [*map(device.upload, (prepared.fixed["zones"], places, exits)), self._squares]
        self._joins = device.upload(places["approach"][entries])
        self._rows = device.empty(traffic.slots * traffic.row.dtype.itemsize)
        self._seen = device.upload(np.full((traffic.slots, len(SEEN.fields)), -1, np.int32))
        self._queues, self._longest = (self._sum(np.uint32, self._approaches) for _ in range(2))
        self._turned = self._sum(np.uint32, len(turns))
        self._outside, self._periods = self._sum(np.uint64, len(entries)), self._sum(np.uint64, periods)
        self._keep("after", "gates", "tallies")
        self._kernels = device.program(*_SOURCES, structs=[*STRUCTS, traffic.row, SQUARES, PLACE, SEEN])

    def look(self, period: int) -> None:
        kernels, own = self._kernels, self._simulation.carried().buffers
        self._simulation.sample(1.0, self._rows)
        sums = (self._seen, self._turned, self._queues, self._stood)
        kernels["watch_vehicles"](
            self._simulation.slots, own["vehicles"], own["after"], self._rows, *self._tables, *sums
        )
        kernels["watch_gates"](self._entries, own["gates"], self._joins, self._queues, self._outside)
        kernels["watch_queues"](self._approaches, period, self._queues, self._longest, self._periods)

    def figures(self, copies: Copies, seconds: int) -> Figures:
        """Time is summed as it passes, and shared among all who wanted to come. So a jam hides none of it."""
        tallies, gates = self._gain(copies, "tallies", TALLY), self._then_and_now(copies, "gates", GATE)
        entered, waiting = (gates[name].sum(axis=2, dtype=float) for name in ("entered", "waiting"))
        present = (self._then_and_now(copies, "after", MOTION)["agent"] >= 0).sum(axis=2)
        wanted = entered[1] + waiting[1] - entered[0] - waiting[0]
        at_entries, kept_off = self._read(copies, self._outside), tallies["samples"][:, -1]
        outside, stood = at_entries.sum(axis=1) + kept_off, self._read(copies, self._stood)
        np.add.at(stood.T, self._entry_squares, at_entries.T)
        return {
            "delay_s": (tallies["delay"][:, :-1].sum(axis=1) / 100 + outside) / np.maximum(wanted, 1),
            "trip_time_s": (tallies["samples"][:, :-1].sum(axis=1) + outside) / np.maximum(wanted, 1),
            "throughput_per_h": (entered[1] - present[1] - entered[0] + present[0]) * 3600 / seconds,
            "longest_queue": self._read(copies, self._longest).max(axis=1),
            "unserved": waiting[1] if self._by_flow else kept_off / seconds,
            "by_flow": np.full(copies.count, self._by_flow),
            DEMAND: wanted * 3600 / seconds,
            "turns": self._read(copies, self._turned) * 3600 / seconds,
            "queueing": self._read(copies, self._periods),
            "stood": stood,
        }


def _places(
    network: Network, lanes: int, numbers: dict[Carriageway, int], turns: Sequence[tuple[Carriageway, Carriageway]]
) -> np.ndarray:
    """Lanes beyond the network's own are two-stage boxes."""
    from_way = defaultdict(list)
    for number, (way, _) in enumerate(turns):
        from_way[way].append(number)
    rows = []
    for way in network.carriageways:
        # An approach goes on through a taper or a bend, so that cutting a road in two does not shorten its queue.
        own, beyond = from_way[way], network.carried_on(network.carried_on(way)[-1])
        approach = min(map(numbers.__getitem__, beyond))
        rows += [(-1 if way.is_ring else numbers[way], min(own, default=0), len(own), approach)] * len(way.lanes)
    return np.array(rows + [(-1, 0, 0, len(numbers))] * (lanes - len(rows)), PLACE.dtype)
