"""A loop's two clocks: its stored frames, and the coarser knots at which trips are compared."""

import math
from dataclasses import dataclass
from fractions import Fraction

from ..world import World

_KNOTS_A_SECOND = 4


@dataclass(frozen=True)
class Lap:
    frames: int
    knots: int
    seconds: Fraction

    @staticmethod
    def of(world: World) -> "Lap":
        seconds = world.frame_count / Fraction(world.fps)
        return Lap(world.frame_count, math.ceil(seconds * _KNOTS_A_SECOND), seconds)

    @property
    def fps(self) -> float:
        return float(self.frames / self.seconds)

    @property
    def rate(self) -> float:
        """Knots a second."""
        return float(self.knots / self.seconds)

    def knots_in(self, seconds: float) -> int:
        return math.ceil(seconds * self.rate)
