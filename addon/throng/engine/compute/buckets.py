"""Slots listed by their buckets, in no fixed order within each. See kernels_cl/common/buckets.cl."""

from .device import Buffer, Device
from .scan import Scan

BUCKET_CONSTANTS = {"NO_BUCKET": "0xFFFFFFFFu"}


class Buckets:
    """A system writes each slot's bucket, or NO_BUCKET, to `buckets`. After `count`, `starts` has each bucket's first
    place in the list, and lastly the list's length."""

    def __init__(self, device: Device, slots: int, count: int, ranks: Buffer, with_buckets: bool) -> None:
        """`ranks` is a word to spare for each slot. `with_buckets` lists each slot's bucket after it."""
        self._device, self._slots, self._ranks = device, slots, ranks
        constants = BUCKET_CONSTANTS | {"WITH_BUCKETS": str(int(with_buckets))}
        self._listing = device.program("common/buckets.cl", constants=constants)
        self.buckets, self.starts = device.zeros(4 * slots), device.empty(4 * (count + 1))
        self._scan = Scan(device, count + 1)

    def count(self) -> None:
        self._device.clear(self.starts)
        self._listing["count_slots"](self._slots, self.buckets, self.starts, self._ranks)
        self._scan(self.starts)

    def list_into(self, listed: Buffer) -> None:
        self._listing["list_slots"](self._slots, self.buckets, self.starts, self._ranks, listed)
