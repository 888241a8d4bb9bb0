"""The cost of the quickest route from every lane to every destination, worked out on the device."""

import numpy as np

from ..compute.device import Buffer, Device
from .layout import CONSTANTS, LANE, TURN, UNREACHABLE

_ROUNDS_A_CHECK = 4


def route_costs(device: Device, lanes: Buffer, turns: Buffer, lane_count: int, destinations: int) -> Buffer:
    """Laid out [lane, size, destination]. One destination more than asked for means any way out."""
    relax = device.program("traffic/routes.cl", structs=[LANE, TURN], constants=CONSTANTS)["relax"]
    costs = device.upload(np.full((lane_count, 2, destinations + 1), UNREACHABLE, np.int32))
    spare = device.empty(costs.size)
    while True:
        changed = device.upload(np.zeros(1, np.int32))
        for _ in range(_ROUNDS_A_CHECK):
            relax(2 * lane_count, destinations, lanes, turns, costs, spare, changed)
            costs, spare = spare, costs
        if not device.download(changed, np.int32, 1)[0]:
            return costs
