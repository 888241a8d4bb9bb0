"""Takes one population's frames from the device to disk, while the next ticks run."""

from pathlib import Path

import numpy as np
import pyopencl as cl

from ..compute.device import Device
from ..compute.layout import Struct
from ..compute.scan import Scan
from ..registry import Simulation
from .frames import write_frame

RATE = Struct("Rate", value="int", rate="int", is_angle="int")


class Recorder:
    """A frame is packed once the next is sampled, and written while the one after that is computed."""

    def __init__(self, device: Device, simulation: Simulation, folder: Path, fps: float) -> None:
        self.size = 0
        self._device, self._simulation, self._folder, self._fps = device, simulation, folder, float(fps)
        words = list(simulation.row.fields)
        rates = [(words.index(axis), words.index(f"v{axis}"), 0) for axis in "xyz"]
        rates += [
            (i, words.index(f"{word}_rate"), word == "yaw") for i, word in enumerate(words) if f"{word}_rate" in words
        ]
        constants = {"WORDS": len(words), "AGENT": words.index("agent"), "RATES": len(rates)}
        self._kernels = device.program("common/maths.cl", "common/frames.cl", structs=[RATE], constants=constants)
        self._rates = device.upload(np.array(rates, RATE.dtype))
        self._rows = simulation.row.zeros(max(simulation.slots, 1))
        self._count = np.zeros(1, np.uint32)
        self._held, self._latest, self._packed = (device.empty(self._rows.nbytes) for _ in range(3))
        self._places = device.empty(4 * simulation.slots)
        self._scan = Scan(device, simulation.slots)
        self._downloads: list[cl.Event] = []
        self._sampled = self.written = 0
        folder.mkdir()

    def record(self, fraction: float) -> None:
        self._held, self._latest = self._latest, self._held
        self._simulation.sample(fraction, self._latest)
        self._sampled += 1
        if self._sampled > 1:
            self._pack(has_next=True)

    def close(self) -> None:
        self._held, self._latest = self._latest, self._held
        self._pack(has_next=False)
        self._write()
        self._simulation.write_extras(self._folder)

    def _pack(self, has_next: bool) -> None:
        slots = self._simulation.slots
        self._kernels["flag_present"](slots, self._held, self._places)
        self._scan(self._places)
        self._kernels["pack"](
            slots, self._fps, self._held, self._latest, int(has_next), self._rates, self._places, self._packed
        )
        self._device.queue.flush()
        self._write()
        self._downloads = [
            self._device.begin_download(self._scan.total, self._count),
            self._device.begin_download(self._packed, self._rows),
        ]

    def _write(self) -> None:
        if self._downloads:
            cl.wait_for_events(self._downloads)
            self.size += write_frame(self._folder, self.written + 1, self._rows[: self._count[0]])
            self.written += 1
