"""A steady path for a camera, with a value on every frame, from an agent that is there on only some."""

import numpy as np

_COAST = 0.4  # Seconds in which it loses most of its speed, once the agent has gone.
_JUMP = 8.0  # A step this many times as long as those on each side is a jump, as at the seam of a loop.


def shots_of(frames: np.ndarray, places: np.ndarray, count: int, least: float) -> list[tuple[slice, np.ndarray]]:
    """For each unbroken stretch of the agent's life, its rows and the frames that it has the camera for.

    `frames` are those that it is there on, of `count`. A step shorter than `least` is never a jump.
    """
    steps = np.linalg.norm(np.diff(places, axis=0), axis=1)
    beside = np.maximum(np.append(steps, 0)[1:], np.append(0, steps)[:-1])
    jumps = (steps > np.maximum(_JUMP * beside, least)) & (len(steps) > 1)
    firsts = [0, *(np.flatnonzero((np.diff(frames) > 1) | jumps) + 1).tolist()]
    cuts = [0, *frames[firsts[1:]].tolist(), count]
    ends = [*firsts[1:], len(frames)]
    return [(slice(first, ends[i]), np.arange(cuts[i], cuts[i + 1])) for i, first in enumerate(firsts)]


def steadied(frames: np.ndarray, values: np.ndarray, wanted: np.ndarray, seconds: float, fps: float) -> np.ndarray:
    """A row for each `wanted` frame, averaged over about `seconds` each way, so it neither lags nor leads.

    Before the first of `frames` it gathers speed from rest, and after the last it comes to rest.
    """
    held = values[np.clip(wanted - frames[0], 0, len(values) - 1)]
    if (span := min(len(values) - 1, max(round(fps / 8), 1))) > 0:
        for beyond, outward in (
            (frames[0] - wanted, values[0] - values[span]),
            (wanted - frames[-1], values[-1] - values[-1 - span]),
        ):
            held = held + np.outer(_COAST * fps * -np.expm1(-beyond.clip(0) / (_COAST * fps)), outward / span)
    if (reach := round(3 * seconds * fps)) < 1 or len(held) < 2:
        return held
    weights = np.exp(-0.5 * np.linspace(-3, 3, 2 * reach + 1) ** 2)
    padded = np.pad(held, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")  # It keeps its speed at the ends.
    return np.column_stack([np.convolve(own, weights / weights.sum(), "valid") for own in padded.T])
