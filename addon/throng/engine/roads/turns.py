"""The paths through a junction, from the end of one lane to the start of another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..streets import Point, Restriction
from . import polyline
from .lanes import Carriageway, Lane
from .movements import Movement, find_movements
from .outline import outline
from .pairing import pair_lanes
from .restrictions import breaks
from .trim import Space

MIN_RADIUS = 3.0
_KERB_CLEARANCE = 0.5
_CLASH = 2.0  # Turns whose middles come this close can't both be driven at once.


@dataclass(frozen=True, eq=False)
class Turn:
    points: np.ndarray
    speed_limit: float
    movement: Movement
    entry: Lane
    exit: Lane
    stray: int  # How many lanes it lands from the natural one.


@dataclass(frozen=True, eq=False)
class Layout:
    """A junction's geometry, with nothing about who goes first."""

    space: Space
    outline: shapely.Polygon
    arms: tuple[tuple[Carriageway, Carriageway], ...]  # In and out, at each mouth.
    possible: list[Movement]  # Banned ones too.
    turns: list[Turn]  # Those of one carriageway are together, in the order of its lanes.
    is_edge: bool  # With no way through, it is the map's edge, like a loose end.

    @cached_property
    def movements(self) -> list[Movement]:
        return list(dict.fromkeys(turn.movement for turn in self.turns))

    @property
    def name(self) -> str:
        return " / ".join(dict.fromkeys(entry.link.runs[-1].road.name for entry, _ in self.arms))

    @cached_property
    def middle(self) -> Point:
        """A point on its roads, near its centre."""
        points = np.vstack([link.points for link, *_ in self.space.pieces])
        x, y, z = points[polyline.norm(points - points.mean(axis=0)).argmin()].round(3).tolist()
        return x, y, z

    @cached_property
    def heights(self) -> tuple[float, float]:
        heights = np.concatenate([link.points[:, 2] for link, *_ in self.space.pieces])
        return heights.min(), heights.max()

    @cached_property
    def clashes(self) -> np.ndarray:
        """For each pair of turns, whether they cross or merge."""
        lines = [shapely.LineString(turn.points[polyline.essential(turn.points), :2]) for turn in self.turns]
        clashes = np.zeros((len(lines), len(lines)), bool)
        for a, b in shapely.STRtree(lines).query(lines, "dwithin", _CLASH).T.tolist() if lines else ():
            clashes[a, b] = self.turns[a].entry is not self.turns[b].entry
        return clashes


def lay_turns(
    space: Space,
    arms: tuple[tuple[Carriageway, Carriageway], ...],
    restrictions: tuple[Restriction, ...],
    banned: frozenset[tuple[str, str]],
    kerb: int,
) -> Layout:
    paved = outline(space)
    ground = paved.buffer(-_KERB_CLEARANCE, quad_segs=2)
    shapely.prepare(ground)
    possible = [m for m in find_movements(space, arms) if not any(breaks(r, m.headings) for r in restrictions)]
    movements, turns = [m for m in possible if m.key not in banned], []
    while movements:  # One that is too tight to drive gives its lanes to the others.
        turns = [
            Turn(
                points,
                max(m.entry.lanes[a].speed_limit, m.exit.lanes[b].speed_limit),
                m,
                m.entry.lanes[a],
                m.exit.lanes[b],
                stray,
            )
            for m in movements
            for a, b, stray in pair_lanes(m, movements, kerb)
            if (points := _path(m, a, b, ground, kerb)) is not None
        ]
        drivable = list(dict.fromkeys(turn.movement for turn in turns))
        if drivable == movements:
            break
        movements = drivable
    turns.sort(
        key=lambda turn: (
            [arm[0] for arm in arms].index(turn.movement.entry),
            turn.movement.entry.lanes.index(turn.entry),
        )
    )
    possible = [m for m in possible if m in movements or m.key in banned]
    return Layout(space, paved, arms, possible, turns, is_edge=not possible and not restrictions)


def _path(movement: Movement, source: int, target: int, ground: shapely.Polygon, kerb: int) -> np.ndarray | None:
    """One smooth arc if that stays on the junction, and otherwise along the roads inside it."""
    length = sum(link.length for link in movement.via)
    one_road = movement.is_straight and len({link.section for link in movement.via}) == 1
    before, after = movement.entry.lanes[source].points[-3:], movement.exit.lanes[target].points[:3]
    ends = np.array([before[-1], polyline.tangents(before)[-1], after[0], polyline.tangents(after)[0]])
    choices = [curve := arc(ends, length)]
    if (one_road and length > 40) or not shapely.contains_xy(ground, curve[2:-2, :2]).all() or _too_tight(curve):
        choices.insert(0, _along_roads(movement, source, target, ends, kerb))
        if polyline.length(curve) < 0.6 * length:  # That would be a short cut, and not a tidier way round.
            choices.pop()
    return next((path for path in choices if not _too_tight(path)), None)


def _too_tight(points: np.ndarray) -> bool:
    return bool(np.abs(polyline.curvature(points)).max() * MIN_RADIUS > 1)


def arc(ends: np.ndarray, length: float) -> np.ndarray:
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
