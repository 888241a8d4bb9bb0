"""Damage that keeps a file's size is found where the file is used, and no later bake inherits it."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from arenas import ant_world, food, nest
from busy_worlds import YARD
from support import crossroads, world
from throng import api
from throng.engine.bake import bake
from throng.engine.cache.checksums import CHECKSUMS, read_checksums
from throng.engine.cache.folders import new_bake_folder
from throng.engine.cache.played import check_frame, check_whole
from throng.engine.errors import ThrongError

STREETS = world(crossroads(), 8, seconds=3, fps=4)


def baked(device, scene, beside):
    folder = new_bake_folder(beside)
    bake(device, scene, folder, checkpoint_every=1000.0)
    return folder


def check_played(frames, numbers):
    check_whole(frames)
    for number in numbers:
        check_frame(frames, number)


def flip_a_bit(path, rng):
    contents = bytearray(path.read_bytes())
    contents[rng.integers(len(contents))] ^= 1 << int(rng.integers(8))
    path.write_bytes(contents)


def played_files(folder):
    played = (path for path in folder.rglob("*") if path.suffix in (".ply", ".exr", ".json"))
    return sorted(path for path in played if path.name not in (CHECKSUMS, "manifest.json"))


@pytest.mark.parametrize(
    "scene",
    [
        STREETS,
        replace(STREETS, seconds=8, fps=1, loop=True),
        ant_world([YARD, nest(-9, 0, 20), food(9, 0, 3, 40)], seconds=1, fps=16, keep_scents=True),
    ],
    ids=["streets", "loop", "ants"],
)
def test_one_wrong_bit_in_any_played_file_is_found_and_named(device, tmp_path, scene):
    folder, rng = baked(device, scene, tmp_path), np.random.default_rng(0)
    frames, numbers = folder / f"{scene.populations[0].system}-1", range(1, scene.frame_count + 1)
    assert sorted(folder / name for name in read_checksums(folder)) == played_files(folder)
    for path in played_files(folder):
        check_played(frames, numbers)
        intact = path.read_bytes()
        flip_a_bit(path, rng)
        with pytest.raises(ThrongError, match=f"{path.name} is damaged"):
            check_played(frames, numbers)
        path.write_bytes(intact)


def test_only_the_frames_that_are_used_are_read(device, tmp_path):
    folder = baked(device, STREETS, tmp_path)
    flip_a_bit(folder / "traffic-1" / "000005.ply", np.random.default_rng(1))
    check_played(folder / "traffic-1", [4, 6])
    frames = api.open_bake(folder)["Traffic"]
    assert len(frames[3]) > 3
    with pytest.raises(ThrongError, match=r"000005\.ply is damaged"):
        frames[4]


def test_a_longer_bake_mends_a_damaged_frame(device, tmp_path):
    longer = replace(STREETS, seconds=5)
    unbroken = baked(device, longer, tmp_path / "unbroken")
    flip_a_bit(baked(device, STREETS, tmp_path) / "traffic-1" / "000005.ply", np.random.default_rng(2))
    mended = baked(device, longer, tmp_path)
    check_played(mended / "traffic-1", range(1, 21))
    assert read_checksums(mended) == read_checksums(unbroken)


def test_extending_a_bake_leaves_the_shorter_one_intact(device, tmp_path):
    shorter = baked(device, STREETS, tmp_path)
    longer = baked(device, replace(STREETS, seconds=5), tmp_path)
    assert (longer / "traffic-1" / "000003.ply").samefile(shorter / "traffic-1" / "000003.ply")
    check_played(shorter / "traffic-1", range(1, 13))
    check_played(longer / "traffic-1", range(1, 21))


def test_a_wiped_frame_is_found_in_a_bake_that_has_no_checksums(device, tmp_path):
    frames = tmp_path / "copy" / "traffic-1"
    shutil.copytree(baked(device, STREETS, tmp_path) / "traffic-1", frames)
    frame = frames / "000005.ply"
    read = api.Frames("traffic", frames, 12, 4)
    assert len(read[4]) > 3
    frame.write_bytes(bytes(frame.stat().st_size))
    with pytest.raises(ThrongError, match=r"000005\.ply is damaged"):
        read[4]
