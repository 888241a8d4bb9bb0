"""The hash stage, what is found by searching it, and the refusal of a tick that would take minutes."""

import numpy as np

from ..compute.device import Argument, Device, Kernel
from ..compute.grid import Grid
from ..compute.opencl import cl
from ..compute.pages import Now
from ..compute.trial import seconds_for_pairs
from . import layout
from .state import State


class Neighbours:
    def __init__(
        self, device: Device, kernels: dict[str, Kernel], state: State, grid: Grid, flocking: bool, density: bool
    ) -> None:
        self._device, self._kernels, self._state, self.grid = device, kernels, state, grid
        self._flocking, self._density = flocking, density
        columns = len(layout.SEEN) - 3 * (not flocking)
        self.arguments = (grid.halted, grid.starts, device.zeros(4 * columns * (state.slots + layout.LANES)))
        self.counts = device.zeros(4 * state.slots * density)
        self._work, self._refusal = device.zeros(24), np.zeros(3, np.uint64)
        self._asked: cl.Event | None = None
        # A burst or a keyed radius can take a search from no pairs to the most in one tick, unseen by the host.
        self._worst_seconds = seconds_for_pairs(device, min(state.slots**2, layout.MAX_WORK))

    def hash(self, now: Now) -> None:
        """The slots' buckets and capture radii are ready."""
        kernels, state, grid = self._kernels, self._state, self.grid
        grid.count()
        weighed = (state.slots, int(self._density), state.bodies, grid.buckets, grid.starts, self._work)
        kernels["weigh"](min(state.slots, layout.SAMPLES), *now.arguments, *weighed)
        kernels["judge"](1, *now.arguments, self._work, grid.halted)
        grid.sort(self._worst_seconds)
        kernels["gather"](state.slots, *self.arguments, int(self._flocking), grid.order, state.bodies, state.motions)
        if self._density:
            self.search("count_neighbours", now, grid.order, self.counts)

    def flock(self, now: Now, force: int) -> None:
        self.search("flock", now, force, self.grid.order, self._state.motions)

    def search(self, kernel: str, now: Now, *arguments: Argument) -> None:
        """Launch a kernel in which each particle looks at all the others within its reach."""
        arguments = (*now.arguments, *self.arguments, *arguments)
        self._kernels[kernel](self._state.slots, *arguments, worst_seconds=self._worst_seconds)

    def refusal(self) -> tuple[int, int] | None:
        """The pairs and the tick that halted the searches, as of the last call, so that the queue is not drained."""
        if self._asked:
            self._asked.wait()
        _, pairs, tick = self._refusal.tolist()
        self._asked = self._device.begin_download(self._work, self._refusal)
        return (pairs, tick) if pairs else None
