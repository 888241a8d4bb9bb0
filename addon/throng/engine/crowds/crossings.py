"""Where people may cross the ground that vehicles use."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from .. import planar
from ..compute.layout import quantise
from ..roads import polyline
from ..roads.crossings import CROSSING, CROSSING_MIDDLE, CROSSING_WIDTH
from ..roads.network import Junction, Network
from ..shape_tree import ShapeTree
from ..surface.markings import zebra_arms, zebras_between_junctions
from ..zones.zone import REFUGE
from . import faces
from .streetside import Streetside

MARGIN = 0.15  # Kept between a pavement and whatever a vehicle may touch.
_GATE = 0.3  # Further back than that, a person is wholly clear, wherever it is in its square.
_FURTHEST = 22.0  # From the middle of the road to a pavement.
_MOST_VERGE = 8.0  # Of a crossing's length, what may be neither road nor pavement.
_ONTO_PAVEMENT = 0.9
_WALKING = 1.25
_LEAST_WALK = 6.0  # Seconds in which people may start, however long the crossing.


class _Wanted(NamedTuple):
    middle: np.ndarray
    across: np.ndarray
    half_width: float  # Of its road.
    zebra: bool
    junction: int


@dataclass(frozen=True)
class Crossing:
    gate: shapely.Polygon  # A person who stands here is on the crossing.
    row: np.ndarray
    name: str
    has_kerbs: bool


def lay_crossings(
    network: Network, side: Streetside, safe: shapely.Polygon, floors: np.ndarray
) -> tuple[list[shapely.Polygon], list[Crossing], np.ndarray]:
    """The strips of ground that they add, the crossings, and the road faces under them. A strip with an island in it
    is two crossings."""
    parts, exposed = ShapeTree(shapely.get_parts(safe)), ShapeTree(faces.shapes(side.exposed))
    floor_tree = ShapeTree(faces.shapes(floors))
    strips = list[shapely.Polygon]()
    crossings = list[Crossing]()
    under = []
    for (middle, across, half_width, zebra, number), name in _wanted(network, side):
        reaches = [_to_pavement(parts, middle, way * across, half_width) for way in (-1, 1)]
        ends = np.array(
            [middle + way * across * (reach + _ONTO_PAVEMENT) for way, reach in zip((-1, 1), reaches, strict=True)]
        )
        if max(reaches) > _FURTHEST or np.abs(faces.floor_at(floors, floor_tree, ends) - middle[2]).max() > 1:
            continue
        strip = planar.buffer(shapely.LineString(ends[:, :2]), CROSSING_WIDTH / 2, cap_style="flat")
        if strips and (shapely.area(shapely.intersection(strips, strip)) > 0.25 * strip.area).any():
            continue
        arms = network.junctions[number].layout.arms if number >= 0 else ()
        if any(
            shapely.contains_xy(strip, lane.points[:, :2]).any() for arm in arms for way in arm for lane in way.lanes
        ):
            continue  # A queue would stand on it.
        near = exposed.query(strip, "dwithin", MARGIN)
        near = near[
            np.abs(faces.heights(side.exposed[near], np.tile(middle, (len(near), 1))) - middle[2]) < faces.STOREY
        ]
        danger = strip & faces.joined(side.exposed[near], MARGIN)
        if danger.is_empty or strip.area - danger.area > CROSSING_WIDTH * (_MOST_VERGE + 2 * _ONTO_PAVEMENT):
            continue
        if (shapely.area(shapely.intersection([crossing.gate for crossing in crossings], danger)) > 2).any():
            continue
        strips.append(strip)
        under.append(side.exposed[near])
        grown = planar.buffer(danger, _GATE + 0.15, quad_segs=2)
        for gate in shapely.get_parts(planar.buffer(grown, -0.15, quad_segs=2)):
            row = _row(gate & danger, middle[2], across, zebra)
            if number >= 0:
                _add_signals(row, number, network.junctions[number], gate)
            crossings.append(Crossing(gate, row, name, True))
    return strips, crossings, np.concatenate([np.zeros((0, 4, 3)), *under])


def cross_driveways(side: Streetside, safe: shapely.Polygon) -> list[Crossing]:
    parts, crossings = ShapeTree(shapely.get_parts(safe)), []
    for swept in side.driveways:
        shape = faces.joined(swept, MARGIN)
        danger = planar.union_all(shapely.intersection(parts.geometries[parts.query(shape, "intersects")], shape))
        if danger.area > 0:
            across = polyline.unit(swept[len(swept) // 2, 0] - swept[len(swept) // 2, 3])
            row = _row(danger, swept[..., 2].mean(), across, True)
            crossings.append(Crossing(planar.buffer(danger, _GATE, quad_segs=2), row, "Driveway", False))
    return crossings


def _wanted(network: Network, side: Streetside) -> Iterator[tuple[_Wanted, str]]:
    """At each refuge, zebra and arm of a junction."""
    for own in side.zones:
        if own.zone.kind == REFUGE:
            middle, beside = own.points(np.full(2, (own.start + own.end) / 2), own.cells[:, 1].mean() + np.arange(2))
            yield _Wanted(middle, beside - middle, own.to_kerb(1), True, -1), own.zone.name
    links = set(side.links)
    for link, index in zebras_between_junctions(network):
        if link in links:
            wanted = _Wanted(link.points[index], link.left[index], link.section.half_width, True, -1)
            yield wanted, link.runs[0].road.name
    for number, junction in side.junctions:
        arms = junction.layout.arms
        zebras = zebra_arms(junction.layout, junction.control, junction.markers) if len(arms) > 2 else set()
        for entry, _ in arms if len(arms) > 2 else ():
            link = entry.link
            middle = link.points[-1] + link.directions[1] * CROSSING_MIDDLE
            yield (
                _Wanted(middle, link.left[-1], link.section.half_width, entry in zebras, number),
                link.runs[-1].road.name,
            )


def _to_pavement(parts: ShapeTree, middle: np.ndarray, way: np.ndarray, half_width: float) -> float:
    ray = shapely.LineString([(middle + way * reach)[:2] for reach in (half_width - 0.2, _FURTHEST)])
    hits = shapely.get_coordinates(shapely.intersection(parts.geometries[parts.query(ray, "intersects")], ray))
    return round(float(polyline.norm(hits - middle[:2]).min(initial=_FURTHEST + 1)), 2)


def _row(danger: shapely.Polygon, z: float, across: np.ndarray, zebra: bool) -> np.ndarray:
    axes = np.array([across[:2], (-across[1], across[0])])
    places = (shapely.get_coordinates(danger)[:, None] * axes).sum(axis=2)
    low, high, row = places.min(axis=0), places.max(axis=0), CROSSING.zeros(1)
    middle = (axes * (low + high)[:, None] / 2).sum(axis=0)
    values = quantise(np.array([*middle, z, *across[:2], *(high - low) / 2]))
    for name, value in zip(("x", "y", "z", "dx", "dy", "half_length", "half_width"), values, strict=True):
        row[name] = value
    row["zebra"] = zebra
    return row


def _add_signals(row: np.ndarray, number: int, junction: Junction, gate: shapely.Polygon) -> None:
    """People have the phases with least traffic over the crossing, where only vehicles turning out count for little."""
    if not (plan := junction.control.plan):
        return
    traffic = np.zeros(len(plan.greens))
    for turn in junction.layout.turns:
        if (over := np.flatnonzero(shapely.contains_xy(gate, turn.points[:, :2]))).size:
            turning_out = not turn.movement.is_straight and over[0] > len(turn.points) / 3
            traffic += (plan.phases[turn.movement] >> np.arange(len(traffic)) & 1) * (1 if turning_out else 100)
    best = traffic < 100 if traffic.min() < 100 else traffic == traffic.min()
    row["junction"], row["phases"] = number, (best << np.arange(len(best))).sum()
    lit = min(green for green, own in zip(plan.greens, best, strict=True) if own) + plan.amber
    row["needs"] = quantise(max(0.0, min(2 * float(row["half_length"][0]) / _WALKING, lit - _LEAST_WALK)))
