"""A bake goes wherever its file is saved, and belongs to the scene that made it."""

import shutil
from pathlib import Path

import bpy
import pytest

from blender_support import played
from throng.blender import watch
from throng.blender.blend_files import peek
from throng.blender.blend_paths import BlendPath
from throng.blender.playback.keyed import keyed_agents
from throng.blender.playback.modifier import frames_folder
from throng.blender.scene import read_world
from throng.engine.cache.manifest import verify


def problems(scene):
    watch.refresh(scene)
    return [problem.text for problem in watch.status(scene).problems]


def test_a_copy_that_fails_is_a_problem_until_a_save_succeeds(scene, baked, tmp_path, capfd):
    bake = frames_folder(baked).parent
    (in_the_way := tmp_path / "throng_bakes").write_text("")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    (problem,) = problems(scene)
    assert (f"{in_the_way} can't be written" in problem, f"plays from {bake}." in problem) == (True, True)
    assert "could not be copied" in capfd.readouterr().err
    bpy.ops.wm.revert_mainfile()
    assert "could not be copied" in problems(bpy.context.scene)[0]
    in_the_way.unlink()
    bpy.ops.wm.save_mainfile()
    assert problems(bpy.context.scene) == []
    assert verify(tmp_path / "throng_bakes" / bake.name).frames == 48


def test_what_is_left_of_an_earlier_copy_is_made_whole(baked, tmp_path):
    bake = frames_folder(baked).parent
    (hollow := tmp_path / "throng_bakes" / bake.name).mkdir(parents=True)
    (hollow / "Thumbs.db").write_text("")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    shutil.rmtree(bake)
    assert verify(hollow).frames == 48
    assert len(played(5)["agent"])


def test_mending_a_copy_leaves_alone_the_frames_that_it_shares(baked, tmp_path):
    bake = frames_folder(baked).parent
    copy = shutil.copytree(bake, tmp_path / "throng_bakes" / bake.name)
    (copy / "traffic-1" / "000002.ply").write_bytes(b"ply")
    (shared := tmp_path / "shared.ply").hardlink_to(copy / "traffic-1" / "000002.ply")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert (verify(copy).frames, shared.read_bytes()) == (48, b"ply")


def test_scents_are_stored_beside_the_file_though_save_as_remaps_no_path(scene, tmp_path):
    scene.frame_end = 2
    bpy.ops.throng.add_population(system="colonies")
    bpy.ops.throng.bake()
    (target := tmp_path / "a" / "b" / "shot.blend").parent.mkdir(parents=True)
    shutil.copy(bpy.data.filepath, target)
    replaced = target.read_bytes()
    bpy.ops.wm.save_as_mainfile(filepath=str(target), relative_remap=False)
    with peek(target) as saved:
        paths = [BlendPath(image.filepath_raw) for image in saved.images]
    assert [(path.is_relative, path.parts[0]) for path in paths] == [(True, "throng_bakes")] * 2
    assert Path(f"{target}1").read_bytes() == replaced


def linked_copy():
    bpy.ops.scene.new(type="LINK_COPY")
    return bpy.context.scene


def test_baking_a_linked_copy_leaves_the_first_scene_its_bake(scene, baked):
    good, folder = played(9)["place"], frames_folder(baked)
    bpy.ops.throng.keep_take(name="First")
    copy = linked_copy()
    copy.throng.seed = 1
    assert watch.changed_since_bake(copy)
    bpy.ops.throng.bake()
    assert ("Traffic" in copy.objects, "Traffic.001" in scene.objects) == (False, False)
    assert played(9, "Traffic.001")["place"] != pytest.approx(good)
    assert not watch.changed_since_bake(copy)
    bpy.context.window.scene = scene
    assert (frames_folder(baked), watch.changed_since_bake(scene)) == (folder, False)
    assert played(9)["place"] == pytest.approx(good)


def test_its_keyframed_agents_stay_with_the_first_scene(scene, baked):
    bpy.ops.throng.convert()
    keyed = keyed_agents(baked)
    copy = linked_copy()
    copy.throng.seed = 1
    bpy.ops.throng.bake()
    assert len(played(9, "Traffic.001")["agent"]) > 5
    assert keyed == keyed_agents(baked)
    assert [root.users_scene for root in keyed] == [(scene,)] * len(keyed)


def test_a_linked_copy_that_would_bake_the_same_goes_on_sharing(scene, baked):
    copy = linked_copy()
    baked.throng_traffic.count += 1
    bpy.ops.throng.bake()
    assert set(baked.users_scene) == {scene, copy}
    assert (watch.changed_since_bake(scene), watch.changed_since_bake(copy)) == (False, False)


def test_a_force_on_one_population_acts_on_its_copy_too(scene):
    scene.frame_end = 2
    for _ in range(2):
        bpy.ops.throng.add_population(system="particles")
    bpy.ops.object.empty_add()
    force = bpy.context.object.throng_force
    force.kind, force.only = "VORTEX", scene.objects["Particles.001"]
    bpy.ops.throng.bake()
    copy = linked_copy()
    copy.throng.seed = 1
    bpy.ops.throng.bake()
    assert force.only.name not in copy.objects
    assert read_world(copy).populations[0].settings == read_world(scene).populations[0].settings
    assert not watch.changed_since_bake(copy)


def test_a_population_in_a_shared_collection_is_refused_and_keeps_its_bake(scene, baked):
    scene.collection.children.link(agents := bpy.data.collections.new("Agents"))
    agents.objects.link(baked)
    scene.collection.objects.unlink(baked)
    folder = frames_folder(baked)
    linked_copy().throng.seed = 1
    with pytest.raises(RuntimeError, match=r'replace the bake of the scene "Scene".*collection "Agents"'):
        bpy.ops.throng.bake()
    assert frames_folder(baked) == folder
