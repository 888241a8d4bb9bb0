"""Exclusive prefix sums of 32-bit words."""

from .device import Buffer, Device

CHUNK = 128
_CPU_CHUNK = 4096  # One core scans this many words sooner than it could share them out.


class Scan:
    """Scans `count` words in place, modulo 2^32. Afterwards `total` holds their sum, in one word."""

    def __init__(self, device: Device, count: int) -> None:
        chunk = _CPU_CHUNK if device.is_cpu and count <= _CPU_CHUNK else CHUNK
        self._kernels = device.program("common/scan.cl", constants={"CHUNK": chunk})
        self._counts = [count]
        while len(self._counts) == 1 or self._counts[-1] > 1:
            self._counts.append(max(1, -(-self._counts[-1] // chunk)))
        self._sums = [device.empty(4 * chunks) for chunks in self._counts[1:]]
        self.total = self._sums[-1]

    def __call__(self, words: Buffer) -> None:
        levels = [words, *self._sums]
        for level in range(len(self._sums)):
            self._kernels["scan_chunks"](self._counts[level + 1], self._counts[level], *levels[level : level + 2])
        for level in reversed(range(len(self._sums) - 1)):
            self._kernels["add_offsets"](self._counts[level], *levels[level : level + 2])
