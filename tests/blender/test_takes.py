import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest

from blender_support import drawn, played, stored
from throng.blender import auto_bake, watch
from throng.blender.agents.fixes import fixes_in, picked
from throng.blender.playback.keyed import keyed_agents
from throng.blender.playback.modifier import frames_folder, models_tree_of
from throng.blender.takes.keeping import is_playing, takes_of
from throng.blender.takes.panels import MISSING, OUT_OF_DATE, state_of

ops = bpy.ops.throng


def shown():
    """Every instance, with the signals' lamps."""
    return sorted((name, matrix.round(4).tolist()) for name, matrix in drawn(5))


def listed():
    scene = bpy.context.scene
    return [(take[0].name, is_playing(take), state_of(scene, take)) for take in takes_of(scene).values()]


def on_disk():
    return len(list((Path(bpy.data.filepath).parent / "throng_bakes").iterdir()))


def pick(index):
    ops.pick_agent(population="Traffic", agent=int(stored(5)["agent"][index]))
    return picked(bpy.context.scene)


@pytest.fixture
def looks(scene, baked):
    """Of the takes A and B. A third bake plays."""
    found = {}
    for name in "AB":
        ops.keep_take(name=name)
        found[name] = shown()
        scene.throng.seed += 1
        ops.bake()
    assert found["A"] != found["B"] != shown()
    return found


def assert_both_play(looks):
    for name, look in looks.items():
        ops.switch_take(take=name)
        assert shown() == look
        assert frames_folder(bpy.context.scene.objects["Traffic"]).is_relative_to(Path(bpy.data.filepath).parent)


def test_switching_keeps_the_bake_that_was_playing_and_knows_which_is_current(scene, looks):
    third = shown()
    assert_both_play(looks)
    assert listed() == [("A", False, OUT_OF_DATE), ("B", True, OUT_OF_DATE), ("Take 3", False, "")]
    assert watch.changed_since_bake(scene)
    ops.switch_take(take="Take 3")
    assert shown() == third and not watch.changed_since_bake(scene)
    scene.throng.seed -= 2
    ops.switch_take(take="A")
    assert not watch.changed_since_bake(scene)


def test_a_take_has_its_own_models_fixes_keyframed_agents_and_camera(scene, baked):
    ops.keep_take(name="A")
    pick(0).hide = True
    (fix := pick(1)).use_colour = True
    fix.colour = (1, 0, 0)
    pick(2)
    ops.key_agent()
    ops.follow_agent()
    ops.convert(which="IDS", ids=str(stored(5)["agent"][3]))
    first, camera, roots, tree = shown(), scene.camera, keyed_agents(baked), models_tree_of(baked)

    ops.keep_take(name="A, greener")
    pick(1).colour = (0, 1, 0)
    for index in (2, 0):
        ops.take_back_fix(population="Traffic", index=index)
    greener = shown()
    assert scene.camera is None and len(keyed_agents(baked)) == 1

    bpy.ops.mesh.primitive_cube_add(size=1)
    bpy.context.object.scale = (4, 1.8, 1.4)
    baked.throng_traffic.collection = bpy.data.collections.new("Boxes")
    baked.throng_traffic.collection.objects.link(bpy.context.object)
    ops.unconvert()
    ops.bake()
    ops.keep_take(name="B")
    second = shown()
    assert {name for name, _ in second} == {"Cube"}

    ops.switch_take(take="A")
    assert (shown(), scene.camera, models_tree_of(baked)) == (first, camera, tree)
    assert len(played(5)["agent"]) == len(stored(5)) - 3
    assert fixes_in(scene)[1].paint.diffuse_color[:3] == (1, 0, 0)
    root = fixes_in(scene)[2].keyed
    assert keyed_agents(baked) == roots and root.visible_get()
    ops.switch_take(take="A, greener")
    assert fixes_in(scene)[0].paint.diffuse_color[:3] == (0, 1, 0)
    assert all(own in shown() for own in greener) and not root.visible_get()
    ops.switch_take(take="B")
    assert shown() == second and scene.camera is None
    ops.delete_take(take="A")
    assert not [obj for obj in scene.objects if obj.parent]


def test_agents_that_were_converted_go_with_their_take(scene, looks, baked):
    ops.switch_take(take="A")
    ops.convert()
    roots = keyed_agents(baked)
    ops.switch_take(take="B")
    assert shown() == looks["B"] and not any(root.visible_get() for root in roots)
    ops.switch_take(take="A")
    assert not len(played(5)["agent"]) and any(root.visible_get() for root in roots)


def test_converted_agents_that_no_take_has_stay_out_of_takes(scene, looks, baked):
    ops.convert()
    roots = keyed_agents(baked)
    ops.free_bake()
    assert any(root.visible_get() for root in roots)
    ops.switch_take(take="A")
    assert shown() == looks["A"] and not any(root.visible_get() for root in roots)
    ops.bake()
    assert keyed_agents(baked) == roots


def test_a_loop_stays_one_and_hides_a_whole_trip(scene, baked):
    ops.keep_take(name="Once")
    scene.throng.loop, scene.throng.use_fps, scene.throng.fps, baked.throng_traffic.count = True, True, 12, 4
    ops.bake()
    ops.keep_take(name="Round")
    pick(0).hide, trip = True, stored(5)["trip"][0]
    ops.switch_take(take="Once")
    assert played(200)["agent"].tolist() == stored(48)["agent"].tolist()
    ops.switch_take(take="Round")
    for frame in range(1, 25, 4):
        assert set(played(2 * frame - 1 + 96).get("trip", ())) == set(stored(frame)["trip"]) - {trip}


def test_names_are_text(scene, baked):
    names = ["../ {0} 100% \\ 夜 🚗", "a" * 200, "A"]
    for name in (*names, "A", "", "two\nlines"):
        ops.keep_take(name=name)
    assert [own[0] for own in listed()] == [*names, "A 2", "Take 5", "two lines"]
    first = next(iter(takes_of(scene).values()))[0]
    for title, expected in (("é" * 200, "é" * 200), ("  ", "é" * 200), ("A", "A 3")):
        first.title = title
        assert listed()[0][0] == expected
    assert on_disk() == 1
    with pytest.raises(RuntimeError, match='no take called "Z"'):
        ops.switch_take(take="Z")


def test_nothing_clears_a_take_until_it_is_deleted(scene, looks):
    auto_bake._State.unsaved = list((Path(bpy.data.filepath).parent / "throng_bakes").iterdir())
    auto_bake._clear_superseded(frames_folder(scene.objects["Traffic"]).parent)
    assert on_disk() == 3
    ops.free_bake()
    ops.clear_bakes()
    assert on_disk() == 2
    bpy.ops.wm.save_mainfile()
    path = Path(bpy.data.filepath)

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path.with_name("neighbour.blend")))
    ops.clear_bakes()
    bpy.ops.wm.open_mainfile(filepath=str(path))
    assert_both_play(looks)
    ops.delete_take(take="A")
    bpy.ops.wm.save_mainfile()
    ops.clear_bakes()
    assert on_disk() == 2, "The backup still keeps it as a take."
    bpy.ops.wm.save_mainfile()
    ops.clear_bakes()
    assert (on_disk(), [own[0] for own in listed()], shown()) == (1, ["B"], looks["B"])


def test_they_go_with_save_as_and_stay_with_save_copy(looks, tmp_path):
    home = Path(bpy.data.filepath).parent
    for name in ("copy", "moved"):
        (tmp_path / name).mkdir()
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / name / "scene.blend"), copy=name == "copy")
        assert_both_play(looks)
    shutil.rmtree(home)
    for name in ("copy", "moved"):
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / name / "scene.blend"))
        assert_both_play(looks)


def test_they_go_with_the_first_save(device, tmp_path):
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, looks = bpy.context.scene, {}
    scene.frame_end, scene.throng.device, scene.throng.warm_up = 6, device.name, 0
    ops.add_road()
    ops.add_population(system="traffic")
    for scene.throng.seed, name in enumerate("AB"):
        ops.bake()
        ops.keep_take(name=name)
        looks[name] = shown()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "first.blend"))
    bpy.ops.wm.revert_mainfile()
    assert_both_play(looks)


def test_they_go_with_an_appended_population(looks, tmp_path):
    bpy.ops.wm.save_mainfile()
    source = bpy.data.filepath
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "other.blend"))
    bpy.ops.wm.append(directory=f"{source}/Object/", filename="Traffic")
    shutil.rmtree(Path(source).parent)
    assert_both_play(looks)


def test_a_copy_of_a_scene_switches_alone(scene, looks):
    ops.switch_take(take="A")
    bpy.ops.scene.new(type="FULL_COPY")
    ops.switch_take(take="B")
    assert shown() == looks["B"]
    ops.delete_take(take="A")
    bpy.context.window.scene = scene
    assert shown() == looks["A"]
    assert_both_play(looks)


def test_undo_goes_back_through_a_switch_and_a_delete(looks):
    bpy.ops.ed.undo_push()
    ops.switch_take("EXEC_DEFAULT", True, take="A")
    ops.switch_take("EXEC_DEFAULT", True, take="B")
    ops.delete_take("EXEC_DEFAULT", True, take="A")
    for _ in range(2):
        bpy.ops.ed.undo()
    assert shown() == looks["A"]
    assert_both_play(looks)


def test_a_take_whose_frames_are_missing_changes_nothing(scene, looks, baked):
    before = shown()
    shutil.rmtree(frames_folder(baked, baked.throng_takes["A"].bake).parent)
    with pytest.raises(RuntimeError, match="is missing"):
        ops.switch_take(take="A")
    assert shown() == before and [own[2] for own in listed()] == [MISSING, OUT_OF_DATE]


@pytest.mark.long
def test_the_heat_map_the_lamps_and_the_scents_follow(scene, baked):
    def state():
        (heat,) = (obj for obj in scene.objects if "Heat Map" in obj.name)
        image = scene.objects["Ants"].throng_population.image
        speeds = np.array([own.value for own in heat.data.attributes["speed_kmh"].data]).round(2).tolist()
        return speeds, [own for own in shown() if "Light" in own[0]], image.filepath

    ops.keep_take(name="No ants")
    ops.add_population(system="colonies")
    ops.bake()
    ops.heat_map(measure="speed_kmh")
    ops.keep_take(name="A")
    first = state()
    ops.pick_junction(place=(0, 0, 0))
    ops.add_marker(kind="signal")
    scene.throng.seed += 1
    ops.bake()
    ops.heat_map(measure="speed_kmh")
    second = state()
    assert [a != b for a, b in zip(first, second, strict=True)] == [True] * 3
    ops.switch_take(take="A")
    assert state() == first
    ops.switch_take(take="No ants")
    assert not len(played(5, "Ants")["agent"])
    ops.switch_take(take="Take 3")
    assert state() == second
