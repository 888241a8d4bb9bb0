"""Importing maps, parcels and signals."""

from collections.abc import Callable
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, StringProperty
from bpy_extras.io_utils import ImportHelper, poll_file_object_drop

from .. import ui, watch
from ..properties import DRIVE_SIDES
from ..roads.surface import update_surface
from .importing import REPORT, import_map, import_parcels, import_signals


class THRONG_OT_import_map(ui.ObjectModeOperator, bpy.types.Operator, ImportHelper):
    """Import an OpenStreetMap file: its roads as editable curves, with its signals, signs and buildings"""

    bl_idname = "throng.import_map"
    bl_label = "Import Map"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(default="*.osm;*.pbf;*.xml;*.gz;*.bz2", options={"HIDDEN"})
    filepath: StringProperty(subtype="FILE_PATH", options={"HIDDEN", "SKIP_SAVE"})
    drive_side: EnumProperty(
        name="Drive On", description="The side that traffic keeps to", items=DRIVE_SIDES, default="right"
    )
    elevation: StringProperty(name="Elevation", description="The path of an .hgt tile, or a zip of them, for terrain")
    use_crop: BoolProperty(name="Crop", description="Keep only what is inside a box")
    crop: FloatVectorProperty(
        name="West, South, East, North", description="In degrees", size=4, min=-180, max=180, precision=5
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.drive_side = context.scene.throng.drive_side
        if self.properties.is_property_set("filepath"):  # It was dropped on the window.
            return context.window_manager.invoke_props_dialog(
                self, title=ui.path_of(self.filepath).name, confirm_text="Import"
            )
        return ImportHelper.invoke(self, context, event)

    def run(self, context: bpy.types.Context) -> None:
        elevation, crop = ui.path_of(self.elevation) if self.elevation else None, self.crop if self.use_crop else None
        report = import_map(context.scene, ui.path_of(self.filepath), self.drive_side, elevation, crop)
        update_surface(context.scene)
        watch.refresh(context.scene)
        self.report({"INFO"}, f'Imported, with {len(report)} remarks in the text "{REPORT}"')


class _OntoMap(ui.Operator, ImportHelper):
    bl_options = {"UNDO"}
    read: Callable[[bpy.types.Scene, Path], list[str]]

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.scene.throng.origin) or ui.refuse(cls, "Import a map first")

    def run(self, context: bpy.types.Context) -> None:
        self.report({"INFO"}, self.read(context.scene, ui.path_of(self.filepath))[0])
        update_surface(context.scene)


class THRONG_OT_import_parcels(_OntoMap, bpy.types.Operator):
    """Import land parcels from KML, cut to the map"""

    bl_idname = "throng.import_parcels"
    bl_label = "Import Parcels"
    read = staticmethod(import_parcels)

    filter_glob: StringProperty(default="*.kml;*.kmz", options={"HIDDEN"})


class THRONG_OT_import_signals(_OntoMap, bpy.types.Operator):
    """Put signals on the junctions nearest to a shapefile's points"""

    bl_idname = "throng.import_signals"
    bl_label = "Import Signals"
    read = staticmethod(import_signals)

    filter_glob: StringProperty(default="*.shp;*.zip", options={"HIDDEN"})


class THRONG_FH_map(bpy.types.FileHandler):
    bl_label = "OpenStreetMap"
    bl_import_operator = THRONG_OT_import_map.bl_idname
    bl_file_extensions = ".osm;.pbf;.osm.gz;.osm.bz2"

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return poll_file_object_drop(context)


def _import_menu(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator(THRONG_OT_import_map.bl_idname, text="OpenStreetMap (.osm, .pbf)")


CLASSES = (THRONG_OT_import_map, THRONG_OT_import_parcels, THRONG_OT_import_signals, THRONG_FH_map)


def register() -> None:
    bpy.types.TOPBAR_MT_file_import.append(_import_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(_import_menu)
