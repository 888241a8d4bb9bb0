"""The chosen junction's turns as arrows."""

from typing import TYPE_CHECKING, NamedTuple

import bpy
import numpy as np

from ...engine.streets import BANNED, PRIORITY, STOP, YIELD
from ..viewport.paint import AMBER, GREEN, GREY, RED, WHITE, Colour, Paint, faded
from .listing import ROUND, class_of, find_junctions, ring_legs

if TYPE_CHECKING:
    from ...engine.roads.movements import Movement
    from ...engine.roads.network import Junction, Network

CLASS_COLOURS = {PRIORITY: GREEN, YIELD: AMBER, STOP: RED, BANNED: GREY}
_WIDTH = 0.5
_SPREAD = 0.85  # Between the arrows that leave one lane, or that reach one.


class Arrow(NamedTuple):
    turn: int  # In its rule's list.
    points: np.ndarray
    colour: Colour
    banned: bool


def shown_phase(network: "Network", rule: bpy.types.PropertyGroup) -> int:
    """From 1, or 0 if the arrows show classes."""
    if not rule.shown_phase:
        return 0
    plans = (junction.control.plan for junction in find_junctions(network, rule))
    return rule.shown_phase * any(plan and rule.shown_phase <= len(plan.greens) for plan in plans)


def arrows_of(network: "Network", rule: bpy.types.PropertyGroup) -> list[Arrow]:
    """By class, or by whether they have green in the phase that is shown."""
    numbers, arrows = {(turn.source, turn.target): number for number, turn in enumerate(rule.turns)}, []
    phase = shown_phase(network, rule)
    for junction in find_junctions(network, rule):
        for movement in (own for own in junction.layout.possible if own.key in numbers):
            name, plan = class_of(junction, movement), junction.control.plan
            colour = CLASS_COLOURS[name]
            if phase and plan and name != BANNED:
                colour = GREEN if plan.phases[movement] >> phase - 1 & 1 else faded(RED, 0.3)
            arrows.append(Arrow(numbers[movement.key], _path(junction, movement, network.kerb), colour, name == BANNED))
    return arrows


def _path(junction: "Junction", movement: "Movement", kerb: int) -> np.ndarray:
    """It keeps to the side that it turns to, so that each can be told from the rest and clicked."""
    from ...engine.roads.lines import Lines
    from ...engine.roads.paths import arcs

    if turns := [turn for turn in junction.layout.turns if turn.movement is movement]:
        line = Lines.of([min(turns, key=lambda turn: turn.stray).points])
    else:
        lane = 0 if kerb * movement.leftward > 0 else -1
        line = arcs(np.vstack([movement.entry.lanes[lane].ends[2:], movement.exit.lanes[lane].ends[:2]])[None])
    line = line.even(0.5)
    return line.points + line.left * _SPREAD * {"L": 1, "S": 0, "R": -1}[movement.arrow]


def chosen_turns(network: "Network", rule: bpy.types.PropertyGroup) -> set[int]:
    """A way round a roundabout has no arrow of its own, so those by which it joins and leaves the ring stand for it."""
    if rule.active_turn >= len(rule.turns) or (way := rule.turns[rule.active_turn]).outcome != ROUND:
        return {rule.active_turn}
    ends = {key for key in ring_legs(network, rule) if key[0] == way.source or key[1] == way.target}
    return {number for number, turn in enumerate(rule.turns) if (turn.source, turn.target) in ends}


def paint_arrows(arrows: list[Arrow], chosen: set[int]) -> Paint:
    paint = Paint()
    for arrow in sorted(arrows, key=lambda arrow: (arrow.turn in chosen, arrow.colour[3])):
        if arrow.turn in chosen:
            paint.ribbon(arrow.points[:-2], 1.7 * _WIDTH, WHITE)
        paint.arrow(arrow.points, _WIDTH, arrow.colour)
        if arrow.banned:
            middle, arms = arrow.points[len(arrow.points) // 3], np.array([(0.7, 0.7, 0), (0.7, -0.7, 0)])
            paint.bars(middle - arms, middle + arms, 0.35, RED)
    return paint
