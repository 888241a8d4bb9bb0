"""An order of work in which slots with the same task are side by side.

A graphics card runs neighbouring work-items in step, so it wastes less when they take the same branches.
"""

import numpy as np

from .buckets import Buckets
from .device import Device


class Tasks(Buckets):
    """A kernel takes its slot from `order`, and writes a task below `count` to that slot's word of `buckets`."""

    def __init__(self, device: Device, slots: int, count: int) -> None:
        super().__init__(device, slots, count, device.empty(4 * slots), with_buckets=False)
        self.order = device.upload(np.arange(slots, dtype=np.uint32))

    def regroup(self) -> None:
        self.count()
        self.list_into(self.order)
