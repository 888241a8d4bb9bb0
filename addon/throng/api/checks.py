"""In Blender, a property's limits keep bad values from the engine. For a script, these do."""

import os
import reprlib
from collections.abc import Iterable
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..engine.errors import ThrongError

_FURTHEST = 1e6
_Kind = TypeVar("_Kind")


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


def of_kind(name: str, value: Any, kind: type[_Kind], wanted: str) -> _Kind:
    if not isinstance(value, kind):
        raise _misfit(name, value, wanted)
    return value


def list_of(name: str, values: Any, kind: type[_Kind], wanted: str) -> list[_Kind]:
    if not isinstance(values, Iterable) or isinstance(values, str):
        raise _misfit(name, values, f"a list, with each {wanted}")
    return [of_kind(f"{name}[{index}]", value, kind, wanted) for index, value in enumerate(values)]


def path(name: str, value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise _misfit(name, value, "a path")
    return Path(value)


def points(name: str, values: ArrayLike, least: int = 0) -> np.ndarray:
    """(count, 3), from pairs or triples."""
    return _points(name, values, least, "a list of points, all (x, y) or all (x, y, z)")


def point(name: str, value: Any) -> np.ndarray:
    return _points(name, [value], 1, "(x, y) or (x, y, z)")[0]


def _points(name: str, values: ArrayLike, least: int, wanted: str) -> np.ndarray:
    fault = ThrongError(f"{name} must be {wanted}, in metres and within {_FURTHEST / 1000:,.0f} km of zero.")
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


def _misfit(name: str, value: Any, wanted: str) -> ThrongError:
    plain = isinstance(value, str | Real | None)
    return ThrongError(
        f"{name} is {reprlib.repr(value) if plain else f'a {type(value).__name__}'}, and must be {wanted}."
    )
