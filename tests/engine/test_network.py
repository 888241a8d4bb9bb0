from dataclasses import replace

import numpy as np
import pytest
import shapely

from support import circle, crossroads, random_roads, road
from throng.engine.errors import ThrongError
from throng.engine.presets import read_preset
from throng.engine.roads import polyline
from throng.engine.roads.memo import Memo
from throng.engine.roads.network import compile_streets
from throng.engine.streets import JunctionRule, Marker, Streets, Strip, TurnRule
from throng.engine.surface.assemble import road_surface


def compiled(*roads, **more):
    return compile_streets(Streets(roads, **more))


def classes(network):
    """By the roads that each turn joins."""
    found = {}
    for junction in network.junctions:
        for turn, name in zip(junction.layout.turns, junction.control.classes, strict=True):
            found.setdefault(turn.movement.key, set()).add(name)
    return found


@pytest.mark.parametrize(
    ("second", "turns"),
    [
        (road((0, -80), (0, 80)), 12),
        (road((0, 0), (0, 80)), 6),
        (road((0, 2.5), (0, 80)), 6),
        (road((0, -4), (0, 80)), 6),
        (road((0, 9), (0, 80)), 0),
        (road((0, -80, 6), (0, 80, 6)), 0),
        (road((80.4, 0), (160, 0)), 0),
    ],
    ids=["crossing", "tee", "falls short", "overshoots", "apart", "bridge", "continues"],
)
def test_junctions_form_where_roads_meet_on_one_level(second, turns):
    network = compiled(road((-80, 0), (80, 0)), second)
    assert len(network.turns) == turns
    assert len(network.junctions) == bool(turns)


@pytest.mark.parametrize(("side", "hand"), [("right", -1), ("left", 1)])
def test_the_cross_section_places_the_lanes(side, hand):
    strips = (Strip("pavement", 3), Strip("parking", 2), Strip("bus", 3), Strip("driving", 3), Strip("median", 1))
    network = compiled(road((0, 0), (90, 0), strips=(*strips, Strip("driving", 3, False))), drive_side=side)
    found = [(hand * lane.points[0, 1], lane.points[0, 0], lane.bus_only) for lane in network.lanes]
    assert found == [(2.5, 0, True), (-0.5, 0, False), (-4.5, 90, False)]


@pytest.mark.parametrize("seed", range(8))
def test_turns_are_smooth_and_priority_turns_never_conflict(seed):
    for junction in compiled(*random_roads(seed), drive_side=("left", "right")[seed % 2]).junctions:
        turns = junction.layout.turns
        for turn in turns:
            path = np.vstack([turn.entry.points[-3:-1], turn.points, turn.exit.points[1:3]])
            assert np.abs(turn.points[[0, -1]] - [turn.entry.points[-1], turn.exit.points[0]]).max() < 1e-6
            assert polyline.bending(path).max() < 0.34
        first = [turn for turn, name in zip(turns, junction.control.classes, strict=True) if name == "priority"]
        for a in first:
            for b in first:
                assert a.entry is b.entry or shapely.LineString(a.points).distance(shapely.LineString(b.points)) > 1.5


def test_a_cluster_of_short_roads_is_one_junction():
    network = compiled(road((-90, 0), (90, 0)), road((0, 0), (0, 90)), road((4, 0), (4, -90)))
    assert [len(junction.layout.movements) for junction in network.junctions] == [12]


def test_a_small_roundabout_is_driven_round():
    ring = road(*circle(9), backward=0, roundabout=True)
    network = compiled(ring, road((9, 0), (90, 0)), road((-9, 0), (-90, 0)), road((0, 9), (0, 90)))
    for turn in network.turns:
        assert polyline.norm(turn.points).min() > 6
        assert np.diff(np.unwrap(np.arctan2(turn.points[:, 1], turn.points[:, 0]))).sum() > 0


def test_the_more_important_road_has_priority_unless_the_user_says_otherwise():
    x, y = crossroads()
    assert classes(compiled(x, replace(y, importance=5)))["+y", "+y"] == {"priority"}
    assert classes(compiled(x, replace(y, importance=5)))["+x", "+x"] == {"yield"}
    by_road = classes(compiled(x, replace(y, importance=5, turn_class="stop")))
    assert (by_road["+y", "+y"], by_road["+x", "+x"]) == ({"stop"}, {"priority"})
    rule = JunctionRule("x y 1", turns=(TurnRule("+x", "+x", "priority"), TurnRule("+y", "+x", "banned")))
    by_turn = classes(compiled(x, replace(y, importance=5), rules=(rule,)))
    assert (by_turn["+x", "+x"], by_turn["+y", "+y"]) == ({"priority"}, {"yield"})
    assert ("+y", "+x") not in by_turn


def test_a_sign_is_for_its_own_approach():
    found = classes(compiled(*crossroads(), markers=(Marker("stop", (-9.0, 0.0, 0.0)),)))
    assert {source for (source, _), names in found.items() if "stop" in names} == {"+x"}


def test_a_generated_plan_keeps_crossing_streams_apart():
    (junction,) = compiled(*crossroads(forward=2, backward=2), markers=(Marker("signal", (0.0, 0.0, 0.0)),)).junctions
    plan = junction.control.plan
    assert plan.cycle == 60
    assert len({(movement.key[0][1], phases) for movement, phases in plan.phases.items()}) == 2
    for turn, name in zip(junction.layout.turns, junction.control.classes, strict=True):
        assert name == ("yield" if turn.movement.arrow == "L" else "priority") or turn.stray


@pytest.mark.parametrize(
    ("arrows", "expected"), [(("SR", "L"), ["RS", "L"]), (("R", "LS"), ["R", "LS"]), (("", ""), ["RS", "LS"])]
)
def test_arrows_share_out_the_lanes(arrows, expected):
    approach = road((-90, 0), (0, 0), strips=tuple(Strip("driving", 3.25, True, own) for own in arrows))
    network = compiled(approach, road((0, 0), (90, 0), forward=2, backward=0), road((0, -90), (0, 90)))
    lanes = [lane for lane in network.lanes if lane.points[0, 0] == -90]
    assert ["".join(sorted({t.movement.arrow for t in network.turns if t.entry is lane})) for lane in lanes] == expected


def test_arrows_that_would_strand_a_lane_are_ignored():
    approach = road((-90, 0), (0, 0), strips=(Strip("driving", 3.25, True, "S"), Strip("driving", 3.25, True, "L")))
    network = compiled(approach, road((0, 0), (90, 0), forward=2, backward=0), road((0, 0), (0, -90)))
    assert all(any(turn.entry is lane for turn in network.turns) for lane in network.lanes[:2])


def contents(network):
    lines = [line.points for line in (*network.lanes, *network.turns)] + [front.path for front in network.fronts]
    control = [
        (j.ids, j.control.classes, j.control.gaps, j.control.plan and j.control.plan.greens) for j in network.junctions
    ]
    return [line.tobytes() for line in lines], network.turn_ends.tolist(), control


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
def test_recompiling_after_edits_equals_a_full_compile(seed):
    rng, memo, roads = np.random.default_rng(seed), Memo(), random_roads(seed) + random_roads(seed + 9)[:2]
    for _ in range(6):
        index, streets = rng.integers(len(roads)), Streets(tuple(roads))
        assert contents(compile_streets(streets, memo)) == contents(compile_streets(streets))
        moved = tuple((x + rng.uniform(-9, 9), y, z) for x, y, z in roads[index].points)
        roads[index : index + 1] = [[], [replace(roads[index], points=moved)], [roads[index], road(*moved[1:4])]][
            rng.integers(3)
        ]
        roads = roads or random_roads(seed)


def test_an_edit_redoes_only_what_it_touches():
    streets, memo = read_preset("city-grid").streets, Memo()
    before = compile_streets(streets, memo)
    rule = JunctionRule(before.junctions[3].ids[0], offset=9)
    compile_streets(replace(streets, rules=(rule,)), memo)
    assert memo.computed == 1
    after = compile_streets(
        replace(streets, roads=(replace(streets.roads[0], speed_limit=9), *streets.roads[1:])), memo
    )
    assert [junction.ids for junction in after.junctions] == [junction.ids for junction in before.junctions]
    assert sum(a.layout is not b.layout for a, b in zip(after.junctions, before.junctions, strict=True)) == 4


@pytest.mark.parametrize("seed", range(3))
def test_the_surface_is_under_every_lane_and_turn(seed):
    network = compiled(*random_roads(seed))
    mesh = road_surface(network)
    vertices, corners, sizes, materials = mesh.arrays()
    faces = np.split(vertices[corners], np.cumsum(sizes)[:-1])
    asphalt = shapely.STRtree(
        [shapely.Polygon(f) for f, m in zip(faces, materials, strict=True) if mesh.materials[m] == "Asphalt"]
    )
    points = shapely.points(np.vstack([line.points[1:-1] for line in (*network.lanes, *network.turns)]))
    assert len(np.unique(asphalt.query(points, "dwithin", 0.03)[0])) == len(points)
    assert {"Paint", "Pavement", "Kerb"} <= set(mesh.materials)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (road((5, 5), (5, 5)), "zero length"),
        (road((5, 5, 0), (5, 5, 9)), "zero length"),
        (road((0, 0), (np.nan, 5)), "not a number"),
        (road((0, 0), (50, 0), forward=0, backward=0), "no driving or bus lane"),
        (road((0, 0), (50, 0), width=1), "narrower than"),
        (road((0, 0), (3e7, 0)), "the most is"),
    ],
)
def test_a_bad_road_is_named(bad, cause):
    with pytest.raises(ThrongError, match=cause):
        compiled(bad)
