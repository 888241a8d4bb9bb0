"""Compare, Cancel, Open Page and Blank Counts."""

from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy_extras.io_utils import ExportHelper

from ...engine.errors import ThrongError
from .. import ui
from . import running
from .designs import write_blank_counts
from .running import Last


class THRONG_OT_compare(ui.ObjectModeOperator, bpy.types.Operator):
    """Run this scene and scene B on the same seeds, and tell which is better. Neither is changed"""

    bl_idname = "throng.compare"
    bl_label = "Compare"
    bl_options = {"REGISTER"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if Last.job:
            return ui.refuse(cls, "A comparison is already running")
        return bool(context.scene.throng_compare.other) or ui.refuse(cls, "Choose scene B first")

    def run(self, context: bpy.types.Context) -> None:
        running.start(context.scene)
        running.wait()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        try:
            running.start(context.scene)
        except ThrongError as error:
            Last.result, Last.failure = None, str(error)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        running.follow()
        return {"FINISHED"}


class THRONG_OT_cancel_compare(ui.Operator, bpy.types.Operator):
    """Stop comparing"""

    bl_idname = "throng.cancel_compare"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        running.stop()


class THRONG_OT_open_comparison(ui.Operator, bpy.types.Operator):
    """Show the last comparison's charts and maps in your web browser"""

    bl_idname = "throng.open_comparison"
    bl_label = "Open Page"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(Last.result) or ui.refuse(cls, "Compare first")

    def run(self, context: bpy.types.Context) -> None:
        assert Last.result
        if not (page := Path(Last.result["page"])).is_file():
            raise ThrongError(f"The page {page} has been moved or deleted, so compare again.")
        bpy.ops.wm.path_open(filepath=str(page))


class THRONG_OT_blank_counts(ui.Operator, bpy.types.Operator, ExportHelper):
    """Save a CSV file that names each of this scene's turns, to fill in with counts"""

    bl_idname = "throng.blank_counts"
    bl_label = "Save Blank Counts"
    bl_options = {"UNDO"}

    filename_ext = ".csv"
    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        self.report({"INFO"}, write_blank_counts(context.scene, ui.path_of(self.filepath)))
        context.scene.throng_compare.counts = self.filepath


CLASSES = (THRONG_OT_compare, THRONG_OT_cancel_compare, THRONG_OT_open_comparison, THRONG_OT_blank_counts)
