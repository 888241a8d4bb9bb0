"""Keeping each junction's list of turns in step with the roads. A turn that has gone keeps its settings."""

from typing import TYPE_CHECKING

import bpy

from ...engine.streets import AUTO, BANNED, ROUNDABOUT

if TYPE_CHECKING:
    from ...engine.roads.movements import Movement
    from ...engine.roads.network import Junction, Network

ROUND = "Round"  # The outcome of a way from one of a roundabout's arms to another, which has only a share.


def find_junctions(network: "Network", rule: bpy.types.PropertyGroup) -> list["Junction"]:
    """A roundabout has one at each arm."""
    return [junction for junction in network.junctions if rule.id in junction.ids]


def class_of(junction: "Junction", movement: "Movement") -> str:
    pairs = zip(junction.layout.turns, junction.control.classes, strict=True)
    return min((name for turn, name in pairs if turn.movement is movement), default=BANNED)


def ring_legs(network: "Network | None", rule: bpy.types.PropertyGroup) -> set[tuple[str, str]]:
    """The keys of a roundabout's turns onto, along and off its ring."""
    junctions = find_junctions(network, rule) if network and rule.control == ROUNDABOUT else []
    movements = (movement for own in junctions for movement in own.layout.possible)
    return {movement.key for movement in movements if movement.entry.is_ring or movement.exit.is_ring}


def is_listed(turn: bpy.types.PropertyGroup) -> bool:
    """One that has gone is, only while it has settings to show."""
    return bool(turn.outcome or turn.turn_class != AUTO or turn.share or turn.pocket)


def list_turns(scene: bpy.types.Scene, network: "Network | None") -> None:
    for rule in scene.throng_junctions.rules:
        junctions = find_junctions(network, rule) if network else []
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
        is_ring = rule.control == ROUNDABOUT
        for movement, outcome in _outcomes(junctions, is_ring):
            if movement.key not in listed:
                listed[movement.key], added = len(rule.turns), rule.turns.add()
                added.source, added.target = movement.key
            turn = rule.turns[listed[movement.key]]
            turn.name, turn.outcome = (is_ring and _leg_label(movement)) or movement.label, outcome
            turn.is_straight = movement.is_straight


def _outcomes(junctions: list["Junction"], is_ring: bool) -> list[tuple["Movement", str]]:
    """Between two arms that are close, the way round is also a turn with a class, which comes later and so counts."""
    from ...engine.roads.rings import ways_round

    rounds = [(movement, ROUND) for movement in ways_round([own.layout for own in junctions])] if is_ring else []
    return rounds + [(turn, class_of(own, turn).title()) for own in junctions for turn in own.layout.possible]


def _leg_label(movement: "Movement") -> str:
    """Empty if it is from one arm to another."""
    from ...engine.roads.movements import compass_point

    if not movement.entry.is_ring:
        return f"From {compass_point(*-movement.entry.link.directions[1][:2])}, onto the ring" * movement.exit.is_ring
    if not movement.exit.is_ring:
        return f"To {compass_point(*movement.exit.link.directions[0][:2])}, off the ring"
    return "Along the ring"
