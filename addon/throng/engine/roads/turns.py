"""The paths through a junction, from the end of one lane to the start of another."""

from dataclasses import dataclass

import numpy as np
import shapely

from . import polyline
from .lanes import Lane
from .movements import Movement, pair_lanes

MIN_RADIUS = 3.0
_LANE_SHIFT_ROOM = 18.0  # A shorter way straight on is too short to change lane in.
_KERB_CLEARANCE = 0.5


@dataclass(frozen=True)
class Turn:
    points: np.ndarray
    speed_limit: float
    junction: int
    entry: int  # Lanes.
    exit: int
    stray: int  # How many lanes it lands from the natural one.


def lay_turns(
    junction: int, movements: list[Movement], lanes: list[Lane], outline: shapely.Polygon, kerb: int
) -> list[Turn]:
    """Each turn is one smooth arc if that stays on the junction, and otherwise follows the roads inside it."""
    ground = outline.buffer(-_KERB_CLEARANCE, quad_segs=2)
    shapely.prepare(ground)
    turns = []
    for movement in movements:
        length = sum(polyline.length(way.points) for way in movement.via)
        one_road = movement.cosine > 0.7 and len({way.section for way in movement.via}) == 1
        for source, target, stray in pair_lanes(movement, movements):
            if stray and movement.cosine > 0.7 and length < _LANE_SHIFT_ROOM:
                continue
            entry, exit_ = movement.entry.lanes[source], movement.exit.lanes[target]
            before, after = lanes[entry].points[-3:], lanes[exit_].points[:3]
            ends = np.array([before[-1], polyline.tangents(before)[-1], after[0], polyline.tangents(after)[0]])
            arc = _arc(ends, length)
            choices = [arc]
            if (one_road and length > 40) or not shapely.contains_xy(ground, arc[2:-2, :2]).all() or _too_tight(arc):
                choices.insert(0, _along_roads(movement, source, target, ends, kerb))
                if polyline.length(arc) < 0.6 * length:  # That would be a short cut, and not a tidier way round.
                    choices.pop()
            if (points := next((path for path in choices if not _too_tight(path)), None)) is not None:
                limit = max(lanes[entry].speed_limit, lanes[exit_].speed_limit)
                turns.append(Turn(points, limit, junction, entry, exit_, stray))
    return turns


def _too_tight(points: np.ndarray) -> bool:
    return bool(np.abs(polyline.curvature(points)).max() * MIN_RADIUS > 1)


def _arc(ends: np.ndarray, length: float) -> np.ndarray:
    """The gentlest of a few cubic Béziers between two points and their directions."""
    start, leaving, end, arriving = ends
    chord, sine, cosine = end - start, polyline.cross(leaving, arriving), polyline.dot(leaving, arriving)
    circular = polyline.norm(chord) / (1.5 * (1 + np.sqrt(max(0.0, (1 + cosine) / 2))))
    handles = [(circular, circular)]
    if abs(sine) > 0.2:
        to_corner, from_corner = polyline.cross(chord, arriving) / sine, polyline.cross(leaving, chord) / sine
        if to_corner > 0 and from_corner > 0:
            handles += [(share * to_corner, share * from_corner) for share in (0.55, 0.7)]
    reach = np.array(handles)[:, None, :]
    steps = 4 * int(length) + 16
    t = (np.arange(steps + 1) / steps)[None, :, None]
    u = 1 - t
    curves = (
        u * u * (u + 3 * t) * start
        + t * t * (t + 3 * u) * end
        + 3 * t * u * (u * reach[..., :1] * leaving - t * reach[..., 1:] * arriving)
    )
    return polyline.even(curves[np.abs(polyline.curvature(curves)).max(axis=1).argmin()])


def _along_roads(movement: Movement, source: int, target: int, ends: np.ndarray, kerb: int) -> np.ndarray:
    """A path that keeps to a lane of each road inside the junction, with the corners between them smoothed."""
    places, offsets = [], []
    for index, way in enumerate(movement.via):
        lane = source if 2 * index + 1 < len(movement.via) else target
        places.append(way.points)
        offsets.append(np.full(len(way.points), way.section.toward_kerb(min(lane, way.section.lanes - 1))))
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
