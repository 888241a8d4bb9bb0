"""Fitting two-stage boxes into the junctions' rules. A box lies where other turns pass, so it guards them."""

import numpy as np

from ..roads.conflicts import NO_CONFLICT, Conflicts
from ..roads.network import Network
from ..roads.sweeps import LARGE, SMALL, Contacts
from ..roads.tracks import Tracks
from ..zones.hooks import Hook

_SHORT_OF_BOX = 1.5
_GUARD_BITS = 8  # For each size of vehicle, one for each of the junction's boxes.


def guard_turns(network: Network, hooks: list[Hook], found: Contacts, turns: np.ndarray, junctions: np.ndarray) -> None:
    """Nobody gets a ticket for a turn that touches a box while a scooter waits in it."""
    lanes, first = len(network.lanes), len(network.lanes) - len(hooks)
    junction, entry, _ = network.turn_ends
    for lane in reversed(range(first, lanes)):
        junctions["first_hook"][junction[entry == lane]] = lane
    own = found.where((found.a >= first) & (found.a < lanes) & (found.b >= lanes) & (found.b < lanes + len(turns)))
    for lane, turn, touch in zip(own.a, own.b - lanes, own.touch, strict=True):
        if entry[turn] < first and junction[turn] in junction[entry == lane]:
            bit = 1 << int(lane - junctions["first_hook"][junction[turn]])
            turns["guards"][turn] |= sum(bit << size * _GUARD_BITS for size in (SMALL, LARGE) if touch[SMALL, size])


def separate_stages(network: Network, hooks: list[Hook], tracks: Tracks, conflicts: Conflicts) -> None:
    """A scooter enters its box only once earlier vehicles are clear of it. Inside, the zone keeps scooters apart."""
    junction, entry, _ = network.turn_ends
    for hook in hooks:
        into, box = network.turns.index(hook.into), network.lane_number[hook.box.lane]
        (out,) = np.flatnonzero(entry == box)
        limit = tracks.tracks["length"][len(network.lanes) + into] - _SHORT_OF_BOX
        for other in np.flatnonzero(junction == junction[into]):
            if other != into and entry[other] != entry[into]:
                rule = conflicts.table[conflicts.rows[into] + conflicts.columns[other]]
                rule["enter"], rule["shift"] = np.minimum(rule["enter"], limit), NO_CONFLICT
        for later, earlier in ((into, out), (out, into)):
            conflicts.table["clear"][conflicts.rows[later] + conflicts.columns[earlier]] = NO_CONFLICT
