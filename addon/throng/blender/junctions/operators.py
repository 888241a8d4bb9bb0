"""Choosing a junction, editing its phases, and adding markers."""

import math

import bpy
from bpy.props import EnumProperty

from ...engine.errors import ThrongError
from ...engine.streets import MAX_PHASES, Marker
from .. import ui, watch
from ..roads.streets import read_streets
from ..roads.surface import compile_network
from .listing import find_junction, list_turns
from .markers import KINDS, new_marker
from .properties import active_rule


class THRONG_OT_pick_junction(ui.Operator, bpy.types.Operator):
    """Show the settings of the junction nearest the 3D cursor"""

    bl_idname = "throng.pick_junction"
    bl_label = "Junction at Cursor"

    def run(self, context: bpy.types.Context) -> None:
        scene = context.scene
        network, settings = compile_network(read_streets(scene)), scene.throng_junctions
        junctions = [junction for junction in network.junctions if junction.ids and junction.layout.possible]
        if not junctions:
            raise ThrongError("The scene has no junction, since no two roads meet.")
        junction = min(junctions, key=lambda junction: math.dist(junction.layout.middle, scene.cursor.location))
        if not any(rule.id in junction.ids for rule in settings.rules):
            settings.rules.add().id = junction.ids[0]
        settings.active_rule = next(index for index, rule in enumerate(settings.rules) if rule.id in junction.ids)
        scene.cursor.location = junction.layout.middle
        list_turns(scene, network)


class THRONG_OT_forget(ui.Operator, bpy.types.Operator):
    """Remove the highlighted item"""

    bl_idname = "throng.forget"
    bl_label = "Remove"
    bl_options = {"UNDO", "INTERNAL"}

    what: EnumProperty(items=[("rule", "Junction Settings", ""), ("restriction", "Restriction", "")])

    def run(self, context: bpy.types.Context) -> None:
        settings = context.scene.throng_junctions
        index = getattr(settings, f"active_{self.what}")
        getattr(settings, f"{self.what}s").remove(index)
        setattr(settings, f"active_{self.what}", max(0, index - 1))
        watch.refresh(context.scene)


class THRONG_OT_edit_phases(ui.Operator, bpy.types.Operator):
    """Take over the generated signal plan, add or remove a phase, or go back to a generated plan"""

    bl_idname = "throng.edit_phases"
    bl_label = "Edit Phases"
    bl_options = {"UNDO", "INTERNAL"}

    action: EnumProperty(items=[(action, action.title(), "") for action in ("COPY", "ADD", "REMOVE", "GENERATE")])

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_rule(context.scene) is not None

    def run(self, context: bpy.types.Context) -> None:
        rule = active_rule(context.scene)
        assert rule is not None
        if self.action == "COPY":
            self._copy_plan(context.scene, rule)
        elif self.action == "GENERATE":
            rule.phases.clear()
        elif not 2 <= len(rule.phases) + (1 if self.action == "ADD" else -1) <= MAX_PHASES:
            raise ThrongError(f"A plan has from 2 to {MAX_PHASES} phases.")
        elif self.action == "ADD":
            rule.phases.add()
        else:
            rule.phases.remove(len(rule.phases) - 1)
        watch.refresh(context.scene)

    def _copy_plan(self, scene: bpy.types.Scene, rule: bpy.types.PropertyGroup) -> None:
        junction = find_junction(compile_network(read_streets(scene)), rule)
        if junction is None or (plan := junction.control.plan) is None:
            raise ThrongError("This junction has no signals.")
        rule.phases.clear()
        for green in plan.greens:
            rule.phases.add().green = green
        phases = {movement.key: bits for movement, bits in plan.phases.items()}
        for turn in rule.turns:
            turn.phases = [bool(phases.get((turn.source, turn.target), 0) >> index & 1) for index in range(MAX_PHASES)]


class THRONG_OT_add_marker(ui.ObjectModeOperator, bpy.types.Operator):
    """Add a signal, sign, crossing or bus stop at the 3D cursor. Move it like any object"""

    bl_idname = "throng.add_marker"
    bl_label = "Add Marker"

    kind: EnumProperty(name="Kind", items=KINDS)

    def run(self, context: bpy.types.Context) -> None:
        ui.select_only(context, new_marker(context.collection, Marker(self.kind, context.scene.cursor.location)))
        watch.refresh(context.scene)


CLASSES = (THRONG_OT_pick_junction, THRONG_OT_forget, THRONG_OT_edit_phases, THRONG_OT_add_marker)
