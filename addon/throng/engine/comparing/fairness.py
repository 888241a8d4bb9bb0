"""Telling when two designs did not carry the same traffic."""

from collections import defaultdict

import numpy as np

from .intervals import margin
from .settings import DEMAND
from .turns import Name
from .watching import Figures

_OTHER_DEMAND, _OTHER_SHARE = 0.03, 0.15  # The least differences that are worth telling.
_ENOUGH_VEHICLES = 200  # On one approach, over all seeds.


def warnings(a: Figures, b: Figures, turns: list[list[Name]], seconds: int) -> list[str]:
    found, change = [], b[DEMAND] - a[DEMAND]
    if not (a["by_flow"].all() and b["by_flow"].all()):
        found.append("With demand by number, trips start as others end, so the designs may not carry the same traffic.")
    elif abs(change.mean()) > margin(change) and abs(change.mean()) > _OTHER_DEMAND * a[DEMAND].mean():
        flows = f"{a[DEMAND].mean():,.0f} vehicles an hour want to enter A, and {b[DEMAND].mean():,.0f} want to enter B"
        found.append(f"Demand differs: {flows}.")
    first, second = (
        _shares(names, own["turns"].sum(axis=0) * seconds / 3600) for names, own in zip(turns, (a, b), strict=True)
    )
    pairs = {
        name: (first[arm].get(name, 0.0), second[arm].get(name, 0.0))
        for arm in first
        for name in (first[arm] | second[arm] if arm in second else ())
    }
    if name := max(pairs, key=lambda own: abs(pairs[own][0] - pairs[own][1]), default=None):
        before, after = pairs[name]
        if abs(after - before) > _OTHER_SHARE:
            shares = f"{before:.0%} go to {name.target} in A, and {after:.0%} in B"
            found.append(f"Traffic turns differently: from {name.source} at {name.junction}, {shares}.")
    return found


def _shares(names: list[Name], vehicles: np.ndarray) -> dict[tuple[str, str], dict[Name, float]]:
    """Of each turn, for each busy approach."""
    arms: dict[tuple[str, str], dict[Name, float]] = defaultdict(dict)
    for name, count in zip(names, vehicles, strict=True):
        arms[name.junction, name.source][name] = count
    busy = ((arm, own, total) for arm, own in arms.items() if (total := sum(own.values())) >= _ENOUGH_VEHICLES)
    return {arm: {name: count / total for name, count in own.items()} for arm, own, total in busy}
