"""Dead ends in the middle of a map, where nobody may come or go while the camera looks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from ... import planar
from ...directing.settings import RATE
from ...directing.view import seen
from ...roads.network import Network
from .keys import SAMPLE
from .layout import NEVER

RIM = 25.0  # Metres inside the roads' convex hull that count as the map's edge.
_WARNING = 8 * RATE  # Samples: long enough for whoever can't stop short of an end to be gone.
_SPARE = 3.0  # Metres, for a vehicle's height and its shadow.
_REOPENS_EVERY = 20_000  # Milliseconds, since every change means working the routes out again.


class OpenEnd(NamedTuple):
    lane: int
    is_exit: bool
    watched: np.ndarray  # For each sample, whether it is in view or soon will be.

    @property
    def free_from(self) -> int:
        last = np.flatnonzero(self.watched)[-1] + 1
        return NEVER if last == len(self.watched) else -(-int(last) * SAMPLE // _REOPENS_EVERY) * _REOPENS_EVERY


def inland_ends(network: Network) -> list[tuple[int, bool]]:
    """Each one's lane, and whether it is the lane's end."""
    ends = [(lane, leaving) for leaving in (False, True) for lane in network.edge_lanes(leaving)]
    if not ends:
        return []
    lines = [link.points[link.essential, :2] for link in network.links]
    inland = planar.buffer(shapely.multipoints(np.concatenate(lines)).convex_hull, -RIM)
    places = np.array([network.lanes[lane].ends[2 * leaving] for lane, leaving in ends])
    return [end for end, inside in zip(ends, shapely.contains_xy(inland, *places[:, :2].T), strict=True) if inside]


def watched_ends(network: Network, view: Sequence[float], longest: float) -> list[OpenEnd]:
    """Those that are ever in view. `longest` is a vehicle's length."""
    if not view or not (ends := inland_ends(network)):
        return []
    places = []
    for lane, leaving in ends:
        point, ahead = network.lanes[lane].ends[2 * leaving :][:2]
        places.append(point + ahead * (-1 if leaving else 1) * longest / 2)
    counts = np.cumsum(seen(view, np.array(places), longest / 2 + _SPARE)[::-1], axis=0)[::-1]
    soon = counts > np.concatenate([counts, np.zeros((_WARNING, len(ends)), int)])[_WARNING:]
    return [OpenEnd(lane, leaving, own) for (lane, leaving), own in zip(ends, soon.T, strict=True) if own.any()]
