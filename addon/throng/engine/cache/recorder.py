"""Takes one population's frames from the device to disk, while the next ticks run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from ..compute.device import Device
from ..compute.opencl import cl
from ..compute.scan import Scan
from ..registry import KeepsFields, Simulation
from .frames import reserve_props, write_frame
from .rows import Row


class Recorder:
    """A frame is finished once the next is sampled, and written while the one after that is computed."""

    def __init__(
        self,
        device: Device,
        simulation: Simulation,
        folder: Path,
        fps: float,
        store: Callable[[int, np.ndarray], int] | None = None,
    ) -> None:
        """`store` may take each frame's number and rows in place of the disk, and must copy what it keeps."""
        self.size, self._store = 0, store or partial(write_frame, folder)
        self._device, self._simulation, self._folder, self._fps = device, simulation, folder, float(fps)
        row, slots = simulation.row, simulation.slots or 1
        self._kernels = device.program("common/maths.cl", "common/frames.cl", constants=_constants(row))
        self._rows, self._next = (device.zeros(row.dtype.itemsize * slots) for _ in range(2))
        self._packed, self._places = device.empty(row.stored.itemsize * slots), device.empty(4 * slots)
        self._scan = Scan(device, simulation.slots)
        self._count = np.zeros(1, np.uint32)
        self._finished: tuple[np.ndarray, list[cl.Event]] | None = None
        self._sampled = self.written = 0
        self._has_rows = False
        if not folder.exists():
            folder.mkdir()
            reserve_props(folder)

    def record(self, fraction: float) -> None:
        self._simulation.sample(fraction, self._next)
        if self._has_rows:
            self._finish(has_next=True)
        self._rows, self._next, self._has_rows = self._next, self._rows, True
        self._sampled += 1
        if isinstance(self._simulation, KeepsFields):
            self._simulation.sample_fields(self._folder, self._sampled)

    def skip(self, frames: int, size: int) -> None:
        """Before the first is recorded: so many are in the folder already."""
        self._sampled, self.written, self.size = frames, frames, size

    def flush(self) -> None:
        """Write all that is finished."""
        self._write()

    def close(self, extras: bool = True) -> None:
        self._finish(has_next=False)
        self._write()
        if extras:
            self._simulation.write_extras(self._folder)

    def _finish(self, has_next: bool) -> None:
        self._write()
        slots = self._simulation.slots
        self._kernels["flag_present"](slots, self._rows, self._places)
        self._scan(self._places)
        self._kernels["pack"](slots, self._fps, int(has_next), self._rows, self._next, self._places, self._packed)
        rows, mapping = self._device.begin_map(self._packed, self._simulation.row.stored)
        self._finished = rows, [mapping, self._device.begin_download(self._scan.total, self._count)]

    def _write(self) -> None:
        if self._finished:
            (rows, events), self._finished = self._finished, None
            self._device.queue.flush()
            cl.wait_for_events(events)
            self.size += self._store(self.written + 1, rows[: self._count[0]])
            self.written += 1
            self._device.unmap(rows)


def _constants(row: Row) -> dict[str, float | str]:
    words = {name: word for word, name in enumerate(row.fields)}
    rates = {axis: f"v{axis}" for axis in "xyz"} | {name: f"{name}_rate" for name in words if f"{name}_rate" in words}
    sizes = [row.stored[name].itemsize for name in words]
    return {
        "WORDS": len(words),
        "BYTES": sum(sizes),
        "AGENT": words["agent"],
        "SNAPS": words.get("snaps", words["agent"]),
        "RATES": " ".join(
            f"{'TURN_' * (name == 'yaw')}RATE({words[name]}, {words[own]})" for name, own in rates.items()
        ),
        "STORES": " ".join(f"STORE_{size}({word}, {sum(sizes[:word])})" for word, size in enumerate(sizes)),
    }
