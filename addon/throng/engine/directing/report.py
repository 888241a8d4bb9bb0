"""How a population took its direction, stored beside its frames."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..cache.frames import extra_path
from ..errors import ThrongError
from ..whole_files import replacing_own
from ..world import rebuilt
from .settings import Hero, Mark

FILE = "direction.json"
NEAR = 0.5  # Metres within which a mark is met.


@dataclass(frozen=True)
class Outcome:
    """Of one mark."""

    hero: str
    mark: str
    place: tuple[float, ...]
    metres: float | None  # The furthest that the hero is from it while due there. None if it is absent at some time.
    late: float | None  # Seconds after it was due that it comes, or before if negative. None if it never does.

    @property
    def is_met(self) -> bool:
        return self.metres is not None and self.metres <= NEAR


@dataclass(frozen=True)
class Cast:
    hero: str
    agent: int  # -1 if it never came on.


@dataclass(frozen=True)
class Report:
    cast: tuple[Cast, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    heeds_view: bool = False  # It has places in the open where agents come or go, so another camera needs a new bake.


def judge(hero: Hero, times: np.ndarray, points: np.ndarray) -> list[Outcome]:
    """From where it really was at each tick's time, or NaN while absent. Marks beyond the bake's end are left out."""
    due = (mark for mark in hero.marks if min(_span(mark)) <= times[-1])
    return [_judged(hero, mark, times, points) for mark in due]


def _span(mark: Mark) -> list[float]:
    return [own for own in (mark.at, mark.until) if own is not None] or [np.inf]


def _judged(hero: Hero, mark: Mark, times: np.ndarray, points: np.ndarray) -> Outcome:
    first, last = min(_span(mark)), max(_span(mark))
    moments = np.concatenate([[first, last], times[(times > first) & (times < last)]])
    offsets = points[:, :2] - mark.place[:2]
    furthest = np.hypot(*(np.interp(moments, times, own) for own in offsets.T)).max()
    # Each stretch between two ticks that passes by the mark, and when in it the hero is nearest.
    steps = np.diff(offsets, axis=0)
    shares = (-(offsets[:-1] * steps).sum(axis=1) / np.maximum((steps * steps).sum(axis=1), 1e-12)).clip(0, 1)
    passing = np.hypot(*(offsets[:-1] + steps * shares[:, None]).T) <= NEAR
    delays = (times[:-1] + np.diff(times) * shares)[passing] - first
    late = round(float(delays[np.argmin(np.abs(delays))]), 2) if len(delays) else None
    return Outcome(hero.name, mark.name, mark.place, None if np.isnan(furthest) else round(float(furthest), 2), late)


def write_report(frames: Path, cast: Sequence[Cast], outcomes: Sequence[Outcome], heeds_view: bool) -> None:
    """Nothing is written if there is nothing to tell."""
    if (report := Report(tuple(cast), tuple(outcomes), heeds_view)) != Report():
        with replacing_own(extra_path(frames, FILE)) as partial:
            partial.write_text(json.dumps(report, default=vars, indent=1), encoding="utf-8")


def read_report(frames: Path) -> Report:
    path = extra_path(frames, FILE)
    try:
        return rebuilt(Report, json.loads(path.read_bytes()))
    except FileNotFoundError:
        return Report()
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ThrongError(f"The baked file {path} is damaged, so bake again.") from error
