"""One open OpenCL device: its buffers, programs and launches."""

import gc
import warnings
from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import numpy.typing as npt

from ..errors import ThrongError
from ..resources import KERNELS
from .layout import LANES, MAX_GROUP, Struct, defines
from .opencl import cl
from .pacing import Pacer, Pacing, scattering_stride
from .program_cache import build_program

Buffer = cl.Buffer
Argument = cl.Buffer | int | float

_LESS = ", so use fewer agents, less ground or another device."
_ROUND_CORRECTLY = "-cl-fp32-correctly-rounded-divide-sqrt"
# BRANCHY marks a kernel whose work-items go their own ways. Intel's CPU runtime then does not run them in lockstep.
_PRELUDE = """#pragma OPENCL FP_CONTRACT OFF
#define BRANCHY __attribute__((vec_type_hint(float4)))
#define INLINE static inline __attribute__((always_inline))"""


@cache
def source_of(file: str | Path) -> str:
    return f'#line 1 "{Path(file).name}"\n' + (KERNELS / file).read_text(encoding="utf-8")


class _Counted(cl.Buffer):
    """It counts against its device's memory for as long as it lives."""

    def __init__(self, device: "Device", size: int) -> None:
        self._device, self._size = device, 0
        super().__init__(device.context, cl.mem_flags.READ_WRITE, size)
        self._size = size
        device.used += size

    def __del__(self) -> None:
        self._device.used -= self._size


class Kernel:
    """Calling it runs `count` work-items. The kernel's first parameter is `uint count`; the rest follow."""

    def __init__(self, device: "Device", kernel: cl.Kernel) -> None:
        self._queue = device.queue
        self._kernel = kernel
        most = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device.queue.device)
        self._group = min(device.group_size, most, MAX_GROUP)
        self._typed = False
        self.pacer = Pacer(device.queue, device.pacing) if device.pacing else None

    def __call__(self, count: int, *arguments: Argument, worst_seconds: float = 0.0) -> cl.Event | None:
        """A kernel whose cost can leap from one launch to the next gives the longest it could take: see pacing.py."""
        if not count:
            return None
        return self.in_groups(-(-count // self._group), self._group, count, *arguments, worst_seconds=worst_seconds)

    def grouped(self, most: int, count: int, *arguments: Argument) -> cl.Event | None:
        """With no more than so many work-items to a group."""
        size = min(most, self._group)
        return self.in_groups(-(-count // size), size, count, *arguments) if count else None

    def in_groups(
        self, groups: int, size: int, count: int, *arguments: Argument, worst_seconds: float = 0.0
    ) -> cl.Event:
        """With as many work-items to a group as the kernel can have, up to `size`."""
        if not self._typed:
            scalars = {int: np.uint32, float: np.float32}
            self._kernel.set_scalar_arg_dtypes([np.uint32, *(scalars.get(type(value)) for value in arguments)])
            self._typed = True
        size = min(size, self._group)
        arguments = (count, *arguments)
        if self.pacer is None or self.pacer.is_ordinary(groups, size, worst_seconds):
            return self._enqueue(arguments, groups, size, 0, groups)
        run_piece = partial(self._enqueue, arguments, groups, size)
        return self.pacer.launch(run_piece, groups, size, worst_seconds)

    def _enqueue(self, arguments: tuple[Argument, ...], groups: int, size: int, first: int, taken: int) -> cl.Event:
        """Queue `taken` of a launch's work-groups, from its step numbered `first`: see common/pieces.cl."""
        if taken == groups:
            return self._kernel(self._queue, (groups * size,), (size,), *arguments)
        offsets = (first, scattering_stride(groups), groups)
        return self._kernel(self._queue, (taken * size, 1, 1), (size, 1, 1), *arguments, global_offset=offsets)


class Device:
    """Work is queued in order, and runs while Python goes on. No result depends on `group_size` or `pacing`."""

    def __init__(self, device: cl.Device, name: str, group_size: int = 128, pacing: Pacing | None = None) -> None:
        """Nothing resets a CPU, so its launches are divided only if `pacing` is given."""
        self.name = name
        self.group_size = group_size
        # Rusticl runs a CPU as if it were a graphics card, and its compiler crashes on the kernels' CPU-only hints.
        self.is_cpu = bool(device.type & cl.device_type.CPU) and device.platform.name != "rusticl"
        self.pacing = pacing or (None if self.is_cpu else Pacing())
        self.memory, self.used = device.global_mem_size, 0  # In bytes.
        self.context = cl.Context([device])
        self.queue = cl.CommandQueue(self.context)
        self._programs: dict[str, dict[str, Kernel]] = {}
        # Intel's CPU runtime honours this option without advertising it, so ask. A device that refuses still bakes.
        self._options = ["-cl-std=CL1.2", "-w", _ROUND_CORRECTLY]
        try:
            self._build("kernel void nothing() {}", "an empty kernel")
        except ThrongError:
            self._options.remove(_ROUND_CORRECTLY)

    @property
    def lanes(self) -> int:
        """For kernels on common/lanes.cl. It changes no result."""
        return LANES if self.is_cpu else 1

    def program(
        self,
        *files: str | Path,
        structs: Sequence[Struct] = (),
        constants: Mapping[str, float | str] | None = None,
    ) -> dict[str, Kernel]:
        """The kernels of these files, by name. A relative path is below kernels_cl.

        Programs are kept here for the life of the process, and on disk by program_cache.py or the driver.
        """
        parts = [*defines(constants or {}), *(s.typedef() for s in structs), *map(source_of, files)]
        return self.kernels_of("\n".join(parts), Path(files[-1]).name)

    def kernels_of(self, source: str, label: str) -> dict[str, Kernel]:
        if source not in self._programs:
            pieces = source_of("common/pieces.cl") if self.pacing else ""
            kernels = self._build(f"{_PRELUDE}\n{pieces}\n{source}", label).all_kernels()
            self._programs[source] = {kernel.function_name: Kernel(self, kernel) for kernel in kernels}
        return self._programs[source]

    def forget_timings(self) -> None:
        """Call this before new work, on which a kernel may take far longer than it last did."""
        for kernels in self._programs.values():
            for kernel in kernels.values():
                if kernel.pacer:
                    kernel.pacer.forget()

    def _build(self, source: str, label: str) -> cl.Program:
        try:
            with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
                return build_program(self.context, source, self._options)
        except cl.Error as error:
            raise ThrongError(f"{self.name} could not build {label}. The compiler's log:\n{error}") from error

    def check_room(self, size: int) -> None:
        """Refuse to need this many more bytes than are in use. A driver would fail only once a kernel touched them."""
        if self.used + size > self.memory:
            gc.collect()  # An earlier job's buffers may be held by a cycle.
        if (needed := self.used + size) > self.memory:
            raise ThrongError(
                f"This needs over {needed >> 20:,} MB, and {self.name} has {self.memory >> 20:,} MB{_LESS}"
            )

    def empty(self, size: int) -> Buffer:
        """A buffer of `size` bytes. OpenCL has no empty buffers, so the least is one word."""
        if size > (most := self.queue.device.max_mem_alloc_size):
            raise ThrongError(
                f"This needs a buffer of {size >> 20:,} MB, and {self.name} allows {most >> 20:,} MB{_LESS}"
            )
        self.check_room(size)
        return _Counted(self, max(size, 4))

    def zeros(self, size: int) -> Buffer:
        buffer = self.empty(size)
        self.clear(buffer)
        return buffer

    def upload(self, array: np.ndarray) -> Buffer:
        self.write(buffer := self.empty(array.nbytes), array)
        return buffer

    def write(self, buffer: Buffer, array: np.ndarray) -> None:
        """Over the start of the buffer."""
        if array.nbytes:
            cl.enqueue_copy(self.queue, buffer, np.ascontiguousarray(array))

    def download(self, buffer: Buffer, dtype: npt.DTypeLike, count: int) -> np.ndarray:
        array = np.empty(count, dtype)
        if count:
            self.begin_download(buffer, array).wait()
        return array

    def begin_download(self, buffer: Buffer, into: np.ndarray) -> cl.Event:
        return cl.enqueue_copy(self.queue, into, buffer, is_blocking=False)

    def begin_map(self, buffer: Buffer, dtype: np.dtype) -> tuple[np.ndarray, cl.Event]:
        """The buffer, to read once the event is done. A CPU copies nothing. Call `unmap` before it is reused."""
        shape = (buffer.size // dtype.itemsize,)
        array, event = cl.enqueue_map_buffer(self.queue, buffer, cl.map_flags.READ, 0, shape, dtype, is_blocking=False)
        return array, event

    def unmap(self, array: np.ndarray) -> None:
        assert isinstance(array.base, cl.MemoryMap)
        array.base.release(self.queue)

    def clear(self, buffer: Buffer, word: int = 0) -> None:
        cl.enqueue_fill_buffer(self.queue, buffer, np.full(1, word, np.uint32), 0, buffer.size)

    def copy(self, source: Buffer, target: Buffer) -> None:
        cl.enqueue_copy(self.queue, target, source)

    def finish(self) -> None:
        self.queue.finish()
