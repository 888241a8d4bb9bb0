"""What traffic and people agree on about crossings, and what ground a vehicle covers."""

from typing import NamedTuple

import numpy as np

from ..compute.layout import Struct
from ..ragged import ranks
from ..streets import AXLE
from . import polyline
from .lines import Lines

# Published by traffic: the longest and widest vehicle of each size, and each crossing's state.
SIZES, STATES = "traffic.sizes", "traffic.crossings"
# Published by crowds: the crossings, and who is at each.
CROSSINGS, CALLS = "crowds.crossings", "crowds.calls"

# A rectangle that holds all of the crossing that a vehicle could touch. It is long in the direction (dx, dy).
CROSSING = Struct(
    "Crossing",
    x="float",
    y="float",
    z="float",
    dx="float",
    dy="float",
    half_length="float",
    half_width="float",
    zebra="int",  # People have right of way.
    junction="int",
    phases="int",  # Those in which people may cross, or zero with no signals,
    needs="float",  # and how many seconds must be left of them.
)
CALL = Struct("Call", waited="uint", on_it="uint")  # One more than the longest wait in milliseconds, and how many.
CROSSING_STATE = Struct("CrossingState", state="int", since="uint", rests_until="uint", shut_until="uint")
CROSSING_CONSTANTS = {"FREE": 0, "CLEARING": 1, "OPEN": 2, "CLOSING": 3}

CROSSING_WIDTH, CROSSING_MIDDLE = 2.5, 1.95  # At a junction, its middle is this far past the lanes' ends.
TURNING_CIRCLE = 0.6  # The least radius that a large vehicle drives, as a share of its length.
STRIDE = 1.0
_MARGIN = 0.05


class Bodies(NamedTuple):
    track: np.ndarray
    nose: np.ndarray  # Along the track.
    tail: np.ndarray
    corners: np.ndarray  # [body, 4, 3]


def swept_bodies(lines: Lines, sizes: np.ndarray) -> Bodies:
    """The largest vehicle that can drive each track, at every STRIDE from its nose's entering to its tail's leaving.
    Beyond its ends, a track goes straight on."""
    size = sizes[np.where(lines.most(lines.curvature) * TURNING_CIRCLE * sizes["length"][-1] <= 1, -1, 0)]
    counts = ((lines.lengths + size["length"]) / STRIDE).astype(int) + 2
    track, nose = np.repeat(np.arange(len(counts)), counts), ranks(counts) * STRIDE
    length, width = (size[measure].astype(float)[track] for measure in ("length", "width"))

    def axle(along: np.ndarray) -> np.ndarray:
        beyond = along - np.clip(along, 0, lines.lengths[track])
        return lines.at(track, along) + lines.directions[track, (beyond > 0).astype(int)] * beyond[:, None]

    front, rear = (axle(nose - (0.5 - way * AXLE) * length) for way in (1, -1))
    ahead = polyline.unit(front - rear)
    crosswise = ahead[:, (1, 0, 2)] * (-1, 1, 0) * (width[:, None] / 2 + _MARGIN)
    corners = polyline.rectangles((front + rear) / 2, ahead * length[:, None] / 2, crosswise)
    return Bodies(track, nose, nose - length, corners)
