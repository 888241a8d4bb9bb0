"""How much of the hot kernels' arithmetic the CPU runtimes compile to vector instructions. It needs x86 and objdump."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

from bench_passages import kilometre
from throng.engine.compute.device import Device
from throng.engine.compute.devices import installed
from throng.engine.compute.opencl import cl
from throng.engine.passages.carving import carve
from throng.engine.schedule import Schedule
from workloads import WORKLOADS

_ARITHMETIC = r"\tv(?:add|sub|mul|div|sqrt)"


def _tick(name: str, agents: int, device: Device) -> None:
    Schedule(device, WORKLOADS[name](agents)).advance(Fraction(1))


HOT: dict[str, tuple[Callable[[Device], object], tuple[str, ...]]] = {
    "vehicles": (partial(_tick, "vehicles", 500), ("drive",)),
    "people": (partial(_tick, "people", 2500), ("walk",)),
    "particles": (partial(_tick, "particles", 1000), ("claim",)),
    "ants": (partial(_tick, "ants", 100_000), ("walk", "spread")),
    "passages": (lambda device: carve(device, *kilometre()), ("fill",)),
}


class _Keeping(Device):
    """Intel's runtime has the machine code in a program's binary. PoCL leaves it in its cache."""

    folder = Path()

    def _build(self, source: str, label: str) -> cl.Program:
        binary = (program := super()._build(source, label)).binaries[0]
        if b".ocl.obj" in binary:
            (self.folder / f"{hash(binary)}.so").write_bytes(binary[binary.index(b"\x7fELF", 1) :])
        return program


def _counts(files: set[Path], kernel: str) -> tuple[int, int]:
    """Instructions on eight or sixteen floats, and on fewer. Intel names a kernel's vectorised form _ZGV…"""
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", *files], text=True)
    forms = (rf"_ZGV\w+?_{kernel}", rf"_pocl_kernel_{kernel}", rf"_pocl_kernel_{kernel}_workgroup", kernel)
    code = next(found[1] for form in forms if (found := re.search(rf"<{form}>:(.*?)(\n\n|$)", listing, re.DOTALL)))
    wide = len(re.findall(rf"{_ARITHMETIC}ps .*[yz]mm", code))
    return wide, len(re.findall(rf"{_ARITHMETIC}[ps]s ", code)) - wide


def main() -> None:
    shares = {}
    with tempfile.TemporaryDirectory() as scratch:
        _Keeping.folder, os.environ["POCL_CACHE_DIR"] = Path(scratch), scratch
        for name, found in ((name, own) for name, own in installed().items() if own.type & cl.device_type.CPU):
            print(name)
            for work, (run, kernels) in HOT.items():
                before = set(Path(scratch).rglob("*.so"))
                run(device := _Keeping(found, name))
                device.finish()
                for kernel in kernels:
                    wide, narrow = _counts(set(Path(scratch).rglob("*.so")) - before, kernel)
                    shares[f"{found.platform.name}: {work} {kernel}"] = round(wide / max(wide + narrow, 1), 2)
                    print(f"    {work:<10} {kernel:<8} {wide:5} wide and {narrow:5} narrow", flush=True)
    print(json.dumps(shares))


if __name__ == "__main__":
    main()
