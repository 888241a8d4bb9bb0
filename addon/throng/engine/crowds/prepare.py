"""Everything that the crowd kernels read, worked out before the first tick."""

from dataclasses import dataclass

import numpy as np
import shapely
import shapely.affinity

from ..compute.device import Buffer, Device
from ..errors import ThrongError
from ..roads.crossings import CROSSING
from ..world import World
from . import faces
from .fields import solve_ways
from .layout import CELL, GOAL, SETUP, THIN, TILE, TWIN, UNREACHABLE
from .plan import Plan, make_plan, marked
from .raster import Raster, rasterise
from .settings import GOAL as GOAL_ROLE
from .settings import MAX_GOALS, OBSTACLE, SOURCE, TREAD, Place, Settings
from .storeys import find_twins, joined_islands, spots_at, wall_off_steps, with_storeys
from .waiting import Waiting, lay_waiting

_ERRANDS = 8  # Made-up goals, for people who have none of the user's to go between.
_SPOTS_AN_ERRAND = 5000
_LEAST_ISLAND = 200  # Spots. Nobody is put on less.
_TOO_DENSE = 5.0  # People a square metre, which no shape of ground could hold.
_ROOM = 0.21  # From where a person starts to a wall.


@dataclass(frozen=True)
class Prepared:
    fixed: dict[str, np.ndarray]  # By the names in layout.FIXED, but for the squares and the ways.
    squares: Buffer
    ways: Buffer
    starts: np.ndarray
    plan: Plan
    waiting: Waiting


def prepare(device: Device, world: World, settings: Settings, sizes: np.ndarray | None) -> Prepared:
    plan = with_storeys(make_plan(world.streets, settings, sizes), marked(settings, TREAD), marked(settings, OBSTACLE))
    if 0 < (area := plan.shape.area) < settings.count / _TOO_DENSE and not settings.once:
        raise ThrongError(f"The walkable ground is {area:,.0f} m², which is too little for {settings.count:,} people.")
    raster, waiting, draws = rasterise(device, plan), lay_waiting(plan), np.random.PCG64(world.seed)
    twins = TWIN.zeros(0)
    if len(plan.shifts) > 1:
        middles = raster.middles(np.arange(len(raster.squares)))
        wall_off_steps(plan, raster.squares, middles)
        device.write(raster.buffer, raster.squares)
        twins = find_twins(plan, raster.squares, middles)
    # Every other square each way, which puts people half a metre apart.
    every, clear = (
        np.arange(len(raster.squares)),
        (raster.squares["clearance"] > _ROOM) & (raster.squares["crossing"] < 0),
    )
    spots = every[clear & (every % 2 == 0) & (every // TILE % 2 == 0)]
    spots = spots[twins["best"][spots] == spots] if len(twins) else spots

    def some(squares: np.ndarray, count: int) -> np.ndarray:
        """Raw PCG64 output is the same in every numpy release, unlike its distributions."""
        return np.sort(squares[np.argsort(draws.random_raw(len(squares)), kind="stable")[:count]])

    sources = [
        (place, np.intersect1d(_squares(plan, raster, place), spots))
        for place in settings.places
        if place.role == SOURCE
    ]
    targets = [_squares(plan, raster, place) for place in settings.places if place.role == GOAL_ROLE]
    goals = [(CELL, bool(sources), -1)] * len(targets)
    if len(targets) + len(waiting.stops) > MAX_GOALS:
        raise ThrongError(f"People may have at most {MAX_GOALS} goals and waiting areas, so join some goals into one.")
    if len(targets) < (1 if sources else 2):
        parts = [raster.inside(part) for part in shapely.get_parts(plan.shape)]
        parts = joined_islands(parts, twins) if len(twins) else parts
        islands = [np.intersect1d(part, spots, assume_unique=True) for part in parts]
        islands = [own for own in islands if len(own) >= min(_LEAST_ISLAND, max(map(len, islands)))]
        targets += [
            np.concatenate([some(own, 1 + len(own) // _SPOTS_AN_ERRAND) for own in islands]) for _ in range(_ERRANDS)
        ]
        goals += [(2.0, False, -1)] * _ERRANDS
    for zone in waiting.stops:
        cells = waiting.cells[waiting.zones["first_cell"][zone] :][: waiting.zones["cells"][zone]]
        targets.append(raster.inside(shapely.multipoints(np.column_stack([cells["x"], cells["y"]])).buffer(0.3)))
        goals.append((2.0, False, zone))
    if not (settings.once and sources):
        _check_room(settings.count, len(spots), "walkable ground holds")
    ways = solve_ways(device, raster, targets, twins)
    reachable = device.download(ways, np.uint32, len(goals) * len(every)).reshape(len(goals), -1) >> 16 != UNREACHABLE
    served = reachable.sum(axis=0) >= (1 if sources else 2)
    for place, squares in sources:
        if not served[squares].any():
            raise ThrongError(
                f'No goal can be reached on foot from the source "{place.name}", or it is too small to stand in.'
            )
    births = np.unique(np.concatenate([spots[:0], *(squares[served[squares]] for _, squares in sources)]))
    room = births if settings.once and sources else spots[served[spots]]
    _check_room(settings.count, len(room), "sources hold" if room is births else "walkable ground holds")

    setup = SETUP.one(
        seed=world.seed,
        dt=settings.tick,
        slots=settings.count,
        speed=settings.speed,
        variety=settings.variety,
        time_gap=settings.time_gap,
        stop_share=settings.stop_share,
        west=raster.corner[0],
        south=raster.corner[1],
        columns=raster.table.shape[1],
        rows=raster.table.shape[0],
        squares=len(every),
        goals=len(goals),
        births=0 if settings.once else len(births),
        has_storeys=len(twins) > 0,
        has_traffic=sizes is not None,
    )
    fixed = {
        "setup": setup,
        "tiles": raster.table,
        "twins": twins,
        "goals": np.array(goals, GOAL.dtype),
        "births": spots_at(plan, raster.middles(births)),
        "crossings": np.concatenate([CROSSING.zeros(0), *(crossing.row for crossing in plan.crossings)]),
        "kerbs": waiting.kerbs,
        "zones": waiting.zones,
        "cells": waiting.cells,
    }
    return Prepared(
        fixed, raster.buffer, ways, spots_at(plan, raster.middles(some(room, settings.count))), plan, waiting
    )


def _check_room(count: int, most: int, where: str) -> None:
    if count > most:
        raise ThrongError(f"The {where} at most {most:,} people, not {count:,}.")


def _squares(plan: Plan, raster: Raster, place: Place) -> np.ndarray:
    """Among storeys, it is on the ground that is nearest its own height."""
    own = faces.from_triangles(place.triangles)
    shape = faces.joined(own, CELL / 2)
    squares = np.concatenate([raster.inside(shapely.affinity.translate(shape, shift)) for shift in plan.shifts])
    squares = squares[raster.squares["clearance"][squares] > THIN]
    if len(plan.shifts) > 1 and len(squares):
        heights = raster.squares["z"][squares]
        gaps = np.abs(heights - heights.clip(own[..., 2].min(), own[..., 2].max()))
        squares = squares[gaps < gaps.min() + faces.HEAD_ROOM / 2]
    if not len(squares):
        raise ThrongError(f'The {place.role} "{place.name}" is not on walkable ground.')
    return squares
