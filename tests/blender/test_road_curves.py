import bpy
import numpy as np
import pytest

from blender_support import census
from support import CROSS_MAP
from throng.blender import watch
from throng.blender.roads.curves import new_road, read_streets
from throng.engine.maps.osm import read_osm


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
    curve = new_road(scene.collection, "Two", [(0, 0, 0), (50, 20, 0), (100, 0, 0)], smooth=True).data
    spline = curve.splines.new("POLY")
    spline.points.add(1)
    spline.points[0].co, spline.points[1].co = (50, -40, 0, 1), (50, 60, 0, 1)
    ends = [(road.points[0], road.points[-1]) for road in read_streets(scene).roads]
    assert ends == [([0, 0, 0], [100, 0, 0]), ([50, -40, 0], [50, 60, 0])]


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
    assert all(face.normal.z > 0.99 for face in surface.data.polygons)


def test_an_import_gives_editable_roads(scene, tmp_path):
    (path := tmp_path / "town.osm").write_text(CROSS_MAP, encoding="utf-8")
    bpy.ops.throng.import_map(filepath=str(path), drive_side="left")
    streets = read_streets(scene)
    assert scene.objects["Straße 路"].type == "CURVE"
    assert streets.drive_side == "left"
    assert [road.points for road in streets.roads] == sorted(road.points for road in read_osm(path))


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
