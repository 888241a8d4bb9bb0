"""The particles' state on the device."""

import numpy as np

from ..cache.checkpoint import Saved
from ..compute.device import Buffer, Device
from ..ragged import firsts_of, ragged_ranges
from . import layout

LEAST_BYTES = 340  # That a slot takes in all of a bake's buffers. It spares a job that can't fit from making them.


class State:
    """Each buffer has an item for each slot. Masses are 64-bit counts of the score's quantum."""

    def __init__(self, device: Device, slots: int) -> None:
        device.check_room(slots * LEAST_BYTES)
        self.slots = slots
        bodies = layout.BODY.zeros(slots)
        bodies["cluster"] = layout.DEAD
        self.bodies, self.roots = device.upload(bodies), device.upload(np.arange(slots, dtype=np.uint32))
        self.motions, self.looks = (device.zeros(own.dtype.itemsize * slots) for own in (layout.MOTION, layout.LOOK))
        self.swallows = device.zeros(4 * slots)
        self.masses = device.zeros(8 * slots)
        self.accreted = device.zeros(8 * slots)  # The part of its mass that it has swallowed for good.
        self.gained = device.zeros(8 * slots)  # The mass of those that name it as their root.


def refitted(device: Device, unused: dict[str, Buffer], slots: np.ndarray, saved: Saved) -> Saved:
    """Another bake's buffers, with each cluster moved to its `slots` in this one. The rest are as in `unused`.

    A cluster fills its lowest free slots, so any that one bake has and the other lacks have never been filled.
    """
    had = saved["slots"].view(np.int64)
    if (had == slots).all():
        return saved
    cluster, rank = ragged_ranges(np.minimum(had, slots))
    old, new, fitted = firsts_of(had)[cluster] + rank, firsts_of(slots)[cluster] + rank, {}
    for name, buffer in unused.items():
        fitted[name] = device.download(buffer, np.uint8, buffer.size)
        if len(old):
            fitted[name].reshape(slots.sum(), -1)[new] = saved[name].reshape(had.sum(), -1)[old]
    roots = fitted["roots"].view(np.uint32)
    roots[new] = new[np.searchsorted(old, roots[new])]
    return saved | fitted
