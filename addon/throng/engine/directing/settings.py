"""Heroes, obstacles and the view, as a World holds them. Times are seconds from the first frame."""

from dataclasses import dataclass

RATE = 10  # Samples a second of whatever moves, from the first frame on. The first holds before, and the last after.
MAX_HEROES, MAX_MARKS, MAX_OBSTACLES = 64, 32, 256


@dataclass(frozen=True)
class Mark:
    """Where a hero is to be. With only `at`, it passes without stopping."""

    name: str
    place: tuple[float, ...]
    at: float | None = None
    until: float | None = None  # It stands there until then.


@dataclass(frozen=True)
class Hero:
    """One agent on the user's route. Past its end, it is like any other."""

    name: str
    system: str
    route: tuple[float, ...]  # Three coordinates for each point, which the system joins by the shortest way.
    marks: tuple[Mark, ...] = ()  # In the order of their times.
    kind: int = 0


@dataclass(frozen=True)
class Obstacle:
    """The box round one of the user's objects."""

    name: str
    # For each sample, the box's three half axes and its middle. All are zero while the object is not there.
    poses: tuple[float, ...]
