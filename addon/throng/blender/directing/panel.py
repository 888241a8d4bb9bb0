"""The Direct panel."""

import bpy

from .. import ui, watch
from ..animation import frame_rate
from ..shapes import SHAPED
from .heroes import hero_of, marks_of
from .misses import miss_text


class THRONG_PT_directing(ui.Panel, bpy.types.Panel):
    bl_label = "Direct"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.object
        layout.prop(context.scene.throng_directing, "use_view")
        row = layout.row(align=True)
        row.operator_context = "INVOKE_REGION_WIN"
        row.operator_menu_enum("throng.draw_hero", "system", text="Hero", icon="SOLO_ON")
        row.operator("throng.add_mark", text="Mark", icon="MARKER_HLT")
        if hero := hero_of(obj):
            _draw_hero(context, layout, hero)
        elif obj and obj.type in (*SHAPED, "ARMATURE", "META") and not obj.throng_population.system:
            form = ui.form(layout, keyable=True)
            form.label(text=obj.name, icon="OBJECT_DATA", translate=False)
            form.prop(obj.throng_obstacle, "is_obstacle")
        else:
            ui.notice(context, layout, "Select a hero, or an object that they should keep clear of.")


def _draw_hero(context: bpy.types.Context, layout: bpy.types.UILayout, hero: bpy.types.Object) -> None:
    layout.label(text=hero.name, icon="SOLO_ON", translate=False)
    ui.props(ui.form(layout), hero.throng_hero, "system", "model")
    outcomes = watch.status(context.scene).outcomes
    for mark in marks_of(hero, context.scene):
        box, outcome = layout.box(), outcomes.get(mark.name)
        icon = "MARKER_HLT" if outcome is None else "CHECKMARK" if outcome.is_met else "ERROR"
        box.label(text=mark.name, icon=icon, translate=False)
        form = ui.form(box)
        ui.optional(form, mark.throng_mark, "at", "Be Here At")
        ui.optional(form, mark.throng_mark, "until", "Wait Until")
        if outcome and not outcome.is_met:
            ui.notice(context, box, f"It misses {miss_text(outcome, frame_rate(context.scene))}.", "BLANK1")


CLASSES = (THRONG_PT_directing,)
