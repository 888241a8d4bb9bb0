"""Tracks, as the times at which they change."""

import numpy as np

from ...directing.settings import RATE
from ...tracks import Track
from ..settings import Settings
from .layout import KEY, NEVER

SAMPLE = 1000 // RATE  # Milliseconds.


def keys_of(track: Track | np.ndarray) -> np.ndarray:
    values = np.atleast_1d(np.asarray(track, np.float32))
    changes = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
    keys = KEY.zeros(len(changes))
    keys["since"], keys["value"] = np.where(changes, changes * SAMPLE, -NEVER), values[changes]
    return keys


def spells_of(track: Track | np.ndarray) -> list[tuple[int, int]]:
    """From when until when it is not zero."""
    keys = keys_of(np.asarray(track) != 0).tolist()
    ends = [*(since for since, _ in keys[1:]), NEVER]
    return [(since, until) for (since, on), until in zip(keys, ends, strict=True) if on]


def at_keys(settings: Settings) -> object:
    """With each track as its keys."""
    named = {name: getattr(settings, name) for name in ("inflows", "closures", "holds")}
    tracks = {name: {key: keys_of(own).tolist() for key, own in some.items()} for name, some in named.items()}
    demand = {name: keys_of(own).tolist() for name in ("count", "flow") if (own := getattr(settings, name)) is not None}
    return settings.as_dict() | tracks | demand


class KeyTable:
    """Many tracks in one buffer."""

    def __init__(self) -> None:
        self._parts, self._count = [KEY.zeros(0)], 0

    def add(self, track: Track | np.ndarray) -> tuple[int, int]:
        """Returns its ROWS."""
        self._parts.append(keys := keys_of(track))
        self._count += len(keys)
        return self._count - len(keys), len(keys)

    def table(self) -> np.ndarray:
        return np.concatenate(self._parts)
