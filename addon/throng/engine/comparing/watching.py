"""What traffic's and people's watchers have in common."""

import numpy as np
import numpy.typing as npt

from ..compute.copies import Copies
from ..compute.device import Buffer, Device
from ..compute.layout import Struct
from ..crowds.simulation import Crowd
from ..traffic.simulation import Traffic
from .squares import Squares

SQUARES = Struct("Squares", west="float", south="float", size="float", columns="int", rows="int")

Figures = dict[str, np.ndarray]  # Each with a row for each seed.


class Watch:
    """It keeps sums on the device, and some of its simulation's buffers as they were when the warm-up ended."""

    def __init__(self, device: Device, simulation: Traffic | Crowd, squares: Squares, origin: complex) -> None:
        self._device, self._simulation, corner = device, simulation, squares.corner - origin
        shape = {"size": squares.size, "columns": squares.columns, "rows": squares.rows}
        self._squares = device.upload(SQUARES.one(west=corner.real, south=corner.imag, **shape))
        self._sums: dict[Buffer, tuple[npt.DTypeLike, int]] = {}
        self._kept: dict[str, Buffer] = {}
        self._stood = self._sum(np.uint32, squares.count)

    def _sum(self, dtype: npt.DTypeLike, count: int) -> Buffer:
        buffer = self._device.zeros(np.dtype(dtype).itemsize * count)
        self._sums[buffer] = dtype, count
        return buffer

    def _keep(self, *names: str) -> None:
        self._kept = {name: self._device.empty(self._buffer(name).size) for name in names}

    def _buffer(self, name: str) -> Buffer:
        return self._simulation.carried().buffers[name]

    def start_afresh(self) -> None:
        for buffer in self._sums:
            self._device.clear(buffer)
        for name, kept in self._kept.items():
            self._device.copy(self._buffer(name), kept)

    def _read(self, copies: Copies, buffer: Buffer) -> np.ndarray:
        return copies.download(buffer, *self._sums[buffer]).astype(float)

    def _then_and_now(self, copies: Copies, name: str, kind: Struct) -> np.ndarray:
        count = self._kept[name].size // kind.dtype.itemsize
        return np.stack([copies.download(own, kind.dtype, count) for own in (self._kept[name], self._buffer(name))])

    def _gain(self, copies: Copies, name: str, kind: Struct) -> Figures:
        """Of each field. A sum that has wrapped round still gains rightly."""
        then, now = self._then_and_now(copies, name, kind)
        return {field: (now[field] - then[field]).astype(float) for field in kind.fields}
