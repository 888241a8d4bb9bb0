"""The claim pipeline's stages after the hash: see kernels_cl/particles/claims.cl."""

from itertools import count

from ..compute.device import Device, Kernel
from ..compute.pages import Now
from . import layout
from .neighbours import Neighbours
from .settings import Mode
from .state import State


class Claims:
    def __init__(
        self, device: Device, kernels: dict[str, Kernel], state: State, neighbours: Neighbours, merging: bool
    ) -> None:
        """`merging` is whether momentum is ever shared."""
        self._device, self._kernels, self._state, self._neighbours = device, kernels, state, neighbours
        self._rounds = next(rounds for rounds in count(1) if layout.HOPS**rounds >= state.slots)
        self._events, self._impulses = device.zeros(4 * (self._rounds + 1)), device.zeros(24 * state.slots * merging)

    def init(self, now: Now) -> None:
        own = self._state
        sums = (own.swallows, own.gained)
        self._kernels["init"](own.slots, *now.arguments, own.masses, own.accreted, own.bodies, own.roots, *sums)

    def resolve(self, now: Now) -> None:
        kernels, own, rules = self._kernels, self._state, now.values["tick"]
        claimed = (own.slots, *now.arguments, self._events, own.bodies, own.roots)
        if rules["mode"] != Mode.OFF:
            self._find_roots(now)
            kernels["accumulate"](*claimed, own.masses, own.swallows, own.gained)
        if rules["mode"] in (Mode.BONDED, Mode.PERMANENT):
            kernels["pool"](*claimed, own.masses, own.gained, own.motions, self._impulses)
        taken = (own.masses, own.accreted, own.gained, self._impulses, own.looks)
        kernels["swallow"](own.slots, *now.arguments, own.roots, own.swallows, own.bodies, own.motions, *taken)
        if rules["mode"] != Mode.OFF and rules["transfer"]:
            kernels["transfer"](own.slots, self._events, own.bodies, own.roots)
        if rules["mode"] == Mode.BONDED:
            kernels["hold"](*claimed, own.swallows, own.motions)

    def _find_roots(self, now: Now) -> None:
        kernels, own = self._kernels, self._state
        searched = (*self._neighbours.arguments, self._neighbours.grid.order, own.bodies)
        self._device.clear(self._events)
        self._neighbours.search("claim", now, self._neighbours.grid.order, own.bodies)
        chunks = -(-own.slots // layout.SETTLED)
        kernels["settle"](chunks, *now.arguments, own.slots, *searched, own.roots, self._events)
        for round_ in range(self._rounds):
            kernels["flatten"](own.slots, round_, own.roots, self._events)
