"""The Roads panel."""

import bpy

from .. import ui, watch
from .curves import is_road


class THRONG_PT_roads(ui.Panel, bpy.types.Panel):
    bl_label = "Roads"

    def draw(self, context: bpy.types.Context) -> None:
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.operator("throng.add_road", icon="ADD")
        grid.operator("throng.make_road", icon="CURVE_DATA")
        grid.operator("throng.import_map", icon="WORLD")
        grid.operator_menu_enum("throng.open_preset", "preset", text="Examples", icon="PRESET")
        ui.form(self.layout).row().prop(context.scene.throng, "drive_side", expand=True)
        if watch.status(context.scene).surface_behind:
            self.layout.operator("throng.update_surface", icon="FILE_REFRESH")
        if is_road(road := context.object):
            header = self.layout.row()
            header.label(text=road.name, icon="CURVE_DATA", translate=False)
            header.operator("throng.unmake_road", text="", icon="X", emboss=False)
            form = ui.form(self.layout)
            for name in ("lanes_forward", "lanes_backward", "lane_width", "speed_limit"):
                form.prop(road.throng_road, name)


CLASSES = (THRONG_PT_roads,)
