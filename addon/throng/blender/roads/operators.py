"""Adding, making and importing roads."""

from pathlib import Path

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

from ...engine.client import require
from .. import staging, ui, watch
from ..properties import DRIVE_SIDES
from .curves import is_road, make_road, new_road, read_roads, read_streets
from .importing import import_map
from .surface import update_surface

_NEW_ROAD_REACH = 60.0


class _RoadOperator(ui.Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" or ui.refuse(cls, "Switch to Object Mode first")


def _check_roads(scene: bpy.types.Scene) -> None:
    """Raise now whatever would stop the surface being remade, so that the scene is not left half changed."""
    require("shapely")
    read_streets(scene)


class THRONG_OT_add_road(_RoadOperator, bpy.types.Operator):
    """Add a straight two-way road at the 3D cursor. Shape it in Edit Mode, like any curve"""

    bl_idname = "throng.add_road"
    bl_label = "Add Road"

    def run(self, context: bpy.types.Context) -> None:
        _check_roads(context.scene)
        road = new_road(context.collection, "Road", [(-_NEW_ROAD_REACH, 0, 0), (_NEW_ROAD_REACH, 0, 0)], smooth=True)
        road.location = context.scene.cursor.location
        ui.select_only(context, road)
        update_surface(context.scene)
        staging.show_whole_streets(2.5 * _NEW_ROAD_REACH)


class THRONG_OT_make_road(_RoadOperator, bpy.types.Operator):
    """Make the selected curves roads"""

    bl_idname = "throng.make_road"
    bl_label = "Make Road"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(_plain_curves(context)) or ui.refuse(cls, "Select a curve that is not yet a road")

    def run(self, context: bpy.types.Context) -> None:
        _check_roads(context.scene)
        curves = _plain_curves(context)
        for curve in curves:
            read_roads(curve)
        for curve in curves:
            make_road(curve)
        update_surface(context.scene)


def _plain_curves(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [obj for obj in context.selected_objects if obj.type == "CURVE" and not is_road(obj)]


class THRONG_OT_unmake_road(ui.Operator, bpy.types.Operator):
    """Make the selected roads plain curves again"""

    bl_idname = "throng.unmake_road"
    bl_label = "Make Plain Curve"

    def run(self, context: bpy.types.Context) -> None:
        for obj in filter(is_road, {context.object, *context.selected_objects}):
            obj.throng_road.is_road = obj.show_in_front = False
        watch.refresh(context.scene)


class THRONG_OT_update_surface(ui.Operator, bpy.types.Operator):
    """Remake the road surface and its markings from the roads"""

    bl_idname = "throng.update_surface"
    bl_label = "Update Surface"

    def run(self, context: bpy.types.Context) -> None:
        update_surface(context.scene)
        watch.refresh(context.scene)


class THRONG_OT_import_map(_RoadOperator, bpy.types.Operator, ImportHelper):
    """Import the roads of an OpenStreetMap file as editable curves"""

    bl_idname = "throng.import_map"
    bl_label = "Import Map"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(default="*.osm;*.pbf;*.xml;*.gz;*.bz2", options={"HIDDEN"})
    drive_side: EnumProperty(name="Drive On", items=DRIVE_SIDES, default="right")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.drive_side = context.scene.throng.drive_side
        return ImportHelper.invoke(self, context, event)

    def run(self, context: bpy.types.Context) -> None:
        network = import_map(context.scene, Path(bpy.path.abspath(self.filepath)), self.drive_side)
        self.report({"INFO"}, f"Imported {len(network.lanes)} lanes and {len(network.junctions)} junctions")


def _import_menu(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator(THRONG_OT_import_map.bl_idname, text="OpenStreetMap Roads (.osm, .pbf)")


CLASSES = (
    THRONG_OT_add_road,
    THRONG_OT_make_road,
    THRONG_OT_unmake_road,
    THRONG_OT_update_surface,
    THRONG_OT_import_map,
)


def register() -> None:
    bpy.types.TOPBAR_MT_file_import.append(_import_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(_import_menu)
