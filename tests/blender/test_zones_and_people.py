"""Zones and people, as a user makes them."""

import csv

import bpy
import numpy as np
import pytest

from blender_support import census, drawn, go_to, played, stored
from throng.blender import watch
from throng.blender.crowds.places import read_places
from throng.blender.roads.curves import read_roads
from throng.blender.timeline import Timeline


@pytest.fixture
def street(scene):
    bpy.ops.throng.add_road()
    bpy.ops.throng.add_population(system="traffic")
    scene.cursor.location = (10, -3, 0)
    return bpy.context.object


@pytest.fixture
def walkers(scene):
    """Six people cross a marked plane, from one empty to another."""
    bpy.ops.mesh.primitive_plane_add(size=30, location=(0, 0, 1))
    bpy.context.object.throng_role = "walkable"
    for role, x in (("source", -10), ("goal", 12)):
        bpy.ops.object.empty_add(radius=3, location=(x, 0, 1))
        bpy.context.object.throng_role = role
    bpy.ops.throng.add_population(system="crowds")
    people = scene.objects["People"]
    people.throng_crowds.count, people.throng_crowds.once, scene.frame_end = 6, True, 96
    assert bpy.ops.throng.bake() == {"FINISHED"}
    return people


@pytest.mark.parametrize("kind", ["bus_bay", "kerbside", "refuge", "custom", "scooter_box"])
def test_a_zone_is_painted_and_bakes_and_can_be_deleted(scene, street, kind):
    faces = len(scene.throng.surface.data.polygons)
    assert bpy.ops.throng.add_zone(kind=kind) == {"FINISHED"}
    (zone,) = read_roads(street)[0].zones
    assert (zone.forward, (zone.start + zone.end) / 2) == (True, pytest.approx(70, abs=0.5))
    assert len(scene.throng.surface.data.polygons) > faces
    assert bpy.ops.throng.bake() == {"FINISHED"}
    bpy.ops.throng.edit_zone(action="REMOVE")
    assert watch.changed_since_bake(scene)
    assert bpy.ops.throng.bake() == {"FINISHED"}


def test_deleting_a_zone_s_road_leaves_a_scene_that_bakes(scene, street):
    bpy.ops.throng.add_zone(kind="bus_bay")
    scene.cursor.location = (0, 50, 0)
    bpy.ops.throng.add_road()
    bpy.data.objects.remove(street)
    assert bpy.ops.throng.bake() == {"FINISHED"}


def test_an_overlapping_zone_is_refused_and_a_bad_edit_is_named(scene, street):
    bpy.ops.throng.add_zone(kind="custom")
    before = census()
    with pytest.raises(RuntimeError, match='"Zone" overlaps the zone "Zone 2"'):
        bpy.ops.throng.add_zone(kind="custom")
    assert (census(), len(street.throng_road.zones)) == (before, 1)
    street.throng_road.zones[0].rows = 22
    assert '"Zone" has 66 cells' in watch.status(scene).problem


def test_free_cells_start_where_the_grid_was(street):
    bpy.ops.throng.add_zone(kind="custom")
    grid = read_roads(street)[0].zones[0].cells()
    bpy.ops.throng.edit_zone(action="FREE")
    bpy.ops.throng.edit_zone(action="ADD_CELL")
    free = read_roads(street)[0].zones[0].offsets
    assert np.array(free[:-1]) == pytest.approx(np.array(grid), abs=1e-3)


def test_people_play_back_at_their_size_on_the_marked_mesh(walkers):
    shown, rows = played(60, "People"), stored(60, "People")
    assert shown["place"][:, 2] == pytest.approx(1 - rows["dip"], abs=1e-4)
    assert np.linalg.norm(shown["matrix"][:, :3, 0], axis=1) == pytest.approx(rows["size"], abs=1e-4)
    assert (rows["x"] > stored(1, "People")["x"] + 1).all()


def feet(frame):
    return np.array([(matrix @ (0, 0, -0.88, 1))[:3] for name, matrix in drawn(frame) if name == "Throng Leg"])


def test_a_planted_foot_does_not_skate(walkers):
    steps = np.array([feet(frame) for frame in range(60, 96)])
    planted = (steps[1:, :, 2] < 1.003) & (steps[:-1, :, 2] < 1.003)
    slip = np.linalg.norm(np.diff(steps, axis=0), axis=2) * 24
    assert 0.3 < planted.mean() < 0.6
    assert np.percentile(slip[planted], 80) < 0.1
    assert np.median(slip[~planted]) > 1.5


def test_keyframed_people_match_their_playback(scene, walkers):
    before = feet(70)
    bpy.ops.throng.convert()
    go_to(70)
    legs = [obj for obj in scene.objects if obj.type == "MESH" and obj.data.name == "Throng Leg"]
    after = np.array([(np.array(obj.matrix_world) @ (0, 0, -0.88, 1))[:3] for obj in legs])
    assert np.sort(after, axis=0) == pytest.approx(np.sort(before, axis=0), abs=1e-3)


def test_one_csv_has_every_population_s_results(scene, street, tmp_path):
    bpy.ops.throng.add_zone(kind="refuge")
    bpy.ops.throng.add_population(system="crowds")
    bpy.ops.throng.bake()
    bpy.ops.throng.export_results(filepath=str(tmp_path / "all.csv"))
    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        assert {row["type"] for row in csv.DictReader(file)} == {"lane", "map", "crossing", "zone"}


@pytest.fixture
def wall(scene):
    bpy.ops.throng.add_population(system="crowds")
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.throng_role = "obstacle"
    return bpy.context.object


def test_a_disabled_obstacle_keeps_its_modifiers(scene, wall):
    wall.modifiers.new("Array", "ARRAY").count = 4
    shown, wall.hide_viewport = read_places(Timeline(scene)), True
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    assert read_places(Timeline(bpy.context.scene)) == shown


def test_an_empty_curve_that_is_marked_for_people_is_named(scene, wall):
    scene.collection.objects.link(curve := bpy.data.objects.new("Fence", bpy.data.curves.new("Fence", "CURVE")))
    curve.throng_role = "obstacle"
    with pytest.raises(RuntimeError, match='"Fence" is marked for people, and has no faces'):
        bpy.ops.throng.bake()
