"""What earlier releases stored must open whole. See tests/samples/make.py."""

import json
import shutil
import zipfile

import bpy
import pytest

from blender_support import played, stored
from samples.make import HERE, stored_settings
from support import places
from throng.blender import user_presets, versions, watch
from throng.blender.agents.fixes import fixes_in, picked
from throng.blender.cli.command import main
from throng.blender.playback.fixed import FIXES_NODE
from throng.blender.playback.keyed import keyed_agents
from throng.blender.playback.modifier import find_modifier, frames_folder
from throng.blender.presets import build_preset
from throng.blender.scene import read_world
from throng.blender.systems import populations_of
from throng.blender.takes.keeping import named, switch
from throng.engine.cache.manifest import verify
from throng.engine.presets import read_preset

SYSTEMS = {"0.1": {"traffic", "crowds"}, "1.0": {"traffic", "crowds", "particles", "colonies"}}
SYSTEMS["1.1"] = SYSTEMS["1.2"] = SYSTEMS["1.0"]


def unpack(version, folder):
    with zipfile.ZipFile(HERE / f"{version}.zip") as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(params=SYSTEMS)
def sample(request, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(unpack(request.param, tmp_path) / "scene.blend"))
    assert {obj.throng_population.system for obj in populations_of(bpy.context.scene)} == SYSTEMS[request.param]
    return bpy.context.scene


def assert_plays(scene):
    for obj in populations_of(scene):
        assert verify(frames_folder(obj).parent).frames == 6
        rows = stored(5, obj.name)
        assert len(rows) > 3
        if obj.throng_population.system != "particles":  # Those are points, not instances.
            shown = played(5, obj.name)["place"]
            shown[:, 2] += rows["dip"] if "dip" in rows.dtype.names else 0
            assert shown == pytest.approx(places(rows), abs=1e-4)


def test_every_sample_is_listed():
    assert {path.stem for path in HERE.glob("*.zip")} == set(SYSTEMS)


def test_its_settings_are_kept(sample, tmp_path):
    then, now = json.loads((tmp_path / "settings.json").read_bytes()), stored_settings(sample)
    assert len(then) > 500
    assert {path: now.get(path, "lost") for path in then} == then


def test_its_bake_plays_and_is_current(sample):
    assert not watch.changed_since_bake(sample), "A field that was added belongs in _ADDED, in engine/world.py."
    assert not watch.status(sample).problem
    assert_plays(sample)
    sample.throng_junctions.rules[0].corner += 1
    assert watch.changed_since_bake(sample)


@pytest.mark.long
def test_it_can_be_keyframed_and_baked_again(sample, device, tmp_path):
    traffic = sample.objects["Traffic"]
    bpy.ops.throng.convert()
    sample.frame_set(5)
    keyed = sorted(tuple(obj.matrix_world.translation) for obj in keyed_agents(traffic) if not obj.hide_viewport)
    assert keyed == [pytest.approx(place, abs=1e-3) for place in sorted(places(stored(5)).tolist())]
    bpy.ops.throng.unconvert()
    before, sample.throng.device = frames_folder(traffic), device.name
    bpy.ops.throng.bake()
    assert frames_folder(traffic) != before
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    assert bpy.context.scene.throng_format == versions.FORMAT
    assert not watch.changed_since_bake(bpy.context.scene)
    assert_plays(bpy.context.scene)


def test_its_agents_can_be_fixed_with_no_new_bake(sample):
    assert all(FIXES_NODE in find_modifier(obj).node_group.nodes for obj in populations_of(sample))
    rows = stored(5)
    hidden, swapped = rows["agent"][rows["kind"] != 1][:2].tolist()
    bpy.ops.throng.pick_agent(population="Traffic", agent=hidden)
    picked(sample).hide = True
    bpy.ops.throng.pick_agent(population="Traffic", agent=swapped)
    picked(sample).swap, picked(sample).model = "MODEL", "Van"
    bpy.ops.throng.keep_take()
    shown = played(5)
    assert set(shown["agent"]) == set(rows["agent"]) - {hidden}
    assert shown["kind"][shown["agent"] == swapped].tolist() == [1]
    assert not watch.changed_since_bake(sample)


def test_a_render_of_it_reads_one_frame_through_the_shutter(sample):
    traffic = sample.objects["Traffic"]
    in_viewport, tree = played(4.8), find_modifier(traffic).node_group
    assert in_viewport["vx"] == pytest.approx(stored(4)["vx"]) != stored(5)["vx"]
    (asking,) = (node for node in tree.nodes if node.bl_idname == "GeometryNodeIsViewport")
    tree.nodes.remove(asking)
    assert (in_render := played(4.8))["vx"] == pytest.approx(stored(5)["vx"])
    assert in_render["place"] == pytest.approx(in_viewport["place"], abs=0.02)


@pytest.mark.parametrize("version", SYSTEMS)
def test_its_preset_builds_the_same_streets(version, scene, tmp_path):
    build_preset(scene, read_preset(str(HERE / f"{version}.toml")))
    built = read_world(scene)
    bpy.ops.wm.open_mainfile(filepath=str(unpack(version, tmp_path) / "scene.blend"))
    assert built.streets == read_world(bpy.context.scene).streets
    assert {own.system for own in built.populations} == SYSTEMS[version]


@pytest.mark.parametrize("how", ["open", "append", "link"])
@pytest.mark.parametrize("made_in", [1, versions.FORMAT])
def test_only_the_first_format_ignores_the_unit_scale(tmp_path, how, made_in):
    bpy.ops.wm.open_mainfile(filepath=str(unpack("0.1", tmp_path) / "scene.blend"))
    scene, path = bpy.context.scene, str(tmp_path / "scaled.blend")
    metres = read_world(scene).streets.roads[0].points[0][0]
    scene.name, scene.unit_settings.scale_length, scene.throng_format = "Scaled", 2, made_in
    bpy.data.libraries.write(path, {scene})
    bpy.ops.wm.read_homefile(use_empty=True)
    if how == "open":
        bpy.ops.wm.open_mainfile(filepath=path)
    else:
        with bpy.data.libraries.load(path, link=how == "link") as (_, wanted):
            wanted.scenes = ["Scaled"]
    assert read_world(bpy.data.scenes["Scaled"]).streets.roads[0].points[0][0] == metres * (1 if made_in == 1 else 2)


def test_its_direction_fixes_and_takes_are_there(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(unpack("1.1", tmp_path) / "scene.blend"))
    scene = bpy.context.scene
    assert watch.status(scene).outcomes["Kerb"].is_met
    bpy.ops.throng.free_bake()
    switch(scene, named(scene, "First"))
    assert [(own.agent, own.use_colour, own.applies) for own in fixes_in(scene)] == [(0, True, True)]
    assert_plays(scene)


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_a_users_preset_opens(version, tmp_path):
    unpack(version, tmp_path)
    bpy.ops.wm.read_homefile(use_empty=True)
    shutil.copytree(tmp_path / "presets", user_presets.library(), dirs_exist_ok=True)
    try:
        bpy.ops.throng.open_preset(preset="own/Sample")
    finally:
        shutil.rmtree(user_presets.library())
    world = read_world(bpy.data.scenes["Sample"])
    assert [(own.system, own.settings["count"]) for own in world.populations] == [("traffic", 3)]
    assert [round(road.speed_limit * 3.6) for road in world.streets.roads] == [30]


def test_a_preset_saved_from_a_baked_scene_names_none_of_its_files(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(unpack("1.0", tmp_path) / "scene.blend"))
    (image,) = (own for obj in populations_of(bpy.context.scene) if (own := obj.throng_population.image))
    try:
        bpy.ops.throng.save_preset(name="Mine")
        assert "throng_bakes" in image.filepath
        assert tmp_path.name.encode() not in (user_presets.find("Mine").folder / user_presets.PICTURE).read_bytes()
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.throng.open_preset(preset="own/Mine")
    finally:
        shutil.rmtree(user_presets.library())
    assert {own.filepath for own in bpy.data.images} == {""}


def render(tmp_path):
    bpy.context.scene.cycles.use_denoising = False
    bpy.ops.wm.save_mainfile()
    return main(["render", bpy.data.filepath, str(tmp_path / "out.png"), "--percent", "1", "--samples", "1"])


def test_it_renders_while_it_is_unchanged(sample, tmp_path):
    assert render(tmp_path) == 0
    bpy.context.scene.throng.seed += 1
    assert render(tmp_path) == 1


@pytest.mark.parametrize(
    ("edit", "is_current"),
    [
        (lambda objects: objects.id_data.frame_set(20), True),
        (lambda objects: setattr(objects["Cart"], "name", "A Cart"), True),
        (lambda objects: setattr(objects["Cube"].constraints[0], "influence", 0.9), False),
        (lambda objects: setattr(objects["Camera"].data, "lens", 20), False),
    ],
    ids=["scrubbed", "renamed", "constraint", "camera"],
)
def test_an_earlier_bake_of_things_that_move_is_judged_by_how_they_move(tmp_path, edit, is_current):
    bpy.ops.wm.open_mainfile(filepath=str(unpack("animated/scene", tmp_path) / "scene.blend"))
    assert not watch.changed_since_bake(bpy.context.scene)
    edit(bpy.context.scene.objects)
    assert watch.changed_since_bake(bpy.context.scene) != is_current
    assert (render(tmp_path) == 0) == is_current
