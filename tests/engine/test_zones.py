"""Zones for vehicles, each rule on a tiny made-up map."""

import csv
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from support import assert_sound, crossroads, digest, imported, osm, places, road, simulate, trails, world
from throng.engine.bake import bake
from throng.engine.compute.device import Device
from throng.engine.compute.devices import installed
from throng.engine.errors import ThrongError
from throng.engine.problems import boxes_at_edges
from throng.engine.roads.network import compile_streets
from throng.engine.schedule import Schedule
from throng.engine.streets import Building, JunctionRule, Streets, TurnRule
from throng.engine.surface.assemble import road_surface
from throng.engine.traffic.settings import BUILT_IN, CAR
from throng.engine.world import World
from throng.engine.zones.bus_stops import all_zones
from throng.engine.zones.zone import BUS_BAY, READY_MADE, REFUGE, SCOOTER_BOX, TWO_STAGE, Zone

BUS, SCOOTER = BUILT_IN[2:]
ZONE = Zone("Stand", start=100, end=120, rows=2, columns=3, dwell=12)
BOX, HOOK = (replace(READY_MADE[kind], start=120, end=120 + READY_MADE[kind].end) for kind in (SCOOTER_BOX, TWO_STAGE))


def street(*zones, points=((0, 0), (250, 0)), **more):
    return [road(*points, zones=zones, **{"backward": 0} | more)]


def signalled(*zones, lanes=2, turns=()):
    main, side = crossroads(160, forward=lanes, backward=lanes, width=3.5)
    return Streets((replace(main, zones=zones), side), rules=(JunctionRule("x y 1", "signals", turns, (30, 30)),))


def scooters(roads, seconds=90, fps=10, flow=1500):
    return world(roads, 0, seconds, fps, flow=flow, kinds=(SCOOTER,))


def assert_never_held_twice(frames):
    for rows in frames:
        held = rows[rows["zone"] >= 0][["zone", "cell"]].tolist()
        assert len(held) == len(set(held))


def test_a_full_zone_has_a_queue_behind_it_and_all_get_through(device):
    frames = simulate(device, scooters(street(ZONE), 150))
    assert_sound(frames, 10)
    assert_never_held_twice(frames)
    assert max((rows["zone"] >= 0).sum() for rows in frames) == 6
    outside = np.concatenate([rows[(rows["zone"] < 0) & (rows["speed"] < 0.01)] for rows in frames])
    assert (outside["x"] + outside["length"] / 2).max() == pytest.approx(100, abs=0.2)
    done = [trail for trail in trails(frames) if trail["x"][-1] > 200]
    assert len(done) >= 12
    assert all(((trail["speed"] < 0.1) & (trail["zone"] == 0)).sum() >= 85 for trail in done)


def test_cells_fill_from_the_front_and_empty_in_the_same_order(device):
    first = trails(simulate(device, scooters(street(replace(ZONE, dwell=30)))))[:6]
    first.sort(key=lambda trail: trail["cell"].max())
    parked = np.array([places(trail[(trail["speed"] < 0.01) & (trail["zone"] == 0)])[0, :2] for trail in first])
    cells = [(x, y) for x in (111.1, 108.9) for y in (0, -0.95, 0.95)]
    assert parked == pytest.approx(np.array(cells), abs=0.1)


def test_a_shared_zone_never_blocks_and_draws_sharers_apart(device):
    zone = replace(ZONE, shared=True, rows=2, columns=2, column_spacing=1.8, dwell=90)
    frames = simulate(device, scooters(street(zone), 65))
    inside = frames[-1][(frames[-1]["zone"] == 0) & (frames[-1]["speed"] < 0.01)]
    assert len(inside) > 8
    assert np.ptp(np.bincount(inside["cell"])) <= 1
    assert len(np.unique(places(inside).round(1), axis=0)) == len(inside)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(6))
def test_random_zones_on_random_bends_and_slopes_are_sound(device, seed):
    rng = np.random.default_rng(seed)
    angles = np.linspace(0, 300 / (radius := rng.uniform(70, 400)), 40)
    points = np.column_stack(
        [radius * np.sin(angles), radius * (1 - np.cos(angles)), angles * radius * rng.uniform(-0.06, 0.06)]
    )
    free = tuple((2 + 2.5 * i + rng.uniform(0, 0.3), rng.uniform(-3, 3)) for i in range(rng.integers(1, 5)))
    zones = (
        Zone(
            "Grid",
            start=60,
            end=60 + rng.uniform(7, 30),
            rows=3,
            columns=int(rng.integers(1, 6)),
            side=rng.uniform(0, 4),
            dwell=5,
        ),
        Zone("Free", start=190, end=203, offsets=free, blend=rng.uniform(1, 9), dwell=rng.uniform(0, 6)),
    )
    scene = world(
        street(*zones, points=points.round(2).tolist()),
        0,
        120,
        12,
        seed,
        flow=700,
        kinds=(CAR, replace(SCOOTER, share=200)),
    )
    frames = simulate(device, scene)
    assert_sound(frames, 12)
    assert_never_held_twice(frames)
    rows = np.concatenate(frames)
    assert set(rows["zone"][rows["kind"] == 1]) == {-1, 0, 1}
    assert set(rows["zone"][rows["kind"] == 0]) == {-1}


def test_a_vehicle_bound_for_a_driveway_stops_in_a_zone_on_its_way(device):
    houses = tuple(Building(((x, -8, 0), (x + 20, -8, 0), (x + 20, -28, 0), (x, -28, 0))) for x in (180, 220, 260))
    streets = Streets(tuple(street(replace(ZONE, dwell=2), points=((0, 0), (330, 0)))), buildings=houses)
    frames = simulate(device, world(streets, 0, 240, 2, flow=200, kinds=(SCOOTER,), building_share=0.7))
    assert sum(trail["zone"].max() == 0 and trail["y"][-1] < -8 for trail in trails(frames)) >= 2


def test_a_zone_shorter_than_two_blends_has_no_jump(device):
    frames = simulate(device, scooters(street(replace(ZONE, end=102.5, rows=1, blend=6, dwell=1)), 40, 60))
    assert_sound(frames, 60)
    assert np.abs(np.concatenate(frames)["y"]).max() == pytest.approx(0.95, abs=0.01)


def test_the_simulation_is_the_same_with_the_scatter_on_and_off(device):
    found = []
    for scatters in (True, False):
        schedule = Schedule(device, scooters(signalled(BOX)))
        (traffic,) = schedule.simulations
        traffic.scatters, buffer = scatters, device.empty(traffic.slots * traffic.row.dtype.itemsize)
        for frame in range(300):
            traffic.sample(schedule.advance(Fraction(frame, 5))[0], buffer)
        rows = device.download(buffer, traffic.row.dtype, traffic.slots)
        state = [traffic.state(name).tobytes() for name in ("vehicles", "visits", "queues", "zone_states")]
        found.append((state, rows["y"][rows["agent"] >= 0].tobytes()))
    assert found[0][0] == found[1][0]
    assert found[0][1] != found[1][1]


def test_scooters_pass_the_queue_to_a_box_that_cars_keep_out_of(device):
    ahead = (TurnRule("+x", "+x", share=1),)
    scene = world(signalled(BOX, turns=ahead), 0, 280, 5, flow=1000, kinds=(CAR, replace(SCOOTER, share=100)))
    frames = simulate(device, scene)
    assert_sound(frames, 5)
    assert_never_held_twice(frames)
    assert max((rows["zone"] >= 0).sum() for rows in frames) >= 8
    eastward = [rows[(rows["x"] < -12) & (rows["x"] > -50) & (np.abs(rows["yaw"]) < 0.6)] for rows in frames]
    stood = np.concatenate([rows[(rows["kind"] == 0) & (rows["speed"] < 0.01)] for rows in eastward])
    assert stood["x"].max() < -30
    passing = sum(
        ((np.abs(rows["x"] - car["x"]) < 1) & (np.abs(rows["y"] - car["y"]) < 2) & (rows["speed"] > 2)).any()
        for rows in eastward
        for car in rows[(rows["kind"] == 0) & (rows["speed"] < 0.01)]
    )
    assert passing > 5


def test_a_scooter_box_moves_up_past_a_pocket_s_taper():
    box = replace(READY_MADE[SCOOTER_BOX], start=80.0, end=90.0)
    roads = (road((-200, 0), (99, 0), id="x", zones=(box,)), road((0, -99), (0, 99), id="y"))
    rules = (JunctionRule("x y 1", "signals", (TurnRule("+x", "+y", pocket=40),)),)
    network = compile_streets(Streets(roads, rules=rules))
    zones = all_zones(network)
    assert [own.lane.points[-1, 0] > -15 for own in zones] == [True, True] and not boxes_at_edges(network, zones)
    alone = compile_streets(Streets(roads[:1]))
    assert [own.text for own in boxes_at_edges(alone, all_zones(alone))] == [
        f'The box "{box.name}" has no junction ahead.'
    ]
    apart = compile_streets(Streets((roads[0], road((-200, 50), (99, 50), id="z", zones=(box,)))))
    assert len(boxes_at_edges(apart, all_zones(apart))) == 2


@pytest.mark.long
def test_scooters_turn_across_traffic_in_two_stages(device):
    scene = world(signalled(HOOK), 0, 700, 5, flow=350, kinds=(CAR, replace(SCOOTER, share=100)))
    frames = simulate(device, scene)
    assert_sound(frames, 5)
    turning = [t for t in trails(frames) if t["y"][0] > 100 and t["x"][-1] > 100]  # From the north, to the east.
    by_kind = [[trail for trail in turning if trail["kind"][0] == kind] for kind in (0, 1)]
    assert min(map(len, by_kind)) >= 3
    assert all(trail["zone"].max() < 0 for trail in by_kind[0])
    assert all(trail["zone"].max() == 0 for trail in by_kind[1])
    rows = np.concatenate(by_kind[1])
    waiting = rows[(rows["zone"] == 0) & (rows["speed"] < 0.01)]
    assert len(np.unique(waiting["agent"])) > len(by_kind[1]) / 2  # One who crosses as its green ends rides on.
    assert np.abs(waiting["yaw"]).max() < 0.05
    assert waiting["x"].max() < -7


@pytest.mark.long
def test_buses_stop_in_berths_while_traffic_passes(device, tmp_path):
    bay = replace(READY_MADE[BUS_BAY], name="=Bay", start=100, end=152, rows=2)
    scene = world(street(bay), 0, 500, 5, flow=800, kinds=(CAR, replace(BUS, share=15)))
    frames = simulate(device, scene)
    assert_sound(frames, 5)
    buses = [trail for trail in trails(frames) if trail["kind"][0] == 1 and trail["x"][-1] > 200]
    assert len(buses) > 4
    assert all(13 < ((bus["speed"] < 0.1) & (bus["y"] < -3)).sum() / 5 < 60 for bus in buses)
    assert any((rows["y"] < -3).any() and (rows["speed"][np.abs(rows["x"] - 126) < 10] > 8).any() for rows in frames)
    bake(device, scene, tmp_path)
    with (tmp_path / "traffic-1.results.csv").open(encoding="utf-8-sig") as file:
        (row,) = (row for row in csv.DictReader(file) if row["type"] == "zone")
    assert (row["name"], row["cells"], row["most_occupancy"]) == ("'=Bay", "2", "2")
    assert 18 < float(row["wait_s"]) < 70


def test_a_map_s_bus_stops_become_bays_where_there_is_room():
    house = [(85, -6), (115, -6), (115, -26), (85, -26), (85, -6)]
    ways = [
        ([(-300, 0), (300, 0)], {}),
        ([(-100, -5), (100, -5)], {"highway": "footway"}),
        (house, {"highway": "no", "building": "yes"}),
    ]
    streets = imported(osm(ways, {(x, -5): {"highway": "bus_stop"} for x in (-100, 100)})).streets
    assert [own.zone.name for own in all_zones(compile_streets(streets))] == ["Bus Bay", "Bus Stop"]


def test_a_zone_follows_its_road_and_the_kerb_makes_room_for_it():
    bay = replace(READY_MADE[BUS_BAY], start=100, end=140)
    network = compile_streets(Streets(tuple(street(bay, points=((5, 0, 0), (5, 250, 10))))))
    (placed,) = all_zones(network)
    assert placed.points(*placed.cells.T)[0] == pytest.approx([8.125, 120, 4.8], abs=0.01)
    assert road_surface(network).tops(["Asphalt"])[..., 0].max() == pytest.approx(9.625, abs=0.01)


@pytest.mark.long
def test_zones_give_the_same_bytes_on_every_device():
    scene = World.from_json(world(signalled(BOX, HOOK), 70, 70, 3).to_json())
    found = {
        digest(simulate(Device(own, name, size), scene))
        for (name, own), size in zip(installed().items(), (7, 64, 32), strict=False)
    }
    assert len(found) == 1


@pytest.mark.parametrize(
    ("zones", "cause"),
    [
        ((replace(ZONE, rows=13, columns=5, end=140),), "65 cells"),
        ((replace(ZONE, column_spacing=0.6),), "too close together"),
        ((replace(ZONE, users=("car",), columns=1),), "too close together"),
        ((ZONE, replace(ZONE, name="Other", start=115, end=130)), 'overlaps the zone "Other"'),
        ((replace(ZONE, side=-1),), "into the next lane"),
        ((replace(ZONE, lane=1),), "on lane 2"),
        ((replace(ZONE, start=245, end=265),), "past the end"),
        ((replace(ZONE, end=102),), "beyond its ends"),
        ((replace(READY_MADE[REFUGE], name="Stand", start=50, end=54),), "needs a median"),
    ],
)
def test_a_bad_zone_is_named(device, zones, cause):
    with pytest.raises(ThrongError, match=f'^The zone "Stand" .*{cause}'):
        simulate(device, world(street(*zones, backward=1), 1, 1))


@pytest.mark.parametrize("before", [32, 70])
def test_a_zone_knows_its_users_however_many_models_there_are(device, before):
    kinds = (*[replace(CAR, share=1)] * before, replace(SCOOTER, share=before))
    rows = np.concatenate(simulate(device, world(street(ZONE), 0, 60, 1, flow=900, kinds=kinds)))
    assert set(rows["kind"][rows["zone"] >= 0]) == {before}
