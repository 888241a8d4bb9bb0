"""Passages, as a user makes them, and what goes through them."""

import shutil

import bpy
import numpy as np
import pytest
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from blender_support import census
from carved_rocks import audit, carved_mesh, open_edges, rock_object
from networks import helix, passage, random_network, sheet
from samples.make import HERE
from support import assert_sound, frames_in, places, trails
from throng.blender import watch
from throng.blender.passages.carving import census_of, result_of
from throng.blender.passages.floors import rock_of
from throng.blender.passages.operators import new_passage
from throng.blender.passages.reading import read_carvings
from throng.blender.playback.modifier import frames_folder
from throng.blender.presets import build_preset
from throng.blender.roads.curves import read_roads
from throng.blender.ui import select_only
from throng.engine.errors import ThrongError
from throng.engine.passages.settings import VERSION, Carving, Passage
from throng.engine.presets import read_preset


def values(mesh, name):
    return np.array([item.value for item in mesh.attributes[name].data])


def baked_frames(scene, name, seconds, fps):
    own = scene.throng
    own.use_seconds, own.seconds, own.use_fps, own.fps = True, seconds, True, fps
    bpy.ops.throng.bake()
    return frames_in(frames_folder(scene.objects[name]))


def heights_over(mesh, points, lift):
    tree = BVHTree.FromPolygons([vertex.co for vertex in mesh.vertices], [face.vertices for face in mesh.polygons])
    return np.array([tree.ray_cast(point + (0, 0, lift), (0, 0, -1))[3] or np.inf for point in points]) - lift


def test_the_final_mesh_passes_the_audit(scene, device):
    rock = rock_object(sheet())
    found = audit(*carved_mesh(device, random_network(1, Passage.relief), rock, sheet()), rock.data)
    assert (found.holes, found.places > 500) == (0, True)
    assert max(found.intrusion, found.gap, 2 * found.ripple) < 0.02


def test_a_passage_carves_a_copy_follows_edits_and_gives_the_rock_back(scene):
    bpy.ops.mesh.primitive_cube_add(size=2, location=(30, 0, 5))
    rock = bpy.context.object
    rock.scale = (-10, 8, 6)
    rock.data.materials.append(bpy.data.materials.new("Own"))
    rock.modifiers.new("Finer", "SUBSURF").subdivision_type = "SIMPLE"
    bpy.ops.throng.add_passage()
    curve, mesh = bpy.context.object, result_of(rock).data
    assert (open_edges(mesh), len(rock.data.polygons), rock.hide_render) == (0, 6, True)
    floor, wall, mouth = (values(mesh, name) for name in ("floor", "wall", "mouth"))
    own = np.array([mesh.materials[face.material_index].name == "Own" for face in mesh.polygons])
    assert np.array_equal(own, floor + wall == 0)
    assert sum(len(face.vertices) == 4 for face, kept in zip(mesh.polygons, own, strict=True) if kept) >= 16
    assert [face.center.z for face, on in zip(mesh.polygons, floor, strict=True) if on] == pytest.approx(
        [3.8] * int(floor.sum()), abs=0.05
    )
    assert (mouth.max(), mouth[wall > 0].min(), mesh.uv_layers.keys()) == (1, 0, ["UVMap"])
    assert np.ptp([corner.uv.x for corner in mesh.uv_layers[0].data]) > 20

    curve.data.splines[0].bezier_points[3].radius, faces = 1.3, len(mesh.polygons)
    watch.refresh(scene)
    assert len(result_of(rock).data.polygons) > faces
    assert 0 < census_of(rock).rebuilt < 0.6 * census_of(rock).bricks
    bpy.data.objects.remove(curve)
    watch.refresh(scene)
    assert (list(scene.objects), rock.hide_render, rock.display_type) == ([rock], False, "TEXTURED")


@pytest.mark.parametrize("upside_down", [False, True])
def test_terrain_away_from_a_passage_keeps_its_faces(scene, upside_down):
    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=20, y_subdivisions=20, size=100, rotation=(np.pi * upside_down, 0, 0)
    )
    terrain = bpy.context.object
    curve = new_passage(scene.collection, "Ramp", np.array([(-20, 1, 1.2, 1), (15, 1, -7, 1)]))
    curve.select_set(True)
    bpy.ops.throng.make_passage()
    mesh = result_of(terrain).data
    far = [face for face in mesh.polygons if abs(face.center.y) > 6]
    assert [(len(face.vertices), round(face.area, 2), round(face.center.z, 3)) for face in far] == [(4, 25, 0)] * 360
    assert open_edges(mesh) == 80
    steps = heights_over(mesh, np.linspace((-21, 1, 0), (-19.9, 1, 0), 40), 1)
    assert np.abs(np.diff(steps)).max() < 0.03


@pytest.mark.parametrize("end", [4, 12], ids=["buried", "open"])
def test_the_walls_join_a_rock_that_has_its_own_attributes_and_no_material(scene, end):
    bpy.ops.mesh.primitive_cube_add(size=20)
    rock = bpy.context.object
    rock.data.attributes.new("age", "FLOAT", "FACE").data.foreach_set("value", [7] * 6)
    rock.data.attributes.new("floor", "INT", "POINT")
    others = [("INT8", "EDGE"), ("BOOLEAN", "POINT"), ("BYTE_COLOR", "CORNER"), ("INT32_2D", "FACE")]
    for kind, domain in [*others, ("FLOAT4X4", "POINT"), ("QUATERNION", "POINT"), ("STRING", "FACE")]:
        rock.data.attributes.new(kind, kind, domain)
    rock.data.attributes["INT8"].data.foreach_set("value", [3] * 12)
    rock.vertex_groups.new().add(range(8), 0.5, "REPLACE")
    rock.data.normals_split_custom_set([corner.normal.copy() for corner in rock.data.loops])
    new_passage(scene.collection, "Way", np.array([(-4, 0, 0, 1), (end, 0, 0, 1)])).select_set(True)
    bpy.ops.throng.make_passage()
    mesh = result_of(rock).data
    carved = values(mesh, "floor") + values(mesh, "wall") == 1
    assert (open_edges(mesh), mesh.validate(), carved.sum() > 1000) == (0, False, True)
    assert len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons) == (4 if end == 4 else 2)
    assert np.array_equal(values(mesh, "age"), 7 * ~carved)
    marked = [edge for edge, value in zip(mesh.edges, values(mesh, "INT8"), strict=True) if value]
    assert [[abs(mesh.vertices[end].co.y) for end in edge.vertices] for edge in marked] == [[10, 10]] * 12
    assert (values(mesh, "BOOLEAN").any(), any(edge.use_edge_sharp for edge in mesh.edges)) == (False, end > 10)
    assert [face.use_smooth for face in mesh.polygons] == carved.tolist()
    assert {mesh.materials[face.material_index].name for face in mesh.polygons} == {"Throng Rock"}
    floor = [face for face, on in zip(mesh.polygons, values(mesh, "floor"), strict=True) if on]
    assert min(face.normal.z for face in floor) > 0.7
    assert not any(mesh.vertices[face.vertices[0]].groups for face in floor if face.center.x < 4)
    assert min(face.normal.dot(mesh.corner_normals[face.loop_start].vector) for face in floor) > 0.3
    corners = [corner for face in floor for corner in face.loop_indices]
    plan = np.array([mesh.vertices[mesh.loops[own].vertex_index].co.xy for own in corners])
    assert np.array([mesh.uv_layers[0].data[own].uv for own in corners]) == pytest.approx(plan, abs=1e-4)


def test_a_copy_from_an_earlier_evaluator_stands_until_it_is_edited(tmp_path):
    shutil.unpack_archive(HERE / "1.0.zip", tmp_path)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    rock = bpy.data.objects["Rock"]
    bpy.ops.throng.carve()
    assert census_of(rock).version == 1
    bpy.data.objects["Cave"].throng_passage.radius *= 0.9
    bpy.ops.throng.carve()
    assert census_of(rock).version == VERSION > 1


def test_faults_are_named_and_a_steep_floor_is_shown(scene):
    bpy.ops.throng.add_passage()
    curve, rock = bpy.context.object, scene.objects["Rock"]
    assert (len(rock.data.vertices), open_edges(result_of(rock).data)) == (24, 0)  # Its faces are not joined.
    curve.data.splines[0].bezier_points[1].co.z += 5
    watch.refresh(scene)
    assert ("has a grade of" in census_of(rock).notes[0], rock.throng_rock.steep.hide_render) == (True, True)
    curve.location.z += 50
    watch.refresh(scene)
    assert '"Passage" misses the rock.' in census_of(rock).notes

    def refused(cause):
        before = census()
        with pytest.raises(RuntimeError, match=cause):
            bpy.ops.throng.carve()
        assert census() == before

    rock.throng_rock.voxel = 0.005
    refused("raise the voxel size")
    rock.throng_rock.voxel, curve.throng_passage.radius = 0.25, 0
    refused("a radius of 0 m")
    rock.data.polygons[0].flip()
    rock.data.update()
    refused("faces that look both ways")
    curve.data.splines.new("POLY")
    refused("at least two points")


@pytest.mark.long
def test_people_are_all_along_the_cave_and_climb_its_coil(scene):
    build_preset(scene, read_preset("cave"))
    frames, rock = baked_frames(scene, "People", 90, 2), scene.objects["Hill"]
    assert (census_of(rock).notes, open_edges(result_of(rock).data)) == ([], open_edges(rock.data))
    first, rows = frames[0], np.concatenate(frames)
    assert (first["x"].min() < -40, first["x"].max() > 20, np.ptp(first["z"]) > 10) == (True, True, True)
    assert sum(np.ptp(own["z"]) > 5 for own in trails(frames)) > 10
    assert np.abs(np.percentile(heights_over(result_of(rock).data, places(rows[::7]), 0.6), [1, 99])).max() < 0.05
    assert max(np.abs(np.diff(own["z"])).max() for own in trails(frames)) < 0.45
    assert min(np.linalg.norm(np.diff(places(own), axis=0), axis=1).sum() for own in trails(frames)) > 40


@pytest.fixture
def coil(scene):
    """Two turns down from a block's top, the second under the first."""
    bpy.ops.mesh.primitive_cube_add(size=30, location=(0, 0, -15))
    points = np.vstack([(4.5, -7, 0.72), helix(np.array([0, 0, 0.3]), 4.5, 3.6, 2)[::2]])
    curve = new_passage(scene.collection, "Coil", np.pad(points, ((0, 0), (0, 1)), constant_values=0.6))
    curve.select_set(True)
    bpy.ops.throng.make_passage()
    return scene.objects["Cube"]


def test_people_go_from_the_ground_outside_to_a_goal_on_the_lowest_storey(scene, coil):
    coil.throng_role = "walkable"
    for role, place, radius in (("source", (-9, -10, 0), 3), ("goal", (4.4, -1, -7.4), 1)):
        bpy.ops.object.empty_add(radius=radius, location=place)
        bpy.context.object.throng_role = role
    bpy.ops.throng.add_population(system="crowds")
    scene.objects["People"].throng_crowds.count, scene.objects["People"].throng_crowds.once = 12, True
    frames = baked_frames(scene, "People", 110, 2)
    assert (len(frames[0]), len(frames[-1])) == (12, 0)
    assert max(own["z"][-1] for own in trails(frames)) < -7


def test_people_turn_into_a_narrower_branch(scene):
    bpy.ops.mesh.primitive_cube_add(size=40)
    for points in ([(-15, 0, 0, 1), (0, 0, 0, 1), (15, 0, 0, 1)], [(0, 0, 0, 0.6), (0, 14, 0, 0.6)]):
        (curve := new_passage(scene.collection, "Way", np.array(points))).select_set(True)
    bpy.ops.throng.make_passage()
    curve.throng_role = "walkable"
    for role, place in (("source", (-14, 0, -1.2)), ("goal", (0, 13, -0.7))):
        bpy.ops.object.empty_add(radius=1, location=place)
        bpy.context.object.throng_role = role
    bpy.ops.throng.add_population(system="crowds")
    scene.objects["People"].throng_crowds.count, scene.objects["People"].throng_crowds.once = 3, True
    assert [own["y"][-1] > 10 for own in trails(baked_frames(scene, "People", 45, 1))] == [True] * 3


def test_ants_forage_between_storeys(scene, coil):
    scene.objects["Coil"].throng_ants.role = "ground"
    for role, place in (("nest", (-4.5, 0, -2.2)), ("food", (-4.5, 0, -5.8))):
        bpy.ops.object.empty_add(radius=0.8, location=place)
        bpy.context.object.throng_ants.role = role
    bpy.ops.throng.add_population(system="colonies")
    scene.objects["Ants"].throng_colonies.size, scene.objects["Ants"].throng_colonies.keep_scents = 0.2, False
    frames = baked_frames(scene, "Ants", 200, 1)
    rows = np.concatenate(frames)
    assert np.abs(np.percentile(heights_over(result_of(coil).data, places(rows[::40]), 0.6), [1, 99])).max() < 0.05
    drops = np.concatenate([own["z"][1:][np.diff(own["carrying"]) == -1] for own in trails(frames)])
    assert (min(len(drops), 100), np.abs(drops + 2.2).max() < 0.4) == (100, True)
    assert max(np.linalg.norm(np.diff(places(own), axis=0), axis=1).max() for own in trails(frames)) < 1.1


def test_traffic_has_room_all_through_its_tunnel(scene):
    build_preset(scene, read_preset("mountain-tunnel"))
    frames, mesh = baked_frames(scene, "Traffic", 20, 5), result_of(scene.objects["Mountain"]).data
    assert_sound(frames, 5)
    tree = BVHTree.FromPolygons([vertex.co for vertex in mesh.vertices], [face.vertices for face in mesh.polygons])
    inside = places(np.concatenate([rows[np.abs(rows["x"]) < 40] for rows in frames]))
    roofs = [tree.ray_cast(point, (0, 0, 1)) for point in inside]
    assert all(normal.z < 0 and 4.2 < distance < 8 for _, normal, _, distance in roofs)
    assert len(roofs) > 100
    assert heights_over(mesh, inside, 1) == pytest.approx(0.12, abs=0.01)


@pytest.mark.long
def test_a_map_s_tunnels_have_headroom(scene, shared):
    files = {"filepath": str(shared / "maps" / "monaco.osm"), "elevation": str(shared / "maps" / "N43E007.hgt.zip")}
    bpy.ops.throng.import_map(**files, use_crop=True, crop=(7.415, 43.729, 7.426, 43.739))
    tree = BVHTree.FromObject(result_of(scene.throng.terrain), bpy.context.evaluated_depsgraph_get())
    lines = [np.array(read_roads(obj)[0].points) for obj in scene.objects if obj.throng_passage.is_passage]
    hits = [tree.ray_cast(point + (0, 0, 0.3), (0, 0, 1)) for point in np.vstack(lines)]
    roofs = [(normal.z, distance) for _, normal, _, distance in hits if normal]
    assert len(roofs) > 50
    assert not any("misses" in note for note in census_of(scene.throng.terrain).notes)
    assert all(up < 0 and distance > 3.8 for up, distance in roofs)


@pytest.fixture
def block(scene):
    """A cube of 12 m, with "Passage" through it."""
    bpy.ops.mesh.primitive_cube_add(size=12)
    bpy.ops.throng.add_passage()
    return scene.objects["Cube"]


def test_the_copy_follows_a_rock_that_is_in_edit_mode(scene, block):
    select_only(bpy.context, block)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.transform.resize(value=(1, 1, 2))
    watch.refresh(scene)
    assert (result_of(block).dimensions.z, open_edges(result_of(block).data)) == (24, 0)
    bpy.ops.mesh.delete()
    watch.refresh(scene)
    assert watch.status(scene).problem == 'The rock "Cube" has no faces.'


def own_faces(rock):
    mesh = result_of(rock).data
    return [
        face for face, on in zip(mesh.polygons, values(mesh, "floor") + values(mesh, "wall"), strict=True) if not on
    ]


def test_the_copy_follows_the_rock_s_materials_shading_and_uvs(scene, block):
    def paints():
        watch.refresh(scene)
        return {result_of(block).data.materials[face.material_index].name for face in own_faces(block)}

    scene.objects["Passage"].throng_passage.carries = False
    assert paints() == {"Throng Rock"}
    for name in "AB":
        block.data.materials.append(bpy.data.materials.new(name))
    assert paints() == {"A"}
    block.data.polygons[5].material_index = 1
    block.data.update()
    assert paints() == {"A", "B"}
    block.material_slots[0].link = "OBJECT"
    block.material_slots[0].material = bpy.data.materials.new("C")
    assert paints() == {"C", "B"}
    block.data.shade_smooth()
    block.data.uv_layers.new(name="Second")
    watch.refresh(scene)
    mesh = result_of(block).data
    assert ("Second" in mesh.uv_layers, all(face.use_smooth for face in own_faces(block))) == (True, True)
    select_only(bpy.context, block)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    bpy.ops.object.mode_set(mode="OBJECT")
    watch.refresh(scene)
    assert result_of(block).data == mesh


def middle_of(obj):
    bpy.context.view_layer.update()
    return np.mean([obj.matrix_world @ Vector(corner) for corner in obj.bound_box], axis=0)


def test_a_rock_moved_or_duplicated_with_its_copy_takes_it_along_once(scene, block):
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 40, 0))
    watch.refresh(scene)
    assert middle_of(result_of(block))[1] == pytest.approx(40)
    bpy.ops.object.duplicate()
    twins = bpy.context.selected_objects
    bpy.ops.object.empty_add(location=(0, 0, 0))
    for obj in twins:
        obj.parent = bpy.context.object
    bpy.context.object.location.y = 30
    bpy.context.view_layer.update()
    watch.refresh(scene)
    assert [middle_of(result_of(scene.objects[name]))[1] for name in ("Cube", "Cube.001")] == pytest.approx([40, 70])


def test_a_duplicate_of_the_copy_is_the_user_s_own(scene, block):
    select_only(bpy.context, result_of(block))
    bpy.ops.object.duplicate(linked=True)
    kept = bpy.context.object
    kept.name = "Kept"
    assert (rock_of(kept), rock_of(result_of(block))) == (None, block)
    bpy.data.objects.remove(scene.objects["Passage"])
    watch.refresh(scene)
    assert (set(scene.objects.keys()), len(kept.data.polygons) > 1000) == ({"Cube", "Kept"}, True)


def test_a_deleted_copy_comes_back_as_it_was_and_no_red_lines_are_stranded(scene, block):
    scene.objects["Passage"].data.splines[0].bezier_points[1].co.z += 3
    watch.refresh(scene)
    result_of(block).throng_role, names = "walkable", set(scene.objects.keys())
    select_only(bpy.context, result_of(block))
    bpy.ops.object.delete()
    watch.refresh(scene)
    assert (set(scene.objects.keys()), result_of(block).throng_role) == (names, "walkable")
    assert "Cube Too Steep" in names
    select_only(bpy.context, block)
    scene.objects["Passage"].select_set(True)
    bpy.ops.object.delete()
    watch.refresh(scene)
    assert scene.objects.keys() == ["Cube Carved"]


def routes_through(rock):
    bpy.context.view_layer.update()
    return [np.reshape(own.points, (-1, 4)) for own in read_carvings(bpy.context.scene)[rock].passages]


@pytest.mark.parametrize(("x", "cause"), [(1e6, "km long"), (np.nan, "not a number")])
def test_a_stray_point_is_named_before_its_curve_is_divided(scene, block, x, cause):
    scene.objects["Passage"].data.splines[0].bezier_points[1].co.x = x
    with pytest.raises(ThrongError, match=cause):
        routes_through(block)


def test_each_point_keeps_its_radius_beside_a_straight_span(scene, block):
    points = scene.objects["Passage"].data.splines[0].bezier_points
    points[0].handle_right_type = points[1].handle_left_type = "VECTOR"
    points[2].radius = 1.5
    (route,) = routes_through(block)
    assert route[route[:, 3].argmax()] == pytest.approx([*points[2].co, 3], abs=1e-3)


def test_a_passage_goes_where_its_modifiers_put_it(scene, block):
    curve = scene.objects["Passage"]
    curve.location.y, curve.data.splines[0].bezier_points[3].radius = 3, 0.5
    mirror = curve.modifiers.new("Mirror", "MIRROR")
    mirror.mirror_object, mirror.use_axis = block, (False, True, False)
    south, north = routes_through(block)
    assert south == pytest.approx(north * (1, -1, 1, 1), abs=2e-3)
    assert north[[0, -1]] == pytest.approx(np.array([(-7, 3, 0, 2), (7, 3, 0, 1)]))


def test_a_rock_joined_from_overlapping_pieces_gets_one_wall(scene):
    bpy.ops.mesh.primitive_cube_add(size=12)
    bpy.ops.mesh.primitive_ico_sphere_add(radius=5, location=(5, 0, 0.5))
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.join()
    bpy.ops.throng.add_passage()
    assert open_edges(result_of(scene.objects["Icosphere"]).data) == 0


@pytest.fixture
def burrow(scene):
    """A metre of soil, with a passage of an ant's size through it half a metre down."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, -0.5))
    soil = bpy.context.object
    own = new_passage(scene.collection, "Burrow", np.array([(-0.6, 0, -0.5, 1), (0.6, 0, -0.5, 1)])).throng_passage
    own.rock, own.radius, own.capsule_radius, own.capsule_half, own.relief = soil, 0.08, 0.05, 0, 0
    own.carries, soil.throng_rock.voxel = False, 0.02
    bpy.ops.throng.carve()
    return soil


def test_a_narrow_passage_right_through_a_small_rock_does_not_miss_it(burrow):
    assert census_of(burrow).notes == []


def test_a_solid_with_a_hole_near_its_top_is_not_turned_inside_out(scene):
    bpy.ops.mesh.primitive_monkey_add(size=20, rotation=(np.pi, 0, 0))  # Its eye sockets are open.
    rock = bpy.context.object
    bpy.ops.throng.add_passage()
    bpy.context.object.location.z = -2.5
    bpy.ops.throng.carve()
    assert open_edges(result_of(rock).data) == open_edges(rock.data)
    assert max(own_faces(rock), key=lambda face: face.center.z).normal.z > 0


def test_ants_stay_in_a_burrow_that_is_less_than_a_person_s_height_under_the_ground(scene, burrow):
    burrow.throng_ants.role = "ground"
    bpy.ops.throng.add_population(system="colonies")
    scene.objects["Ants"].throng_colonies.size = 0.01
    scene.objects["Nest"].location, scene.objects["Food"].location = (-0.1, 0, -0.54), (0.1, 0, -0.54)
    rows = np.concatenate(baked_frames(scene, "Ants", 10, 1))
    assert (rows["z"], rows["carrying"].any()) == (pytest.approx(-0.548, abs=0.01), True)


def test_a_sheet_far_from_the_world_s_origin_gets_no_holes(scene, device):
    far = np.array([50_000, -35_000, 1000])
    rock = rock_object(triangles := sheet(70, 14) / 3 + far)
    way = passage(far + [(-20, 0, 1.5), (-6, 0, 3)], 2.0)
    assert open_edges(carved_mesh(device, Carving((way,)), rock, triangles)[1]) == open_edges(rock.data)
