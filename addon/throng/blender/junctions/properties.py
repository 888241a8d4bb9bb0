"""The junction settings and turn restrictions that Throng stores on a scene."""

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    CollectionProperty,
    EnumProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...engine.streets import (
    ALL_RED,
    AUTO,
    BANNED,
    MAX_PHASES,
    ROUNDABOUT,
    RUN_PLAN,
    SIGNALS,
    SIGNS,
    JunctionRule,
    TurnRule,
)
from ...engine.streets import JUNCTION_LIMITS as LIMITS
from .. import units
from ..edits import edited
from ..fields import number, whole
from ..roads.properties import TURN_CLASSES
from .markers import KINDS, NOT_A_MARKER

_FIGURES = ("amber", "all_red", "offset", "corner", "ring_radius", "ring_lanes")


def _seconds(name: str, description: str, default: float, least: float, most: float) -> object:
    return number(name, description, default, least, most, unit="TIME_ABSOLUTE", step=100, precision=1)


def _metres(name: str, description: str, default: float, least: float, most: float) -> object:
    return number(name, description, default, least, most, unit="LENGTH", step=100, precision=1)


@units.in_metres
class ThrongTurn(bpy.types.PropertyGroup):
    source: StringProperty()
    target: StringProperty()
    turn_class: EnumProperty(
        name="Class",
        description="Who gives way to whom",
        items=[*TURN_CLASSES, (BANNED, "Banned", "Nobody may turn this way", 4)],
        update=edited,
    )
    share: number(
        "Share",
        "How much of its approach's traffic takes this turn, relative to the others. "
        "With all at zero, drivers follow their routes",
        0,
        *LIMITS["share"],
        step=500,
        precision=0,
    )
    phases: BoolVectorProperty(
        name="Green In", description="It has green in this phase", size=MAX_PHASES, update=edited
    )
    pocket: _metres("Pocket", "The length of a lane for this turn alone. At zero it has none", 0, *LIMITS["pocket"])
    is_straight: BoolProperty()
    outcome: StringProperty()  # The class that it has in effect, or empty while the turn does not exist.


class ThrongPhase(bpy.types.PropertyGroup):
    green: _seconds("Green", "How long this phase is green", 25, *LIMITS["green"])


@units.in_metres
class ThrongJunction(bpy.types.PropertyGroup):
    id: StringProperty()
    control: EnumProperty(
        name="Control",
        description="What decides who goes first",
        items=[
            (AUTO, "Automatic", "Signals if a signal marker is near, and otherwise signs", 0),
            (SIGNS, "Signs", "Priority, yield and stop", 1),
            (SIGNALS, "Signals", "A fixed-time plan", 2),
            (ROUNDABOUT, "Roundabout", "Its roads end at a ring. Their curves are not changed", 3),
        ],
        update=edited,
    )
    corner: _metres("Corner Radius", "Of the kerbs between its roads", JunctionRule.corner, *LIMITS["corner"])
    ring_radius: _metres("Radius", "To the middle of the ring", JunctionRule.ring_radius, *LIMITS["ring_radius"])
    ring_lanes: whole("Lanes", "Round the ring", JunctionRule.ring_lanes, *LIMITS["ring_lanes"])
    shown_phase: IntProperty(min=0, max=MAX_PHASES)  # From 1: the one whose turns are highlighted.
    turns: CollectionProperty(type=ThrongTurn)
    active_turn: IntProperty(name="Turn", description="The one whose settings are shown", min=0)
    phases: CollectionProperty(type=ThrongPhase)  # Empty while the plan is generated.
    amber: _seconds("Amber", "After each green", JunctionRule.amber, *LIMITS["amber"])
    all_red: _seconds("All Red", "After each amber", JunctionRule.all_red, *LIMITS["all_red"])
    offset: _seconds("Offset", "When the first phase turns green, after the first frame", 0, *LIMITS["offset"])
    hold: EnumProperty(
        name="Hold",
        description="Keyframe this to direct the signals. A change ends the present green, with amber and all red",
        items=[
            ("PLAN", "Run the Plan", "Each phase has its turn", RUN_PLAN),
            *((f"PHASE_{n}", f"Phase {n}", f"Keep phase {n} green", n) for n in range(1, MAX_PHASES + 1)),
            ("ALL_RED", "All Red", "Stop everyone", ALL_RED),
        ],
        update=edited,
    )
    exists: BoolProperty(default=True)  # These two say how it stood when the roads were last read.
    plan: StringProperty()


class ThrongRestriction(bpy.types.PropertyGroup):
    headings: StringProperty()
    only: BoolProperty()


class ThrongJunctions(bpy.types.PropertyGroup):
    rules: CollectionProperty(type=ThrongJunction)
    active_rule: IntProperty(name="Junction", description="The one whose settings are shown", min=0)
    restrictions: CollectionProperty(type=ThrongRestriction)
    active_restriction: IntProperty(name="Restriction", description="The highlighted one", min=0)


def active_rule(scene: bpy.types.Scene) -> bpy.types.PropertyGroup | None:
    settings = scene.throng_junctions
    return settings.rules[settings.active_rule] if settings.active_rule < len(settings.rules) else None


def active_turn(scene: bpy.types.Scene) -> bpy.types.PropertyGroup | None:
    rule = active_rule(scene)
    return rule.turns[rule.active_turn] if rule and rule.active_turn < len(rule.turns) else None


def read_rule(own: bpy.types.PropertyGroup) -> JunctionRule | None:
    """Only what differs from the defaults, so that looking at a junction does not count as changing it."""
    turns = (
        TurnRule(
            t.source,
            t.target,
            t.turn_class,
            round(t.share, 2),
            sum(on << i for i, on in enumerate(t.phases)) * bool(own.phases),
            round(t.pocket, 1),
        )
        for t in own.turns
    )
    rule = JunctionRule(
        own.id,
        own.control,
        tuple(turn for turn in turns if turn != TurnRule(turn.source, turn.target)),
        tuple(round(phase.green, 1) for phase in own.phases),
        *(round(getattr(own, name), 1) for name in _FIGURES),
    )
    return None if rule == JunctionRule(own.id) else rule


def add_rule(scene: bpy.types.Scene, rule: JunctionRule) -> None:
    own = scene.throng_junctions.rules.add()
    for name in ("id", "control", *_FIGURES):
        setattr(own, name, getattr(rule, name))
    for green in rule.greens:
        own.phases.add().green = green
    for turn in rule.turns:
        added = own.turns.add()
        for name in ("source", "target", "turn_class", "share", "pocket"):
            setattr(added, name, getattr(turn, name))
        added.phases = [bool(turn.phases >> index & 1) for index in range(MAX_PHASES)]


CLASSES = (ThrongTurn, ThrongPhase, ThrongJunction, ThrongRestriction, ThrongJunctions)


def register() -> None:
    bpy.types.Scene.throng_junctions = PointerProperty(type=ThrongJunctions)
    bpy.types.Object.throng_marker = EnumProperty(
        name="Marker", description="What this empty stands for", items=[NOT_A_MARKER, *KINDS], update=edited
    )


def unregister() -> None:
    del bpy.types.Scene.throng_junctions, bpy.types.Object.throng_marker
