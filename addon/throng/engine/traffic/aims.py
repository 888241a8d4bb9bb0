"""Turning shares at roundabouts. A driver draws an arm to leave by, and is routed to it as if to a destination."""

import numpy as np

from ..roads.network import Network
from ..roads.rings import ways_round
from ..streets import ROUNDABOUT
from .layout import AIM


def aim_table(network: Network, ways: np.ndarray, destinations: int) -> np.ndarray:
    """Also fills in the carriageways' aims. Their numbers follow the destinations', and that of any way out."""
    number = {way: index for index, way in enumerate(network.carriageways)}
    rows: list[tuple[int, float]] = []
    last = destinations
    for rule in network.streets.rules:
        shares = {(turn.source, turn.target): turn.share for turn in rule.turns if turn.share > 0}
        if rule.control != ROUNDABOUT or not shares:
            continue
        layouts = [junction.layout for junction in network.junctions if rule.id in junction.ids]
        for movement in ways_round(layouts):
            if movement.key in shares:
                entry, out = ways[number[movement.entry]], ways[number[movement.exit]]
                if not out["aim"]:
                    out["aim"] = last = last + 1
                if not entry["aims"]:
                    entry["first_aim"] = len(rows)
                entry["aims"] += 1
                rows.append((out["aim"], shares[movement.key]))
    return np.array(rows, AIM.dtype)
