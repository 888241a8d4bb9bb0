"""Tiny made-up maps, each for one rule."""

import csv
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import shapely

from support import (
    assert_sound,
    circle,
    crossroads,
    frames_in,
    imported,
    osm,
    places,
    random_roads,
    restriction,
    road,
    simulate,
    trails,
    world,
    wrapped,
)
from throng.engine.bake import bake
from throng.engine.errors import ThrongError
from throng.engine.presets import read_preset
from throng.engine.streets import JunctionRule, Streets, Strip, TurnRule
from throng.engine.traffic.settings import BUILT_IN, CAR, Kind

MAIN = road((-200, 0), (200, 0), id="x")
ODD_MAPS = {
    "lane count changes": [road((-200, 0), (0, 0), forward=3, backward=2), road((0, 0), (200, 0))],
    "slip road at 10 degrees": [
        road((-300, 0), (300, 0), forward=2, backward=0, kmh=100, importance=8),
        road((-246, -43.4), (0, 0), backward=0, kmh=80),
    ],
    "junctions 4 m apart": [MAIN, road((0, 0), (0, 150)), road((4, 0), (4, -150))],
    "dead end": [MAIN, road((0, 0), (0, 40))],
    "loop that touches itself": [road((-200, 0), (60, 0), (60, 60), (0, 60), (0, 0))],
    "hairpin": [road((-200, 0), (0, 0), (4, 4), (0, 8), (-200, 14))],
    "overlapping neighbours": [MAIN, road((-200, 30), (-40, 3), (40, 3), (200, 30))],
    "steep bridge": [MAIN, road((0, -150), (0, -50), (0, -10, 6), (0, 10, 6), (0, 50), (0, 150))],
    "way that repeats a node": osm([([(-150, 0), (0, 0), (0, 0), (50, 0), (50, 50), (0, 50), (0, 0), (0, -150)], {})]),
    "lanes=1 both ways": osm([([(-200, 0), (200, 0)], {"lanes": "1"})]),
    "too many turn:lanes": osm(
        [([(-150, 0), (0, 0)], {"oneway": "yes", "turn:lanes": "left|left|right"}), ([(0, -150), (0, 0), (0, 150)], {})]
    ),
    "restriction outside the extract": osm(
        [([(-150, 0), (0, 0)], {}), ([(0, -150), (0, 0), (0, 150)], {})],
        extra=restriction("only_straight_on", ("way", 1, "from"), ("node", 2, "via"), ("way", 99, "to")),
    ),
}


def assert_flowing(frames, fps):
    assert np.mean([len(rows) for rows in frames]) > 0.85 * len(frames[0])
    assert np.concatenate(frames)["speed"].mean() > 10 / 3.6
    for trail in trails(frames):
        assert len(trail) < 120 * fps or trail["speed"][-120 * fps :].max() > 0.5, f"{trail['agent'][0]} is stuck"


def whole_trips(frames):
    return [trail for trail in trails(frames) if trail["agent"][0] not in {*frames[0]["agent"], *frames[-1]["agent"]}]


def arm(row):
    return "EW"[int(row["x"] < 0)] if abs(row["x"]) > abs(row["y"]) else "NS"[int(row["y"] < 0)]


def times_past(frames, fps, test):
    """When each vehicle that starts outside a region is first inside it."""
    first = {}
    for number, rows in enumerate(frames):
        for agent in rows["agent"][test(rows)]:
            first.setdefault(agent, number / fps)
    return {agent: time for agent, time in first.items() if time > 0}


@pytest.mark.long
@pytest.mark.parametrize("name", ODD_MAPS)
def test_odd_maps_flow_soundly(device, name):
    streets = imported(ODD_MAPS[name]).streets if isinstance(ODD_MAPS[name], str) else ODD_MAPS[name]
    frames = simulate(device, world(streets, 14, seconds=150, fps=5))
    assert_sound(frames, 5)
    assert_flowing(frames, 5)
    assert len(whole_trips(frames)) > 8


@pytest.mark.long
@pytest.mark.parametrize("seed", range(10))
def test_random_networks_flow_soundly(device, seed):
    streets = Streets(tuple(random_roads(seed)), ("left", "right")[seed % 2])
    frames = simulate(device, world(streets, 9 * len(streets.roads), seconds=150, fps=4, seed=seed))
    assert_sound(frames, 4)
    assert_flowing(frames, 4)


def test_a_packed_grid_does_not_lock(device):
    lines = [[(-130, at), (130, at)] for at in (-45, 0, 45)] + [[(at, -130), (at, 130)] for at in (-45, 0, 45)]
    frames = simulate(device, world([road(*line) for line in lines], 200, seconds=400, fps=1))
    assert_sound(frames, 1)
    assert len(set(frames[-1]["agent"]) - set(frames[-100]["agent"])) > 20


@pytest.mark.parametrize(("side", "hand"), [("right", -1), ("left", 1)])
def test_vehicles_keep_to_their_side_and_the_limit(device, side, hand):
    rows = np.concatenate(simulate(device, world(Streets((replace(MAIN, speed_limit=9),), side), 12)))
    assert rows["y"] * np.cos(rows["yaw"]) == pytest.approx(hand * 1.625, abs=0.01)
    assert 8.5 < rows["speed"].max() <= 9


def test_bends_are_taken_slowly_with_both_axles_on_the_path(device):
    kinds = (replace(BUILT_IN[2], share=1), replace(BUILT_IN[3], share=1))
    rows = np.concatenate(
        simulate(device, world([road(*circle(20, 200), backward=0, kmh=90)], 4, seed=2, kinds=kinds))[100:]
    )
    assert set(rows["kind"]) == {0, 1}
    assert rows["speed"].max() == pytest.approx(np.sqrt(2.5 * 20), rel=0.08)
    for end in (-0.3, 0.3):
        axles = rows["x"] + 1j * rows["y"] + end * rows["length"] * np.exp(1j * rows["yaw"])
        assert np.abs(axles) == pytest.approx(20, abs=0.06)
    assert np.median(rows["steering"] / np.arcsin(0.3 * rows["length"] / 20)) == pytest.approx(1, abs=0.05)
    leaning = rows[rows["kind"] == 1]
    assert np.median(leaning["lean"] / np.arctan(leaning["speed"] ** 2 / 20 / 9.81)) == pytest.approx(1, abs=0.05)
    assert not rows["lean"][rows["kind"] == 0].any()


def test_the_attributes_follow_the_motion(device):
    hill = road((0, -200, -10), (0, 200, 10))
    trips = whole_trips(simulate(device, world([MAIN, hill], 12, seconds=150, kinds=(CAR,))))
    assert len({arm(trip[0]) + arm(trip[-1]) for trip in trips}) > 8
    for trip in trips:
        gone = np.hypot(*np.diff(places(trip), axis=0)[:, :2].T).sum()
        assert (trip["wheel"][-1] - trip["wheel"][0]) * CAR.wheel_radius == pytest.approx(gone, rel=0.01)
        assert trip["pitch"][0] == pytest.approx({"S": 0.05, "N": -0.05}.get(arm(trip[0]), 0), abs=0.002)
        assert set(trip["indicator"]) == {0, round(wrapped(trip["yaw"][-1] - trip["yaw"][0]) / (np.pi / 2))}
        slowing = np.diff(trip["speed"]) * 10
        assert (trip["braking"][:-1][slowing < -1.5] == 1).all()
        assert not trip["braking"][:-1][slowing > 1].any()


def test_four_at_an_all_way_stop_on_one_tick_all_go_in_turn(device):
    roads = [replace(own, turn_class="stop") for own in crossroads()]
    frames = simulate(device, world(roads, 0, seconds=200, flow=36_000, kinds=(CAR,), variety=0))
    assert_sound(frames, 10)
    firsts = next(rows["agent"] for rows in frames if len(rows))
    stopped = [np.flatnonzero(t["speed"] < 0.02)[0] for t in trails(frames) if t["agent"][0] in firsts]
    assert len(stopped) == 4
    assert len(set(stopped)) == 1
    assert not np.isin(firsts, frames[400]["agent"]).any()
    served = Counter(arm(trip[0]) for trip in whole_trips(frames))
    assert len(served) == 4
    assert max(served.values()) < 1.4 * min(served.values())


@pytest.mark.long
@pytest.mark.parametrize("lanes", [1, 2])
def test_turns_across_oncoming_queues_go_in_every_cycle(device, lanes):
    turns = [TurnRule(f"{way}x", f"{way}{road}", share=share) for way in "+-" for road, share in (("x", 3), ("y", 1))]
    roads = [replace(own, inflow=lanes * 1500 * (own.id == "x")) for own in crossroads(forward=lanes, backward=lanes)]
    streets = Streets(tuple(roads), rules=(JunctionRule("x y 1", "signals", tuple(turns)),))
    frames = simulate(device, world(streets, 0, seconds=600, fps=1, flow=0, kinds=(CAR,)))
    assert max(longest_run(trail["speed"] < 0.1) for trail in trails(frames)) < 65
    assert sum(abs(trip["y"][-1]) > 50 for trip in trails(frames)) >= 16


def longest_run(flags):
    return np.diff(np.flatnonzero(~np.concatenate([[False], flags, [False]]))).max() - 1


def test_yielding_traffic_does_not_slow_priority_traffic(device):
    main, side = (
        replace(road((-300, 0), (200, 0), backward=0), importance=6, inflow=500),
        road((0, -99), (0, 99), backward=0),
    )
    rule = JunctionRule(
        f"{min(main.id, side.id)} {max(main.id, side.id)} 1",
        turns=tuple(TurnRule(f"+{r.id}", f"+{r.id}", share=1) for r in (main, side)),
    )
    trips = whole_trips(
        simulate(device, world(Streets((main, side), rules=(rule,)), 0, 400, 2, flow=400, kinds=(CAR,), variety=0))
    )
    slowest = {
        start: [trip["speed"][40 * (start == "W") :].min() for trip in trips if arm(trip[0]) == start] for start in "WS"
    }
    assert np.percentile(slowest["W"], 10) > 10
    assert np.percentile(slowest["S"], 30) < 1


def test_nobody_enters_on_red_and_a_queue_moves_off_one_by_one(device):
    streets = Streets(tuple(crossroads(200)), rules=(JunctionRule("x y 1", "signals", greens=(20, 20), offset=5),))
    frames = simulate(device, world(streets, 0, seconds=300, fps=5, warm_up=33, flow=500))
    assert_sound(frames, 5)
    entered = times_past(frames, 5, lambda r: np.maximum(abs(r["x"]), abs(r["y"])) - r["length"] / 2 < 7.5)
    seconds = {"x": [], "y": []}
    for trip in (trip for trip in whole_trips(frames) if trip["agent"][0] in entered):
        seconds["xy"[arm(trip[0]) in "NS"]].append((entered[trip["agent"][0]] - 5) % 50)
    first, second = sorted(seconds.values(), key=np.median)
    assert len(first) > 30 < len(second)
    assert max(first) < 25 <= min(second)
    standing = frames[5 * 54][(frames[5 * 54]["speed"] < 0.1)]
    off = times_past(frames[5 * 54 :], 5, lambda rows: rows["speed"] > 1.5)
    queue = max((standing[[arm(row) == own for row in standing]] for own in "NSEW"), key=len)
    starts = [off[agent] for agent in queue["agent"][np.argsort(np.hypot(queue["x"], queue["y"]))]]
    assert len(starts) > 2
    assert (np.diff(starts) > 0.3).all()


def test_nobody_waits_in_a_junction_whose_exit_is_full(device):
    roads = (
        road((-150, 0), (120, 0), id="x", backward=0, inflow=1500),
        road((0, -80), (0, 80), id="y"),
        road((45, -50), (45, 50), id="z", inflow=0),
    )
    rule = JunctionRule("x z 1", "signals", (TurnRule("+x", "+x", share=1, phases=1),), greens=(6, 50))
    rows = np.concatenate(simulate(device, world(Streets(roads, rules=(rule,)), 0, seconds=300, fps=1, flow=0)))
    waiting = rows[rows["speed"] < 0.1]
    assert (waiting["x"] < -8).sum() > 500
    assert not ((abs(waiting["x"]) < 5) & (abs(waiting["y"]) < 5)).any()


def test_drivers_overtake_smoothly(device):
    wide = [road((-700, 0), (700, 0), forward=2, backward=0, kmh=100)]
    frames = simulate(device, world(wide, 30, seconds=90, variety=1))
    assert_sound(frames, 10)
    changers = [trail for trail in trails(frames) if np.ptp(trail["y"]) > 3]
    assert len(changers) > 10
    for trail in changers:
        sideways = trail["vy"][:-1]
        assert np.abs(np.diff(sideways)).max() * 10 < 3.5
        assert (trail["indicator"][:-1] == np.sign(sideways))[np.abs(sideways) > 0.3].all()


def test_turning_shares_are_kept_by_changing_lane(device):
    roads = [
        road((-500, 0), (150, 0), id="x", forward=3, backward=0, inflow=900),
        road((0, -99), (0, 99), id="y", inflow=0),
    ]
    roads.append(road((-300, 0), (-300, -60), id="z", backward=0))
    shares = (TurnRule("+x", "+x", share=2), TurnRule("+x", "+y", share=7), TurnRule("+x", "-y", share=1))
    rules = (JunctionRule("x y 1", turns=shares), JunctionRule("x z 1", turns=(TurnRule("+x", "+x", share=1),)))
    trips = whole_trips(
        simulate(device, world(Streets(tuple(roads), rules=rules), 0, seconds=1200, fps=1, flow=0, kinds=(CAR,)))
    )
    ends = Counter(arm(trip[-1]) for trip in trips)
    assert len(trips) == pytest.approx(900 * 1150 / 3600, rel=0.15)
    assert [ends[own] / len(trips) for own in "ENS"] == pytest.approx([0.2, 0.7, 0.1], abs=0.07)


@pytest.mark.long
def test_turning_shares_hold_in_a_long_queue(device):
    turns = (TurnRule("+x", "+y", share=1, phases=1), TurnRule("+x", "+x", phases=1), TurnRule("+x", "-y", phases=1))
    roads = (road((-200, 0), (99, 0), id="x", backward=0, inflow=900), road((0, -99), (0, 99), id="y", inflow=0))
    rules = (JunctionRule("x y 1", "signals", turns, greens=(5.0, 110.0)),)
    trips = whole_trips(simulate(device, world(Streets(roads, rules=rules), 0, seconds=2400, fps=0.5, flow=0)))
    assert (max(map(len, trips)) > 300, {arm(trip[-1]) for trip in trips}) == (True, {"N"})


def test_only_buses_use_a_bus_lane(device):
    strips = (Strip("bus", 3.25), Strip("driving", 3.25))
    kinds = (CAR, replace(BUILT_IN[2], share=30))
    rows = np.concatenate(simulate(device, world([road((-400, 0), (400, 0), strips=strips)], 25, 120, 1, kinds=kinds)))
    assert set(rows["kind"][rows["y"] < -1]) == {1}


@pytest.mark.parametrize("gap", [12, 90], ids=["in one junction", "across two"])
def test_a_restriction_via_a_way_is_obeyed(device, gap):
    ways = [
        [(-150, 0), (0, 0)],
        [(0, 0), (0, gap)],
        [(0, gap), (-150, gap)],
        [(0, gap), (150, gap)],
        [(0, -150), (0, 0)],
    ]
    ban = restriction("no_u_turn", ("way", 1, "from"), ("way", 2, "via"), ("way", 3, "to"))
    found = []
    for extra in ("", ban):
        streets = imported(osm([(way, {"oneway": "yes"}) for way in ways], extra=extra)).streets
        trips = whole_trips(simulate(device, world(streets, 10, seconds=400, fps=1)))
        found.append({(trip["x"][0] < -99, trip["x"][-1] < -99) for trip in trips})
    assert found[0] - found[1] == {(True, True)}
    assert len(found[1]) == 3


def test_vehicles_come_and_go_only_at_edges_and_buildings(device):
    streets = read_preset("crossroads").streets
    frames = simulate(device, world(streets, 30, seconds=400, fps=4, building_share=0.5))
    assert_sound(frames, 4)
    edges = shapely.MultiPoint([own.points[end][:2] for own in streets.roads for end in (0, -1)])
    buildings = shapely.MultiPolygon([shapely.Polygon(building.footprint) for building in streets.buildings])
    for end in (0, -1):
        points = shapely.points([places(trip)[end, :2] for trip in whole_trips(frames)])
        indoors = shapely.within(points, buildings)
        assert indoors.sum() > 5
        assert (indoors | (shapely.distance(points, edges) < 11)).all()


def test_a_warm_up_is_the_same_traffic_later(device):
    cold, warm = (simulate(device, world(crossroads(), 0, 30 - lead, 2, warm_up=lead, flow=400)) for lead in (0, 25))
    assert len(cold[0]) == 0 < len(warm[0])
    assert all(np.array_equal(a, b) for a, b in zip(cold[50:], warm, strict=True))


def test_results_agree_with_the_frames(device, tmp_path):
    x, y = crossroads(150)
    roads = (replace(x, name="@home", inflow=400), replace(y, name='Main, "Old" Street', inflow=3000))
    bake(device, world(roads, 0, seconds=600, fps=1, warm_up=60, flow=0), tmp_path)
    frames = frames_in(tmp_path / "traffic-1")
    with (tmp_path / "traffic-1.results.csv").open(encoding="utf-8-sig", newline="") as file:
        *lanes, junction, total = csv.DictReader(file)
    assert {lane["name"] for lane in lanes} == {"'@home", 'Main, "Old" Street'}
    passed = times_past(frames, 1, lambda rows: np.hypot(rows["x"], rows["y"]) < 8)
    assert float(junction["flow_per_h"]) == pytest.approx(6 * len(passed), rel=0.05)
    rows = np.concatenate(frames)
    west = rows[(rows["x"] < -11) & (rows["y"] < 0)]
    (lane,) = (lane for lane in lanes if lane["id"] == "road +x" and float(lane["x"]) < 0)
    assert float(lane["speed_kmh"]) == pytest.approx(3.6 * west["speed"].mean(), rel=0.15)
    assert float(lane["mean_queue"]) == pytest.approx((west["speed"] < 2).sum() / 600, rel=0.15, abs=0.3)
    assert float(junction["delay_s"]) > 5
    assert float(total["unserved"]) == sum(float(lane["unserved"]) for lane in lanes) > 300


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (world(crossroads(), 500), r"hold at most \d+ vehicles, not 500"),
        (world(crossroads(12), 1), "too short"),
        (world(crossroads(), 5, kinds=(Kind("Train", 80, 3, 1),)), '"Train" is 80 m long'),
        (world(crossroads(), 5, kinds=(replace(CAR, share=0),)), "no kind of vehicle"),
        (world([road(*circle(50))], 0, flow=100), "No vehicle can enter"),
    ],
)
def test_impossible_traffic_is_refused(device, scene, cause):
    with pytest.raises(ThrongError, match=cause):
        simulate(device, scene)
