"""Corner radii, turn pockets and roundabouts, which a junction's settings make."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import shapely

from support import assert_sound, crossroads, places, random_roads, road, simulate, trails, with_people, world
from throng.engine.errors import ThrongError
from throng.engine.roads.memo import Memo
from throng.engine.roads.network import compile_streets
from throng.engine.streets import ROUNDABOUT, JunctionRule, Streets, TurnRule
from throng.engine.surface.assemble import road_surface

ROADS = (road((-150, 0), (150, 0), id="a"), road((0, -150), (0, 150), id="b"))


def streets(side="right", **settings):
    return Streets(ROADS, side, rules=(JunctionRule("a b 1", **settings),))


def junction_of(own):
    return next(junction for junction in compile_streets(own).junctions if "a b 1" in junction.ids)


def driven(device, own, count=30):
    frames = simulate(device, replace(world(own.roads, count, seconds=90, fps=5), streets=own))
    assert_sound(frames, 5)
    return frames


@pytest.mark.parametrize("radius", [2, 5, 14])
def test_a_corner_has_its_radius(radius):
    outline, corner = junction_of(streets(corner=radius)).layout.outline, 3.25 + radius
    x, y = np.array(outline.exterior.coords).T
    assert np.hypot(x - corner, y - corner).min() == pytest.approx(radius, abs=0.15)


@pytest.mark.parametrize(("side", "target", "lane"), [("right", "+b", 1), ("right", "-b", 0), ("left", "+b", 0)])
def test_a_pocket_is_a_lane_for_its_turn_alone(device, side, target, lane):
    own = streets(side, turns=(TurnRule("+a", target, pocket=40),))
    turns = [turn for turn in junction_of(own).layout.turns if turn.movement.key[0] == "+a"]
    lanes = {turn.movement.key[1]: turn.movement.entry.lanes.index(turn.entry) for turn in turns}
    assert lanes == dict.fromkeys(("+a", "+b", "-b"), 1 - lane) | {target: lane}
    assert turns[0].entry.length == pytest.approx(40, abs=3)
    north = 1 if target == "+b" else -1
    assert any(trail["x"][0] < -60 and trail["y"][-1] * north > 30 for trail in trails(driven(device, own)))


@pytest.mark.parametrize(("side", "lanes"), [("right", 1), ("left", 2)])
def test_a_roundabout_is_driven_round(device, side, lanes):
    rows = np.concatenate(driven(device, streets(side, control=ROUNDABOUT, ring_lanes=lanes)))
    radii = np.hypot(*places(rows)[:, :2].T)
    assert radii.min() > 16
    turning = (rows["x"] * np.sin(rows["yaw"]) - rows["y"] * np.cos(rows["yaw"]))[radii < 22]
    assert (len(turning) > 200, np.all(turning * (1 if side == "right" else -1) > 0)) == (True, True)


@pytest.mark.long
@pytest.mark.parametrize(("side", "radius", "lanes"), [("right", 12, 1), ("right", 22, 1), ("left", 35, 2)])
def test_a_roundabout_keeps_its_junctions_shares(device, side, radius, lanes):
    shares = (TurnRule("+a", "+b", share=75), TurnRule("+a", "-b", share=25), TurnRule("-a", "-b", share=1))
    own = streets(side, control=ROUNDABOUT, ring_radius=radius, ring_lanes=lanes, turns=shares)
    frames = simulate(device, world(own, 0, seconds=900, fps=1, flow=300.0))
    trips = Counter(
        tuple(complex(round(trail["x"][end] / 150), round(trail["y"][end] / 150)) for end in (0, -1))
        for trail in trails(frames)
        if trail["agent"][0] not in frames[-1]["agent"]
    )
    assert {end for start, end in trips if start == 1} == {-1j}
    assert {end for start, end in trips if start == -1} == {1j, -1j}
    assert trips[-1, 1j] / (trips[-1, 1j] + trips[-1, -1j]) == pytest.approx(0.75, abs=0.12)
    assert {end for start, end in trips if start == 1j} == {1, -1, -1j}


@pytest.mark.long
@pytest.mark.parametrize(
    ("radius", "lanes", "least"), [(12, 1, 1700), (14, 1, 2200), (18, 1, 2200), (18, 2, 3000), (30, 2, 3400)]
)
def test_a_full_roundabout_keeps_flowing(device, radius, lanes, least):
    own = Streets(
        tuple(crossroads(120, forward=lanes, backward=lanes)),
        rules=(JunctionRule("x y 1", ROUNDABOUT, ring_radius=radius, ring_lanes=lanes),),
    )
    frames = simulate(device, world(own, 0, seconds=300, fps=1, warm_up=90, flow=900.0 * lanes))
    assert_sound(frames, 1)
    assert (len(trails(frames)) - len(frames[-1])) * 12 > least


@pytest.mark.parametrize("seed", range(12))
def test_a_random_roundabout_leads_to_every_other_arm(seed):
    rng = np.random.default_rng(seed)
    arms = rng.integers(3, 6)
    ends = 140 * np.exp(2j * np.pi * (np.arange(arms) + rng.uniform(-0.25, 0.25, arms)) / arms)
    lanes = rng.integers(1, 3, arms).tolist()
    roads = tuple(road((0, 0), (e.real, e.imag), forward=n, backward=n) for e, n in zip(ends, lanes, strict=True))
    name = compile_streets(Streets(roads)).junctions[0].ids[0]
    rule = JunctionRule(name, ROUNDABOUT, ring_radius=float(rng.integers(12, 26)), ring_lanes=int(rng.integers(1, 4)))
    network = compile_streets(Streets(roads, rules=(rule,)))
    assert len(network.edge_lanes(leaving=True)) == sum(lanes)
    for way in network.carriageways:
        # A ring has no room to change lane on, and an arm has.
        for reached in [[lane] for lane in way.lanes] if way.is_ring else [list(way.lanes)]:
            ways = set()
            for lane in reached:
                onward = [turn for turn in network.turns if turn.entry is lane and turn.exit not in reached]
                reached += [turn.exit for turn in onward]
                ways |= {turn.movement.exit for turn in onward if not turn.movement.exit.is_ring}
            is_way_out = network.lane_number[way.lanes[0]] in network.edge_lanes(leaving=True)
            assert is_way_out or len(ways) >= arms - 1


def test_a_closed_arm_loses_its_share(device):
    roads = (ROADS[0], road((0, -150), (0, 0), id="b"), road((0, 0), (0, 150), id="c"))
    shares = (TurnRule("+a", "+c", share=90), TurnRule("+a", "-b", share=10))
    name = next(junction.ids[0] for junction in compile_streets(Streets(roads)).junctions)
    own = Streets(roads, rules=(JunctionRule(name, ROUNDABOUT, shares),))
    frames = simulate(device, world(own, 0, seconds=300, fps=1, flow=300.0, closures={"c": 1.0}))
    ends = [trail[-1] for trail in trails(frames) if trail["x"][0] < -120 and np.hypot(*places(trail)[-1, :2]) > 120]
    assert sum(end["y"] < -120 for end in ends) > 10
    assert not any(end["y"] > 120 or end["x"] > 120 for end in ends)


def test_people_and_a_surface_go_round_a_roundabout(device):
    own = streets(control=ROUNDABOUT)
    assert np.hypot(*road_surface(compile_streets(own)).arrays()[0][:, :2].T).min() > 15
    assert len(simulate(device, with_people(replace(world(ROADS, 10, seconds=2), streets=own), 20))[-1])


@pytest.mark.parametrize("radius", [13, 19, 24])
def test_no_asphalt_lies_on_other_asphalt_at_one_height(radius):
    """Cycles would render it black."""
    tops = road_surface(compile_streets(streets(control=ROUNDABOUT, ring_radius=radius))).tops(["Asphalt"])
    for height in np.unique(levels := tops[:, :, 2].mean(axis=1).round(4)):
        faces = shapely.polygons(tops[levels == height, :, :2])
        assert shapely.area(faces).sum() - shapely.union_all(faces).area < 0.005


def test_a_roundabout_that_swallows_its_roads_is_refused():
    with pytest.raises(ThrongError, match="wider than its roads are long"):
        compile_streets(streets(control=ROUNDABOUT, ring_radius=200))


@pytest.mark.parametrize("seed", range(6))
def test_remodelling_random_junctions_is_the_same_when_incremental(seed):
    plain, memo = Streets(tuple(random_roads(seed))), Memo()
    rules = []
    for number, junction in enumerate(own for own in compile_streets(plain, memo).junctions if own.ids):
        turns = tuple(TurnRule(*movement.key, pocket=30) for movement in junction.layout.movements[:2])
        rules.append(JunctionRule(junction.ids[0], ("auto", ROUNDABOUT)[number == 0], turns, corner=8))
    edited, afresh = (compile_streets(replace(plain, rules=tuple(rules)), own) for own in (memo, None))
    assert [lane.points.tobytes() for lane in edited.lanes] == [lane.points.tobytes() for lane in afresh.lanes]
    passed = (way.runs[0].road for turn in afresh.turns for way in turn.movement.via)  # A ring may be one junction.
    assert any(road.roundabout for road in passed)
