"""Where signal heads stand, and when their lamps are lit."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from . import polyline
from .control import Control
from .holds import NO_CYCLE, Stage, lights_of
from .lanes import Carriageway
from .network import Network
from .signals import AMBER, GREEN, RED
from .turns import Layout

HEIGHT = 5.4  # Of a head's middle lamp.
LAMP_SPACING, LAMP_RADIUS = 0.42, 0.17
COLOURS = (RED, AMBER, GREEN)  # From the top, and in the order of the prop models.


@dataclass(frozen=True)
class Gantry:
    """An arm over one approach, with a head above each lane."""

    entry: Carriageway
    heads: np.ndarray  # The middle of each one's face.
    ahead: np.ndarray  # The way that traffic goes.
    phases: list[int]  # In which each is green.


def gantries(layout: Layout, control: Control) -> list[Gantry]:
    if not (plan := control.plan):
        return []
    found = []
    for entry in dict.fromkeys(movement.entry for movement in layout.movements):
        ahead = entry.link.directions[1] * (1, 1, 0)
        heads = np.array([lane.points[-1] for lane in entry.lanes]) + 3.0 * ahead + (0, 0, HEIGHT)
        phases = [
            reduce(or_, (plan.phases[t.movement] for t in layout.turns if t.entry is lane), 0) for lane in entry.lanes
        ]
        found.append(Gantry(entry, heads, polyline.unit(ahead), phases))
    return found


def lamps(network: Network, held: Mapping[int, list[Stage]] | None = None) -> list[tuple[float, ...]]:
    """A prop for each time in its cycle that a lamp is lit, on both faces of its head. `held` ones have no cycle."""
    rows: list[tuple[float, ...]] = []
    for number, junction in enumerate(network.junctions):
        stages = held and held.get(number)
        for gantry in gantries(junction.layout, junction.control):
            assert junction.control.plan
            plan, yaw = junction.control.plan, round(float(np.arctan2(gantry.ahead[1], gantry.ahead[0])), 4)
            for (x, y, z), phases in zip(gantry.heads.round(3).tolist(), gantry.phases, strict=True):
                for colour, start, lasts in lights_of(stages, phases) if stages else plan.lights(phases):
                    kind, cycle = COLOURS.index(colour), NO_CYCLE if stages else plan.cycle
                    rows.append((x, y, z + (1 - kind) * LAMP_SPACING, yaw, kind, cycle, start, lasts))
    return rows
