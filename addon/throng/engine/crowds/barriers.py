"""The user's moving boxes, as upright slabs for the kernels, and the ground that they bar while they stand still."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ..compute.layout import quantise
from ..directing.settings import RATE, Obstacle
from ..ragged import firsts_of
from .faces import HEAD_ROOM
from .layout import BOX, OBSTACLE
from .plan import Plan
from .raster import Raster
from .storeys import shifts_at

_ABSENT, _MOVING, _STANDING = range(3)
_STRETCH, _STRETCHES = RATE // 2, 8  # People look ahead in so many stretches of so many samples.
_SOLE = 0.05  # What is lower than this is stepped on.
_BODY_MIDDLE, _BODY_HALF = (HEAD_ROOM + _SOLE) / 2, (HEAD_ROOM - _SOLE) / 2
_JUMP = 80.0  # Metres a second. A box that goes faster has been cut to another place.
_STILL = 0.05  # Metres.
_LEAST_STAND, _NOTICE = 2 * RATE, RATE  # People's routes change this long before a box stops or sets off.
_FOR_EVER = 600 * RATE
_MARGIN = 0.25  # Round a box, that routes keep out of.
_MOST_LAYOUTS, _MOST_WORDS, _MOST_STANDS = 16, 1 << 27, 256

CONSTANTS: dict[str, float | str] = {
    "ABSENT": _ABSENT,
    "STANDING": _STANDING,
    "STRETCH": _STRETCH,
    "STRETCHES": _STRETCHES,
    "BODY_MIDDLE": _BODY_MIDDLE,
    "BODY_HALF": _BODY_HALF,
}


@dataclass(frozen=True)
class Barriers:
    obstacles: np.ndarray
    boxes: np.ndarray
    layouts: list[np.ndarray]  # The squares that are barred in each.
    in_force: np.ndarray  # The layout at each sample.
    at_first: np.ndarray  # The squares that nobody should start on.


class _Stand(NamedTuple):
    weight: float
    boxes: np.ndarray
    first: int
    end: int


def lay_barriers(obstacles: tuple[Obstacle, ...], plan: Plan, raster: Raster, fields: int) -> Barriers:
    tracks = [_boxes(np.reshape(own.poses, (-1, 4, 3))) for own in obstacles if any(own.poses)]
    samples, none = max(map(len, tracks), default=1), np.zeros(0, int)
    most = np.clip(_MOST_WORDS // (fields * len(raster.squares)), 2, _MOST_LAYOUTS)
    in_force, mapped = np.zeros(samples, int), []
    stands = sorted((stand for boxes in tracks for stand in _stands(boxes, samples)), key=lambda own: -own.weight)
    for stand in stands[:_MOST_STANDS]:
        first = max(stand.first - _NOTICE, 0)
        holds = (np.arange(samples) >= first) & (np.arange(samples) < stand.end)
        kinds, split = np.unique(2 * in_force + holds, return_inverse=True)
        if len(kinds) <= most and len(under := _under(stand.boxes[stand.first], plan, raster, _MARGIN)):
            in_force = split
            mapped.append((holds, under))
            stand.boxes["state"][stand.first : stand.end] = _STANDING
    _, examples = np.unique(in_force, return_index=True)
    layouts = [np.concatenate([none, *(under for holds, under in mapped if holds[sample])]) for sample in examples]
    table = OBSTACLE.zeros(len(tracks))
    table["samples"] = list(map(len, tracks))
    table["first"] = firsts_of(table["samples"])
    early = (box for boxes in tracks for box in np.unique(boxes[: RATE + 1 : 2]) if box["state"] != _ABSENT)
    at_first = np.concatenate([none, *(_under(box, plan, raster, 2 * _MARGIN) for box in early)])
    return Barriers(table, np.concatenate([BOX.zeros(0), *tracks]), layouts, in_force, at_first)


def _boxes(poses: np.ndarray) -> np.ndarray:
    """Each one's length is along whichever of its axes is longest in plan. It holds the whole box, however tilted."""
    axes, middles, there = poses[:, :3], poses[:, 3], np.asarray(poses.any(axis=(1, 2)))
    flat = np.sqrt(axes[..., 0] * axes[..., 0] + axes[..., 1] * axes[..., 1])
    main, longest = axes[np.arange(len(axes)), flat.argmax(axis=1)], flat.max(axis=1, keepdims=True)
    ux, uy, slope = np.where(longest > 1e-3, main / np.maximum(longest, 1e-3), (1, 0, 0)).T[..., None]
    along, across = axes[..., 0] * ux + axes[..., 1] * uy, axes[..., 1] * ux - axes[..., 0] * uy
    halves = [np.abs(own).sum(axis=1) for own in (along, across, axes[..., 2] - slope * along)]
    velocity = np.diff(middles[:, :2], axis=0, append=middles[-1:, :2]) * RATE
    velocity[~there | ~np.roll(there, -1) | (np.abs(velocity).max(axis=1) > _JUMP)] = 0
    size, reach = np.sqrt(halves[0] * halves[0] + halves[1] * halves[1]), np.full(len(poses), -1.0)
    for ahead in range(_STRETCH * _STRETCHES + 2):
        later = np.minimum(np.arange(len(poses)) + ahead, len(poses) - 1)
        x, y, _ = (middles[later] - middles).T
        reach = np.where(there[later], np.maximum(reach, np.sqrt(x * x + y * y) + size[later]), reach)
    boxes = BOX.zeros(len(poses))
    columns = (*middles.T, *velocity.T, ux[:, 0], uy[:, 0], slope[:, 0], *halves, reach)
    for name, column in zip(BOX.fields, columns, strict=False):
        boxes[name] = column if name in ("ux", "uy") else quantise(column)
    boxes["state"] = np.where(there, _MOVING, _ABSENT)
    return boxes


def _stands(boxes: np.ndarray, samples: int) -> list[_Stand]:
    """The spells for which it is still. The larger and longer weigh more."""
    ends = [boxes[axis] + way * boxes[f"u{axis}"] * boxes["half_length"] for axis in "xy" for way in (-1, 1)]
    shape = np.column_stack([*ends, boxes["z"], boxes["half_width"], boxes["half_height"], boxes["state"]])
    firsts = [0, *(1 + np.flatnonzero(np.diff(np.rint(shape / _STILL), axis=0).any(axis=1))).tolist()]
    return [
        _Stand(float(boxes["half_length"][first]) * (end - first), boxes, first, end - _NOTICE)
        for first, end in zip(firsts, [*firsts[1:], samples + _FOR_EVER], strict=True)
        if end - first >= _LEAST_STAND and boxes["state"][first] != _ABSENT
    ]


def _under(box: np.ndarray, plan: Plan, raster: Raster, margin: float) -> np.ndarray:
    """The squares on which a person would be that near it."""
    x, y, z, _, _, ux, uy, slope, half_length, half_width, half_height, *_ = box.item()
    sides = np.array([(ux, uy), (-uy, ux)]) * [[half_length + margin], [half_width + margin]]
    corners = (np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)])[..., None] * sides).sum(axis=1)
    found = []
    for shift in plan.shifts:
        squares = raster.inside(shapely.Polygon(corners + (x + shift, y)))
        east, north = (raster.middles(squares) - (x + shift, y)).T
        height = z + slope * (east * ux + north * uy).clip(-half_length, half_length)
        touches = np.abs(raster.squares["z"][squares] + _BODY_MIDDLE - height) <= half_height + _BODY_HALF
        on_storey = shifts_at(plan, east + x + shift) == shift
        found.append(squares[touches & on_storey & (raster.squares["clearance"][squares] > 0)])
    return np.concatenate(found)
