"""Who goes first at a junction: each turn's class, the gap that it needs, and the signal plan."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ..streets import (
    AUTO,
    GIVE_WAY,
    PRIORITY,
    SIGNAL,
    SIGNALS,
    STOP,
    STOP_SIGN,
    YIELD,
    JunctionRule,
    Marker,
)
from . import polyline
from .lanes import Carriageway
from .movements import Movement
from .signals import Plan, make_plan, weight
from .turns import Layout, Turn

CLASSES = (PRIORITY, YIELD, STOP)  # In order of rank.
_AT_NODE = 1.0
_SIGNAL_RUN_OUT = 22.0


class Gap(NamedTuple):
    """In seconds: the least gap that a driver takes in a stream with priority, and the least between two takers."""

    critical: float
    follow_up: float


# Follow-up times are the Highway Capacity Manual's. Its critical gaps assume random arrivals, which car following evens
# out, so the minor road's and the roundabout's are calibrated to its capacities. A merge is taken at speed.
MERGE, ROUNDABOUT, ACROSS_ONCOMING = Gap(2.5, 0.0), Gap(3.0, 2.6), Gap(4.1, 2.2)
MINOR_KERB_SIDE, MINOR_ACROSS = Gap(6.0, 3.3), Gap(6.3, 3.5)


@dataclass(frozen=True, eq=False)
class Control:
    classes: list[str]  # For each turn.
    gaps: list[Gap]
    shares: dict[Movement, float]
    plan: Plan | None


def control_junction(layout: Layout, rule: JunctionRule, markers: tuple[Marker, ...], kerb: int) -> Control:
    turns, own = layout.turns, {(turn.source, turn.target): turn for turn in rule.turns}
    # Where no two streams meet, a signal is for a crossing, and holds no traffic.
    marked = any(marker.kind == SIGNAL and _streams_meet(layout, marker) for marker in markers)
    # Signals that could release only a car or two into the next junction would choke both, so that one governs.
    marked = marked and any(movement.exit.link.length > _SIGNAL_RUN_OUT for movement in layout.movements)
    signalled = turns and (rule.control == SIGNALS or (rule.control == AUTO and marked))
    plan = make_plan(layout, rule) if signalled else None
    signs = {} if plan else _signs(layout, markers)
    asked = {}
    for movement in layout.movements:
        choices = (own[movement.key].turn_class if movement.key in own else AUTO, signs.get(movement.entry, AUTO))
        by_road = AUTO if plan else movement.via[0].runs[-1].road.turn_class
        asked[movement] = next((c for c in (choices[0], by_road, choices[1]) if c != AUTO), AUTO)
    major = _major_entries(layout, asked)

    clashes = layout.clashes
    if plan:
        phases = np.array([plan.phases[turn.movement] for turn in turns])
        clashes = clashes & (phases[:, None] & phases != 0)
    classes = [YIELD if asked[turn.movement] in (AUTO, PRIORITY) else asked[turn.movement] for turn in turns]

    def claim_to_priority(index: int) -> tuple[object, ...]:
        turn, movement = turns[index], turns[index].movement
        manner = (not turn.stray, movement.is_straight, kerb * movement.leftward > 0)
        return asked[movement] == PRIORITY, movement.entry in major, *manner, weight(movement.entry), -_swerve(turn)

    # Priority goes to each deserving turn that crosses none that already has it, so no two with it ever conflict.
    rivals = [[other for other, clash in enumerate(row) if clash] for row in clashes.tolist()]
    for index in sorted(range(len(turns)), key=claim_to_priority, reverse=True):
        movement = turns[index].movement
        deserves = plan or ((movement.entry in major or not rivals[index]) and not _enters_roundabout(movement))
        wants = asked[movement] == PRIORITY or (asked[movement] == AUTO and deserves)
        if wants and all(classes[other] != PRIORITY for other in rivals[index]):
            classes[index] = PRIORITY

    gaps = [
        _gap(
            turn,
            [turns[i] for i in rivals[index] if classes[i] == PRIORITY],
            bool(plan) or turn.movement.entry in major,
            kerb,
        )
        for index, turn in enumerate(turns)
    ]
    return Control(classes, gaps, {m: own[m.key].share for m in layout.movements if m.key in own}, plan)


def _streams_meet(layout: Layout, marker: Marker) -> bool:
    """A signal that is merely near a junction is not taken for the sake of its service roads."""
    least = 0 if shapely.contains_xy(layout.outline, *marker.position[:2]) else 1
    entries = [turn.movement.entry for turn in layout.turns]
    pairs = ((entries[a], entries[b]) for a, b in np.argwhere(layout.clashes).tolist())
    return any(a is not b and weight(a)[0] >= least <= weight(b)[0] for a, b in pairs)


def _signs(layout: Layout, markers: tuple[Marker, ...]) -> dict[Carriageway, str]:
    """A sign is for the arm that it is nearest. One on the very spot where roads meet is for every arm."""
    signs: dict[Carriageway, str] = {}
    inside = [edge for piece in layout.space.pieces for edge in (piece, piece.reversed())]
    meetings = [edge.link.points[0] for edge in inside if sum(other.start == edge.start for other in inside) > 2]
    for marker in markers:
        if marker.kind in (STOP_SIGN, GIVE_WAY) and layout.arms:
            entries = [entry for entry, _ in layout.arms]
            if not any(polyline.norm(point - marker.position) < _AT_NODE for point in meetings):
                entries = [min(entries, key=lambda e: polyline.norm(e.link.points[-1] - marker.position))]
            signs |= dict.fromkeys(entries, STOP if marker.kind == STOP_SIGN else YIELD)
    return signs


def _major_entries(layout: Layout, asked: dict[Movement, str]) -> set[Carriageway]:
    """The approaches of the main road: the best way through, and whatever runs beside or against it."""

    def standing(m: Movement) -> tuple[object, ...]:
        roads = (m.entry.link.runs[-1].road, m.exit.link.runs[0].road)
        importance = min(road.importance for road in roads)
        lanes = min(len(m.entry.lanes), len(m.exit.lanes))
        return (
            asked[m] == PRIORITY,
            roads[0].roundabout,
            importance,
            m.is_straight,
            weight(m.entry),
            lanes,
            round(m.cosine, 2),
        )

    best = max((m for m in layout.movements if asked[m] in (AUTO, PRIORITY)), key=standing, default=None)
    if best is None:
        return set()
    return {
        entry
        for entry, out in layout.arms
        if entry is best.entry
        or out is best.exit
        or (
            entry.lanes
            and weight(entry)[0] >= weight(best.entry)[0]
            and polyline.dot(entry.link.directions[1], best.exit.link.directions[0]) < -0.85
        )
    }


def _enters_roundabout(movement: Movement) -> bool:
    joins = any(run.road.roundabout for link in movement.via for run in link.runs)
    return joins and not movement.entry.link.runs[-1].road.roundabout


def _swerve(turn: Turn) -> float:
    """How far to the side of its entry lane it ends."""
    (x, y, _), (ahead_x, ahead_y, _) = turn.entry.ends[2:].tolist()
    end_x, end_y, _ = turn.exit.ends[0].tolist()
    return round(abs(ahead_x * (end_y - y) - ahead_y * (end_x - x)), 2)


def _gap(turn: Turn, superiors: list[Turn], major: bool, kerb: int) -> Gap:
    movement = turn.movement
    if _enters_roundabout(movement):
        return ROUNDABOUT
    direction = movement.entry.link.directions[1]
    if superiors and all(
        polyline.dot(direction, other.movement.entry.link.directions[1]) > 0.85 for other in superiors
    ):
        return MERGE
    if major:
        return ACROSS_ONCOMING
    return MINOR_KERB_SIDE if kerb * movement.leftward > 0.3 else MINOR_ACROSS
