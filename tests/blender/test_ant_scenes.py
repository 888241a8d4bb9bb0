"""Ants, as a user makes them."""

import csv
import shutil

import bpy
import numpy as np
import OpenEXR
import pytest
from mathutils import Vector

from blender_support import census, drawn, go_to, in_blender, key, pixels, played, stored
from throng.blender import staging, watch
from throng.blender.colonies.scents import sliders
from throng.blender.materials import shader_nodes
from throng.blender.playback.inputs import set_input
from throng.blender.playback.modifier import baked_file, find_modifier, frames_folder
from throng.blender.ui import select_only


@pytest.fixture
def ants(scene):
    """With their food near, for 20 s."""
    bpy.ops.throng.add_population(system="colonies")
    scene.objects["Food"].location, scene.objects["Nest"].throng_ants.ants, scene.frame_end = (0, 0, 0), 150, 480
    return scene.objects["Ants"]


def matrices(frame, name):
    return np.array([matrix for own, matrix in drawn(frame) if own == name]).reshape(-1, 4, 4)


def test_ants_are_added_to_the_selected_mesh_and_bake_at_once(scene):
    scene.throng.warm_up = 30
    bpy.ops.mesh.primitive_uv_sphere_add(radius=10, location=(50, 0, 3), segments=128, ring_count=64)
    bpy.ops.throng.add_population(system="colonies")
    bpy.ops.throng.bake()
    shown = played(48, "Ants")
    assert len(shown["agent"]) == 500
    offsets = shown["place"] - (50, 0, 3)
    assert np.linalg.norm(offsets, axis=1) == pytest.approx(10, abs=0.01)
    assert shown["matrix"][:, :3, 2] / 0.1 == pytest.approx(offsets / 10, abs=0.05)


def test_they_walk_on_the_ground_as_a_render_subdivides_it(scene):
    bpy.ops.mesh.primitive_cube_add()
    subdivision = bpy.context.object.modifiers.new("Subdivision", "SUBSURF")
    subdivision.render_levels, ground, scene.frame_end = 4, bpy.context.object, 24
    bpy.ops.throng.add_population(system="colonies")
    bpy.ops.throng.bake()
    assert (subdivision.levels, watch.changed_since_bake(scene)) == (1, False)
    walking, subdivision.levels = played(24, "Ants")["place"], 4
    rendered = ground.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert max(np.linalg.norm(rendered.closest_point_on_mesh(own)[1] - own) for own in map(Vector, walking)) < 0.002


@pytest.mark.long
def test_cargo_shows_and_the_pile_shrinks_until_it_is_gone(scene, ants):
    scene.objects["Food"].throng_ants.crumbs = 25
    bpy.ops.throng.bake()
    for frame in (1, 150, 200):
        assert len(matrices(frame, "Throng Crumb")) == stored(frame, "Ants")["carrying"].sum() >= (frame > 1)
    sizes = [matrices(frame, "Throng Food Heap")[:, 0, 0].sum() for frame in range(1, 481, 7)]
    assert (sizes[0], sizes[-1], len(set(sizes)) > 5) == (pytest.approx(0.05), 0, True)
    assert sizes == sorted(sizes, reverse=True)
    assert matrices(480, "Throng Nest")[:, :3, 3] == pytest.approx(np.array([(-0.2, -0.1, 0)]), abs=1e-5)


def test_own_food_drops_in_and_shrinks_on_its_base(scene, ants):
    bpy.data.objects.remove(scene.objects["Food"])
    bpy.ops.mesh.primitive_cube_add(size=0.1, rotation=(0, 0, 1))
    cube = bpy.context.object
    cube.throng_ants.role, cube.throng_ants.crumbs = "food", 50
    key(cube, "location", (1, (0, 0, 1)), (100, (0, 0, 1)), (124, (0, 0, 0.05)))
    bpy.ops.throng.bake()
    assert (cube.hide_render, stored(110, "Ants")["carrying"].any()) == (True, False)
    (high,), (eaten,) = matrices(50, "Cube"), matrices(400, "Cube")
    go_to(50)
    assert high == pytest.approx(np.array(cube.matrix_world), abs=1e-5)
    assert (0.2 < eaten[2, 2] < 0.9, eaten[2, 3]) == (True, pytest.approx(0.05 * eaten[2, 2], abs=1e-5))
    cube.throng_ants.role = "none"
    assert not cube.hide_render


def test_an_obstacle_counts_while_it_is_keyed_to_render(scene, ants):
    bpy.ops.mesh.primitive_cube_add(location=(-0.02, 0, 0), scale=(0.01, 2, 0.1))
    bpy.context.object.throng_ants.role = "obstacle"
    key(bpy.context.object, "hide_render", (1, False), (240, True))
    bpy.ops.throng.bake()
    assert stored(239, "Ants")["x"].max() < -0.03 < 0.1 < stored(480, "Ants")["x"].max()


def feet(frame):
    names = [f"Throng Ant Leg {number}{side}" for number in (1, 2, 3) for side in "LR"]
    tips = {name: min(bpy.data.meshes[name].vertices, key=lambda vertex: vertex.co.z).co.to_4d() for name in names}
    return np.array([sorted((matrix @ tips[name])[:3].tolist() for matrix in matrices(frame, name)) for name in names])


def test_legs_go_in_two_tripods_and_keyframes_match(scene, ants):
    scene.objects["Nest"].throng_ants.ants, scene.objects["Food"].location = 1, (-0.2, -0.1, 0)
    scene.objects["Food"].empty_display_size, ants.throng_colonies.wander, scene.frame_end = 0.3, 0, 96
    ants.throng_colonies.speed = 1
    ants.throng_colonies.workers = ants.throng_colonies.defenders = 0
    bpy.ops.throng.bake()
    steps = np.array([feet(frame)[:, 0] for frame in range(2, 26)])
    raised = steps[..., 2] > steps[..., 2].min(axis=0) + 1e-4
    assert {tuple(own) for own in raised.astype(int).tolist()} - {(0,) * 6} == {(1, 0, 0, 1, 1, 0), (0, 1, 1, 0, 0, 1)}
    slip, up = np.linalg.norm(np.diff(steps[:, 2, :2], axis=0), axis=1), raised[1:, 2] | raised[:-1, 2]
    assert np.median(slip[~up]) < 0.2 * np.median(slip[up])

    before = {name: matrices(90, name)[:, :3, 3] for name in ("Throng Ant Leg 2L", "Throng Crumb")}
    bpy.ops.throng.convert()
    go_to(90)
    for name, expected in before.items():
        shown = [
            obj.matrix_world.translation for obj in scene.objects if obj.data and obj.data.name == name and obj.scale.x
        ]
        assert np.reshape(shown, (-1, 3)) == pytest.approx(expected, abs=1e-5)


RENDER = """
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
bpy.context.scene.frame_set(101)
bpy.context.scene.render.filepath = sys.argv[2]
bpy.ops.render.render(write_still=True)
print("RESULT done")
"""


@pytest.mark.long
def test_a_user_s_shader_reads_the_scent_of_the_frame_that_plays_on_a_farm(scene, ants, tmp_path):
    """After Save As and a move, at triple speed, and with no add-on."""
    bpy.ops.throng.bake()
    modifier, made = find_modifier(ants), bpy.data.materials.new("Own")
    set_input(modifier, "Speed", 3.0)
    set_input(modifier, "Show Scents", False)
    nodes = shader_nodes(made)
    trail = nodes.add("ShaderNodeGroup", node_tree=bpy.data.node_groups["Throng Scents"]).outputs["Food"]
    nodes.add(
        "ShaderNodeOutputMaterial",
        {"Surface": nodes.out("ShaderNodeEmission", {"Color": (1, 1, 1, 1), "Strength": trail})},
    )
    ground = scene.objects["Ant Ground"]
    ground.data.materials[0], ants.hide_render = made, True
    staging.set_up_render(scene)
    staging.add_camera(scene, (0, 0, 3), (0, 0, 0), 50)
    scene.camera.data.type, scene.camera.data.ortho_scale, scene.cycles.use_denoising = "ORTHO", 2, False
    scene.render.resolution_x = scene.render.resolution_y = 200
    scene.render.image_settings.file_format, scene.cycles.filter_width = "OPEN_EXR", 0.01
    image = OpenEXR.File(f"{frames_folder(ants)}.fields/000101.exr").channels()["RGB"].pixels
    expected = np.split(image, 3)[2][::-1, :, 1][8:208, 5:205].astype(float)
    for axis in (0, 1):  # As cubic interpolation does.
        expected = (np.roll(expected, 1, axis) + 4 * expected + np.roll(expected, -1, axis)) / 6

    (tmp_path / "other").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "other" / "b.blend"))
    assert bpy.path.abspath(ants.throng_population.image.filepath).startswith(str(tmp_path / "other"))
    shutil.rmtree(tmp_path / "shot {1} é")
    shutil.move(tmp_path / "other", tmp_path / "farm")
    in_blender(RENDER, tmp_path / "farm" / "b.blend", tmp_path / "out.exr", profile=tmp_path / "bare")
    seen = pixels(tmp_path / "out.exr")[..., 0]
    assert seen.sum() == pytest.approx(expected.sum(), rel=0.002)
    assert np.corrcoef(seen.ravel(), expected.ravel())[0, 1] > 0.9999


def test_the_overlay_has_a_slider_for_each_channel_and_the_territories(scene, ants):
    scene.frame_end = 5
    bpy.ops.throng.bake()
    assert set(sliders(ants)) == {"home", "food", "repellent", "alarm", "lasting", "brief", "territories"}
    sliders(ants)["home"].default_value = 0.5
    bpy.ops.throng.bake()
    geometry = ants.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
    assert (len(geometry.mesh.polygons), geometry.mesh.materials[-1].name) == (2, "Throng Scents")
    assert (sliders(ants)["home"].default_value, watch.changed_since_bake(scene)) == (0.5, False)
    ants.throng_colonies.keep_scents = False
    bpy.ops.throng.bake()
    geometry = ants.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
    assert (geometry.mesh is None or not geometry.mesh.polygons, len(find_modifier(ants).node_warnings)) == (True, 0)


def test_a_second_nest_is_a_second_colony_in_the_statistics(scene, ants, tmp_path):
    scene.cursor.location, scene.frame_end = (0.5, 0.5, 0), 49
    bpy.ops.throng.add_ant_place(role="nest")
    bpy.ops.throng.bake()
    bpy.ops.throng.export_colony_statistics(filepath=str(tmp_path / "ants.csv"))
    with (tmp_path / "ants.csv").open(encoding="utf-8-sig") as file:
        assert [(row["colony"], row["size"]) for row in csv.DictReader(file)] == [("1", "150"), ("2", "500")] * 3
    assert "Colony 2" in baked_file(ants, "history.svg").read_text()


def test_a_nest_in_an_obstacle_and_a_huge_grid_are_named_and_the_last_bake_stays(scene, ants):
    scene.frame_end = 5
    bpy.ops.throng.bake()
    bpy.ops.mesh.primitive_cube_add(size=0.3, location=scene.objects["Nest"].location)
    bpy.context.object.throng_ants.role = "obstacle"
    before = census()
    with pytest.raises(RuntimeError, match='nest "Nest" is inside an obstacle'):
        bpy.ops.throng.bake()
    ants.throng_colonies.size = 1e-4
    with pytest.raises(RuntimeError, match="make the ants larger"):
        bpy.ops.throng.bake()
    assert (census(), len(played(5, "Ants")["agent"])) == (before, 150)


def _plank():
    bpy.ops.mesh.primitive_cube_add(rotation=(0, 0, 1.2), scale=(3, 0.2, 0.1))


@pytest.mark.long
@pytest.mark.parametrize(
    ("add", "top"),
    [(lambda: bpy.ops.mesh.primitive_torus_add(), 0.25), (_plank, 0.1), (lambda: bpy.ops.throng.add_passage(), 2.8)],
    ids=["ring", "plank", "passage"],
)
def test_the_first_nest_and_food_are_on_a_ground_that_does_not_fill_its_box(scene, add, top):
    add()
    bpy.ops.throng.add_population(system="colonies")
    nest, food, scene.frame_end = scene.objects["Nest"].location, scene.objects["Food"].location, 2
    assert ((nest.z, food.z), (nest - food).length > 0.5) == (pytest.approx((top, top), abs=0.05), True)
    bpy.ops.throng.bake()
    assert len(stored(2, "Ants")) == 500


@pytest.mark.long
def test_ants_added_to_a_carved_rock_keep_their_ground_when_its_passage_goes(scene):
    bpy.ops.throng.add_passage()
    select_only(bpy.context, scene.objects["Rock Carved"])
    bpy.ops.throng.add_population(system="colonies")
    bpy.data.objects.remove(scene.objects["Passage"])
    bpy.ops.throng.bake()
    assert stored(2, "Ants")["z"] == pytest.approx(8)


def test_a_pile_moves_in_every_frame_and_stands_upright_on_a_tilted_empty(scene, ants):
    food, scene.frame_end = scene.objects["Food"], 30
    food.rotation_euler.x, scene.objects["Nest"].rotation_euler.y = np.pi, np.pi / 2
    key(food, "location", (1, (0.3, 0, 0)), (49, (0.8, 0, 0)))
    bpy.ops.throng.bake()
    for frame in range(15, 31):
        (heap,), (mound,) = matrices(frame, "Throng Food Heap"), matrices(frame, "Throng Nest")
        assert heap[0, 3] == pytest.approx(food.location.x, abs=1e-3)
        assert (heap[2, 2], mound[2, 2]) == pytest.approx((0.05, 0.05))


def test_places_that_are_scaled_flat_still_count(scene, ants):
    bpy.ops.mesh.primitive_cube_add(location=(-0.02, 0, 0))
    wall, scene.objects["Nest"].scale.z, scene.frame_end = bpy.context.object, 0, 120
    wall.scale, wall.throng_ants.role = (0, 2, 0.1), "obstacle"
    bpy.ops.throng.bake()
    assert (len(stored(120, "Ants")), -0.1 < stored(120, "Ants")["x"].max() < -0.02) == (150, True)
