"""The user's direction on the device: its buffers, and what it adds to a tick."""

import hashlib
from pathlib import Path

import numpy as np

from ...cache.checkpoint import Carried
from ...compute.device import Buffer, Device, Kernel
from ...directing.looped import LoopedHero
from ...directing.report import Cast, Outcome, judge, write_report
from ...errors import ThrongError
from ...roads.holds import Stage, milliseconds
from ...world import World
from ..layout import QUEUE
from ..prepare import Prepared
from ..routes import Routes
from ..settings import Settings, heroes_of
from . import layout
from .boxes import Boxes, find_boxes, track_count
from .chases import set_deadlines
from .heroes import Times, cast_heroes
from .keys import KeyTable, keys_of
from .layout import NEVER, ROWS, SIGNAL_SIGHT, WATCHED
from .open_ends import OpenEnd, inland_ends, watched_ends
from .rates import entry_rates
from .signals import Signals
from .tolls import Shutting, Tolls, closed_roads
from .zone_ways import close_taken_zones

LONGEST = 500_000.0  # Seconds, so that milliseconds fit a word.
_AFTER_MARKS = 600.0  # Seconds for which a late hero is still looked for.


def direct(device: Device, world: World, prepared: Prepared, settings: Settings) -> "Direction | None":
    """None if there is nothing to heed."""
    ends, boxes = watched_ends(prepared.network, world.view, float(prepared.sizes["length"][-1])), None
    if world.obstacles and len((found := find_boxes(device, world.obstacles, prepared)).passes):
        boxes = found
        close_taken_zones(prepared, boxes.passes, boxes.first_passes)
    varies = any(len(keys_of(own)) > 1 for own in settings.demand_tracks)
    if (
        varies
        or ends
        or boxes
        or heroes_of(world)
        or any(map(np.any, [*settings.closures.values(), *settings.holds.values()]))
    ):
        return Direction(device, world, prepared, settings, ends, boxes)
    return None


def write_direction(frames: Path, prepared: Prepared, direction: "Direction | None") -> None:
    heroes = direction.judged() if direction else ([], [])
    write_report(frames, *heroes, heeds_view=bool(inland_ends(prepared.network)))


class Direction:
    def __init__(
        self,
        device: Device,
        world: World,
        prepared: Prepared,
        settings: Settings,
        ends: list[OpenEnd],
        boxes: Boxes | None,
    ) -> None:
        if world.seconds > LONGEST:
            raise ThrongError(f"Directed traffic can be baked for at most {LONGEST:,.0f} s, not {world.seconds:,.0f}.")
        fixed, network, keys = prepared.fixed, prepared.network, KeyTable()
        self._device, self._heroes, self._slots = device, heroes_of(world), prepared.slots
        end = milliseconds(world.seconds + 2 * SIGNAL_SIGHT)
        self._times = times = Times(-milliseconds(world.warm_up), end, milliseconds(settings.tick))
        self._lap = next((hero.lap for hero in self._heroes if isinstance(hero, LoopedHero)), 0.0)
        signals = Signals(network, settings.holds, times.start, times.end, self._lap)
        ways_in = set(network.edge_lanes(leaving=False)) - {own.lane for own in ends if not own.is_exit}
        cast = cast_heroes(self._heroes, prepared, signals, times, sorted(ways_in))
        self.held, self._heroes = signals.held, cast.heroes
        if boxes:
            set_deadlines(boxes, prepared, signals)
        script = layout.SCRIPT.one(
            first_frame=-times.start,
            first_hero=prepared.slots - len(self._heroes),
            heroes=len(self._heroes),
            steps=len(cast.steps),
            first_zone_track=len(fixed["tracks"]),
            has_boxes=bool(boxes),
        )
        if settings.flow is None:
            script["count"] = keys.add(settings.count)
        watched, junction_stages = ROWS.zeros(2 * len(fixed["lanes"])), ROWS.zeros(len(fixed["junctions"]))
        stages: list[Stage] = []
        for own in ends:
            watched[2 * own.lane + own.is_exit] = keys.add(own.watched)
        for junction, held in self.held.items():
            junction_stages[junction] = len(stages), len(held)
            stages += held
        shuttings = closed_roads(network, settings.closures) + (boxes.blocked if boxes else [])
        shuttings += [Shutting(-NEVER, own.free_from, WATCHED, own.lane) for own in ends if own.is_exit]
        self._tolls = Tolls(fixed, shuttings)
        self._epoch = self._tolls.epoch(times.start)
        tolls, open_turns = self._tolls.at(times.start)
        on_lanes = tolls[: len(fixed["lanes"])]
        self.starts = prepared.starts_off((on_lanes["shut"] > 0) | on_lanes["cost"]["value"].any(axis=1))
        tables = {
            "script": script,
            "entry_rates": entry_rates(prepared, settings, keys),
            "keys": keys.table(),
            "watched": watched,
            "junction_stages": junction_stages,
            "stages": np.array(list(map(tuple, stages)), layout.STAGE.dtype),
            "tolls": tolls,
            "passes": boxes.passes if boxes else layout.PASS.zeros(0),
            "first_passes": boxes.first_passes
            if boxes
            else np.zeros(track_count(prepared) * layout.BOX_SIZES + 1, np.int32),
            "extents": boxes.extents if boxes else layout.EXTENT.zeros(0),
            **{name: getattr(cast, name) for name in ("roles", "steps", "paces")},
        }
        counts = {"clock": 1, "acts": len(self._heroes), "stamps": len(tolls), "detours": prepared.slots}
        tables |= {name: layout.CHANGING[name].zeros(count) for name, count in counts.items()}
        self.buffers = {name: device.upload(table) for name, table in tables.items()}
        self.open_turns = device.upload(open_turns)  # For routes.
        self._no_queues = device.upload(QUEUE.zeros(len(fixed["lanes"])))
        # What a checkpoint's key would miss: the view, and timetables that look past the bake's end.
        decided = (tables["keys"], cast.steps, cast.roles[["sets_off", "paced_to"]].tolist(), shuttings)
        self._facts = hashlib.sha256(
            repr([own.tobytes() if isinstance(own, np.ndarray) else own for own in decided]).encode()
        )

        last = max(
            (time or 0 for hero in self._heroes for mark in hero.marks for time in (mark.at, mark.until)), default=0
        )
        self._first_logged = -times.start // times.tick
        self._logged = int(min(last + _AFTER_MARKS, world.seconds) / settings.tick) + 3
        self._spots = device.upload(np.full((self._logged, len(self._heroes), 2), np.nan, np.float32))
        self._tick = 0

    def before_tick(
        self, kernels: dict[str, Kernel], whole: list[Buffer], routes: Routes, tick: int, motions: Buffer
    ) -> None:
        kernels["cue"](1, *whole, tick)
        before = self._epoch
        self.resume(tick)
        if self._epoch != before:
            for buffer, table in zip(
                (self.buffers["tolls"], self.open_turns), self._tolls.at(self._epoch), strict=True
            ):
                self._device.write(buffer, table)
            routes.start_again(self._no_queues)
            kernels["replan"](self._slots, *whole, tick, motions)
        if self._lap:
            kernels["bring_on"](1, *whole, motions)
        kernels["prompt"](len(self._heroes), *whole, motions)

    def after_tick(self, kernels: dict[str, Kernel], whole: list[Buffer], before: Buffer, after: Buffer) -> None:
        if 0 <= (row := self._tick - self._first_logged) < self._logged - 1:
            kernels["log_heroes"](len(self._heroes), *whole, row, before, after, self._spots)

    def carried(self, routes: Routes) -> Carried:
        buffers = {name: self.buffers[name] for name in (*layout.CHANGING, "tolls")}
        buffers |= {"open_turns": self.open_turns, "free_costs": routes.free}
        return Carried(buffers, {"spots": self._spots}, (self._facts.hexdigest(),))

    def resume(self, tick: int) -> None:
        self._tick, self._epoch = tick, self._tolls.epoch(self._times.start + tick * self._times.tick)

    def judged(self) -> tuple[list[Cast], list[Outcome]]:
        heroes, rows = self._heroes, min(self._tick - self._first_logged + 2, self._logged)
        spots = self._device.download(self._spots, np.float32, rows * len(heroes) * 2).reshape(rows, len(heroes), 2)
        times = (self._times.start + (self._first_logged + np.arange(rows)) * self._times.tick) / 1000
        cast = [Cast(hero.name, slot) for slot, hero in enumerate(heroes, self._slots - len(heroes))]
        return cast, [own for n, hero in enumerate(heroes) for own in judge(hero, times, spots[:, n].astype(float))]
