import shutil
from pathlib import Path

import bpy
import pytest

import throng
from blender_support import census, key, played, stored
from support import CROSS_MAP, places
from throng.blender import watch
from throng.blender.bake_panel import notices
from throng.blender.baking import Bake
from throng.blender.playback.inputs import get_input
from throng.blender.playback.modifier import find_modifier, frames_folder
from throng.blender.ui import size_text
from throng.blender.worker import WORKER
from throng.engine.errors import ThrongError


def bakes():
    return sorted((Path(bpy.data.filepath).parent / "throng_bakes").glob("*"))


def previewing(scene):
    bake = Bake(scene, scene.throng.device, seconds=30_000, fps=1)
    while bake.frames_done < 3:
        assert not bake.poll()
    bake.preview()
    return bake


def test_each_bake_has_a_new_folder_beside_the_file(baked):
    first = frames_folder(baked)
    bpy.ops.throng.bake()
    assert set(bakes()) == {first.parent, frames_folder(baked).parent}
    assert len(bakes()) == 2
    assert baked.throng_population.folder.startswith("//throng_bakes/")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda scene: setattr(scene.objects["Traffic"].throng_traffic, "count", 5000), r"hold at most \d+ vehicles"),
        (lambda scene: setattr(scene.objects["Road"], "scale", (0, 0, 0)), '"Road" has zero length'),
        (lambda scene: setattr(scene.throng, "device", "Abacus"), 'no device "Abacus"'),
        (lambda scene: scene.collection.objects.link(scene.objects["Traffic"].copy()), "one traffic population"),
        (lambda scene: [setattr(obj.throng_road, "is_road", False) for obj in scene.objects], "has no roads"),
    ],
)
def test_a_failed_bake_leaves_the_last_one_playing(scene, baked, edit, cause):
    good = played(9)["place"]
    edit(scene)
    before, folders = census(), bakes()
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.throng.bake()
    assert (census(), bakes()) == (before, folders)
    assert played(9)["place"] == pytest.approx(good)


def test_a_dead_worker_is_reported(scene, baked):
    good, folders = played(9)["place"], bakes()
    bake = previewing(scene)
    WORKER.process.kill()
    WORKER.process.wait()
    with pytest.raises(ThrongError, match="worker process died"):
        bake.poll()
    assert bakes() == folders
    assert played(9)["place"] == pytest.approx(good)
    assert bpy.ops.throng.bake() == {"FINISHED"}


def test_a_preview_plays_but_is_never_saved(scene, baked):
    good, folder = played(9)["place"], baked.throng_population.folder
    scene.throng.seed = 1
    previewing(scene)
    assert len(played(9)["place"])
    assert played(9)["place"] != pytest.approx(good)
    bpy.ops.wm.save_mainfile()
    bpy.ops.throng.cancel_bake()
    with bpy.data.libraries.load(shutil.copy(bpy.data.filepath, bpy.data.filepath + "2.blend")) as (_, wanted):
        wanted.objects = ["Traffic"]
    assert get_input(find_modifier(wanted.objects[0]), "Folder") == folder
    assert len(bakes()) == 1


@pytest.mark.long
@pytest.mark.parametrize(
    ("edit", "stale"),
    [
        (lambda scene: setattr(scene.objects["Road"].location, "y", 3), True),
        (lambda scene: setattr(scene.objects["Road"].throng_road, "speed_limit", 30), True),
        (lambda scene: setattr(scene.objects["Traffic"].throng_traffic, "count", 3), True),
        (lambda scene: setattr(scene.throng, "drive_side", "left"), True),
        (lambda scene: setattr(scene.throng, "seed", 2), True),
        (lambda scene: setattr(scene, "frame_end", 99), True),
        (lambda scene: setattr(scene.objects["Road"], "name", "Zed"), False),
        (lambda scene: bpy.ops.mesh.primitive_cube_add(), False),
    ],
)
def test_the_panel_knows_whether_the_scene_has_changed(scene, baked, edit, stale):
    assert not watch.changed_since_bake(scene)
    edit(scene)
    bpy.context.view_layer.update()
    assert any("has changed" in text for text, _ in notices(scene)) == stale


def test_save_as_brings_the_bake_along(baked, tmp_path):
    good, old = played(9)["place"], Path(bpy.data.filepath).parent
    (tmp_path / "new").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "new" / "other.blend"))
    shutil.rmtree(old)
    bpy.ops.wm.revert_mainfile()
    assert played(9)["place"] == pytest.approx(good)


def test_a_bake_before_the_first_save_is_kept(device, tmp_path):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.throng.add_road()
    bpy.ops.throng.add_population()
    bpy.context.scene.throng.device = device.name
    bpy.ops.throng.bake()
    good, temporary = played(9)["place"], frames_folder(bpy.data.objects["Traffic"])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "copy.blend"), copy=True)
    assert played(9)["place"] == pytest.approx(good)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "first.blend"))
    shutil.rmtree(temporary.parent)
    for name in ("copy.blend", "first.blend"):
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / name))
        assert played(9)["place"] == pytest.approx(good)


def test_undo_and_redo_go_through_every_step(scene, tmp_path):
    (tmp_path / "map.osm").write_text(CROSS_MAP, encoding="utf-8")
    ops = bpy.ops.throng
    bpy.ops.ed.undo_push()
    steps = [
        lambda: ops.import_map("EXEC_DEFAULT", True, filepath=str(tmp_path / "map.osm")),
        lambda: ops.add_road("EXEC_DEFAULT", True),
        lambda: ops.unmake_road("EXEC_DEFAULT", True),
        lambda: ops.add_population("EXEC_DEFAULT", True),
        lambda: ops.bake("EXEC_DEFAULT", True),
        lambda: ops.convert("EXEC_DEFAULT", True),
        lambda: ops.unconvert("EXEC_DEFAULT", True),
        lambda: ops.free_bake("EXEC_DEFAULT", True),
    ]
    states = [census()]
    for step in steps:
        assert step() == {"FINISHED"}
        states.append(census())
        assert states[-1] != states[-2]
    assert not len(played(9)["agent"])
    bpy.ops.ed.undo()
    assert played(9)["place"] == pytest.approx(places(stored(9)))
    for state in states[-3::-1]:
        bpy.ops.ed.undo()
        assert census() == state
    for state in states[1:]:
        bpy.ops.ed.redo()
        assert census() == state


def test_disabling_leaves_nothing_behind(baked):
    process = WORKER.process
    throng.unregister()
    try:
        assert process.poll() is not None
        assert not hasattr(bpy.types.Scene, "throng")
        assert not [name for name in dir(bpy.types) if name.startswith("THRONG")]
        handlers = [h for name in dir(bpy.app.handlers) if isinstance(h := getattr(bpy.app.handlers, name), list)]
        assert not [h for event in handlers for h in event if "throng" in h.__module__]
    finally:
        throng.register()
    assert bpy.ops.throng.bake() == {"FINISHED"}


def stored_bytes():
    return sum(path.stat().st_size for path in bakes()[-1].rglob("*") if path.is_file())


@pytest.mark.long
@pytest.mark.parametrize("system", ["traffic", "crowds", "colonies", "particles"])
def test_the_size_is_estimated_before_a_bake(scene, traffic, system):
    if system != "traffic":
        bpy.ops.throng.add_population(system=system)
    watch.refresh(scene)
    short, scene.frame_end = watch.estimated_size(scene), 480
    assert (estimate := watch.estimated_size(scene)) > 9 * short
    bpy.ops.throng.bake()
    assert estimate == pytest.approx(stored_bytes(), rel=0.4)


@pytest.mark.long
def test_the_estimate_allows_for_a_flow(scene, traffic):
    traffic.throng_traffic.demand, scene.throng.warm_up, scene.frame_end = "FLOW", 30, 4800
    watch.refresh(scene)
    bpy.ops.throng.bake()
    assert watch.estimated_size(scene) == pytest.approx(stored_bytes(), rel=0.4)


def test_the_estimate_allows_for_a_keyframed_rate(scene):
    bpy.ops.throng.add_population(system="particles")
    settings = scene.objects["Particles"].throng_particles
    settings.count = 0
    key(settings, "rate", (1, 0), (10, 3000), (20, 3000), (48, 1000))
    watch.refresh(scene)
    bpy.ops.throng.bake()
    assert watch.estimated_size(scene) == pytest.approx(stored_bytes(), rel=0.4)


def test_sizes_are_shown_to_two_figures():
    shown = [size_text(size) for size in (900, 2.64e6, 999e6, 12.7e9, 3e12)]
    assert shown == ["0.1 MB", "2.6 MB", "1 GB", "13 GB", "3 TB"]
