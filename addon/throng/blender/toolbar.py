"""The tools in the toolbar, the first panel, and Add ▸ Throng."""

from pathlib import Path

import bpy

from . import preset_library, ui, units
from .agents.panels import draw_picked_briefly
from .junctions.panels import draw_control, draw_phases
from .junctions.properties import active_rule
from .placing import KINDS
from .systems import SYSTEMS

_ICONS = Path(__file__).with_name("icons")
_PRESS = {"type": "LEFTMOUSE", "value": "PRESS"}


def _keymap(operator: str) -> tuple[tuple[str, dict[str, object], dict[str, object]], ...]:
    """Ctrl may be held too, since it turns snapping off."""
    return tuple((operator, {**_PRESS, "ctrl": held}, {"properties": [("pressed", True)]}) for held in (False, True))


class _Tool:
    bl_idname: str
    bl_label: str
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_cursor = "CROSSHAIR"


class RoadTool(_Tool, bpy.types.WorkSpaceTool):
    bl_idname = "throng.road"
    bl_label = "Road"
    bl_description = "Click or drag to draw a road. It joins the roads that it meets"
    bl_icon = str(_ICONS / "road")
    bl_keymap = _keymap("throng.draw_road")

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: bpy.types.WorkSpaceTool) -> None:
        ui.props(layout, tool.operator_properties("throng.draw_road"), "street", "smooth")


class JunctionTool(_Tool, bpy.types.WorkSpaceTool):
    bl_idname = "throng.junction"
    bl_label = "Junction"
    bl_description = "Click a junction to see its turns, and click a turn to change it"
    bl_icon = str(_ICONS / "junction")
    bl_keymap = (("throng.click_junction", {"type": "LEFTMOUSE", "value": "CLICK"}, None),)

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: bpy.types.WorkSpaceTool) -> None:
        if (rule := active_rule(context.scene)) and rule.exists:
            draw_control(layout, rule)
            draw_phases(layout.row(align=True), context.scene, rule, times=False)
        else:
            layout.label(text="Click where roads meet")


class ZoneTool(_Tool, bpy.types.WorkSpaceTool):
    bl_idname = "throng.zone"
    bl_label = "Zone"
    bl_description = "Drag along a lane to add a place to wait. Drag its handles to change it"
    bl_icon = str(_ICONS / "zone")
    bl_widget = "THRONG_GGT_zone"
    bl_keymap = _keymap("throng.draw_zone")

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: bpy.types.WorkSpaceTool) -> None:
        layout.prop(tool.operator_properties("throng.draw_zone"), "kind")


class PassageTool(_Tool, bpy.types.WorkSpaceTool):
    bl_idname = "throng.passage"
    bl_label = "Passage"
    bl_description = "Click on a mesh, and draw a cave into it. Drag its handles to change it"
    bl_icon = str(_ICONS / "passage")
    bl_widget = "THRONG_GGT_passage"
    bl_keymap = _keymap("throng.draw_passage")

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: bpy.types.WorkSpaceTool) -> None:
        units.props(layout, tool.operator_properties("throng.draw_passage"), "radius", "profile")


class PopulationTool(_Tool, bpy.types.WorkSpaceTool):
    bl_idname = "throng.population"
    bl_label = "Population"
    bl_description = "Click to add traffic, people, ants or particles, or a place for them"
    bl_icon = str(_ICONS / "population")
    bl_keymap = _keymap("throng.place")

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: bpy.types.WorkSpaceTool) -> None:
        layout.prop(tool.operator_properties("throng.place"), "kind")


class HeroTool(_Tool, bpy.types.WorkSpaceTool):
    bl_idname = "throng.hero"
    bl_label = "Hero"
    bl_description = "Click the route of one vehicle or person. Shift-click on it to set a mark"
    bl_icon = str(_ICONS / "hero")
    bl_keymap = (
        *_keymap("throng.draw_hero"),
        ("throng.add_mark", {**_PRESS, "shift": True}, {"properties": [("pressed", True)]}),
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: bpy.types.WorkSpaceTool) -> None:
        layout.prop(tool.operator_properties("throng.draw_hero"), "system", expand=True)


class AgentTool(_Tool, bpy.types.WorkSpaceTool):
    bl_idname = "throng.agent"
    bl_label = "Agent"
    bl_description = "Click a baked agent to hide it, recolour it, swap its model, keyframe it or follow it"
    bl_icon = str(_ICONS / "agent")
    bl_keymap = _keymap("throng.pick_agent")

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: bpy.types.WorkSpaceTool) -> None:
        draw_picked_briefly(layout, context.scene)


_TOOLS = {
    RoadTool: "CURVE_DATA",
    JunctionTool: "PARTICLE_DATA",
    ZoneTool: "MESH_GRID",
    PassageTool: "MOD_BOOLEAN",
    PopulationTool: "COMMUNITY",
    HeroTool: "SOLO_ON",
    AgentTool: "RESTRICT_SELECT_OFF",
}


class THRONG_PT_start(ui.Panel, bpy.types.Panel):
    bl_label = "Start"

    def draw(self, context: bpy.types.Context) -> None:
        if context.mode != "OBJECT":
            ui.notice(context, self.layout, "The tools are for Object Mode.")
        else:
            grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
            for tool, icon in _TOOLS.items():
                chosen = ui.active_tool(context) == tool.bl_idname
                button = grid.operator("wm.tool_set_by_id", text=tool.bl_label, icon=icon, depress=chosen)
                button.name = "builtin.select_box" if chosen else tool.bl_idname
            grid.operator("throng.import_map", icon="WORLD")
            self.layout.operator("throng.set_stage", icon="SCENE_DATA")
        if body := ui.fold(self.layout, "throng_presets", "Presets"):
            preset_library.draw_picker(body, context)


class THRONG_MT_add(bpy.types.Menu):
    bl_label = "Throng"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.operator("throng.draw_road", text="Road", icon=_TOOLS[RoadTool])
        layout.operator("wm.tool_set_by_id", text="Junction", icon=_TOOLS[JunctionTool]).name = JunctionTool.bl_idname
        layout.operator_menu_enum("throng.draw_zone", "kind", text="Zone", icon=_TOOLS[ZoneTool])
        layout.operator("throng.draw_passage", text="Passage", icon=_TOOLS[PassageTool])
        layout.operator_menu_enum("throng.draw_hero", "system", text="Hero", icon=_TOOLS[HeroTool])
        layout.operator_menu_enum("throng.add_marker", "kind", text="Marker", icon="EMPTY_DATA")
        layout.separator()
        for system in SYSTEMS.values():
            layout.operator("throng.add_population", text=system.label, icon=system.icon).system = system.name
        layout.separator()
        for name, label, _, icon, _ in (kind for kind in KINDS if kind[0] not in SYSTEMS):
            layout.operator("throng.place", text=label, icon=icon).kind = name
        layout.operator_menu_enum("throng.add_force", "kind", text="Force", icon="FORCE_FORCE")


def _add_menu(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.menu("THRONG_MT_add", icon="AUTO")


CLASSES = (THRONG_PT_start, THRONG_MT_add)


def register() -> None:
    bpy.types.VIEW3D_MT_add.append(_add_menu)
    if not bpy.app.background:  # There it has no key maps.
        bpy.utils.register_tool(RoadTool, separator=True)
        for tool in list(_TOOLS)[1:]:
            bpy.utils.register_tool(tool)


def unregister() -> None:
    for tool in () if bpy.app.background else reversed(_TOOLS):
        bpy.utils.unregister_tool(tool)
    bpy.types.VIEW3D_MT_add.remove(_add_menu)
