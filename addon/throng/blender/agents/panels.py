"""The Agents panel."""

import bpy

from .. import ui
from ..playback.modifier import frames_folder
from ..systems import SYSTEMS, baked_populations, fixable
from .cameras import camera_of
from .fixes import Fix, changes_of, fixes_in, keyed_object, picked
from .identity import heroes_in
from .operators import is_keyed

_CHOSEN_BY = {"MODEL": ("model",), "OBJECT": ("object", "facing"), "COLLECTION": ("collection", "facing")}


class THRONG_PT_agents(ui.Panel, bpy.types.Panel):
    bl_label = "Agents"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(baked_populations(context.scene) or fixes_in(context.scene))

    def draw(self, context: bpy.types.Context) -> None:
        scene, layout = context.scene, self.layout
        row = layout.row(align=True)
        row.operator("throng.pick_agent", icon="EYEDROPPER")
        if _heroes(scene):
            row.menu("THRONG_MT_pick_hero", icon="SOLO_ON")
        if fix := picked(scene):
            _draw_picked(context, layout, fix)
        fixes = [fix for fix in fixes_in(scene) if changes_of(fix)]
        if applied := [fix for fix in fixes if fix.applies]:
            layout.label(text="Fixes")
            _draw_list(layout, applied)
        if aside := [fix for fix in fixes if not fix.applies]:
            text = "Set aside, since these agents are not in this bake. They come back with their own."
            ui.notice(context, layout, text, "ERROR")
            _draw_list(layout, aside)


class THRONG_MT_pick_hero(bpy.types.Menu):
    """Pick one of the bake's heroes"""

    bl_label = "Pick Hero"

    def draw(self, context: bpy.types.Context) -> None:
        for population, name, agent in _heroes(context.scene):
            _pick_button(self.layout, population, agent, name)


def draw_picked_briefly(layout: bpy.types.UILayout, scene: bpy.types.Scene) -> None:
    """For the tool's header."""
    if fix := picked(scene):
        layout.label(text=fix.name, translate=False)
        layout.popover("THRONG_PT_agents", text="Fix")
    else:
        layout.label(text="Click an agent" if fixable(scene) else "Bake first")


def _heroes(scene: bpy.types.Scene) -> list[tuple[bpy.types.Object, str, int]]:
    return [(obj, *hero) for obj in fixable(scene) for hero in heroes_in(frames_folder(obj)).items()]


def _icon(population: bpy.types.Object) -> str:
    return system.icon if (system := SYSTEMS.get(population.throng_population.system)) else "QUESTION"


def _pick_button(
    layout: bpy.types.UILayout,
    population: bpy.types.Object,
    agent: int,
    text: str,
    chosen: bool = False,
    icon: str = "",
) -> None:
    layout.operator_context = "EXEC_DEFAULT"
    icon = icon or _icon(population)
    button = layout.operator("throng.pick_agent", text=text, icon=icon, depress=chosen, translate=False)
    button.population, button.agent = population.name, agent


def _draw_picked(context: bpy.types.Context, layout: bpy.types.UILayout, fix: Fix) -> None:
    box, keyed = layout.box(), is_keyed(fix)
    row = box.row()
    row.label(text=fix.name, icon="SOLO_ON" if fix.hero else _icon(fix.id_data), translate=False)
    row.operator_context = "EXEC_DEFAULT"
    row.operator("throng.pick_agent", text="", icon="PANEL_CLOSE", emboss=False).population = ""
    if keyed:
        ui.notice(context, box, "It is keyframed, so change its objects as you would any others.")
    else:
        form = ui.form(box)
        form.prop(fix, "hide")
        ui.optional(form, fix, "colour", "Colour")
        if fix.use_colour and fix.paint:
            form.prop(fix, "material", placeholder=fix.painted_over.name if fix.painted_over else "")
        ui.props(form, fix, "swap", *_CHOSEN_BY.get(fix.swap, ()))
    if fix.problem:
        ui.notice(context, box, fix.problem, "ERROR")
    if keyed_object(fix):
        box.operator("throng.unkey_agent", icon="LOOP_BACK")
    else:
        box.operator("throng.key_agent", icon="KEYINGSET")
    row, has_camera = box.row(align=True), bool(camera_of(fix))
    for text, icon, ride in (("Follow", "CON_FOLLOWPATH", False), ("Ride", "VIEW_CAMERA", True)):
        row.operator("throng.follow_agent", text=text, icon=icon, depress=has_camera and fix.rides == ride).ride = ride
    if has_camera:
        row.operator("throng.unfollow_agent", text="", icon="X")


def _draw_list(layout: bpy.types.UILayout, fixes: list[Fix]) -> None:
    column = layout.column(align=True)
    for fix in fixes:
        row, population, text = column.row(align=True), fix.id_data, f"{fix.name}: {', '.join(changes_of(fix))}"
        if fix.applies:
            _pick_button(row, population, fix.agent, text, fix.picked, "ERROR" if fix.problem else "")
        else:
            row.label(text=text, icon=_icon(population), translate=False)
        button = row.operator("throng.take_back_fix", text="", icon="X")
        button.population, button.index = population.name, list(population.throng_agents.fixes).index(fix)


CLASSES = (THRONG_PT_agents, THRONG_MT_pick_hero)
