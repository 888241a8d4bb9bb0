"""The Junctions panel."""

import bpy

from .. import ui
from .markers import is_marker
from .properties import active_rule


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
        if settings.rules:
            _list(layout, settings, "rule")
        if (rule := active_rule(context.scene)) and not rule.exists:
            ui.notice(context, layout, "These roads no longer meet. The settings apply again if they do.", "ERROR")
        elif rule:
            _draw_rule(layout, rule)
        if settings.restrictions and (body := ui.fold(layout, "throng_restrictions", "Turn Restrictions")):
            _list(body, settings, "restriction")


def _list(layout: bpy.types.UILayout, settings: bpy.types.PropertyGroup, what: str) -> None:
    row = layout.row()
    row.template_list("UI_UL_list", f"throng_{what}s", settings, f"{what}s", settings, f"active_{what}", rows=2)
    row.operator("throng.forget", text="", icon="REMOVE").what = what


def _draw_rule(layout: bpy.types.UILayout, rule: bpy.types.PropertyGroup) -> None:
    ui.form(layout).prop(rule, "control")
    layout.template_list("THRONG_UL_turns", "", rule, "turns", rule, "active_turn", rows=4)
    form = ui.form(layout)
    if rule.active_turn < len(rule.turns):
        turn = rule.turns[rule.active_turn]
        form.prop(turn, "turn_class")
        form.prop(turn, "share")
        if rule.plan and rule.phases:
            row = form.row(heading="Green In", align=True)
            for index in range(len(rule.phases)):
                row.prop(turn, "phases", index=index, text=str(index + 1), toggle=True)
    if not rule.plan:
        return
    form.separator()
    form.label(text=f"Signals: {rule.plan}")
    column = form.column(align=True)
    for index, phase in enumerate(rule.phases):
        column.prop(phase, "green", text=f"Phase {index + 1}")
    for name in ("amber", "all_red", "offset"):
        column.prop(rule, name)
    row = layout.row(align=True)
    own = [("ADD", "", "ADD"), ("REMOVE", "", "REMOVE"), ("GENERATE", "Use Generated Plan", "LOOP_BACK")]
    for action, text, icon in own if rule.phases else [("COPY", "Edit Phases", "TIME")]:
        row.operator("throng.edit_phases", text=text, icon=icon).action = action


CLASSES = (THRONG_UL_turns, THRONG_PT_junctions)
