"""Choosing a junction, editing its phases, and adding markers."""

import math
from typing import TYPE_CHECKING

import bpy
from bpy.props import EnumProperty, FloatVectorProperty, IntProperty

from ...engine.errors import ThrongError
from ...engine.streets import MAX_PHASES, Marker
from .. import ui, watch
from ..roads.streets import read_streets
from ..roads.surface import compile_network
from ..space import Space, unit_of
from ..timeline import Timeline
from .holding import remove_rule
from .listing import find_junctions, list_turns
from .markers import KINDS, new_marker
from .properties import active_rule, active_turn

if TYPE_CHECKING:
    from ...engine.roads.signals import Plan

_PHASE_ACTIONS = [
    ("COPY", "Copy", "Take over the generated signal plan, to change its times"),
    ("ADD", "Add", "Add a phase at the end"),
    ("REMOVE", "Remove", "Remove the last phase"),
    ("GENERATE", "Generate", "Go back to a generated plan"),
    ("TOGGLE", "Toggle", "Add the chosen turn to the highlighted phase, or remove it"),
]


class THRONG_OT_pick_junction(ui.Operator, bpy.types.Operator):
    """Show the settings of the junction nearest the 3D cursor"""

    bl_idname = "throng.pick_junction"
    bl_label = "Junction at Cursor"
    bl_options = {"UNDO"}

    place: FloatVectorProperty(options={"HIDDEN", "SKIP_SAVE"})  # Instead of the cursor.

    def run(self, context: bpy.types.Context) -> None:
        scene, timeline = context.scene, Timeline(context.scene)
        network, settings = compile_network(read_streets(scene, timeline)), scene.throng_junctions
        junctions = [junction for junction in network.junctions if junction.ids and junction.layout.possible]
        if not junctions:
            raise ThrongError("The scene has no junction, since no two roads meet.")
        place = self.place if self.properties.is_property_set("place") else scene.cursor.location
        junction = min(
            junctions, key=lambda junction: math.dist(junction.layout.middle, timeline.space.to_world(place))
        )
        if not any(rule.id in junction.ids for rule in settings.rules):
            settings.rules.add().id = junction.ids[0]
        settings.active_rule = next(index for index, rule in enumerate(settings.rules) if rule.id in junction.ids)
        place[:] = timeline.space.to_scene(junction.layout.middle)
        list_turns(scene, network)
        watch.refresh(scene)


class THRONG_OT_forget(ui.Operator, bpy.types.Operator):
    """Remove the highlighted item"""

    bl_idname = "throng.forget"
    bl_label = "Remove"
    bl_options = {"UNDO", "INTERNAL"}

    what: EnumProperty(
        items=[("rule", "Junction Settings", ""), ("restriction", "Restriction", "")], options={"HIDDEN"}
    )

    def run(self, context: bpy.types.Context) -> None:
        settings = context.scene.throng_junctions
        index = getattr(settings, f"active_{self.what}")
        if self.what == "rule":
            remove_rule(context.scene, index)
        else:
            settings.restrictions.remove(index)
        setattr(settings, f"active_{self.what}", max(0, index - 1))
        watch.refresh(context.scene)


class THRONG_OT_edit_phases(ui.Operator, bpy.types.Operator):
    bl_idname = "throng.edit_phases"
    bl_label = "Edit Phases"
    bl_options = {"UNDO", "INTERNAL"}

    action: EnumProperty(items=_PHASE_ACTIONS, options={"HIDDEN"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(text for name, _, text in _PHASE_ACTIONS if name == properties.action)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_rule(context.scene) is not None or ui.refuse(cls, "Choose a junction first")

    def run(self, context: bpy.types.Context) -> None:
        rule = active_rule(context.scene)
        assert rule is not None
        if self.action == "COPY":
            self._copy_plan(context.scene, rule)
        elif self.action == "TOGGLE":
            self._toggle(context.scene, rule)
        elif self.action == "GENERATE":
            rule.phases.clear()
        elif not 2 <= len(rule.phases) + (1 if self.action == "ADD" else -1) <= MAX_PHASES:
            raise ThrongError(f"A plan has from 2 to {MAX_PHASES} phases.")
        elif self.action == "ADD":
            rule.phases.add()
            rule.shown_phase = len(rule.phases)
        else:
            rule.phases.remove(len(rule.phases) - 1)
        watch.refresh(context.scene)

    def _toggle(self, scene: bpy.types.Scene, rule: bpy.types.PropertyGroup) -> None:
        turn, phases = active_turn(scene), {movement.key: bits for movement, bits in _plan(scene, rule).phases.items()}
        if turn is None or not rule.shown_phase or (turn.source, turn.target) not in phases:
            raise ThrongError("This turn is banned, so it is in no phase.")
        if phases[turn.source, turn.target] == 1 << rule.shown_phase - 1:
            raise ThrongError("This is the turn's only green, so first give it another, or ban it.")
        self._copy_plan(scene, rule)
        turn.phases[rule.shown_phase - 1] ^= True

    def _copy_plan(self, scene: bpy.types.Scene, rule: bpy.types.PropertyGroup) -> None:
        plan = _plan(scene, rule)
        rule.phases.clear()
        for green in plan.greens:
            rule.phases.add().green = green
        phases = {movement.key: bits for movement, bits in plan.phases.items()}
        for turn in rule.turns:
            turn.phases = [bool(phases.get((turn.source, turn.target), 0) >> index & 1) for index in range(MAX_PHASES)]


def _plan(scene: bpy.types.Scene, rule: bpy.types.PropertyGroup) -> "Plan":
    for junction in find_junctions(compile_network(read_streets(scene)), rule):
        if junction.control.plan:
            return junction.control.plan
    raise ThrongError("This junction has no signals.")


class THRONG_OT_show_phase(ui.Operator, bpy.types.Operator):
    """Highlight this phase's turns. With the Junction tool, a click on a turn then adds or removes it"""

    bl_idname = "throng.show_phase"
    bl_label = "Show Phase"
    bl_options = {"INTERNAL"}

    number: IntProperty(options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        if rule := active_rule(context.scene):
            rule.shown_phase = self.number * (rule.shown_phase != self.number)
            ui.redraw()


class THRONG_OT_add_marker(ui.ObjectModeOperator, bpy.types.Operator):
    """Add a signal, sign, crossing or bus stop at the 3D cursor. Move it like any object"""

    bl_idname = "throng.add_marker"
    bl_label = "Add Marker"

    kind: EnumProperty(name="Kind", description="What it stands for", items=KINDS)

    def run(self, context: bpy.types.Context) -> None:
        space = Space(unit_of(context.scene))
        x, y, z = space.to_world(context.scene.cursor.location)
        ui.select_only(context, new_marker(context.collection, Marker(self.kind, (x, y, z)), space))
        watch.refresh(context.scene)


CLASSES = (THRONG_OT_pick_junction, THRONG_OT_forget, THRONG_OT_edit_phases, THRONG_OT_show_phase, THRONG_OT_add_marker)
