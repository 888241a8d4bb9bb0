"""Keeping each junction's list of turns in step with the roads. A turn that has gone keeps its settings."""

import math
from typing import TYPE_CHECKING

import bpy

if TYPE_CHECKING:
    from ...engine.roads.movements import Movement
    from ...engine.roads.network import Junction, Network

_COMPASS = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")
_WAYS = {"L": "left", "S": "ahead", "R": "right"}


def find_junction(network: "Network", rule: bpy.types.PropertyGroup) -> "Junction | None":
    return next((junction for junction in network.junctions if rule.id in junction.ids), None)


def list_turns(scene: bpy.types.Scene, network: "Network") -> None:
    for rule in scene.throng_junctions.rules:
        junction = find_junction(network, rule)
        rule.exists = junction is not None
        if junction is None:
            continue
        layout, plan = junction.layout, junction.control.plan
        rule.name, rule.plan = layout.name, f"{len(plan.greens)} phases in {plan.cycle:g} s" if plan else ""
        listed = {(turn.source, turn.target): index for index, turn in enumerate(rule.turns)}
        for turn in rule.turns:
            turn.outcome = ""
        for movement in layout.possible:
            turn = rule.turns[listed[movement.key]] if movement.key in listed else rule.turns.add()
            turn.source, turn.target = movement.key
            classes = [
                name
                for own, name in zip(layout.turns, junction.control.classes, strict=True)
                if own.movement is movement
            ]
            turn.name, turn.outcome = _label(movement), min(classes, default="banned").title()


def _label(movement: "Movement") -> str:
    x, y, _ = -movement.entry.link.directions[1]
    side = _COMPASS[round(math.atan2(y, x) / (math.pi / 4)) % 8]
    return f"From {side}, {_WAYS[movement.arrow]} to {movement.exit.link.runs[0].road.name}"
