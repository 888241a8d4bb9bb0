import os
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from support import CROSS_MAP, assert_apart, assert_sound, ball, digest, simulate
from throng import api
from throng.engine.particles.settings import Collider, Mode, Settings, Space, particle_populations

CROSS = api.streets([api.road([(-90, 0), (90, 0)], forward=2), api.road([(0, -90), (0, 90)])], signals=[(0, 0)])


@pytest.fixture(scope="module", autouse=True)
def worker():
    yield
    api.close()


def test_a_world_is_baked_and_read_back(device, tmp_path):
    world, told = api.world([api.traffic(np.int64(12)), api.people(30)], CROSS, seconds=4, fps=5, seed=3), []
    bake = api.bake(world, tmp_path / "new" / "é {1}", device=device.name, progress=told.append)
    cars = bake["Traffic"]
    assert (list(bake), bake.fps, bake.seed, cars.system, len(cars)) == (["Traffic", "People"], 5, 3, "traffic", 20)
    assert told == sorted(set(told)) and told[-1] == 20
    assert digest(cars) == digest(simulate(device, world)) == digest(api.open_bake(bake.folder)["Traffic"])
    assert (len(cars[0]), len(bake["People"][-1])) == (12, 30)
    assert_sound(cars[:], 5)
    assert_apart(bake["People"], cars)
    table = cars.table()
    assert len(table) == sum(map(len, cars))
    np.testing.assert_array_equal(api.positions(table[table["time"] == 3]), api.positions(cars[15]))
    (cars.folder / "000002.ply").unlink()
    for read in (lambda: cars[1], lambda: api.open_bake(bake.folder)):
        with pytest.raises(api.ThrongError, match="missing"):
            read()


def test_each_cluster_of_particles_keeps_its_own_gravity(device, tmp_path):
    still, falling = api.particles(40, centre=(5, 0, 0), name="Still"), api.particles(60, gravity=10, name="Falling")
    bake = api.bake(api.world([still, falling], seconds=1.5, fps=2), tmp_path, device=device.name)
    for name, count, drop in (("Still", 40, 0), ("Falling", 60, 5)):
        assert bake[name][0]["z"] - bake[name][2]["z"] == pytest.approx(np.full(count, drop), abs=0.15)
    assert np.linalg.norm(api.positions(bake["Still"][0]) - (5, 0, 0), axis=1).max() <= 1


def test_ants_find_their_food(device, tmp_path):
    world = api.world([api.ants(80, food=[(0.15, 0)], ground=0.6)], seconds=20, fps=1)
    rows = api.bake(world, tmp_path, device=device.name)["Ants"].table()
    assert rows["carrying"].any()
    assert np.abs(api.positions(rows)).max() <= 0.3


def test_streets_come_from_maps_and_presets(tmp_path):
    (tmp_path / "map.osm").write_text(CROSS_MAP, encoding="utf-8")
    streets = api.map_streets(str(tmp_path / "map.osm"), drive_side="left")
    assert (streets.roads[0].name, streets.drive_side) == ("Straße 路", "left")
    assert [road.name for road in api.preset_streets("crossroads").roads] == ["Avenue", "Street"]


def test_a_failure_leaves_the_folder_as_it_was(device, tmp_path):
    def stop(frames):
        raise KeyboardInterrupt

    def kill(frames):
        api.baking._WORKER.process.kill()

    endless = api.world([api.traffic(8)], CROSS, seconds=30_000, fps=0.5)
    with pytest.raises(KeyboardInterrupt):
        api.bake(endless, tmp_path, device=device.name, progress=stop)
    with pytest.raises(api.ThrongError, match="died"):
        api.bake(endless, tmp_path / "killed", device=device.name, progress=kill)
    with pytest.raises(api.ThrongError, match="hold at most"):
        api.bake(api.world([api.traffic(9999)], CROSS, seconds=1), tmp_path / "new", device=device.name)
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(api.ThrongError, match="not empty"):
        api.bake(endless, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: api.road([(0, 0)]), "at least 2 points"),
        (lambda: api.road([(0, 0), (np.nan, 1)]), "points must be"),
        (lambda: api.road([(0, 0), (1,)]), "points must be"),
        (lambda: api.road([(0, 0), (9, 0)], forward=0, backward=0), "at least one lane"),
        (lambda: api.streets([], drive_side="middle"), "drive_side is 'middle'"),
        (lambda: api.traffic(-1), "count is -1"),
        (lambda: api.traffic(2.5), "whole number"),
        (lambda: api.traffic(5, flow=100), "not both"),
        (lambda: api.world([], seconds="10"), "seconds is '10'"),
        (lambda: api.world([], seconds=1, fps=np.nan), "fps is nan"),
        (lambda: api.world([api.traffic(1), api.traffic(1, name="More")], seconds=1), "one traffic population"),
        (lambda: api.world([api.particles(1)] * 2, seconds=1), 'Two populations are called "Particles"'),
        (lambda: api.population("yetis"), 'No system called "yetis"'),
        (lambda: api.streets(CROSS.roads[0]), "roads is a Road, and must be a list"),
        (lambda: api.streets([[(0, 0), (9, 0)]]), r"roads\[0\] is a list, and must be a Road"),
        (lambda: api.streets(CROSS.roads, signals=(0, 0)), "signals must be a list of points"),
        (lambda: api.world(api.traffic(1), CROSS, seconds=1), "populations is a Population, and must be a list"),
        (lambda: api.world([api.traffic], CROSS, seconds=1), r"populations\[0\] is a function"),
        (lambda: api.world([api.traffic(1)], CROSS.roads, seconds=1), "streets is a tuple"),
        (lambda: api.world([api.traffic(1)], "roundabout", seconds=1), "streets is 'roundabout'"),
        (lambda: api.world([api.particles(1, name=5)], seconds=1), "name is 5"),
        (lambda: api.bake(CROSS, "unused"), "must be a World"),
        (lambda: api.bake(api.world([], seconds=1), None), "folder is None"),
        (lambda: api.bake(api.world([], seconds=1), "unused", device=api.Device("", True, True, "")), "is a Device"),
        (lambda: api.bake(api.world([], seconds=1), "unused", progress=True), "must be a function"),
        (lambda: api.open_bake(__file__), "is a file"),
        (lambda: api.positions([]), "one array of rows"),
    ],
)
def test_bad_values_are_named(make, cause):
    with pytest.raises(api.ThrongError, match=cause):
        make()


def test_it_loads_neither_blender_nor_a_driver_and_a_sudden_end_leaves_no_scratch(device, tmp_path):
    code = (
        "import os, sys; from throng import api\n"
        "bake = api.bake(api.world([api.particles(7)], seconds=0.1), 'out', device=sys.argv[1])\n"
        "print(len(bake['Particles'][0]), *{'bpy', 'pyopencl', 'shapely'} & set(sys.modules), flush=True)\n"
        "os._exit(not any(name.startswith('throng-') for name in os.listdir()))"
    )
    command, environment = [sys.executable, "-c", code, device.name], os.environ | {"TMPDIR": str(tmp_path)}
    assert subprocess.check_output(command, cwd=tmp_path, env=environment, text=True) == "7\n"
    deadline = time.monotonic() + 60
    while any(tmp_path.glob("throng-*")):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_worlds_populations_make_the_same_world_again():
    first = api.world([api.particles(5, name="Still"), api.particles(5, gravity=9, name="Falling")], seconds=1)
    assert api.world(first.populations, seconds=1) == first
    with pytest.raises(api.ThrongError, match="all of a world's particles"):
        api.world(first.populations[1:], seconds=1)


def test_particles_from_a_scene_keep_their_claims_and_colliders_beside_others():
    space = Space(Mode.PERMANENT, colliders=(Collider(replace(ball(1), filled=False)),))
    (theirs,) = particle_populations([Settings(ball(1), count=5)], space)
    joined = api.world([api.particles(5, gravity=9), theirs], seconds=1)
    (kept,) = joined.populations[0].settings["space"]
    assert replace(kept, forces=()) == space
    assert [force.cluster for force in kept.forces] == [0]
