"""Every setting's value in every tick, and where each place is."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..compute.columns import stride_for
from ..compute.layout import as_vecs
from ..errors import ThrongError
from ..tracks import fill, inverses, posed, poses_at, thickened, values_at
from . import layout
from .settings import (
    CHANNELS,
    FOOD,
    GROUND,
    MAX_ANTS,
    MAX_GROUND_TYPES,
    MAX_PLACES,
    MAX_SPEED,
    NEST,
    PATCH,
    TICKS_A_SECOND,
    Place,
    Scent,
    Settings,
)
from .terrain import Frame, footprint_of, triangles_of

_MAX_SPREAD = 0.24  # A share that goes to each neighbour in a tick. Beyond a quarter it would ring.
_GENTLE, _RAREST = 0.125, 8  # The most that a slow scent changes at once, and the most ticks between.
_ROOM = 1.5  # Cells for each ant at the start.


class Score:
    def __init__(self, settings: Settings, frame: Frame, heights: np.ndarray, seed: int, ticks: np.ndarray) -> None:
        self._settings, self._frame, self._seed, self._ticks = settings, frame, seed, ticks
        self._heights = heights
        places = (_with_thickness(place) for place in settings.places if place.role != GROUND)
        self.places = sorted(places, key=lambda place: (layout.ROLES.index(place.role), place.colony))
        nests = [(number, place) for number, place in enumerate(self.places) if place.role == NEST]
        self.colonies = sorted({place.colony for _, place in nests})  # The user's numbers.
        self._holds = sorted({place.holds for place in self.places if place.role == PATCH} - {1.0})
        self.slots = sum(place.ants for _, place in nests)
        self.stride = stride_for(self.slots)
        self._check()
        firsts = np.cumsum([0, *(place.ants for _, place in nests)])
        rows = [(number, first, place.ants) for (number, place), first in zip(nests, firsts, strict=False)]
        self.nestings = np.array(rows, layout.NESTING.dtype)
        self.footprints = [footprint_of(frame, place) for place in self.places]
        self.intervals = [_interval(name, settings.scents[CHANNELS.index(name)]) for name in settings.channels]
        self.pivots = [_pivot(place) for place in self.places]
        self._dtype = np.dtype([("tick", layout.TICK.dtype), ("places", layout.PLACE.dtype, (len(self.places),))])

    def _check(self) -> None:
        if not self.colonies:
            raise ThrongError("Ants have no nest, so add one.")
        for count, most, what in (
            (len(self.places), MAX_PLACES, "objects marked for ants"),
            (len(self._holds) + 1, MAX_GROUND_TYPES, "types of ground, with the plain one"),
            (self.slots, MAX_ANTS, "ants"),
        ):
            if count > most:
                raise ThrongError(f"This scene has {count:,} {what}, and the most is {most:,}.")

    def page(self, steps: np.ndarray) -> np.ndarray:
        page, ticks, settings = np.zeros(len(steps), self._dtype), self._ticks[steps], self._settings
        rules = page["tick"]
        rules["tick"], rules["seed"], rules["slots"] = steps, self._seed, self.slots
        rules["places"], rules["colonies"] = len(self.places), len(self.colonies)
        rules["stride"], rules["salt"] = self.stride, (steps * 0x9E3779B9 + self._seed * 0x85EBCA6B) % 2**32
        rules["storey_rows"], rules["storey"] = self._frame.storey_rows, self._frame.storey / self._frame.cell
        rules["width"], rules["cells"] = self._frame.width, self._frame.cells
        fill(rules, settings, layout.TICK_VALUES, ticks)
        rules["speed"] = rules["speed"].clip(0, MAX_SPEED) / TICKS_A_SECOND
        rules["patience"] *= TICKS_A_SECOND
        rules["replacement"] *= TICKS_A_SECOND
        for name, strength in settings.behaviours.items():
            rules[name] = values_at(strength, ticks)
        self._fill_scents(rules, steps, ticks)
        for number, holds in enumerate([1.0, *self._holds]):
            longer = 1 + rules["ground"] * (max(holds, 1 / holds) - 1)
            rules["hastening"]["value"][:, number] = 1 / longer if holds > 1 else longer
        page["places"] = self._first_places
        self._fill_places(page["places"], ticks, only_keyed=True)
        return page

    def _fill_scents(self, rules: np.ndarray, steps: np.ndarray, ticks: np.ndarray) -> None:
        """A scent that changes little in a tick is spread every few, by as much more."""
        for plane, (name, every) in enumerate(zip(self._settings.channels, self.intervals, strict=True)):
            scent = self._settings.scents[channel := CHANNELS.index(name)]
            rules["due"] |= ((steps + plane) % every == 0).astype(np.uint32) * np.uint32(3 << 2 * plane)
            rules["sides"] |= ((steps + plane) // every % 2 + 1).astype(np.uint32) << 2 * plane
            seconds = every / TICKS_A_SECOND
            decay = math.log(2) * seconds / values_at(scent.half_life, ticks)
            rules["decay"]["value"][:, channel] = decay + decay * decay / 2
            rules["spread"]["value"][:, channel] = (values_at(scent.spread, ticks) * seconds).clip(0, _MAX_SPREAD)

    def storeys_of(self, poses: np.ndarray, pivot: np.ndarray) -> np.ndarray:
        """That of the ground under a place's middle that is nearest in height. `poses` are on the grid."""
        frame, (x, y, z) = self._frame, posed(poses, pivot[0]).T
        grounds = self._heights.reshape(frame.storeys, -1, frame.width)
        under = grounds[:, y.clip(0, frame.storey_rows - 1).astype(int), x.clip(0, frame.width - 1).astype(int)]
        nearest = np.take_along_axis(
            under, np.where(under < 0, np.inf, np.abs(under - z)).argmin(axis=0)[None], axis=0
        )[0]
        return frame.storey_at(np.where(nearest < 0, z, nearest))

    @cached_property
    def _first_places(self) -> np.ndarray:
        table = np.zeros((1, len(self.places)), layout.PLACE.dtype)
        self._fill_places(table, self._ticks[:1], only_keyed=False)
        return table

    def _fill_places(self, table: np.ndarray, ticks: np.ndarray, only_keyed: bool) -> None:
        first = 0
        for rows, place, footprint, pivot in zip(table.T, self.places, self.footprints, self.pivots, strict=True):
            height, width, _ = footprint.spans.shape
            rows["first_span"], rows["columns"], rows["rows"], first = first, width, height, first + width * height
            tracks = (place.present, place.hidden, place.quality, place.danger)
            if only_keyed and len(place.poses) == 12 and not any(map(np.ndim, tracks)):
                continue
            rows["role"], rows["draped"], rows["crumbs"] = layout.ROLES.index(place.role), place.draped, place.crumbs
            rows["colony"] = self.colonies.index(place.colony) if place.role == NEST else 0
            rows["ground"] = self._holds.index(place.holds) + 1 if place.holds in self._holds else 0
            rows["quality"] = np.rint(
                (
                    values_at(place.quality, ticks) * 255 if place.role == FOOD else values_at(place.danger, ticks) * 25
                ).clip(0, 255)
            )
            rows["room"] = math.sqrt(place.ants * _ROOM / math.pi)

            poses = self._frame.inward(poses_at(place.poses, ticks if len(place.poses) > 12 else ticks[:1]))
            poses[:, 3, 1] += self.storeys_of(poses, pivot) * self._frame.storey_rows
            back = inverses(poses)
            rows["present"] = place.is_there(ticks) & back.any(axis=(1, 2))
            to_footprint = posed(footprint.pose, back)
            to_footprint[:, :3] -= footprint.pose[3]
            rows["to_footprint"] = as_vecs(to_footprint)
            rows["x"], rows["y"], rows["z"] = posed(poses, pivot[0]).T
            box = posed(poses[:, None], pivot[1:])[..., :2]
            (rows["west"], rows["south"]), (rows["east"], rows["north"]) = box.min(axis=1).T - 2, box.max(axis=1).T + 2


def _with_thickness(place: Place) -> Place:
    """One that is always scaled to nothing along one axis still has an outline."""
    poses = np.array(place.poses, float).reshape(-1, 4, 3)
    return place if poses[:, :3].any(axis=(0, 2)).all() else replace(place, poses=thickened(poses).ravel().tolist())


def _interval(name: str, scent: Scent) -> int:
    """The ticks from one spreading to the next."""
    fastest = max(np.max(scent.spread), math.log(2) / np.min(scent.half_life)) / TICKS_A_SECOND
    return 1 if name == "alarm" else int(np.clip(_GENTLE / fastest, 1, _RAREST))


def _pivot(place: Place) -> np.ndarray:
    """The middle of its base, or of all of it if it is draped, and then the corners of its box."""
    triangles = triangles_of(place)
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    corners = np.where(np.arange(8)[:, None] >> np.arange(3) & 1, high, low)
    return np.vstack([corners[: 8 if place.draped else 4].mean(axis=0), corners])
