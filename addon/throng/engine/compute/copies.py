"""Running many copies of one simulation side by side, such as one for each seed.

A launch costs more than a tick of a few dozen agents. So launches are written on a tape, and one launch plays many
ticks of it on every copy. Each copy gets the bytes that it would get alone, and its system knows nothing of this.
"""

import struct
import weakref
from collections.abc import Callable
from typing import cast

import numpy as np
import numpy.typing as npt

from .device import Argument, Buffer, Device, Kernel
from .joining import Call, joined
from .opencl import cl
from .pacing import Pacing, run_in_timed_pieces

_BLOCK = 64  # Bytes. Buffers start on a block, as the widest vector must.
_PAGE = 1 << 31
_FEWEST_STEPS = 256  # In a launch. A step is one work-item of a call for each of a copy's team.


class Diverged(Exception):
    """The simulation read something back that differs between the copies, so one tape can't step them all."""


class TapedDevice(Device):
    """It is like the device that it is made from until `begin`. From then on it runs nothing, and writes a tape.

    While taping, a new buffer must be an upload that no kernel writes.
    """

    def __init__(self, device: Device) -> None:
        vars(self).update(vars(device))
        self.real, self.taping = device, False
        self._made: list[weakref.ref[Buffer]] = []
        self._run = 4096 if device.is_cpu else 1
        self._words = self.program("common/words.cl", constants={"RUN": self._run})
        self.calls: dict[Call, int] = {}
        self.buffers: list[Buffer] = []
        self.places: dict[int, int] = {}  # Of each buffer by its id, in blocks.
        self.blocks = 0  # Of a copy.
        self.copies: Copies | None = None  # Those that it steps.
        self.tape: list[int] = []
        self.call_starts: list[int] = []  # Their places on the tape.
        self._pages: list[tuple[weakref.ref[Buffer], bytes]] = []
        self._new_pages: list[Buffer] = []

    def begin(self) -> None:
        self.taping, self.buffers = True, [buffer for made in self._made if (buffer := made()) is not None]
        for buffer in self.buffers:
            self.places[id(buffer)] = self.blocks
            self.blocks += -(-buffer.size // _BLOCK)

    def take(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the tape so far, the place on it where each call starts, and the pages that it reads."""
        tape = np.array(self.tape, np.uint32)
        call_starts = np.array(self.call_starts, np.int64)
        pages = np.frombuffer(b"".join(data for _, data in self._pages), np.uint8)
        self.tape = []
        self.call_starts = []
        for gone in list(map(id, self._new_pages)):
            del self.places[gone]
        self._new_pages, earlier, self._pages = [], self._pages, []
        for page, data in earlier:
            if (buffer := page()) is not None:
                self._add_page(buffer, data)
        return tape, call_starts, pages

    def _add_page(self, buffer: Buffer, data: bytes) -> None:
        self.places[id(buffer)] = _PAGE + sum(len(own) for _, own in self._pages) // _BLOCK
        self._pages.append((weakref.ref(buffer), data + bytes(-len(data) % _BLOCK)))
        self._new_pages.append(buffer)  # So that no other buffer gets its id.

    def kernels_of(self, source: str, label: str) -> dict[str, Kernel]:
        kernels = self.real.kernels_of(source, label)
        return {name: cast(Kernel, _TapedKernel(self, kernel, source, name)) for name, kernel in kernels.items()}

    def check_room(self, size: int) -> None:
        self.real.check_room(size)

    def empty(self, size: int) -> Buffer:
        assert not self.taping
        self._made.append(weakref.ref(buffer := self.real.empty(size)))
        return buffer

    def upload(self, array: np.ndarray) -> Buffer:
        if not self.taping:
            return super().upload(array)
        self._add_page(buffer := self.real.empty(array.nbytes), array.tobytes())
        return buffer

    def write(self, buffer: Buffer, array: np.ndarray) -> None:
        if not self.taping:
            super().write(buffer, array)
        elif array.nbytes:
            self.copy(self.upload(array), buffer)

    def download(self, buffer: Buffer, dtype: npt.DTypeLike, count: int) -> np.ndarray:
        if self.copies is None:
            return super().download(buffer, dtype, count)
        self.copies.play()
        rows = self.copies.download(buffer, dtype, count)
        if len({row.tobytes() for row in rows}) > 1:
            raise Diverged
        return rows[0]

    def clear(self, buffer: Buffer, word: int = 0) -> None:
        if self.taping:
            words = buffer.size // 4
            self._words["fill_words"](-(-words // self._run), words, word, buffer)
        else:
            super().clear(buffer, word)

    def copy(self, source: Buffer, target: Buffer) -> None:
        if self.taping:
            words = min(source.size, target.size) // 4
            self._words["copy_words"](-(-words // self._run), words, source, target)
        else:
            super().copy(source, target)

    def finish(self) -> None:
        if not self.taping:
            super().finish()


class _TapedKernel:
    def __init__(self, device: TapedDevice, kernel: Kernel, source: str, name: str) -> None:
        self._device, self._kernel, self._source, self._name = weakref.proxy(device), kernel, source, name
        self._number = -1
        self._floats: list[int] = []  # Their places, from the end.

    def __call__(self, count: int, *arguments: Argument, worst_seconds: float = 0.0) -> cl.Event | None:
        device = self._device
        if not device.taping:
            return self._kernel(count, *arguments, worst_seconds=worst_seconds)
        if self._number < 0:
            kinds = tuple("buffer" if isinstance(own, Buffer) else type(own).__name__ for own in arguments)
            self._number = device.calls.setdefault(Call(self._source, self._name, kinds), len(device.calls))
            self._floats = [index - len(kinds) for index, kind in enumerate(kinds) if kind == "float"]
        if count:
            tape = device.tape
            device.call_starts.append(len(tape))
            tape += self._number, count
            tape += map(device.places.get, map(id, arguments), arguments)
            for index in self._floats:
                tape[index] = int.from_bytes(struct.pack("<f", tape[index]), "little")
        return None


class Copies:
    """The memory of several simulations whose buffers are alike. The first one's tape steps them all."""

    def __init__(self, first: TapedDevice, most: int, team: int | None = None) -> None:
        """It has room for as many as fit, up to `most`. `team` is the work-items to a copy, and changes no result."""
        self._first, self._device = first, first.real
        self._team = team or (1 if first.is_cpu else first.group_size)
        self._bytes = first.blocks * _BLOCK
        room = min(self._device.queue.device.max_mem_alloc_size, (self._device.memory - self._device.used) // 2)
        self.room, self.count = max(1, min(most, room // self._bytes)), 0
        self._memory = self._device.empty(self.room * self._bytes)
        self._built: tuple[int, Kernel] | None = None
        self.add(first)
        first.copies = weakref.proxy(self)

    def takes(self, other: TapedDevice) -> bool:
        sizes = [[buffer.size for buffer in own.buffers] for own in (self._first, other)]
        return self.count < self.room and sizes[0] == sizes[1]

    def add(self, other: TapedDevice) -> None:
        """As it was when it began taping."""
        for buffer in other.buffers:
            start = self.count * self._bytes + other.places[id(buffer)] * _BLOCK
            cl.enqueue_copy(self._device.queue, self._memory, buffer, byte_count=buffer.size, dst_offset=start)
        self.count += 1

    def play(self, pause: Callable[[], None] = lambda: None) -> None:
        """Run what has been taped. `pause` is called between launches, and may raise to stop."""
        device, calls = self._device, self._first.calls
        tape, call_starts, pages = self._first.take()
        if not len(tape):
            return
        if not self._built or self._built[0] != len(calls):
            source = f"#define TEAMS {int(self._team > 1)}\n{joined(list(calls))}"
            self._built = len(calls), device.kernels_of(source, "play.cl")["play"]
        play = self._built[1]
        buffers = device.upload(tape), device.upload(pages), self._memory

        item_counts = tape[call_starts + 1].astype(np.int64)
        steps = -(-item_counts // self._team)
        first_steps = np.cumsum(steps) - steps
        places = np.append(call_starts, len(tape))

        def play_piece(first_step: int, step_count: int) -> cl.Event:
            """Play the calls that start within these steps."""
            start, end = places[np.searchsorted(first_steps, [first_step, first_step + step_count])].tolist()
            pause()
            return play.in_groups(self.count, self._team, end, start, *buffers, self._first.blocks)

        total = int(steps.sum())
        piece_seconds = (device.pacing or Pacing()).piece_seconds  # A CPU's tape is divided too, so that it can pause.
        run_in_timed_pieces(device.queue, play_piece, total, _FEWEST_STEPS, total, piece_seconds)

    def download(self, buffer: Buffer, dtype: npt.DTypeLike, count: int) -> np.ndarray:
        """One of the first's buffers, with a row for each copy."""
        rows = np.empty((self.count, count), dtype)
        for number, row in enumerate(rows if count else ()):
            start = number * self._bytes + self._first.places[id(buffer)] * _BLOCK
            cl.enqueue_copy(self._device.queue, row, self._memory, src_offset=start)
        return rows
