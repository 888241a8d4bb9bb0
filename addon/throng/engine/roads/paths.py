"""The shapes of turns."""

import numpy as np
import shapely

from . import polyline
from .movements import Movement

MIN_RADIUS = 3.0
_HANDLE_SHARES = (0.55, 0.7)  # Of the way to the corner.
_TRIAL_STEPS = 24


def turn_paths(pairs: list[tuple[Movement, int, int]], ground: shapely.Polygon, kerb: int) -> list[np.ndarray | None]:
    """For each movement with its entry and exit lane: one smooth arc if that stays on the ground, and otherwise a
    path along the roads inside the junction. None if both are too tight to drive."""
    ends = np.array([(*movement.entry.lanes[a].ends[2:], *movement.exit.lanes[b].ends[:2]) for movement, a, b in pairs])
    curves = arcs(ends)
    inner = np.vstack([curve[1:-1] for curve in curves])
    firsts = np.cumsum([0, *(len(curve) - 2 for curve in curves[:-1])])
    on_ground = np.logical_and.reduceat(shapely.contains_xy(ground, inner[:, 0], inner[:, 1]), firsts)
    paths: list[np.ndarray | None] = []
    for (movement, source, target), own_ends, curve, stays in zip(pairs, ends, curves, on_ground, strict=True):
        fits = not _too_tight(curve)
        one_road = movement.is_straight and movement.length > 40 and len({link.section for link in movement.via}) == 1
        if stays and fits and not one_road:
            paths.append(curve)
        elif not _too_tight(path := _along_roads(movement, source, target, own_ends, kerb)):
            paths.append(path)
        else:  # A much shorter arc would be a short cut, and not a tidier way round.
            paths.append(curve if fits and polyline.length(curve) > 0.6 * movement.length else None)
    return paths


def _too_tight(points: np.ndarray) -> bool:
    return bool(np.abs(polyline.curvature(points)).max() * MIN_RADIUS > 1)


def arcs(ends: np.ndarray) -> list[np.ndarray]:
    """For each start, direction, end and direction, the gentlest of a few cubic Béziers."""
    start, leaving, end, arriving = ends.transpose(1, 0, 2)
    chord, sine, cosine = end - start, polyline.cross(leaving, arriving), polyline.dot(leaving, arriving)
    circular = polyline.norm(chord) / (1.5 * (1 + np.sqrt(np.maximum(0.0, (1 + cosine) / 2))))
    turning = np.abs(sine) > 0.2
    to_corner = np.array([polyline.cross(chord, arriving), polyline.cross(leaving, chord)]) / np.where(turning, sine, 1)
    has_corner = turning & (to_corner > 0).all(axis=0)
    handles = np.array([[circular, circular], *(np.where(has_corner, s * to_corner, circular) for s in _HANDLE_SHARES)])

    def curves(reach: np.ndarray, steps: int) -> np.ndarray:
        t = (np.arange(steps + 1) / steps)[:, None]
        u = 1 - t
        near, far = (reach[..., side, :, None, None] * way[:, None] for side, way in enumerate((leaving, arriving)))
        return (
            u * u * (u + 3 * t) * start[:, None] + t * t * (t + 3 * u) * end[:, None] + 3 * t * u * (u * near - t * far)
        )

    best = np.abs(polyline.curvature(curves(handles, _TRIAL_STEPS))).max(axis=2).argmin(axis=0)
    chosen = handles[best, :, np.arange(len(best))].T
    return [polyline.even(curve) for curve in curves(chosen, 12 * int(circular.max()) + 16)]


def _along_roads(movement: Movement, source: int, target: int, ends: np.ndarray, kerb: int) -> np.ndarray:
    """A path that keeps to a lane of each road inside the junction, with the corners between them smoothed."""
    places, offsets = [], []
    for index, way in enumerate(movement.via):
        lane = source if 2 * index + 1 < len(movement.via) else target
        places.append(way.points)
        offsets.append(np.full(len(way.points), way.section.lanes[min(lane, len(way.section.lanes) - 1)][1]))
    guide = polyline.even(np.column_stack([np.vstack(places), np.concatenate(offsets)]))
    centre = polyline.blur(guide[:, :3], 2.5)
    path = polyline.offset(centre, kerb * polyline.blur(guide[:, 3], 5.0))
    for _ in range(3):
        path = _pinned(polyline.even(polyline.blur(polyline.even(path), 1.5)), ends)
    return polyline.even(path)


def _pinned(path: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Bend both ends of a path onto given points and directions."""
    for point, direction in ((ends[0], ends[1]), (ends[2], -ends[3])):
        along = polyline.distances(path)[:, None]
        shift = point - path[0]
        t = np.minimum(along / min(along[-1, 0], 8 + 6 * polyline.norm(shift)), 1)
        path = path + (1 - t) * (1 - t) * ((1 + 2 * t) * shift + along * (direction - polyline.tangents(path)[0]))
        path = path[::-1]
    return path
