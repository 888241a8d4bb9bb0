"""What the device keeps of a zone, for traffic and crowds alike. See kernels_cl/zones/state.cl."""

import numpy as np

from ..cache.tables import Row
from ..compute.layout import WORD, Struct
from .zone import MAX_CELLS

ZONE_STATE = Struct(
    "ZoneState",
    mask=(WORD, MAX_CELLS // 32),  # Of an exclusive zone's cells.
    last="int",  # One more than the slot of the vehicle that came last.
    inside="uint",
    visits="uint",  # These are for the results.
    samples="uint",
    most="uint",
)


def occupancy(state: np.void, cells: int, samples: int, interval: float) -> Row:
    """A zone's results, after so many samples so many seconds apart. The wait is by Little's law."""
    visits, mean, seconds = int(state["visits"]), state["samples"] / samples, samples * interval
    figures = {"flow_per_h": visits * 3600 / seconds, "wait_s": mean * seconds / visits if visits else np.nan}
    return {"type": "zone", "cells": cells, "mean_occupancy": mean, "most_occupancy": int(state["most"])} | figures
