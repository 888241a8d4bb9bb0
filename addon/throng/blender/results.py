"""The Results panel, and the CSV file."""

import bpy
from bpy.props import StringProperty
from bpy_extras.io_utils import ExportHelper

from ..engine.cache.tables import RESULTS
from ..engine.whole_files import replacing
from . import ui
from .delivery import BY_TICKING, allow_stale_property, check_current
from .outputs import check_output
from .playback.modifier import baked_file
from .systems import baked_populations
from .traffic.heat_map import draw_heat_map


class THRONG_OT_export_results(ui.Operator, bpy.types.Operator, ExportHelper):
    """Save the figures for each lane, junction, zone and crossing, and the demand that could not enter"""

    bl_idname = "throng.export_results"
    bl_label = "Export CSV"
    bl_options = {"REGISTER"}

    filename_ext = ".csv"
    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})
    allow_stale: allow_stale_property()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(baked_populations(context.scene)) or ui.refuse(cls, "Bake first")

    def run(self, context: bpy.types.Context) -> None:
        check_output(target := ui.path_of(self.filepath))
        if not self.allow_stale:
            check_current(context.scene, baked_populations(context.scene), BY_TICKING)
        first, *others = (baked_file(obj, RESULTS).read_bytes() for obj in reversed(baked_populations(context.scene)))
        with replacing(target) as partial:
            partial.write_bytes(first + b"".join(table.partition(b"\n")[2] for table in others))


class THRONG_PT_results(ui.Panel, bpy.types.Panel):
    bl_label = "Results"
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row(align=True)
        row.operator_menu_enum("throng.heat_map", "measure", text="Heat Map", icon="COLOR")
        row.operator("throng.export_results", icon="EXPORT")
        draw_heat_map(context, self.layout)


CLASSES = (THRONG_OT_export_results, THRONG_PT_results)
