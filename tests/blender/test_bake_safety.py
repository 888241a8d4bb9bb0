"""Bakes survive what people do with their files, and what happens to their machines."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import bpy
import pytest

from blender_support import played, stored, throng
from machine import ON_WINDOWS, is_alive, kill, room_for_only
from support import digest, frames_in
from throng.blender import watch
from throng.blender.bake_panel import notices
from throng.blender.baking import Bake
from throng.blender.cli.command import main
from throng.blender.old_bakes import old_bakes
from throng.blender.playback.modifier import baked_models, frames_folder
from throng.engine.cache.manifest import verify
from throng.engine.errors import ThrongError

ROOM_FOR_SOME_FRAMES = 800_000  # Bytes. Each frame takes at least a block of 4,096.


def here():
    return Path(bpy.data.filepath).parent


def bakes():
    return set((here() / "throng_bakes").glob("*"))


def bake_with_seed(seed):
    bpy.context.scene.throng.seed = seed
    bpy.ops.throng.bake()
    return frames_folder(bpy.context.scene.objects["Traffic"]).parent


def said():
    watch.refresh(bpy.context.scene)
    return " ".join(text for text, _ in notices(bpy.context.scene, old_bakes()))


def test_renaming_and_moving_lose_nothing(baked, tmp_path):
    good, baked.name = played(9)["place"], "Rush Hour"
    bpy.ops.wm.save_mainfile()
    moved = here().rename(tmp_path / "elsewhere")
    bpy.ops.wm.open_mainfile(filepath=str((moved / "scene.blend").rename(moved / "final.blend")))
    assert played(9, "Rush Hour")["place"] == pytest.approx(good)
    assert said() == "48 frames baked."


def test_a_copy_of_the_object_or_the_scene_plays_and_bakes_apart(scene, baked):
    good = played(9)["place"]
    scene.collection.objects.link(copy := baked.copy())
    assert played(9, copy.name)["place"] == pytest.approx(good)
    bpy.data.objects.remove(copy)
    bpy.ops.scene.new(type="FULL_COPY")
    other = bpy.context.scene
    assert other != scene
    assert played(9, "Traffic.001")["place"] == pytest.approx(good)
    other.throng.seed = 1
    bpy.ops.throng.bake()
    assert played(9, "Traffic.001")["place"] != pytest.approx(good)
    assert not old_bakes()
    bpy.context.window.scene = scene
    assert played(9)["place"] == pytest.approx(good)


@pytest.mark.long
@pytest.mark.parametrize("saved_first", [True, False])
@pytest.mark.parametrize("how", ["append", "link", "make local"])
def test_another_file_can_take_a_population(scene, traffic, tmp_path, how, saved_first):
    bpy.ops.throng.add_population(system="colonies")
    bpy.ops.throng.bake()
    good, source = played(9)["place"], Path(bpy.data.filepath)
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.read_homefile(use_empty=True)
    (shot := tmp_path / "other" / "shot.blend").parent.mkdir()
    if saved_first:
        bpy.ops.wm.save_as_mainfile(filepath=str(shot))
    take = bpy.ops.wm.append if how == "append" else bpy.ops.wm.link
    take(directory=f"{source}/Object/", files=[{"name": "Traffic"}, {"name": "Ants"}])
    if how == "make local":
        bpy.ops.object.make_local(type="ALL")
        watch.refresh(bpy.context.scene)
    assert played(9)["place"] == pytest.approx(good)
    assert bpy.ops.throng.convert.poll() == (how != "link"), "A linked playback would show the same agents too."
    bpy.ops.wm.save_as_mainfile(filepath=str(shot))
    if how != "link":
        shutil.rmtree(source.parent)
    bpy.ops.wm.open_mainfile(filepath=str(shot))
    assert played(9)["place"] == pytest.approx(good)
    image = bpy.data.objects["Ants"].throng_population.image
    assert Path(bpy.path.abspath(image.filepath, library=image.library)).is_file()


@pytest.mark.long
@pytest.mark.parametrize("how", ["link", "override"])
def test_a_linked_population_plays_its_own_file_s_bake_whatever_is_baked_here(scene, baked, tmp_path, how):
    """Blender would not save another with it."""
    good, source, device = played(9)["place"], bpy.data.filepath, scene.throng.device
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.link(directory=f"{source}/Object/", files=[{"name": name} for name in ("Traffic", "Road", "Road.001")])
    scene = bpy.context.scene
    if how == "override":
        scene.objects["Traffic"].override_create(remap_local_usages=True)
        watch.refresh(scene)
    scene.frame_end, scene.throng.seed, scene.throng.device, scene.throng.warm_up = 12, 5, device, 0
    assert said() == "48 frames baked."
    for operator in (bpy.ops.throng.bake, bpy.ops.throng.free_bake):
        with pytest.raises(RuntimeError, match="linked"):
            operator()
    bpy.ops.object.select_all(action="DESELECT")
    bpy.ops.throng.add_population(system="crowds")
    bpy.ops.throng.bake()
    for _ in ("as baked", "as saved"):
        assert played(9)["place"] == pytest.approx(good)
        assert len(played(9, "People")["agent"])
        bpy.ops.wm.save_mainfile()
        bpy.ops.wm.revert_mainfile()


@pytest.mark.parametrize("how", ["instance", "background"])
def test_a_missing_bake_in_an_instanced_collection_or_a_background_scene_is_found(scene, baked, tmp_path, how, capfd):
    folder, shot = frames_folder(baked), bpy.data.scenes.new("Shot")
    if how == "instance":
        (street := bpy.data.collections.new("Street")).objects.link(baked)
        shot.collection.objects.link(holder := bpy.data.objects.new("Street", None))
        holder.instance_type, holder.instance_collection = "COLLECTION", street
    else:
        shot.background_set = scene
    bpy.context.window.scene = shot
    bpy.ops.object.camera_add()
    shot.camera, shot.render.engine, shot.render.resolution_percentage = bpy.context.object, "CYCLES", 1
    bpy.ops.wm.save_mainfile()
    (folder / "000030.ply").unlink()
    assert "000030.ply is missing" in said()
    assert main(["render", bpy.data.filepath, str(tmp_path / "out.png")]) == 1
    assert "000030.ply is missing" in capfd.readouterr().err


def test_an_edit_does_not_look_at_every_frame_again_but_a_save_does(scene, baked):
    frame = frames_folder(baked) / "000030.ply"
    assert said() == "48 frames baked."
    frame.write_bytes(b"ply")  # In place, which its folder does not show.
    assert said() == "48 frames baked."
    bpy.ops.wm.save_mainfile()
    assert "cut off" in said()
    frame.unlink()
    assert "000030.ply is missing" in said()


def test_undo_goes_back_to_the_bake_before(scene, traffic):
    seen = []
    for seed in (0, 1):
        bake_with_seed(seed)
        bpy.ops.ed.undo_push()
        seen.append(played(9)["place"])
    bpy.ops.ed.undo()
    assert played(9)["place"] == pytest.approx(seen[0])
    bpy.ops.ed.redo()
    assert played(9)["place"] == pytest.approx(seen[1])


def test_clearing_keeps_what_any_file_plays(scene, traffic):
    shared, mine = bake_with_seed(0), Path(bpy.data.filepath)
    bpy.ops.wm.save_mainfile(compress=True)
    shutil.copy(mine, other := mine.with_name("copied by hand.BLEND"))
    unused, saved = bake_with_seed(1), bake_with_seed(2)
    bpy.ops.wm.save_mainfile()
    bake_with_seed(3)
    (foreign := here() / "throng_bakes" / "textures").mkdir()
    assert {own.folder for own in old_bakes()} == {shared, unused, saved}
    assert sum(own.manifest.size for own in old_bakes()) == pytest.approx(
        sum(path.stat().st_size for own in old_bakes() for path in own.folder.rglob("*.*")), rel=0.05
    )
    bpy.ops.throng.free_bake()
    playing = bake_with_seed(3)
    bpy.ops.throng.clear_bakes()
    assert bakes() == {shared, saved, playing, foreign}
    other.unlink()
    bpy.ops.wm.save_mainfile()
    bpy.ops.throng.clear_bakes()
    assert bakes() == {saved, playing, foreign}, "The backup plays one."
    bpy.ops.wm.save_mainfile()
    bpy.ops.throng.clear_bakes()
    assert bakes() == {playing, foreign}
    verify(playing)


def test_clearing_keeps_what_another_file_has_baked_and_not_yet_saved(scene, traffic):
    mine = Path(bpy.data.filepath)
    bpy.ops.wm.save_as_mainfile(filepath=str(other := mine.with_name("open elsewhere.blend")))
    os.utime(other, (time.time() - 60,) * 2)
    theirs = bake_with_seed(0)
    bpy.ops.wm.open_mainfile(filepath=str(mine))
    bpy.ops.throng.clear_bakes()
    assert bakes() == {theirs}
    other.write_bytes(b"BLEND")
    with pytest.raises(RuntimeError, match=r"open elsewhere\.blend may play one"):
        bpy.ops.throng.clear_bakes()
    assert bakes() == {theirs}


@pytest.mark.long
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda bake: (bake / "traffic-1" / "000030.ply").unlink(), "000030.ply is missing"),
        (lambda bake: (bake / "traffic-1" / "000030.ply").write_bytes(b"ply"), "cut off"),
        (lambda bake: (bake / "traffic-1.props.ply").unlink(), "props.ply is missing"),
        (lambda bake: (bake / "manifest.json").write_text("{"), "damaged"),
        (shutil.rmtree, "missing"),
    ],
)
def test_damage_is_named_in_the_panel_and_stops_a_render(scene, baked, tmp_path, damage, cause):
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    bpy.ops.wm.save_mainfile()
    damage(frames_folder(baked).parent)
    assert cause in said()
    assert '"Traffic"' in said()
    done = throng("render", bpy.data.filepath, tmp_path / "out.png")
    assert (done.returncode, cause in done.stderr, (tmp_path / "out.png").exists()) == (1, True, False)


def test_a_longer_frame_range_extends_the_bake(scene, baked):
    short, scene.frame_end = frames_folder(baked), 96
    bpy.ops.throng.bake()
    assert (frames_folder(baked) / "000047.ply").samefile(short / "000047.ply")
    assert verify(frames_folder(baked).parent).frames == 96
    extended = digest(frames_in(frames_folder(baked)))
    assert extended == from_scratch(0)


def from_scratch(seed):
    shutil.rmtree(here() / "throng_bakes")
    return digest(frames_in(bake_with_seed(seed) / "traffic-1"))


def finish(bake):
    while not bake.poll():
        time.sleep(0.01)


@pytest.mark.fills_disk
def test_a_full_disk_leaves_the_last_bake_and_the_next_goes_on_with_the_same_bytes(scene, baked, monkeypatch):
    good, last = played(9)["place"], frames_folder(baked).parent
    scene.throng.seed, scene.frame_end = 1, 400
    monkeypatch.setattr(Bake, "checkpoint_every", 0)
    with room_for_only(ROOM_FOR_SOME_FRAMES) if ON_WINDOWS else contextlib.nullcontext():
        bake = Bake(scene, scene.throng.device)
        if not ON_WINDOWS:
            (bake.folder / "manifest.part").symlink_to("/dev/full")  # The last file that it writes.
        with pytest.raises(ThrongError, match="No space left on device"):
            finish(bake)
    verify(last)
    assert played(9)["place"] == pytest.approx(good)
    assert "A bake was stopped" in said()
    written = (bake.folder / "traffic-1" / "000002.ply").stat().st_mtime_ns
    resumed = bake_with_seed(1) / "traffic-1"
    assert (resumed / "000002.ply").stat().st_mtime_ns == written
    assert digest(frames_in(resumed)) == from_scratch(1)


def test_a_file_saved_where_its_bake_can_t_go_still_plays_it(baked, tmp_path):
    good = played(9)["place"]
    (tmp_path / "throng_bakes").write_text("a file in the way")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.revert_mainfile()
    assert played(9)["place"] == pytest.approx(good)


def test_a_road_that_is_broken_during_a_bake_does_not_lose_it(scene, traffic):
    bake = Bake(scene, scene.throng.device)
    scene.objects["Road"].scale = (0, 0, 0)
    finish(bake)
    assert verify(frames_folder(traffic).parent).frames == 48
    assert said() == "The scene has changed since the bake."


@pytest.mark.parametrize("edit", ["add", "rename", "leave out", "undo", "delete"])
def test_a_bake_keeps_the_models_that_it_began_with(scene, traffic, edit):
    traffic.throng_traffic.collection = mine = bpy.data.collections.new("Mine")

    def add(name, length):
        bpy.ops.mesh.primitive_cube_add(size=1)
        bpy.context.object.name, bpy.context.object.scale = name, (length, 1.8, 1.4)
        mine.objects.link(bpy.context.object)

    add("Long", 6)
    add("Short", 3)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    bake = Bake(scene, scene.throng.device)
    if edit == "undo":
        bpy.ops.ed.undo()
        mine = bpy.data.collections["Mine"]
    if edit in ("add", "undo"):
        add("Added", 9)
    elif edit == "rename":
        scene.objects["Long"].name = "Very Long"
    elif edit == "leave out":
        mine.objects.unlink(scene.objects["Long"])
    else:
        bpy.data.objects.remove(scene.objects["Long"])
        with pytest.raises(ThrongError, match='lost its model "Long"'):
            finish(bake)
        return
    finish(bake)
    rows, models = stored(5), baked_models(bpy.data.objects["Traffic"])
    assert len(set(rows["kind"])) == 2
    assert [models[kind].parts[0].source.scale.x for kind in rows["kind"]] == pytest.approx(rows["length"])


def test_clearing_deletes_only_listed_files_inside_the_bake(baked):
    old = frames_folder(baked).parent
    bpy.ops.throng.free_bake()
    mine = [here() / "notes.txt", old.parent / "notes.txt", old / "notes.txt"]
    for path in mine:
        path.write_text("mine")
    manifest = json.loads((old / "manifest.json").read_bytes())
    manifest["files"] |= dict.fromkeys(("../notes.txt", "../../notes.txt", str(mine[0])), 4)
    (old / "manifest.json").write_text(json.dumps(manifest))
    bpy.ops.throng.clear_bakes()
    assert {path for path in here().rglob("*") if path.is_file()} == {*mine, Path(bpy.data.filepath)}


BAKE_FOR_EVER = """
import sys, time, bpy, throng
throng.register()
from throng.blender.baking import Bake
from throng.blender.worker import WORKER
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
Bake.checkpoint_every = 0
bake = Bake(bpy.context.scene, bpy.context.scene.throng.device)
while bake.frames_done < 5:
    bake.poll()
print("WORKER", WORKER.process.pid, flush=True)
time.sleep(600)
"""


@pytest.mark.parametrize("killed", ["Blender", "both"])
def test_after_a_kill_the_last_bake_is_whole_no_worker_is_left_and_the_bake_resumes(scene, baked, killed):
    good, last = played(9)["place"], frames_folder(baked).parent
    scene.throng.seed, scene.frame_end = 1, 900_000
    bpy.ops.wm.save_mainfile()
    with subprocess.Popen([sys.executable, "-c", BAKE_FOR_EVER, bpy.data.filepath], stdout=subprocess.PIPE) as blender:
        worker = int(next(line for line in blender.stdout if line.startswith(b"WORKER")).split()[1])
        if killed == "both":
            kill(worker)
        blender.kill()
    for _ in range(600):
        time.sleep(0.1 * is_alive(worker))
    assert not is_alive(worker)
    bpy.ops.wm.revert_mainfile()
    verify(last)
    assert played(9)["place"] == pytest.approx(good)
    assert "A bake was stopped" in said()
    (stopped,) = bakes() - {last}
    bake = Bake(bpy.context.scene, bpy.context.scene.throng.device)
    try:
        while not bake.frames_done:
            bake.poll()
        assert (bake.folder / "traffic-1" / "000004.ply").samefile(stopped / "traffic-1" / "000004.ply")
    finally:
        bake.cancel()
