from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from support import crossroads, with_people, world
from throng.engine.compute.copies import Copies, Diverged, TapedDevice
from throng.engine.compute.device import Device
from throng.engine.compute.pacing import Pacing
from throng.engine.compute.scan import Scan
from throng.engine.directing.settings import Obstacle
from throng.engine.presets import read_preset
from throng.engine.schedule import Schedule

SCENES = {
    "flow": lambda: with_people(world(crossroads(60), 0, flow=700.0, warm_up=4), 25),
    "zones": lambda: with_people(world(read_preset("bus-bay").streets, 25), 20, reach=40.0),
}


def started(device, scene, seed):
    taped = TapedDevice(device)
    schedule = Schedule(taped, replace(scene, seed=seed))
    taped.begin()
    return taped, schedule


def state(schedule, read):
    """A buffer of one word may be the stand-in for an empty one, which nobody writes."""
    buffers = {(part, name): own for part, all_ in schedule.carried().items() for name, own in all_.buffers.items()}
    return {key: read(own, np.uint8, own.size) for key, own in buffers.items() if own.size > 4}


def assert_as_alone(device, scene, team=None):
    seeds, (first, schedule) = (5, 6, 900), started(device, scene, 5)
    copies = Copies(first, len(seeds), team)
    for seed in seeds[1:]:
        other, _ = started(device, scene, seed)
        assert copies.takes(other)
        copies.add(other)
    for time in (12, 19):
        schedule.advance(Fraction(time))
        copies.play()
    together = state(schedule, copies.download)
    for number, seed in enumerate(seeds):
        (alone := Schedule(device, replace(scene, seed=seed))).advance(Fraction(19))
        for key, expected in state(alone, device.download).items():
            assert together[key][number].tobytes() == expected.tobytes(), (seed, key)
    assert len({row.tobytes() for row in together["1", "after"]}) == len(seeds)


@pytest.mark.long
def test_each_seed_gets_the_bytes_that_it_gets_alone(any_device):
    assert_as_alone(any_device, SCENES["flow"]())


@pytest.mark.long
def test_a_team_of_work_items_gets_them_too_in_zones(device):
    """As on a graphics card."""
    assert_as_alone(device, SCENES["zones"](), team=8)


@pytest.mark.long
def test_a_tape_gives_them_when_it_is_played_in_the_smallest_pieces(device):
    pacing = Pacing(piece_seconds=0.0, items_a_unit=1)
    assert_as_alone(Device(device.queue.device, device.name, pacing=pacing), SCENES["flow"](), team=8)


@pytest.mark.long
def test_keyframes_and_obstacles_play_on_every_copy(device):
    keys = {"flow": [300.0] * 50 + [1500.0], "closures": {"y": [0] * 60 + [1] * 40 + [0]}}
    scene = with_people(world(crossroads(60), 0, **keys), [5] * 40 + [20])
    poses = tuple(own for step in range(90) for own in (1, 0, 0, 0, 1, 0, 0, 0, 1, 25, step / 5 - 9, 1))
    assert_as_alone(device, replace(scene, obstacles=(Obstacle("Cart", poses),)))


def test_a_tape_can_upload_write_and_read_back(device):
    def start(value):
        taped = TapedDevice(device)
        buffers = taped.upload(np.full(300, value, np.uint32)), taped.zeros(1200), Scan(taped, 300)
        taped.begin()
        return taped, buffers

    (first, (own, common, scan)), (second, _) = start(1), start(2)
    copies = Copies(first, 2)
    copies.add(second)
    page = first.upload(np.arange(300, dtype=np.uint32))
    scan(own)
    copies.play()
    first.copy(page, common)
    first.write(common, np.array([7, 8], np.uint32))
    assert first.download(common, np.uint32, 300).tolist() == [7, 8, *range(2, 300)]
    assert copies.download(own, np.uint32, 300).tolist() == [list(range(300)), list(range(0, 600, 2))]
    with pytest.raises(Diverged):
        first.download(own, np.uint32, 300)


def test_only_like_simulations_go_side_by_side(device):
    first, same, larger = (started(device, world(crossroads(60), count), 0)[0] for count in (4, 4, 5))
    copies = Copies(first, 2)
    assert (copies.takes(same), copies.takes(larger)) == (True, False)
    copies.add(same)
    assert not copies.takes(same)
