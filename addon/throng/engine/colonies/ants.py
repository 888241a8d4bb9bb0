"""The ants' state on the device. Slots change, so an ant is known by its `agent`."""

import numpy as np

from ..compute.columns import stride_for
from ..compute.device import Buffer, Device, Kernel
from ..compute.pages import Now
from ..compute.sort import Sort
from . import layout
from .settings import NEST


class Ants:
    def __init__(
        self,
        device: Device,
        kernels: dict[str, Kernel],
        slots: int,
        tiles: int,
        colonies: int,
        with_signs: bool,
        chunks: int,
    ) -> None:
        self._device, self._kernels, self.slots, self.stride = device, kernels, slots, stride_for(slots)
        self.minds = device.zeros(4 * len(layout.MIND.words) * self.stride)
        self.traits, self.marks, *self.stances = (  # Last tick's stances, and this one's.
            device.zeros(own.dtype.itemsize * self.stride)
            for own in (layout.TRAITS, layout.MARK, layout.STANCE, layout.STANCE)
        )
        self.signs, self._with_signs = [device.zeros(4 * self.stride * with_signs) for _ in range(2)], with_signs
        # Where each chunk of the tiles starts, and where each run of slots has its marks: see colonies/shares.cl.
        self.borders = device.upload(np.linspace(0, tiles * colonies, chunks + 1).astype(np.uint32))
        self.spans = device.empty(8 * -(-slots // layout.RUN))
        self._sort = Sort(device, slots, ((tiles + layout.REGION) * layout.SORTS * colonies).bit_length())
        self._keys, self._order, self._spare = (device.empty(size) for size in (4 * slots, 4 * slots, self.traits.size))

    def turn_over(self) -> None:
        self.stances.reverse()
        self.signs.reverse()

    def reorder(self, now: Now) -> None:
        """Between ticks. Whatever else names a slot is then stale."""
        self._kernels["key_ants"](
            self.slots, *now.arguments, self.stances[1], self.minds, self.traits, self._keys, self._order
        )
        self._sort(self._keys, self._order)
        self._kernels["find_borders"](self.borders.size // 4, *now.arguments, self._keys, self.borders)
        for buffer in (self.stances[1], self.minds, *[self.signs[1]] * self._with_signs, self.traits):
            self._move(buffer)
        if self._with_signs:
            self._kernels["rename_partners"](self.slots, self.stride, self._keys, self.traits, self.signs[1])

    def follow_nests(self, now: Now, before: np.ndarray) -> None:
        """From the places as they were in the last tick."""
        places = now.values["places"]
        moved = (places["x"] != before["x"]) | (places["y"] != before["y"])
        if moved[places["role"] == layout.ROLES.index(NEST)].any():
            self._kernels["follow_nests"](self.slots, *now.arguments, self._device.upload(before), self.traits)

    def _move(self, buffer: Buffer) -> None:
        self._device.copy(buffer, self._spare)
        columns = buffer.size // (4 * self.stride)
        self._kernels["move_columns"](self.slots, self.stride, columns, self._order, self._spare, buffer, self._keys)
