"""A passage's line, as nodes close enough together for each segment to lie near its chord."""

import numpy as np

from ..errors import ThrongError
from ..ragged import ragged_ranges
from .settings import ROUND, Passage

MAX_LENGTH = 100_000.0
LONGEST, _MOST_TURN, _MOST_PARTS = 3.0, 0.22, 24  # Of a segment, in metres and radians.
STEEPEST_FLOOR = 1.0  # Past this grade it is a shaft, with no floor.
_SAME, _LEAST_RADIUS, _MOST_RADIUS = 1e-3, 0.05, 500.0


def check_line(name: str, points: np.ndarray) -> None:
    """Before anything divides it."""
    if not np.isfinite(points).all():
        raise ThrongError(f'The passage "{name}" has a point that is not a number.')
    if (km := along_of(points)[-1] / 1000) > (most := MAX_LENGTH / 1000):
        raise ThrongError(f'The passage "{name}" is {km:,.0f} km long, and the most is {most:g} km.')


def nodes_of(passage: Passage) -> np.ndarray:
    """(count, 4) middles and radii. A closed passage repeats its first."""
    points, name = np.reshape(np.asarray(passage.points, float), (-1, 4)), f'The passage "{passage.name}"'
    check_line(passage.name, points := np.vstack([points, points[:1]]) if passage.closed else points)
    points = points[np.append(True, norm(np.diff(points[:, :3], axis=0)) >= _SAME)[: len(points)]]
    if len(points) < 2 + 2 * passage.closed:
        raise ThrongError(f"{name} needs at least {'three' if passage.closed else 'two'} points that are apart.")
    if not _LEAST_RADIUS <= (radius := points[:, 3].min()) <= (radius := points[:, 3].max()) <= _MOST_RADIUS:
        raise ThrongError(f"{name} has a radius of {radius:g} m, and needs from {_LEAST_RADIUS} to {_MOST_RADIUS:g} m.")
    lengths = norm(chords := np.diff(points[:, :3], axis=0))
    ways, along = unit(slopes_at(points[:, :3], passage.closed)), chords / lengths[:, None]
    turns = norm(ways[:-1] - along) + norm(ways[1:] - along)
    bends = np.minimum(turns / _MOST_TURN, np.minimum(lengths * 4, _MOST_PARTS))
    counts = np.ceil(np.maximum(lengths / LONGEST, bends) - 1e-6).clip(1).astype(int)
    span, part = ragged_ranges(counts)
    t = (part / counts[span])[:, None]
    a, b, c, d = cubics(points[:, :3], passage.closed)[span].transpose(1, 0, 2)
    radii = points[span, 3:] + (points[span + 1, 3:] - points[span, 3:]) * t
    return np.vstack([np.hstack([a + t * (b + t * (c + t * d)), radii]), points[-1:]])


def drops_of(passage: Passage, nodes: np.ndarray) -> np.ndarray:
    """How far the floor is below each."""
    return nodes[:, 3] * passage.height * passage.floor


def widths_of(passage: Passage, nodes: np.ndarray) -> np.ndarray:
    """How far the floor goes to either side of each."""
    share = np.sqrt(1 - passage.floor * passage.floor) if passage.profile == ROUND else 1.0
    return np.maximum(nodes[:, 3] * share, passage.capsule_radius + passage.capsule_play + 0.15)


def are_gentle(chords: np.ndarray) -> np.ndarray:
    """Enough to have a floor."""
    return np.abs(chords[:, 2]) <= STEEPEST_FLOOR * norm(chords[:, :2])


def along_of(nodes: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(norm(np.diff(nodes[:, :3], axis=0))))


def headroom_of(passage: Passage) -> float:
    """The least from its floor to its roof, along its middle."""
    bore = min(passage.points[3::4]) * passage.height * (1 + passage.floor) - passage.relief
    return max(bore, 2 * (passage.capsule_radius + passage.capsule_half))


def floor_of(passage: Passage, nodes: np.ndarray) -> np.ndarray:
    return nodes[:, :3] - np.outer(drops_of(passage, nodes), (0, 0, 1))


def slopes_at(points: np.ndarray, closed: bool) -> np.ndarray:
    """Catmull-Rom's, for each metre of chord. So a very short segment does not throw its neighbours about."""
    padded = np.vstack([points[-2], points, points[1]] if closed else [points[0], points, points[-1]])
    lengths = norm(np.diff(padded, axis=0))
    return (padded[2:] - padded[:-2]) / (lengths[:-1] + lengths[1:])[:, None]


def cubics(points: np.ndarray, closed: bool) -> np.ndarray:
    """(segments, 4, 3) coefficients, from the constant up."""
    chords, slopes = np.diff(points, axis=0), slopes_at(points, closed)
    start, end = (own * norm(chords)[:, None] for own in (slopes[:-1], slopes[1:]))
    return np.stack([points[:-1], start, 3 * chords - 2 * start - end, start + end - 2 * chords], axis=1)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(norm(vectors), 1e-12)[:, None]


def norm(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt((vectors * vectors).sum(axis=1))
