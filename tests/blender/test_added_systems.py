"""The worked example in examples/moths, and what any added system can rely on."""

import json
import runpy
from pathlib import Path

import bpy
import numpy as np
import pytest

from blender_support import drawn, go_to, key, played, stored, throng
from support import ROOT, digest, frames_in, places, simulate, trails
from throng import api
from throng.blender.playback.keyed import AGENT, keyed_agents
from throng.engine.bake import bake
from throng.engine.cache.folders import new_bake_folder
from throng.engine.compute.devices import installed, open_device

EXAMPLE = ROOT / "examples" / "moths"
# Each takes its neighbour's place at every tick. Slot 0 is gone at odd ticks, and slot 1 tries to change its id.
RELAY = """
Agent start(Agent me, Now now) { me.x = now.slot; return me; }
Agent advance(Agent me, Now now, global const Agent *all) {
    me.x = all[(now.slot + 1) % now.count].x;
    me.y = now.seconds;
    me.z = now.height;
    if (now.slot == 0) me.agent = now.tick % 2 ? NOBODY : NEWBORN;
    if (now.slot == 1) me.agent = 2;
    return me;
}
"""


@pytest.fixture(scope="module", autouse=True)
def worker():
    yield
    api.close()


@pytest.fixture
def example():
    names = runpy.run_path(str(EXAMPLE / "__init__.py"))
    names["register"]()
    yield
    names["unregister"]()


@pytest.fixture
def moths(example, scene):
    bpy.ops.object.empty_add(location=(10, 0, 2))
    lamp = bpy.context.object
    bpy.ops.throng.add_population(system="moths")
    settings = scene.objects["Moths"].throng_added_moths
    settings.count, settings.lamp = 20, lamp
    return scene.objects["Moths"]


@pytest.fixture
def relay(tmp_path):
    def add(source=RELAY, name="relay", **more):
        (tmp_path / "relay.cl").write_text(source)
        more = {"settings": [api.Number("height", "", 0, 0, 9)], "ticks_a_second": 1} | more
        api.add_system(name, tmp_path / "relay.cl", description="", **more)

    yield add
    api.remove_system("relay")


def test_the_example_bakes_plays_and_becomes_keyframes(moths, scene, device, tmp_path):
    key(moths.throng_added_moths, "speed", (24, 2), (25, 0), (44, 0), (45, 500))
    assert bpy.ops.throng.bake() == {"FINISHED"}
    assert np.linalg.norm(places(stored(1, "Moths")) - (10, 0, 2), axis=1).max() < 3.4
    assert np.linalg.norm(places(stored(11, "Moths")) - places(stored(10, "Moths")), axis=1) == pytest.approx(
        2 / 24, rel=0.03
    )
    np.testing.assert_array_equal(places(stored(30, "Moths")), places(stored(43, "Moths")))
    assert np.median(np.hypot(*(stored(48, "Moths")[name] for name in ("vx", "vy")))) == pytest.approx(18, abs=2.01)
    halfway = (places(stored(10, "Moths")) + places(stored(11, "Moths"))) / 2
    np.testing.assert_allclose(played(10.5, "Moths")["place"], halfway, atol=1e-4)
    baked = api.bake(api.scene_world(scene), tmp_path / "again", device=device.name)
    np.testing.assert_array_equal(np.sort(baked["Moths"][9], order="agent"), stored(10, "Moths"))
    assert bpy.ops.throng.export_results(filepath=str(tmp_path / "results.csv")) == {"FINISHED"}

    assert bpy.ops.throng.convert(which="ALL") == {"FINISHED"}
    go_to(10.5)
    roots = sorted(keyed_agents(moths), key=lambda obj: obj[AGENT])
    np.testing.assert_allclose([obj.matrix_world.translation for obj in roots], halfway, atol=1e-4)
    assert len(played(10, "Moths")["agent"]) == 0


@pytest.mark.long
def test_a_file_plays_without_its_system_but_cannot_load_it(moths, tmp_path):
    bpy.ops.throng.bake()
    bpy.ops.wm.save_mainfile()
    shown = played(5, "Moths")["place"]
    api.remove_system("moths")
    bpy.ops.wm.revert_mainfile()
    np.testing.assert_array_equal(played(5, "Moths")["place"], shown)
    with pytest.raises(RuntimeError, match="enable the add-on that adds it"):
        bpy.ops.throng.bake()
    bpy.ops.wm.save_mainfile()

    arguments = ("bake", bpy.data.filepath, "--seconds", 0.5, "--json")
    assert "enable the add-on that adds it" in throng(*arguments).stderr
    done = throng(*arguments, THRONG_ADD_ONS=str(EXAMPLE))
    assert done.returncode == 0, done.stderr
    frames = frames_in(Path(json.loads(done.stdout)["populations"][0]["folder"]))
    np.testing.assert_allclose(places(frames[4]), shown, atol=1e-5)


def test_moths_are_the_same_on_every_device_and_no_id_comes_back(example):
    world = api.world([api.population("moths", 30, lamp=(0, 0, 2))], seconds=12, fps=5, warm_up=1)
    first, *others = (simulate(open_device(name), world) for name in installed())
    assert {digest(frames) for frames in others} <= {digest(first)}
    assert len(trails(first)) > 60
    assert all(np.linalg.norm(np.diff(places(trail), axis=0), axis=1).max(initial=0) < 0.41 for trail in trails(first))


def test_a_bake_of_moths_is_extended_with_the_same_bytes(example, device, tmp_path):
    short, long = (
        api.world([api.population("moths", 30, speed=1 + np.arange(60 * seconds + 2) / 99)], seconds=seconds, fps=2)
        for seconds in (5, 9)
    )
    bake(device, short, new_bake_folder(tmp_path), checkpoint_every=1000)
    bake(device, long, folder := new_bake_folder(tmp_path), (seen := []).append, checkpoint_every=1000)
    assert seen[0] == 9
    assert digest(frames_in(folder / "moths-1")) == digest(simulate(device, long))


def test_in_centimetres_and_far_from_the_origin_moths_keep_their_size_and_speed(example, scene):
    scene.unit_settings.scale_length = 0.01
    bpy.ops.mesh.primitive_cube_add(size=100, location=(5e6, 0, 0))
    bpy.ops.throng.add_population(system="moths")
    settings = scene.objects["Moths"].throng_added_moths
    settings.lamp = settings.model = scene.objects["Cube"]
    bpy.ops.throng.bake()
    rows = stored(10, "Moths")
    assert np.abs(places(rows)).max() < 3.1
    assert np.linalg.norm(places(stored(11, "Moths")) - places(rows), axis=1) == pytest.approx(2 / 24, rel=0.03)
    cubes = np.array([matrix for name, matrix in drawn(10) if name == "Cube"])
    assert np.abs(cubes[:, :3, 3] - (5e6, 0, 0)).max() < 310
    assert np.sort(np.linalg.norm(cubes[:, :3, 0], axis=1)) == pytest.approx(np.sort(rows["size"]), rel=1e-3)


def test_agents_see_the_last_tick_and_an_edited_kernel_reaches_a_warm_worker(relay, device, tmp_path):
    def baked(folder):
        world = api.world([api.population("relay", 3, height=[1, 2, 3])], seconds=4, fps=1, warm_up=2)
        return api.bake(world, tmp_path / folder, device=device.name)["Relay"]

    relay()
    frames = baked("first")
    assert [rows["agent"].tolist() for rows in frames] == [[3, 1, 2], [1, 2], [6, 1, 2], [1, 2]]
    assert [api.positions(rows)[-1].tolist() for rows in frames] == [[1, 0, 1], [2, 1, 2], [0, 2, 3], [1, 3, 3]]
    relay(RELAY.replace("now.height", "-now.height"))
    assert baked("second")[1]["z"].tolist() == [-2, -2]
    relay(RELAY.replace("now.height", "now.depth"))
    with pytest.raises(api.ThrongError, match=r"(?s)could not build relay\.cl.*relay\.cl:6.*depth"):
        baked("third")


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"name": "traffic"}, "taken"),
        ({"name": "../up"}, "small letters"),
        ({"properties": {"red": "float"}}, "taken"),
        ({"properties": {"yaw": "int"}}, "must be float"),
        ({"settings": [api.Place("count", "")]}, "taken"),
        ({"settings": [api.Number("pace", "", 5, 0, 1)]}, "not from 0 to 1"),
        ({"settings": [api.Number("pace", "", 0, 0, 1, "FURLONGS")]}, "VELOCITY"),
    ],
)
def test_a_bad_registration_is_refused_whole(relay, more, cause):
    with pytest.raises(api.ThrongError, match=cause):
        relay(**more)
    assert not hasattr(bpy.types.Object, "throng_added_relay")
    with pytest.raises(api.ThrongError, match="No system"):
        api.population("relay")
