"""Ant colonies on the device: their buffers, and the kernels that make a tick."""

import hashlib
import math
from pathlib import Path

import numpy as np

from ..cache.checkpoint import Carried
from ..compute.claim import UNCLAIMED, unclaimed
from ..compute.device import Argument, Buffer, Device
from ..compute.pages import Now, Pages
from ..compute.rota import Rota
from ..errors import ThrongError
from ..exchange import Exchange
from ..registry import System
from ..tracks import Clock, until
from ..world import Population, World, digest, rebuilt
from . import layout, settings, terrain
from .ants import Ants
from .cliffs import cliffs_of
from .frames import ROW
from .land import Land
from .programs import build
from .results import write_piles, write_statistics
from .scent_maps import ScentMaps
from .score import Score
from .settings import BEHAVIOURS, TICKS_A_SECOND, Settings

_OWNERS_EVERY = 3 * TICKS_A_SECOND


class Colonies:
    row = ROW

    def __init__(self, device: Device, world: World, population: Population, exchange: Exchange) -> None:
        self._device, self.settings = device, rebuilt(Settings, population.settings)
        chosen, self.clock = self.settings, Clock(world, TICKS_A_SECOND, self.settings.use_warm_up)
        self.channels, self._fps = chosen.channels, world.fps
        ground, frame = terrain.survey(chosen)
        self.frame = frame
        colonies = len({place.colony for place in chosen.places if place.role == settings.NEST})
        _check_room(device, frame, colonies * len(self.channels))
        heights = terrain.heights_of(frame, ground)
        self.score = score = Score(chosen, frame, heights, world.seed, self.clock.ticks)
        self.period, self.slots = self.clock.period, score.slots
        self._pages = Pages(device, score.page, len(self.clock.ticks))

        options = {name: name in chosen.behaviours for name in BEHAVIOURS}
        options["recognition"] &= colonies > 1
        options["presence"] = options["tandem"] or options["recognition"]
        options["jobs"] = options["roles"] or any(map(np.any, (chosen.defenders, chosen.workers, chosen.scouts)))
        options["storeys"] = frame.storeys > 1
        options["hills"] = bool(heights.max() > 0)
        cliffs = cliffs_of(frame, heights, ground)
        options["cliffs"], self._cliffs = bool(len(cliffs)), device.upload(cliffs)
        self._nests_move = any(place.role == settings.NEST and len(place.poses) > 12 for place in score.places)
        self._rota = rota = Rota(device)
        self._options, self._kernels = options, build(device, options, self.channels, rota)
        self.land = Land(device, self._kernels, frame, heights, score, len(self.clock.ticks))

        self.scents = device.zeros(8 * frame.cells * colonies * len(self.channels))
        self.live, self._plans = (device.zeros(4 * frame.tiles * colonies) for _ in range(2))
        self.ants = ants = Ants(
            device, self._kernels, self.slots, frame.tiles, colonies, options["presence"], rota.chunks
        )
        self._presence = device.zeros(frame.cells * options["presence"])
        self._moods = device.zeros(layout.MOOD.dtype.itemsize * colonies)
        self._crumbs = unclaimed(device, len(score.places) * layout.CRUMBS_A_TICK)
        self._offers = unclaimed(device, 2 * ants.stride * options["tandem"])
        self.tallies = device.zeros(layout.TALLY.dtype.itemsize * colonies * (len(self.clock.ticks) + 1))
        self._numbers = device.upload(np.array(score.colonies, np.int32))
        self._maps = ScentMaps(device, frame, ground, world.fps, self._show_scents) if chosen.keep_scents else None

        self.now = now = self._pages.turn_to(0)
        self.land.paint(now)
        self.land.check(now)
        hatched = (device.upload(score.nestings), self.land.cells, ants.stances[1], ants.minds, ants.traits)
        self._kernels["start"](ants.stride, *now.arguments, *hatched)
        device.copy(ants.stances[1], ants.stances[0])

    def connect(self) -> None:
        pass

    def step(self, tick: int) -> None:
        if (step := tick - self.clock.start) < 0:
            return
        before = self.now
        self.now = now = self._pages.turn_to(step)
        kernels, land, ants = self._kernels, self.land, self.ants
        if step % layout.REORDER_EVERY == 0:
            ants.reorder(now)
            self._device.clear(self._presence)
            self._device.clear(self._offers, UNCLAIMED)
        ants.turn_over()
        if self._nests_move:
            ants.follow_nests(now, before.values["places"])
        land.paint(now)
        self._spread(now)
        shared = (self.scents, self.live, self._presence)
        walked = [land.cells, land.heights, self._cliffs, land.left, ants.stances[0], ants.signs[0], ants.minds]
        walked += [ants.traits, ants.stances[1], ants.signs[1], ants.marks]
        walked += [self._moods, self._offers, land.tiles, *shared]
        self._share("walk", self.slots, *walked)
        self._share("attend", self.slots, *walked, self._crumbs, self.tallies, ants.spans)
        self._share("mark", self.slots, ants.borders, ants.spans, ants.marks, ants.stances[1], ants.minds, *shared)
        kernels["grant"](len(self.score.places), *now.arguments, self._crumbs, land.left, land.history, ants.minds)
        counted = (int(self._options["jobs"]), ants.minds, ants.traits, self.tallies)
        self._share("tally", math.ceil(self.slots / layout.TALLY_SLOTS), *counted)

    def _share(self, kernel: str, count: int, *arguments: Argument) -> None:
        """`count` is of a graphics card's work-items."""
        self._rota.run(self._kernels[kernel], count, *self.now.arguments, *arguments)

    def _spread(self, now: Now) -> None:
        kernels, land, frame, colonies = self._kernels, self.land, self.frame, len(self.score.colonies)
        if now.values["tick"]["due"] or self.settings.behaviours:
            planned = (land.tiles, self.live, self._plans, self.tallies, self._moods)
            self._share("plan", frame.tiles * colonies, self.ants.borders, *planned)
        if now.values["tick"]["due"]:
            spread = (land.cells, self._plans, self.scents, self.live, self.tallies)
            self._share("spread", frame.blocks * colonies, self.ants.borders, *spread)
        if self._options["recognition"] and now.values["tick"]["tick"] % _OWNERS_EVERY == 0:
            kernels["find_owners"](frame.blocks, *now.arguments, self.scents, self.live, land.cells)

    def _show_scents(self, pixels: Buffer) -> None:
        self._kernels["show_scents"](self.frame.blocks, *self.now.arguments, self.scents, self._numbers, pixels)

    def sample(self, fraction: float, rows: Buffer) -> None:
        place = (*map(float, self.frame.corner), float(self.frame.cell))
        ants = (*self.ants.stances, self.ants.minds, self.ants.traits, self._numbers)
        ground = (self.land.heights, self._cliffs, int(self._options["cliffs"]))
        count = math.ceil(self.slots / self._device.lanes)
        self._kernels["pose"](count, *self.now.arguments, fraction, *place, *ground, *ants, rows)

    def sample_fields(self, frames: Path, number: int) -> None:
        if self._maps:
            self._maps.sample(frames, number)

    def carried(self) -> Carried:
        ants, land = self.ants, self.land
        twice = {
            f"{name} {side}": own[side]
            for name, own in (("stances", ants.stances), ("signs", ants.signs))
            for side in (0, 1)
        }
        theirs = {"minds": ants.minds, "traits": ants.traits, "presence": self._presence, "offers": self._offers}
        ground = {"cells": land.cells, "tiles": land.tiles, "left": land.left, "scents": self.scents, "live": self.live}
        buffers, logs = (
            twice | theirs | ground | {"moods": self._moods},
            {"tallies": self.tallies, "history": land.history},
        )
        spans = hashlib.sha256(b"".join(own.spans.tobytes() for own in self.score.footprints)).hexdigest()
        poses = [own.pose.tolist() for own in self.score.footprints]
        return Carried(buffers, logs, (spans, digest([poses, self._options, self.score.intervals])))

    def settings_until(self, tick: int) -> object:
        return until(self.settings, self.clock.read_by(tick))

    def resume(self, tick: int) -> None:
        self.now = self._pages.turn_to(tick - self.clock.start)
        self.land.note_painted(self.now.values["places"])

    def history(self) -> np.ndarray:
        """[step, colony]: the tallies so far."""
        shape = (int(self.now.values["tick"]["tick"]) + 2, len(self.score.colonies))
        return self._device.download(self.tallies, layout.TALLY.dtype, math.prod(shape)).reshape(shape)[1:]

    def write_extras(self, frames: Path) -> None:
        if self._maps:
            self._maps.close()
        tallies = self.history()
        shape, ticks = (len(tallies), len(self.score.places)), self.clock.ticks[: len(tallies)]
        left = self._device.download(self.land.history, np.uint32, math.prod(shape)).reshape(shape)
        write_statistics(frames, tallies, ticks, self.score.colonies)
        write_piles(
            frames,
            self.score,
            self.frame,
            self._device.download(self.land.heights, np.float32, self.frame.cells),
            left,
            ticks,
            self._fps,
        )


def _check_room(device: Device, frame: terrain.Frame, planes: int) -> None:
    """Kernels count scent cells in 32 bits."""
    own, buffer = device.queue.device, 8 * frame.cells * planes
    needed = buffer + 40 * frame.cells
    if buffer > min(own.max_mem_alloc_size, 1 << 33) or needed > own.global_mem_size * 0.8:
        raise ThrongError(
            f"The ants' grid of {frame.width:,} by {frame.height:,} cells needs {needed >> 20:,} MB, which is too much "
            f"for {device.name}: make the ants larger, their ground smaller or the colonies fewer."
        )


SYSTEM = System(settings.SYSTEM, Colonies)
