"""A neighbour grid: slots sorted by the cell that they are in. See kernels_cl/common/grid.cl."""

from .device import Device
from .scan import Scan

SOURCE = "common/grid.cl"


class Grid:
    """Space wraps round onto a fixed number of buckets, so it has no bounds and a bucket may hold far-off slots too.

    A system writes each slot's `grid_bucket`, or NO_BUCKET, to `buckets`, and calls `build`. Then the slots of bucket
    b are `order[starts[b]]` up to `order[starts[b + 1]]`, in rising order.
    """

    def __init__(self, device: Device, slots: int) -> None:
        bits = max(8, slots.bit_length())
        self.constants = {"GRID_BUCKETS": 1 << bits, "GRID_ROW": (1 << bits // 2) + 3}
        self._device, self._slots, self._count = device, slots, 1 << bits
        self._kernels = device.program(SOURCE, "common/grid_build.cl", constants=self.constants)
        self.buckets, self.order, self._ranks = (device.empty(4 * slots) for _ in range(3))
        self.starts, self._scan = device.empty(4 * (self._count + 1)), Scan(device, self._count + 1)

    def build(self) -> None:
        self._device.clear(self.starts)
        self._kernels["count_slots"](self._slots, self.buckets, self.starts, self._ranks)
        self._scan(self.starts)
        self._kernels["list_slots"](self._slots, self.buckets, self.starts, self._ranks, self.order)
        self._kernels["order_buckets"](self._count, self.starts, self.order)
