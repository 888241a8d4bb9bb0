"""The Export operator, its panel and its line in the File menu."""

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ...engine.errors import ThrongError
from .. import ui
from ..baking import Bake
from ..delivery import allow_stale_property
from ..systems import baked_populations
from .formats import FORMATS, export, format_of, why_lacking

_SUFFIXES = [suffix for own in FORMATS.values() for suffix in own.suffixes]


class THRONG_OT_export(ui.ObjectModeOperator, bpy.types.Operator, ExportHelper):
    """Save the agents over the scene's frame range, for another program"""

    bl_idname = "throng.export"
    bl_label = "Export Agents"
    bl_options = {"REGISTER"}

    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in _SUFFIXES), options={"HIDDEN"})
    format: EnumProperty(
        name="Format",
        description="What to write",
        items=[(name, own.label, own.description) for name, own in FORMATS.items()],
    )
    selected: BoolProperty(name="Selected Only", description="Leave out the populations that are not selected")
    attributes: BoolProperty(name="All Attributes", description="Add a column for all else that the frames hold")
    allow_stale: allow_stale_property()

    @property
    def filename_ext(self) -> str:
        return FORMATS[self.format].suffixes[0]

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        if not properties.is_property_set("format"):
            return str(cls.__doc__)
        return why_lacking(properties.format) or f"{cls.__doc__}. {FORMATS[properties.format].description}"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not baked_populations(context.scene):
            return ui.refuse(cls, "Bake first")
        return not Bake.running or ui.refuse(cls, "Wait for the bake to finish")

    def check(self: bpy.types.Operator, context: bpy.types.Context) -> bool:
        """Keep the name's ending in step with the format."""
        stem, dot, ending = self.filepath.rpartition(".")
        if not bpy.path.basename(self.filepath) or f"{dot}{ending}".lower() in FORMATS[self.format].suffixes:
            return False
        self.filepath = (stem if f"{dot}{ending}".lower() in _SUFFIXES else self.filepath) + self.filename_ext
        return True

    def draw(self, context: bpy.types.Context) -> None:
        form = ui.form(self.layout)
        ui.props(form, self, "format", "selected", *["attributes"] * (self.format == "CSV"), "allow_stale")
        if reason := why_lacking(self.format):
            ui.notice(context, self.layout, reason, "ERROR")

    def run(self, context: bpy.types.Context) -> None:
        path = ui.path_of(self.filepath)
        name = self.format if self.properties.is_property_set("format") else format_of(path)
        populations = [obj for obj in baked_populations(context.scene) if not self.selected or obj.select_get()]
        if not populations:
            raise ThrongError("No baked population is selected.")
        context.view_layer.update()
        export(context.scene, populations, path, name, self.attributes, self.allow_stale)
        self.report({"INFO"}, f"Wrote {path}")


class THRONG_PT_export(ui.Panel, bpy.types.Panel):
    bl_label = "Export"
    bl_parent_id = "THRONG_PT_playback"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        for title, names in (("Objects", ("GLTF", "FBX")), ("Geometry", ("USD", "ALEMBIC")), ("Paths", ("CSV",))):
            split = self.layout.split(factor=0.35)
            split.label(text=title)
            row = split.row(align=True)
            for name in names:
                cell = row.row(align=True)
                cell.enabled = not why_lacking(name)
                cell.operator(THRONG_OT_export.bl_idname, text=FORMATS[name].label).format = name


def _menu_line(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator(THRONG_OT_export.bl_idname, text="Throng Agents (.glb/.fbx/.usdc/.abc/.csv)")


CLASSES = (THRONG_OT_export, THRONG_PT_export)


def register() -> None:
    bpy.types.TOPBAR_MT_file_export.append(_menu_line)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_menu_line)
