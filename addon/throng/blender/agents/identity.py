"""Telling which agent of a new bake, if any, is one of an earlier bake. An id alone means nothing in another.

A bake's inputs can't tell: a longer bake has other inputs and the same agents, and so has one whose only change was to
another population. So a fix or a converted agent keeps a *witness*, which is a digest of each of a few frames.
"""

import contextlib
import hashlib
import json
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...engine.cache.frames import read_frame
from ...engine.directing.report import Report, read_report

_SAMPLES = 8
_STRIDE = 12


def witness_of(folder: Path, frames: int, seen_in: int) -> str:
    numbers = {*np.linspace(1, frames, _SAMPLES).astype(int).tolist(), seen_in}
    return json.dumps([(number, _digest(folder, number)) for number in sorted(numbers)])


def witnessed(witness: str, agents: Collection[int], folder: Path, frames: int) -> set[int]:
    """Those that are the same in this bake. A shorter one must agree as far as it goes, and have the agent by then."""
    shared = [(number, digest) for number, digest in json.loads(witness) if number <= frames]
    if any(digest != _digest(folder, number) for number, digest in shared):
        return set()
    return set(sightings(folder, (number for number, _ in shared), agents))


def sightings(folder: Path, numbers: Iterable[int], agents: Collection[int]) -> dict[int, int]:
    """The first of these frames that each is in."""
    found, sought = {}, np.array(list(agents), int)
    for number in numbers:
        if not len(sought):
            break
        seen = np.isin(sought, read_frame(folder, number)["agent"])
        found.update(dict.fromkeys(sought[seen].tolist(), number))
        sought = sought[~seen]
    return found


@lru_cache(maxsize=256)
def _digest(folder: Path, number: int) -> str:
    """Without the velocities, which differ in a bake's last frame."""
    rows = read_frame(folder, number)
    columns = (rows[name] for name in ("agent", "x", "y", "z", "kind") if name in (rows.dtype.names or ()))
    return hashlib.sha256(b"".join(column.astype("<f4").tobytes() for column in columns)).hexdigest()[:16]


def sighting(folder: Path, frames: int, agent: int, likely: int = 1) -> tuple[int, int] | None:
    """A frame that the agent is in, and its kind there."""
    for number in (likely, *sorted(range(1, frames + 1), key=lambda number: (number - 1) % _STRIDE)):
        rows = read_frame(folder, number)
        for row in rows[rows["agent"] == agent]:
            return number, int(row["kind"]) if "kind" in (rows.dtype.names or ()) else 0
    return None


def others_of_its_trip(folder: Path, frames: int, agent: int, seen_in: int) -> list[int]:
    """In a loop, a trip has another id for each lap that it lasts."""
    rows = read_frame(folder, seen_in)
    if "trip" not in (rows.dtype.names or ()):
        return []
    trip, every = rows["trip"][rows["agent"] == agent], (read_frame(folder, number + 1) for number in range(frames))
    return sorted({own for rows in every for own in rows["agent"][np.isin(rows["trip"], trip)].tolist()} - {agent})


def report_in(folder: Path) -> Report:
    """A damaged bake has none, and the Bake panel says so."""
    with contextlib.suppress(OSError, ValueError):
        return read_report(folder)
    return Report()


def heroes_in(folder: Path) -> dict[str, int]:
    """The agent of each that came on."""
    return {own.hero: own.agent for own in report_in(folder).cast if own.agent >= 0}
