"""Adding and editing roads."""

import bpy
from bpy.props import EnumProperty

from ...engine.errors import ThrongError
from ...engine.streets import USUAL_WIDTHS, Road, Strip
from .. import staging, ui, watch
from ..space import Space, unit_of
from .buildings import is_buildings, make_buildings
from .curves import check_local, is_road, make_road, new_id, new_road, read_roads
from .properties import STRIP_KINDS, read_strips, write_strips
from .street_types import STREET_ITEMS, STREET_TYPES
from .surface import check_streets, update_surface

_NEW_ROAD_REACH = 60.0


class THRONG_OT_add_road(ui.ObjectModeOperator, bpy.types.Operator):
    """Add a straight two-way road at the 3D cursor. Shape it in Edit Mode, like any curve"""

    bl_idname = "throng.add_road"
    bl_label = "Add Road"

    def run(self, context: bpy.types.Context) -> None:
        check_streets(context.scene)
        ends = ((-_NEW_ROAD_REACH, 0, 0), (_NEW_ROAD_REACH, 0, 0))
        road = new_road(context.collection, Road("Road", new_id(), ends), True, Space(unit_of(context.scene)))
        road.location = context.scene.cursor.location
        ui.select_only(context, road)
        update_surface(context.scene)
        staging.show_whole_streets(2.5 * _NEW_ROAD_REACH)


class THRONG_OT_make_road(ui.Operator, bpy.types.Operator):
    """Make the selected curves roads"""

    bl_idname = "throng.make_road"
    bl_label = "Make Road"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(_plain_curves(context)) or ui.refuse(cls, "Select a curve that is not yet a road")

    def run(self, context: bpy.types.Context) -> None:
        check_streets(context.scene)
        curves = _plain_curves(context)
        for curve in curves:
            read_roads(curve)
        for curve in curves:
            make_road(curve)
        update_surface(context.scene)


def _plain_curves(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [obj for obj in context.selected_objects if obj.type == "CURVE" and not is_road(obj)]


def _chosen_roads(context: bpy.types.Context) -> list[bpy.types.Object]:
    check_local(*(roads := list(filter(is_road, {context.object, *context.selected_objects}))))
    return roads


class THRONG_OT_unmake_road(ui.Operator, bpy.types.Operator):
    """Make the selected roads plain curves again"""

    bl_idname = "throng.unmake_road"
    bl_label = "Make Plain Curve"

    def run(self, context: bpy.types.Context) -> None:
        for obj in _chosen_roads(context):
            obj.throng_road.is_road = False
        watch.refresh(context.scene)


class THRONG_OT_update_surface(ui.Operator, bpy.types.Operator):
    """Remake the road surface and its markings from the roads, and look for problems"""

    bl_idname = "throng.update_surface"
    bl_label = "Update Surface"

    def run(self, context: bpy.types.Context) -> None:
        update_surface(context.scene)
        watch.check_whole(context.scene)


class THRONG_OT_edit_strips(ui.Operator, bpy.types.Operator):
    """Add, remove or move a strip of the cross-section"""

    bl_idname = "throng.edit_strips"
    bl_label = "Edit Cross-Section"
    bl_options = {"UNDO", "INTERNAL"}

    action: EnumProperty(items=[(own, own.title(), "") for own in ("ADD", "REMOVE", "UP", "DOWN")], options={"HIDDEN"})
    kind: EnumProperty(name="Kind", description="What the new strip is for", items=STRIP_KINDS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_road(context.object) or ui.refuse(cls, "Select a road")

    def run(self, context: bpy.types.Context) -> None:
        check_local(context.object)
        road = context.object.throng_road
        strips = list(read_strips(road))
        index = min(road.active_strip, len(strips) - 1)
        if self.action == "ADD":
            strips.insert(index := index + 1, Strip(self.kind, USUAL_WIDTHS[self.kind], strips[index - 1].forward))
        else:
            strip = strips.pop(index)
            if self.action != "REMOVE":
                strips.insert(index := max(0, index + (1 if self.action == "DOWN" else -1)), strip)
        if not any(strip.is_lane for strip in strips):
            raise ThrongError("A road needs a driving or bus lane, so this one can't be removed.")
        write_strips(road, strips)
        road.active_strip = min(index, len(strips) - 1)


class THRONG_OT_set_street_type(ui.Operator, bpy.types.Operator):
    """Give the selected roads a ready-made cross-section, speed and importance"""

    bl_idname = "throng.set_street_type"
    bl_label = "Street Type"

    street: EnumProperty(name="Type", description="Its cross-section, speed and importance", items=STREET_ITEMS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_road(context.object) or ui.refuse(cls, "Select a road")

    def run(self, context: bpy.types.Context) -> None:
        chosen = STREET_TYPES[self.street]
        for obj in _chosen_roads(context):
            write_strips(obj.throng_road, chosen.strips)
            obj.throng_road.speed_limit, obj.throng_road.importance = chosen.kmh, chosen.importance
        watch.refresh(context.scene)


class THRONG_OT_drape_roads(ui.Operator, bpy.types.Operator):
    """Lay the selected roads on the active mesh. The curves themselves are not changed"""

    bl_idname = "throng.drape_roads"
    bl_label = "Drape on Active Mesh"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        ready = context.object and context.object.type == "MESH" and any(map(is_road, context.selected_objects))
        return bool(ready) or ui.refuse(cls, "Select the roads, and then the mesh")

    def run(self, context: bpy.types.Context) -> None:
        for road in _chosen_roads(context):
            road.throng_road.drape = context.object
        watch.refresh(context.scene)


class THRONG_OT_make_buildings(ui.ObjectModeOperator, bpy.types.Operator):
    """Make each face of the active mesh the footprint of a building, where trips can start and end"""

    bl_idname = "throng.make_buildings"
    bl_label = "Make Buildings"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        ready = context.object and context.object.type == "MESH" and not is_buildings(context.object)
        return bool(ready) or ui.refuse(cls, "Select a mesh of flat footprints")

    def run(self, context: bpy.types.Context) -> None:
        if any(
            abs((context.object.matrix_world.to_3x3() @ face.normal).normalized().z) < 0.9
            for face in context.object.data.polygons
        ):
            raise ThrongError(f'"{context.object.name}" has upright faces, and footprints must lie flat.')
        make_buildings(context.object, unit_of(context.scene))
        watch.refresh(context.scene)


CLASSES = (
    THRONG_OT_add_road,
    THRONG_OT_make_road,
    THRONG_OT_unmake_road,
    THRONG_OT_update_surface,
    THRONG_OT_edit_strips,
    THRONG_OT_set_street_type,
    THRONG_OT_drape_roads,
    THRONG_OT_make_buildings,
)
