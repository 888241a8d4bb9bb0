import bpy
import numpy as np
import pytest

from blender_support import census, drawn, go_to, played, stored
from support import circle, places, road
from throng.blender import watch
from throng.blender.agents.converted import WITNESS
from throng.blender.playback.inputs import input_property, set_input
from throng.blender.playback.keyed import AGENT, keyed_agents
from throng.blender.playback.modifier import find_modifier
from throng.blender.roads.curves import new_road


def visible(frame):
    go_to(frame)
    shown = [obj for obj in keyed_agents(bpy.data.objects["Traffic"]) if not obj.hide_viewport]
    assert not any(obj.hide_render for obj in shown)
    return sorted(shown, key=lambda obj: obj[AGENT])


def assert_conversion_matches(frames):
    before = [played(frame) for frame in frames]
    bpy.ops.throng.convert()
    for frame, shown in zip(frames, before, strict=True):
        objects = visible(frame)
        assert [obj[AGENT] for obj in objects] == shown["agent"].tolist()
        assert np.array([obj.matrix_world for obj in objects]) == pytest.approx(shown["matrix"], abs=1e-3)
        assert [obj["tint"] for obj in objects] == pytest.approx(shown["tint"])
        assert not len(played(frame)["agent"])
    return before


def test_objects_match_the_playback_through_births_and_deaths(scene, traffic):
    scene.frame_end = 400
    bpy.ops.throng.bake()
    before = assert_conversion_matches([*np.arange(1, 400, 6.5), 400])
    assert set(before[0]["agent"]) - set(before[-1]["agent"])
    assert set(before[-1]["agent"]) - set(before[0]["agent"])
    assert len({obj.data for obj in keyed_agents(traffic) if obj.data}) <= 4


def test_objects_match_a_retimed_playback(scene, traffic):
    scene.frame_end = 200
    bpy.ops.throng.bake()
    modifier = find_modifier(traffic)
    set_input(modifier, "Speed", 0.3)
    owner, path = input_property(modifier, "Offset")
    for frame, seconds in ((1, 0.0), (90, 6.0), (200, 0.0)):
        set_input(modifier, "Offset", seconds)
        owner.keyframe_insert(path, frame=frame)
    assert_conversion_matches(range(1, 200, 9))


def test_wheels_and_lamps_are_keyed_too(scene, traffic):
    scene.frame_end = 200
    bpy.ops.throng.bake()
    wheels = np.array([matrix for name, matrix in drawn(150) if name.endswith("Wheel")])
    shown = played(150)
    bpy.ops.throng.convert()
    bodies = visible(150)
    keyed = np.array([child.matrix_world for obj in bodies for child in obj.children])
    assert len(keyed) == len(wheels) > 2 * len(bodies)
    assert np.abs(keyed[:, None] - wheels).max(axis=(2, 3)).min(axis=1).max() < 2e-3
    assert [obj["braking"] for obj in bodies] == pytest.approx(shown["braking"])


def test_nothing_spins_going_round_a_ring(scene):
    new_road(scene.collection, road(*circle(20)))
    bpy.ops.throng.add_population()
    scene.objects["Traffic"].throng_traffic.count, scene.frame_end = 2, 600
    bpy.ops.throng.bake()
    bpy.ops.throng.convert()
    yaws = np.array([[obj.rotation_euler.z for obj in visible(frame)] for frame in range(1, 600, 3)])
    assert np.abs(np.diff(yaws, axis=0)).max() < 0.1
    assert (np.ptp(yaws, axis=0) > 2 * np.pi).all()


def test_chosen_agents_show_once(scene, baked):
    bpy.ops.throng.convert(which="IDS", ids="1, 4 - 6")
    scene.cursor.location = places(stored(1))[8]
    go_to(1)
    bpy.ops.throng.convert(which="CURSOR", radius=1)
    assert [obj[AGENT] for obj in visible(1)] == [1, 4, 5, 6, 8]
    assert played(1)["agent"].tolist() == [0, 2, 3, 7, 9]
    bpy.ops.throng.bake()
    assert played(1)["agent"].tolist() == [0, 2, 3, 7, 9]
    bpy.data.objects.remove(visible(1)[0])
    watch.refresh(scene)
    assert played(1)["agent"].tolist() == [0, 1, 2, 3, 7, 9]


def test_returning_to_playback_leaves_nothing_behind(baked):
    before = census()
    bpy.ops.throng.convert()
    bpy.ops.throng.unconvert()
    assert census() == before
    assert len(played(1)["agent"]) == 10


@pytest.mark.parametrize(("ids", "cause"), [("one", "not a list of ids"), ("", "not a list"), ("999", "None of the")])
def test_bad_choices_change_nothing(baked, ids, cause):
    before = census()
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.throng.convert(which="IDS", ids=ids)
    assert census() == before


def showing(scene, frame):
    go_to(frame)
    agents = [obj for obj in scene.objects if obj.parent]
    rendered = [obj for obj in agents if not obj.hide_render and not all(c.hide_render for c in obj.users_collection)]
    assert rendered == [obj for obj in agents if obj.visible_get()]
    return {obj.name for obj in rendered}


@pytest.mark.long
@pytest.mark.parametrize("how", ["as made", "moved", "with no witness"])
def test_they_wait_out_another_bake_and_go_on_in_a_longer_one(scene, baked, how):
    bpy.ops.throng.convert()
    roots = keyed_agents(baked)
    if how == "moved":
        (box := bpy.data.objects.new("Roof Box", None)).parent = roots[0]
        for obj in (box, roots[1], *roots[1].children):
            scene.collection.objects.link(obj)
    for root in roots if how == "with no witness" else ():  # As 1.0 saved them.
        del root[WITNESS]
    before = showing(scene, 5)
    scene.throng.seed += 1
    bpy.ops.throng.bake()
    assert played(5)["agent"].tolist() == stored(5)["agent"].tolist() and not showing(scene, 5)
    scene.throng.seed -= 1
    for scene.frame_end in (96, 30):
        bpy.ops.throng.bake()
        assert not len(played(5)["agent"]) and showing(scene, 5) == before


def test_one_whose_parent_is_cleared_shows_in_every_bake(scene, baked):
    bpy.ops.throng.convert()
    kept = keyed_agents(baked)[0]
    kept.parent = None
    scene.throng.seed += 1
    bpy.ops.throng.bake()
    assert showing(scene, 5) == {obj.name for obj in kept.children_recursive} != set()
    assert kept.visible_get() and played(5)["agent"].tolist() == stored(5)["agent"].tolist()
