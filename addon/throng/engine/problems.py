"""What is wrong with a network, and where."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .errors import Place, ThrongError
from .roads import polyline

if TYPE_CHECKING:
    from .roads.network import Network
    from .zones.placing import Placed

STEEP_ROAD = 0.25
_GRADE_STEPS = 4  # Of a metre or less, over which a grade is taken.


class Problem(NamedTuple):
    text: str
    place: Place | None = None
    stops_bake: bool = False

    @staticmethod
    def of(error: ThrongError) -> "Problem":
        return Problem(str(error), error.place, True)


def grades_of(line: np.ndarray, steps: int = 1) -> np.ndarray:
    """From each point to the one so many steps on."""
    along = polyline.distances(line)
    return np.abs(line[steps:, 2] - line[:-steps, 2]) / np.maximum(along[steps:] - along[:-steps], 1e-6)


def road_problems(network: "Network") -> Iterator[Problem]:
    ends = {*network.turn_ends[1].tolist(), *network.edge_lanes(leaving=True)}
    for way in network.carriageways:
        if shut := [index for index, lane in enumerate(way.lanes) if network.lane_number[lane] not in ends]:
            which = f"Lane {shut[0] + 1} of " * (len(shut) < len(way.lanes))
            yield Problem(f'{which}"{way.link.runs[-1].road.name}" has no exit here.', way.lanes[shut[0]].points[-1])
    steepest: dict[str, tuple[float, np.ndarray]] = {}
    for link in network.links:
        if np.ptp(link.points[:, 2]) > STEEP_ROAD:
            grades, name = grades_of(link.points, min(_GRADE_STEPS, len(link.points) - 1)), link.runs[0].road.name
            if grades.max() > steepest.get(name, (STEEP_ROAD,))[0]:
                steepest[name] = (grades.max(), link.points[grades.argmax()])
    for name, (grade, place) in steepest.items():
        yield Problem(f'"{name}" is too steep, at {grade:.0%}.', place)
    yield from conflicting_greens(network)


def conflicting_greens(network: "Network") -> Iterator[Problem]:
    """Yield one problem for each signal phase in which conflicting turns have green. It names the plainest pair."""
    for junction in network.junctions:
        plan = junction.control.plan
        if plan is None:
            continue
        for phase in range(len(plan.greens)):
            pairs = [pair for pair in plan.conflicts if all(plan.phases[turn] >> phase & 1 for turn in pair)]
            if not pairs:
                continue
            first, second = max(pairs, key=lambda pair: sum(turn.is_straight for turn in pair))
            among = f", one of {len(pairs)} such pairs" if len(pairs) > 1 else ""
            yield Problem(
                f"Conflicting turns are green together in phase {phase + 1} of the signals "
                f'at "{junction.layout.name}": "{first.label}" and "{second.label}"{among}.',
                junction.layout.middle,
            )


def boxes_at_edges(network: "Network", zones: list["Placed"]) -> list[Problem]:
    """Those that have moved up to a road's loose end, which is often out of sight."""
    boxes = [own for own in zones if own.is_box]
    leaving = set(network.edge_lanes(leaving=True) if boxes else ())
    found = {(own.zone.name, own.way): own for own in boxes if network.lane_number[own.lane] in leaving}.values()
    return [Problem(f'The box "{own.zone.name}" has no junction ahead.', own.lane.points[-1]) for own in found]


def placed_zones(network: "Network") -> tuple[list["Placed"], list[Problem]]:
    """Those that fit, and what is wrong with each of the others."""
    from .roads.link import middle_of
    from .zones.bus_stops import all_zones
    from .zones.placing import place_zone, ways_by_heading

    try:
        return all_zones(network), []
    except ThrongError as error:
        first, ways, placed, problems = Problem.of(error), ways_by_heading(network), [], []
    for road, zone in ((own, zone) for own in network.streets.roads for zone in own.zones):
        try:
            placed += place_zone(zone, road, ways[road.heading(zone.forward)], network)
        except ThrongError as error:
            problems.append(Problem(str(error), middle_of(zone, road).tolist(), True))
    return placed, problems or [first]
