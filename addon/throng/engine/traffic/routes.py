"""The cost of the quickest route from every lane to every destination, worked out on the device."""

import numpy as np

from ..compute.device import Buffer, Device
from ..streets import MAX_LANES
from .layout import CARRIAGEWAY, CONSTANTS, LANE, QUEUE, TURN, UNREACHABLE


def route_width(destinations: int) -> int:
    """Room for one more, in whole vectors."""
    return destinations // 16 * 16 + 16


class Routes:
    """Costs are laid out [lane, class, destination]. One destination more than asked for means any way out.

    `free` is for empty roads. `live` starts the same, and follows the queues as `update` is called.
    """

    def __init__(
        self, device: Device, buffers: dict[str, Buffer], lanes: int, carriageways: int, destinations: int, classes: int
    ) -> None:
        constants = CONSTANTS | {"LANES": device.lanes, "MAX_LANES": MAX_LANES}
        structs = [LANE, CARRIAGEWAY, TURN, QUEUE]
        kernels = device.program("common/lanes.cl", "traffic/routes.cl", structs=structs, constants=constants)
        self._relax = kernels["relax"]
        width = route_width(destinations)
        tables = [buffers[name] for name in ("lanes", "carriageways", "turns", "queues")]
        self._arguments: list[int | Buffer] = [destinations, classes, width // device.lanes, *tables]
        self._count = classes * carriageways * width // device.lanes
        self.live = device.empty(4 * lanes * classes * width)
        device.clear(self.live, UNREACHABLE)
        self.free, self._spare = device.empty(self.live.size), device.empty(self.live.size)
        self._changed = device.upload(np.ones(1, np.int32))
        while device.download(self._changed, np.int32, 1)[0]:
            device.clear(self._changed)
            self.update()
        device.copy(self.live, self.free)

    def update(self) -> None:
        """Spread news of queues two junctions upstream."""
        self._relax(self._count, *self._arguments, self.live, self._spare, self._changed)
        self._relax(self._count, *self._arguments, self._spare, self.live, self._changed)
