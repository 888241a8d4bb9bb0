"""Trying an open device on everything that the simulations ask of it, and measuring its speed."""

import time
from dataclasses import dataclass

import numpy as np

from ..errors import ThrongError
from .device import Device, Kernel
from .opencl import cl

_ITEMS = 1 << 16
_ROUNDS = 256
_TIMINGS = 4
_TALLIES = 256
_LONG_LOOP = 100_000  # Rounds. Some drivers silently leave a loop after 65,535.
_FILL_WORD = 0x80C0_FFEE
# Steps of the `iterate` kernel that take as long as comparing two particles. On an H200, a dense flock measured 3 and
# contested claims 10. The margin is for cards with slower memory.
_STEPS_A_PAIR = 16


@dataclass(frozen=True)
class Trial:
    name: str
    works: bool
    exact: bool = False  # It rounds correctly, so it bakes the same bytes as every other device that does.
    speed: float = 0.0  # Millions of trial steps a second.
    error: str = ""


def try_device(device: Device) -> Trial:
    """Return how the device did. The error names the first thing that it got wrong."""
    checks = {
        "copies": _copies_work,
        "fills": _fills_work,
        "mapped buffers": _mapping_works,
        "arithmetic": _arithmetic_works,
        "atomics": _atomics_work,
        "long loops": _long_loops_work,
    }
    try:
        for feature, works in checks.items():
            if not works(device):
                return Trial(device.name, False, error=f"it gave wrong results for {feature}")
        return Trial(device.name, True, _rounds_exactly(device), round(_steps_a_second(device) / 1e6, 1))
    except (ThrongError, cl.Error) as error:
        return Trial(device.name, False, error=str(error))


def seconds_for_pairs(device: Device, pairs: int) -> float:
    """Return a kernel's `worst_seconds` if it may compare so many pairs. It is 0 where launches are never divided."""
    if device.pacing is None:
        return 0.0
    return pairs * _STEPS_A_PAIR / _steps_a_second(device)


def _kernel(device: Device, name: str) -> Kernel:
    return device.program("common/trial.cl")[name]


def _random_words(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(0, 1 << 32, count, np.uint32)


def _steps_a_second(device: Device) -> float:
    iterate = _kernel(device, "iterate")
    values = device.upload(np.arange(_ITEMS, dtype=np.float32))
    results = device.empty(values.size)
    seconds = []
    for _ in range(_TIMINGS):
        began = time.perf_counter()
        iterate(_ITEMS, _ROUNDS, values, results)
        device.finish()
        seconds.append(time.perf_counter() - began)
    return _ITEMS * _ROUNDS / min(seconds)


def _copies_work(device: Device) -> bool:
    words = _random_words(_ITEMS)
    target = device.empty(words.nbytes)
    device.copy(device.upload(words), target)
    return np.array_equal(device.download(target, np.uint32, _ITEMS), words)


def _fills_work(device: Device) -> bool:
    count = _ITEMS + 1  # A driver that fills by whole vectors must still reach the last word.
    buffer = device.upload(_random_words(count))
    device.clear(buffer, _FILL_WORD)
    return bool((device.download(buffer, np.uint32, count) == _FILL_WORD).all())


def _mapping_works(device: Device) -> bool:
    """Map one buffer after each of two kernels, as a bake does for its frames."""
    expected = _random_words(_ITEMS)
    buffer = device.upload(expected)
    for _ in range(2):
        _kernel(device, "scramble")(_ITEMS, 1, buffer)
        expected = _scrambled(expected)
        mapped, event = device.begin_map(buffer, expected.dtype)
        event.wait()
        matches = np.array_equal(mapped, expected)
        device.unmap(mapped)
        if not matches:
            return False
    return True


def _arithmetic_works(device: Device) -> bool:
    """Check a launch that is large enough to be divided, where launches are."""
    values = np.arange(_ITEMS, dtype=np.float32)
    results = device.zeros(values.nbytes)
    _kernel(device, "iterate")(_ITEMS, _ROUNDS, device.upload(values), results)
    expected = np.ones_like(values)
    for _ in range(_ROUNDS):
        expected = np.sqrt(expected + values) / np.float32(3) + np.float32(1)
    return np.allclose(device.download(results, np.float32, _ITEMS), expected, rtol=1e-4)


def _atomics_work(device: Device) -> bool:
    values = _random_words(_ITEMS).reshape(-1, _TALLIES)
    bits = np.uint32(1) << values % np.uint32(31)
    all_ones = 0xFFFF_FFFF
    # Each is a tally's first value and its last, in the order of the `contend` kernel's atomics.
    tallies = [
        (all_ones, values.min(axis=0)),
        (0, values.max(axis=0)),
        (0, values.sum(axis=0, dtype=np.uint32)),
        (0, len(values)),
        (len(values), 0),
        (0, np.bitwise_or.reduce(bits)),
        (all_ones, np.bitwise_and.reduce(~bits)),
        (all_ones, values.min(axis=0)),
    ]
    first_values = np.array([first for first, _ in tallies], np.uint32)
    words = device.upload(np.repeat(first_values, _TALLIES))
    _kernel(device, "contend")(_ITEMS, _TALLIES, device.upload(values), words)
    rows = device.download(words, np.uint32, len(tallies) * _TALLIES).reshape(-1, _TALLIES)
    return all((row == last).all() for row, (_, last) in zip(rows, tallies, strict=True))


def _long_loops_work(device: Device) -> bool:
    """Check that one long loop ends where several short ones do."""
    scramble = _kernel(device, "scramble")
    at_once = device.upload(_random_words(1))
    in_parts = device.upload(_random_words(1))
    scramble(1, _LONG_LOOP, at_once)
    parts = 10
    for _ in range(parts):
        scramble(1, _LONG_LOOP // parts, in_parts)
    return np.array_equal(device.download(at_once, np.uint32, 1), device.download(in_parts, np.uint32, 1))


def _scrambled(words: np.ndarray) -> np.ndarray:
    return (words ^ words >> np.uint32(15)) * np.uint32(0x9E37_79B9)


def _rounds_exactly(device: Device) -> bool:
    """Compare with numpy, which rounds after each operation."""
    operands = np.random.default_rng(0).uniform(0.5, 100, (_ITEMS, 4)).astype(np.float32)
    results = device.empty(operands.nbytes)
    _kernel(device, "round_off")(_ITEMS, device.upload(operands), results)
    x, y, z, w = operands.T
    expected = np.column_stack([x * y + z, w - y * z, x / w, np.sqrt(y)])
    return np.array_equal(device.download(results, np.float32, expected.size), expected.ravel())
