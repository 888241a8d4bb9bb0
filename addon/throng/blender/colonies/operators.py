"""Setting up a new population of ants, adding places for them, and their statistics."""

import shutil
from contextlib import nullcontext

import bpy
import numpy as np
from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ...engine.colonies.settings import FOOD, GROUND, HISTORY, MAX_COLONIES, NEST, PLOT, SYSTEM, THREAT
from ...engine.colonies.terrain import spot_near
from ...engine.errors import ThrongError
from ...engine.mesh import Mesh
from ...engine.whole_files import replacing
from .. import ui
from ..delivery import BY_TICKING, allow_stale_property, check_current
from ..meshes import new_at_cursor, new_empty
from ..passages.floors import floors_of
from ..passages.properties import is_carved_copy
from ..passages.reading import is_passage
from ..playback.modifier import baked_file
from ..shapes import mesh_of, selected_shape, world_triangles
from ..systems import populations_of
from ..timeline import Timeline
from .properties import ROLES
from .reading import places_of

_RADII = {NEST: 5, FOOD: 5, THREAT: 3}  # In ant lengths.
_ACROSS = 200  # Ant lengths of ground, at first.


def ants_of(scene: bpy.types.Scene) -> bpy.types.Object | None:
    return next(iter(populations_of(scene, SYSTEM)), None)


def start_colonies(population: bpy.types.Object, context: bpy.types.Context) -> None:
    """On the selected object or a new plane, with a nest and some food unless the scene has its own."""
    marked = {obj.throng_ants.role: obj for obj in places_of(context.scene)}
    ground = marked.get(GROUND) or selected_shape(context)
    has_faces = ground and (ground.type == "MESH" or is_passage(ground) or GROUND in marked)
    if ground is None or not has_faces or ground in (own for role, own in marked.items() if role != GROUND):
        plane = Mesh()
        plane.add_polygons(np.array([[(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]]), "Soil")
        ground = new_at_cursor(context, "Ant Ground", plane)
        context.view_layer.update()
    if is_carved_copy(ground) and GROUND not in marked:  # It goes with the rock's last passage.
        ground = ground.throng_passage.rock
    ground.throng_ants.role = GROUND
    timeline = Timeline(context.scene)
    corners = timeline.points(ground, np.array(ground.bound_box))
    size = population.throng_colonies.size = float(f"{np.ptp(corners, axis=0)[:2].max() / _ACROSS:.1g}")
    triangles = _triangles_of(ground, timeline)
    for role, offset in ((NEST, (-20, -10, 0)), (FOOD, (30, 15, 0))):
        if role not in marked:
            place = spot_near(triangles, corners.mean(axis=0) + np.array(offset) * size)
            add_place(context, role, size).location = timeline.space.to_scene(place)


def _triangles_of(ground: bpy.types.Object, timeline: Timeline) -> np.ndarray:
    if floors := floors_of([ground], timeline):
        return np.concatenate([floors[0].inside, floors[0].outside])
    with mesh_of(ground.evaluated_get(timeline.depsgraph)) if ground.type == "MESH" else nullcontext() as mesh:
        return world_triangles(mesh, timeline.matrix(ground)) if mesh and mesh.polygons else np.zeros((0, 3, 3))


def add_place(context: bpy.types.Context, role: str, size: float) -> bpy.types.Object:
    taken = {obj.throng_ants.colony for obj in places_of(context.scene) if obj.throng_ants.role == NEST}
    obj = new_empty(context, role.title(), "SPHERE", _RADII[role] * size)
    obj.throng_ants.role = role
    obj.throng_ants.colony = min(set(range(1, MAX_COLONIES + 1)) - taken, default=1)
    return obj


class THRONG_OT_add_ant_place(ui.ObjectModeOperator, bpy.types.Operator):
    """Add this at the 3D cursor. A new nest is a new colony"""

    bl_idname = "throng.add_ant_place"
    bl_label = "Add for Ants"

    role: EnumProperty(
        name="Kind", description="What it is to ants", items=[item for item in ROLES if item[0] in _RADII]
    )

    def run(self, context: bpy.types.Context) -> None:
        if (ants := ants_of(context.scene)) is None:
            raise ThrongError("Add ants first.")
        ui.select_only(context, add_place(context, self.role, ants.throng_colonies.size))


class _Statistics(ui.Operator):
    bl_options = {"REGISTER"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        ants = ants_of(context.scene)
        return bool(ants and ants.throng_population.folder) or ui.refuse(cls, "Bake first")


class THRONG_OT_show_colony_plot(_Statistics, bpy.types.Operator):
    """Open a plot of each colony's ants, jobs, food and threat over time"""

    bl_idname = "throng.show_colony_plot"
    bl_label = "Plot"

    def run(self, context: bpy.types.Context) -> None:
        bpy.ops.wm.path_open(filepath=str(baked_file(ants_of(context.scene), PLOT)))


class THRONG_OT_export_colony_statistics(_Statistics, bpy.types.Operator, ExportHelper):
    """Save each colony's ants, jobs, food and threat for every second"""

    bl_idname = "throng.export_colony_statistics"
    bl_label = "Export CSV"

    filename_ext = ".csv"
    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})
    allow_stale: allow_stale_property()

    def run(self, context: bpy.types.Context) -> None:
        if not self.allow_stale:
            check_current(context.scene, [ants_of(context.scene)], BY_TICKING)
        source = baked_file(ants_of(context.scene), HISTORY)
        with replacing(ui.path_of(self.filepath)) as partial:
            shutil.copyfile(source, partial)


CLASSES = (THRONG_OT_add_ant_place, THRONG_OT_show_colony_plot, THRONG_OT_export_colony_statistics)
