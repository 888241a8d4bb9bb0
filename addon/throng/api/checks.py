"""In Blender, a property's limits keep bad values from the engine. For a script, these do."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..engine.errors import ThrongError

_FURTHEST = 1e6


def number(name: str, value: Any, least: float, most: float) -> float:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise ThrongError(f"{name} is {value!r}, and must be a number from {least:,.10g} to {most:,.10g}.")
    return float(value)


def whole(name: str, value: Any, least: float, most: float) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ThrongError(f"{name} is {value!r}, and must be a whole number from {least:,} to {most:,}.")
    return int(value)


def choice(name: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise ThrongError(f"{name} is {value!r}, and must be {' or '.join(map(repr, choices))}.")
    return value


def points(name: str, values: ArrayLike, least: int = 0) -> np.ndarray:
    """(count, 3), from pairs or triples."""
    fault = ThrongError(f"{name} must be (x, y) or (x, y, z) in metres, within {_FURTHEST / 1000:,.0f} km of zero.")
    try:
        array = np.asarray(values, float)
    except (TypeError, ValueError):
        raise fault from None
    array = array if array.size else np.zeros((0, 3))
    if array.ndim != 2 or array.shape[1] not in (2, 3) or not (np.abs(array) <= _FURTHEST).all():
        raise fault
    if len(array) < least:
        raise ThrongError(f"{name} must be at least {least} points.")
    return np.pad(array, ((0, 0), (0, 3 - array.shape[1])))


def point(name: str, value: Any) -> np.ndarray:
    return points(name, [value], 1)[0]
