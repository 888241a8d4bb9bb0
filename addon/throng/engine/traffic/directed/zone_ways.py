"""Obstacles in zones. The ways through each zone, which leave its lane, count as one more track."""

import numpy as np

from ...compute.layout import quantise
from ...roads.sweeps import SPACING, Discs
from ..prepare import Prepared
from .layout import BOX_SIZES

_SWING = 0.1  # Of the way to the side, for a body that is not parallel to the lane.
_TAKEN = 60_000  # Milliseconds.


def with_zone_ways(discs: Discs, prepared: Prepared) -> Discs:
    """A two-stage box has a lane of its own already."""
    parts, fixed = [discs], prepared.fixed
    for track, (placed, zone) in enumerate(zip(prepared.zones, fixed["zones"], strict=True), len(fixed["tracks"])):
        along = np.arange(float(zone["reach"]), min(float(zone["exit"]), placed.lane.length), SPACING)
        cells = fixed["cells"][zone["first_cell"] :][: 0 if zone["is_hook"] else zone["cells"]]
        for cell in cells[np.unique(cells["column"], return_index=True)[1]]:
            inward, outward = (_eased(along, cell[f"{way}_start"], cell[f"{way}_length"]) for way in ("in", "out"))
            feeding = zone["feeder"] * _eased(along, zone["reach"], zone["feeder_blend"])
            left = feeding * (1 - inward) + cell["left"] * (inward - outward)
            radius = float(zone["width"] / 2 + _SWING * abs(cell["left"]) + zone["shared"] * zone["spacing"])
            places = quantise(placed.points(along, left)).astype(float)
            parts.append(Discs(np.full(len(along), track), along, places, np.full((len(along), 2), radius)))
    return Discs(*map(np.concatenate, zip(*parts, strict=True)))


def _eased(along: np.ndarray, start: float, length: float) -> np.ndarray:
    share = ((along - start) / max(length, SPACING)).clip(0, 1)
    return share * share * (3 - 2 * share)


def close_taken_zones(prepared: Prepared, passes: np.ndarray, first_passes: np.ndarray) -> None:
    """Nobody uses one in which a box ever stays for long, since they would block the lane while they waited."""
    firsts = first_passes[len(prepared.fixed["tracks"]) * BOX_SIZES :: BOX_SIZES]
    for zone, first, end in zip(prepared.fixed["zones"], firsts, firsts[1:], strict=False):
        if (passes["until"][first:end] - _TAKEN > passes["from"][first:end]).any():
            zone["users"] = 0
