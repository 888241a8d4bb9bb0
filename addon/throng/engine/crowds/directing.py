"""All the ways in which a crowd is directed, gathered for its kernels. Those that are unused are not compiled in."""

import hashlib
import math
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np

from ..directing.settings import RATE
from ..roads.polyline import norm
from ..world import World
from . import barriers, doors
from .barriers import Barriers, lay_barriers
from .doors import Doors, lay_doors
from .goals import Goals
from .heroes import Cast, lay_cast
from .layout import CELL, CUE, DIRECTION, GOAL
from .plan import Plan
from .raster import Raster
from .settings import JOG, Settings

_ELBOW_ROOM = 0.7  # Round a hero's start.


@dataclass(frozen=True)
class Directing:
    doors: Doors
    barriers: Barriers
    cast: Cast
    direction: np.ndarray
    cues: np.ndarray

    @property
    def _uses(self) -> dict[str, bool]:
        has_boxes = len(self.barriers.obstacles) > 0
        return {"doors": bool(self.doors.ways_out), "obstacles": has_boxes, "heroes": bool(self.cast.heroes)}

    @property
    def sources(self) -> list[str]:
        """The kernel files that it needs."""
        used = [name for name, is_used in self._uses.items() if is_used]
        return ["directed", *used] if used else []

    @property
    def constants(self) -> dict[str, float | str]:
        flags = {f"HAS_{name.upper()}": int(is_used) for name, is_used in self._uses.items()}
        shared = {"IS_DIRECTED": int(bool(self.sources)), "RATE": RATE, "JOG": JOG}
        return {**doors.CONSTANTS, **barriers.CONSTANTS, **flags, **shared}

    @property
    def fields(self) -> list[np.ndarray]:
        """The squares that each leads to."""
        return [*self.doors.ways_out, *self.doors.homes, *self.cast.stops["square"][:, None]]

    @property
    def goals(self) -> np.ndarray:
        """For the fields. Only a source is ever arrived at in the ordinary way."""
        table = GOAL.zeros(len(self.fields))
        table["near"], table["zone"] = -1, -1
        table["near"][len(self.doors.ways_out) :][: len(self.doors.homes)] = 2 * CELL
        return table

    @property
    def facts(self) -> tuple[float | str, ...]:
        """What the view, or a later keyframe, has a say in."""
        is_keyed = bool(np.ptp(self.cues["wanted"]))
        return (hashlib.sha256(self.doors.planes.tobytes()).hexdigest(), is_keyed, *self.sources)

    def claims(self, births: int) -> int:
        """How many places are claimed by those who want to come in."""
        return doors.CLAIMS if births and self.doors.ways_out else births

    def free(self, spots: np.ndarray, raster: Raster) -> np.ndarray:
        """Those that others may start on."""
        spots = spots[~np.isin(spots, self.barriers.at_first)]
        for x, y, shift in self.cast.starts:
            spots = spots[norm(raster.middles(spots) - (x + shift, y)) > _ELBOW_ROOM]
        return spots

    def buffers(self, births: np.ndarray) -> dict[str, np.ndarray]:
        """By the names in layout.DIRECTING."""
        if not self.sources:
            return {}
        homes = np.full(len(births), -1, np.int32)
        for number, spots in enumerate(self.doors.homes):
            homes[np.isin(births, spots)] = self.direction["first_home"][0] + number
        return {
            "direction": self.direction,
            "cues": self.cues,
            "sides": self.doors.planes.astype(np.float32),
            "sheltered": self.doors.sheltered.astype(np.int32),
            "homes": homes,
            "obstacles": self.barriers.obstacles,
            "boxes": self.barriers.boxes,
            "heroes": self.cast.table,
            "stops": self.cast.stops,
        }


def lay_directing(
    world: World, settings: Settings, plan: Plan, raster: Raster, twins: np.ndarray, spots: np.ndarray, goals: Goals
) -> Directing:
    own = lay_doors(world, settings, plan, raster, twins, spots, goals)
    first_home = len(goals.squares) + len(own.ways_out)
    unseen = reduce(np.intersect1d, own.ways_out) if own.ways_out else spots[:0]
    ways_in = unseen if len(unseen) else np.concatenate([unseen, *(squares for _, squares in goals.sources)])
    cast = lay_cast(world, plan, raster, twins, first_home + len(own.homes), ways_in)
    boxes = lay_barriers(world.obstacles, plan, raster, fields := cast.first_field + len(cast.stops))
    tracks = {"wanted": settings.counts, "way_out": len(goals.squares) + own.shots, "layout": boxes.in_force}
    cues = CUE.zeros(max(map(len, tracks.values())))
    for name, track in tracks.items():
        cues[name] = track.take(np.arange(len(cues)), mode="clip")
    period = Fraction(settings.tick).limit_denominator(1000)
    first_tick = math.floor(world.time_of(0) / period)
    direction = DIRECTION.one(
        first_tick=first_tick,
        lag=float(world.time_of(0) - first_tick * period),
        cues=len(cues),
        views=len(own.planes),
        obstacles=len(boxes.obstacles),
        fields=fields,
        first_home=first_home,
        first_stop=cast.first_field,
        first_hero=settings.counts.max(),
    )
    return Directing(own, boxes, cast, direction, cues)
