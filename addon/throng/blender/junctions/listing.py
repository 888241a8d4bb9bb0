"""Keeping each junction's list of turns in step with the roads. A turn that has gone keeps its settings."""

import math
from typing import TYPE_CHECKING

import bpy

from ...engine.streets import BANNED, ROUNDABOUT

if TYPE_CHECKING:
    from ...engine.roads.movements import Movement
    from ...engine.roads.network import Junction, Network

ROUND = "Round"  # The outcome of a way from one of a roundabout's arms to another, which has only a share.
_COMPASS = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")
_WAYS = {"L": "left", "S": "ahead", "R": "right"}


def find_junctions(network: "Network", rule: bpy.types.PropertyGroup) -> list["Junction"]:
    """A roundabout has one at each arm."""
    return [junction for junction in network.junctions if rule.id in junction.ids]


def class_of(junction: "Junction", movement: "Movement") -> str:
    pairs = zip(junction.layout.turns, junction.control.classes, strict=True)
    return min((name for turn, name in pairs if turn.movement is movement), default=BANNED)


def list_turns(scene: bpy.types.Scene, network: "Network") -> None:
    from ...engine.roads.rings import ways_round

    for rule in scene.throng_junctions.rules:
        junctions = find_junctions(network, rule)
        rule.exists = bool(junctions)
        if not junctions:
            continue
        plan = junctions[0].control.plan
        rule.name, rule.plan = (
            junctions[0].layout.name,
            f"{len(plan.greens)} phases in {plan.cycle:g} s" if plan else "",
        )
        listed = {(turn.source, turn.target): index for index, turn in enumerate(rule.turns)}
        for turn in rule.turns:
            turn.outcome = ""
        outcomes = [
            (movement, class_of(own, movement).title()) for own in junctions for movement in own.layout.possible
        ]
        if rule.control == ROUNDABOUT:
            outcomes += [(movement, ROUND) for movement in ways_round([own.layout for own in junctions])]
        for movement, outcome in outcomes:
            if movement.key not in listed:
                listed[movement.key], added = len(rule.turns), rule.turns.add()
                added.source, added.target = movement.key
            turn = rule.turns[listed[movement.key]]
            turn.name, turn.outcome = _label(movement), outcome
            turn.is_straight = movement.is_straight


def _label(movement: "Movement") -> str:
    x, y, _ = -movement.entry.link.directions[1]
    side = _COMPASS[round(math.atan2(y, x) / (math.pi / 4)) % 8]
    way = "back" if movement.exit.link is movement.entry.link.reversed else _WAYS[movement.arrow]
    return f"From {side}, {way} to {movement.exit.link.runs[0].road.name}"
