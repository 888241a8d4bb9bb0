"""Where vehicles on two tracks could touch, measured on the device.

A track's sweep is a row of discs that covers every vehicle driving along it, overhangs included. A turn's sweep
reaches into the lanes at both ends, because a vehicle swings there too. Each disc has a radius for both sizes.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ..compute.device import Buffer, Device, Kernel
from ..compute.layout import Struct, quantise
from ..ragged import firsts_of, ragged_ranges
from ..shape_tree import ShapeTree
from ..streets import AXLE
from .network import Network
from .tracks import POINT, TRACK, Tracks
from .trim import HEADROOM

SMALL, LARGE = 0, 1
LEAST_LEAD_IN = 8.0
SPACING = 0.75

SIZE = Struct("Size", length="float", width="float")
_SWEEP = Struct("Sweep", entry="int", exit="int", first="int", count="int", start="float", step="float")
_DISC = Struct("Disc", x="float", y="float", z="float", small="float", large="float")
_PAIR = Struct("Pair", a="int", b="int", core_only="int")
# Distances along tracks a and b, over all the discs that touch. With none, a_first > a_last.
CONTACT = Struct(
    "Contact", a_first="float", a_last="float", b_first="float", b_last="float", least_lead="float", most_lead="float"
)
TRACK_SOURCES = ("common/maths.cl", "roads/tracks.cl")
TRACK_CONSTANTS = {"AXLE": AXLE}


@dataclass(frozen=True)
class Contacts:
    """Pairs of tracks, with a <= b, and their contact for each size on a and each size on b."""

    a: np.ndarray
    b: np.ndarray
    contacts: np.ndarray

    def where(self, keep: np.ndarray) -> "Contacts":
        return Contacts(self.a[keep], self.b[keep], self.contacts[keep])

    @property
    def touch(self) -> np.ndarray:
        return self.contacts["a_first"] <= self.contacts["a_last"]


class Discs(NamedTuple):
    """In the order of their tracks, and along each."""

    track: np.ndarray
    along: np.ndarray
    places: np.ndarray
    radii: np.ndarray  # [disc, size]


def find_contacts(device: Device, network: Network, tracks: Tracks, sizes: np.ndarray) -> Contacts:
    pairs = _candidates(_ends(network, tracks), tracks, float(sizes["width"].max() + sizes["length"].max() / 2))
    _, kernels, buffers = _swept(device, network, tracks, sizes)
    results = device.empty(4 * len(pairs) * CONTACT.dtype.itemsize)
    kernels["touch"](len(pairs), device.upload(pairs), *buffers, results)
    found = Contacts(pairs["a"], pairs["b"], device.download(results, CONTACT.dtype, 4 * len(pairs)).reshape(-1, 2, 2))
    return found.where(found.touch.sum(axis=(1, 2)) > 0)


def swept_discs(device: Device, network: Network, tracks: Tracks, sizes: np.ndarray) -> Discs:
    sweeps, _, (_, _, discs, _) = _swept(device, network, tracks, sizes)
    track, rank = ragged_ranges(sweeps["count"])
    rows = device.download(discs, np.float32, len(_DISC.fields) * len(track)).reshape(len(track), -1).astype(float)
    return Discs(track, sweeps["start"][track] + rank * sweeps["step"][track].astype(float), rows[:, :3], rows[:, 3:])


def _ends(network: Network, tracks: Tracks) -> np.ndarray:
    ends = np.full((3, len(tracks.tracks)), -1)
    ends[:, len(network.lanes) :][:, : len(network.turns)] = network.turn_ends
    return ends


def _swept(
    device: Device, network: Network, tracks: Tracks, sizes: np.ndarray
) -> tuple[np.ndarray, dict[str, Kernel], list[Buffer]]:
    """The sweeps, and on the device the tracks, sweeps, discs and each track's widest."""
    sweeps = _sweeps(_ends(network, tracks), tracks.tracks["length"], max(LEAST_LEAD_IN, float(sizes["length"].max())))
    kernels = device.program(
        *TRACK_SOURCES,
        "roads/sweeps.cl",
        structs=[TRACK, POINT, SIZE, _SWEEP, _DISC, _PAIR, CONTACT],
        constants=TRACK_CONSTANTS | {"HEADROOM": HEADROOM - 0.5},
    )
    on_tracks, on_sweeps = device.upload(tracks.tracks), device.upload(sweeps)
    discs = device.empty(int(sweeps["count"].sum()) * _DISC.dtype.itemsize)
    widest = device.empty(4 * len(sweeps))
    kernels["sweep"](
        len(sweeps), on_tracks, device.upload(tracks.points), device.upload(sizes), on_sweeps, discs, widest
    )
    return sweeps, kernels, [on_tracks, on_sweeps, discs, widest]


def _sweeps(ends: np.ndarray, lengths: np.ndarray, lead_in: float) -> np.ndarray:
    sweeps = _SWEEP.zeros(len(lengths))
    sweeps["entry"], sweeps["exit"] = ends[1:]
    before, after = (np.where(lane < 0, 0, np.minimum(lengths[lane], quantise(lead_in))) for lane in ends[1:])
    steps = np.ceil((before + lengths + after) / SPACING).astype(np.int32)
    sweeps["count"], sweeps["start"], sweeps["step"] = steps + 1, -before, (before + lengths + after) / steps
    sweeps["first"] = firsts_of(steps + 1)
    return sweeps


def _candidates(ends: np.ndarray, tracks: Tracks, reach: float) -> np.ndarray:
    """The pairs of tracks that come near each other, leaving out a turn and its own two lanes."""
    junction, entry, exit_ = ends
    firsts = tracks.tracks["first"] - 1
    low = [np.minimum.reduceat(tracks.points[axis], firsts) - reach / 2 for axis in "xy"]
    high = [np.maximum.reduceat(tracks.points[axis], firsts) + reach / 2 for axis in "xy"]
    boxes = shapely.box(*low, *high)
    a, b = ShapeTree(boxes).query(boxes)
    keep = ((a < b) | ((a == b) & (junction[a] >= 0))) & (entry[b] != a) & (exit_[b] != a)
    pairs = _PAIR.zeros(int(keep.sum()))
    pairs["a"], pairs["b"] = a[keep], b[keep]
    pairs["core_only"] = (junction[pairs["a"]] >= 0) & (junction[pairs["a"]] != junction[pairs["b"]])
    return pairs
