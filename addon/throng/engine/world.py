"""The input of a bake, as plain data in metres and seconds."""

import hashlib
import json
import math
from dataclasses import dataclass, field
from typing import Any

Point = tuple[float, float, float]

MAX_LANES = 8  # Each way.
AXLE = 0.3  # Each axle is this share of a vehicle's length from its middle.


@dataclass(frozen=True)
class Road:
    """A centre line and its cross-section. Forward lanes run from the first point to the last."""

    name: str
    points: list[Point]
    lanes_forward: int = 1
    lanes_backward: int = 1
    lane_width: float = 3.25
    speed_limit: float = 50 / 3.6

    @property
    def width(self) -> float:
        return (self.lanes_forward + self.lanes_backward) * self.lane_width


@dataclass(frozen=True)
class Streets:
    roads: list[Road] = field(default_factory=list)
    drive_side: str = "right"
    signals: list[Point] = field(default_factory=list)  # The junction at each of these runs a two-phase plan.

    def digest(self) -> str:
        return _digest(self)


@dataclass(frozen=True)
class Population:
    name: str
    system: str
    settings: dict[str, Any]


@dataclass(frozen=True)
class World:
    streets: Streets
    populations: list[Population]
    seconds: float
    fps: float
    seed: int = 0

    @property
    def frame_count(self) -> int:
        """Frame 1 is at time zero. The tolerance absorbs a length that was itself worked out from a frame count."""
        return max(1, math.ceil(self.seconds * self.fps - 1e-3))

    def digest(self) -> str:
        return _digest(self)

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @staticmethod
    def from_json(text: str) -> "World":
        data = json.loads(text)
        roads = [Road(**road) for road in data["streets"]["roads"]]
        streets = Streets(**data["streets"] | {"roads": roads})
        populations = [Population(**population) for population in data["populations"]]
        return World(**data | {"streets": streets, "populations": populations})


def _digest(data: Streets | World) -> str:
    """A hash of everything that decides the frames. Names do not, so renaming a road leaves a bake current."""
    return hashlib.sha256(json.dumps(data, default=_without_name, sort_keys=True).encode()).hexdigest()


def _without_name(item: object) -> dict[str, Any]:
    return {key: value for key, value in vars(item).items() if key != "name"}
