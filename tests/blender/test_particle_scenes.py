"""Particles, as a user makes them."""

import bpy
import numpy as np
import pytest

from blender_support import census, drawn, go_to, in_blender, key, pixels, stored
from support import places
from throng.blender import staging, watch
from throng.blender.cli.rendering import render_still
from throng.blender.particles.properties import FORCES
from throng.blender.playback.inputs import set_input
from throng.blender.playback.modifier import find_modifier


def add_cluster(**settings):
    before = set(bpy.data.objects)
    bpy.ops.throng.add_population(system="particles")
    (population,) = (obj for obj in set(bpy.data.objects) - before if obj.throng_population.system)
    for name, value in {"count": 200, "random_speed": 0, **settings}.items():
        setattr(population.throng_particles, name, value)
    return population


def shown(frame, name="Particles"):
    go_to(frame)
    return bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()


def values(points, name, field="value"):
    return np.array([getattr(item, field) for item in points.attributes[name].data])


def test_a_new_population_bakes_at_once_and_plays_as_points(scene):
    scene.throng.warm_up, scene.cursor.location = 30, (0, 0, 7)
    bpy.ops.throng.add_population(system="particles")
    bpy.ops.throng.bake()
    assert np.linalg.norm(places(stored(1, "Particles")) - (0, 0, 7), axis=1).max() <= 1
    set_input(find_modifier(scene.objects["Particles"]), "Speed", 0.5)
    geometry, rows = shown(20), stored(10, "Particles")
    points, velocity = geometry.pointcloud, np.column_stack([rows[f"v{axis}"] for axis in "xyz"])
    assert values(points, "position", "vector") == pytest.approx(places(rows) + velocity / 48, abs=1e-5)
    assert values(points, "velocity", "vector") == pytest.approx(velocity / 2, abs=1e-5)
    assert values(points, "radius") == pytest.approx(0.02)
    assert all(np.array_equal(values(points, name), rows[name]) for name in ("root", "cluster", "mass", "r"))
    assert not values(shown(500).pointcloud, "velocity", "vector").any()


@pytest.mark.long
@pytest.mark.parametrize("kind", [item[0] for item in FORCES[1:]])
def test_each_force_does_something_as_it_is_added(scene, kind):
    add_cluster(count=2000, random_speed=0.5)
    scene.frame_end = 12
    bpy.ops.throng.bake()
    before = places(stored(12, "Particles"))
    bpy.ops.object.text_add()
    bpy.ops.throng.add_force(kind=kind)
    assert watch.changed_since_bake(scene)
    bpy.ops.throng.bake()
    assert 0.005 < np.linalg.norm(places(stored(12, "Particles")) - before, axis=1).mean() < 2


@pytest.mark.parametrize("domain", ["group", "POINT", "FACE", "CORNER"])
def test_weights_come_from_a_group_or_an_attribute_under_modifiers(scene, domain):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=4, location=(10, 0, 0))
    obj, mesh = bpy.context.object, bpy.context.object.data
    east = [vertex.co.x > 0.1 for vertex in mesh.vertices]
    if domain == "group":
        obj.vertex_groups.new(name="Öst").add(np.flatnonzero(east).tolist(), 1, "REPLACE")
    elif domain == "CORNER":
        colours = mesh.color_attributes.new("Öst", "BYTE_COLOR", domain).data
        colours.foreach_set("color", np.repeat([east[loop.vertex_index] for loop in mesh.loops], 4).astype(np.float32))
    else:
        own = east if domain == "POINT" else [face.center.x > 0 for face in mesh.polygons]
        mesh.attributes.new("Öst", "BOOLEAN", domain).data.foreach_set("value", own)
    obj.modifiers.new("Copies", "ARRAY").relative_offset_displace = (0, 1, 0)
    add_cluster(weights="Öst")
    bpy.ops.throng.bake()
    rows = stored(1, "Particles")
    assert 10 <= rows["x"].min() < 10.3
    assert rows["y"].max() > 2.5


def test_a_curve_emits_along_itself_and_text_from_its_letters(scene):
    bpy.ops.curve.primitive_bezier_circle_add(radius=3)
    add_cluster()
    bpy.ops.object.text_add(location=(0, 0, 5))
    bpy.context.object.data.body, bpy.context.object.data.extrude = "I", 0.5
    letter = add_cluster(source="VOLUME")
    bpy.ops.throng.bake()
    assert np.linalg.norm(places(stored(1, "Particles")), axis=1) == pytest.approx(3, abs=0.02)
    rows = stored(1, letter.name)
    assert (np.ptp(rows["x"]) < 0.2, np.ptp(rows["z"]), set(rows["cluster"])) == (True, pytest.approx(1, abs=0.05), {1})


@pytest.mark.parametrize("hidden", [False, True])
def test_keyframes_parents_and_drivers_reach_the_bake_and_the_scene_is_left_as_it_was(scene, hidden):
    population = add_cluster(count=0)
    own, carrier = population.throng_particles, bpy.data.objects.new("Carrier", None)
    scene.collection.objects.link(carrier)
    own.emitter.parent, own.emitter.empty_display_size, own.emitter.hide_viewport = carrier, 0.001, hidden
    carrier.driver_add("location", 0).driver.expression = "frame / 2"
    key(own, "rate", (12, 0), (13, 240))
    key(scene.throng_particles, "mode", (1, "OFF"), (37, "PERMANENT"))
    scene.frame_set(20)
    before = census()[0]
    bpy.ops.throng.bake()
    assert (scene.frame_current, own.emitter.hide_viewport, census()[0][3]) == (20, hidden, before[3])
    rows = stored(36, "Particles")
    assert (len(stored(12, "Particles")), rows["x"].min(), rows["x"].max()) == pytest.approx((0, 6.3, 18.1), abs=0.2)
    assert rows["mass"].max() < 2 < stored(37, "Particles")["mass"].max()
    scene.frame_set(40)
    watch.refresh(scene)
    assert not watch.changed_since_bake(scene)
    key(own, "rate", (30, 100))
    watch.refresh(scene)
    assert watch.changed_since_bake(scene)


def test_a_deforming_emitter_is_taken_at_the_first_frame_whichever_is_current(scene):
    bpy.ops.mesh.primitive_plane_add()
    lift = bpy.context.object.modifiers.new("Lift", "DISPLACE")
    key(lift, "strength", (1, 2), (40, 20))
    add_cluster()
    scene.frame_set(30)
    bpy.ops.throng.bake()
    scene.frame_set(10)
    watch.refresh(scene)
    assert (set(stored(1, "Particles")["z"]), watch.changed_since_bake(scene)) == ({1}, False)


def test_a_collider_in_an_excluded_collection_still_stops_them_after_a_reload(scene):
    add_cluster()
    bpy.ops.throng.add_force(kind="GRAVITY")
    bpy.ops.mesh.primitive_plane_add(size=9, location=(0, 0, -2))
    floor, aside = bpy.context.object, bpy.data.collections.new("Aside")
    floor.throng_collider.enabled, floor.throng_collider.bounce = True, 0
    scene.collection.children.link(aside)
    aside.objects.link(floor)
    scene.collection.objects.unlink(floor)
    bpy.context.view_layer.layer_collection.children["Aside"].exclude = True
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    bpy.ops.throng.bake()
    assert stored(48, "Particles")["z"] == pytest.approx(-1.98, abs=1e-3)


def test_a_collider_and_a_force_that_are_scaled_flat_still_act(scene):
    add_cluster()
    bpy.ops.throng.add_force(kind="GRAVITY")
    bpy.context.object.scale.z = 0
    bpy.ops.mesh.primitive_plane_add(size=9, location=(0, 0, -2))
    floor = bpy.context.object
    floor.scale.z, floor.throng_collider.enabled, floor.throng_collider.bounce = 0, True, 0
    bpy.ops.throng.bake()
    assert stored(48, "Particles")["z"] == pytest.approx(-1.98, abs=1e-3)


def test_a_converted_particle_takes_its_new_cluster_s_own_model(scene):
    add_cluster(look="BIRDS", velocity=(0, 2, 0), count=5).throng_particles.order = 5
    bpy.ops.mesh.primitive_cube_add(size=6, location=(40, 0, 9))
    (models := bpy.data.collections.new("Models")).objects.link(bpy.context.object)
    bpy.context.object.select_set(False)
    winner = add_cluster(look="OWN", models=models, count=1, base_size=0.5, order=0)
    key(winner.throng_particles, "absorb_radius", (10, 0), (11, 9))
    space = scene.throng_particles
    space.mode, space.same_cluster, space.cross_cluster, space.transfer = "COSMETIC", False, True, True
    bpy.ops.throng.bake()
    birds = [matrix for name, matrix in drawn(5) if name == "Throng Bird"]
    assert np.array(birds)[:, :3, 0] == pytest.approx(np.tile((0, 0.02, 0), (5, 1)), abs=1e-6)
    cubes = np.array([matrix for name, matrix in drawn(20) if name == "Cube"])
    rows = np.concatenate([stored(20, name) for name in ("Particles", winner.name)])
    assert np.sort(cubes[:, :3, 3], axis=0) == pytest.approx(np.sort(places(rows), axis=0), abs=1e-4)
    assert np.linalg.norm(cubes[:, :3, 0], axis=1) * 6 == pytest.approx(1)


def test_bonds_are_shown_as_edges(scene):
    add_cluster(absorb_radius=0.2)
    scene.throng_particles.mode, scene.throng_particles.show_bonds = "BONDED", True
    bpy.ops.throng.bake()
    rows, geometry = stored(9, "Particles"), shown(9)
    held = rows[rows["root"] != rows["agent"]]
    ends = values(geometry.mesh, "position", "vector").reshape(-1, 3, 3).mean(axis=1)
    expected = np.concatenate([places(held), places(rows[held["root"]])])
    assert len(held) > 20
    assert np.sort(ends, axis=0) == pytest.approx(np.sort(expected, axis=0), abs=1e-4)


@pytest.mark.long
@pytest.mark.parametrize("look", ["POINTS", "BALLS", "keyframed"])
def test_a_snap_leaves_no_streak_and_real_motion_is_blurred(scene, tmp_path, look):
    """At frame 3 the particle at the right jumps to its root at the left. One above them flies past."""
    for x, z, speed in ((-3, 0, 0), (3, 0, 0), (-4, 3, 48)):
        scene.cursor.location = (x, 0, z)
        own = add_cluster(count=1, base_size=0.25, velocity=(speed, 0, 0), absorb_radius=0, colour=(1, 1, 1))
        own.throng_particles.look = "BALLS" if look == "BALLS" else "POINTS"
        own.throng_particles.emitter.empty_display_size = 0.001
    key(scene.objects["Particles"].throng_particles, "absorb_radius", (2.8, 0), (2.95, 6.1))
    scene.objects["Particles"].throng_particles.order, own.throng_particles.order = 1, -1
    scene.objects["Particles.001"].throng_particles.order = 2
    scene.throng_particles.mode, scene.throng_particles.cross_cluster, scene.frame_end = "COSMETIC", True, 5
    bpy.ops.throng.bake()
    assert [stored(frame, "Particles.001")["x"][0] for frame in (2, 3)] == pytest.approx([3, -3], abs=0.01)
    if look == "keyframed":
        bpy.ops.throng.convert()
    staging.set_up_render(scene)
    staging.add_backdrop(scene, (0, 0, 0), (0, 0, 0))
    staging.add_camera(scene, (0, -20, 0), (0, 0, 0), 50)
    scene.camera.data.type, scene.camera.data.ortho_scale, scene.cycles.samples = "ORTHO", 10, 32
    scene.render.resolution_x = scene.render.resolution_y = 100
    render_still(scene, tmp_path / "still.png", 3)
    lit = pixels(tmp_path / "still.png").max(axis=2) > 0.05
    assert lit[50, 18:22].all()
    assert not lit[40:60, 26:].any()
    assert lit[80].sum() >= 12


def test_keyframed_particles_grow_glow_and_vanish(scene):
    add_cluster(count=40, absorb_radius=0.2, random_speed=1)
    scene.throng_particles.mode = "PERMANENT"
    bpy.ops.throng.add_force(kind="ATTRACTOR")
    bpy.ops.throng.bake()
    bpy.ops.throng.convert()
    rows, geometry = stored(48, "Particles"), shown(48)
    objects = sorted(
        (obj for obj in scene.objects["Particles"].children if not obj.hide_render), key=lambda o: o["throng_agent"]
    )
    assert geometry.pointcloud is None or not geometry.pointcloud.points
    assert len(objects) == len(rows) < len(stored(1, "Particles"))
    keyed = np.array([(obj.scale.x, obj["heat"], obj["r"]) for obj in objects])
    assert keyed == pytest.approx(np.column_stack([rows["size"], rows["heat"], rows["r"]]))


def test_points_play_without_the_add_on(scene, tmp_path):
    add_cluster()
    bpy.ops.throng.bake()
    bpy.ops.wm.save_mainfile()
    code = """
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
geometry = bpy.data.objects["Particles"].evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
print("RESULT", len(geometry.pointcloud.points), geometry.pointcloud.materials[-1].name)
"""
    assert in_blender(code, bpy.data.filepath, profile=tmp_path / "bare") == "200 Throng Particle"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"emitter": None}, '"Particles" has no emitter'),
        ({"weights": "Gone"}, '"Plane" has no vertex group or attribute called "Gone"'),
        ({"weights": "position"}, "must be a number or a colour"),
        ({"source": "VOLUME"}, '"Plane" has no inside'),
        ({"look": "OWN"}, "choose their collection"),
    ],
)
def test_bad_settings_are_named_and_change_nothing(scene, settings, cause):
    bpy.ops.mesh.primitive_plane_add()
    add_cluster(**settings)
    before = census()
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.throng.bake()
    assert census() == before


def test_a_deleted_emitter_is_named(scene):
    bpy.ops.mesh.primitive_cube_add()
    add_cluster()
    for obj in scene.objects:
        obj.select_set(obj.name == "Cube")
    bpy.ops.object.delete()
    with pytest.raises(RuntimeError, match='"Cube" of "Particles" was deleted'):
        bpy.ops.throng.bake()


def test_a_weighted_emitter_is_read_as_it_is_in_edit_mode(scene):
    bpy.ops.mesh.primitive_cube_add()
    cube, scene.frame_end = bpy.context.object, 2
    cube.vertex_groups.new(name="Some").add([0, 1], 1, "REPLACE")
    add_cluster(weights="Some")
    bpy.context.view_layer.objects.active = cube
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(5, 0, 0))
    bpy.ops.throng.bake()
    assert stored(1, "Particles")["x"].min() > 3.99
