"""A stable radix sort of 32-bit keys, each with a 32-bit value."""

from .device import Buffer, Device
from .scan import Scan

CHUNK = 256
DIGIT_BITS = 4


class Sort:
    """Sorts `count` pairs in place by the low `bits` of the key, rounded up to a byte. Equal keys keep their order."""

    def __init__(self, device: Device, count: int, bits: int = 32) -> None:
        self._kernels = device.program("common/sort.cl", constants={"CHUNK": CHUNK, "DIGITS": 1 << DIGIT_BITS})
        self._count = count
        self._chunks = -(-count // CHUNK)
        # Whole bytes make an even number of passes, which ends in the caller's buffers.
        self._shifts = range(0, -(-bits // 8) * 8, DIGIT_BITS)
        self._spare = (device.empty(4 * count), device.empty(4 * count))
        self._places = device.empty(4 * (self._chunks << DIGIT_BITS))
        self._scan = Scan(device, self._chunks << DIGIT_BITS)

    def __call__(self, keys: Buffer, values: Buffer) -> None:
        source, target = (keys, values), self._spare
        for shift in self._shifts:
            self._kernels["count_digits"](self._chunks, self._count, shift, source[0], self._places)
            self._scan(self._places)
            self._kernels["scatter"](self._chunks, self._count, shift, *source, self._places, *target)
            source, target = target, source
