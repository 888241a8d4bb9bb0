"""The junction settings and turn restrictions that Throng stores on a scene."""

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...engine.streets import AUTO, BANNED, MAX_PHASES, SIGNALS, SIGNS, JunctionRule, TurnRule
from ..edits import edited
from ..roads.properties import TURN_CLASSES
from .markers import KINDS, NOT_A_MARKER


def _seconds(name: str, description: str, default: float, least: float, most: float) -> object:
    limits = {"default": default, "min": least, "max": most, "step": 100, "precision": 1}
    return FloatProperty(name=name, description=description, unit="TIME_ABSOLUTE", update=edited, **limits)


class ThrongTurn(bpy.types.PropertyGroup):
    source: StringProperty()
    target: StringProperty()
    turn_class: EnumProperty(
        name="Class",
        description="Who gives way to whom",
        items=[*TURN_CLASSES, (BANNED, "Banned", "Nobody may turn this way", 4)],
        update=edited,
    )
    share: FloatProperty(
        name="Share",
        description="How much of its approach's traffic takes this turn, relative to the others. "
        "With all at zero, drivers follow their routes",
        min=0,
        max=1000,
        step=500,
        precision=0,
        update=edited,
    )
    phases: BoolVectorProperty(
        name="Green In", description="It has green in this phase", size=MAX_PHASES, update=edited
    )
    outcome: StringProperty()  # The class that it has in effect, or empty while the turn does not exist.


class ThrongPhase(bpy.types.PropertyGroup):
    green: _seconds("Green", "How long this phase is green", 25, 3, 150)


class ThrongJunction(bpy.types.PropertyGroup):
    id: StringProperty()
    control: EnumProperty(
        name="Control",
        items=[
            (AUTO, "Automatic", "Signals if a signal marker is near, and otherwise signs", 0),
            (SIGNS, "Signs", "Priority, yield and stop", 1),
            (SIGNALS, "Signals", "A fixed-time plan", 2),
        ],
        update=edited,
    )
    turns: CollectionProperty(type=ThrongTurn)
    active_turn: IntProperty(name="Turn", min=0)
    phases: CollectionProperty(type=ThrongPhase)  # Empty while the plan is generated.
    amber: _seconds("Amber", "After each green", JunctionRule.amber, 1, 10)
    all_red: _seconds("All Red", "After each amber", JunctionRule.all_red, 0, 30)
    offset: _seconds("Offset", "When the first phase turns green, after the first frame", 0, -600, 600)
    exists: BoolProperty(default=True)  # These two say how it stood when the roads were last read.
    plan: StringProperty()


class ThrongRestriction(bpy.types.PropertyGroup):
    headings: StringProperty()
    only: BoolProperty()


class ThrongJunctions(bpy.types.PropertyGroup):
    rules: CollectionProperty(type=ThrongJunction)
    active_rule: IntProperty(name="Junction", min=0)
    restrictions: CollectionProperty(type=ThrongRestriction)
    active_restriction: IntProperty(name="Restriction", min=0)


def active_rule(scene: bpy.types.Scene) -> bpy.types.PropertyGroup | None:
    settings = scene.throng_junctions
    return settings.rules[settings.active_rule] if settings.active_rule < len(settings.rules) else None


def read_rule(own: bpy.types.PropertyGroup) -> JunctionRule | None:
    """Only what differs from the defaults, so that looking at a junction does not count as changing it."""
    turns = (
        TurnRule(
            t.source,
            t.target,
            t.turn_class,
            round(t.share, 2),
            sum(on << i for i, on in enumerate(t.phases)) * bool(own.phases),
        )
        for t in own.turns
    )
    rule = JunctionRule(
        own.id,
        own.control,
        tuple(turn for turn in turns if turn != TurnRule(turn.source, turn.target)),
        tuple(round(phase.green, 1) for phase in own.phases),
        *(round(seconds, 1) for seconds in (own.amber, own.all_red, own.offset)),
    )
    return None if rule == JunctionRule(own.id) else rule


def add_rule(scene: bpy.types.Scene, rule: JunctionRule) -> None:
    own = scene.throng_junctions.rules.add()
    own.id, own.control, own.amber, own.all_red, own.offset = (
        rule.id,
        rule.control,
        rule.amber,
        rule.all_red,
        rule.offset,
    )
    for green in rule.greens:
        own.phases.add().green = green
    for turn in rule.turns:
        added = own.turns.add()
        added.source, added.target, added.turn_class, added.share = (
            turn.source,
            turn.target,
            turn.turn_class,
            turn.share,
        )
        added.phases = [bool(turn.phases >> index & 1) for index in range(MAX_PHASES)]


CLASSES = (ThrongTurn, ThrongPhase, ThrongJunction, ThrongRestriction, ThrongJunctions)


def register() -> None:
    bpy.types.Scene.throng_junctions = PointerProperty(type=ThrongJunctions)
    bpy.types.Object.throng_marker = EnumProperty(name="Marker", items=[NOT_A_MARKER, *KINDS], update=edited)


def unregister() -> None:
    del bpy.types.Scene.throng_junctions, bpy.types.Object.throng_marker
