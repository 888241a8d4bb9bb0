"""A box that drives along a lane brakes for nobody, so only those who are sure to stay ahead may be in front of it."""

import numpy as np

from ...compute.layout import quantise
from ..prepare import Prepared
from .boxes import SAME_PASS, Boxes
from .clearing import LONGEST_QUEUE, LOST_TIME, SLOW_DRIVER, last_to_leave
from .layout import BOX_SIZES, NEVER
from .signals import Signals

_HEAD_START = 2.5  # Seconds that a vehicle keeps ahead of a box,
_AT_DRIVEWAY = 6.0  # and that it may lose in turning into a driveway or out of one.
_SLOWS_FOR_ZONE = 30.0  # Metres.
_CROSSES = 20_000  # Milliseconds within which a box that has left one lane is taken to drive on into the next.


def set_deadlines(boxes: Boxes, prepared: Prepared, signals: Signals) -> None:
    """Fills in each pass's `pace` and each extent's `ahead_by`. The last come first, since they bind those before."""
    passes, lanes, zones = boxes.passes, prepared.fixed["lanes"], prepared.fixed["zones"]
    lengths = prepared.fixed["tracks"]["length"].astype(float)
    for number in np.argsort(passes["from"], kind="stable")[::-1].tolist():
        track = int(boxes.lists[number]) // BOX_SIZES
        extents = boxes.extents[passes["extents"]["first"][number] :][: passes["extents"]["count"][number]]
        if track >= len(lanes):
            continue
        pace = passes["pace"][number] = quantise(prepared.tracks.seconds[track] / SLOW_DRIVER / lengths[track])
        times, fronts = extents["since"][1:] / 1000, extents["clear"][1:].astype(float)
        if fronts.max(initial=-np.inf) - extents["clear"][0] <= min(SAME_PASS, lengths[track] / 2):
            continue
        advances, hold = fronts > extents["clear"][:-1], float(lanes["hold"][track])
        spare = _HEAD_START + _AT_DRIVEWAY * bool(lanes["driveways"][track])
        due = np.where(advances, times - fronts * pace - spare, np.inf)
        if lanes["junction"][track] >= 0 and (near := np.flatnonzero(advances & (fronts > hold - LONGEST_QUEUE))).size:
            last = near[np.argmax(fronts[near] >= min(hold, fronts[near].max()))]
            gone_by = _gone_by(boxes, prepared, signals, number, times[near[0]], times[last])
            due[last] = min(due[last], gone_by - hold * pace)
        for zone in zones[zones["lane"] == track]:
            due[fronts > zone["hold"] - _SLOWS_FOR_ZONE] -= zone["dwell"]
        extents["ahead_by"][:-1] = np.floor(1000 * np.minimum.accumulate(due[::-1])[::-1]).clip(-NEVER, NEVER)


def _gone_by(boxes: Boxes, prepared: Prepared, signals: Signals, number: int, nears: float, arrives: float) -> float:
    """When the last vehicle must be at the stop line, if the box nears it and arrives at these times."""
    passes, (track, size) = boxes.passes, divmod(int(boxes.lists[number]), BOX_SIZES)
    lanes, own, gone_by = prepared.fixed["lanes"], passes[number], arrives
    exits = _turns_from(prepared, track)["exit"].tolist()
    for turn, exit_ in enumerate(exits, len(lanes) + int(lanes["first_turn"][track])):
        beyond = passes[slice(*boxes.first_passes[exit_ * BOX_SIZES + size :][:2])]
        follows = (beyond["from"] > max(own["from"], 1000 * nears)) & (beyond["from"] - _CROSSES < own["until"])
        for onward in beyond["extents"]["first"][follows & (beyond["obstacle"] == own["obstacle"])]:
            takes = float(prepared.tracks.seconds[turn]) / SLOW_DRIVER
            gone_by = min(gone_by, boxes.extents["ahead_by"][onward] / 1000 - takes + LOST_TIME)
    plans = [
        signals.greens(int(lanes["junction"][lane]), phases)
        for lane in (track, *(own for own in exits if lanes["hold"][own] < LONGEST_QUEUE))  # Their queues reach back.
        for phases in set(_turns_from(prepared, lane)["phases"].tolist()) - {0}
    ]
    return min((last_to_leave(greens, min(nears, gone_by), gone_by) for greens in plans), default=gone_by) - LOST_TIME


def _turns_from(prepared: Prepared, lane: int) -> np.ndarray:
    own = prepared.fixed["lanes"][lane]
    return prepared.fixed["turns"][own["first_turn"] :][: own["turns"]]
