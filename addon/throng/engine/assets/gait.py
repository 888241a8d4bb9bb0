"""A walk cycle: how long it lasts, which way it goes, and how much ground it covers."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..errors import ThrongError
from .placing import squared, turned

POSES = 32
_MOST_FRAMES = 300  # That are searched for the cycle's end.
_MOST_CLIPS, _SHORTEST, _LONGEST = 1000, 8, 100  # Frames that are searched for a walk, and that its cycle may last.
_LOOP_POINTS = 500
_SOLE = 0.012  # Points within this share of the height from the lowest are on the ground.

Sampler = Callable[[float], np.ndarray]  # The same points of a figure, in the world, at any frame.


@dataclass(frozen=True)
class Gait:
    frames: np.ndarray  # Of each pose. Equal ground is covered from one to the next.
    travel: np.ndarray  # The root motion up to each, which the playback leaves out.
    stride: float  # The ground that a cycle covers.
    frame: np.ndarray  # Whose X is the way that it walks.
    poses: np.ndarray  # The points, evenly through the cycle, without the root motion.


def study_gait(label: str, sample: Sampler, first: float, last: float, frame: np.ndarray) -> Gait:
    """`frame` is upright, and faces the way that the figure seems to.

    A game's figure may have all its clips in one action. If the first is no walk, the first that is one is taken.
    """
    for start, end in chain([(first, last)], _loops(sample, first, last, frame[2])):
        if gait := _gait(sample, start, end, frame):
            return gait
    raise ThrongError(f"{label} does not walk: its feet cover no ground. Choose another Walk.")


def _loops(sample: Sampler, first: float, last: float, up: np.ndarray) -> Iterator[tuple[float, float]]:
    """The stretches in which it stays upright, moves its feet, and comes back to the pose that it began in."""
    start = sample(first)
    thinning, height = max(1, len(start) // _LOOP_POINTS), np.ptp(start @ up)
    is_low = (start @ up < (start @ up).min() + 0.15 * height)[::thinning]
    poses = np.array([sample(first + step)[::thinning] for step in range(min(int(last - first), _MOST_CLIPS) + 1)])
    poses -= poses.mean(axis=1, keepdims=True)
    fallen = np.abs(np.ptp(poses @ up, axis=1) / np.ptp(poses[0] @ up) - 1) > 0.2
    feet, begin = poses[:, is_low], 0
    while is_low.any() and begin < len(poses) - _SHORTEST:
        gaps = np.linalg.norm(feet[begin : begin + _LONGEST] - feet[begin], axis=2).mean(axis=1)
        widest = np.maximum.accumulate(gaps)
        closed = (gaps < 0.12 * widest) & (widest > 0.1 * height) & (np.cumsum(fallen[begin:][:_LONGEST]) == 0)
        steady = np.cumsum(np.append(False, np.abs(np.diff(gaps)) < 0.002 * widest[-1])) <= 0.1 * np.arange(len(gaps))
        # Feet that pass each other are where they were, but are going the other way.
        moves = np.diff(feet[begin : begin + _LONGEST + 1], axis=0).reshape(-1, feet[0].size)
        onward = np.append(False, moves @ moves[0] > 0)[: len(gaps)]
        if len(ends := np.flatnonzero((closed & steady & onward)[_SHORTEST:]) + _SHORTEST):
            end = min(ends[ends < ends[0] + 3], key=gaps.__getitem__)
            yield first + begin, first + begin + int(end)
            begin += int(end)
        else:
            begin += 1


def _gait(sample: Sampler, first: float, last: float, frame: np.ndarray) -> Gait | None:
    start = sample(first)
    height = float(np.ptp(start @ frame[2]))
    period = _period(sample, first, last, start)
    shares = np.linspace(0, 1, POSES + 1)
    poses = np.array([sample(first + period * share) for share in shares])
    # A cycle whose last key is one frame short of its first holds still for that frame.
    travel = (poses[-1] - start).mean(axis=0) * period / max(min(period, last - first), 1e-6)
    travel -= frame[2] * (travel @ frame[2])
    if np.linalg.norm(travel) < 0.15 * height:
        travel = np.zeros(3)
    moved = np.minimum(shares, (last - first) / period)[:, None] * travel
    poses -= moved[:, None]
    if travel.any():
        x, y, _ = frame @ travel
        frame = squared(frame, math.atan2(y, x), 0.5)
        return Gait(first + period * shares[:-1], moved[:-1], math.hypot(x, y), frame, poses[:-1])
    frame = _against_soles(poses, frame, height)
    steps = _steps(poses @ frame.T, height)
    if steps.sum() < 0.1 * height:
        return None
    ground = np.append(0, np.cumsum(steps))
    frames = first + period * np.interp(shares[:-1] * ground[-1], ground, shares)
    return Gait(frames, moved[:-1], float(ground[-1]), frame, poses[:-1])


def _period(sample: Sampler, first: float, last: float, start: np.ndarray) -> float:
    """The frames until the first pose comes round again, since an action may hold several cycles."""
    gaps, count = [0.0], min(math.ceil(last - first - 1e-3), _MOST_FRAMES)
    spacing = min(last - first, _MOST_FRAMES) / max(count, 1)
    for number in range(1, count + 1):
        change = sample(first + number * spacing) - start
        gaps.append(float(np.linalg.norm(change - change.mean(axis=0), axis=1).mean()))
        if number > 6 and gaps[-3] >= gaps[-2] < gaps[-1] and gaps[-2] < 0.12 * max(gaps):
            # The gap falls and rises in a V, whose point may be between two frames.
            return spacing * (number - 1 + (gaps[-3] - gaps[-1]) / (2 * (max(gaps[-3], gaps[-1]) - gaps[-2])))
    short = count > 1 and 0.5 * gaps[1] < gaps[-1] < 0.3 * max(gaps)
    return max(spacing * (count + short), 1e-6)


def _sole_moves(poses: np.ndarray, height: float) -> list[np.ndarray]:
    """From each pose to the next, how the points that are on the ground move in plan."""
    heights = np.maximum(poses[:-1, :, 2], poses[1:, :, 2])
    on_ground = heights < heights.min(axis=1, keepdims=True) + _SOLE * height
    return [move[own, :2] for move, own in zip(np.diff(poses, axis=0), on_ground, strict=True)]


def _against_soles(poses: np.ndarray, frame: np.ndarray, height: float) -> np.ndarray:
    """The planted foot goes backward. If both feet scrape along, that tells only the axis."""
    moves = _sole_moves(poses @ frame.T, height)
    every, drift = np.concatenate(moves), np.sum([move.mean(axis=0) for move in moves], axis=0)
    x, y = np.linalg.eigh(every.T @ every)[1][:, -1]
    way = -drift @ (x, y) if np.linalg.norm(drift) > 0.1 * height else x
    frame = squared(frame, math.atan2(y, x), 8)
    return frame if way >= 0 else turned(frame, math.pi).round(12)


def _steps(poses: np.ndarray, height: float) -> np.ndarray:
    """The ground covered from each pose to the next. Where no foot is planted, it keeps to the usual pace."""
    backward = [-move[move[:, 0] < 0, 0] for move in _sole_moves(poses, height)]
    steps = np.array([np.median(own) if len(own) else 0.0 for own in backward])
    usual = np.median(steps)
    return np.where(steps > 0.2 * usual, np.minimum(steps, 2 * usual), usual)
