"""The Junctions panel."""

import bpy

from ...engine.streets import ROUNDABOUT
from .. import ui, units, watch
from .listing import ROUND, find_junctions, is_listed, ring_legs
from .markers import is_marker
from .properties import active_rule, active_turn


class THRONG_UL_turns(bpy.types.UIList):
    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        rule: object,
        turn: bpy.types.PropertyGroup,
        icon: int,
        owner: object,
        active: str,
    ) -> None:
        split = layout.split(factor=0.75)
        split.active = bool(turn.outcome)
        split.label(text=turn.name, translate=False)
        split.label(text=turn.outcome or "Gone")

    def filter_items(
        self, context: bpy.types.Context, rule: bpy.types.PropertyGroup, name: str
    ) -> tuple[list[int], list[int]]:
        """By name, which keeps each approach's turns together."""
        helper, shown = bpy.types.UI_UL_list, self.bitflag_filter_item
        flags = helper.filter_items_by_name(self.filter_name, shown, rule.turns) or [shown] * len(rule.turns)
        flags = [flag * is_listed(turn) for flag, turn in zip(flags, rule.turns, strict=True)]
        return flags, helper.sort_items_by_name(rule.turns)


class THRONG_PT_junctions(ui.Panel, bpy.types.Panel):
    bl_label = "Junctions"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.throng_junctions
        column = layout.column(align=True)
        column.operator("throng.pick_junction", icon="PIVOT_CURSOR")
        column.operator_menu_enum("throng.add_marker", "kind", icon="EMPTY_DATA")
        if is_marker(context.object):
            ui.form(layout).prop(context.object, "throng_marker")
        if len(settings.rules) > 1 or any(not rule.exists for rule in settings.rules):
            _list(layout, settings, "rule")
        if (rule := active_rule(context.scene)) and not rule.exists:
            ui.notice(context, layout, "These roads no longer meet. The settings apply again if they do.", "ERROR")
        elif rule:
            _draw_rule(layout, context.scene, rule)
        if settings.restrictions and (body := ui.fold(layout, "throng_restrictions", "Turn Restrictions")):
            _list(body, settings, "restriction")


def _list(layout: bpy.types.UILayout, settings: bpy.types.PropertyGroup, what: str) -> None:
    row = layout.row()
    row.template_list("UI_UL_list", f"throng_{what}s", settings, f"{what}s", settings, f"active_{what}", rows=2)
    row.operator("throng.forget", text="", icon="REMOVE").what = what


def draw_control(layout: bpy.types.UILayout, rule: bpy.types.PropertyGroup) -> None:
    units.props(layout, rule, "control", *["ring_radius", "ring_lanes"] * (rule.control == ROUNDABOUT), "corner")


def draw_phases(layout: bpy.types.UILayout, scene: bpy.types.Scene, rule: bpy.types.PropertyGroup, times: bool) -> None:
    """A button that highlights each."""
    network = watch.status(scene).network
    plans = [junction.control.plan for junction in find_junctions(network, rule)] if network else []
    for number, green in enumerate(plans[0].greens if plans and plans[0] else (), 1):
        row = layout.row(align=True)
        row.use_property_split = False
        row.operator("throng.show_phase", text=f"Phase {number}", depress=rule.shown_phase == number).number = number
        if times and number <= len(rule.phases):
            row.prop(rule.phases[number - 1], "green", text="")
        elif times:
            row.label(text=f"   {green:g} s")


def _draw_rule(layout: bpy.types.UILayout, scene: bpy.types.Scene, rule: bpy.types.PropertyGroup) -> None:
    draw_control(ui.form(layout), rule)
    if rule.plan and (body := ui.fold(layout, "throng_signals", f"Signals: {rule.plan}", opened=True)):
        draw_phases(body.column(align=True), scene, rule, times=True)
        row = body.row(align=True)
        own = [("ADD", "", "ADD"), ("REMOVE", "", "REMOVE"), ("GENERATE", "Use Generated Plan", "LOOP_BACK")]
        for action, text, icon in own if rule.phases else [("COPY", "Edit Phases", "TIME")]:
            row.operator("throng.edit_phases", text=text, icon=icon).action = action
        ui.props(body.column(align=True), rule, "amber", "all_red", "offset")
        ui.form(body, keyable=True).prop(rule, "hold")
    if not (body := ui.fold(layout, "throng_turns", "Turns")):
        return
    body.template_list("THRONG_UL_turns", "", rule, "turns", rule, "active_turn", rows=6)
    if (turn := active_turn(scene)) and is_listed(turn):
        has_pocket = not turn.is_straight and rule.control != ROUNDABOUT
        has_share = bool(turn.share) or (turn.source, turn.target) not in ring_legs(watch.status(scene).network, rule)
        shown = {"turn_class": turn.outcome != ROUND, "share": has_share, "pocket": has_pocket}
        units.props(body, turn, *filter(shown.get, shown))
        if rule.plan and rule.phases:
            row = body.row(heading="Green In", align=True)
            for index in range(len(rule.phases)):
                row.prop(turn, "phases", index=index, text=str(index + 1), toggle=True)


CLASSES = (THRONG_UL_turns, THRONG_PT_junctions)
