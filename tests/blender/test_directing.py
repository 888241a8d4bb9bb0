import math
import re
from dataclasses import replace

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Euler, Vector

from blender_support import bake_inputs, key, stored, throng
from throng.blender import watch
from throng.blender.directing.heroes import new_hero, new_mark
from throng.blender.directing.misses import missed_marks
from throng.blender.scene import played_through, read_world
from throng.blender.timeline import Timeline
from throng.engine.directing.settings import RATE
from throng.engine.directing.view import planes_of
from throng.engine.errors import ThrongError
from throng.engine.traffic.directed.direction import direct
from throng.engine.traffic.prepare import prepare
from throng.engine.traffic.settings import Settings


def played(scene):
    return played_through(read_world(scene, timeline := Timeline(scene)), timeline)


def add_camera(scene, location=(0, -60, 30), rotation=(1.1, 0, 0)):
    bpy.ops.object.camera_add(location=location, rotation=rotation)
    scene.camera = bpy.context.object
    return scene.camera


def agrees_with_blender(scene, planes, seed):
    """For points all round, but for those within a hair of the picture's edge."""
    space, inside = Timeline(scene).space, 0
    for point in np.random.default_rng(seed).uniform(-80, 80, (400, 3)):
        x, y, depth = world_to_camera_view(scene, scene.camera, Vector(point))
        depths = planes[:, :3] @ space.to_world(point) + planes[:, 3]
        if np.abs(depths).min() > 0.01:
            seen = 0 < x < 1 and 0 < y < 1 and (depth > 0 or scene.camera.data.type == "ORTHO")
            assert (depths > 0).all() == seen
            inside += seen
    return inside


@pytest.mark.parametrize("seed", range(6))
def test_the_view_is_what_blender_renders(scene, traffic, seed):
    random = np.random.default_rng(seed)
    camera = add_camera(scene, random.uniform(-30, 30, 3), random.uniform(-3, 3, 3))
    camera.scale, camera.data.type = (2, 2, 2), ("PERSP", "ORTHO")[seed % 3 == 2]
    camera.data.lens, camera.data.ortho_scale = random.uniform(10, 25), 90
    camera.data.shift_x, camera.data.shift_y = random.uniform(-0.3, 0.3, 2)
    scene.render.resolution_x, scene.render.resolution_y = random.integers(600, 1500, 2)
    scene.unit_settings.scale_length = (1, 0.5)[seed % 2]
    (planes,) = planes_of(played(scene).view)
    assert agrees_with_blender(scene, planes, seed) > 0


def test_the_view_follows_a_move_a_zoom_and_a_cut(scene, traffic):
    scene.render.fps, scene.frame_start, scene.frame_end = 20, 101, 140
    second, first = add_camera(scene, (50, 0, 20), (1.2, 0, 1.6)), add_camera(scene)
    key(first, "location", (101, (0, -60, 30)), (140, (40, -40, 10)))
    key(first.data, "lens", (101, 15), (140, 30))
    second.hide_viewport = True
    scene.timeline_markers.new("A", frame=101).camera = first
    scene.timeline_markers.new("B", frame=131).camera = second
    view = planes_of(played(scene).view)
    second.hide_viewport = False
    for frame in (101, 115, 129, 131, 139):
        scene.frame_set(frame)
        assert scene.camera == (first if frame < 131 else second)
        assert agrees_with_blender(scene, view[(frame - 101) * RATE // 20], frame) > 0


def test_a_panorama_sees_all_and_the_switch_or_no_camera_nothing(scene, traffic):
    assert played(scene).view == ()
    add_camera(scene).data.type = "PANO"
    assert planes_of(played(scene).view).tolist() == [[[0, 0, 0, 1]] * 4]
    scene.throng_directing.use_view = False
    assert played(scene).view == ()


def test_moving_the_camera_leaves_a_bake_current_if_nothing_could_pop(scene, traffic):
    camera = add_camera(scene)
    bpy.ops.throng.bake()
    key(camera, "location", (1, (0, -60, 30)), (40, (40, -40, 10)))
    watch.refresh(scene)
    assert not watch.changed_since_bake(scene)


def lorry(scene):
    """A cab and a trailer under an empty, 10 m by 2 m by 3 m in all."""
    bpy.ops.object.empty_add()
    root = bpy.context.object
    for x, length in ((4, 2), (-1.5, 7)):
        bpy.ops.mesh.primitive_cube_add(size=1, location=(x, 0, 1.5))
        bpy.context.object.scale, bpy.context.object.parent = (length, 2, 3), root
    root.throng_obstacle.is_obstacle = True
    return root


def boxes(scene):
    return np.reshape(played(scene).obstacles[0].poses, (-1, 4, 3))


@pytest.mark.parametrize("disabled", [False, True])
def test_an_obstacle_is_the_box_round_an_object_and_its_children(scene, traffic, disabled):
    root = lorry(scene)
    key(root, "location", (1, (0, 0, 0)), (25, (20, 5, 0)))
    key(root, "rotation_euler", (1, (0, 0, 0)), (25, (0, 0, math.pi / 2)))
    key(root, "hide_render", (1, False), (37, True))
    for obj in (root, *root.children):
        obj.hide_viewport = disabled
    found = boxes(scene)
    assert np.allclose(found[0], [(5, 0, 0), (0, 1, 0), (0, 0, 1.5), (0, 0, 1.5)], atol=2e-3)
    assert np.allclose(found[10], [(0, 5, 0), (-1, 0, 0), (0, 0, 1.5), (20, 5, 1.5)], atol=2e-3)
    assert found[14].any() and not found[15:].any()


def test_an_obstacle_can_be_a_collection_and_be_switched_by_keys(scene, traffic):
    root, asset = lorry(scene), bpy.data.collections.new("Asset")
    for obj in (root, *root.children):
        obj.users_collection[0].objects.unlink(obj)
        asset.objects.link(obj)
    bpy.ops.object.collection_instance_add(collection="Asset", location=(3, 4, 0))
    key(bpy.context.object.throng_obstacle, "is_obstacle", (1, False), (13, True), (25, False))
    found = boxes(scene)
    assert found.any(axis=(1, 2)).nonzero()[0].tolist() == [5, 6, 7, 8, 9]
    assert np.allclose(found[5], [(5, 0, 0), (0, 1, 0), (0, 0, 1.5), (3, 4, 1.5)], atol=2e-3)


def test_what_a_bake_depends_on_is_the_same_on_every_frame_and_changes_with_an_edit(scene, traffic):
    root, camera = lorry(scene), add_camera(scene)
    key(root, "location", (1, (0, 0, 0)), (25, (20, 5, 0)))
    key(camera.data, "lens", (1, 15), (40, 30))
    seen = set()
    for frame in (1, 12, 40):
        scene.frame_set(frame)
        seen.add(bake_inputs(scene))
    assert len(seen) == 1
    for edit in (
        lambda: key(root, "location", (30, (1, 1, 0))),
        lambda: setattr(root.children[0], "scale", (9, 2, 3)),
        lambda: setattr(camera, "rotation_euler", Euler((1, 0, 1))),
        lambda: setattr(scene.render, "resolution_y", 500),
    ):
        edit()
        assert bake_inputs(scene) not in seen
        seen.add(bake_inputs(scene))


def test_ants_keep_out_of_a_moving_obstacle(scene):
    bpy.ops.throng.add_population(system="colonies")
    scene.objects["Ants"].throng_colonies.keep_scents, scene.frame_end = False, 240
    nest = np.array(scene.objects["Nest"].location)
    bpy.ops.mesh.primitive_cube_add(size=0.2)
    key(bpy.context.object, "location", (1, nest + (0.6, 0, 0)), (100, nest + (0.2, 0, 0)))

    def inside():
        bpy.ops.throng.bake()
        ants = np.concatenate([stored(frame, "Ants") for frame in (200, 220, 240)])
        return ((abs(ants["x"] - nest[0] - 0.2) < 0.09) & (abs(ants["y"] - nest[1]) < 0.09)).sum()

    assert inside() > 20
    scene.objects["Cube"].throng_obstacle.is_obstacle = True
    assert inside() == 0


@pytest.fixture
def hero(scene, traffic):
    obj = new_hero(scene.collection, "Taxi", np.array([(-30, -2, 0), (30, -2, 0)], float))
    for name, x, frame in (("Late", 50, 40), ("Soon", 10, 13)):
        new_mark(scene, obj, name, np.array([x, 0, 0])).throng_mark.at = frame
    return obj


def test_a_hero_is_read_with_its_marks_in_order_and_in_metres(scene, hero):
    scene.unit_settings.scale_length, hero.throng_hero.model = 2, "Bus"
    mark = scene.objects["Late"].throng_mark
    mark.use_until, mark.until = True, 49
    (found,) = read_world(scene).heroes
    assert (found.system, found.kind, found.route) == ("traffic", 2, (-60, -4, 0, 60, -4, 0))
    assert [(own.name, own.place, own.at, own.until) for own in found.marks] == [
        ("Soon", (-40, -4, 0), 0.5, None),
        ("Late", (40, -4, 0), 1.625, 2.0),
    ]


@pytest.mark.parametrize(
    ("owner", "values", "message"),
    [
        ("Taxi", {"system": "crowds"}, '"Taxi" needs People'),
        ("Taxi", {"model": "Tram"}, "the models are: Car, Van"),
        ("Soon", {"at": -5}, "frame -5, before the first"),
        ("Late", {"use_until": True, "until": 30}, "until frame 30, which is before its frame 40"),
    ],
)
def test_a_hero_that_makes_no_sense_is_refused_with_its_place(scene, hero, owner, values, message):
    obj = scene.objects[owner]
    for name, value in values.items():
        setattr(obj.throng_hero if obj == hero else obj.throng_mark, name, value)
    with pytest.raises(ThrongError, match=message) as caught:
        read_world(scene)
    assert caught.value.place is not None


@pytest.mark.parametrize(("system", "y", "ends"), [("traffic", -1.6, (-30, -12)), ("crowds", -4.2, (-20, -17))])
def test_a_mark_is_met_or_says_by_how_much_it_is_not(scene, traffic, system, y, ends):
    scene.frame_end = 120
    if system == "crowds":
        bpy.ops.throng.add_population(system=system)
    hero = new_hero(scene.collection, "Star", np.array([(ends[0], y, 0), (-9, y, 0)], float))
    hero.throng_hero.system = system
    mark = new_mark(scene, hero, "Spot", np.array([ends[1] - ends[0], 0, 0]))
    mark.throng_mark.at = 90

    def problems():
        bpy.ops.throng.bake()
        return [own.text for own in watch.status(scene).problems]

    assert problems() == [] and watch.status(scene).outcomes["Spot"].is_met
    mark.throng_mark.at = 8
    (text,) = problems()
    assert re.fullmatch(r'"Star" misses "Spot" by [\d.]+ m, and is \d+ frames late\.', text)
    assert missed_marks(scene) == [text]
    mark.name, hero.name = "Door", "Lead"
    watch.refresh(scene)
    assert watch.status(scene).problems[0].text.startswith('"Lead" misses "Door"')
    mark.throng_mark.at = 500
    watch.refresh(scene)
    assert not watch.status(scene).problems
    assert problems() == ['"Door" is set for a frame after the end of the bake.']


def test_renaming_one_of_two_heroes_leaves_a_bake_current(scene, hero):
    other = new_hero(scene.collection, "Van", np.array([(30, 2, 0), (-30, 2, 0)], float))
    before = bake_inputs(scene)
    other.name = "Bus"
    assert bake_inputs(scene) == before


@pytest.mark.long
def test_the_commands_tell_of_a_missed_mark(scene, traffic, tmp_path):
    hero = new_hero(scene.collection, "Star", np.array([(-30, -1.6, 0), (-9, -1.6, 0)], float))
    for name, x, frame in (("Near", 0, 1), ("Far", 20, 6)):
        new_mark(scene, hero, name, np.array([x, 0, 0])).throng_mark.at = frame
    add_camera(scene)
    scene.render.engine = "CYCLES"
    bpy.ops.wm.save_mainfile()
    still = (tmp_path / "still.png", "--samples", 1, "--percent", 2)
    for done in (throng("bake", bpy.data.filepath), throng("render", bpy.data.filepath, *still)):
        assert done.returncode == 0, done.stderr
        (line,) = (own for own in done.stderr.splitlines() if '"Far"' in own)
        assert re.fullmatch(r'throng: "Star" misses "Far" by [\d.]+ m, and .*\.', line)
        assert '"Near"' not in done.stderr and "misses" not in done.stdout


def test_the_viewport_has_a_vehicle_s_way_or_what_is_wrong_with_it(scene, traffic):
    hero = new_hero(scene.collection, "Star", np.array([(-30, -1, 0), (1, 30, 0)], float))
    watch.refresh(scene)
    line = watch.status(scene).routes["Star"]
    assert np.abs(line[:, :2]).min(axis=1).max() < 4  # It keeps to the roads.
    hero.data.splines[0].points[1].co = (90, 90, 0, 1)
    watch.refresh(scene)
    assert "from any lane" in watch.status(scene).problem


@pytest.mark.long
@pytest.mark.parametrize("model", ["Car", "Bus"])
def test_the_viewport_draws_just_the_routes_that_bake(scene, device, shared, model):
    bpy.ops.throng.import_map(filepath=str(shared / "maps" / "leeds_lefthand.osm"))
    bpy.ops.throng.add_population(system="traffic")
    watch.refresh(scene)
    network, random = watch.status(scene).network, np.random.default_rng(0)
    middles = np.array([lane.points[len(lane.points) // 2] for lane in network.lanes])
    for _ in range(60):
        points = Timeline(scene).space.to_scene(random.choice(middles, 2, replace=False))
        new_hero(scene.collection, "Star", points).throng_hero.model = model
    watch.refresh(scene)
    world, refused = read_world(scene), set()
    settings = Settings.from_dict(world.populations[0].settings)
    for hero in world.heroes:
        alone = replace(world, heroes=(hero,), view=())
        try:
            direct(device, alone, prepare(device, alone, network, settings), settings)
        except ThrongError as error:
            refused.add(str(error))
    assert refused == {own.text for own in watch.status(scene).problems if own.stops_bake}
    assert 0 < len(refused) < 60


def test_a_bake_with_a_source_in_the_open_goes_out_of_date_with_its_camera(scene):
    bpy.ops.mesh.primitive_plane_add(size=40)
    bpy.ops.throng.add_population(system="crowds")
    for kind, x in (("source", -8), ("goal", 8)):
        bpy.ops.throng.place(kind=kind, place=(x, 0, 0))
    camera = add_camera(scene, (0, -30, 15))
    bpy.ops.throng.bake()
    assert not watch.changed_since_bake(scene)
    camera.data.lens = 20
    watch.refresh(scene)
    assert watch.changed_since_bake(scene)
