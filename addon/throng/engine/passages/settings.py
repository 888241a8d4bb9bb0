"""What the user chooses about passages, and what comes back about them."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

VERSION = 3  # Of the evaluator. It rises whenever the same passages would give another mesh.
ROUND, ARCHED, BOX = range(3)
BURIED, OPEN = 1, 2  # Zones: well inside the rock, and well away from it and from all decks.


@dataclass(frozen=True)
class Passage:
    name: str
    points: list[float]  # Four for each: its middle, and its radius.
    closed: bool = False
    profile: int = ROUND
    height: float = 1.0  # Over its width.
    floor: float = 0.6  # How far the floor is below the middle, as a share of the way to the bottom.
    relief: float = 0.21
    wavelengths: tuple[float, float, float] = (4.3, 2.9, 1.9)
    weights: tuple[float, float, float] = (0.5, 0.35, 0.15)
    capsule_radius: float = 0.34
    capsule_half: float = 0.54  # Of its axis.
    capsule_play: float = 0.0  # It fits this far to either side too.
    max_grade: float = 0.35
    carries: bool = True  # Out of the rock it has a deck on columns, and its ends meet the ground or a floor.


@dataclass(frozen=True)
class Carving:
    """All the passages through one rock."""

    passages: tuple[Passage, ...]
    voxel: float = 0.25
    seed: int = 0


@dataclass(frozen=True)
class Solid:
    vertices: np.ndarray
    triangles: np.ndarray
    traits: np.ndarray  # For each vertex: whether it is on a floor, how much it is a mouth, and whether it was slow.
    marks: np.ndarray  # For each triangle: its zones, if it is floor, how much a mouth in 255, and the axis it faces.

    @property
    def zones(self) -> np.ndarray:
        """Those that each triangle touches. Only one in none can cross the rock's surface."""
        return self.marks[:, 0]


class Solids(NamedTuple):
    """The carved rock is the rock and `added`, without `cut`."""

    cut: Solid
    added: Solid  # Without what is buried.
    mouths: Solid  # The part of `cut` that is in no zone, closed by triangles that are in one.


@dataclass(frozen=True)
class Census:
    segments: int
    bricks: int
    rebuilt: int  # The bricks that were not kept from the last build.
    lists: list[float]  # The mean length of each, where it is not empty.
    longest: int
    slow_share: float  # Of queries at the walls: those in a crowded brick, or beyond the relief table.
    megabytes: float
    compile_ms: float
    mesh_ms: float
    query_us: float
    notes: list[str] = field(default_factory=list)
    spots: list[list[float]] = field(default_factory=list)  # Where each note is about.
    steep: list[float] = field(default_factory=list)  # Six for each stretch of floor that is too steep: its ends.
    version: int = VERSION
    overlaps: bool = False  # Pieces of the rock do, where a passage meets their faces.
