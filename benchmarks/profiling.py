"""Each kernel's time, from the device's own clock."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from throng.engine.compute.device import Argument, Buffer, Device, Kernel
from throng.engine.compute.opencl import cl
from timing import median_seconds

_COPIED, _LARGEST_RECORD = 1 << 29, 200


class _Timed(Kernel):
    def __init__(self, device: "ProfiledDevice", name: str, kernel: Kernel) -> None:
        vars(self).update(vars(kernel))
        self._device, self._name = device, name

    def _enqueue(self, arguments: tuple[Argument, ...], groups: int, size: int, first: int, taken: int) -> cl.Event:
        event = super()._enqueue(arguments, groups, size, first, taken)
        count = arguments[0]
        assert isinstance(count, int)
        if self._device.launches is not None:
            sizes = (own.size for own in set(arguments) if isinstance(own, Buffer))
            records = sum(own for own in sizes if count <= own <= _LARGEST_RECORD * count and own % count <= own / 500)
            self._device.launches.append((self._name, records * taken // groups, event))
        return event


class ProfiledDevice(Device):
    def __init__(self, like: Device) -> None:
        super().__init__(like.queue.device, like.name, like.group_size)
        self.queue = cl.CommandQueue(self.context, properties=cl.command_queue_properties.PROFILING_ENABLE)
        self.launches: list[tuple[str, int, cl.Event]] | None = None
        self.allocated = 0

    def program(self, *files: Any, **more: Any) -> dict[str, Kernel]:
        return {name: _Timed(self, name, kernel) for name, kernel in super().program(*files, **more).items()}

    def empty(self, size: int) -> Buffer:
        self.allocated += size
        return super().empty(size)

    def bandwidth(self) -> float:
        """Bytes read and written each second by a plain copy."""
        source, target = super().zeros(_COPIED), super().empty(_COPIED)
        return 2 * _COPIED / median_seconds(lambda: self.copy(source, target), self.finish)

    def profile(self, work: Callable[[], object], ticks: int = 1) -> dict[str, tuple[float, float]]:
        """Each kernel's seconds a tick, and its bytes: those of the buffers with a record for each work-item."""
        self.launches, seconds, sizes = [], Counter[str](), Counter[str]()
        work()
        self.finish()
        for name, size, event in self.launches:
            seconds[name] += event.profile.end - event.profile.start
            sizes[name] += size
        self.launches = None
        return {name: (total / 1e9 / ticks, sizes[name] / ticks) for name, total in seconds.most_common()}
