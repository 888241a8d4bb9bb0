"""Clear Unused deletes a bake only when it can show that nothing plays it."""

import os
import shutil
import time
from pathlib import Path

import bpy
import pytest

from blender_support import played
from throng.blender.baking import Bake
from throng.blender.playback.modifier import frames_folder
from throng.engine.cache.borrowers import borrower_notes


def bake_again():
    """Return the folder of the bake that is replaced."""
    scene = bpy.context.scene
    replaced = frames_folder(scene.objects["Traffic"]).parent
    scene.throng.seed += 1
    bpy.ops.throng.bake()
    return replaced


def save_until_no_backup_is_older():
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.save_mainfile()


def survives_clearing(bake):
    bpy.ops.throng.clear_bakes()
    assert len(played(5)["agent"])
    return (bake / "traffic-1" / "000005.ply").exists()


def test_the_bake_that_plays_is_kept_and_the_one_before_it_goes(baked):
    assert not survives_clearing(bake_again())


@pytest.mark.parametrize("name", ["scene.blend1", "scene.blend32", "Other.BLEND2"])
def test_what_a_backup_plays_is_kept(baked, name):
    bpy.ops.wm.save_mainfile()
    file = Path(bpy.data.filepath)
    backup = file.read_bytes()
    old = bake_again()
    save_until_no_backup_is_older()
    file.with_name(name).write_bytes(backup)
    assert survives_clearing(old)
    file.with_name(name).unlink()
    assert not survives_clearing(old)


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("share", [0, 0.5, 0.95])
def test_nothing_is_cleared_beside_a_file_that_is_cut_off(baked, share, compress):
    bpy.ops.wm.save_mainfile(compress=compress)
    file = Path(bpy.data.filepath)
    whole = file.read_bytes()
    old = bake_again()
    save_until_no_backup_is_older()
    file.with_name("syncing.blend").write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(RuntimeError, match=r"syncing\.blend may play"):
        bpy.ops.throng.clear_bakes()
    assert old.exists()


@pytest.mark.parametrize("saved", [False, True])
def test_what_the_user_s_own_nodes_play_is_kept(scene, baked, saved):
    mine = baked.copy()
    mine.throng_population.system = mine.throng_population.folder = ""
    scene.collection.objects.link(mine)
    old = bake_again()
    if saved:
        bpy.ops.wm.save_as_mainfile(filepath=str(Path(bpy.data.filepath).with_name("mine.blend")), copy=True)
        bpy.data.objects.remove(mine)
    assert survives_clearing(old)


@pytest.fixture
def borrowed(baked, tmp_path):
    """A bake that only a file in another folder plays, because it could not be copied there, and that file."""
    bpy.ops.wm.save_mainfile()
    first = bpy.data.filepath
    (other := tmp_path / "full disk" / "final.blend").parent.mkdir()
    other.with_name("throng_bakes").write_text("a file in the way")
    bpy.ops.wm.save_as_mainfile(filepath=str(other))
    bpy.ops.wm.open_mainfile(filepath=first)
    bake = bake_again()
    save_until_no_backup_is_older()
    return bake, other


def test_the_only_copy_is_kept_until_the_file_that_borrows_it_has_its_own(borrowed):
    bake, other = borrowed
    first = bpy.data.filepath
    assert survives_clearing(bake)
    other.with_name("throng_bakes").unlink()
    bpy.ops.wm.open_mainfile(filepath=str(other))
    save_until_no_backup_is_older()
    bpy.ops.wm.open_mainfile(filepath=first)
    assert not survives_clearing(bake)
    assert not bake.exists()
    bpy.ops.wm.open_mainfile(filepath=str(other))
    assert len(played(5)["agent"])


def test_it_is_kept_while_that_file_can_t_be_found_or_named(borrowed):
    bake, other = borrowed
    shutil.move(other.parent, other.parent.with_name("unplugged"))
    assert survives_clearing(bake)
    borrower_notes(bake)[0].write_bytes(b"")  # As on a full disk.
    assert survives_clearing(bake)


def test_what_another_blender_has_baked_for_this_file_since_it_was_saved_is_kept(baked):
    os.utime(bpy.data.filepath, (time.time() - 60,) * 2)
    theirs = frames_folder(baked).parent
    bpy.ops.wm.revert_mainfile()
    bpy.ops.throng.clear_bakes()
    assert theirs.exists()
    bpy.ops.wm.save_mainfile()
    bpy.ops.throng.clear_bakes()
    assert not theirs.exists()


def test_a_bake_that_another_blender_is_still_making_is_kept(baked):
    theirs = bake_again()
    (theirs / "manifest.json").rename(theirs / "unfinished.json")
    Bake.made_since_opening.remove(theirs.name)
    save_until_no_backup_is_older()
    assert survives_clearing(theirs)
    for path in theirs.iterdir():
        os.utime(path, (time.time() - 3600,) * 2)
    assert not survives_clearing(theirs)
