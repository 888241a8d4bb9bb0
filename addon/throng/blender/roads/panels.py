"""The Roads panel."""

import bpy

from ...engine.streets import BUS, CYCLE, DRIVING
from .. import ui, units, watch
from .curves import is_road
from .properties import read_strips
from .section_picture import section_icon


class THRONG_UL_strips(bpy.types.UIList):
    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        road: object,
        strip: bpy.types.PropertyGroup,
        icon: int,
        owner: object,
        active: str,
    ) -> None:
        split = layout.split(factor=0.53, align=True)
        split.prop(strip, "kind", text="", emboss=False)
        row = split.row(align=True)
        units.props(row, strip, "width", text="", emboss=False)
        if strip.kind in (DRIVING, BUS, CYCLE):
            row.prop(strip, "forward", text="", emboss=False, icon="FORWARD" if strip.forward else "BACK")
        else:
            row.label(text="", icon="BLANK1")


class THRONG_PT_roads(ui.Panel, bpy.types.Panel):
    bl_label = "Roads"

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row(align=True)
        row.operator("throng.add_road", icon="ADD")
        row.operator("throng.make_road", icon="CURVE_DATA")
        ui.form(self.layout).row().prop(context.scene.throng, "drive_side", expand=True)
        if (status := watch.status(context.scene)).surface_behind or (
            context.scene.throng.surface and status.unchecked
        ):
            self.layout.operator("throng.update_surface", icon="FILE_REFRESH")
        if is_road(context.object):
            _draw_road(self.layout, context.object)
        if body := ui.fold(self.layout, "throng_land", "Land and Buildings"):
            column = body.column(align=True)
            for name in ("drape_roads", "make_buildings", "import_parcels", "import_signals"):
                column.operator(f"throng.{name}")


def _draw_road(layout: bpy.types.UILayout, obj: bpy.types.Object) -> None:
    road, header = obj.throng_road, layout.row()
    header.label(text=obj.name, icon="CURVE_DATA", translate=False)
    header.operator("throng.unmake_road", text="", icon="X", emboss=False)
    layout.operator_menu_enum("throng.set_street_type", "street", icon="PRESET")
    form = ui.form(layout)
    units.props(form, road, "lanes_forward", "lanes_backward", "lane_width", "speed_limit")
    ui.form(layout, keyable=True).prop(road, "closed")
    if body := ui.fold(layout, "throng_strips", "Cross-Section"):
        body.template_icon(
            section_icon(read_strips(road), road.active_strip, bpy.context.scene.throng.drive_side), scale=7
        )
        row = body.row()
        row.template_list("THRONG_UL_strips", "", road, "strips", road, "active_strip", rows=5)
        buttons = row.column(align=True)
        buttons.operator_menu_enum("throng.edit_strips", "kind", text="", icon="ADD").action = "ADD"
        for action, icon in (("REMOVE", "REMOVE"), ("UP", "TRIA_UP"), ("DOWN", "TRIA_DOWN")):
            buttons.operator("throng.edit_strips", text="", icon=icon).action = action
        if road.active_strip < len(road.strips) and road.strips[road.active_strip].kind == DRIVING:
            arrows = body.row(align=True)
            arrows.use_property_split = False
            arrows.prop(road.strips[road.active_strip], "arrows")
    if body := ui.fold(layout, "throng_rules", "Rules and Height"):
        for name in ("importance", "turn_class", "roundabout"):
            body.prop(road, name)
        ui.optional(body, road, "inflow", "Own Inflow")
        ui.props(body, road, "guide", "bridge", "drape")
        body.prop(obj.throng_passage, "is_passage", text="Tunnel")
        if obj.throng_passage.is_passage:
            body.prop(obj.throng_passage, "rock")


CLASSES = (THRONG_UL_strips, THRONG_PT_roads)
