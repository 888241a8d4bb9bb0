"""Keyframes, heroes, obstacles and the camera, each on a small map."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
import shapely

from support import (
    assert_apart,
    assert_sound,
    circle,
    crossroads,
    digest,
    frames_in,
    outside_audit,
    places,
    road,
    simulate,
    simulate_all,
    trails,
    with_people,
    world,
)
from throng.engine.bake import bake
from throng.engine.cache.frames import PROP, PROPS, extra_path
from throng.engine.errors import ThrongError
from throng.engine.maps.importing import import_map
from throng.engine.presets import read_preset
from throng.engine.roads.holds import lights_of, stages_of
from throng.engine.roads.network import compiled
from throng.engine.roads.signals import Plan
from throng.engine.streets import ALL_RED, SIGNALS, JunctionRule, Streets
from throng.engine.traffic.directed.hero_route import drawn_route
from throng.engine.traffic.directed.rooms import measure_rooms
from throng.engine.traffic.settings import BUILT_IN, CAR
from traffic_shots import births_and_deaths, box, camera, hero, in_view, keyed, misses, shoot, touches, trail_of

KERB, INNER = -4.875, -1.625  # The eastbound lanes of an avenue.
STREET, AVENUE = road((-200, 0), (200, 0), id="x"), road((-200, 0), (200, 0), id="x", forward=2, backward=2)
GRID = [road((-160, at), (160, at), id=f"x{at}", forward=2, backward=2) for at in (-60, 60)]
GRID += [road((at, -160), (at, 160), id=f"y{at}") for at in (-60, 60)]
CUL_DE_SAC = [*crossroads(200), road((90, 0), (90, 60), id="close")]


def signalled(roads):
    names = [junction.ids[0] for junction in compiled(Streets(tuple(roads))).junctions if junction.ids]
    return Streets(tuple(roads), rules=tuple(JunctionRule(name, SIGNALS) for name in names))


def longest_stand(frames, fps):
    stands = (np.diff(np.flatnonzero(np.r_[True, trail["speed"] > 0.1, True])).max() for trail in trails(frames))
    return max(stands) / fps


def entering(frames, fps, test):
    """The times at which vehicles come into a region."""
    inside = [set(rows["agent"][test(rows)]) for rows in frames]
    return np.array([n / fps for n in range(1, len(frames)) for _ in inside[n] - inside[n - 1]])


def lit_lamps(folder):
    return np.frombuffer(extra_path(folder, PROPS).read_bytes().partition(b"end_header\n")[2], PROP.dtype)


def test_a_plan_that_is_not_held_runs_as_ever():
    plan = Plan((20.0, 9.0, 14.0), 3.0, 2.0, 7.0, {})
    stages = stages_of(plan, [(0, 0)], -30_000, 400_000)
    for phases in range(1, 8):
        for time in np.arange(-30, 300, 0.7) + 0.01:
            usual = [name for name, start, lasts in plan.lights(phases) if (time - start) % plan.cycle < lasts]
            assert usual == [name for name, start, lasts in lights_of(stages, phases) if 0 <= time - start < lasts]


@pytest.mark.parametrize("seed", range(5))
def test_any_keys_leave_amber_and_all_red_between_phases(seed):
    rng = np.random.default_rng(seed)
    keys = list(zip(np.cumsum(rng.integers(1, 150, 40) * 100).tolist(), rng.choice([0, 1, 2, 9], 40), strict=True))
    stages = [own for own in stages_of(Plan((20.0, 9.0), 3.0, 2.0, 0.0, {}), keys, 0, 400_000) if own.phase]
    assert all(own.amber - own.green >= 3000 and own.red - own.amber == 3000 for own in stages)
    assert all(after.green - before.red >= 2000 for before, after in itertools.pairwise(stages))


def test_vehicles_and_lamps_follow_held_signals(device):
    streets = signalled(crossroads(150))
    holds = {streets.rules[0].id: keyed(200, (0, 1), (50, 2), (100, ALL_RED), (130, 0))}
    frames, _, lamps = shoot(device, world(streets, 30, seconds=200, fps=5, warm_up=20, holds=holds), lit_lamps)
    assert_sound(frames, 5)
    line = abs(compiled(streets).lanes[0].ends[::2, :2]).max(axis=1).min()
    passed = {}
    for along, across in ("xy", "yx"):
        heading = {"x": np.cos, "y": np.sin}[along]

        def is_in(rows, along=along, across=across, heading=heading):
            nose = rows[along] * np.sign(heading(rows["yaw"])) + rows["length"] / 2
            return (abs(heading(rows["yaw"])) > 0.98) & (abs(nose + line - 0.9) < 0.9) & (abs(rows[across]) < 3)

        times = passed[along] = entering(frames, 5, is_in)
        own = lamps[abs(heading(lamps["yaw"])) > 0.9]
        lit = (times[:, None] - own["start"]) % own["period"] < own["lasts"]
        assert (lit.sum(axis=1) == 2).all()
        assert not (lit & (own["kind"] == 0)).any()
    first, second = sorted(passed.values(), key=min)
    assert not ((first > 53.5) & (first < 130)).any()
    assert 55 < second.min() < 59
    assert not ((second > 103.5) & (second < 130)).any()
    assert min((first < 53).sum(), (second < 103).sum(), (first > 130).sum(), (second > 130).sum()) > 3


def test_a_phase_that_the_plan_lacks_is_refused(device):
    streets = signalled(crossroads())
    with pytest.raises(ThrongError, match="held at phase 5, but have only 2") as caught:
        simulate(device, world(streets, 5, holds={streets.rules[0].id: 5}))
    assert caught.value.place == pytest.approx((0, 0, 0), abs=2)


def test_the_number_of_vehicles_follows_its_keys(device):
    frames = simulate(device, world(crossroads(), keyed(200, (0, 4), (20, 18), (110, 0)), seconds=200, fps=2))
    counts = np.array(list(map(len, frames)))
    assert (counts[0], counts[:40].max(), counts[-1]) == (4, 4, 0)
    assert 15 < counts[140:220].mean() <= 18
    assert all(max(abs(row["x"]), abs(row["y"])) > 85 for _, row in births_and_deaths(frames))


def test_flows_follow_their_keys(device):
    roads = [STREET, road((-200, 50), (200, 50), id="own")]
    flows = {"flow": keyed(400, (0, 0), (200, 900)), "inflows": {"own": keyed(400, (0, 600), (200, 150))}}
    frames = simulate(device, world(roads, 0, seconds=400, fps=1, **flows))
    usual, own = (entering(frames, 1, lambda rows, y=y: abs(rows["y"] - y) < 9) for y in (0, 50))
    assert usual.min() >= 200
    for count, hourly in ((len(usual), 900), ((own < 200).sum(), 600), ((own > 205).sum(), 150)):
        assert count == pytest.approx(hourly / 9, abs=3 * np.sqrt(hourly / 9))


@pytest.mark.parametrize("name", ["x60", "y60"])
def test_a_closed_road_empties_and_fills_again(device, name):
    frames = simulate(
        device, world(GRID, 36, seconds=300, fps=2, closures={name: keyed(300, (0, 0), (40, 1), (200, 0))})
    )
    assert_sound(frames, 2)
    along, across = name[0], "xy".replace(name[0], "")
    on_it = np.array([((abs(rows[across] - 60) < 7) & (abs(abs(rows[along]) - 60) > 20)).sum() for rows in frames])
    assert on_it[70:80].all()
    assert not on_it[260:400].any()
    assert on_it[480:].mean() > 3
    assert longest_stand(frames, 2) < 100
    assert np.mean(list(map(len, frames[260:400]))) > 32
    assert all(max(abs(row["x"]), abs(row["y"])) > 145 for _, row in births_and_deaths(frames))


def test_those_caught_before_a_closed_road_leave_through_it(device):
    roads = [road((-200, 0), (0, 0)), road((0, 0), (200, 0), id="far", forward=2)]
    frames = simulate(device, world(roads, 12, seconds=80, fps=2, closures={"far": keyed(80, (0, 0), (5, 1))}))
    assert (len(frames[0]), len(frames[-1])) == (12, 0)
    assert all(abs(row["x"]) > 185 for _, row in births_and_deaths(frames))


STARS = {
    "passes and waits": (
        [AVENUE],
        hero([(-150, KERB), (150, KERB)], ((-90, KERB), 5), ((-20, KERB), 14, 19), ((80, INNER), 33)),
    ),
    "turns across a main road": (
        [AVENUE, road((0, -150), (0, 150), importance=1)],
        hero([(2, -120), (-150, 2)], ((1.625, -60), 6), ((-40, 1.625), 18), ((-120, 1.625), 27, 30)),
    ),
    "through signals": (
        signalled(GRID),
        hero(
            [(-140, -62), (0, -62), (62, 0), (140, 55)], ((-100, -61.625), 4), ((61.625, 10), 50), ((110, 55.125), 75)
        ),
    ),
}


@pytest.mark.long
@pytest.mark.parametrize(("seed", "warm_up"), [(0, 0), (1, 45)])
@pytest.mark.parametrize("name", STARS)
def test_a_hero_meets_its_marks_in_traffic(device, shared, name, seed, warm_up):
    roads, star = STARS[name]
    scene = world(roads, 45, max(star.marks[-1].at, star.marks[-1].until or 0) + 1, 24, seed, warm_up)
    frames, report, audit = shoot(device, scene, lambda folder: outside_audit(folder, 24), heroes=(star,))
    agent = report.cast[0].agent
    assert len(trail_of(frames, agent)) == len(frames)
    assert places(trail_of(frames, agent))[0, :2] == pytest.approx(star.route[:2], abs=2)
    assert misses(frames, 24, agent, star) == pytest.approx(0, abs=0.5)
    assert all(own.is_met and abs(own.late) < 2 / 24 for own in report.outcomes)
    assert len(report.outcomes) == len(star.marks)
    assert not audit["first_cases"]
    assert audit["mean_present"] > 25


def test_signals_turn_green_for_a_hero_unless_the_user_holds_them(device):
    streets, star = signalled(crossroads(150)), hero([(2, -120), (2, 120)], ((1.625, -40), 8), ((1.625, 60), 19))
    plan = compiled(streets).junctions[0].control.plan
    (own,) = {phases for way, phases in plan.phases.items() if abs(way.entry.link.directions[1][1]) > 0.9}
    rule = replace(streets.rules[0], offset=0.0 if own == 2 else 30.0)  # It has red from 0 to 30 s.
    scene = world(replace(streets, rules=(rule,)), 20, seconds=20, warm_up=30)
    frames, report, lamps = shoot(device, scene, lit_lamps, heroes=(star,))
    assert_sound(frames, 10)
    assert misses(frames, 10, report.cast[0].agent, star).max() < 0.5
    lit = lamps[(11 - lamps["start"]) % lamps["period"] < lamps["lasts"]]
    assert {(round(abs(np.sin(lamp["yaw"]))), lamp["kind"]) for lamp in lit} == {(1, 2), (0, 0)}
    held = world(scene.streets, 20, seconds=20, warm_up=30, holds={rule.id: 3 - own})
    assert shoot(device, held, heroes=(star,))[1].outcomes[1].metres > 65


def test_heroes_share_a_junction_with_each_other_and_with_people(device):
    bus = hero([(-130, -2), (130, -2)], ((40, -1.625), 22), kind=2, name="Bus")
    scooter = hero([(2, -130), (2, 130)], ((1.625, 40), 34), kind=3)
    kinds = tuple(replace(kind, share=kind is CAR) for kind in BUILT_IN)
    scene = with_people(world(crossroads(150), 14, 36, 10, 0, 20, kinds=kinds), 80)
    people, frames = simulate_all(device, replace(scene, heroes=(bus, scooter)))
    assert_sound(frames, 10)
    assert_apart(people, frames)
    for agent, star in ((14, bus), (15, scooter)):
        assert misses(frames, 10, agent, star) < 0.5
        assert set(np.concatenate(frames)["agent"][np.concatenate(frames)["kind"] == star.kind]) == {agent}


@pytest.mark.parametrize("seed", [1, 2, 9])
def test_people_do_not_keep_others_in_a_junction_that_a_hero_needs(device, seed):
    star = hero([(-35, -1.6), (1.6, 35)], ((1.625, 25), 9.1))
    scene = with_people(world(crossroads(50), 10, 10, 2, seed, 30), 50)
    assert shoot(device, scene, heroes=(star,))[1].outcomes[0].is_met


def test_a_hero_drives_its_drawn_route_and_then_goes_on(device):
    star = hero([(-140, -62), (62, 0), (0, 62), (-62, 0), (0, -62)])
    scene = replace(world(GRID, 20, seconds=200, fps=2), heroes=(star,))
    frames, report, _ = shoot(device, scene)
    line = drawn_route(compiled(scene.streets), star, *measure_rooms(device, scene))
    trail = places(trail_of(frames, report.cast[0].agent))
    assert shapely.distance(shapely.LineString(trail), shapely.points(line)).max() < 2.5
    assert np.abs(trail[-1]).max() > 145


def test_a_mark_counts_from_the_middle_of_its_lane_unless_it_is_off_the_road(device):
    star = hero([(-150, -2), (150, -2)], ((-100, -2.9), 5), ((-50, -7.625), 10))
    outcomes = shoot(device, world([STREET], 10, seconds=11), heroes=(star,))[1].outcomes
    assert [own.metres for own in outcomes] == pytest.approx([0, 6], abs=0.05)


def test_a_mark_that_is_too_soon_says_by_how_much(device):
    star = hero([(-150, -2), (150, -2)], ((100, -1.625), 10))
    frames, report, _ = shoot(device, world([STREET], 10, seconds=25, fps=10), heroes=(star,))
    (outcome,), trail = report.outcomes, trail_of(frames, report.cast[0].agent)
    assert not outcome.is_met
    assert outcome.metres == pytest.approx(100 - trail["x"][100], abs=0.02)
    assert outcome.late == pytest.approx(np.argmax(trail["x"] > 100) / 10 - 10, abs=0.15)


@pytest.mark.parametrize(
    ("heroes", "message", "place"),
    [
        ([hero([(-100, 0), (0, 40)])], "more than 15 m from any lane", (0, 40, 0)),
        ([hero([(100, 0), (-100, 0)])], "no way to point 2", (-100, 0, 0)),
        ([hero([(9, 0)])], "two points or more", (9, 0, 0)),
        ([hero([(0, 0), (90, 0)], kind=7)], "model that the traffic lacks", (0, 0, 0)),
        ([hero([(0, 0), (90, 0)]), hero([(-3, 0), (50, 0)])], "on top of each other", (-3, 0, 0)),
    ],
)
def test_a_route_that_cannot_be_driven_is_refused(device, heroes, message, place):
    with pytest.raises(ThrongError, match=message) as caught:
        shoot(device, world([road((-200, 0), (200, 0), backward=0)], 3), heroes=tuple(heroes))
    assert tuple(caught.value.place) == place


def test_a_route_past_the_limit_is_refused(device, monkeypatch):
    """The limit is lowered, since 500 km of road take long to compile."""
    monkeypatch.setattr("throng.engine.traffic.directed.hero_route.MAX_LINK_LENGTH", 150)
    with pytest.raises(ThrongError, match=r"route of the hero .* is longer than"):
        shoot(device, world(crossroads(), 3), heroes=(hero([(-90, 0), (90, 0)]),))


BOXES = {
    "crosses a street": ([STREET], box((1, 1, 2), (0, 20, -15), (10, 20, -15), (30, 20, 15), (50, 20, -15))),
    "darts across": ([AVENUE], box((2, 5, 2), (0, 0, -60), (20, 0, -60), (26, 0, 60), (40, 0, 60), (46, 0, -60))),
    "crosses a junction": (crossroads(150), box((3, 3, 2), (0, -30, -30), (15, -30, -30), (45, 30, 30))),
    "drives along": ([STREET], box((5, 2, 2), (0, -150, -9), (9, -150, -9), (12, -140, -1.6), (70, 200, -1.6))),
    "is lowered": ([AVENUE], box((1, 14, 1), (0, 0, 0, 9), (15, 0, 0, 9), (20, 0, 0, 0), (40, 0, 0, 0), (45, 0, 0, 9))),
    "is a cone between lanes": ([AVENUE], box((0.3, 0.3, 0.7), (0, 0, -3.25))),
}


@pytest.mark.long
@pytest.mark.parametrize("name", BOXES)
def test_no_vehicle_touches_a_box(device, name):
    roads, obstacle = BOXES[name]
    scene = world(roads, 22, seconds=70, fps=10, warm_up=10)
    frames, *_ = shoot(device, scene, obstacles=(obstacle,))
    assert_sound(frames, 10)
    assert not len(touches(frames, 10, obstacle))
    assert name.startswith("is a cone") or len(touches(simulate(device, scene), 10, obstacle))


SALOON = (4.4, 1.8, 1.5)
KEYED_CARS = {
    "is faster than the traffic": ([AVENUE], 26, box(SALOON, (0, -150, INNER), (16, 170, INNER))),
    "drives through signals": (
        signalled(crossroads(150, forward=2, backward=2)),
        36,
        box(SALOON, (0, -100, KERB), (8, -100, KERB), (28, 100, KERB)),
    ),
    "pulls out before signals": (
        signalled(crossroads(150)),
        20,
        box(SALOON, (0, -45, -4.6), (18, -45, -4.6), (21, -34, INNER), (23, -20, INNER), (35, 110, INNER)),
    ),
    "drives through busy junctions": (GRID, 50, box(SALOON, (0, -140, KERB - 60), (30, 150, KERB - 60))),
    "drives against the traffic": ([AVENUE], 26, box(SALOON, (0, 100, INNER), (20, -100, INNER))),
}


@pytest.mark.long
@pytest.mark.parametrize(("seed", "warm_up"), [(0, 30), (1, 0), (2, 47), (3, 12)])
@pytest.mark.parametrize("name", KEYED_CARS)
def test_a_keyframed_car_runs_into_nobody(device, name, seed, warm_up):
    roads, count, car = KEYED_CARS[name]
    frames, *_ = shoot(device, world(roads, count, 30, 5, seed, warm_up), obstacles=(car,))
    assert_sound(frames, 5)
    assert not len(touches(frames, 5, car))
    assert np.mean(list(map(len, frames))) > 0.9 * count


def test_nobody_gets_ahead_of_a_car_that_pulls_out_behind_a_slow_queue(device):
    roads, count, _ = KEYED_CARS["pulls out before signals"]
    keys = (0, -45, -4.6), (18, -45, -4.6), (19, -43, -4.4), (21, -34, INNER), (23, -20, INNER), (35, 110, INNER)
    frames, *_ = shoot(device, world(roads, count, 30, 10, 43, 12), obstacles=(car := box(SALOON, *keys),))
    assert not len(touches(frames, 10, car))


def test_a_keyframed_car_may_chase_a_hero(device):
    star = hero([(-150, INNER), (190, INNER)], ((-60, INNER), 6.5), ((150, INNER), 21.5))
    police = box(SALOON, (0, -70, -4.6), (8, -70, -4.6), (10, -55, INNER), (24, 150, INNER))
    frames, report, _ = shoot(device, world([STREET], 12, 24, 10, 0, 20), heroes=(star,), obstacles=(police,))
    assert not len(touches(frames, 10, police))
    assert misses(frames, 10, report.cast[0].agent, star).max() < 0.5


def test_traffic_goes_round_a_box_that_stands_in_one_lane(device):
    obstacle = box((6, 2.2, 2), (0, 0, KERB), turn=0.1)
    frames, *_ = shoot(device, world([AVENUE], 0, seconds=240, fps=4, flow=1100), obstacles=(obstacle,))
    assert_sound(frames, 4)
    assert not len(touches(frames, 4, obstacle))
    assert len(entering(frames, 4, lambda rows: (rows["x"] > 20) & (rows["y"] < 0))) > 50
    assert longest_stand(frames, 4) < 30


def test_a_hero_goes_round_a_box_and_back_to_its_lane(device):
    obstacle, star = box((6, 2.2, 2), (0, -20, KERB)), hero([(-150, KERB), (160, KERB)], ((120, KERB), 32))
    frames, report, _ = shoot(device, world([AVENUE], 16, 33, 10, 0, 20), obstacles=(obstacle,), heroes=(star,))
    assert not len(touches(frames, 10, obstacle))
    assert misses(frames, 10, report.cast[0].agent, star) < 0.5


def test_routes_avoid_a_blocked_road(device):
    obstacle = box((14, 2, 2), (0, 60, 0))
    frames, *_ = shoot(device, world(GRID, 36, seconds=240, fps=1), obstacles=(obstacle,))
    assert not len(touches(frames, 1, obstacle))
    assert not any(((abs(rows["x"] - 60) < 5) & (abs(rows["y"]) < 45)).any() for rows in frames[30:])
    assert longest_stand(frames, 1) < 100


def test_a_few_queue_for_a_box_that_blocks_their_way_in(device):
    obstacle = box((4, 2, 2), (0, -60, -1.6))
    frames, *_ = shoot(device, world(crossroads(150), 20, seconds=120, fps=1), obstacles=(obstacle,))
    queue = frames[-1][(frames[-1]["x"] < -60) & (frames[-1]["y"] < 0)]
    assert len(queue) == 5
    assert 0.3 < -62 - (queue["x"] + queue["length"] / 2).max() < 3


@pytest.mark.parametrize("leaves", [50, 500])
def test_buses_keep_off_a_box_in_their_bay(device, leaves):
    scene = world(read_preset("bus-bay").streets, 8, seconds=100, fps=4, kinds=(CAR, replace(BUILT_IN[2], share=70)))
    rows = np.concatenate(simulate(device, scene))
    x, y, _ = places(rows[(rows["cell"] == 0) & (rows["speed"] == 0)])[0]
    obstacle = box((3, 1, 2), (0, x, y, 9), (1, x, y, 0), (leaves, x, y, 0), (leaves + 1, x, y, 9))
    frames, *_ = shoot(device, scene, obstacles=(obstacle,))
    assert_sound(frames, 4)
    assert not len(touches(frames, 4, obstacle))
    assert longest_stand(frames, 4) < 60


def test_a_box_overhead_or_under_a_bridge_is_no_obstacle(device):
    scene = world([road((-200, 0, 7), (200, 0, 7))], 12)
    obstacles = (box((4, 20, 4), (0, 0, 0, 0)), box((4, 20, 1), (0, 50, 0, 11.5)), box((9, 9, 0), (0, -50, 0, 7.02)))
    assert digest(shoot(device, scene, obstacles=obstacles)[0]) == digest(simulate(device, scene))


def test_nobody_comes_or_goes_at_a_dead_end_while_the_camera_sees_it(device):
    pan = np.interp(np.arange(3000) / 10, (0, 60, 80, 140, 160), (-150, -150, 90, 90, -150))
    view = camera([(0, -60, 60)] * len(pan), [(x, 50, 0) for x in pan], 0.25)
    scene = world(CUL_DE_SAC, 30, seconds=300, fps=2)

    def at_the_end(frames):
        return [(n / 2, row) for n, row in births_and_deaths(frames) if np.hypot(row["x"] - 90, row["y"] - 60) < 20]

    assert any(in_view(view, *event) for event in at_the_end(simulate(device, scene)))
    frames, report, _ = shoot(device, scene, view=view)
    assert report.heeds_view
    assert not any(in_view(view, *event) for event in at_the_end(frames))
    assert {np.sign(np.sin(row["yaw"])) for time, row in at_the_end(frames) if time > 160} == {-1, 1}
    assert longest_stand(frames, 2) < 90


def test_nobody_is_stranded_when_the_camera_sees_a_whole_map(device, shared):
    scene = world(import_map(shared / "maps" / "bautzen_interchange.osm").streets, 85, 600, 0.5, warm_up=30)
    frames, *_ = shoot(device, scene, view=camera([(0, -3000, 3000)], [(0, 0, 0)], 1.5))
    assert longest_stand(frames, 0.5) < 150


@pytest.mark.parametrize(("name", "count"), [("bautzen_interchange", 85), ("leeds_lefthand", 140)])
def test_all_are_there_from_the_first_frame_though_the_camera_sees_dead_ends(device, shared, name, count):
    scene = world(import_map(shared / "maps" / f"{name}.osm").streets, count, 1, 1)
    frames, report, _ = shoot(device, scene, view=camera([(0, -3000, 3000)], [(0, 0, 0)], 1.5))
    assert report.heeds_view and len(frames[0]) == count


def test_a_circuit_keeps_its_traffic_when_its_only_way_out_is_in_view(device):
    roads = [road(*circle(120)), road((120, 0), (30, 0))]
    frames, *_ = shoot(device, world(roads, 20, seconds=90, fps=1), view=camera([(0, -50, 60)], [(30, 0, 0)]))
    assert len(frames[0]) > 15
    assert not list(births_and_deaths(frames))
    assert longest_stand(frames, 1) < 45


def test_a_map_with_only_edges_does_not_heed_the_view(device):
    scene = world(crossroads(), 12)
    frames, report, _ = shoot(device, scene, view=camera([(0, -200, 200)], [(0, 0, 0)], 2))
    assert not report.heeds_view
    assert digest(frames) == digest(simulate(device, scene))


@pytest.mark.long
def test_nothing_pops_in_a_flight_over_a_real_map(device, shared):
    streets = import_map(shared / "maps" / "leeds_lefthand.osm").streets
    turn = np.linspace(0, 2 * np.pi, 2400)
    ring = np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
    view, scene = camera(200 * ring + (0, 0, 90), 60 * ring), world(streets, 100, seconds=240, fps=2, warm_up=20)
    edge = shapely.multipoints([point[:2] for own in streets.roads for point in own.points]).convex_hull.exterior
    doors = shapely.union_all([shapely.Polygon(own.footprint).buffer(0.5) for own in streets.buildings])

    def pops(frames):
        events = [(shapely.Point(row["x"], row["y"]), n, row) for n, row in births_and_deaths(frames)]
        assert len(events) > 100
        return sum(
            edge.distance(at) > 40 and not doors.contains(at) and in_view(view, n / 2, row) for at, n, row in events
        )

    assert pops(simulate(device, scene)) > 5
    frames, _, audit = shoot(device, scene, lambda folder: outside_audit(folder, 2), view=view)
    assert pops(frames) == 0
    assert not audit["first_cases"]
    assert audit["mean_present"] > 90


def everything(seconds):
    streets = signalled([*GRID, road((0, 60), (0, 10))])
    tracks = {
        "closures": {"y-60": keyed(seconds, (0, 0), (4, 1), (14, 0))},
        "holds": {streets.rules[0].id: keyed(seconds, (0, 0), (6, 2))},
    }
    scene = world(streets, keyed(seconds, (0, 30), (8, 40)), seconds, 5, 3, 10, **tracks)
    star = hero([(-140, -62), (140, -62)], ((-100, -61.625), 6, 9), ((0, -61.625), 28))
    obstacles = (box((2, 2, 2), (0, 100, 40), (10, 100, 58)),)
    return replace(scene, heroes=(star,), obstacles=obstacles, view=camera([(0, -50, 60)], [(0, 10, 0)]))


def test_a_directed_bake_is_extended_with_the_same_bytes(device, tmp_path):
    made, begun = {}, []
    for name, seconds in (("a/short", 16), ("a/long", 32), ("b/long", 32)):
        (folder := tmp_path / name).mkdir(parents=True)
        begun.append(progress := [])
        stored = bake(device, everything(seconds), folder, progress.append, 1000).populations[0]
        extras = [path.read_bytes() for path in sorted(folder.glob(f"{stored.folder}.*")) if path.suffix != ".npz"]
        made[name] = digest(frames_in(folder / stored.folder)), extras
    assert [own[0] for own in begun] == [0, 79, 0]
    assert made["a/long"] == made["b/long"]


@pytest.mark.long
def test_every_device_directs_alike(device, any_device):
    assert digest(simulate(any_device, everything(32))) == digest(simulate(device, everything(32)))
