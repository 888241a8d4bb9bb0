import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from support import crossroads, digest, frames_in, places, random_roads, simulate, trails, world
from throng.engine import registry
from throng.engine.bake import bake
from throng.engine.cache.manifest import read_manifest, verify
from throng.engine.cache.recorder import Recorder
from throng.engine.cache.rows import Row, up_to
from throng.engine.compute.device import Device
from throng.engine.compute.devices import installed
from throng.engine.errors import ThrongError
from throng.engine.presets import read_preset
from throng.engine.streets import Streets
from throng.engine.traffic.simulation import Traffic
from throng.engine.world import Population, World
from throng.engine.world import digest as inputs

COUNTER = """
kernel void count(uint n, global int *own, global const int *other) {
    if (get_global_id(0) == 0) { own[1] = other[0]; own[0]++; }
}
kernel void show(uint n, float fraction, global const int *own, global Row *rows) {
    if (get_global_id(0) == 0) rows[0] = (Row){.x = own[0] - 1 + fraction, .seen = own[1]};
}
"""


@pytest.fixture
def counters(tmp_path):
    """A system that counts its ticks, and stores what it last read of another's count."""
    (source := tmp_path / "counter.cl").write_text(COUNTER)

    class Counter:
        slots, row = 1, Row(seen="int")

        def __init__(self, device, world, population, exchange):
            self.period, self.other = Fraction(population.settings["period"]), population.settings["reads"]
            self.kernels, self.exchange = device.program(source, structs=[self.row]), exchange
            self.state = device.upload(np.zeros(2, np.int32))
            exchange.publish(self, population.name, self.state)

        def connect(self):
            pass

        def step(self, tick):
            self.kernels["count"](1, self.state, self.exchange.read(self.other))

        def sample(self, fraction, rows):
            self.kernels["show"](1, fraction, self.state, rows)

        def write_extras(self, frames):
            pass

    registry.register(registry.System("counter", Counter))


@pytest.mark.parametrize("order", [1, -1])
def test_systems_share_a_clock_and_read_only_finished_ticks(device, counters, tmp_path, order):
    populations = [
        Population("quick", "counter", {"period": "1/10", "reads": "slow"}),
        Population("slow", "counter", {"period": "1/4", "reads": "quick"}),
    ]
    manifest = bake(device, World(Streets(), populations[::order], 3, 20), tmp_path)
    quick, slow = (np.concatenate(frames_in(tmp_path / stored.folder)) for stored in manifest.populations[::order])
    twentieths = np.arange(60)
    assert quick["x"] == pytest.approx(twentieths / 2)
    assert slow["x"] == pytest.approx(twentieths / 5)
    assert quick["seen"].tolist() == (twentieths // 2 * 2 // 5).tolist()
    assert slow["seen"].tolist() == (twentieths // 5 * 5 // 2).tolist()


@pytest.mark.not_on_windows("Wine has one device, whose bytes test_same_bytes.py compares with Linux's")
@pytest.mark.parametrize("streets", [random_roads(3), read_preset("crossroads").streets], ids=["random", "town"])
def test_the_bytes_are_the_same_on_every_device_and_group_size(streets):
    if len(installed()) < 2:
        pytest.skip("only one OpenCL device is installed")
    scene = world(streets, 70, seconds=60, fps=3, seed=5)
    digests = {
        digest(simulate(Device(device, name, size), scene)) for name, device in installed().items() for size in (7, 64)
    }
    assert len(digests) == 1


def test_the_order_of_work_changes_nothing(device, monkeypatch):
    scene = world(random_roads(3), 70, seconds=60, fps=3)
    in_slot_order, started = digest(simulate(device, scene)), []

    def start(*arguments):
        started.append(traffic := Traffic(*arguments))
        traffic.regroups = True
        return traffic

    monkeypatch.setitem(registry._systems, "traffic", registry.System("traffic", start))
    assert digest(simulate(device, scene)) == in_slot_order
    order = device.download(started[0]._tasks.order, np.uint32, 70).tolist()
    assert order != sorted(order) == list(range(70))


@pytest.mark.parametrize("seed", range(3))
def test_frames_store_narrow_properties_exactly(device, tmp_path, seed):
    rng = np.random.default_rng(seed)
    mosts = {f"n{most}": int(most) for most in rng.permutation([1, 127, 128, 32767, 32768])}
    row = Row(**{name: up_to(most) for name, most in mosts.items()}, last="float")
    sampled = row.zeros(300)
    sampled["agent"], sampled["last"] = np.where(rng.random(300) < 0.7, np.arange(300), -1), rng.random(300)
    for name, most in mosts.items():
        sampled[name] = rng.choice([-1, 0, most], 300)
    still = SimpleNamespace(row=row, slots=300, write_extras=lambda _: None)
    still.sample = lambda _, rows: device.copy(device.upload(sampled), rows)
    recorder = Recorder(device, still, tmp_path / "frames", 24)
    recorder.record(0.0)
    recorder.close()
    (stored,) = frames_in(tmp_path / "frames")
    assert stored.dtype.itemsize == 7 * 4 + 1 + 1 + 2 + 2 + 4 + 4
    assert stored.tolist() == sampled[sampled["agent"] >= 0].tolist()


def test_the_seed_matters_and_the_frame_rate_does_not(device):
    scene = world(crossroads(), 14, seconds=10, fps=4)
    slow, quick = simulate(device, scene), simulate(device, replace(scene, fps=12))
    assert all(np.array_equal(places(a), places(b)) for a, b in zip(slow, quick[::3], strict=True))
    assert digest(slow) != digest(simulate(device, replace(scene, seed=1)))


def test_velocity_leads_to_the_next_frame(device):
    for trail in trails(simulate(device, world(crossroads(), 14, fps=3))):
        velocity = np.column_stack([trail[f"v{axis}"] for axis in "xyz"])
        np.testing.assert_allclose((places(trail) + velocity / 3)[:-1], places(trail)[1:], atol=1e-4)
        assert np.linalg.norm(velocity[-1]) == pytest.approx(trail["speed"][-1], abs=1e-3)


def test_an_empty_frame_holds_a_placeholder(device, tmp_path):
    bake(device, world(crossroads(), 0, seconds=1, fps=2), tmp_path)
    header, _, body = (tmp_path / "traffic-1" / "000002.ply").read_bytes().partition(b"end_header\n")
    assert b"element vertex 1\n" in header
    assert np.frombuffer(body, "<i4", 4)[3] == -1


def test_the_manifest_describes_the_bake(device, tmp_path):
    scene = world(crossroads(), 5, seconds=1, fps=24, seed=7)
    bake(device, scene, tmp_path)
    data = json.loads((tmp_path / "manifest.json").read_text())
    assert (data["format"], data["seed"], data["inputs"], data["frames"]) == (1, 7, inputs(scene), 24)
    assert sorted(path.name for path in (tmp_path / "traffic-1").iterdir()) == [f"{n:06d}.ply" for n in range(1, 25)]
    assert inputs(World.from_json(scene.to_json())) == inputs(scene) != inputs(replace(scene, seed=8))
    town = world(read_preset("crossroads").streets, 5)
    assert World.from_json(town.to_json()).streets == town.streets


def test_damage_is_found(device, tmp_path):
    bake(device, world(crossroads(), 5, seconds=1), tmp_path)
    assert verify(tmp_path).frames == 10
    frame = tmp_path / "traffic-1" / "000004.ply"
    frame.write_bytes(frame.read_bytes()[:-9])
    with pytest.raises(ThrongError, match="cut off"):
        verify(tmp_path)
    frame.unlink()
    with pytest.raises(ThrongError, match=r"000004\.ply is missing"):
        verify(tmp_path)
    for text, cause in (('{"format": 2}', "newer Throng"), ("{", "damaged")):
        (tmp_path / "manifest.json").write_text(text)
        with pytest.raises(ThrongError, match=cause):
            read_manifest(tmp_path)


def test_the_engine_never_imports_bpy():
    code = (
        "import importlib, pkgutil, sys, throng.engine as e\n"
        "for m in pkgutil.walk_packages(e.__path__, 'throng.engine.'): importlib.import_module(m.name)\n"
        "print(sorted({'bpy', 'mathutils', 'throng.engine.worker'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "['throng.engine.worker']"
