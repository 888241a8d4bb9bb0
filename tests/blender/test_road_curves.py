import bpy
import numpy as np
import pytest

from blender_support import census
from support import CROSS_MAP, imported, road
from throng.blender import watch
from throng.blender.roads.curves import new_road
from throng.blender.roads.streets import read_streets


@pytest.mark.parametrize("kind", ["bezier_circle", "nurbs_circle"])
@pytest.mark.parametrize("dressed", [False, True])
def test_any_curve_gives_its_centre_line(scene, kind, dressed):
    getattr(bpy.ops.curve, f"primitive_{kind}_add")(radius=20, location=(5, 0, 2))
    curve = bpy.context.object
    curve.scale = (2, 2, 2)
    if dressed:
        curve.data.dimensions, curve.data.fill_mode, curve.data.resolution_u = "2D", "BOTH", 2
        curve.data.bevel_depth, curve.data.extrude = 0.5, 1
    bpy.ops.throng.make_road()
    (road,) = read_streets(scene).roads
    points = np.array(road.points) - (5, 0, 2)
    assert road.points[0] == road.points[-1]
    assert len(points) > 100
    assert np.linalg.norm(points, axis=1) == pytest.approx(40, abs=0.1)


def test_each_spline_is_a_road(scene):
    curve = new_road(scene.collection, road((0, 0), (50, 20), (100, 0)), smooth=True).data
    spline = curve.splines.new("POLY")
    spline.points.add(1)
    spline.points[0].co, spline.points[1].co = (50, -40, 0, 1), (50, 60, 0, 1)
    ends = [(road.points[0], road.points[-1]) for road in read_streets(scene).roads]
    assert ends == [((0, 0, 0), (100, 0, 0)), ((50, -40, 0), (50, 60, 0))]


def test_the_surface_follows_edits_and_keeps_the_users_material(scene):
    bpy.ops.throng.add_road()
    road, surface = bpy.context.object, scene.throng.surface
    mine = surface.data.materials[0] = bpy.data.materials.new("Mine")
    bpy.ops.object.mode_set(mode="EDIT")
    road.data.splines[0].bezier_points[1].co.x = 200
    watch.refresh(scene)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert max(vertex.co.x for vertex in surface.data.vertices) == pytest.approx(200)
    assert surface.data.materials[0] == mine
    assert not surface.data.validate()
    assert all(face.normal.z > -0.01 for face in surface.data.polygons)


def test_an_import_gives_editable_roads(scene, tmp_path):
    (path := tmp_path / "town.osm").write_text(CROSS_MAP, encoding="utf-8")
    bpy.ops.throng.import_map(filepath=str(path), drive_side="left")
    streets = read_streets(scene)
    assert scene.objects["Straße 路"].type == "CURVE"
    assert streets.drive_side == "left"
    assert set(streets.roads) == set(imported(CROSS_MAP, drive_side="left").streets.roads)


def test_bad_roads_and_maps_change_nothing(scene, tmp_path):
    bpy.ops.curve.primitive_bezier_curve_add()
    bpy.context.object.scale = (0, 0, 0)
    bpy.context.view_layer.update()
    (tmp_path / "cut.osm").write_text(CROSS_MAP[:400], encoding="utf-8")
    before = census()
    with pytest.raises(RuntimeError, match="zero length"):
        bpy.ops.throng.make_road()
    with pytest.raises(RuntimeError, match="cut off"):
        bpy.ops.throng.import_map(filepath=str(tmp_path / "cut.osm"))
    assert census() == before


def test_the_cross_section_can_be_edited(scene):
    bpy.ops.throng.add_road()
    settings = bpy.context.object.throng_road
    settings.lanes_forward, settings.lane_width = 2, 3.0
    bpy.ops.throng.edit_strips(action="ADD", kind="cycle")
    bpy.ops.throng.edit_strips(action="ADD", kind="bus")
    bpy.ops.throng.edit_strips(action="UP")
    settings.lanes_backward = 0
    strips = [(strip.kind, strip.width) for strip in read_streets(scene).roads[0].strips]
    assert strips == [("pavement", 2), ("bus", 3.25), ("cycle", 1.5), ("driving", 3), ("driving", 3), ("pavement", 2)]
    settings.lanes_forward, settings.active_strip = 0, 1
    with pytest.raises(RuntimeError, match="needs a driving or bus lane"):
        bpy.ops.throng.edit_strips(action="REMOVE")


def test_a_road_can_be_draped_on_a_mesh(scene):
    bpy.ops.throng.add_road()
    bpy.ops.mesh.primitive_plane_add(size=2, location=(0, 0, 9), rotation=(0, -0.1, 0))
    bpy.context.object.scale = (100, 100, 1)
    scene.objects["Road"].select_set(True)
    bpy.ops.throng.drape_roads()
    points = np.array(read_streets(scene).roads[0].points)
    assert points[:, 2] == pytest.approx(9.05 + np.tan(0.1) * points[:, 0], abs=0.05)
    assert scene.objects["Road"].data.splines[0].bezier_points[0].co.z == 0


def test_flat_faces_become_buildings(scene):
    bpy.ops.throng.add_road()
    bpy.ops.mesh.primitive_plane_add(size=12, location=(0, -16, 0))
    bpy.ops.throng.make_buildings()
    solid = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert max(vertex.co.z for vertex in solid.data.vertices) == pytest.approx(9)
    assert len(read_streets(scene).buildings) == 1
    assert "Throng Path" in scene.throng.surface.data.materials
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(RuntimeError, match="must lie flat"):
        bpy.ops.throng.make_buildings()
