"""The shapes of turns."""

from typing import NamedTuple

import numpy as np
import shapely

from ..ragged import ranks
from . import polyline
from .lines import Lines
from .movements import Movement

MIN_RADIUS = 3.0
_HANDLE_SHARES = (0.55, 0.7)  # Of the way to the corner.
_TRIAL_STEPS = 24


Pair = tuple[Movement, int, int]  # With its entry lane and its exit lane.


class Path(NamedTuple):
    points: np.ndarray
    near_kerb: bool


def turn_paths(pairs: list[Pair], grounds: np.ndarray, kerb: int) -> list[Path | None]:
    """For each pair: one smooth arc if that stays on its ground, and otherwise a path along the roads inside the
    junction. None if both are too tight to drive.

    `grounds` has two shapes for each: where a path may go, and where it leaves room for the wheels.
    """
    if not pairs:
        return []
    leaving = np.array([movement.entry.lanes[lane].ends for movement, lane, _ in pairs])[:, 2:]
    ends = np.hstack([leaving, np.array([movement.exit.lanes[lane].ends for movement, _, lane in pairs])[:, :2]])
    curves = arcs(ends)
    astray, near_kerb = _outside(curves, grounds)
    fits = _drivable(curves)
    others = np.flatnonzero(astray | ~fits | [_is_one_road(movement) for movement, *_ in pairs])
    paths: list[Path | None] = [*map(Path, curves.split(), near_kerb.tolist())]
    if len(others):
        detours = _along_roads([pairs[index] for index in others], ends[others], kerb)
        found = map(Path, detours.split(), _outside(detours, grounds[others])[1].tolist())
        for index, path, drivable in zip(others, found, _drivable(detours), strict=True):
            if drivable:
                paths[index] = path
            elif not fits[index] or curves.lengths[index] <= 0.6 * pairs[index][0].length:
                paths[index] = None  # A much shorter arc would be a short cut, and not a tidier way round.
    return paths


def _outside(paths: Lines, grounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether each path leaves its outer ground, and its inner one. Its ends are on the edge, and do not count."""
    owners, (x, y, _) = paths.each(np.arange(len(grounds))), paths.points.T
    outer, inner = np.zeros(len(x), bool), ~shapely.contains_xy(grounds[owners, 1], x, y)
    inner[paths.first] = inner[paths.last] = False
    outer[inner] = ~shapely.contains_xy(grounds[owners[inner], 0], x[inner], y[inner])
    inner[paths.first + 1] = inner[paths.last - 1] = False
    return paths.most(outer), paths.most(inner)


def _is_one_road(movement: Movement) -> bool:
    return movement.is_straight and movement.length > 40 and len({link.section for link in movement.via}) == 1


def _drivable(lines: Lines) -> np.ndarray:
    return lines.most(lines.curvature) * MIN_RADIUS <= 1


def arcs(ends: np.ndarray) -> Lines:
    """For each start, direction, end and direction, the gentlest of a few cubic Béziers."""
    start, leaving, end, arriving = ends.transpose(1, 0, 2)
    chord, sine, cosine = end - start, polyline.cross(leaving, arriving), polyline.dot(leaving, arriving)
    circular = polyline.norm(chord) / (1.5 * (1 + np.sqrt(np.maximum(0.0, (1 + cosine) / 2))))
    turning = np.abs(sine) > 0.2
    to_corner = np.array([polyline.cross(chord, arriving), polyline.cross(leaving, chord)]) / np.where(turning, sine, 1)
    has_corner = turning & (to_corner > 0).all(axis=0)
    handles = np.array([[circular, circular], *(np.where(has_corner, s * to_corner, circular) for s in _HANDLE_SHARES)])

    t = (np.arange(_TRIAL_STEPS + 1) / _TRIAL_STEPS)[:, None]
    near, far = (handles[:, side, :, None, None] * way[:, None, :2] for side, way in enumerate((leaving, arriving)))
    best = polyline.bending(_bezier(t, near, chord[:, None, :2], far)).max(axis=2).argmin(axis=0)
    reach = handles[best, :, np.arange(len(best))]
    counts = 12 * circular.astype(int) + 17
    controls = (np.repeat(v, counts, axis=0) for v in (reach[:, :1] * leaving, chord, reach[:, 1:] * arriving))
    t = (ranks(counts) / np.repeat(counts - 1, counts))[:, None]
    return Lines(np.repeat(start, counts, axis=0) + _bezier(t, *controls), counts).even()


def _bezier(t: np.ndarray, near: np.ndarray, chord: np.ndarray, far: np.ndarray) -> np.ndarray:
    """From the origin to `chord`, with these handles, both pointing forward."""
    u = 1 - t
    return 3 * t * u * u * near + t * t * (t + 3 * u) * chord - 3 * t * t * u * far


def _along_roads(pairs: list[Pair], ends: np.ndarray, kerb: int) -> Lines:
    """Paths that keep to a lane of each road inside the junction, with the corners between them smoothed."""
    ways = Lines.of([way.points for movement, *_ in pairs for way in movement.via])
    offsets = [
        way.section.lanes[min(source if 2 * index + 1 < len(movement.via) else target, len(way.section.lanes) - 1)][1]
        for movement, source, target in pairs
        for index, way in enumerate(movement.via)
    ]
    counts = np.array([sum(len(way.points) for way in movement.via) for movement, *_ in pairs])
    guide = Lines(np.column_stack([ways.points, ways.each(offsets)]), counts).even()
    centre, offset = guide.moved(guide.points[:, :3]).blurred(2.5), guide.moved(guide.points[:, 3]).blurred(5.0)
    paths = centre.moved(centre.points + centre.left * (kerb * offset.points[:, None]))
    for _ in range(3):
        paths = _pinned(paths.even().blurred(1.5).even(), ends[:, 0], ends[:, 1])
        paths = _pinned(paths.reversed(), ends[::-1, 2], -ends[::-1, 3]).reversed()
    return paths.even()


def _pinned(paths: Lines, points: np.ndarray, directions: np.ndarray) -> Lines:
    """Bend the start of each path onto a given point and direction."""
    along, shift = paths.along[:, None], points - paths.points[paths.first]
    t = np.minimum(along / paths.each(np.minimum(paths.lengths, 8 + 6 * polyline.norm(shift)))[:, None], 1)
    bend = (1 + 2 * t) * paths.each(shift) + along * paths.each(directions - paths.directions[:, 0])
    return paths.moved(paths.points + (1 - t) * (1 - t) * bend)
