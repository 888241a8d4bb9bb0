"""A hero in a loop can't just be there from the first frame. It comes in as others do, and begins laps later."""

import math
from dataclasses import dataclass, replace

from .settings import Hero


@dataclass(frozen=True)
class LoopedHero(Hero):
    lap: float = 0.0  # Seconds.
    begins: float = 0.0  # When it is at its route's start.

    def put_off(self, least: float) -> "LoopedHero":
        """With its marks, by whole laps that make at least so many seconds."""
        delay = math.ceil(least / self.lap) * self.lap

        def later(time: float | None) -> float | None:
            return None if time is None else time + delay

        marks = tuple(replace(mark, at=later(mark.at), until=later(mark.until)) for mark in self.marks)
        return replace(self, marks=marks, begins=self.begins + delay)
