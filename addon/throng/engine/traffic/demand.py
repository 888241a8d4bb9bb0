"""Where trips start and end, and how many do."""

from dataclasses import dataclass

import numpy as np

from ..compute.layout import quantise
from ..roads import polyline
from ..roads.driveways import Driveway
from ..roads.network import Network
from .fleet import Fleet
from .layout import ENTRY
from .settings import Settings, peak

MAX_EXITS, MAX_DISTRICTS = 47, 16  # More places than this share a destination with their neighbours.
_APPEAL = 1 << 20


@dataclass(frozen=True)
class Demand:
    entries: np.ndarray  # By lane.
    appeal: np.ndarray  # How many trips end at each destination, relative to the others.


def popularity(network: Network) -> np.ndarray:
    """For each lane, how much traffic it draws. Important roads draw more."""
    importance = np.array([way.link.runs[0].road.importance for way in network.carriageways for _ in way.lanes])
    return (1.0 + importance) ** 2


def make_demand(
    network: Network, lanes: np.ndarray, turns: np.ndarray, driveways: list[Driveway], fleet: Fleet, settings: Settings
) -> Demand:
    """Also fills in the lanes' destinations, homes and districts."""
    weights = popularity(network) * fleet.share_of(lanes["classes"])
    exits = [lane for lane in network.edge_lanes(leaving=True) if weights[lane]]
    lanes["destination"][exits] = numbers = _grouped([network.lanes[lane].points[-1] for lane in exits], MAX_EXITS)
    by_exit = np.bincount(numbers, weights[exits])
    served = sorted({driveway.lane for driveway in driveways if not driveway.outward})
    districts = _grouped([network.lanes[lane].points[0] for lane in served], MAX_DISTRICTS)
    lanes["district"][served] = len(by_exit) + districts
    appeal = _mixed(by_exit, np.bincount(districts).astype(float), settings.building_share)

    starts = [lane for lane in network.edge_lanes(leaving=False) if weights[lane]]
    leading_out = {way.link: way for way in network.carriageways}
    for lane in starts:
        if back := leading_out.get(network.carriageways[lanes["carriageway"][lane]].link.reversed):
            lanes["home"][lane] = 1 + lanes["destination"][[network.lane_number[own] for own in back.lanes]].max()
    outward = [index for index, driveway in enumerate(driveways) if driveway.outward]
    at_edges = weights[starts] if settings.flow is None else _flows(network, lanes, turns, starts, weights, settings)
    entries = ENTRY.zeros(len(starts) + len(outward))
    entries["lane"] = starts + [driveways[index].lane for index in outward]
    entries["driveway"] = [-1] * len(starts) + outward
    shares = _mixed(at_edges, np.ones(len(outward)), settings.building_share)
    if settings.flow is not None and at_edges.sum() > 0 and settings.building_share < 1:
        hourly = shares * at_edges.sum() / shares[: len(starts)].sum()
        entries["chance"] = quantise(hourly).astype(float) * settings.tick / 3600
    order = np.argsort(entries["lane"], kind="stable")
    entries = entries[order]
    entries["odds"] = np.cumsum(np.round(shares[order] * _APPEAL))
    return Demand(entries, np.ceil(appeal * _APPEAL).astype(np.int32))


def _mixed(at_edges: np.ndarray, at_buildings: np.ndarray, building_share: float) -> np.ndarray:
    parts = ((at_edges, 1 - building_share), (at_buildings, building_share))
    return np.concatenate([weights * share / (weights.sum() or 1) for weights, share in parts])


def _flows(
    network: Network, lanes: np.ndarray, turns: np.ndarray, starts: list[int], weights: np.ndarray, settings: Settings
) -> np.ndarray:
    """The most an hour for each starting lane. A road's flow goes to its lanes as its turning shares need them."""
    way = lanes["carriageway"][starts]
    shares = np.bincount(turns["entry"], turns["share"], len(lanes))[starts]
    parts = np.where(np.bincount(way, shares)[way] > 0, shares, weights[starts])
    inflows = [peak(settings.flow_into(network.carriageways[index].link.runs[0].road)) for index in way]
    return np.array(inflows) * parts / np.bincount(way, parts)[way]


def _grouped(places: list[np.ndarray], most: int) -> np.ndarray:
    """Number the places, so that the lanes of one road, and on a large map nearby roads, share a number."""
    points, reach = np.reshape(places, (-1, 3)), 15.0
    while True:
        numbers = np.full(len(points), -1)
        for number in range(most + 1):
            if not len(free := np.flatnonzero(numbers < 0)):
                return numbers
            own = points[free]
            near = polyline.norm(own - own[0]) < reach
            numbers[free[near]] = number
        reach *= 1.3
