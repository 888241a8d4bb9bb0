"""Overlays of lanes, turns, signals and zones."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...engine.problems import STEEP_ROAD
from ...engine.roads import polyline
from ..junctions.arrows import CLASS_COLOURS
from ..viewport.paint import AMBER, BLUE, GREEN, MAGENTA, RED, WHITE, Paint, faded
from ..viewport.picking import Segments

if TYPE_CHECKING:
    from ...engine.roads.network import Network
    from ...engine.zones.placing import Placed

_DART_PITCH = 12  # In a lane's points, which are about a metre apart.


def _thinned(line: np.ndarray, step: int) -> np.ndarray:
    return np.vstack([line[:-1:step], line[-1:]])


def lanes(network: "Network") -> Paint:
    paint = Paint()
    for bus_only, colour in ((False, BLUE), (True, AMBER)):
        lines = [lane.points for lane in network.lanes if lane.bus_only == bus_only]
        firsts = ((line, min(_DART_PITCH, len(line)) // 2) for line in lines)
        darts = Segments(
            [line[tip - 1 : tip + 1] for line, first in firsts for tip in range(first, len(line), _DART_PITCH)]
        )
        paint.darts(darts.ends, darts.ends - darts.starts, 2.0, colour)
    return paint


def turns(network: "Network") -> Paint:
    """Each in its class's colour, with a dot wherever two cross or merge."""
    import shapely

    from ...engine.roads.turns import coarse_shapes

    paint, pairs, first = Paint(), [np.zeros((0, 2), int)], 0
    if not network.turns:
        return paint
    paths = Segments([_thinned(turn.points, 2) for turn in network.turns])
    colours = np.array([CLASS_COLOURS[name] for own in network.junctions for name in own.control.classes])
    paint.bars(paths.starts, paths.ends, 0.2, colours[paths.owners])
    for junction in network.junctions:
        pairs.append(np.argwhere(np.triu(junction.layout.clashes)) + first)
        first += len(junction.layout.turns)
    (a, b), shapes = np.vstack(pairs).T, coarse_shapes(network.turns)
    places = shapely.get_coordinates(shapely.shortest_line(shapes[a], shapes[b])).reshape(-1, 2, 2).mean(axis=1)
    heights = [network.turns[own].points for own in a.tolist()]
    heights = [
        line[polyline.norm(line[:, :2] - place).argmin(), 2] for line, place in zip(heights, places, strict=True)
    ]
    paint.discs(np.column_stack([places, heights]) + (0, 0, 0.05), 0.4, MAGENTA, sides=6)
    return paint


class Signals:
    """A bar on the stop line for each turn, in the colour that it has at a time."""

    def __init__(self, network: "Network", holds: Mapping[str, Sequence[tuple[int, int]]], seconds: float) -> None:
        """`holds` has keys by junctions' ids, which are followed for so many seconds."""
        from ...engine.roads import signals
        from ...engine.roads.holds import NO_CYCLE, lights_of, milliseconds, stages_of

        bars, colours, times = [], [], []
        for junction in network.junctions:
            if (plan := junction.control.plan) is None:
                continue
            keys = next((list(holds[name]) for name in junction.ids if name in holds), None)
            stages = keys and stages_of(plan, keys, 0, milliseconds(seconds + plan.cycle))
            for lane in dict.fromkeys(turn.entry for turn in junction.layout.turns):
                own = {turn.movement: None for turn in junction.layout.turns if turn.entry is lane}
                (x, y, _), shares = lane.ends[3], np.linspace(-0.47, 0.47, len(own) + 1)
                edges = lane.ends[2] + np.outer(shares * lane.width, (-y, x, 0))
                for number, movement in enumerate(sorted(own, key=lambda movement: movement.leftward)):
                    phases = plan.phases[movement]
                    for name, start, lasts in lights_of(stages, phases) if stages else plan.lights(phases):
                        bars.append(edges[number : number + 2])
                        colours.append({signals.GREEN: GREEN, signals.AMBER: AMBER, signals.RED: RED}[name])
                        times.append((start, lasts, NO_CYCLE if stages else plan.cycle))
        self._bars, self._colours = np.reshape(bars, (-1, 2, 3)), np.reshape(colours, (-1, 4))
        self._times = np.reshape(times, (-1, 3)).T

    def at(self, seconds: float) -> Paint:
        start, lasts, cycle = self._times
        paint, lit = Paint(), (seconds - start) % cycle < lasts
        paint.bars(self._bars[lit, 0], self._bars[lit, 1], 1.2, self._colours[lit])
        return paint


def zones(placed: list["Placed"]) -> Paint:
    paint = Paint()
    for own in placed:
        along, side = np.linspace(own.start, own.end, 12), (own.cells[:, 1].min() + own.cells[:, 1].max()) / 2
        radius = min(own.zone.row_spacing, own.zone.column_spacing) * 0.4
        paint.ribbon(own.points(along, side), np.ptp(own.cells[:, 1]) + 3 * radius, faded(WHITE, 0.18))
        paint.discs(
            own.points(*own.cells.T) + (0, 0, 0.02), radius, faded(AMBER if own.zone.is_for_people else BLUE, 0.8)
        )
    return paint


def by_grade(shares: np.ndarray) -> np.ndarray:
    """Green when level, amber halfway to the limit, and red from there on."""
    return np.column_stack([np.interp(shares, (0, 0.5, 1), own) for own in zip(GREEN, AMBER, RED, strict=True)])


def grades(network: "Network") -> Paint:
    links = (*network.open, *(piece.link for own in network.junctions for piece in own.layout.space.pieces))
    paint, parts = Paint(), Segments([_thinned(link.points, 4) for link in links])
    steps = parts.ends - parts.starts
    paint.bars(
        parts.starts, parts.ends, 1.5, by_grade(np.abs(steps[:, 2]) / (polyline.norm(steps) + 1e-6) / STEEP_ROAD)
    )
    return paint
