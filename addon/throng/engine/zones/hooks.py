"""Two-stage turns. The box is a short lane inside the junction, with one turn into it and others out of it."""

from dataclasses import dataclass, replace

import numpy as np

from ..roads import polyline
from ..roads.control import MERGE
from ..roads.lanes import Carriageway, Lane
from ..roads.lines import Lines
from ..roads.link import make_links
from ..roads.movements import Movement
from ..roads.network import Junction, Network
from ..roads.paths import arcs
from ..roads.trim import HOOK_START
from ..roads.turns import Turn
from ..streets import PRIORITY
from .placing import Placed, place_at
from .zone import TWO_STAGE

_RADIUS = 1.9  # Of the hook into the box.
_PAST_KERB = 3.5  # It goes straight on this far first.
_SPEED = 5.0


@dataclass(frozen=True)
class Hook:
    box: Placed
    into: Turn
    replaces: Movement  # The direct turn.


def box_of(placed: Placed, kerb: int) -> Placed:
    """From the zone on its approach to the box itself, in front of that approach's crossing."""
    end, ahead = placed.lane.ends[2:]
    length = placed.zone.end - placed.zone.start
    line = Lines.of([end + ahead * np.array([[HOOK_START], [HOOK_START + length]])]).even()
    (link,) = make_links(line, [(placed.way.link.runs[-1],)])
    ends = np.array([line.points[0], ahead, line.points[-1], ahead])
    way = Carriageway(link, (Lane(line.points, ends, link.length, _SPEED, placed.lane.width, False, ""),))
    return place_at(placed.zone, way, 0, link.length, kerb)


def with_hooks(network: Network, zones: list[Placed]) -> tuple[Network, list[Hook]]:
    """The boxes' lanes come last, with those of one junction together."""
    wanted = {own.way: own for own in zones if own.zone.kind == TWO_STAGE}
    junctions, hooks = [], []
    for junction in network.junctions:
        for entry, _ in junction.layout.arms:
            if entry in wanted and junction.control.plan:
                junction, hook = _add(junction, wanted[entry], network.kerb)
                hooks.append(hook)
        junctions.append(junction)
    ways = network.carriageways + [hook.box.way for hook in hooks]
    return (replace(network, carriageways=ways, junctions=junctions) if hooks else network), hooks


def _add(junction: Junction, placed: Placed, kerb: int) -> tuple[Junction, Hook]:
    layout, control, box = junction.layout, junction.control, box_of(placed, kerb)
    assert control.plan
    onward = max(
        (m for m in layout.movements if m.entry is placed.way and m.is_straight), key=lambda m: m.cosine, default=None
    )
    across = [m for m in layout.movements if onward and m.exit is onward.exit and kerb * m.leftward < -0.4]
    if not onward or not across:
        raise placed.zone.fault("serves no turn: it belongs on an approach that goes straight on at a crossroads")
    direct, lane = across[0], box.lane
    source = next(
        turn.entry for turn in layout.turns if turn.movement.entry is direct.entry and not turn.entry.bus_only
    )
    first, second = replace(direct, exit=box.way, cosine=1.0, leftward=0.0), replace(onward, entry=box.way)
    into = Turn(_hook_path(source, lane, kerb), first, source, lane, 0, False)
    exit_ = onward.exit.lanes[onward.exit.general[0]]
    out = Turn(arcs(np.array([[*lane.ends[2:], *exit_.ends[:2]]])).points, second, lane, exit_, 0, False)

    at = 1 + max(index for index, turn in enumerate(layout.turns) if turn.entry is source)
    phases = control.plan.phases | {first: control.plan.phases[direct], second: control.plan.phases[onward]}
    layout = replace(
        layout, arms=(*layout.arms, (box.way, box.way)), turns=[*layout.turns[:at], into, *layout.turns[at:], out]
    )
    control = replace(
        control,
        classes=[*control.classes[:at], PRIORITY, *control.classes[at:], PRIORITY],
        gaps=[*control.gaps[:at], MERGE, *control.gaps[at:], MERGE],
        plan=replace(control.plan, phases=phases),
    )
    return replace(junction, layout=layout, control=control), Hook(box, into, direct)


def _hook_path(source: Lane, box: Lane, kerb: int) -> np.ndarray:
    """It swings out behind the box, and turns tightly into it."""
    start, ahead = box.ends[:2]
    across = np.array([-ahead[1], ahead[0], 0]) * kerb  # The way that it is going before that.
    corner = start - (ahead + across) * _RADIUS
    line, leaving = source.ends[2:]
    parts = arcs(np.array([[line + leaving * _PAST_KERB, leaving, corner, across], [corner, across, start, ahead]]))
    return Lines.of([polyline.without_repeats(np.vstack([line, parts.points]))]).even(0.5).points
