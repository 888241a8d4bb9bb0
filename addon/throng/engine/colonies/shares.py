"""How the ants' kernels share their work out on a device. It changes no result."""

from typing import NamedTuple

from ..compute.device import Device

_MOST_MARKERS = 16


class Shares(NamedTuple):
    spread_blocks: int  # For each work-item, as are the next two.
    attend_slots: int
    tally_slots: int
    markers: int  # On a CPU, the groups that lay marks. A power of two.
    mark_items: int

    @property
    def constants(self) -> dict[str, float | str]:
        return {name.upper(): value for name, value in self._asdict().items() if name != "mark_items"}


def shares_for(device: Device, slots: int) -> Shares:
    if not device.is_cpu:
        return Shares(1, 1, 64, 0, slots)
    markers = min(1 << (device.queue.device.max_compute_units - 1).bit_length(), _MOST_MARKERS)
    return Shares(16, 128, 1024, markers, markers * device.group_size)
