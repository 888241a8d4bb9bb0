"""Emitters, forces and colliders."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from clouds import at_points, particle_world
from support import ball, crossroads, digest, frames_in, places, simulate, simulate_all, trails, world
from throng.engine.bake import bake
from throng.engine.errors import ThrongError
from throng.engine.packed_shape import Shape
from throng.engine.particles.settings import Collider, Force, Kind, Mode, Placed, Settings, Space
from throng.engine.shapes import ball_triangles

SQUARE = np.array([[(-1, -1, 0), (1, -1, 0), (1, 1, 0)], [(-1, -1, 0), (1, 1, 0), (-1, 1, 0)]], float)


def pose(origin=(0, 0, 0), axes=((1, 0, 0), (0, 1, 0), (0, 0, 1))):
    return np.vstack([axes, origin]).astype(float).ravel().tolist()


def velocities(rows):
    return np.column_stack([rows[f"v{axis}"] for axis in "xyz"]).astype(float)


def emitted(device, placed, count=1000, space=None, **settings):
    (rows,) = simulate(device, particle_world([Settings(placed, count=count, **settings)], space or Space(), 0.1))
    return rows


def run(device, cluster, *forces, seconds=1, fps=10, **space):
    return simulate(device, particle_world([cluster], Space(forces=forces, **space), seconds, fps))


def test_weights_blend_across_a_surface(device):
    """With a weight of x + 1, the share left of x is ((x + 1) / 2)²."""
    rows = emitted(device, Placed(Shape.of("Square", SQUARE, (0, 0, 1), SQUARE[..., 0] + 1)), 8000)
    assert np.sort(((rows["x"] + 1) / 2) ** 2) == pytest.approx(np.linspace(0, 1, 8000), abs=0.02)
    assert np.sort(rows["y"]) == pytest.approx(np.linspace(-1, 1, 8000), abs=0.04)


def test_a_stretched_curve_is_even_in_the_world_and_sprays_square_to_itself(device):
    corner = Shape.of("Corner", np.array([[(0, 0, 0), (1, 0, 0)], [(0, 0, 0), (0, 1, 0)]]))
    rows = emitted(device, Placed(corner, pose((0, 0, 5), np.diag([3, 1, 1]))), normal_speed=2.0)
    long = rows["y"] == 0
    assert (long.mean(), rows["x"][long].mean()) == pytest.approx((0.75, 1.5), rel=0.06)
    assert np.where(long, rows["vx"], rows["vy"]) == pytest.approx(0, abs=1e-5)
    assert np.linalg.norm(velocities(rows), axis=1) == pytest.approx(2)


@pytest.mark.parametrize("flipped", ["none", "all", "some"])
def test_a_volume_is_filled_evenly_round_its_hollow(device, flipped):
    shell = np.concatenate([ball_triangles(48), ball_triangles(48)[:, ::-1] / 2])
    flip = {"none": 0, "all": 1, "some": np.arange(len(shell)) % 2 * (shell[:, :, 2].mean(axis=1) > 0.6)}[flipped]
    shell = np.where(np.reshape(flip, (-1, 1, 1)), shell[:, ::-1], shell)
    radii = np.linalg.norm(places(emitted(device, Placed(Shape.of("Shell", shell), filled=True), 8000)), axis=1)
    assert 0.497 < radii.min() < radii.max() <= 1.00001
    assert np.sort(radii**3) == pytest.approx(np.linspace(0.125, 1, 8000), abs=0.025)


def test_overlapping_solids_are_filled_once(device):
    both = np.concatenate([ball_triangles(48), ball_triangles(48) + (0, 0, 1)])
    points = places(emitted(device, Placed(Shape.of("Two", both), filled=True), 8000))
    lens = (np.linalg.norm(points, axis=1) < 1) & (np.linalg.norm(points - (0, 0, 1), axis=1) < 1)
    assert lens.mean() == pytest.approx(5 / 27, abs=0.015)


def test_start_velocities_follow_the_emitter_s_axes_even_when_mirrored(device):
    tipped = Placed(Shape.of("Square", SQUARE, (0, 0, 1)), pose(axes=[(-2, 0, 0), (0, 0, 1), (0, -3, 0)]))
    rows = emitted(device, tipped, normal_speed=2.0, velocity=(1.0, 0.0, 0.0))
    assert velocities(rows) == pytest.approx(np.tile((-1, -2, 0), (1000, 1)))
    rows = emitted(device, ball(1), orbital_speed=3.0)
    assert (rows["x"] * rows["vy"] - rows["y"] * rows["vx"]) / np.hypot(rows["x"], rows["y"]) == pytest.approx(3)
    speeds = np.linalg.norm(velocities(emitted(device, ball(1), random_speed=2.0)), axis=1)
    assert (speeds.max(), np.median(speeds)) == pytest.approx((2, 2 * 0.5 ** (1 / 3)), rel=0.03)


def test_a_moving_emitter_leaves_an_even_stream_from_its_keyframed_rate(device):
    path = [value for tick in range(61) for value in pose((tick / 10, 0, 0))]
    nozzle = replace(at_points(np.zeros((1, 3))).emitter, poses=path)
    *_, rows = run(device, Settings(nozzle, rate=[0.0] * 30 + [600.0]), seconds=1.05)
    assert np.sort(rows["x"])[:300] == pytest.approx(3.005 + np.arange(300) / 100, abs=1e-4)
    assert run(device, Settings(nozzle, count=1, inherit=0.5))[0]["vx"] == pytest.approx(3)


def test_the_dead_make_room_for_new_ids(device, tmp_path):
    stream = Settings(ball(1), rate=600.0, lifetime=0.5, variety=0.4)
    free = trails(run(device, stream, seconds=3, fps=60))
    lives = [len(own) for own in free[:1000]]
    assert ([own["agent"][0] for own in free], min(lives), max(lives)) == (list(range(1800)), 18, 42)

    bake(device, particle_world([replace(stream, reserve=100)], Space(), 3, 60), tmp_path)
    frames = frames_in(tmp_path / "particles-1")
    assert max(map(len, frames)) == 100
    assert all(np.ptp(own["x"]) == 0 for own in trails(frames))
    with (tmp_path / "particles-1.results.csv").open(encoding="utf-8-sig") as file:
        assert 500 < len(trails(frames)) == 1800 - int(next(csv.DictReader(file))["unserved"])


def test_a_late_burst_and_the_warm_up(device):
    late = Settings(ball(1), count=5, burst_time=0.5)
    for use, empty in ((False, 5), (True, 2)):
        scene = replace(particle_world([late], Space(use_warm_up=use)), warm_up=0.3)
        assert list(map(len, simulate(device, scene))) == [0] * empty + [5] * (10 - empty)


def test_gravity_and_drag_reach_the_terminal_speed_in_their_own_cluster_alone(device):
    forces = Force("Down", Kind.GRAVITY, 10.0, cluster=1), Force("Air", Kind.DRAG, 4.0)
    still, falling = simulate_all(device, particle_world([at_points(np.zeros((1, 3)))] * 2, Space(forces=forces), 3))
    assert (still[-1]["z"], falling[-1]["vz"]) == (0, pytest.approx(-2.5, abs=1e-3))


def test_a_keyframed_strength_takes_effect_on_its_tick(device):
    frames = run(
        device, at_points(np.zeros((1, 3))), Force("Down", Kind.GRAVITY, [0.0] * 300 + [6.0]), seconds=6, fps=60
    )
    assert np.concatenate(frames)["vz"][298:303] == pytest.approx([0, 0, -0.1, -0.2, -0.3], abs=1e-5)


@pytest.mark.parametrize("falloff", [0, 1, 2])
def test_circular_orbits_stay_circular(device, falloff):
    cluster = at_points(np.array([[1.0, 0, 0], [0, 3, 0]]), circular=1.0)
    frames = run(device, cluster, Force("Star", Kind.ATTRACTOR, 4.0, size=0.2, falloff=falloff), seconds=12)
    for own, radius in zip(trails(frames), (1, 3), strict=True):
        assert np.hypot(own["x"], own["y"]) == pytest.approx(radius, rel=0.025)
        assert np.ptp(np.unwrap(np.arctan2(own["y"], own["x"]))) > 4


def test_a_vortex_spins_round_its_axis(device):
    rows = run(device, Settings(ball(1), count=99), Force("Spin", Kind.VORTEX, 2.0))[-1]
    assert (rows["x"] * rows["vy"] - rows["y"] * rows["vx"] > 0).all()
    assert not rows["vz"].any()


def test_curl_noise_has_no_sources(device):
    middles, step = np.random.default_rng(0).uniform(-3, 3, (150, 1, 3)), 0.004
    probes = at_points((middles + step * np.vstack([np.eye(3), -np.eye(3)])).reshape(-1, 3))
    pushes = velocities(run(device, probes, Force("Stir", Kind.NOISE, 60.0), seconds=0.1)[0]).reshape(-1, 2, 3, 3)
    slopes = (pushes[:, 0] - pushes[:, 1]) / (2 * step)
    assert 0.5 < np.linalg.norm(pushes, axis=3).mean() < 2
    assert np.median(np.abs(np.trace(slopes, axis1=1, axis2=2))) < 0.002 * np.abs(slopes).mean()


def test_only_the_heaviest_pull(device):
    rng = np.random.default_rng(1)
    cloud = at_points(rng.uniform(-5, 5, (9000, 3)), variety=1.0)
    (rows,) = run(device, cloud, Force("Bodies", Kind.HEAVIEST, 60.0, size=0.3, bodies=5), seconds=0.1)
    heavy = rows[np.argsort(-rows["mass"], kind="stable")[:5]]
    offsets = places(heavy) - places(rows)[:, None]
    pulls = offsets * (heavy["mass"] / ((offsets**2).sum(axis=2) + 0.09) ** 1.5)[..., None]
    assert velocities(rows) == pytest.approx(pulls.sum(axis=1), abs=1e-4)


@pytest.mark.parametrize("strength", [20.0, 1e7])
def test_a_goal_gathers_them_at_any_strength(device, strength):
    goal = Placed(Shape.of("Square", SQUARE), pose((0, 0, 4)))
    rows = run(device, Settings(ball(3), count=900), Force("Goal", Kind.GOAL, strength, goal=(goal,)), seconds=3)[-1]
    assert rows["z"] == pytest.approx(4, abs=0.01)
    assert (np.abs(rows["x"]).max(), rows["x"].std()) == pytest.approx((1, 3**-0.5), rel=0.05)


def test_a_flock_lines_up_keeps_apart_and_cruises(device):
    frames = run(
        device,
        Settings(ball(2), count=300, random_speed=2.0),
        Force("Flock", Kind.FLOCK, 4.0, size=2.0, speed=3.0),
        seconds=10,
    )
    gaps = np.linalg.norm(places(frames[-1])[:, None] - places(frames[-1]), axis=2) + np.eye(300) * 9
    own = velocities(frames[-1])
    assert np.linalg.norm(own, axis=1).mean() == pytest.approx(3, rel=0.02)
    assert np.linalg.norm(own - own[gaps.argmin(axis=1)], axis=1).mean() < 0.2
    assert 0.3 < gaps.min(axis=1).min() < gaps.min(axis=1).max() < 2


@pytest.mark.parametrize("others", [-1, 1])
def test_a_flock_chases_or_flees_other_clusters(device, others):
    pair = [at_points(np.zeros((1, 3))), at_points(np.array([[1.0, 0, 0]]))]
    force = Force("Flock", Kind.FLOCK, 2.0, cluster=0, size=3.0, others=others)
    mover, bait = simulate_all(device, particle_world(pair, Space(forces=(force,)), 0.5))
    assert (np.sign(mover[-1]["x"]), bait[-1]["x"]) == (others, 1)


def test_a_ball_bounces_and_comes_to_rest_on_its_size(device):
    floor = Collider(Placed(Shape.of("Floor", SQUARE), pose(axes=np.diag([9, 9, 0.1]))), bounce=0.5)
    dropped = at_points(np.array([[0, 0, 2.1]]), base_size=0.1, velocity=(1.0, 0.0, 0.0))
    rows = np.concatenate(
        run(device, dropped, Force("Down", Kind.GRAVITY, 10.0), seconds=4, fps=60, colliders=(floor,))
    )
    assert rows["z"][45:].max() == pytest.approx(0.6, abs=0.06)
    assert (rows["z"].min(), rows["z"][-1], rows["vx"][-2], rows["vz"][-2]) == pytest.approx((0.1, 0.1, 0, 0), abs=2e-3)


@pytest.mark.parametrize("seed", range(4))
def test_nothing_leaks_from_a_moving_vessel_at_any_speed(device, seed):
    """An octahedron's sharp corners, or a sphere's many edges."""
    round_, drift = (4, 24)[seed % 2], np.array([3.0, 0, 1]) * (seed // 2)
    path = [value for tick in range(200) for value in pose(drift * tick / 60, np.diag([1, 2, 0.7]))]
    vessel = Collider(Placed(Shape.of("Vessel", ball_triangles(round_)), path), bounce=0.9, friction=0.1 * seed)
    cluster = Settings(ball(0.3), count=900, random_speed=(300.0, 40.0)[seed % 2], base_size=(0.001, 0.05)[seed // 2])
    for number, rows in enumerate(
        run(device, cluster, Force("Down", Kind.GRAVITY, 9.0), seconds=2, fps=47, colliders=(vessel,))
    ):
        own = (places(rows) - drift * number / 47) / (1, 2, 0.7)
        assert np.linalg.norm(own, 1 + seed % 2, axis=1).max() < 1.0001


def test_an_emitter_can_be_its_own_collider(device):
    ground = Placed(
        Shape.of("Ground", SQUARE * 50, (0, 0, 1)), pose((3, 2, 1), [(0.8, 0, 0.6), (0, 1, 0), (-0.6, 0, 0.8)])
    )
    rows = run(device, Settings(ground, count=900, normal_speed=1.0), colliders=(Collider(ground),))[-1]
    assert (places(rows) - (3, 2, 1)) @ (-0.6, 0, 0.8) == pytest.approx(0.9, abs=0.03)


def test_particles_and_traffic_leave_each_other_alone(device):
    cloud, street = particle_world([Settings(ball(1), count=50, random_speed=1.0)], Space()), world(crossroads(), 9, 1)
    both = replace(street, populations=cloud.populations + street.populations)
    assert list(map(digest, simulate_all(device, both))) == [digest(simulate(device, own)) for own in (cloud, street)]


@pytest.mark.parametrize(
    ("cluster", "cause"),
    [
        (Settings(Placed(Shape.of("Sheet", SQUARE), filled=True)), '"Sheet" has no inside'),
        (Settings(Placed(Shape.of("Sheet", SQUARE, weights=0))), 'weights of "Sheet" are zero'),
        (Settings(Placed(Shape.of("Dot", SQUARE * 0))), '"Dot" has no area'),
        (Settings(Placed(Shape.of("Void", np.zeros((0, 1, 3))))), '"Void" has no points of its own'),
        (Settings(Placed(Shape.of("Odd", SQUARE * np.nan))), '"Odd" has a point or a weight that is not a number'),
        (Settings(ball(1), rate=1e8), "the most is 16,777,216"),
        (Settings(ball(1), count=10**6, mass=[1e-3, 1e9]), "mass of 0.001 is too small"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(device, cluster, cause):
    with pytest.raises(ThrongError, match=cause):
        simulate(device, particle_world([cluster], Space(Mode.PERMANENT)))
