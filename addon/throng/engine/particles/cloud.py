"""All of a scene's particles, in one grid and one dispatch."""

import hashlib
from functools import partial

import numpy as np

from ..cache.checkpoint import Carried
from ..compute import grid
from ..compute.device import Argument, Buffer, Device
from ..compute.pages import Now, Pages
from ..compute.scan import Scan
from ..errors import ThrongError
from ..tracks import Clock
from ..world import World
from . import frames, layout
from .claims import Claims
from .heaviest import Heaviest
from .neighbours import Neighbours
from .score import Score
from .settings import MAX_CLUSTERS, Kind, Mode
from .state import State, refitted

_BASE = (
    "common/maths.cl",
    "common/random.cl",
    "common/now.cl",
    "common/vectors.cl",
    "common/tree.cl",
    "particles/base.cl",
)
_MOTION = tuple(f"particles/{name}.cl" for name in ("sweep", "draw", "forces", "heaviest", "emit", "move"))
_SEARCHES = ("common/wide.cl", grid.SOURCE, "particles/neighbours.cl", "particles/claims.cl")


class Cloud:
    """A tick settles who claims whom where the particles are, and then finds where they will be at the next."""

    def __init__(self, device: Device, world: World) -> None:
        clusters, space = self.clusters, self.space = frames.clusters_of(world)
        if len(clusters) > MAX_CLUSTERS:
            raise ThrongError(f"This scene has {len(clusters)} particle populations, and the most is {MAX_CLUSTERS}.")
        self._device, self.clock = device, Clock(world, space.ticks_a_second, space.use_warm_up)
        self.score = Score(clusters, space, world.seed, self.clock.ticks)
        self._pages = Pages(device, self.score.page, len(self.clock.ticks))
        self.state = state = State(device, int(self.score.births.slots.sum()))

        cells = grid.Grid(device, state.slots)
        build = partial(device.program, *_BASE, structs=layout.STRUCTS, constants=layout.CONSTANTS)
        kernels = build(*_MOTION) | build(*_SEARCHES, constants=layout.CONSTANTS | cells.constants)
        self._kernels, self._geometry = kernels, [device.upload(table) for table in self.score.geometry.tables()]
        flocking = any(force.kind == Kind.FLOCK for force in space.forces)
        self.neighbours = Neighbours(device, kernels, state, cells, flocking, space.show_density)
        self._claims = Claims(device, kernels, state, self.neighbours, bool(np.max(space.mode) >= Mode.BONDED))
        self._heaviest = Heaviest(device, kernels, state)
        self._free, self._scan = device.empty(4 * (state.slots + 1)), Scan(device, state.slots + 1)
        self.unborn = device.zeros(4 * len(clusters))

        options = frames.options(clusters, space)
        self.row = frames.row(clusters, space, state.slots, len(self.clock.ticks))
        constants = layout.CONSTANTS | {f"WITH_{name.upper()}": int(value) for name, value in options.items()}
        self._pose = build("particles/pose.cl", structs=(*layout.STRUCTS, self.row), constants=constants)["pose"]
        self._shown = device.upload(np.full(state.slots * options["snaps"], -1, layout.SHOWN.dtype))

    def step(self, tick: int) -> None:
        if tick < self.clock.start:
            return
        self.now = now = self._pages.turn_to(tick - self.clock.start)
        state, kernels = self.state, self._kernels
        forces = now.values["forces"]
        kinds = np.where(forces["strength"] != 0, forces["kind"], 0)
        if now.values["clusters"]["births"].any():
            self._emit(now)
        kernels["arrive"](state.slots, *now.arguments, state.motions, state.bodies, self.neighbours.grid.buckets)
        if Kind.HEAVIEST in kinds:
            self._heaviest.find(now)
        self._claims.init(now)
        if now.values["tick"]["mode"] != Mode.OFF or Kind.FLOCK in kinds or self.space.show_density:
            self.neighbours.hash(now)
        for force in np.flatnonzero(kinds == Kind.FLOCK).tolist():
            self.neighbours.flock(now, force)
        moved: list[Argument] = [*now.arguments, *self._geometry, state.bodies]
        if kinds.any():
            kernels["push"](state.slots, *moved, self._heaviest.bodies, state.motions)
        self._claims.resolve(now)
        kernels["move"](state.slots, *moved, state.looks, state.motions)

    def pose(self, number: int, fraction: float, rows: Buffer) -> None:
        """The rows of the particles that this cluster emitted, whichever they now belong to."""
        own, births = self.state, self.score.births
        shown = (own.bodies, own.motions, own.roots, own.swallows, own.masses, own.looks, self.neighbours.counts)
        first, slots = int(births.first[number]), int(births.slots[number])
        self._pose(slots, *self.now.arguments, first, fraction, *shown, self._shown, rows)

    def carried(self) -> Carried:
        """A longer bake may have more slots, and may size an emitter's faces by a later pose."""
        slots, drawn = self.score.births.slots, hashlib.sha256()
        for table in self.score.geometry.tables():
            drawn.update(table.tobytes())
        by_slot = {name: own for name, own in vars(self.state).items() if isinstance(own, Buffer)}
        by_slot |= {"neighbours": self.neighbours.counts} if self.space.show_density else {}
        by_slot |= {"shown": self._shown} if "snaps" in self.row.fields else {}
        buffers = {"unborn": self.unborn, "slots": self._device.upload(slots.astype(np.int64))}
        refit = partial(refitted, self._device, by_slot, slots)
        return Carried(buffers, by_slot, (self.score.quantum, drawn.hexdigest()), refit)

    def resume(self, tick: int) -> None:
        self.now = self._pages.turn_to(tick - self.clock.start)

    def check(self) -> None:
        """Raises if a tick had been refused by the call before this."""
        if refusal := self.neighbours.refusal():
            pairs, seconds = refusal[0], self.clock.ticks[refusal[1]] / self.space.ticks_a_second
            raise ThrongError(
                f"At {seconds:.2f} s each particle has so many others within reach that one tick would compare "
                f"{pairs / 1e9:,.0f} billion pairs, and the most is {layout.MAX_WORK // 10**9} billion: "
                f"lower {self._radii(refusal[1])}, or spread the particles out."
            )

    def _radii(self, step: int) -> str:
        (values,) = self.score.page(np.array([step]))
        names = ["the absorb radius or the capture growth"] * int(values["tick"]["mode"] != Mode.OFF)
        names += [f'the sight of "{force.name}"' for force in self.space.forces if force.kind == Kind.FLOCK]
        return ", or ".join(names + ["the density radius"] * self.space.show_density)

    def _emit(self, now: Now) -> None:
        kernels, own = self._kernels, self.state
        kernels["flag_free"](own.slots + 1, own.bodies, self._free)
        self._scan(self._free)
        kernels["count_unborn"](len(self.clusters), *now.arguments, self._free, self.unborn)
        filled = (own.bodies, own.motions, own.masses, own.accreted, own.roots, own.looks)
        kernels["emit"](own.slots, *now.arguments, *self._geometry, self._free, *filled)
