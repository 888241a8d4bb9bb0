"""What the user chooses about a crowd."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ..limits import Limits
from ..tracks import Track

SYSTEM = "crowds"
WALKABLE, OBSTACLE, SOURCE, GOAL = "walkable", "obstacle", "source", "goal"
TREAD = "tread"  # A passage's floor, which may lie over other ground.
MAX_GOALS = 24  # With the zones that people go to.
RADIUS = 0.19  # Of a person of middling size.
LEG = 0.88
JOG = 3.0  # Metres a second: the most that a hero makes, or one who gets out of a box's way.
# Seconds that people keep behind the one ahead. Crowds in streets and at doors differ too much for one value.
STROLLING, PRESSING = 0.66, 0.42

LIMITS: Limits = {"count": (0, 4_000_000), "reach": (5, 4000), "speed": (0.3, 3)}


@dataclass(frozen=True)
class Place:
    name: str
    role: str
    triangles: list[float]  # Nine coordinates for each.


@dataclass(frozen=True)
class Settings:
    count: Track = 0  # At directing's rate.
    once: bool = False  # They start in the sources, and nobody replaces those who reach a goal.
    places: tuple[Place, ...] = ()
    pavements: bool = True
    centre: tuple[float, float] = (0.0, 0.0)
    reach: float = 300.0  # Pavements further than this from the centre have no people.
    speed: float = 1.34
    variety: float = 0.5
    time_gap: float = STROLLING
    stop_share: float = 0.3  # Of trips, to stop in a waiting area on the way.
    tick: float = 0.05
    shares: tuple[float, ...] = ()  # Of each of the user's own models. With none, all are the built-in figure.

    @property
    def counts(self) -> np.ndarray:
        """How many there are to be at each sample."""
        counts = np.rint(np.atleast_1d(self.count)).astype(int)
        return counts[:1] if self.once else counts

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"count": self.count}  # A track may be filled in later.

    @staticmethod
    def from_dict(data: dict[str, Any]) -> "Settings":
        places = tuple(Place(**place) for place in data["places"])
        return replace(Settings(**data), places=places, shares=tuple(data["shares"]))
