"""Launches in which each of a CPU's threads keeps to the same chunks of the work: see common/rota.cl."""

from .device import Argument, Device, Kernel
from .layout import Struct

# It fills a cache line. There are two for each seat, since `thread` is read by all and `taken` is always changing.
SEAT = Struct("Seat", thread="uint", taken="uint", **{f"spare{number}": "uint" for number in range(14)})
LAUNCHES = 1 << 10  # Between two clearings of the seats.
_TURNS, _MOST_SEATS = 4, 32


class Rota:
    def __init__(self, device: Device) -> None:
        seats = min(device.queue.device.max_compute_units, _MOST_SEATS) if device.is_cpu else 1
        self._device, self._seats, self._launch = device, device.zeros(2 * SEAT.dtype.itemsize * seats), 0
        self.chunks = seats * _TURNS
        self.constants = {"ON_CPU": int(device.is_cpu), "SEATS": seats, "TURNS": _TURNS}

    def run(self, kernel: Kernel, count: int, *arguments: Argument) -> None:
        """With a work-item for each chunk on a CPU, and elsewhere `count`. The kernel has ROTA_PARAMETERS first."""
        if not self._device.is_cpu:
            kernel(count, 0, self._seats, *arguments)
            return
        self._launch = (self._launch + 1) % LAUNCHES
        if not self._launch:
            self._device.clear(self._seats)
        kernel.in_groups(self.chunks, 1, count, self._launch, self._seats, *arguments)
