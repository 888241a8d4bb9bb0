"""A network as the tables that the traffic kernels read."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..compute.layout import quantise
from ..roads import polyline
from ..roads.conflicts import Conflicts
from ..roads.network import Network
from ..roads.sweeps import SMALL
from ..roads.tracks import Tracks
from ..world import Point
from .layout import COST_PER_SECOND, ENTRY, JUNCTION, LANE, STORAGE_BONUS, TURN, UNITS

MAX_DESTINATIONS = 63  # More exits than this share destinations with their neighbours.
_STRAY_SECONDS = 5.0
_TURN_SECONDS = 2.0
_NO_SIGNAL = -1


@dataclass(frozen=True)
class Tables:
    lanes: np.ndarray
    turns: np.ndarray
    junctions: np.ndarray
    entries: np.ndarray
    appeal: np.ndarray  # How many trips end at each destination, relative to the others.


def popularity(tracks: Tracks, lanes: np.ndarray) -> np.ndarray:
    """Fast roads are main roads, and carry more."""
    limits = np.minimum(tracks.tracks["speed_limit"][lanes].astype(float), 25)
    return limits * limits


def make_tables(network: Network, tracks: Tracks, conflicts: Conflicts, signals: list[Point]) -> Tables:
    count = len(network.lanes)
    sizes = conflicts.allowed[:, 0] + 2 * conflicts.allowed[:, 1]
    junction = np.array([turn.junction for turn in network.turns], int)

    turns = TURN.zeros(len(network.turns))
    turns["entry"], turns["exit"] = [t.entry for t in network.turns], [t.exit for t in network.turns]
    turns["sizes"], turns["row"], turns["column"] = sizes[count:], conflicts.rows, conflicts.columns
    strays = np.array([turn.stray for turn in network.turns])
    turns["cost"] = (tracks.seconds[count:] + _TURN_SECONDS + _STRAY_SECONDS * strays) * COST_PER_SECOND
    turns["phase"] = _phases(network, junction, signals)

    lanes = LANE.zeros(count)
    lanes["clear"], lanes["stop"], lanes["sizes"] = conflicts.clear, conflicts.stop, sizes[:count]
    lanes["storage"] = (conflicts.stop.astype(float) - conflicts.clear + STORAGE_BONUS) * UNITS
    lanes["cost"] = tracks.seconds[:count] * COST_PER_SECOND
    lanes["junction"] = lanes["destination"] = -1
    sources, firsts, counts = np.unique(turns["entry"], return_index=True, return_counts=True)
    lanes["junction"][sources], lanes["first_turn"][sources], lanes["turns"][sources] = junction[firsts], firsts, counts

    exits = np.array(network.exits, int)
    destinations = _destinations(np.array([network.lanes[lane].points[-1] for lane in exits]).reshape(-1, 3))
    lanes["destination"][exits] = destinations

    # A junction holds a ticket for each vehicle that is in it, or on its way there.
    junctions = JUNCTION.zeros(len(network.junctions))
    longest = np.zeros(count)
    np.maximum.at(longest, turns["entry"], tracks.tracks["length"][count:])
    np.add.at(junctions["capacity"], junction[firsts], (8 + longest[sources] / 8).astype(int))
    junctions["first_ticket"] = np.cumsum(junctions["capacity"]) - junctions["capacity"]

    open_entries = np.array([lane for lane in network.entries if conflicts.allowed[lane, SMALL]], int)
    entries = ENTRY.zeros(len(open_entries))
    entries["lane"], entries["odds"] = open_entries, np.cumsum(quantise(popularity(tracks, open_entries)))
    return Tables(lanes, turns, junctions, entries, quantise(np.bincount(destinations, popularity(tracks, exits))))


def _destinations(ends: np.ndarray) -> np.ndarray:
    """Number the exits, so that the lanes of one road, and on a large map nearby roads, are one destination."""
    cell = 15.0
    while True:
        seeds: list[np.ndarray] = []
        numbers = np.zeros(len(ends), int)
        for index, end in enumerate(ends):
            gaps = polyline.norm(np.array([*seeds, end]) - end)
            numbers[index] = np.flatnonzero(gaps < cell)[0]
            if numbers[index] == len(seeds):
                seeds.append(end)
            if len(seeds) > MAX_DESTINATIONS:
                break
        else:
            return numbers
        cell *= 1.3


def _phases(network: Network, junction: np.ndarray, signals: list[Point]) -> np.ndarray:
    """At a signal, approaches along the first one's axis share phase 0, and the others phase 1."""
    places = shapely.points(np.array(signals, float).reshape(-1, 3)[:, :2])
    signalled = np.isin(junction, shapely.STRtree(network.outlines).query(places, "within")[1])
    headings = np.array([polyline.unit(turn.points[1] - turn.points[0]) for turn in network.turns]).reshape(-1, 3)
    across = np.abs(polyline.dot(headings, headings[np.searchsorted(junction, junction)])) < 0.7
    return np.where(signalled, across, _NO_SIGNAL)
