from dataclasses import replace

import numpy as np
import pytest
import shapely

from shots import is_in_picture, view_of
from support import (
    assert_apart,
    assert_sound,
    ball,
    circle,
    crossroads,
    digest,
    frames_in,
    outside_audit,
    places,
    road,
    simulate,
    simulate_all,
    with_people,
    world,
    wrapped,
)
from throng.engine.bake import bake
from throng.engine.cache.frames import read_frame, read_props, write_frame
from throng.engine.cache.manifest import verify
from throng.engine.cache.removal import remove_bake
from throng.engine.compute.devices import installed, open_device
from throng.engine.crowds import settings as crowds
from throng.engine.directing.settings import Obstacle
from throng.engine.errors import ThrongError
from throng.engine.looping.census import read_census
from throng.engine.looping.repeating import repeating
from throng.engine.particles.settings import Settings as Cluster
from throng.engine.particles.settings import Space, particle_populations
from throng.engine.roads.network import compiled
from throng.engine.streets import SIGNAL, Marker, Streets
from throng.engine.world import Population, World
from traffic_shots import box, camera, hero, in_view, keyed, shoot, touches

FPS = 8
SIGNALLED = Streets(tuple(crossroads(90)), markers=(Marker(SIGNAL, (0.0, 0.0, 0.0)),))
TOWN = replace(with_people(world(SIGNALLED, 14, 10.5, FPS, warm_up=20), 30, reach=50), loop=True)


def patch(role, west, south, east, north):
    corners = [(west, south), (east, south), (east, north), (west, south), (east, north), (west, north)]
    return crowds.Place(role, role, [float(own) for x, y in corners for own in (x, y, 0)])


def square(*more, seconds=6, **settings):
    ground = (patch(crowds.WALKABLE, -15, -6, 15, 6), *more)
    people = crowds.Settings(50, places=ground, pavements=False, **settings).as_dict()
    return World(Streets(), (Population("People", "crowds", people),), seconds, FPS, warm_up=20, loop=True)


GATES = [patch(crowds.SOURCE, x - 1, -5, x + 1, 5) for x in (-12, 12)]
GATES += [patch(crowds.GOAL, x - 0.5, -6, x + 0.5, 6) for x in (-14.4, 14.4)]


def cloud(**settings):
    cluster = Cluster(ball(1.0), random_speed=1.0, **settings)
    return World(Streets(), particle_populations([cluster], Space()), 4, 24, loop=True)


def successors(frames, fps=FPS):
    """For each frame round the loop: its rows that go on, the rows that they become, those that end, and those that
    begin. They are matched as an eye would, by where their velocities lead, and not by id."""
    for rows, then in zip(frames, [*frames[1:], frames[0]], strict=True):
        led = places(rows) + np.column_stack([rows[f"v{axis}"] for axis in "xyz"]) / fps
        ones, others = np.nonzero(np.linalg.norm(led[:, None] - places(then), axis=2) < 1e-3)
        yield rows[ones], then[others], np.delete(rows, ones), np.delete(then, others)


def assert_ids_hold(frames):
    for rows in frames:
        assert len(np.unique(rows["agent"])) == len(rows)
    steps = list(successors(frames))
    for (rows, then, ended, _), following in zip(steps, [*frames[1:], frames[0]], strict=True):
        assert np.array_equal(rows["trip"], then["trip"]) and np.array_equal(rows["tint"], then["tint"])
        given_up = np.concatenate([rows["agent"][rows["agent"] != then["agent"]], ended["agent"]])
        assert not np.isin(given_up, following["agent"]).any()
    assert np.array_equal(steps[-1][0]["agent"], steps[-1][1]["agent"])


def assert_people_apart(frames):
    for rows in frames:
        gaps = np.linalg.norm(places(rows)[:, None] - places(rows), axis=2) + 9 * np.eye(len(rows))
        assert (gaps > rows["radius"][:, None] + rows["radius"] - 0.06).all()


def assert_walking(frames):
    for rows, then, *_ in successors(frames):
        assert (np.linalg.norm(places(then) - places(rows), axis=1) * FPS < 2.6).all()
        assert np.allclose(rows["swing"] + rows["swing_rate"] / FPS, then["swing"], atol=1e-4)
        assert (np.abs(then["swing"] - rows["swing"]) * FPS < 3).all()
        assert (np.abs(wrapped(rows["yaw"] + rows["yaw_rate"] / FPS - then["yaw"])) < 1e-4).all()
    assert np.concatenate(frames)["swing"].std() > 0.1


@pytest.fixture(scope="module")
def town(device, tmp_path_factory):
    folder, told = tmp_path_factory.mktemp("loop"), []
    bake(device, TOWN, folder, told.append)
    return folder, frames_in(folder / "crowds-1"), frames_in(folder / "traffic-1"), told


def test_a_short_loop_is_as_busy_as_an_ordinary_bake(town):
    folder, people, vehicles, _ = town
    assert len(people) == len(vehicles) == TOWN.frame_count
    assert 27 <= min(map(len, people)) == max(map(len, people)) <= 32
    assert 12 <= np.mean(list(map(len, vehicles))) <= 16 and len(vehicles[0]) >= 11
    assert read_census(folder / "traffic-1").mean == pytest.approx(np.mean(list(map(len, vehicles))), abs=0.1)


def test_nothing_touches(town):
    _, people, vehicles, _ = town
    for rows in vehicles:
        assert_sound([rows], FPS)
    assert_apart(people, vehicles)
    assert_people_apart(people)


def test_vehicles_come_and_go_only_at_the_edge_and_wheels_roll_on(town):
    for rows, then, ended, begun in successors(town[2]):
        assert (np.abs(places(np.concatenate([ended, begun]))).max(axis=1) > 75).all()
        assert np.allclose(rows["wheel"] + rows["wheel_rate"] / FPS, then["wheel"], atol=1e-2)
    assert_ids_hold(town[2])
    assert max(np.bincount(town[2][0]["trip"])) > 1


def test_people_on_errands_never_come_or_go(town):
    assert not any(len(ended) + len(begun) for *_, ended, begun in successors(town[1]))
    assert_ids_hold(town[1])
    assert_walking(town[1])


def test_the_auditor_passes_it_played_twice(town, shared, tmp_path):
    for number, rows in enumerate(town[2] * 2, 1):
        write_frame(tmp_path, number, rows)
    report = outside_audit(tmp_path, FPS)
    assert report["first_cases"] == {} and report["mean_kmh"] > 10


def passings_on_green(frames, lamps):
    """How many pass a stop line. None may while its lamp is red."""
    reds, crossed = lamps[lamps["kind"] == 0], 0
    for number, (rows, then, *_) in enumerate(successors(frames)):
        for lamp in reds:
            ahead = np.exp(-1j * lamp["yaw"])
            before, after = (
                (own["x"] + 1j * own["y"] + own["length"] / 2 * np.exp(1j * own["yaw"]) - lamp["x"] - 1j * lamp["y"])
                * ahead
                + 3  # The head hangs this far past the line.
                for own in (rows, then)
            )
            if ((before.real < 0) & (after.real >= 0) & (np.abs(before.imag) < 1)).any():
                crossed += 1
                assert (number / FPS - lamp["start"]) % lamp["period"] >= lamp["lasts"]
    return crossed


def test_lamps_fit_the_loop_and_nobody_runs_a_red(town):
    lamps = read_props(town[0] / "traffic-1")
    assert np.allclose(lamps["period"], TOWN.seconds) and passings_on_green(town[2], lamps) >= 3


@pytest.mark.long
def test_keyed_signals_change_in_step_across_the_seam(device):
    (name,) = (own.ids[0] for own in compiled(SIGNALLED).junctions if own.control.plan)
    scene = world(SIGNALLED, 10, 30, FPS, warm_up=20, holds={name: keyed(30, (0, 1), (15, 2))})
    frames, _, lamps = shoot(device, scene, read_props, loop=True)
    first, last = ((time - lamps["start"]) % lamps["period"] < lamps["lasts"] for time in (0.5, 29.9))
    assert sorted(lamps["kind"][first]) == [0, 0, 1, 1] and sorted(lamps["kind"][last]) == [0, 0, 2, 2]
    assert set(lamps["yaw"][first & (lamps["kind"] == 1)]) == set(lamps["yaw"][last & (lamps["kind"] == 2)])
    assert passings_on_green(frames, lamps) >= 4


@pytest.mark.long
def test_a_hero_meets_its_marks_and_every_lap_heeds_an_obstacle(device):
    avenue = [road((-120, 0), (120, 0), forward=2, backward=2)]
    star = hero([(-80, -4.875), (80, -4.875)], ((-40, -4.875), 5), ((0, -4.875), 11, 12))
    crate = box((4, 2, 2), (0, 0, 14), (4, 0, 4.875), (8, 0, 4.875), (12, 0, 14), (14, 0, 14))
    scene = replace(world(avenue, 8, 14, FPS, warm_up=10), loop=True)
    frames, report, _ = shoot(device, scene, heroes=(star,), obstacles=(crate,))
    for mark in star.marks:
        rows = frames[round(mark.at * FPS)]
        assert np.linalg.norm(places(rows[rows["trip"] == report.cast[0].agent]) - mark.place, axis=1).min() < 0.5
    assert all(own.is_met for own in report.outcomes) and not len(touches(frames, FPS, crate))
    assert np.mean(list(map(len, frames))) > 6.5
    with pytest.raises(ThrongError, match="a hero would run into itself"):
        shoot(device, replace(scene, seconds=1), heroes=(star,))


def comings_and_goings(frames, agent):
    rows = np.concatenate([own for step in successors(frames) for own in step[2:]])
    return rows[rows["trip"] == agent]


def gap_at(frames, agent, seconds, place):
    rows = frames[round(seconds * FPS)]
    return np.linalg.norm(places(rows[rows["trip"] == agent])[:, :2] - place[:2], axis=1).min()


@pytest.mark.long
@pytest.mark.parametrize("warm_up", [0, 30])
def test_heroes_drive_in_from_the_edge_in_time_for_the_first_frame(device, warm_up):
    stars = (hero([(-40, -2), (80, -2)], ((0, -1.625), 5)), hero([(-70, -2), (80, -2)], ((-70, -1.625), 0, 1)))
    scene = replace(world([road((-200, 0), (200, 0))], 10, 12, FPS, warm_up=warm_up), loop=True)
    frames, report, _ = shoot(device, scene, heroes=stars)
    assert [own.is_met for own in report.outcomes] == [True, True]
    for star, cast in zip(stars, report.cast, strict=True):
        assert sorted(comings_and_goings(frames, cast.agent)["x"]) == pytest.approx([-197, 197], abs=3)
        assert gap_at(frames, cast.agent, 0, star.route) < 0.5
        assert gap_at(frames, cast.agent, star.marks[0].at, star.marks[0].place) < 0.5


@pytest.mark.long
@pytest.mark.parametrize("way", [1, 1j])
def test_signals_turn_green_for_a_hero_in_every_lap(device, way):
    start, mark = ((own.real, own.imag) for own in (way * (-50 - 1.625j), way * (30 - 1.625j)))
    scene = replace(world(SIGNALLED, 8, 30, FPS, warm_up=10), loop=True)
    frames, report, lamps = shoot(device, scene, read_props, heroes=(hero([start, mark], (mark, 8)),))
    assert gap_at(frames, report.cast[0].agent, 8, mark) < 0.5
    assert passings_on_green(frames, lamps) >= 4
    lit = (np.arange(30)[:, None] - lamps["start"]) % lamps["period"] < lamps["lasts"]
    assert len(set(lamps["yaw"][lit.any(axis=0) & (lamps["kind"] == 2)])) == 4  # Every arm has its green.


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
def test_a_walking_hero_comes_and_goes_out_of_view_or_at_the_rim(device, seed):
    def still(time):
        return (0, -14, 10), (0, 0, 0)

    star = replace(hero([(-4, 0), (6, 2)], ((0, 1), 3.5)), system="crowds")
    frames, report, _ = shoot(device, square(*GATES), seed=seed, heroes=(star,), view=view_of(still, 6))
    agent = report.cast[0].agent
    ends = places(comings_and_goings(frames, agent))
    assert len(ends) == 2 and not any(is_in_picture(still, 0, own) and abs(own[1]) < 5.25 for own in ends)
    assert max(gap_at(frames, agent, 0, star.route), gap_at(frames, agent, 3.5, (0, 1))) < 0.5
    assert_people_apart(frames)


@pytest.mark.long
def test_nobody_pops_before_a_camera_that_moves_in_every_lap(device):
    pan = np.interp(np.arange(202) / 10, (0, 4, 8, 14, 18), (-150, -150, 90, 90, -150))
    view = camera([(0, -60, 60)] * len(pan), [(x, 50, 0) for x in pan], 0.25)
    scene = replace(world([*crossroads(200), road((90, 0), (90, 60))], 40, 20, FPS, warm_up=10), loop=True)

    def pops(frames):
        events = enumerate(np.concatenate(step[2:]) for step in successors(frames))
        return sum(
            in_view(view, n / FPS, row)
            for n, rows in events
            for row in rows
            if np.hypot(row["x"] - 90, row["y"] - 60) < 20
        )

    assert pops(simulate(device, scene)) and not pops(simulate(device, replace(scene, view=view)))


@pytest.mark.parametrize("seconds", [2.5, 250 / 24, 45, 100, 600])
def test_cycles_fit_any_loop(seconds):
    (junction,) = (own for own in compiled(repeating(TOWN, seconds, 1).streets).junctions if own.control.plan)
    plan = junction.control.plan
    assert seconds / plan.cycle == pytest.approx(max(1, round(seconds / 60))) and min(plan.greens) > 0.5
    assert seconds < 45 or (plan.amber, plan.all_red) == (3, 2)


def test_progress_rises_to_the_end_and_the_bake_is_whole(town):
    folder, *_, told = town
    assert told == sorted(told) and told[-1] == TOWN.frame_count and len(set(told)) > 30
    assert verify(folder).frames == TOWN.frame_count and not list(folder.rglob("*.part"))


@pytest.mark.long
def test_every_device_gives_the_same_loop(town):
    again = simulate_all(open_device(max(installed())), TOWN)
    assert list(map(digest, again)) == list(map(digest, town[1:3]))


def test_a_crowd_that_comes_and_goes_loops(device):
    frames = simulate(device, square(*GATES))
    assert 44 <= np.mean(list(map(len, frames))) <= 53
    for *_, ended, begun in successors(frames):
        assert (np.abs(ended["x"]) > 13).all() and (np.abs(begun["x"]) > 10).all()
    assert_ids_hold(frames)
    assert_people_apart(frames)
    assert_walking(frames)


def test_people_keep_out_of_walls_and_obstacles(device):
    crate = Obstacle("Crate", (1.5, 0, 0, 0, 1.5, 0, 0, 0, 1, 6.0, 0, 1))
    wall = patch(crowds.OBSTACLE, -6, -2, -2, 2)
    wall = replace(wall, triangles=[1.0 if i % 3 == 2 else own for i, own in enumerate(wall.triangles)])
    rows = np.concatenate(simulate(device, replace(square(wall), obstacles=(crate,))))
    floor = shapely.box(-15, -6, 15, 6) - shapely.box(-6, -2, -2, 2) - shapely.box(4.5, -1.5, 7.5, 1.5)
    assert len(rows) > 44 * 6 * FPS and shapely.contains_xy(floor, rows["x"], rows["y"]).all()


def test_short_lived_particles_are_wrapped_whole(device):
    frames = simulate(device, cloud(rate=100.0, lifetime=1.5))
    assert all(145 <= len(rows) <= 155 and np.ptp(rows["size"]) == 0 for rows in frames)
    for rows, then, _, begun in successors(frames, 24):
        assert np.array_equal(rows["agent"], then["agent"]) and len(rows) > 140
        assert (np.linalg.norm(places(begun), axis=1) < 1.1).all()


def test_lasting_particles_shrink_away_and_grow_again(device):
    frames = simulate(device, cloud(count=200))
    full = frames[60]["size"].max()
    assert min((rows["size"] > full / 2).sum() for rows in frames) > 160 and len(frames[60]) == 200
    for rows, then, ended, begun in successors(frames, 24):
        assert np.array_equal(rows["agent"], then["agent"]) and len(np.unique(rows["agent"])) == len(rows)
        assert (np.concatenate([ended, begun])["size"] < full / 10).all()


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        (replace(TOWN, populations=(Population("Ants", "colonies", {}),)), '"Ants" can\'t loop'),
        (square(*GATES, once=True), "Turn Leave Once off"),
        (square(seconds=0.5), "at least 1 s"),
        (replace(TOWN, seconds=2), "signals at .* need a loop of at least 2.5 s"),
        (replace(world([road(*circle(40), backward=0)], 5, 5, 2), loop=True), 'No trip of "Traffic" fits'),
        (replace(world(crossroads(), 5, 1e7, 0.01), loop=True), "fewer agents or a shorter loop"),
    ],
)
def test_a_loop_that_cannot_be_made_says_why_and_leaves_nothing(device, tmp_path, scene, message):
    with pytest.raises(ThrongError, match=message):
        bake(device, scene, tmp_path)
    assert not list(tmp_path.iterdir())


def test_stopping_and_deleting_leave_nothing(device, tmp_path):
    def stop(frames):
        if frames > 50:
            assert list(tmp_path.rglob("*.part"))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bake(device, cloud(count=20), tmp_path, stop, checkpoint_every=0)
    assert not list(tmp_path.iterdir())
    bake(device, cloud(count=20), tmp_path)
    assert len(read_frame(tmp_path / "particles-1", 96)) == 20
    remove_bake(tmp_path)
    assert not list(tmp_path.iterdir())
