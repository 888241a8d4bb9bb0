"""A bake is out of date when its scene evaluates to something else, and only then."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from blender_support import key, stored
from throng.blender import auto_bake, watch
from throng.blender.cli.files import open_scene
from throng.blender.edits import evaluate
from throng.blender.freshness.judging import fingerprint_of, is_current
from throng.blender.freshness.provenance import Fingerprint, Span
from throng.blender.freshness.rehearsal import rehearse
from throng.blender.freshness.review import review_of
from throng.blender.playback.modifier import frames_folder
from throng.blender.playback.times import stored_times
from throng.blender.presets import build_preset
from throng.blender.scene import keep_names, read_world
from throng.blender.systems import baked_populations
from throng.blender.timeline import Timeline
from throng.engine.presets import read_preset

LAST_FRAME = 12


def link(name, data=None, location=(0, 0, 0)):
    obj = bpy.data.objects.new(name, data)
    obj.location = location
    bpy.context.scene.collection.objects.link(obj)
    return obj


def moving_empty(name, east=5):
    obj = link(name)
    key(obj, "location", (1, (0, 0, 0)), (LAST_FRAME, (east, 0, 0)))
    return obj


def curve_of(owner):
    return owner.animation_data.action.layers[0].strips[0].channelbags[0].fcurves[0]


def as_strip(owner):
    animation = owner.animation_data
    strip = animation.nla_tracks.new().strips.new("Strip", 1, animation.action)
    animation.action = None
    return strip


def driven(obj, source, data_path):
    driver = obj.driver_add("location", 0).driver
    target = driver.variables.new().targets[0]
    target.id_type, target.id, target.data_path = source.id_type, source, data_path
    driver.expression = "var / 2"
    return target


# Each of these sets an emitter moving, and returns an edit that changes how it does.


def a_point_of_its_path(emitter):
    path = link("Path", bpy.data.curves.new("Path", "CURVE"))
    points = path.data.splines.new("POLY").points
    points.add(2)
    points.foreach_set("co", (0, 0, 0, 1, 5, 5, 0, 1, 10, 9, 0, 1))
    path.data.path_duration = LAST_FRAME
    key(path.data, "eval_time", (1, 0), (LAST_FRAME, LAST_FRAME))
    emitter.constraints.new("FOLLOW_PATH").target = path
    return lambda: setattr(points[1], "co", (5, 6, 0, 1))


def a_constraint_s_influence(emitter):
    constraint = emitter.constraints.new("COPY_LOCATION")
    constraint.target = moving_empty("Leader")
    return lambda: setattr(constraint, "influence", 0.5)


def a_constraint_s_offset(emitter):
    a_point_of_its_path(emitter)
    return lambda: setattr(emitter.constraints[0], "offset", -3)


def a_driver_s_target(emitter):
    target, other = driven(emitter, moving_empty("Near"), "location.x"), moving_empty("Far", 9)
    return lambda: setattr(target, "id", other)


def a_strip_s_scale(emitter):
    key(emitter, "location", (1, (0, 0, 0)), (LAST_FRAME, (5, 0, 0)))
    strip = as_strip(emitter)
    return lambda: setattr(strip, "scale", 2)


def the_strip_of_a_setting(emitter):
    population = bpy.context.scene.objects["Particles"]
    key(population.throng_particles, "rate", (1, 0), (LAST_FRAME, 300))
    strip = as_strip(population)
    return lambda: setattr(strip, "scale", 2)


def a_key_of_the_scene_s(emitter):
    scene = bpy.context.scene
    key(scene.throng_particles, "mode", (1, "COSMETIC"), (6, "PERMANENT"))
    return lambda: setattr(curve_of(scene).keyframe_points[1], "co_ui", (9, curve_of(scene).keyframe_points[1].co.y))


def a_rest_position(emitter):
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    key(rig.pose.bones[0], "location", (1, (0, 0, 0)), (LAST_FRAME, (4, 0, 0)))
    emitter.parent, emitter.parent_type, emitter.parent_bone = rig, "BONE", "Bone"
    return lambda: setattr(rig.data, "pose_position", "REST")


def time_remapping(emitter):
    emitter.parent = moving_empty("Parent")
    return lambda: setattr(bpy.context.scene.render, "frame_map_new", 200)


def a_parent_inverse(emitter):
    emitter.parent = moving_empty("Parent")
    return lambda: setattr(emitter.matrix_parent_inverse, "translation", (0, 0, 1))


def a_modifier_of_a_curve(emitter):
    key(emitter, "location", (1, (0, 0, 0)), (LAST_FRAME, (5, 0, 0)))
    noise = curve_of(emitter).modifiers.new("NOISE")
    noise.use_restricted_range, noise.frame_end, noise.frame_start = True, 7, 6
    return lambda: setattr(noise, "strength", 3)


def the_leader_of_a_disabled_object(emitter):
    edit = a_constraint_s_influence(emitter)
    emitter.hide_viewport = True
    return edit


def a_deformed_shape(emitter):
    wave = emitter.modifiers.new("Wave", "WAVE")
    wave.time_offset = -5
    return lambda: setattr(wave, "height", 2)


def a_driver_of_the_frame(emitter):
    driven(emitter, bpy.context.scene, "frame_current")
    return lambda: setattr(emitter.animation_data.drivers[0].driver, "expression", "var / 3")


def gravity(emitter):
    bpy.context.view_layer.objects.active = emitter
    bpy.ops.rigidbody.object_add()
    return lambda: setattr(bpy.context.scene, "gravity", (0, 0, -2))


REHEARSED = [
    a_point_of_its_path,
    a_constraint_s_influence,
    a_constraint_s_offset,
    a_driver_s_target,
    a_strip_s_scale,
    the_strip_of_a_setting,
    a_key_of_the_scene_s,
    a_rest_position,
    a_parent_inverse,
    a_modifier_of_a_curve,
    the_leader_of_a_disabled_object,
    a_deformed_shape,
]


@pytest.fixture
def emitter(scene):
    scene.frame_end = LAST_FRAME
    bpy.ops.mesh.primitive_cube_add(size=0.5)
    cube = bpy.context.object
    bpy.ops.throng.add_population(system="particles")
    scene.objects["Particles"].throng_particles.count = 20
    return cube


def verdicts(scene):
    """Whether it is current, as the panel says and as a render finds."""
    record = baked_populations(scene)[0].throng_population
    return not watch.changed_since_bake(scene), is_current(scene, record)


@pytest.mark.parametrize("set_moving", [*REHEARSED, time_remapping, a_driver_of_the_frame, gravity])
def test_an_edit_to_how_something_moves_makes_the_bake_stale(scene, emitter, set_moving):
    edit = set_moving(emitter)
    scene.frame_set(1)
    bpy.ops.throng.bake()
    assert verdicts(scene) == (True, True)
    scene.frame_set(2)
    bpy.ops.wm.save_mainfile()
    assert verdicts(scene) == (True, True)
    edit()
    assert verdicts(scene) == (False, False)
    bpy.ops.wm.revert_mainfile()
    assert verdicts(bpy.context.scene) == (True, True)


def test_a_falling_emitter_is_followed_though_the_scene_was_never_played(scene, emitter):
    gravity(emitter)
    settings = scene.objects["Particles"].throng_particles
    settings.count, settings.rate, settings.random_speed = 0, 200, 0
    bpy.ops.throng.bake()
    assert stored(LAST_FRAME, "Particles")["z"].min() < -0.8


def newest_particle(frame):
    rows = stored(frame, "Particles")
    return rows["x"][-1]


def trailing(scene):
    settings = scene.objects["Particles"].throng_particles
    settings.count, settings.rate, settings.random_speed, settings.inherit = 0, 2000, 0, 0


@pytest.mark.parametrize(("new", "frames"), [(200, 6), (50, 24)])
def test_a_bake_stays_in_step_with_animation_whose_time_is_stretched(scene, emitter, new, frames):
    key(emitter, "location", (1, (0, 0, 0)), (24, (50, 0, 0)))
    trailing(scene)
    scene.render.frame_map_new = new
    bpy.ops.throng.bake()
    population = scene.objects["Particles"]
    scene.frame_set(LAST_FRAME)
    (number,), _ = stored_times(scene, population, np.array([LAST_FRAME]))
    assert (population.throng_population.frames, number) == (frames, frames)
    assert newest_particle(number) == pytest.approx(emitter.location.x, abs=1.2)
    assert verdicts(scene) == (True, True)


@pytest.mark.parametrize("how", ["exclude", "hide_viewport"])
def test_an_emitter_in_a_collection_that_is_off_is_followed(scene, emitter, how):
    key(emitter, "location", (1, (0, 0, 0)), (LAST_FRAME, (5, 0, 0)))
    trailing(scene)
    scene.collection.children.link(off := bpy.data.collections.new("Off"))
    scene.collection.objects.unlink(emitter)
    off.objects.link(emitter)
    setattr(bpy.context.view_layer.layer_collection.children["Off"] if how == "exclude" else off, how, True)
    bpy.ops.throng.bake()
    assert newest_particle(LAST_FRAME) == pytest.approx(5, abs=0.4)
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    assert verdicts(bpy.context.scene) == (True, True)


def test_a_rig_in_edit_mode_is_not_baked_as_if_it_stood_still(scene, emitter):
    a_rest_position(emitter)
    bpy.ops.throng.bake()
    bpy.ops.object.mode_set(mode="EDIT")
    with pytest.raises(RuntimeError, match='"Armature" does not move while it is in Edit Mode'):
        bpy.ops.throng.bake()
    bpy.ops.wm.save_mainfile()
    assert verdicts(open_scene(Path(bpy.data.filepath))) == (True, True)


@pytest.mark.long
def test_renaming_imported_characters_leaves_a_bake_current(scene, shared):
    scene.frame_end = 2
    scene.collection.children.link(characters := bpy.data.collections.new("Characters"))
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[0]
    for file in ("man_suit.fbx", "woman_dress.fbx"):
        bpy.ops.import_scene.fbx(filepath=str(shared / "models" / "people" / file))
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection
    bpy.ops.throng.add_road()
    bpy.ops.throng.add_population(system="crowds")
    settings = scene.objects["People"].throng_crowds
    settings.collection, settings.count = characters, 4
    settings.models[0].weight = 3
    bpy.ops.throng.bake()
    for rig, name in zip((obj for obj in characters.objects if obj.type == "ARMATURE"), "ZA", strict=True):
        rig.name = name
    watch.refresh(scene)
    assert verdicts(scene) == (True, True)


def test_a_review_ends_in_a_scene_with_several_view_layers(scene, emitter, monkeypatch):
    monkeypatch.setattr("throng.blender.freshness.rehearsal._SLICE_SECONDS", 0)
    a_constraint_s_influence(emitter)
    scene.view_layers.new("Second")
    watch.refresh(scene)
    state = review_of(scene).state(scene)
    timeline = Timeline(scene)
    for _ in rehearse(read_world(scene, timeline), timeline):
        evaluate(scene)
    assert review_of(scene).state(scene) == state


def test_a_camera_that_follows_an_agent_leaves_the_bake_current(scene):
    build_preset(scene, read_preset("plaza"))
    scene.frame_end, scene.throng.warm_up = LAST_FRAME, 0
    bpy.ops.throng.bake()
    before = scene.camera
    before.location.x += 5
    assert verdicts(scene) == (False, False)
    bpy.ops.throng.pick_agent(population="People", agent=int(stored(1, "People")["agent"][0]))
    bpy.ops.throng.follow_agent()
    assert (scene.camera != before, verdicts(scene)) == (True, (True, True))


def test_auto_bake_does_not_try_to_mend_another_scene_s_bake(scene, baked):
    bpy.ops.scene.new(type="EMPTY")
    shot = bpy.context.scene
    shot.background_set, shot.frame_end = scene, 2
    bpy.ops.throng.add_population(system="particles")
    bpy.ops.throng.bake()
    for population, is_due in ((baked, False), (shot.objects["Particles"], True)):
        (frames_folder(population) / "000001.ply").unlink()
        watch.refresh(shot)
        assert watch.status(shot).damage
        assert auto_bake._is_due(shot) == is_due


def test_renaming_a_model_leaves_a_bake_current(scene, traffic):
    traffic.throng_traffic.collection = models = bpy.data.collections.new("Models")
    bpy.ops.mesh.primitive_cube_add(size=1)
    model = bpy.context.object
    model.scale = (4, 1.8, 1.4)
    models.objects.link(model)
    bpy.ops.throng.bake()
    model.name = "Taxi"
    watch.refresh(scene)
    assert verdicts(scene) == (True, True)


def rehearsed(scene):
    timeline = Timeline(scene)
    slices = rehearse(read_world(scene, timeline), timeline)
    try:
        while True:
            next(slices)
            assert len(bpy.data.scenes) == 1
    except StopIteration as end:
        return Fingerprint.of(scene, end.value)


@pytest.mark.parametrize("set_moving", REHEARSED)
def test_a_rehearsal_gives_what_playing_the_scene_does(scene, emitter, set_moving, monkeypatch):
    monkeypatch.setattr("throng.blender.freshness.rehearsal._SLICE_SECONDS", 0)
    edit, span = set_moving(emitter), Span(1, LAST_FRAME / 24, 24.0)
    scene.frame_set(7)
    before = rehearsed(scene)
    assert before == fingerprint_of(scene, span, True)
    edit()
    assert before != rehearsed(scene) == fingerprint_of(scene, span, True)


@pytest.mark.parametrize(
    "look", [rehearsed, verdicts, lambda _: bpy.ops.throng.bake(), lambda _: bpy.ops.throng.export(filepath="//a.glb")]
)
def test_unkeyed_changes_and_the_frame_are_kept(scene, emitter, look):
    key(emitter, "location", (1, (0, 0, 0)), (LAST_FRAME, (5, 0, 0)))
    emitter['say "when"'] = 0.0
    emitter.keyframe_insert('["say \\"when\\""]')
    bpy.ops.throng.bake()
    scene.frame_set(5)
    emitter.location.z, emitter['say "when"'] = 7, 2.0
    look(scene)
    assert (scene.frame_current, emitter.location.z, emitter['say "when"']) == (5, 7, 2.0)
    assert verdicts(scene) == (True, True)


def test_an_edit_that_reaches_nothing_that_moves_plays_no_frame(scene, emitter):
    a_constraint_s_influence(emitter)
    bystander = link("Bystander")
    bpy.ops.throng.bake()
    assert not watch.changed_since_bake(scene)
    played = []
    bpy.app.handlers.frame_change_post.append(lambda *_: played.append(1))
    try:
        bystander.location.x = 3
        assert not watch.changed_since_bake(scene)
        scene.objects["Particles"].throng_particles.count += 1
        assert watch.changed_since_bake(scene)
    finally:
        bpy.app.handlers.frame_change_post.pop()
    assert not played


def test_an_edit_is_found_though_a_change_of_frame_follows_it_at_once(scene, emitter):
    edit = a_constraint_s_influence(emitter)
    bpy.ops.throng.bake()
    assert verdicts(scene) == (True, True)
    edit()
    scene.frame_set(5)
    assert verdicts(scene) == (False, False)


def test_a_key_that_changes_nothing_in_the_bake_leaves_it_current(scene, emitter):
    key(emitter, "location", (1, (0, 0, 0)), (20, (5, 0, 0)), (30, (5, 0, 0)))
    bpy.ops.throng.bake()
    key(emitter, "location", (90, (0, 9, 0)))
    assert verdicts(scene) == (True, True)


def rename_everything(scene, seed):
    objects = list(scene.objects)
    for obj, number in zip(objects, np.random.default_rng(seed).permutation(len(objects)), strict=True):
        obj.name = f"{number:03} {seed}"


def test_renaming_obstacles_leaves_a_bake_current(scene, traffic):
    scene.frame_end = LAST_FRAME
    for number in range(3):
        cart = moving_empty(f"Cart {number}", 3 + number)
        cart.throng_obstacle.is_obstacle = True
        for side in (1, 2):
            bpy.ops.mesh.primitive_cube_add(size=side, location=(20 + side, 30, 0))
            bpy.context.object.parent = cart
    bpy.ops.object.select_all(action="DESELECT")
    bpy.ops.throng.add_population(system="colonies")
    bpy.ops.throng.bake()
    for seed in range(3):
        rename_everything(scene, seed)
        assert verdicts(scene) == (True, True)


@pytest.mark.parametrize("preset", ["predation", "hero-drive", "plaza", "ant-war", "title"])
def test_renaming_every_object_of_a_preset_changes_nothing_that_is_baked(scene, preset):
    build_preset(scene, read_preset(preset))
    keep_names(scene)
    span = Span(1, 0.5, 24.0)
    before = fingerprint_of(scene, span, True)
    rename_everything(scene, 0)
    assert fingerprint_of(scene, span, True) == before


def test_the_level_at_which_a_render_subdivides_the_ants_ground_counts(scene):
    scene.frame_end = 2
    bpy.ops.mesh.primitive_cube_add(size=0.4, location=(0, 0, -0.2))
    subdivision = bpy.context.object.modifiers.new("Subdivision", "SUBSURF")
    bpy.ops.throng.add_population(system="colonies")
    bpy.ops.throng.bake()
    assert verdicts(scene) == (True, True)
    for levels in (3, 1):
        subdivision.render_levels = levels
        watch.refresh(scene)
        assert verdicts(scene) == (False, False)


def test_scrubbing_leaves_a_bake_of_an_animated_road_fit_to_render(scene, traffic):
    key(scene.objects["Road"], "location", (1, (0, 0, 0)), (40, (0, 9, 0)))
    scene.frame_set(20)
    bpy.ops.throng.bake()
    scene.frame_set(5)
    assert is_current(scene, traffic.throng_population)
    assert scene.frame_current == 5
