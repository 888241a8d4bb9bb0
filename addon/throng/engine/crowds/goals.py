"""Where people come from and where they go, as squares of the ground."""

from typing import NamedTuple

import numpy as np
import shapely
import shapely.affinity

from .. import planar
from ..errors import ThrongError
from . import faces, layout
from .layout import CELL, THIN
from .plan import Plan
from .raster import Raster
from .settings import GOAL, MAX_GOALS, SOURCE, Place
from .storeys import joined_islands
from .waiting import Waiting

_ERRANDS = 8  # Made-up goals, for people who have none of the user's to go between.
_SPOTS_AN_ERRAND = 5000
_LEAST_ISLAND = 200  # Spots. Nobody is put on less.
_NEAR = 2.0  # Metres from an errand or a zone that count as there.


class Goals(NamedTuple):
    table: np.ndarray
    squares: list[np.ndarray]  # Of each.
    sources: list[tuple[Place, np.ndarray]]  # With the spots in each.


def lay_goals(
    plan: Plan,
    raster: Raster,
    waiting: Waiting,
    twins: np.ndarray,
    spots: np.ndarray,
    places: tuple[Place, ...],
    draws: np.random.PCG64,
) -> Goals:
    """The user's own, errands if those are too few, and the waiting areas. `spots` are where people may be put."""
    sources = [(own, np.intersect1d(_squares(plan, raster, own), spots)) for own in places if own.role == SOURCE]
    squares = [_squares(plan, raster, own) for own in places if own.role == GOAL]
    rows = [(CELL, bool(sources), -1)] * len(squares)
    if len(squares) + len(waiting.stops) > MAX_GOALS:
        raise ThrongError(f"People may have at most {MAX_GOALS} goals and waiting areas, so join some goals into one.")
    if len(squares) < (1 if sources else 2):
        islands = _islands(plan, raster, twins, spots)
        for _ in range(_ERRANDS):
            squares.append(np.concatenate([some_of(own, 1 + len(own) // _SPOTS_AN_ERRAND, draws) for own in islands]))
            rows.append((_NEAR, False, -1))
    for zone in waiting.stops:
        cells = waiting.cells[waiting.zones["first_cell"][zone] :][: waiting.zones["cells"][zone]]
        middles = shapely.multipoints(np.column_stack([cells["x"], cells["y"]]))
        squares.append(raster.inside(planar.buffer(middles, 0.3)))
        rows.append((_NEAR, False, zone))
    return Goals(np.array(rows, layout.GOAL.dtype), squares, sources)


def some_of(squares: np.ndarray, count: int, draws: np.random.PCG64) -> np.ndarray:
    """Raw PCG64 output is the same in every numpy release, unlike its distributions."""
    return np.sort(squares[np.argsort(draws.random_raw(len(squares)), kind="stable")[:count]])


def _islands(plan: Plan, raster: Raster, twins: np.ndarray, spots: np.ndarray) -> list[np.ndarray]:
    """The spots on each piece of ground that is large enough."""
    parts = [raster.inside(part) for part in shapely.get_parts(plan.shape)]
    parts = joined_islands(parts, twins) if len(twins) else parts
    islands = [np.intersect1d(part, spots, assume_unique=True) for part in parts]
    return [own for own in islands if len(own) >= min(_LEAST_ISLAND, max(map(len, islands)))]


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
