"""The tables of lanes and carriageways."""

import numpy as np

from ..compute.layout import quantise
from ..ragged import firsts_of
from ..roads.conflicts import Conflicts
from ..roads.lanes import CHANGING_ROOM
from ..roads.network import Network
from ..roads.tracks import Tracks
from .fleet import Fleet
from .layout import CARRIAGEWAY, COST_PER_SECOND, LANE, QUEUE_GAP, STORAGE_BONUS, UNITS

_ON_THEIR_WAY = 12  # Room among a lane's occupants for those that have yet to reach it.
_MOST_OVERHANG = 8.0  # Metres: one more car.


def lane_table(network: Network, tracks: Tracks, conflicts: Conflicts, classes: np.ndarray, fleet: Fleet) -> np.ndarray:
    lanes = LANE.zeros(len(network.lanes))
    lanes["clear"], lanes["stop"], lanes["classes"] = conflicts.clear, conflicts.stop, classes[: len(lanes)]
    lanes["hold"] = conflicts.stop
    lanes["storage"] = (conflicts.stop.astype(float) - conflicts.clear + STORAGE_BONUS) * UNITS
    lanes["cost"] = tracks.seconds[: len(lanes)] * COST_PER_SECOND
    lanes["width"] = [lane.width for lane in network.lanes]
    lanes["is_straight"] = quantise(tracks.curvature * tracks.tracks["length"])[: len(lanes)] < 0.005
    lanes["carriageway"] = np.repeat(
        np.arange(len(network.carriageways)), [len(way.lanes) for way in network.carriageways]
    )
    lanes["overhang"] = _overhangs(network, tracks, conflicts) * UNITS
    lanes["junction"] = lanes["destination"] = lanes["district"] = -1
    junction, entry, _ = network.turn_ends
    sources, firsts, counts = np.unique(entry, return_index=True, return_counts=True)
    lanes["junction"][sources], lanes["first_turn"][sources], lanes["turns"][sources] = junction[firsts], firsts, counts

    most = tracks.tracks["length"][: len(lanes)] // (fleet.kinds["length"].min() + QUEUE_GAP) + _ON_THEIR_WAY
    lanes["ring"] = [1 << int(count).bit_length() for count in most]
    lanes["first_occupant"] = firsts_of(lanes["ring"])
    return lanes


def _overhangs(network: Network, tracks: Tracks, conflicts: Conflicts) -> np.ndarray:
    """A roundabout's lanes are so short that booking them alone would limit its flow.

    So a queue may reach back into the junction behind, as far as leaves every way off the ring free.
    """
    junction, _, exit_ = network.turn_ends
    lengths = tracks.tracks["length"][len(network.lanes) :]
    onto = np.array([turn.movement.exit.is_ring for turn in network.turns], bool)
    room = np.full(len(network.lanes), np.inf)
    for turn in np.flatnonzero(onto):
        leaving = conflicts.rows[(junction == junction[turn]) & ~onto]
        clear = conflicts.table["clear"][leaving + conflicts.columns[turn]].max(initial=0)
        room[exit_[turn]] = min(room[exit_[turn]], lengths[turn] - clear)
    return np.where(np.isfinite(room), quantise(np.clip(room, 0, _MOST_OVERHANG)), 0)


def carriageway_table(
    network: Network, lanes: np.ndarray, turns: np.ndarray, entries: np.ndarray, zones: np.ndarray
) -> np.ndarray:
    ways = CARRIAGEWAY.zeros(len(network.carriageways))
    of_lane = lanes["carriageway"]
    for name, first, owners in (
        ("lanes", "first_lane", of_lane),
        ("turns", "first_turn", of_lane[turns["entry"]]),
        ("entries", "first_entry", of_lane[entries["lane"]]),
    ):
        present, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
        ways[first][present], ways[name][present] = firsts, counts
    ways["roomy"] = [way.link.length >= CHANGING_ROOM for way in network.carriageways]
    cramped = zones["lane"][(zones["at_line"] > 0) & (zones["reach"] < CHANGING_ROOM)]
    ways["roomy"][of_lane[cramped]] = False
    ways["is_ring"] = [way.is_ring for way in network.carriageways]
    of_turn = of_lane[turns["entry"]]
    ways["has_shares"] = np.bincount(of_turn, turns["share"], len(ways)) > 0
    return ways
