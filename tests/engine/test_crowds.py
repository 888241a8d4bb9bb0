"""People, each rule on a tiny made-up floor or map."""

import csv
from dataclasses import replace

import numpy as np
import pytest
import shapely

from shots import place
from support import (
    assert_apart,
    assert_sound,
    crossroads,
    digest,
    frames_in,
    places,
    road,
    simulate,
    trails,
    with_people,
    world,
    wrapped,
)
from throng.engine.bake import bake
from throng.engine.compute import grid
from throng.engine.compute.device import Device
from throng.engine.compute.devices import installed
from throng.engine.crowds.settings import GOAL, OBSTACLE, PRESSING, SOURCE, WALKABLE
from throng.engine.errors import ThrongError
from throng.engine.presets import read_preset
from throng.engine.streets import JunctionRule, Marker, Streets, Strip, TurnRule
from throng.engine.world import World
from throng.engine.zones.zone import KERBSIDE, READY_MADE, REFUGE

HALL = place(WALKABLE, (0, 0, 30, 10)), place(SOURCE, (0, 0, 6, 10)), place(GOAL, (29, 0, 30, 10))


ON_THE_ROAD = replace(READY_MADE[KERBSIDE], start=40, end=47, side=-3)


def floor(count, *own, seconds=40, fps=10, seed=0, **settings):
    return with_people(World(Streets(), (), seconds, fps, seed), count, places=own, **settings)


def both(device, scene, folder):
    bake(device, scene, folder)
    return frames_in(folder / "crowds-1"), frames_in(folder / "traffic-1")


@pytest.mark.parametrize("count", [0, 1, 2, 777, 5000])
def test_the_grid_is_a_stable_sort_by_bucket(any_device, count):
    own, rng = grid.Grid(any_device, count), np.random.default_rng(count)
    size = own.constants["GRID_BUCKETS"]
    buckets = np.where(rng.random(count) < 0.1, 0xFFFFFFFF, rng.integers(0, size, count) // 8 * 8).astype(np.uint32)
    if count:
        any_device.copy(any_device.upload(buckets), own.buckets)
    own.build()
    order = np.argsort(buckets, kind="stable")[: (buckets < size).sum()]
    assert np.array_equal(any_device.download(own.order, np.uint32, len(order)), order)
    assert np.array_equal(
        any_device.download(own.starts, np.uint32, size + 1), np.searchsorted(buckets[order], np.arange(size + 1))
    )


@pytest.mark.long
@pytest.mark.parametrize("seed", range(5))
def test_all_get_round_random_obstacles_without_touching_them_or_each_other(device, seed):
    rng = np.random.default_rng(seed)
    boxes = [
        (x, y, x + rng.uniform(0.05, 2), y + rng.uniform(2, 6))
        for x, y in zip((9, 14, 19, 24), rng.uniform(-1, 6, 4), strict=True)
    ]
    frames = simulate(device, floor(40, *HALL, place(OBSTACLE, *boxes), seconds=70, seed=seed, once=True))
    rows = np.concatenate(frames)
    assert (len(frames[0]), len(frames[-1])) == (40, 0)
    free = shapely.box(0, 0, 30, 10) - shapely.union_all([shapely.box(*box) for box in boxes])
    assert shapely.contains_xy(free.buffer(-0.05), rows["x"], rows["y"]).all()
    for own in frames:
        gaps = np.linalg.norm(places(own)[:, None] - places(own), axis=2) + np.eye(len(own))
        assert (gaps > 0.55 * (own["radius"][:, None] + own["radius"])).all()


def test_a_person_takes_the_shortest_way_round_a_wall(device):
    start, goal = place(SOURCE, (4, 1, 5, 2)), place(GOAL, (25, 1, 26, 2))
    (trail,) = trails(simulate(device, floor(1, HALL[0], start, goal, place(OBSTACLE, (15, 0, 15.1, 8)), once=True)))
    corners = np.array([places(trail)[0, :2], (15.05, 8.3), (25, 2)])
    assert np.linalg.norm(np.diff(places(trail), axis=0), axis=1).sum() == pytest.approx(
        np.linalg.norm(np.diff(corners, axis=0), axis=1).sum(), rel=0.04
    )


def test_people_follow_a_slope_and_pass_under_what_is_over_their_heads(device):
    ramp, roof = place(WALKABLE, (0, 0, 30, 10), z=lambda x: x / 5), place(OBSTACLE, (9, 0, 11, 10), z=lambda x: 5.0)
    frames = simulate(device, floor(10, ramp, *HALL[1:], roof, once=True))
    rows = np.concatenate(frames)
    assert len(frames[-1]) == 0
    assert rows["z"] == pytest.approx(rows["x"] / 5, abs=0.03)


def test_a_number_is_kept_with_new_ids_and_varied_people(device):
    frames = simulate(device, floor(30, *HALL, seconds=60))
    assert min(map(len, frames)) >= 26
    born = [trail for trail in trails(frames) if trail["agent"][0] >= 30]
    assert len(born) > 40
    assert all(trail["x"][0] < 6.5 and np.abs(np.diff(trail["x"])).max(initial=0) < 0.2 for trail in born)
    assert np.std([trail["speed"].max() for trail in born]) > 0.08
    assert np.std([trail["size"][0] for trail in born]) > 0.03


@pytest.mark.long
def test_a_dense_crowd_neither_jitters_nor_spins(device):
    rooms = (
        place(WALKABLE, (0, 0, 10, 10), (10, 4.5, 12, 5.5)),
        place(SOURCE, (2, 0, 10, 10)),
        place(GOAL, (11.5, 4.5, 12, 5.5)),
    )
    frames = simulate(device, floor(150, *rooms, seconds=130, fps=20, once=True, time_gap=PRESSING))
    assert len(frames[-1]) == 0
    for trail in trails(frames):
        steps = np.diff(places(trail), axis=0)
        assert np.ptp(np.cumsum(wrapped(np.diff(trail["yaw"])))) < 1.5 * np.pi
        assert ((steps[1:] * steps[:-1]).sum(axis=1) < -(0.005**2)).sum() <= 2


def test_two_streams_get_past_each_other_in_a_narrow_corridor(device):
    ends = [(0, 0, 1, 1.2), (19, 0, 20, 1.2)]
    frames = simulate(
        device, floor(20, place(WALKABLE, (0, 0, 20, 1.2)), *(place(GOAL, end) for end in ends), seconds=200, fps=2)
    )
    assert all(np.abs(np.diff(trail["x"][200:])).sum() > 20 for trail in trails(frames))


@pytest.mark.long
def test_at_signals_people_wait_at_the_kerb_and_cross_on_green(device, tmp_path):
    turns = tuple(
        TurnRule(f"{a}{one}", f"{b}{other}", phases=1 + (one == "y"))
        for a in "+-"
        for b in "+-"
        for one in "xy"
        for other in "xy"
    )
    streets = Streets(tuple(crossroads(120)), rules=(JunctionRule("x y 1", "signals", turns, (25, 25)),))
    people, vehicles = both(device, with_people(world(streets, 0, 300, 4, flow=300), 60, reach=50), tmp_path)
    assert_sound(vehicles, 4)
    assert_apart(people, vehicles)
    halfway = [number / 4 % 60 for number, rows in enumerate(people) if (np.abs(rows["y"]) < 0.5).any()]
    assert len(halfway) > 20
    assert np.mean([not 6 < second < 30 for second in halfway]) == 1  # Road x has green from 0 to 25 s.
    waiting = np.concatenate([rows[rows["waiting"] > 0] for rows in people])
    assert len(waiting) > 1000
    assert np.minimum(np.abs(waiting["x"]), np.abs(waiting["y"])).min() > 3.4
    assert sum(abs(t["x"][0]) > 100 and abs(t["y"][-1]) > 100 for t in trails(vehicles)) > 5
    with (tmp_path / "crowds-1.results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [5 < float(row["wait_s"]) < 60 for row in rows if row["type"] == "crossing"] == [True] * 4
    assert sum(float(row["mean_occupancy"]) for row in rows if row["type"] == "zone") > 2


def test_drivers_give_way_at_a_zebra_and_still_get_through(device, tmp_path):
    streets = Streets((road((-200, 0), (200, 0)),), markers=(Marker("crossing", (0, 0, 0)),))
    people, vehicles = both(device, with_people(world(streets, 0, 300, 4, flow=400), 30, reach=25), tmp_path)
    assert_sound(vehicles, 4)
    assert_apart(people, vehicles)
    assert sum(np.ptp(trail["y"]) > 6 for trail in trails(people)) > 20
    through = [trail for trail in trails(vehicles) if np.ptp(trail["x"]) > 350]
    assert len(through) > 35
    assert sum(trail["speed"].min() < 0.1 for trail in through) > 5


@pytest.mark.long
def test_people_who_can_cross_only_half_way_stop_on_the_refuge(device, tmp_path):
    strips = (
        Strip("pavement", 2),
        Strip("driving", 3.25),
        Strip("median", 2),
        Strip("driving", 3.25, False),
        Strip("pavement", 2),
    )
    street = road((-200, 0), (200, 0), strips=strips, zones=(replace(READY_MADE[REFUGE], start=198, end=201.5),))
    people, vehicles = both(device, with_people(world([street], 0, 300, 4, flow=700), 30, reach=25), tmp_path)
    assert_apart(people, vehicles)
    resting = np.concatenate([rows[(rows["zone"] == 0) & (rows["waiting"] > 0)] for rows in people])
    assert len(np.unique(resting["agent"])) > 3
    assert np.abs(resting["y"]).max() < 0.85


@pytest.mark.long
def test_nobody_is_touched_by_vehicles_in_driveways_or_bays(device, tmp_path):
    scene = with_people(world(read_preset("crossroads").streets, 40, 400, 3, building_share=0.8), 150, reach=110)
    people, vehicles = both(device, scene, tmp_path)
    assert_apart(people, vehicles)
    assert sum(((np.abs(t["y"]) > 12) & (np.abs(t["x"]) > 20)).any() for t in trails(vehicles)) > 5


@pytest.mark.long
def test_people_give_the_same_bytes_on_every_device():
    scene = World.from_json(with_people(world(crossroads(), 15, 40, 3), 80, places=HALL[:1], reach=40).to_json())
    found = {
        digest(simulate(Device(own, name, size), scene))
        for (name, own), size in zip(installed().items(), (7, 64, 32), strict=False)
    }
    assert len(found) == 1


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (floor(1), "nowhere to walk"),
        (floor(1, HALL[0], place(OBSTACLE, (-1, -1, 31, 11))), "obstacles cover"),
        (floor(5000, *HALL, once=True), "sources hold at most 2"),
        (floor(1, *HALL[:2], place(GOAL, (50, 0, 51, 1))), 'goal "Goal" is not on walkable'),
        (floor(1, *HALL, place(OBSTACLE, (15, -1, 16, 11))), 'from the source "Source"'),
        (with_people(world([road((0, 0), (90, 0), zones=(ON_THE_ROAD,))], 1), 1), '"Waiting Area" is where people can'),
        (floor(1, place(WALKABLE, (0, 0, 5000, 5000))), "at most 2 km²"),
        (floor(1, *HALL, *HALL[2:] * 24), "at most 24 goals"),
    ],
)
def test_bad_input_names_its_cause(device, scene, cause):
    with pytest.raises(ThrongError, match=cause):
        simulate(device, scene)
