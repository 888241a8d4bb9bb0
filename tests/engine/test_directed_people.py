"""People under direction: the camera's view, moving boxes, heroes and a keyframed count."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from shots import births_and_deaths, box, gaps_to, is_in_picture, place, top_speed, view_of
from support import assert_apart, crossroads, digest, frames_in, places, road, simulate, trails, with_people, world
from throng.engine.bake import bake
from throng.engine.cache.folders import new_bake_folder
from throng.engine.compute.device import Device
from throng.engine.compute.devices import installed
from throng.engine.crowds.settings import GOAL, JOG, OBSTACLE, SOURCE, TREAD, WALKABLE
from throng.engine.directing.report import read_report
from throng.engine.directing.settings import Hero, Mark, Obstacle
from throng.engine.errors import ThrongError
from throng.engine.streets import Building, JunctionRule, Streets
from throng.engine.world import World

SQUARE = place(WALKABLE, (0, 0, 80, 50)), place(SOURCE, (25, 22, 29, 28)), place(GOAL, (50, 22, 53, 28))
HALL = place(WALKABLE, (0, 0, 30, 10)), place(SOURCE, (0, 0, 6, 10)), place(GOAL, (29, 0, 30, 10))
RAMP = place(TREAD, *((x / 2, 4, x / 2 + 0.5, 7) for x in range(60, 100)), z=lambda x: (x - 30) / 5)
TWO_WAYS = HALL[0], place(GOAL, (0, 0, 1, 10)), HALL[2]
CAMERAS = {
    "still": lambda time: ((40, -5, 14), (40, 22, 0)),
    "panning": lambda time: ((40, -5, 14), (40 + 25 * np.sin(time / 5), 22, 0)),
    "circling": lambda time: ((40 + 20 * np.cos(time / 3), 25 + 20 * np.sin(time / 3), 2), (40, 25, 1)),
    "cutting": lambda time: ((40, 5, 8), (27 if time % 7 < 4 else 52, 25, 0)),
    "from afar": lambda time: ((40, -70, 100), (40, 22, 0)),
}
ANN = Hero(
    "Ann",
    "crowds",
    (2, 2, 0, 12, 8, 0, 20, 2, 0, 28, 8, 0),
    (Mark("Pass", (7, 5, 0), 5), Mark("Wait", (16, 5, 0), 12, 16), Mark("Run", (24, 5, 0), 21)),
)


def floor(count, *own, seconds=40, fps=10, seed=0, once=False, **direction):
    return with_people(World(Streets(), (), seconds, fps, seed, **direction), count, places=own, once=once)


def baked(device, scene, folder):
    bake(device, scene, folder)
    return frames_in(folder / "crowds-1"), read_report(folder / "crowds-1")


def pops(frames, fps, camera, is_sheltered):
    events = births_and_deaths(frames)
    assert len(events) > 20
    return [point for number, point in events if is_in_picture(camera, number / fps, point) and not is_sheltered(point)]


def on_the_rim(point):
    return min(point[0], point[1], 80 - point[0], 50 - point[1]) < 1.1


def trail_of(frames, cast):
    return np.concatenate([rows[rows["agent"] == cast.agent] for rows in frames])


@pytest.mark.long
@pytest.mark.parametrize("name", CAMERAS)
def test_nobody_pops_in_a_moving_camera_and_the_crowd_keeps_its_number_and_its_way(device, tmp_path, name):
    scene = floor(80, *SQUARE, seconds=75, fps=8, warm_up=20, view=view_of(CAMERAS[name], 75))
    frames, report = baked(device, scene, tmp_path)
    assert pops(frames, 8, CAMERAS[name], on_the_rim) == []
    assert pops(simulate(device, replace(scene, view=(), seconds=20)), 8, CAMERAS[name], on_the_rim)
    assert report.heeds_view
    assert np.mean(list(map(len, frames))) > 77
    assert top_speed(frames, 8) < 1.8
    whole = [own for own in trails(frames) if not np.isin(own["agent"][0], [*frames[0]["agent"], *frames[-1]["agent"]])]
    assert len(whole) > 10
    for own in whole:
        line = shapely.linestrings(places(own)[:, :2])
        assert max(line.distance(shapely.box(25, 22, 29, 28)), line.distance(shapely.box(50, 22, 53, 28))) < 0.8


def test_a_crowd_that_leaves_once_walks_on_from_a_goal_in_view(device):
    frames = simulate(device, floor(40, *SQUARE, seconds=60, once=True, view=view_of(CAMERAS["panning"], 60)))
    assert pops(frames, 10, CAMERAS["panning"], on_the_rim) == []
    assert (len(frames[0]), len(frames[-1])) == (40, 0)


def test_on_a_street_they_use_a_door_a_loose_end_and_the_limit_of_their_reach(device):
    house = Building(((-26, 5.6, 0), (-14, 5.6, 0), (-14, 15, 0), (-26, 15, 0)))
    scene = World(Streets((road((-200, 0), (30, 0)),), buildings=(house,)), (), 90, 4, view=(0, 0, 0, 1) * 4)
    own = place(SOURCE, (-10, 3, -6, 6), (-36, -6, -32, -3)), place(GOAL, (12, 3, 14, 6), (12, -6, 14, -3))
    frames = simulate(device, with_people(scene, 40, places=own, reach=50))
    points = np.array([point for _, point in births_and_deaths(frames)])
    used = [np.hypot(points[:, 0] + 20, points[:, 1] - 5.6) < 2.4, points[:, 0] > 28.8, points[:, 0] < -49.5]
    assert np.sum(used, axis=1).min() > 5
    assert np.any(used, axis=0).all()


def test_they_come_and_go_unseen_from_a_passage_above_other_ground(device):
    own = (HALL[0], RAMP, place(SOURCE, (44, 4, 47, 7), z=lambda x: 3.0), place(GOAL, (14, 4, 15, 6)))
    frames = simulate(device, floor(20, *own, seconds=100, fps=4, view=(0, 0, 0, 1) * 4))
    x, y, z = np.array([point for _, point in births_and_deaths(frames)]).T
    assert len(x) > 20
    assert (np.min([x, y, 30 - x, 10 - y], axis=0) < 1.1).all()
    assert z.max() < 0.3
    assert sum(own["z"][0] < 0.3 and own["z"].max() > 2.5 for own in trails(frames)) > 10


def test_with_no_way_out_people_stay_until_the_camera_turns_away(device):
    walls = place(OBSTACLE, (20, 15, 60, 16), (20, 34, 60, 35), (20, 15, 21, 35), (59, 15, 60, 35))

    def camera(time):
        return CAMERAS["from afar"](time) if time < 40 else ((40, -70, 2), (40, -90, 2))

    frames = simulate(device, floor(30, *SQUARE, walls, seconds=60, once=True, view=view_of(camera, 60)))
    assert (len(frames[399]), len(frames[-1])) == (30, 0)


@pytest.mark.parametrize(
    ("own", "heeds"),
    [
        (TWO_WAYS, False),
        ((HALL[0], place(SOURCE, (0, 0, 0.6, 10)), place(GOAL, (29.5, 0, 30, 10))), False),
        ((HALL[0], place(SOURCE, (0, 0, 0.6, 10)), place(GOAL, (20, 4, 21, 5))), True),
        ((*HALL[:2], place(GOAL, (29.5, 0, 30, 10))), True),
    ],
)
def test_only_a_scene_with_places_in_the_open_heeds_the_view(device, tmp_path, own, heeds):
    frames, report = baked(device, scene := floor(20, *own, seconds=25, fps=2), tmp_path)
    assert report.heeds_view == heeds
    assert (digest(frames) != digest(simulate(device, replace(scene, view=(0, 0, 0, 1) * 4)))) == heeds


@pytest.mark.parametrize("own", [SQUARE, SQUARE[:1]], ids=["with a source", "with none"])
def test_a_keyframed_count_is_followed_without_popping(device, tmp_path, own):
    counts, camera = [0] * 20 + [20] * 80 + [120] * 200 + [10], CAMERAS["panning"]
    frames, report = baked(device, floor(counts, *own, seconds=70, view=view_of(camera, 70)), tmp_path)
    assert pops(frames, 10, camera, on_the_rim) == []
    assert [len(frames[number]) for number in (19, 95, 295, -1)] == pytest.approx([0, 20, 120, 10], rel=0.1)
    assert report.heeds_view


BOXES = {
    "a parked lorry": ((1.25, 4, 1.5), lambda time: (15, 4.5, 1.5, 0)),
    "a car that comes at them": ((2.2, 0.9, 0.75), lambda time: (60 - 8 * (time % 10), 5, 0.75, 0)),
    "a car from behind": ((2.2, 0.9, 0.75), lambda time: (12 * (time % 8) - 50, 3, 0.75, 0)),
    "a car that cuts across": ((2.2, 0.9, 0.75), lambda time: (15, 10 * (time % 7) - 30, 0.75, np.pi / 2)),
    "a turning bar": ((3, 0.1, 1), lambda time: (15, 5, 1, 0.4 * time)),
    "a slow float": ((1.5, 3, 1), lambda time: (28 - 0.5 * time, 5, 1, 0)),
    "one that appears": ((2, 2, 1), lambda time: (15, 5, 1, 0.5) if 10 < time < 25 else None),
}


@pytest.mark.long
@pytest.mark.parametrize("name", BOXES)
def test_people_keep_clear_of_a_box_and_get_past_it(device, name):
    scene = floor(60, *HALL, fps=20, obstacles=(box(*BOXES[name], 40),))
    frames = simulate(device, scene)
    assert gaps_to(frames, 20, *BOXES[name]).min() > 0
    assert gaps_to(simulate(device, replace(scene, obstacles=())), 20, *BOXES[name]).min() < -0.2
    assert top_speed(frames, 20) < JOG + 0.05
    rows = np.concatenate(frames)
    assert shapely.contains_xy(shapely.box(0.1, 0.1, 29.9, 9.9), rows["x"], rows["y"]).all()
    assert len(trails(frames)) > 125


@pytest.mark.parametrize("seed", range(3))
def test_a_dense_crowd_parts_for_a_car(device, seed):
    car = (2.2, 0.9, 0.75), lambda time: (80 - 5 * time, 5, 0.75, 0)
    frames = simulate(device, floor(300, *TWO_WAYS, seconds=18, seed=seed, obstacles=(box(*car, 18),)))
    assert 0 < gaps_to(frames, 10, *car).min() < 0.5


def test_people_pass_under_a_box_until_it_comes_down(device):
    def load(time):
        return 15, 5, 1 + np.clip(22 - time, 0, 4), 0

    frames = simulate(device, floor(60, *HALL, obstacles=(box((2, 2, 1), load, 40),)))
    assert gaps_to(frames[:150], 10, (2, 2, 1), load).min() < -1
    assert gaps_to(frames, 10, (2, 2, 1), lambda time: load(time) if time > 20.1 else None).min() > 0


def test_people_pass_under_only_the_high_end_of_a_leaning_beam(device):
    beam = Obstacle("Beam", (0, 5, 2.5, 0.1, 0, 0, 0, -0.05, 0.1, 15, 5, 2.5))
    rows = np.concatenate(simulate(device, floor(60, *HALL, obstacles=(beam,))))
    under = rows["y"][np.abs(rows["x"] - 15) < 0.2]
    assert 4 < under.min() < 5.5


@pytest.mark.parametrize("has_other_way", [True, False])
def test_at_a_closed_gate_people_take_another_way_or_wait_for_it_to_open(device, has_other_way):
    def gate(time):
        return 15, 5, 1 + 3 * np.clip(time - 60, 0, 1), 0

    loop = place(WALKABLE, (4, 10, 7, 25), (4, 22, 26, 25), (23, 10, 26, 25))
    own = (*HALL, *[loop] * has_other_way)
    frames = simulate(device, floor(40, *own, seconds=90, once=True, obstacles=(box((0.1, 5, 1), gate, 90),)))
    assert gaps_to(frames[:600], 10, (0.1, 5, 1), gate).min() > 0
    assert (len(frames[595]) < 20, len(frames[-1])) == (has_other_way, 0)
    if not has_other_way:
        assert frames[580]["x"].min() > 11
        assert np.median(frames[580]["speed"]) < 0.1
        assert (np.linalg.norm(places(frames[580])[:, None] - places(frames[580]), axis=2) + np.eye(40)).min() > 0.3


def test_nobody_waits_for_ever_on_an_errand_under_a_box(device):
    stage = box((9, 4, 1), lambda time: (15, 5, 1, 0), 0)
    frames = simulate(device, floor(12, place(WALKABLE, (0, -3, 30, 13)), seconds=150, fps=2, obstacles=(stage,)))
    assert min(own["walked"][-1] - own["walked"][-100] for own in trails(frames)) > 15


@pytest.mark.parametrize(("count", "seed"), [(0, 0), (100, 0), (100, 1), (150, 2), (150, 3)])
def test_a_hero_meets_its_marks_in_a_crowd(device, tmp_path, count, seed):
    frames, report = baked(device, floor(count, *TWO_WAYS, fps=24, seed=seed, heroes=(ANN,), warm_up=5), tmp_path)
    points = places(trail_of(frames, report.cast[0]))
    assert (len(points), len(frames[0])) == (len(frames), count + 1)
    for mark, outcome in zip(ANN.marks, report.outcomes, strict=True):
        gaps = np.linalg.norm(points - mark.place, axis=1)
        worst = gaps[mark.at * 24 : (mark.until or mark.at) * 24 + 1].max()
        assert worst < 0.5
        assert outcome.metres == pytest.approx(worst, abs=0.02)
        assert mark.until or abs(gaps[: (mark.at + 2) * 24].argmin() - mark.at * 24) <= 2
    nearest = np.linalg.norm(points[:, None] - np.reshape(ANN.route, (-1, 3)), axis=2)[: 30 * 24]
    assert nearest.min(axis=0).max() < (0.8 if count else 0.3)
    assert (np.diff(nearest.argmin(axis=0)) > 0).all()
    assert np.linalg.norm(np.diff(points, axis=0), axis=1).max() * 24 < JOG + 0.01
    assert np.linalg.norm(points[-1] - ANN.route[-3:]) > 3


def test_a_mark_that_is_too_soon_says_by_how_much_and_one_far_off_is_waited_for(device, tmp_path):
    marks = Mark("Soon", (17, 5, 0), 2), Mark("Late", (20, 5, 0), 35)
    hero = Hero("Bo", "crowds", (2, 5, 0, 28, 5, 0), marks)
    frames, report = baked(device, floor(0, *HALL, seconds=50, heroes=(hero,)), tmp_path)
    soon, late = report.outcomes
    assert (soon.metres, soon.late) == pytest.approx((15 - 2 * JOG + 0.9, 15 / JOG - 2 + 0.2), abs=0.25)
    assert late.is_met
    assert frames[350]["speed"] > 0.4
    assert len(frames[-1]) == 0  # It has left by the goal, and is not replaced.


def test_a_hero_goes_round_walls_and_boxes_and_back_along_its_own_route(device, tmp_path):
    marks = Mark("Out", (20, 2, 0), 18), Mark("Back", (20, 2, 0), 30), Mark("Home", (3, 2, 0), until=55)
    hero, crate = Hero("Cy", "crowds", (3, 2, 0, 27, 2, 0, 3, 2, 0), marks), ((1, 2, 1), lambda time: (23, 2, 1, 0))
    own = (*TWO_WAYS, place(OBSTACLE, (12, 0, 12.2, 8)))
    frames, report = baked(device, floor(20, *own, seconds=60, heroes=(hero,), obstacles=(box(*crate, 0),)), tmp_path)
    assert [outcome.is_met for outcome in report.outcomes] == [True] * 3
    assert trail_of(frames, report.cast[0])["x"][180:300].max() > 26.7
    assert gaps_to(frames, 10, *crate).min() > 0


def test_a_hero_climbs_a_passage_past_a_box(device, tmp_path):
    hero, crate = Hero("Eve", "crowds", (20, 2, 0, 48, 5.5, 3.6), (Mark("Up", (45, 6, 3), 25, 30),)), (1, 0.6, 1)
    obstacles = (box(crate, lambda time: (40, 5, 3, 0), 0),)
    frames, report = baked(device, floor(20, *HALL, RAMP, heroes=(hero,), obstacles=obstacles), tmp_path)
    assert places(trail_of(frames, report.cast[0]))[270] == pytest.approx((45, 6, 3), abs=0.2)
    assert gaps_to(frames, 10, crate, lambda time: (40, 5, 3, 0)).min() > 0


@pytest.mark.long
@pytest.mark.parametrize("offset", [0, 20, 40])
def test_a_hero_waits_at_signals_and_still_meets_its_mark(device, tmp_path, offset):
    streets = Streets(tuple(crossroads(120)), rules=(JunctionRule("x y 1", "signals", (), (25, 25), offset=offset),))
    hero = Hero("Di", "crowds", (-25, 4.3, 0, 40, 4.3, 0), (Mark("Shop", (25, 4.3, 0), 120),))
    scene = with_people(replace(world(streets, 0, 121, 3, flow=400, warm_up=20), heroes=(hero,)), 60, reach=50)
    frames, report = baked(device, scene, tmp_path)
    assert_apart(frames, frames_in(tmp_path / "traffic-1"))
    assert np.hypot(*(places(trail_of(frames, report.cast[0]))[120 * 3, :2] - (25, 4.3))) < 0.5


@pytest.mark.parametrize(
    ("hero", "cause", "where"),
    [
        (replace(ANN, route=(2, 2, 0, 40, 2, 0), marks=()), 'Point 2 of the route of "Ann" is not on', (40, 2, 0)),
        (replace(ANN, marks=(Mark("M", (9, -3, 0), 3),)), 'The mark "M" of "Ann" is not on walkable', (9, -3, 0)),
        (replace(ANN, route=(2, 2, 0, 5, 25, 0), marks=()), "Point 2 .* can't be reached on foot", (5, 25, 0)),
        (replace(ANN, route=(2, 2, 0) * 300), "the most is 256", None),
    ],
)
def test_a_bad_route_names_its_cause_and_its_place(device, hero, cause, where):
    with pytest.raises(ThrongError, match=cause) as caught:
        simulate(device, floor(1, *HALL, place(WALKABLE, (0, 20, 10, 30)), heroes=(hero,)))
    assert caught.value.place == where


def everything(seconds):
    def camera(time):
        return (15, -12, 6), (5 + min(time, 8), 5, 0)

    direction = {"heroes": (ANN,), "obstacles": (box(*BOXES["a slow float"], 9),), "view": view_of(camera, seconds)}
    return floor([20] * 30 + [50] * 30 + [30], *HALL, seconds=seconds, fps=3, warm_up=2.03, **direction)


@pytest.mark.long
def test_directed_people_give_the_same_bytes_on_every_device():
    scene = World.from_json(everything(25).to_json())
    devices = (Device(own, name, size) for (name, own), size in zip(installed().items(), (7, 64, 32), strict=False))
    assert len({digest(simulate(device, scene)) for device in devices}) == 1


@pytest.mark.parametrize("same_camera", [True, False])
def test_a_directed_bake_is_extended_with_the_same_bytes_unless_the_camera_differs(device, tmp_path, same_camera):
    short, seen = everything(14) if same_camera else replace(everything(14), view=(0, 0, 0, 1) * 4), []
    bake(device, short, new_bake_folder(tmp_path), checkpoint_every=1000)
    bake(device, everything(25), folder := new_bake_folder(tmp_path), seen.append, 1000)
    assert seen[0] == 41 * same_camera
    frames, report = baked(device, everything(25), new_bake_folder(tmp_path / "unbroken"))
    assert (digest(frames_in(folder / "crowds-1")), read_report(folder / "crowds-1")) == (digest(frames), report)
