"""The input of a bake, as plain data in metres and seconds."""

import hashlib
import json
import math
import typing
from dataclasses import dataclass, is_dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from .directing.settings import Hero, Obstacle
from .limits import Limits
from .streets import Streets

LIMITS: Limits = {"seconds": (0.01, 1e7), "fps": (0.1, 1000), "seed": (0, 2**31 - 1), "warm_up": (0, 3600)}

# The fields that came after the first release, by their class or their system, each with the value at which it changes
# nothing. There it is left out of a digest, so that a stored bake stays current. Every new field belongs here.
_ADDED: dict[str, dict[str, Any]] = {
    "World": {"origin": (0.0, 0.0, 0.0), "heroes": (), "obstacles": (), "loop": False},
    "TurnRule": {"pocket": 0.0},
    "JunctionRule": {"corner": 5.0, "ring_radius": 22.0, "ring_lanes": 1},
    "Place": {"headroom": 1.6},
    "traffic": {"inflows": {}, "closures": {}, "holds": {}},
    "crowds": {"shares": ()},
}


@dataclass(frozen=True)
class Population:
    name: str
    system: str
    settings: dict[str, Any]


@dataclass(frozen=True)
class World:
    streets: Streets
    populations: tuple[Population, ...]
    seconds: float
    fps: float
    seed: int = 0
    warm_up: float = 0.0  # Seconds simulated before the first frame.
    origin: tuple[float, ...] = (0.0, 0.0, 0.0)  # Where its zero lies in the scene. A bake only notes it.
    heroes: tuple[Hero, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    # The render camera's, as directing/view.py reads it. It is left out of a digest, since few bakes depend on it.
    view: tuple[float, ...] = ()
    loop: bool = False

    @property
    def frame_count(self) -> int:
        """Frame 1 is at time zero. The tolerance absorbs a length that was itself worked out from a frame count."""
        return max(1, math.ceil(self.seconds * self.fps - 1e-3))

    def time_of(self, frame: int) -> Fraction:
        """Of a frame counted from 0, in seconds since the start of the warm-up."""
        return Fraction(self.warm_up).limit_denominator(1000) + frame / Fraction(self.fps)

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @staticmethod
    def from_json(text: str) -> "World":
        return rebuilt(World, json.loads(text))


def digest(data: object) -> str:
    """A hash of everything that decides the frames. Names do not, so renaming a road leaves a bake current."""
    return hashlib.sha256(json.dumps(data, default=_hashed, sort_keys=True).encode()).hexdigest()


def _hashed(item: object) -> dict[str, Any]:
    values = {key: value for key, value in vars(item).items() if key not in ("name", "view")}
    if isinstance(item, Population) and item.system in _ADDED:
        values["settings"] = _without(_ADDED[item.system], item.settings)
    return _without(added, values) if (added := _ADDED.get(type(item).__name__)) else values


def _without(added: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """JSON makes lists of tuples, so the two are alike."""
    return {
        key: value
        for key, value in values.items()
        if key not in added or added[key] != (tuple(value) if isinstance(value, list) else value)
    }


field_types = cache(typing.get_type_hints)


def rebuilt(kind: Any, value: Any) -> Any:
    """The dataclasses and tuples that JSON made dicts and lists of."""
    if is_dataclass(kind) and isinstance(kind, type) and isinstance(value, dict):
        return kind(**{name: rebuilt(field_types(kind)[name], item) for name, item in value.items()})
    if isinstance(value, list):
        return tuple(value if set(kind.__args__) == {float} else (rebuilt(kind.__args__[0], item) for item in value))
    return value
