"""The claim pipeline, against the plain version and as frames show it."""

import numpy as np
import pytest

from busy_worlds import everything
from claim_cases import MODES, OPTIONS, awkward_clouds, chain, random_cloud
from clouds import at_points, particle_world, state_of
from plain_claims import compare
from support import ball, colours, digest, places, simulate, simulate_all, trails
from throng.engine.compute.device import Device
from throng.engine.compute.devices import installed
from throng.engine.errors import ThrongError
from throng.engine.particles import score
from throng.engine.particles.cloud import Cloud
from throng.engine.particles.settings import Force, Kind, Mode, Rank, Settings, Space
from throng.engine.world import World


def assert_agrees(result):
    assert (result.wrong, result.mass_lost) == (0, 0)
    assert result.momentum_lost < 1e-6


@pytest.mark.parametrize("mode", MODES)
def test_every_option_matches_the_plain_version(device, mode):
    for seed, (space, growth) in enumerate(OPTIONS):
        if space.mode == mode:
            assert_agrees(result := compare(device, random_cloud(seed, 180, growth), space, 4, seed))
            assert result.claimed


@pytest.mark.parametrize("name", awkward_clouds(2))
def test_awkward_clouds_match_the_plain_version(any_device, name):
    for mode, rank in zip(MODES, (Rank.INDEX, Rank.SHUFFLE, Rank.MASS), strict=True):
        assert_agrees(compare(any_device, awkward_clouds(300)[name], Space(mode, rank, cross_cluster=True), 3))


def test_a_chain_of_100_000_has_one_root(device):
    cloud = Cloud(device, particle_world(chain(100_000), Space(Mode.COSMETIC)))
    cloud.step(0)
    state = state_of(device, cloud)
    assert (state["roots"].max(), state["swallows"][0], state["swallows"].sum()) == (0, 99_999, 99_999)


def passing(device, mode, fps=30, **space):
    """A light one flies past a heavy one that stands still, and is within its reach from 0.4 s to 0.6 s."""
    still = at_points(np.zeros((1, 3)), absorb_radius=0.21, capture_growth=0.0, mass=3.0, colour=(0.0, 1.0, 0.0))
    flying = at_points(np.array([[-1, 0, 0]]), absorb_radius=0.0, velocity=(2.0, 0.0, 0.0))
    scene = particle_world([still, flying], Space(mode, cross_cluster=True, **space), 1, fps)
    return map(np.concatenate, simulate_all(device, scene))


def test_in_cosmetic_mode_it_hides_in_its_root_and_comes_out_again(device):
    root, other = passing(device, Mode.COSMETIC, show_bonds=True)
    inside, path = other["root"] == 0, -1 + np.arange(30) / 15
    assert np.flatnonzero(inside).tolist() == list(range(12, 19))
    assert other["x"] == pytest.approx(np.where(inside, 0, path), abs=1e-5)
    assert other["x"] + other["bond_x"] == pytest.approx(path, abs=1e-5)
    assert colours(other[inside]) == pytest.approx(0.3 * colours(root[inside]))
    assert root["swallows"].tolist() == inside.tolist()
    assert root["size"] == pytest.approx(0.02 + 0.02 * inside)
    assert colours(root[~inside]) == pytest.approx(np.tile((0, 1, 0), (23, 1)))
    assert (set(root["mass"]), set(other["mass"])) == ({3}, {1})
    # Where it snaps in or out it has its own velocity, and not that of the jump.
    assert other["vx"] == pytest.approx(np.where(inside & np.roll(inside, -1), 0, 2), abs=1e-3)
    assert other["snaps"].tolist() == [0] * 12 + [1] * 7 + [2] * 11


def test_in_permanent_mode_the_root_takes_its_mass_and_momentum(device):
    root, other = passing(device, Mode.PERMANENT)
    assert (len(other), root["mass"].tolist()) == (12, [3] * 12 + [4] * 18)
    assert root["vx"][12:] == pytest.approx(0.5, abs=1e-4)


def test_in_bonded_mode_they_go_on_together(device):
    root, other = passing(device, Mode.BONDED, bond_length=0.05, bond_stiffness=20.0)
    assert (other["root"][12:] == 0).all()
    assert (root["vx"][-1], other["vx"][-1]) == pytest.approx((0.5, 0.5), abs=1e-3)
    assert root["x"][-1] - other["x"][-1] == pytest.approx(0.05, abs=1e-3)


def test_a_transferred_particle_changes_sides_and_nothing_else(device):
    root, other = passing(device, Mode.PERMANENT, transfer=True, same_cluster=False)
    assert other["cluster"].tolist() == [1] * 12 + [0] * 18
    assert other["x"] == pytest.approx(-1 + np.arange(30) / 15, abs=1e-5)
    assert (set(other["root"]), set(root["swallows"]), set(root["mass"])) == ({1}, {0}, {3})
    assert colours(other[-1:]).tolist() == [[0, 1, 0]]


def test_keyframed_claims_start_on_their_tick_with_no_new_program(device):
    list(passing(device, Mode.PERMANENT))
    programs = len(device._programs)
    root, _ = passing(device, [Mode.OFF] * 31 + [Mode.PERMANENT], fps=60)
    assert (np.argmax(root["mass"] > 3), len(device._programs)) == (31, programs)


def test_size_and_heat_never_fall_and_stop_at_the_largest(device):
    shrinking = np.linspace(0.05, 0.01, 120).tolist()
    dust = Settings(ball(1), count=500, random_speed=0.3, absorb_radius=0.06, size_growth=shrinking, max_size=0.1)
    pull = Force("Pull", Kind.ATTRACTOR, 3.0, falloff=0)
    frames = simulate(device, particle_world([dust], Space(Mode.PERMANENT, Rank.MASS, forces=(pull,)), 2))
    assert {float(rows["mass"].sum()) for rows in frames} == {500}
    assert all((np.diff(own["size"]) >= 0).all() and (np.diff(own["heat"]) >= 0).all() for own in trails(frames))
    largest = frames[-1][frames[-1]["mass"].argmax()]
    assert (largest["size"], largest["heat"], largest["b"]) == pytest.approx((0.1, 1, Settings.hot[2]))


def test_density_counts_every_neighbour_once(any_device):
    points = np.random.default_rng(0).integers(0, 40, (900, 3)) / 8
    for radius in (0.3, 0.7, 20.0):
        scene = particle_world([at_points(points)], Space(show_density=True, density_radius=radius), 0.1)
        (rows,) = simulate(any_device, scene)
        near = np.linalg.norm(places(rows)[:, None] - places(rows), axis=2) <= radius
        assert rows["neighbours"].tolist() == (near.sum(axis=1) - 1).tolist()


@pytest.mark.parametrize(
    ("cluster", "space", "cause"),
    [
        (Settings(ball(1e-3), count=120_000), Space(Mode.COSMETIC), "At 0.00 s .* the absorb radius"),
        (Settings(ball(9), count=120_000, absorb_radius=[0.01] * 6 + [50.0]), Space(Mode.PERMANENT), "At 0.10 s"),
        (Settings(ball(9), count=120_000), Space(forces=(Force("Herd", Kind.FLOCK, 1.0, size=40.0),)), '"Herd"'),
    ],
    ids=["dense", "wide", "flock"],
)
def test_a_tick_that_would_take_minutes_is_refused(device, cluster, space, cause):
    with pytest.raises(ThrongError, match=cause):
        simulate(device, particle_world([cluster], space, 600))


@pytest.mark.long
@pytest.mark.parametrize("mode", MODES)
def test_the_bytes_are_the_same_on_every_device_and_for_any_cell(device, mode, monkeypatch):
    def baked(on, scene):
        return [digest(frames) for frames in simulate_all(on, scene)]

    expected = baked(device, scene := everything(3, mode))
    assert baked(device, everything(4, mode)) != expected
    monkeypatch.setattr(score, "_CELL_MARGIN", 0.37)
    for name, other in installed().items():
        assert baked(Device(other, name, 16), World.from_json(scene.to_json())) == expected
