"""The ants' five layers, their places, and what a bake of them stores."""

import csv
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import OpenEXR
import pytest
import shapely

from arenas import FORAGERS_ONLY, Trial, after, ant_world, box, disc, during, food, nest
from busy_worlds import YARD, busy_world, moving
from support import digest, frames_in, places, simulate, trails
from throng.engine.bake import bake
from throng.engine.colonies import layout
from throng.engine.colonies.settings import BEHAVIOURS, GROUND, OBSTACLE, PATCH, SCENTS, THREAT, Place
from throng.engine.compute.device import Device
from throng.engine.compute.devices import installed
from throng.engine.errors import ThrongError
from throng.engine.packed_shape import Shape
from throng.engine.shapes import ball_triangles
from throng.engine.tracks import IN_PLACE
from throng.engine.world import World


def wall(start, end):
    """Upright, with no thickness."""
    corners = np.array([(*start, -1), (*end, -1), (*end, 3), (*start, 3)], float)
    return Place(OBSTACLE, Shape.of("Wall", corners[[(0, 1, 2), (0, 2, 3)], :]))


def loads(frames):
    return sum(int((np.diff(own["carrying"]) == -1).sum()) for own in trails(frames))


@pytest.mark.parametrize("channel", SCENTS)
def test_each_scent_has_its_own_half_life_and_spread(device, channel):
    trial = Trial(device, [box(GROUND, -50, -40, 50, 40), nest(-45, 0, 0)], BEHAVIOURS, 0).run(0.8)
    middles, seconds = trial.cell_middles - (0.5 + 0.5j), 4 if channel == "alarm" else 12
    trial.lay(channel, (middles == 0) * 5000.0)
    scent = trial.run(seconds).scent(channel)
    assert scent.sum() == pytest.approx(5000 * 0.5 ** (seconds / SCENTS[channel].half_life), rel=0.02)
    assert np.average(middles.real**2, weights=scent) == pytest.approx(2 * SCENTS[channel].spread * seconds, rel=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_neither_ants_nor_scent_pass_a_thin_wall_at_any_angle(device, seed):
    way = np.exp(1j * np.random.default_rng(seed).uniform(-1, 1))
    ends = [(own.real, own.imag) for own in (70j * way, -70j * way)]
    trial = Trial(
        device, [YARD, wall(*ends), nest(-8, 0, 300), disc(THREAT, -5, 0, 2)], BEHAVIOURS, seed, speed=9.0
    ).run(30)
    beyond = (trial.cell_middles / way).real > 0
    assert (trial.points / way).real.max() < 0
    for channel in ("home", "alarm"):
        assert trial.scent(channel)[~beyond].sum() > 100
        assert not trial.scent(channel)[beyond].any()


@pytest.mark.parametrize("seed", range(4))
def test_frames_stay_on_the_ground_and_out_of_obstacles_and_never_jump(device, seed):
    corners = np.random.default_rng(seed).uniform((-14, -20), (14, 14), (7, 2))
    rocks = [(x, y, x + 4.3, y + 5.6) for x, y in corners]
    scene = [YARD, nest(-24, 0, 120), food(24, 0), *(box(OBSTACLE, *rock) for rock in rocks)]
    frames = simulate(device, ant_world(scene, seconds=60, fps=13, seed=seed))
    rows = np.concatenate(frames)
    free = shapely.box(-30, -20, 30, 20) - shapely.union_all([shapely.box(*rock) for rock in rocks])
    assert shapely.intersects_xy(free, rows["x"], rows["y"]).all()
    assert max(np.linalg.norm(np.diff(places(own), axis=0), axis=1).max() for own in trails(frames)) * 13 < 5.01
    assert (loads(frames) > 20, {len(rows) for rows in frames}) == (True, {120})


def test_they_follow_the_ground_s_height_and_slope_at_their_speed(device):
    ramp = replace(YARD, poses=[1, 0, 0.75, 0, 1, 0, 0, 0, 1, 0, 0, 2])
    rows = simulate(device, ant_world([ramp, nest(0, 0, 99)], (), 2, **FORAGERS_ONLY))[10]
    assert rows["z"] == pytest.approx(2 + 0.75 * rows["x"], abs=1e-3)
    assert np.tan(rows["pitch"]) == pytest.approx(0.75 * np.cos(rows["yaw"]), abs=1e-3)
    assert np.hypot(np.hypot(rows["vx"], rows["vy"]), rows["vz"]) == pytest.approx(5, abs=0.01)


def block(half, high, turn=0.0):
    """Ground with upright sides, in the middle of the yard."""
    rim = half * np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]) * np.exp(1j * turn)
    low, top = (np.column_stack([rim.real, rim.imag, np.full(4, z)]) for z in (0, high))
    quads = np.array([top, *np.stack([low, np.roll(low, -1, 0), np.roll(top, -1, 0), top], axis=1)])
    return Place(GROUND, Shape.of("Block", quads[:, [(0, 1, 2), (0, 2, 3)]].reshape(-1, 3, 3)))


@pytest.mark.parametrize(("half", "high", "turn"), [(6.2, 20, 0), (6, 20, 0.5), (6, 3, 0.8), (20, 12, 0)])
def test_they_climb_a_cliff_on_its_face_at_their_speed_and_bring_food_down(device, half, high, turn):
    frames = simulate(device, ant_world([YARD, block(half, high, turn), nest(-25, 0, 99), food(0, 0)], seconds=50))
    steps = np.concatenate([np.diff(places(own), axis=0) for own in trails(frames)])
    assert np.linalg.norm(steps, axis=1).max() < 0.5 * 1.1
    assert np.quantile(steps[:, 2], (0.01, 0.99)) == pytest.approx((-0.5, 0.5), abs=0.05)
    rows = np.concatenate(frames)
    climbing = rows[(rows["z"] > 0.5) & (rows["z"] < high - 0.5)]
    own = (climbing["x"] + 1j * climbing["y"]) * np.exp(-1j * turn)
    assert np.quantile(abs(np.maximum(abs(own.real), abs(own.imag)) - half), 0.9) < 0.2  # Corners are cut.
    assert (np.median(abs(climbing["pitch"])) > 1, loads(frames) > 40) == (True, True)


@pytest.mark.parametrize("crumbs", [1, 37, 300])
def test_every_crumb_is_granted_once(device, crumbs):
    trial = Trial(device, [YARD, nest(-6, 0, 900), food(4, 0, 4, crumbs)], ["homing"], 0).run(60)
    history = trial.colonies.history()[:, 0]
    assert (history["collected"] + history["carrying"]).max() == history["collected"][-1] == crumbs
    assert not (device.download(trial.colonies.land.cells, np.uint32, trial.colonies.frame.cells) & 1).any()


def test_a_cell_s_word_holds_its_flags_ground_owner_and_quality(device):
    scene = [
        YARD,
        nest(-20, 0, 0),
        nest(20, 0, 0, colony=15),
        food(0, 0, quality=0.2),
        box(PATCH, -5, -5, 5, 5, holds=3.0),
    ]
    trial = Trial(device, scene, BEHAVIOURS, 0)
    cells = device.download(trial.colonies.land.cells, np.uint32, trial.colonies.frame.cells)
    cells = cells[trial.colonies.frame.order.ravel()]
    words = [cells[np.argmin(abs(trial.cell_middles - x))] for x in (-20, 20, 0, 10, 33)]
    fields = [(word & 7, word >> 6 & 7, word >> 9 & 15, word >> 13 & 255) for word in words]
    assert fields == [(2, 0, 1, 0), (2, 0, 2, 0), (1, 1, 0, 51), (0, 0, 0, 0), (4, 0, 0, 0)]


def test_tallies_are_the_counts_of_the_ants(device):
    scene = [YARD, nest(-10, 0, 301, colony=4), nest(10, 0, 290, colony=2), nest(0, 12, 7, colony=4), food(0, -9)]
    trial = Trial(device, scene, BEHAVIOURS, 0, replacement=0.0).run(25)
    jobs, alive = np.digitize(trial.traits["role"], np.float32(layout.JOB_BOUNDS[1:-1])), ~trial.doing("dead")
    for colony, tally in enumerate(trial.colonies.history()[-1]):
        own = alive & (trial.minds["colony"] == colony)
        assert [tally[job] for job in layout.JOBS] == np.bincount(jobs[own]).tolist()
        assert (tally["size"], tally["carrying"]) == (own.sum(), (own & trial.doing("carrying", "loaded")).sum())
    assert not alive.all()


def test_a_colony_follows_only_its_own_trail(device):
    trial = Trial(device, [YARD, nest(0, 0, 150), nest(0, 1, 150, colony=2)], (), 0, marking=0.0, **FORAGERS_ONLY).run(
        0.1
    )
    trial.lay("food", 50 * np.exp(-(trial.cell_middles.imag**2) / 8))
    near = abs(trial.run(4).points.imag) < 3
    assert near[:150].mean() > 2 * near[150:].mean()


def test_the_dead_are_replaced_under_new_ids(device):
    frames = simulate(
        device, ant_world([YARD, nest(-8, 0, 200), nest(8, 0, 200, colony=9)], seconds=40, replacement=5.0)
    )
    lives = trails(frames)
    assert (min(map(len, frames)) < 390, len(lives) > 430) == (True, True)
    assert all(len(set(own["colony"])) == 1 and np.abs(np.diff(own["x"])).max(initial=0) < 1 for own in lives)
    assert set(np.concatenate(frames)["colony"]) == {1, 9}


def test_food_that_appears_and_moves_is_taken_where_it_is(device):
    pile = moving(food(-10, 8, present=after(10)), 0.05, 400)
    frames = simulate(device, ant_world([YARD, nest(0, -8, 200), pile], seconds=40))
    picked = [(np.flatnonzero(np.diff(own["carrying"]) == 1), own) for own in trails(frames)]
    ticks, x = (np.concatenate(own) for own in zip(*((at, own["x"][at]) for at, own in picked), strict=True))
    assert (len(ticks) > 100, ticks.min() >= 99) == (True, True)
    assert np.abs(x - (-10 + 0.05 * ticks)).max() < 4.6


def test_food_is_brought_to_a_nest_that_has_moved(device):
    scene = [box(GROUND, -60, -60, 60, 60), moving(nest(-20, 0, 200), 0.4, 100), food(0, 20)]
    trial = Trial(device, scene, BEHAVIOURS, 0).run(10)
    reckoned = trial.points + trial.traits["home_x"] + 1j * trial.traits["home_y"]
    assert np.median(abs(reckoned - 19.6)) < 1
    assert trial.run(30).colonies.history()["collected"][-1, 0] > 40


def test_an_ant_that_has_changed_nests_does_not_follow_its_old_one(device):
    scene = [box(GROUND, -60, -60, 60, 60), moving(nest(-15, -10, 300), 0.05, 600), nest(0, 2, 1), food(0, 14)]
    trial = Trial(device, scene, BEHAVIOURS, 0).run(55)
    reckoned = trial.points + trial.traits["home_x"] + 1j * trial.traits["home_y"]
    moved_in = trial.traits["nest"] == trial.traits["nest"][-1]
    assert 10 < moved_in.sum() < 290
    assert np.median(abs(reckoned[moved_in] - 2j)) < 2


@pytest.mark.parametrize("replacement", [0.0, 30.0])
def test_ants_come_out_of_a_nest_when_it_appears(device, replacement):
    frames = simulate(device, ant_world([YARD, nest(0, 0, 37, present=after(2))], seconds=3, replacement=replacement))
    assert [(frames[number]["agent"] >= 0).sum() for number in (0, 18, 21)] == [0, 0, 37]


def test_ants_get_out_from_under_an_obstacle_that_comes_down(device):
    stone = Place(
        OBSTACLE, Shape.of("Stone", ball_triangles(16) * 6), [*IN_PLACE[:9], 8, 0, 9] * 50 + [*IN_PLACE[:9], 8, 0, 0]
    )
    frames = simulate(device, ant_world([YARD, nest(-3, 0, 600), stone], seconds=12))
    under = [(np.hypot(rows["x"] - 8, rows["y"]) < 5.5).sum() for rows in frames]
    assert (under[49] > 5, max(under[62:])) == (True, 0)


def test_scent_leaves_no_trace_once_it_has_faded(device):
    trial = Trial(
        device,
        [YARD, nest(0, 0, 50), disc(THREAT, 2, 0, 4, present=during((0, 3)))],
        BEHAVIOURS,
        0,
        marking=during((0, 3)),
    )
    plane, live = trial.colonies.channels.index("alarm"), trial.colonies.live
    assert trial.run(3).scent("alarm").any()
    assert not trial.run(60).scent("alarm").any()
    assert not (device.download(live, np.uint32, live.size // 4) >> 2 * plane & 3).any()


@pytest.mark.long
def test_the_bytes_are_the_same_on_every_device(device, tmp_path):
    def baked(on, scene):
        (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
        bake(on, scene, folder)
        return digest(frames_in(folder / "colonies-1")), (folder / "colonies-1.fields" / "000036.exr").read_bytes()

    expected = baked(device, busy_world(1))
    assert baked(device, busy_world(2))[0] != expected[0]
    for name, own in installed().items():
        other = Device(own, name, 16)
        other.is_cpu = False  # So that the work is shared out as on a GPU.
        assert baked(other, World.from_json(busy_world(1).to_json())) == expected


def test_no_mark_is_lost_where_cores_share_the_ground(device):
    scene = [box(GROUND, 0, 0, 500, 700), *(nest(250, y, 1500, colony=1 + y // 350) for y in range(60, 700, 60))]
    scene += [food(270, y) for y in range(60, 700, 60)]
    like_a_gpu = Device(device.queue.device, device.name)
    like_a_gpu.is_cpu = False
    ours, atomic = (Trial(own, scene, BEHAVIOURS, 3).run(7) for own in (device, like_a_gpu))
    for channel, colony in (("home", 0), ("food", 1), ("brief", 1)):
        assert ours.scent(channel, colony).any()
        assert np.array_equal(ours.scent(channel, colony), atomic.scent(channel, colony))
    assert ours.stances.tobytes() == atomic.stances.tobytes()


@pytest.mark.long
def test_cliffs_are_climbed_alike_on_every_device(device):
    scene = [YARD, block(6, 9, 0.5), nest(-12, 0, 83), food(0, 0)]
    expected = digest(simulate(device, ant_world(scene)))
    for name, own in installed().items():
        other = Device(own, name, 16)
        other.is_cpu = False
        assert digest(simulate(other, ant_world(scene))) == expected


def test_the_slots_that_fill_a_cpu_s_last_vector_stay_where_they_are(device):
    trial = Trial(device, [box(GROUND, 0, 0, 60, 60), nest(30, 30, 19)], BEHAVIOURS, 1).run(5)
    ants = trial.colonies.ants
    x, y = device.download(ants.stances[1], np.float32, 2 * ants.stride).reshape(2, -1)[:, 19:]
    assert set(x) == set(y) == {layout.MARGIN}


def test_the_copy_of_the_ground_that_shows_scents_has_no_upright_face(device, tmp_path):
    kerb = replace(wall((-5, 0), (5, 0)), role=GROUND)
    bake(device, ant_world([YARD, kerb, nest(-15, 10, 5)], seconds=1, fps=1, keep_scents=True), tmp_path)
    assert b"element face 2\n" in (tmp_path / "colonies-1.ground.ply").read_bytes()


def test_a_bake_stores_scents_and_statistics(device, tmp_path):
    scene = [YARD, nest(-15, 10, 200, colony=5), food(15, 10)]
    bake(device, ant_world(scene, seconds=30, fps=1, keep_scents=True), tmp_path)
    trial = Trial(device, scene, BEHAVIOURS, 0).run(29.1)
    owners, more, trail = np.split(
        OpenEXR.File(str(tmp_path / "colonies-1.fields" / "000030.exr")).channels()["RGB"].pixels, 3
    )
    for image, channel in ((trail[..., 0], "home"), (trail[..., 1], "food"), (more[..., 2], "brief")):
        assert image[::-1] == pytest.approx(trial.scent(channel), rel=1e-3, abs=0.01)
    assert set(owners[..., 0].ravel()) == {0, 5}
    with (tmp_path / "colonies-1.history.csv").open(encoding="utf-8-sig") as file:
        *_, last = rows = list(csv.DictReader(file))
    assert (len(rows), last["seconds"], last["colony"], last["size"]) == (30, "29", "5", "200")
    assert int(last["collected"]) == trial.colonies.history()["collected"][-1, 0] > 0
    lines = ElementTree.parse(tmp_path / "colonies-1.history.svg").findall("{*}polyline")
    assert [len(line.get("points").split()) for line in lines] == [30] * 8


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ([YARD, nest(0, 0, 9), box(OBSTACLE, -6, -6, 6, 6)], 'nest "Nest" is inside an obstacle'),
        ([YARD, nest(0, 0, 9), nest(0, 0, 9, colony=2)], 'nest "Nest" is under another colony'),
        ([YARD, nest(90, 0, 9)], 'nest "Nest" is not on the ants\' ground'),
        ([YARD, nest(0, 0, 9), food(0, 90)], 'food "Food" is not on the ants\' ground'),
        ([YARD], "no nest"),
        ([nest(0, 0, 9)], "no ground"),
        ([replace(wall((0, 0), (9, 0)), role=GROUND), nest(0, 0, 9)], "narrower than an ant"),
        ([box(GROUND, 0, 0, 9e4, 9e4), nest(9, 9, 9)], "90,000 by 90,000 ant lengths"),
        (
            [box(GROUND, 0, 0, 5700, 5700), *(nest(9 * n, 9, 9, colony=n) for n in range(1, 16))],
            "MB, which is too much for",
        ),
        ([YARD, nest(0, 0, 9), *(box(PATCH, n, 0, n + 1, 1, holds=n + 2.0) for n in range(8))], "9 types of ground"),
        ([YARD, nest(0, 0, 3_000_000), nest(9, 0, 3_000_000)], "6,000,000 ants"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_before_any_frame(device, tmp_path, scene, cause):
    with pytest.raises(ThrongError, match=cause):
        bake(device, ant_world(scene), tmp_path)
    assert not list(tmp_path.iterdir())
