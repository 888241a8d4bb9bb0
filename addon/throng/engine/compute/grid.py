"""A neighbour grid: slots sorted by the cell that they are in. See kernels_cl/common/grid.cl."""

from itertools import count

import numpy as np

from .buckets import BUCKET_CONSTANTS, Buckets
from .device import Device

SOURCE = "common/grid.cl"

# The steps from a bucket to those of the next row and layer, as shares of all buckets. They are the inverse and the
# inverse square of the plastic number, whose multiples spread lines, sheets and solids evenly.
_ROW, _LAYER = 0.7548776662466927, 0.5698402909980532


class Grid(Buckets):
    """Space wraps round onto a fixed number of buckets, so it has no bounds and a bucket may hold far-off slots too.

    A system writes each slot's `grid_bucket`, or NO_BUCKET, to `buckets`, and calls `build`. Then the slots of bucket
    b are `order[starts[b]]` up to `order[starts[b + 1]]`, in rising order.

    Ordering a bucket costs the square of its slots. A system that can't bound those calls `count` and `sort` instead,
    and between them sets the word `halted` on the device if `starts` shows too many.
    """

    def __init__(self, device: Device, slots: int) -> None:
        buckets = 1 << max(10, slots.bit_length())
        row, layer = round(_ROW * buckets), round(_LAYER * buckets)
        sizes = {
            "GRID_BUCKETS": buckets,
            "GRID_ROW": row,
            "GRID_LAYER": layer,
            "GRID_WIDEST": _widest(buckets, row, layer),
        }
        self.constants: dict[str, float | str] = {**BUCKET_CONSTANTS, **sizes}
        self.order = device.empty(4 * slots + 32)  # It can be read eight at a time.
        super().__init__(device, slots, buckets, self.order, with_buckets=True)
        self._order_slots = device.program("common/grid_build.cl", constants=self.constants)["order_slots"]
        self._listed, self.halted = device.empty(8 * slots), device.zeros(4)

    def build(self) -> None:
        self.count()
        self.sort()

    def sort(self, worst_seconds: float = 0.0) -> None:
        self.list_into(self._listed)
        buffers = (self.halted, self.starts, self._listed, self.order)
        self._order_slots(self._slots, *buffers, worst_seconds=worst_seconds)


def _widest(buckets: int, row: int, layer: int) -> int:
    """The side of the largest cube of cells in which none share a bucket."""

    def overlaps(side: int) -> bool:
        starts = np.sort((np.arange(side)[:, None] * row + np.arange(side) * layer).ravel() % buckets)
        return bool(np.diff(starts, append=buckets).min() < side)

    return next(side for side in count(1) if overlaps(side + 1))
