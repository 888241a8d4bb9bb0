"""People under direction, as a user sets it up."""

import bpy
import numpy as np
import pytest
import shapely
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from blender_support import key, stored
from shots import births_and_deaths, body, gaps_to
from support import frames_in
from throng.blender import watch
from throng.blender.crowds.places import moving_obstacles, read_places
from throng.blender.directing.heroes import new_hero, new_mark
from throng.blender.playback.modifier import frames_folder
from throng.blender.presets import build_preset
from throng.blender.scene import read_world
from throng.blender.timeline import Timeline
from throng.engine.presets import read_preset


@pytest.fixture
def people(scene):
    """Forty people cross a marked plane, for ten seconds."""
    bpy.ops.mesh.primitive_plane_add(size=30)
    bpy.context.object.throng_role = "walkable"
    for role, x in (("source", -10), ("goal", 12)):
        bpy.ops.object.empty_add(radius=3, location=(x, 0, 0))
        bpy.context.object.throng_role = role
    bpy.ops.throng.add_population(system="crowds")
    scene.objects["People"].throng_crowds.count, scene.frame_end, scene.throng.warm_up = 40, 240, 10
    return scene.objects["People"]


def baked_frames(people):
    assert bpy.ops.throng.bake() == {"FINISHED"}
    return frames_in(frames_folder(people))


def seen_by_blender(scene, people):
    """The places in the picture at which somebody comes or goes, and how many there are in all."""
    events, found, origin = births_and_deaths(baked_frames(people)), [], Timeline(scene).space.origin
    people.hide_viewport = True
    for number, point in events:
        scene.frame_set(scene.frame_start + number)
        shown = np.array([world_to_camera_view(scene, scene.camera, Vector(own)) for own in body(point + origin)])
        if ((shown > 0).all(axis=1) & (shown[:, :2] < 1).all(axis=1)).any():
            found.append(point[:2] + origin[:2])
    people.hide_viewport = False
    return shapely.points(np.reshape(found, (-1, 2))), len(events)


@pytest.mark.long
@pytest.mark.parametrize("name", ["plaza", "bus-bay", "scooter-box"])
def test_nobody_pops_in_a_preset_as_its_camera_swings_round(scene, device, name):
    build_preset(scene, read_preset(name))
    scene.throng.device, scene.throng.warm_up, scene.frame_end = device.name, 15, 360
    people, camera = scene.objects["People"], scene.camera
    for obj in [obj for obj in scene.objects if obj.throng_population.system == "traffic"]:
        bpy.data.objects.remove(obj)
    turn, place, own = camera.rotation_euler.copy(), camera.location.copy(), people.throng_crowds
    key(camera, "location", (1, place), (360, place + Vector((-12, -4, -3))))
    key(camera, "rotation_euler", *((1 + 180 * n, (turn.x, turn.y, turn.z + 0.5 * (n % 2))) for n in range(3)))
    key(own, "count", (1, own.count), (100, own.count + 60), (300, own.count - 20))

    streets, origin = read_world(scene).streets, Timeline(scene).space.origin[:2]
    walls = shapely.union_all([shapely.Polygon(np.array(one.footprint)[:, :2] + origin) for one in streets.buildings])
    sheltered = walls.buffer(2.4) | shapely.Point(own.centre).buffer(own.reach + 1).exterior.buffer(1.2)
    seen, events = seen_by_blender(scene, people)
    assert events > 50
    assert shapely.contains(sheltered, seen).all()
    scene.throng_directing.use_view = False
    assert not shapely.contains(sheltered, seen_by_blender(scene, people)[0]).all()


def test_the_count_can_be_keyframed(scene, people):
    assert isinstance(read_world(scene).populations[0].settings["count"], int)
    key(people.throng_crowds, "count", (1, 5), (48, 5), (96, 30), (160, 30), (200, 12))
    frames = baked_frames(people)
    assert [len(frames[number]) for number in (0, 40, 150, -1)] == pytest.approx([5, 5, 30, 12], abs=1)
    scene.frame_set(120)
    assert not watch.changed_since_bake(scene)
    key(people.throng_crowds, "count", (200, 13))
    assert watch.changed_since_bake(scene)


def test_a_keyframed_obstacle_is_avoided_wherever_it_is(scene, people):
    bpy.ops.mesh.primitive_cube_add(size=2, location=(0, -8, 1))
    (cart := bpy.context.object).throng_role = "obstacle"
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    assert (moving_obstacles(scene), len(read_places(Timeline(scene)))) == ([], 4)
    bpy.ops.rigidbody.object_remove()
    key(cart, "location", (1, (0, -8, 1)), (240, (0, 8, 1)))
    assert (moving_obstacles(scene), len(read_places(Timeline(scene)))) == ([cart], 3)

    def motion(time):
        scene.frame_set(1 + round(time * 24))
        return *Timeline(scene).space.to_world(cart.location), 0

    assert 0 < gaps_to(baked_frames(people), 24, (1, 1, 1), motion).min() < 0.6


def test_a_walking_hero_meets_its_mark(scene, people):
    hero = new_hero(scene.collection, "Ann", np.array([(0.0, -6, 0), (0, 8, 0)]))
    hero.throng_hero.system = "crowds"
    new_mark(scene, hero, "Here", np.array([0, 9.0, 0])).throng_mark.at = 150
    baked_frames(people)
    row = stored(150, "People")
    row = row[row["agent"] == 40]
    assert np.hypot(row["x"], row["y"] - 3).item() < 0.5
