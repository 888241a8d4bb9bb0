"""From each seed's figures to means, intervals and plain words."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .counts import geh
from .intervals import margin
from .settings import DEMAND, Comparison, Measure
from .turns import Name
from .words import BETTER, NOISE, ONE_SEED, SAME, UNKNOWN, WORSE, figure, give_or_take


@dataclass(frozen=True)
class Finding:
    measure: Measure
    a: np.ndarray | None  # For each seed, unless the design has nobody that it concerns.
    b: np.ndarray | None

    @property
    def change(self) -> np.ndarray | None:
        return None if self.a is None or self.b is None else self.b - self.a

    @property
    def verdict(self) -> str:
        """On B."""
        if (change := self.change) is not None and not change.any():
            return SAME
        if change is None or len(change) < 2:
            return UNKNOWN
        if abs(change.mean()) <= margin(change):
            return NOISE
        return BETTER if (change.mean() > 0) == self.measure.more_is_better else WORSE

    @property
    def words(self) -> str:
        if (change := self.change) is None:
            return "Neither has people" if self.a is None and self.b is None else "Only one has people"
        size = f"{figure(abs(change.mean()))} {self.measure.unit} {'more' if change.mean() > 0 else 'less'}"
        plain = {
            SAME: "No difference",
            NOISE: "The difference is within the noise",
            UNKNOWN: f"B has {size} on this seed",
        }
        return plain.get(self.verdict, f"B is {self.verdict}: {size}")


@dataclass(frozen=True)
class Counted:
    """Vehicles an hour."""

    name: Name
    counted: float
    simulated: tuple[float | None, float | None]  # In A and B, if it has the turn.

    @property
    def geh(self) -> list[float | None]:
        return [None if own is None else geh(self.counted, own) for own in self.simulated]


def with_margin(values: np.ndarray | None) -> str:
    return "none" if values is None else give_or_take(float(values.mean()), float(margin(values)))


def headline(findings: list[Finding], seeds: int) -> str:
    def listed(verdict: str) -> str:
        *most, last = [own.measure.label.lower() for own in findings if own.verdict == verdict]
        return f"{', '.join(most)} and {last}" if most else last

    verdicts = {own.verdict for own in findings if own.change is not None}
    if verdicts == {SAME}:
        return "There is no difference between A and B."
    if seeds < 2:
        return ONE_SEED
    if not (clear := [f"{own} for {listed(own)}" for own in (BETTER, WORSE) if own in verdicts]):
        return "Every difference between A and B is within the noise."
    rest = f" Any difference in {listed(NOISE)} is within the noise." if NOISE in verdicts else ""
    return f"B is {', and '.join(clear)}.{rest}"


def as_data(
    comparison: Comparison, findings: list[Finding], demands: tuple[np.ndarray, np.ndarray], counts: list[Counted]
) -> dict[str, Any]:
    """For JSON."""
    data: dict[str, Any] = {}
    for side, design, demand in zip("ab", (comparison.a, comparison.b), demands, strict=True):
        values = {own.measure.key: getattr(own, side) for own in findings} | {DEMAND: demand}
        data[side] = {"name": design.name, **{key: _mean(own) for key, own in values.items()}}
        data[side]["intervals"] = {key: _interval(own) for key, own in values.items()}
    data["difference"] = {
        own.measure.key: {
            "mean": _mean(own.change),
            "interval": _interval(own.change),
            "verdict": own.verdict,
            "words": own.words,
        }
        for own in findings
    }
    keys = ("junction", "from", "to", "counted_per_h", "a_per_h", "b_per_h", "a_geh", "b_geh")
    data["counts"] = [
        dict(zip(keys, (*own.name, own.counted, *own.simulated, *own.geh), strict=True)) for own in counts
    ]
    return data | {"seeds": comparison.seeds, "seconds": comparison.seconds, "page": comparison.page}


def _mean(values: np.ndarray | None) -> float | None:
    return None if values is None else float(values.mean())


def _interval(values: np.ndarray | None) -> list[float] | None:
    if values is None or math.isnan(half := float(margin(values))):
        return None
    return [float(values.mean()) - half, float(values.mean()) + half]
