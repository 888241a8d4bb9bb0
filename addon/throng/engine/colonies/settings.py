"""What the user chooses about ants. A cell of the ground is one ant long."""

from dataclasses import dataclass, field

import numpy as np

from ..limits import Limits
from ..packed_shape import Shape
from ..tracks import IN_PLACE, Poses, Track, values_at

SYSTEM = "colonies"
TICKS_A_SECOND = 10
MAX_COLONIES = 15
MAX_GROUND_TYPES = 8  # With the plain ground.
MAX_PLACES = 1023
MAX_ANTS = 4_000_000
MAX_SPEED = 9.0  # Lengths a second, so that no step skips a cell.
HEADROOM = 1.6  # Metres. Floors that are further apart than this count as this far.
LIMITS: Limits = {"size": (1e-4, 100), "crumbs": (1, 2**31 - 1)}

HISTORY, PLOT, GROUND_MESH = "history.csv", "history.svg", "ground.ply"  # Beside the frames.
BANDS = 3  # Of an image of the scents.

GROUND, NEST, FOOD, OBSTACLE, PATCH, THREAT = "ground", "nest", "food", "obstacle", "patch", "threat"
BEHAVIOURS = (
    *("distance", "repellent", "thresholds", "noise", "quality", "alarm"),
    *("ground", "blends", "homing", "tandem", "roles", "recognition"),
)
CHANNELS = ("home", "food", "repellent", "alarm", "lasting", "brief")


@dataclass(frozen=True)
class Place:
    role: str
    shape: Shape
    poses: Poses = field(default_factory=IN_PLACE.copy)
    draped: bool = False  # It counts at any height. Otherwise an obstacle, food or a threat counts where it touches.
    storeyed: bool = False  # Ground whose faces may lie over one another.
    present: Track = True
    hidden: Track = False  # Another way to be absent.
    model: int = -1  # The prop that shows it.
    colony: int = 1  # A nest's, from 1.
    ants: int = 0
    crumbs: int = 0
    quality: Track = 0.5
    holds: float = 1.0  # A patch keeps scent this many times as long.
    danger: Track = 1.0
    headroom: float = HEADROOM  # The least between a storeyed ground's floors.

    def is_there(self, ticks: np.ndarray) -> np.ndarray:
        return (values_at(self.present, ticks) != 0) & (values_at(self.hidden, ticks) == 0)


@dataclass(frozen=True)
class Scent:
    half_life: Track  # Seconds.
    spread: Track  # Square lengths a second.


SCENTS = {
    "home": Scent(30.0, 0.1),
    "food": Scent(30.0, 0.1),
    "repellent": Scent(70.0, 0.03),
    "alarm": Scent(3.0, 2.2),
    "lasting": Scent(400.0, 0.005),
    "brief": Scent(6.0, 0.3),
}


@dataclass(frozen=True)
class Settings:
    places: tuple[Place, ...]
    # The strength of each behaviour that is on.
    behaviours: dict[str, Track] = field(default_factory=lambda: dict.fromkeys(BEHAVIOURS, 1.0))
    scents: tuple[Scent, ...] = tuple(SCENTS.values())
    size: float = 0.01
    speed: Track = 5.0  # Lengths a second.
    wander: Track = 1.0
    marking: Track = 1.0  # How much scent they lay.
    patience: Track = 60.0  # Seconds that a forager searches before it goes home.
    # The shares of a colony that do each job. The rest forage.
    defenders: Track = 0.04
    workers: Track = 0.1
    scouts: Track = 0.1
    replacement: Track = 30.0  # Seconds until a new ant takes the place of a dead one. Zero is never.
    keep_scents: bool = True
    use_warm_up: bool = False

    @property
    def channels(self) -> list[str]:
        """Those in use, in the order of their planes."""
        needs = {"repellent": "repellent", "alarm": "alarm", "lasting": "blends", "brief": "blends"}
        return [name for name in CHANNELS if name not in needs or needs[name] in self.behaviours]
