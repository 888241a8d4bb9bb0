"""Choosing the centre of the pavements that new people walk on."""

from collections.abc import Sequence

import numpy as np
import shapely

from ..roads import polyline
from ..roads.lines import Lines
from ..streets import Road

_SAMPLES_A_REACH = 30  # Points along a road, for each length of the people's reach.
_CELLS_A_REACH = 6
_MOST_CANDIDATES = 500
_BUSY_ENOUGH = 0.75  # The share of the busiest place's pavement at which the middle of the scene will do.


def near_roads(roads: Sequence[Road], place: np.ndarray, reach: float) -> np.ndarray:
    """Return the place in plan if a road is well within reach of it, and otherwise the nearest point on a road."""
    lines = shapely.multilinestrings(_lines_of(roads).shapes())
    way = shapely.shortest_line(lines, shapely.Point(place[:2]))
    return place[:2] if way.length < reach / 2 else np.array(way.coords[0][:2])


def busiest_place(roads: Sequence[Road], middle: np.ndarray, reach: float) -> np.ndarray:
    """Return the place in plan with the most road near it. The scene's `middle` is kept if it has nearly as much."""
    lines = _lines_of(roads).even(reach / _SAMPLES_A_REACH)
    points = lines.points[:, :2]
    metres = lines.each(lines.lengths / lines.counts)

    def road_near(place: np.ndarray) -> float:
        nearness = np.maximum(1 - polyline.norm(points - place) / reach, 0)
        return float((metres * nearness).sum())

    # One point of each of the cells with the most road is tried.
    cells = np.floor(points / reach * _CELLS_A_REACH)
    _, firsts, cell_of = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    fullest = np.argsort(-np.bincount(cell_of.ravel(), metres), kind="stable")[:_MOST_CANDIDATES]
    busiest = max(points[firsts[fullest]], key=road_near)
    return middle[:2] if road_near(middle[:2]) >= _BUSY_ENOUGH * road_near(busiest) else busiest


def _lines_of(roads: Sequence[Road]) -> Lines:
    return Lines.of([np.array(road.points) for road in roads])
