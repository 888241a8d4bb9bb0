"""The cost of the quickest route from every lane to every destination, worked out on the device."""

import numpy as np

from ..compute.device import Buffer, Device
from ..streets import MAX_LANES
from .layout import CARRIAGEWAY, CONSTANTS, LANE, QUEUE, TURN, UNREACHABLE


def route_width(last: int) -> int:
    """Room for the destination with this number, in whole vectors."""
    return last // 16 * 16 + 16


class Routes:
    """Costs are laid out [lane, class, destination]. After the destinations come any way out, and then the aims.

    `free` is for empty roads. `live` starts the same, and follows the queues as `update` is called.
    """

    def __init__(self, device: Device, buffers: dict[str, Buffer], setup: np.void, carriageways: int) -> None:
        lanes, destinations, classes, width = (
            int(setup[name]) for name in ("lanes", "destinations", "classes", "route_width")
        )
        constants = CONSTANTS | {"LANES": device.lanes, "MAX_LANES": MAX_LANES}
        structs = [LANE, CARRIAGEWAY, TURN, QUEUE]
        kernels = device.program("common/lanes.cl", "traffic/routes.cl", structs=structs, constants=constants)
        self._relax = kernels["relax"]
        tables = [buffers[name] for name in ("lanes", "carriageways", "turns")]
        self._device, self._queues = device, buffers["queues"]
        self._arguments: list[int | Buffer] = [destinations, classes, width // device.lanes, *tables]
        self._count = classes * carriageways * width // device.lanes
        self.live = device.empty(4 * lanes * classes * width)
        self.free, self._spare = device.empty(self.live.size), device.empty(self.live.size)
        self._changed = device.upload(np.ones(1, np.int32))
        self._settle(self._queues)  # Which are empty yet.

    def start_again(self, no_queues: Buffer) -> None:
        """Once the turns have changed."""
        for _ in range(self._settle(no_queues)):
            self.update()

    def _settle(self, no_queues: Buffer) -> int:
        """Returns how many rounds it took."""
        device, rounds = self._device, 0
        device.clear(self.live, UNREACHABLE)
        while not rounds or device.download(self._changed, np.int32, 1)[0]:
            device.clear(self._changed)
            self._spread(no_queues)
            rounds += 1
        device.copy(self.live, self.free)
        return rounds

    def update(self) -> None:
        """Spread news of queues two junctions upstream."""
        self._spread(self._queues)

    def _spread(self, queues: Buffer) -> None:
        self._relax(self._count, *self._arguments, queues, self.live, self._spare, self._changed)
        self._relax(self._count, *self._arguments, queues, self._spare, self.live, self._changed)
