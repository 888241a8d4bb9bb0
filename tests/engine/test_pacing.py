"""Dividing long launches. A CPU's launches are divided here as a graphics card's are."""

import math

import numpy as np
import pytest

from busy_worlds import busy_world, everything
from support import crossroads, digest, simulate_all, with_people, world
from throng.engine.compute.device import Device, Kernel
from throng.engine.compute.pacing import Pacing, scattering_stride
from throng.engine.compute.trial import seconds_for_pairs
from throng.engine.particles.cloud import Cloud
from throng.engine.particles.settings import Mode

GROUP = 4
EVERYTHING_IS_LONG = Pacing(piece_seconds=0.0, items_a_unit=GROUP)
NOTHING_IS_LONG = Pacing(piece_seconds=1e6, trusted_seconds=1e6, items_a_unit=GROUP)
COUNT_VISITS = """
kernel void visit(uint count, global uint *visits) {
    if (get_global_id(0) < count) atomic_inc(visits + get_global_id(0));
}"""


def paced(device, pacing):
    return Device(device.queue.device, device.name, GROUP, pacing)


@pytest.fixture
def pieces(monkeypatch):
    """The kernel's name and the number of work-groups, for each piece that is queued."""
    queued = []
    enqueue = Kernel._enqueue

    def note(kernel, arguments, groups, size, first, taken):
        queued.append((kernel._kernel.function_name, taken))
        return enqueue(kernel, arguments, groups, size, first, taken)

    monkeypatch.setattr(Kernel, "_enqueue", note)
    return queued


def sizes_of_launch(device, pieces, count, **options):
    """Launch a kernel, check that each work-item ran once, and return the sizes of its pieces."""
    pieces.clear()
    visits = device.zeros(4 * count)
    device.kernels_of(COUNT_VISITS, "visit")["visit"](count, visits, **options)
    assert (device.download(visits, np.uint32, count) == 1).all()
    return [size for _, size in pieces]


@pytest.mark.parametrize("pacing", [EVERYTHING_IS_LONG, NOTHING_IS_LONG])
def test_each_work_item_runs_once_however_a_launch_is_divided(any_device, pieces, pacing):
    device = paced(any_device, pacing)
    rng = np.random.default_rng(0)
    for count in [1, 2, GROUP, GROUP + 1, 1024, *rng.integers(1, 3000, 8).tolist()]:
        for worst_seconds in (0.0, rng.uniform(1, 40)):
            sizes = sizes_of_launch(device, pieces, count, worst_seconds=worst_seconds)
            assert sum(sizes) == math.ceil(count / GROUP)


def test_a_first_launch_starts_small_and_one_known_to_be_short_is_whole(device, pieces):
    device = paced(device, NOTHING_IS_LONG)
    units = device.queue.device.max_compute_units
    groups = 1000 * units
    first = sizes_of_launch(device, pieces, groups * GROUP)
    assert first[:3] == [units, 16 * units, 256 * units]
    assert sizes_of_launch(device, pieces, groups * GROUP) == [groups]
    device.forget_timings()
    assert sizes_of_launch(device, pieces, groups * GROUP) == first
    assert sizes_of_launch(device, pieces, 2 * groups * GROUP)[0] == units


def test_launches_of_two_sizes_in_turn_are_each_timed_once(device, pieces):
    """A scan launches one kernel for each of its levels, in every tick."""
    device = paced(device, NOTHING_IS_LONG)
    launches = [len(sizes_of_launch(device, pieces, count)) for count in (400_000, 4000, 400_000, 4000, 4004)]
    assert min(launches[:2]) > 1
    assert launches[2:] == [1, 1, 1]


def test_a_kernel_is_timed_again_once_its_timing_is_old(device, pieces):
    device = paced(device, Pacing(piece_seconds=1e6, trusted_seconds=0.0, items_a_unit=GROUP))
    for _ in range(2):
        assert len(sizes_of_launch(device, pieces, 100_000)) > 1


def test_a_long_launch_is_divided_every_time(device, pieces):
    device = paced(device, Pacing(piece_seconds=0.0, trusted_seconds=1e6, items_a_unit=GROUP))
    units = device.queue.device.max_compute_units
    for _ in range(2):
        assert sizes_of_launch(device, pieces, 50 * units * GROUP) == [units] * 50


def test_a_launch_whose_cost_could_leap_is_divided_although_it_was_short(device, pieces):
    device = paced(device, NOTHING_IS_LONG)
    assert max(sizes_of_launch(device, pieces, 1000 * GROUP, worst_seconds=10.0)) <= 100
    assert sizes_of_launch(device, pieces, 1000 * GROUP, worst_seconds=10.0) == [100] * 10


def test_a_cpu_launches_whole(any_device, pieces):
    sizes = sizes_of_launch(Device(any_device.queue.device, any_device.name), pieces, 1_000_000)
    assert (len(sizes) == 1) == any_device.is_cpu


def test_every_piece_gets_its_share_of_a_clump():
    rng = np.random.default_rng(0)
    for groups in rng.integers(2000, 200_000, 50).tolist():
        order = np.arange(groups) * scattering_stride(groups) % groups
        assert len(np.unique(order)) == groups
        start = rng.integers(groups - groups // 10)
        in_clump = (order >= start) & (order < start + groups // 10)
        assert max(piece.mean() for piece in np.array_split(in_clump, 10)) < 0.2


@pytest.mark.long
def test_particle_searches_are_divided_for_the_most_pairs_that_they_could_meet(device, pieces):
    scene = everything(3, Mode.BONDED)
    all_pairs = Cloud(device, scene).state.slots ** 2
    worst_seconds = seconds_for_pairs(paced(device, Pacing()), all_pairs) / 100
    cloud = Cloud(paced(device, Pacing(worst_seconds=worst_seconds, items_a_unit=1 << 20)), scene)
    pieces.clear()
    cloud.step(cloud.clock.start)
    names = [name for name, _ in pieces]
    assert all(names.count(search) > 1 for search in ("order_slots", "count_neighbours", "flock", "claim"))
    assert names.count("move") == 1


@pytest.mark.long
@pytest.mark.parametrize(
    "make_scene",
    [
        lambda: everything(3, Mode.BONDED),
        lambda: with_people(world(crossroads(60), 20, seconds=4), 40),
        lambda: busy_world(1),
    ],
    ids=["particles", "traffic and people", "ants"],
)
def test_a_bake_has_the_same_bytes_when_every_launch_is_divided(device, pieces, make_scene):
    scene = make_scene()
    whole = [digest(frames) for frames in simulate_all(device, scene)]
    whole_launches = len(pieces)
    divided = [digest(frames) for frames in simulate_all(paced(device, EVERYTHING_IS_LONG), scene)]
    assert divided == whole
    assert len(pieces) > 3 * whole_launches
