"""Everything that the crowd kernels read, worked out before the first tick."""

from dataclasses import dataclass

import numpy as np

from ..compute.device import Buffer, Device
from ..errors import ThrongError
from ..roads.crossings import CROSSING
from ..world import World
from .directing import Directing, lay_directing
from .fields import solve_ways
from .goals import lay_goals, some_of
from .layout import SETUP, SPOT_ROOM, TILE, TWIN, UNREACHABLE
from .plan import Plan, make_plan, marked
from .raster import rasterise
from .settings import OBSTACLE, TREAD, Settings
from .storeys import find_twins, spots_at, wall_off_steps, with_storeys
from .waiting import Waiting, lay_waiting

_TOO_DENSE = 5.0  # People a square metre, which no shape of ground could hold.
_ENTRIES = 4096  # Places where more people may come, in a scene with no source.


@dataclass(frozen=True)
class Prepared:
    fixed: dict[str, np.ndarray]  # By the names in layout.FIXED, but for the squares and the ways.
    squares: Buffer
    ways: Buffer
    starts: np.ndarray
    plan: Plan
    waiting: Waiting
    directing: Directing


def prepare(device: Device, world: World, settings: Settings, sizes: np.ndarray | None) -> Prepared:
    plan = with_storeys(make_plan(world.streets, settings, sizes), marked(settings, TREAD), marked(settings, OBSTACLE))
    most, first = int(settings.counts.max()), int(settings.counts[0])
    if 0 < (area := plan.shape.area) < most / _TOO_DENSE and not settings.once:
        raise ThrongError(f"The walkable ground is {area:,.0f} m², which is too little for {most:,} people.")
    raster, waiting, draws = rasterise(device, plan), lay_waiting(plan), np.random.PCG64(world.seed)
    twins = TWIN.zeros(0)
    if len(plan.shifts) > 1:
        middles = raster.middles(np.arange(len(raster.squares)))
        wall_off_steps(plan, raster.squares, middles)
        device.write(raster.buffer, raster.squares)
        twins = find_twins(plan, raster.squares, middles)
    # Every other square each way, which puts people half a metre apart.
    every = np.arange(len(raster.squares))
    clear = (raster.squares["clearance"] > SPOT_ROOM) & (raster.squares["crossing"] < 0)
    spots = every[clear & (every % 2 == 0) & (every // TILE % 2 == 0)]
    spots = spots[twins["best"][spots] == spots] if len(twins) else spots

    goals = lay_goals(plan, raster, waiting, twins, spots, settings.places, draws)
    sources = goals.sources
    if not (settings.once and sources):
        _check_room(most, len(spots), "walkable ground holds")
    directing = lay_directing(world, settings, plan, raster, twins, spots, goals)
    fields = [*goals.squares, *directing.fields]
    ways = solve_ways(device, raster, fields, twins, directing.barriers.layouts)
    directing.cast.check_ways(device, ways, len(every))
    reachable = (
        device.download(ways, np.uint32, len(goals.squares) * len(every)).reshape(len(goals.squares), -1) >> 16
        != UNREACHABLE
    )
    served = reachable.sum(axis=0) >= (1 if sources else 2)
    for place, squares in sources:
        if not served[squares].any():
            raise ThrongError(
                f'No goal can be reached on foot from the source "{place.name}", or it is too small to stand in.'
            )
    births = np.unique(np.concatenate([spots[:0], *(squares[served[squares]] for _, squares in sources)]))
    room = births if settings.once and sources else spots[served[spots]]
    where, room = "sources hold" if room is births else "walkable ground holds", directing.free(room, raster)
    _check_room(first, len(room), where)
    starts = some_of(room, first, draws)
    if most > settings.counts.min():
        starts = starts[np.argsort(draws.random_raw(first), kind="stable")]  # The last are the first to go.
        births = births if sources else some_of(room, _ENTRIES, draws)

    setup = SETUP.one(
        seed=world.seed,
        dt=settings.tick,
        slots=most + len(directing.cast.heroes),
        speed=settings.speed,
        variety=settings.variety,
        time_gap=settings.time_gap,
        stop_share=settings.stop_share,
        west=raster.corner[0],
        south=raster.corner[1],
        columns=raster.table.shape[1],
        rows=raster.table.shape[0],
        squares=len(every),
        goals=len(goals.squares),
        births=0 if settings.once else len(births),
        has_storeys=len(twins) > 0,
        has_traffic=sizes is not None,
    )
    fixed = {
        "setup": setup,
        "tiles": raster.table,
        "twins": twins,
        "goals": np.concatenate([goals.table, directing.goals]),
        "births": spots_at(plan, raster.middles(births)),
        "crossings": np.concatenate([CROSSING.zeros(0), *(crossing.row for crossing in plan.crossings)]),
        "kerbs": waiting.kerbs,
        "zones": waiting.zones,
        "cells": waiting.cells,
    }
    # The slots that are empty at first need some place on the ground too.
    placed = spots_at(plan, raster.middles(np.append(starts, spots[:1].repeat(most - first))))
    placed = np.concatenate([placed, directing.cast.starts])
    return Prepared(fixed | directing.buffers(births), raster.buffer, ways, placed, plan, waiting, directing)


def _check_room(count: int, most: int, where: str) -> None:
    if count > most:
        raise ThrongError(f"The {where} at most {most:,} people, not {count:,}.")
