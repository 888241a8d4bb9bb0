"""Measuring people's waits, on every seed at once."""

import numpy as np

from ..compute.copies import Copies
from ..compute.device import Device
from ..crowds.layout import CROSSING_TALLY, PERSON, STRUCTS
from ..crowds.simulation import Crowd
from .squares import Squares
from .watching import SQUARES, Figures, Watch


class PeopleWatch(Watch):
    def __init__(self, device: Device, crowd: Crowd, squares: Squares, origin: complex) -> None:
        super().__init__(device, crowd, squares, origin)
        kernels = device.program("comparing/squares.cl", "comparing/people.cl", structs=[*STRUCTS, SQUARES])
        self._watch, self._trips = kernels["watch_people"], self._sum(np.uint32, crowd.slots)
        self._seen = device.upload(np.full((crowd.slots, 2), -1, np.int32))
        self._keep("after", "crossing_tallies")

    def look(self, period: int) -> None:
        self._watch(self._simulation.slots, self._buffer("after"), self._squares, self._seen, self._trips, self._stood)

    def figures(self, copies: Copies, seconds: int) -> Figures:
        """Waits are by trip, so an island that splits one does not halve it. Those who never get across count too."""
        people = self._then_and_now(copies, "after", PERSON)
        then, now = (people["waited"] * ((people["agent"] >= 0) & (people["crossing"] >= 0))).sum(axis=2, dtype=float)
        ticks = self._gain(copies, "crossing_tallies", CROSSING_TALLY)["ticks"].sum(axis=1) + now - then
        trips = np.maximum(self._read(copies, self._trips).sum(axis=1), 1)
        return {
            "people_wait_s": np.maximum(ticks, 0) * float(self._simulation.period) / trips,
            "people_stood": self._read(copies, self._stood),
        }
