"""Which classes of vehicle may use each lane, turn and driveway."""

import numpy as np

from ..roads.conflicts import Conflicts
from ..roads.crossings import TURNING_CIRCLE
from ..roads.driveways import BEND, Driveway
from ..roads.network import Network
from ..roads.sweeps import LARGE, SMALL, Contacts
from ..roads.tracks import Tracks
from ..zones.hooks import Hook
from .fleet import Fleet
from .layout import BUS_CLASS, CLASSES, HOOK_CLASS, QUEUE_GAP


def track_classes(
    network: Network, tracks: Tracks, conflicts: Conflicts, fleet: Fleet, hooks: list[Hook]
) -> np.ndarray:
    """A bit for each class, for each lane and then each turn. A track is closed if one could not go on from it."""
    allowed = conflicts.allowed[:, [SMALL, LARGE, LARGE, SMALL]]
    lanes, turns = np.split(allowed, [len(network.lanes)])
    lanes[[lane.bus_only for lane in network.lanes]] &= np.arange(CLASSES) == BUS_CLASS
    lanes[len(lanes) - len(hooks) :, :HOOK_CLASS] = False
    for hook in hooks:
        if turns[network.turns.index(hook.into), HOOK_CLASS]:
            turns[[turn.movement is hook.replaces for turn in network.turns], HOOK_CLASS] = False
    bends = tracks.curvature[len(lanes) : len(allowed)]
    turns[bends * TURNING_CIRCLE * fleet.sizes["length"][LARGE] > 1, LARGE:HOOK_CLASS] = False
    (_, entry, exit_), exits = network.turn_ends, network.edge_lanes(leaving=True)
    while True:
        turns &= lanes[entry] & lanes[exit_]
        onward = np.zeros_like(lanes)
        onward[exits] = True
        np.logical_or.at(onward, entry, turns)
        if not (lanes & ~onward).any():
            return (allowed << np.arange(CLASSES)).sum(axis=1)
        lanes &= onward


def usable_driveways(
    driveways: list[Driveway], tracks: Tracks, found: Contacts, conflicts: Conflicts, classes: np.ndarray, fleet: Fleet
) -> list[int]:
    """Those that touch no track but their own lane, and leave room on it at both ends."""
    first = len(tracks.tracks) - len(driveways)
    own_lane = np.array([-1] * first + [driveway.lane for driveway in driveways])
    blocked = set(found.b[(found.a != own_lane[found.b]) & found.touch[:, :, SMALL].any(axis=1)].tolist())
    usable = []
    for index, driveway in enumerate(driveways):
        # On a driveway, a vehicle also holds a place on the lane, as if the two were side by side.
        back, ahead = (tracks.tracks["length"][first + index], 0.0) if driveway.outward else (0.0, BEND)
        ahead += fleet.sizes["length"][SMALL] + QUEUE_GAP
        fits = conflicts.clear[driveway.lane] + back <= driveway.along <= conflicts.stop[driveway.lane] - ahead
        if fits and classes[driveway.lane] & 1 and first + index not in blocked:
            usable.append(index)
    return usable
