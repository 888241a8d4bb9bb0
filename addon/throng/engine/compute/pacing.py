"""Dividing long launches by measured time, because Windows resets a graphics card that spends 2 s in one.

A launch is divided between its work-groups, which no kernel relies on running together, so no result changes.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from .opencl import cl

_MOST_GROWTH = 16  # From one timed piece to the next, since a small piece may have missed the costly work.
_GOLDEN_SHARE = (math.sqrt(5) - 1) / 2  # Its multiples spread most evenly round a circle.
_FLUSH_SECONDS = 0.005  # A launch this long is sent at once, or the driver may send many to the card as one.

# It runs `size` units of some work, starting with the unit numbered `first`.
RunPiece = Callable[[int, int], cl.Event]


@dataclass(frozen=True)
class Pacing:
    """How launches are divided. No result depends on it."""

    piece_seconds: float = 0.1  # The length that a piece aims for. Its cost may grow twenty-fold before it is too long.
    worst_seconds: float = 1.0  # The length that a piece may reach in the worst case that its caller can foresee.
    trusted_seconds: float = 1.0  # A kernel is timed again after this long.
    items_a_unit: int = 256  # So many work-items fill a compute unit, so fewer would take as long.


def run_in_timed_pieces(
    queue: cl.CommandQueue, run_piece: RunPiece, total: int, smallest: int, largest: int, piece_seconds: float
) -> tuple[cl.Event, float]:
    """Run `total` units of work in pieces, each sized by the time that the one before it took.

    Return the last piece's event, which is not waited for, and the seconds that all of the work is expected to take.
    """
    queue.finish()
    first = 0
    size = smallest = min(smallest, largest)
    seconds_a_unit = 0.0
    while first + size < total:
        began = time.perf_counter()
        run_piece(first, size).wait()
        seconds_a_unit = (time.perf_counter() - began) / size
        first += size
        fitting = int(piece_seconds / seconds_a_unit)
        size = max(smallest, min(fitting, size * _MOST_GROWTH, largest))
    event = run_piece(first, total - first)
    queue.flush()
    return event, seconds_a_unit * total


def scattering_stride(groups: int) -> int:
    """Return the step that visits each work-group once, such that any run of steps is a fair sample of them all.

    Costly work-items are often neighbours, as a clump of particles is. See common/pieces.cl.
    """
    stride = round(groups * _GOLDEN_SHARE)
    while math.gcd(stride, groups) != 1:
        stride += 1
    return stride


class _Timing(NamedTuple):
    seconds: float  # That a whole launch takes.
    trusted_until: float


class Pacer:
    """It decides how one kernel's launches are divided. One that was lately timed as short is launched whole."""

    def __init__(self, queue: cl.CommandQueue, pacing: Pacing) -> None:
        self._queue = queue
        self._pacing = pacing
        self._fewest_items = pacing.items_a_unit * queue.device.max_compute_units
        self._ordinary_seconds = min(_FLUSH_SECONDS, pacing.piece_seconds)
        self._timings: dict[int, _Timing] = {}  # By the bit length of the number of groups, so like sizes share one.

    def forget(self) -> None:
        self._timings.clear()

    def is_ordinary(self, groups: int, group_size: int, worst_seconds: float) -> bool:
        """Return whether a launch can simply be queued, as nearly all can. Any other must go through `launch`."""
        if worst_seconds > self._pacing.worst_seconds:
            return False
        return groups * group_size <= self._fewest_items or self._takes_under(self._ordinary_seconds, groups)

    def launch(self, run_piece: RunPiece, groups: int, group_size: int, worst_seconds: float) -> cl.Event:
        """Run all the work-groups. `worst_seconds` is the longest that they could take, if the caller knows it."""
        pacing = self._pacing
        smallest = max(1, self._fewest_items // group_size)
        pieces = max(1, math.ceil(worst_seconds / pacing.worst_seconds))
        largest = -(-groups // pieces)

        if groups > smallest and not self._takes_under(pacing.piece_seconds, groups):
            event, seconds = run_in_timed_pieces(
                self._queue, run_piece, groups, smallest, largest, pacing.piece_seconds
            )
            self._timings[groups.bit_length()] = _Timing(seconds, time.perf_counter() + pacing.trusted_seconds)
            return event

        for first in range(0, groups, largest):
            event = run_piece(first, min(largest, groups - first))
            self._queue.flush()
        return event

    def _takes_under(self, seconds: float, groups: int) -> bool:
        """Return whether a launch of about this size was lately timed at less than so many seconds."""
        timing = self._timings.get(groups.bit_length())
        return timing is not None and timing.seconds < seconds and time.perf_counter() < timing.trusted_until
