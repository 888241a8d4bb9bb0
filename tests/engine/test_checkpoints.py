"""A bake that is resumed or extended has the bytes of one unbroken run, and deleting a bake deletes nothing else."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from arenas import ant_world, food, nest
from busy_worlds import YARD, busy_world, everything, moving
from clouds import particle_world
from support import ball, crossroads, with_people, world
from throng.engine.bake import bake
from throng.engine.cache.folders import CHECKPOINT, new_bake_folder
from throng.engine.cache.manifest import verify
from throng.engine.cache.removal import remove_bake
from throng.engine.errors import ThrongError
from throng.engine.particles.settings import Force, Kind, Mode, Settings, Space
from throng.engine.presets import read_preset
from throng.engine.tracks import IN_PLACE

WORLDS = {
    "streets": lambda: with_people(world(read_preset("bus-bay").streets, 14, 40, 1.1, warm_up=7), 40),
    "junction": lambda: world(read_preset("scooter-box").streets, 60, 60, 0.7),
    "ants": lambda: busy_world(1),
    **{mode.name: lambda mode=mode: everything(3, mode) for mode in (Mode.COSMETIC, Mode.BONDED, Mode.PERMANENT)},
}
SMALL = world(crossroads(), 8, seconds=3, fps=4)


class Stop(Exception):
    pass


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in (CHECKPOINT, "manifest.json"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def baked(device, scene, beside, every=1000.0, stop_after=None):
    """The folder, and how many frames were there before any was simulated."""
    folder, seen = new_bake_folder(beside), []

    def progress(frames):
        seen.append(frames)
        if stop_after and frames >= stop_after:
            raise Stop

    if stop_after:
        with pytest.raises(Stop):
            bake(device, scene, folder, progress, every)
    else:
        bake(device, scene, folder, progress, every)
        verify(folder)
    return folder, seen[0]


@pytest.mark.long
@pytest.mark.parametrize("name", WORLDS)
def test_a_stopped_bake_resumes_with_the_same_bytes(device, tmp_path, name):
    scene = WORLDS[name]()
    unbroken, _ = baked(device, scene, tmp_path / "unbroken", None)
    stops = np.sort(np.random.default_rng(len(name)).choice(np.arange(1, scene.frame_count - 1), 2, replace=False))
    assert [baked(device, scene, tmp_path, 0, stop)[1] for stop in stops] == [0, stops[0]]
    resumed, first = baked(device, scene, tmp_path)
    assert first == stops[1]
    assert contents(resumed) == contents(unbroken)


@pytest.mark.parametrize(
    ("make", "goes_on"),
    [
        (WORLDS["streets"], True),
        (lambda: ant_world([YARD, nest(-9, 0, 90), food(9, 0, 3, 40)], seconds=30, fps=2, keep_scents=True), True),
        (lambda: particle_world([Settings(ball(1), count=300, random_speed=2.0)], Space(Mode.PERMANENT), 2, 10), True),
        (lambda: particle_world([Settings(ball(1), rate=200.0)], Space(Mode.PERMANENT), 2, 10), True),
        (lambda: particle_world([Settings(ball(1), rate=80.0)], Space(Mode.PERMANENT), 2, 10), False),  # Wider rows.
        (lambda: particle_world([Settings(ball(1), count=200, burst_time=1.5)], Space(), 2, 10), False),
    ],
)
def test_a_finished_bake_is_extended_with_the_same_bytes_and_left_as_it_was(device, tmp_path, make, goes_on):
    short = replace(scene := make(), seconds=scene.seconds * 0.6)
    before = contents(earlier := baked(device, short, tmp_path)[0])
    extended, first = baked(device, scene, tmp_path)
    assert first == (short.frame_count - 1) * goes_on
    assert contents(extended) == contents(baked(device, scene, tmp_path / "unbroken", None)[0])
    assert contents(earlier) == before


def keyed(seconds, mode=Mode.BONDED, rate=lambda tick: 300.0 + tick, size=lambda tick: 1.0, mass=lambda tick: 1.0):
    """Three growing clusters, with tracks as long as Blender would make them."""
    ticks = range(int(seconds * 60) + 2)
    poses = [value for tick in ticks for value in (size(tick), *IN_PLACE[1:9], tick / 100, 0, 0)]
    tracks = {"rate": list(map(rate, ticks)), "mass": list(map(mass, ticks)), "absorb_radius": 0.1}
    emitters = [replace(ball(radius), poses=poses, filled=radius < 1) for radius in (1, 0.6, 0.8)]
    clusters = [Settings(own, random_speed=1.0, **tracks) for own in emitters]
    forces = [Force(kind.name, kind, [tick / 50 for tick in ticks], size=0.3) for kind in (Kind.FLOCK, Kind.HEAVIEST)]
    space = Space(mode, cross_cluster=True, show_density=True, forces=tuple(forces))
    return particle_world(clusters, space, seconds, 60 if mode == Mode.BONDED else 10)


@pytest.mark.long
@pytest.mark.parametrize(
    ("settings", "goes_on"),
    [
        ({}, True),
        ({"mode": Mode.COSMETIC}, True),
        ({"mode": Mode.PERMANENT}, True),
        ({"size": lambda tick: 1 + tick / 30}, False),
        ({"mass": lambda tick: 2 - tick / 40}, False),
    ],
)
def test_keyframed_and_growing_particles_go_on_unless_later_keys_change_earlier_frames(
    device, tmp_path, settings, goes_on
):
    baked(device, short := keyed(0.5, **settings), tmp_path)
    extended, first = baked(device, scene := keyed(1, **settings), tmp_path)
    assert first == (short.frame_count - 1) * goes_on
    assert contents(extended) == contents(baked(device, scene, tmp_path / "unbroken", None)[0])


def test_keyframed_ants_are_extended_with_the_same_bytes(device, tmp_path):
    def scene(seconds):
        ticks = seconds * 10 + 2
        places = [YARD, nest(-9, 0, 90), moving(food(0, 5, 3, 40), 0.03, ticks)]
        return ant_world(places, seconds=seconds, fps=2, speed=[3 + tick / 99 for tick in range(ticks)])

    baked(device, scene(12), tmp_path)
    extended, first = baked(device, scene(20), tmp_path)
    assert first == 23
    assert contents(extended) == contents(baked(device, scene(20), tmp_path / "unbroken", None)[0])


@pytest.mark.long
@pytest.mark.parametrize(("changed_from", "goes_on"), [(20, False), (21, False), (22, True)])
def test_a_stopped_bake_goes_on_only_if_no_key_that_it_has_read_is_changed(device, tmp_path, changed_from, goes_on):
    baked(device, keyed(1), tmp_path, 0, stop_after=20)
    resumed, first = baked(
        device, fewer := keyed(1, rate=lambda tick: (300.0 + tick) * (tick < changed_from)), tmp_path
    )
    assert first == 20 * goes_on
    assert contents(resumed) == contents(baked(device, fewer, tmp_path / "unbroken", None)[0])


def flip_a_byte(folder):
    data = bytearray((folder / CHECKPOINT).read_bytes())
    data[data.index(b"0 vehicles") + 60] ^= 1
    (folder / CHECKPOINT).write_bytes(data)


@pytest.mark.parametrize(
    "change",
    [
        lambda _: replace(SMALL, seconds=5, seed=1),
        lambda _: replace(SMALL, seconds=5, fps=5),
        lambda _: world(crossroads(), 8, seconds=5, fps=4, headway=1.5),
        lambda _: replace(SMALL, seconds=2),
        lambda _: SMALL,
        lambda folder: (folder / "traffic-1" / "000003.ply").write_bytes(b"ply") and None,
        lambda folder: (folder / "traffic-1" / "000003.ply").unlink(),
        lambda folder: (path := folder / CHECKPOINT).write_bytes(path.read_bytes()[:-90]) and None,
        flip_a_byte,
    ],
)
def test_another_world_or_a_damaged_bake_is_not_gone_on_from(device, tmp_path, change):
    scene = change(baked(device, SMALL, tmp_path)[0]) or replace(SMALL, seconds=5)
    assert baked(device, scene, tmp_path)[1] == 0


def test_a_stopped_bake_is_kept_only_while_it_is_of_use(device, tmp_path):
    assert not baked(device, SMALL, tmp_path, stop_after=3)[0].exists()
    assert (stopped := baked(device, SMALL, tmp_path, 0, 3)[0]).exists()
    resumed, _ = baked(device, SMALL, tmp_path)
    assert list(stopped.parent.iterdir()) == [resumed]
    with pytest.raises(ThrongError, match="holds a bake already"):
        bake(device, SMALL, resumed)
    assert verify(resumed).frames == 12


@pytest.mark.parametrize(
    "name", ["traffic-1/000007.part", "checkpoint.part", "unfinished.part", "traffic-1.props.part"]
)
def test_a_full_disk_is_named_and_the_bake_resumes_afterwards(device, tmp_path, name):
    good, scene = baked(device, replace(SMALL, seed=3), tmp_path)[0], SMALL
    folder = new_bake_folder(tmp_path)

    def fill(frames):
        if frames == 4:
            (folder / name).symlink_to("/dev/full")

    with pytest.raises(ThrongError, match="No space left on device"):
        bake(device, scene, folder, fill, 0)
    verify(good)
    resumed, first = baked(device, scene, tmp_path)
    assert first >= 4
    assert contents(resumed) == contents(baked(device, scene, tmp_path / "unbroken", None)[0])


def test_removal_takes_every_file_of_its_own_and_no_other(device, tmp_path):
    folder, _ = baked(device, replace(busy_world(1), seconds=3), tmp_path)
    remove_bake(shutil.copytree(folder, copy := folder.with_name("copy")))
    assert not copy.exists()
    theirs = ["notes.txt", "colonies-1.notes.txt", "colonies-1/000001.png", "colonies-1/000099.ply"]
    for name in theirs:
        (folder / name).write_text("mine")
    remove_bake(folder)
    assert sorted(contents(folder)) == sorted(theirs)


@pytest.mark.parametrize("way", ["../../work", "..", "../..", "absolute", "link", "link/deep/..", "", "."])
def test_removal_stays_in_its_folder_whatever_the_manifest_says(device, tmp_path, way):
    folder, _ = baked(device, SMALL, tmp_path)
    (work := tmp_path / "work" / "deep").mkdir(parents=True)
    (folder / "link").symlink_to(work.parent)
    names = ("scene.blend", "000001.ply", "work.props.ply", f"{folder.name}.props.ply")
    precious = [own / name for own in (tmp_path, folder.parent, work.parent) for name in names]
    for path in precious:
        path.write_text("mine")
    way, manifest = str(work.parent) if way == "absolute" else way, json.loads((folder / "manifest.json").read_text())
    manifest["populations"][0]["folder"], manifest["frames"] = way, 10**12
    manifest["files"] = dict.fromkeys((way, f"{way or '.'}/scene.blend", f"{way or '.'}/deep/none"), 4)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    remove_bake(folder)
    assert all(path.exists() for path in [*precious, work])
    assert not (folder / "manifest.json").exists()
