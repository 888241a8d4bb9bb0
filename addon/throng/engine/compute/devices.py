"""Finding the machine's OpenCL devices, and trying each with real kernels.

Each trial runs this module in a process of its own, so a driver that crashes costs only its own device.
"""

import contextlib
import functools
import json
import os
import subprocess
import sys
from collections import Counter

from ..errors import ThrongError
from . import intel_runtime
from .device import Device
from .drivers import DRIVER
from .opencl import cl
from .trial import Trial, try_device

_TRIAL_TIMEOUT = 120
_ANSWER = "Trial: "  # A driver may print before the answer and after it.


@functools.cache
def installed() -> dict[str, cl.Device]:
    """Every device that a driver lists, under a unique name."""
    devices = []
    with contextlib.suppress(cl.Error):
        devices = [device for platform in cl.get_platforms() for device in _devices_of(platform)]
    if _wants_intel_runtime(devices):
        with contextlib.suppress(OSError):  # `_none_found` gives the cause, if no other device is left.
            if platform := intel_runtime.load_platform():
                devices += _devices_of(platform)

    found: dict[str, cl.Device] = {}
    seen: Counter[str] = Counter()
    for device in devices:
        name = f"{device.name.strip()} ({device.platform.name.strip()})"
        seen[name] += 1
        found[name if seen[name] == 1 else f"{name} #{seen[name]}"] = device
    return found


@functools.cache
def trials() -> list[Trial]:
    """Every device and how it did, the best first."""
    if not installed():
        raise _none_found()
    return sorted(map(_trial_apart, installed()), key=_preference)


@functools.cache
def open_device(name: str = "") -> Device:
    """The named device, or the fastest that works."""
    if not name:
        best = trials()[0]
        if not best.works:
            raise _no_device(f"No OpenCL device works ({best.name}: {best.error.splitlines()[0]})")
        return open_device(best.name)
    if not installed():
        raise _none_found()
    if name not in installed():
        raise ThrongError(f'There is no device "{name}"; this machine has: {", ".join(installed())}.')
    return Device(installed()[name], name)


def details(name: str) -> str:
    """What a bug report needs to know of a device."""
    device = installed()[name]
    memory = f"{device.global_mem_size >> 20:,} MB, {device.max_mem_alloc_size >> 20:,} MB a buffer"
    return f"{device.version.strip()}, driver {device.driver_version.strip()}, {memory}"


def _preference(trial: Trial) -> tuple[bool, bool, float]:
    """Return a key that sorts the best device first. Mesa's llvmpipe is quick in the trial but slow in a real bake."""
    return not trial.works, trial.name.startswith("llvmpipe"), -trial.speed


def _devices_of(platform: cl.Platform) -> list[cl.Device]:
    try:
        return list(platform.get_devices())
    except cl.Error:
        return []


def _wants_intel_runtime(devices: list[cl.Device]) -> bool:
    """Return False if the user has named the drivers to use, or the system has its own copy of the runtime."""
    if os.environ.get("OCL_ICD_VENDORS"):
        return False
    cpus = [device for device in devices if device.type & cl.device_type.CPU]
    return all(cpu.platform.name != intel_runtime.PLATFORM_NAME for cpu in cpus)


def _none_found() -> ThrongError:
    try:
        if _wants_intel_runtime([]):
            intel_runtime.load_platform()
    except OSError as error:
        return ThrongError(f"Intel's OpenCL runtime did not load ({error}): install Throng's `cpu` extra afresh.")
    return _no_device("No OpenCL device was found")


def _no_device(cause: str) -> ThrongError:
    return ThrongError(f"{cause}: install {DRIVER}.")


def _trial_apart(name: str) -> Trial:
    command = [sys.executable, "-s", "-P", "-m", "throng.engine.compute.devices", name]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TRIAL_TIMEOUT)
    except subprocess.TimeoutExpired:
        return Trial(name, False, error=f"its driver gave no answer in {_TRIAL_TIMEOUT} s")
    if done.returncode:
        return Trial(name, False, error=f"its driver crashed (exit code {done.returncode})")
    answer = done.stdout.rpartition(_ANSWER.encode())[2]
    return Trial(**json.loads(answer.splitlines()[0]))


def _trial(name: str) -> Trial:
    try:
        return try_device(open_device(name))
    except (ThrongError, cl.Error) as error:
        return Trial(name, False, error=str(error))


if __name__ == "__main__":
    print(_ANSWER + json.dumps(vars(_trial(sys.argv[1]))), flush=True)
