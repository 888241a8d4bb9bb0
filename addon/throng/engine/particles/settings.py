"""What the user chooses about particles. Each choice among several is a number, so that it can be keyframed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from ..cache.frames import MAX_AGENT
from ..limits import Limits
from ..packed_shape import Shape
from ..tracks import IN_PLACE, Poses, Track
from ..world import Population

SYSTEM = "particles"
MAX_CLUSTERS = 64
MAX_BODIES = 32  # That one force of the heaviest can have.
EVERY_CLUSTER = -1

LIMITS: Limits = {
    "count": (0, MAX_AGENT),
    "rate": (0, 1e8),
    "lifetime": (0, 1e6),
    "random_speed": (0, 1e5),
    "strength": (-1e9, 1e9),
}

Colour = tuple[Track, Track, Track]


class Mode(IntEnum):
    OFF = 0
    COSMETIC = 1
    BONDED = 2
    PERMANENT = 3


class Rank(IntEnum):
    INDEX = 0
    MASS = 1
    CLUSTER = 2
    SHUFFLE = 3


class Kind(IntEnum):
    GRAVITY = 1
    DRAG = 2
    ATTRACTOR = 3
    VORTEX = 4
    NOISE = 5
    FLOCK = 6
    HEAVIEST = 7
    GOAL = 8


@dataclass(frozen=True)
class Placed:
    shape: Shape
    poses: Poses = field(default_factory=IN_PLACE.copy)
    filled: bool = False  # The volume inside its triangles is meant.


@dataclass(frozen=True)
class Force:
    name: str
    kind: int
    strength: Track
    poses: Poses = field(default_factory=IN_PLACE.copy)
    cluster: int = EVERY_CLUSTER
    size: Track = 1.0  # A pull's soft core, the noise's swirls, or how far a flock sees.
    falloff: Track = 2  # The power of the distance.
    inflow: Track = 0.5
    speed: Track = 1.0  # At which the noise changes, or a flock cruises.
    separation: Track = 1.0
    alignment: Track = 1.0
    cohesion: Track = 1.0
    others: Track = 0.0  # A flock chases other clusters, or flees them if this is negative.
    bodies: Track = 8
    goal: tuple[Placed, ...] = ()  # One, for a goal.


@dataclass(frozen=True)
class Collider:
    placed: Placed
    bounce: Track = 0.4
    friction: Track = 0.3


@dataclass(frozen=True)
class Space:
    """What all the clusters share."""

    mode: Track = Mode.OFF
    rank: Track = Rank.INDEX
    same_cluster: Track = True
    cross_cluster: Track = False
    transfer: Track = False
    dim: Track = 0.3
    bond_length: Track = 0.05
    bond_stiffness: Track = 3.0
    show_bonds: bool = False
    show_density: bool = False
    density_radius: Track = 0.3
    density_full: Track = 30
    forces: tuple[Force, ...] = ()
    colliders: tuple[Collider, ...] = ()
    ticks_a_second: int = 60
    use_warm_up: bool = False


@dataclass(frozen=True)
class Settings:
    """One cluster. Clusters are numbered from 0, and the first also holds the scene's Space."""

    emitter: Placed
    number: int = 0
    space: tuple[Space, ...] = ()
    count: int = 0  # In the burst,
    burst_time: float = 0.0  # this many seconds after the first tick.
    rate: Track = 0.0
    reserve: int = -1  # Slots beyond the burst's. If negative, as many as could ever be needed.
    lifetime: Track = 0.0  # Zero is for ever.
    velocity: Colour = (0.0, 0.0, 0.0)  # Along the emitter's axes.
    normal_speed: Track = 0.0
    random_speed: Track = 0.0
    orbital_speed: Track = 0.0
    circular: Track = 0.0  # The share of the speed at which it would circle the attractors.
    inherit: Track = 0.0  # The share of the emitter's own velocity.
    mass: Track = 1.0
    variety: Track = 0.0  # Of mass and lifetime.
    absorb_radius: Track = 0.05
    capture_growth: Track = 0.02
    base_size: Track = 0.02
    size_growth: Track = 0.02
    max_size: Track = 0.2
    colour: Colour = (0.25, 0.5, 1.0)
    ember: Colour = (0.9, 0.12, 0.01)
    hot: Colour = (1.0, 0.95, 0.85)
    models: int = 0  # How many it has to choose from. With none, it is points.


def numbered(cluster: Settings, number: int, space: Callable[[], Space]) -> dict[str, Any]:
    """A population's settings."""
    return vars(cluster) | {"number": number, "space": () if number else (space(),)}


def particle_populations(clusters: Sequence[Settings], space: Space) -> tuple[Population, ...]:
    return tuple(Population(f"Cluster {i}", SYSTEM, numbered(own, i, lambda: space)) for i, own in enumerate(clusters))
