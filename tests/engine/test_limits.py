"""The limits in docs/limits.md that no system's own tests cover."""

import bz2
import gzip
import struct
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from map_support import KML, parcels_in, zipped
from support import ROOT, ball, crossroads, osm, road, simulate, with_people, world
from throng.engine.bake import bake
from throng.engine.cache.frames import MAX_AGENT, MAX_FRAMES
from throng.engine.colonies import settings as ants
from throng.engine.colonies.terrain import MAX_CELLS
from throng.engine.compute.device import Device
from throng.engine.compute.devices import installed
from throng.engine.crowds.settings import MAX_GOALS
from throng.engine.errors import ThrongError
from throng.engine.maps import importing
from throng.engine.maps.files import MAX_BYTES
from throng.engine.maps.importing import import_map
from throng.engine.particles.settings import MAX_CLUSTERS, Settings, Space, particle_populations
from throng.engine.particles.state import LEAST_BYTES
from throng.engine.passages.candidates import MAX_BRICKS
from throng.engine.roads.split import MAX_LINK_LENGTH, MAX_TOTAL_LENGTH
from throng.engine.schedule import Schedule
from throng.engine.streets import Streets
from throng.engine.world import World


def test_the_manual_has_the_codes_figures():
    manual = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    figures = (MAX_AGENT, MAX_FRAMES, ants.MAX_ANTS, ants.MAX_PLACES, MAX_CELLS, MAX_GOALS, MAX_CLUSTERS, MAX_BRICKS)
    for figure in (*figures, MAX_BYTES >> 20, importing.MAX_SPAN // 1000, MAX_TOTAL_LENGTH // 1000):
        assert f"| {figure:,.0f} " in manual
    assert f"| {MAX_LINK_LENGTH / 1000:.0f} km |" in manual


@pytest.mark.parametrize(("suffix", "pack"), [("gz", gzip.compress), ("bz2", bz2.compress)])
def test_a_map_that_unpacks_too_far(tmp_path, suffix, pack):
    (path := tmp_path / f"a.osm.{suffix}").write_bytes(pack(b" " * (1 << 20)) * 20_000)
    with pytest.raises(ThrongError, match=r"unpacks to about .* the most is 1,024 MB"):
        import_map(path)


def test_an_archive_that_unpacks_too_far(tmp_path):
    data = bytearray(zipped({"doc.kml": KML}))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, MAX_BYTES + (1 << 20))
    (tmp_path / "a.kmz").write_bytes(data)
    with pytest.raises(ThrongError, match="holds 1,025 MB"):
        parcels_in(tmp_path / "a.kmz")


def test_a_wide_map_is_refused_by_its_first_nodes_and_can_be_cropped(tmp_path):
    ends = [(0, 0), (300_000, 0)]
    text = osm([([(x, y), (x + 99, y)], {}) for x, y in ends], {end: {"highway": "stop"} for end in ends})
    # The ways are past repair, so it was refused without them.
    (path := tmp_path / "a.osm").write_text(text.replace("<way", f"{' ' * (1 << 20)}<way"))
    assert len(import_map(path, crop=(9, 49, 11, 51)).streets.roads) == 1
    path.write_text(path.read_text().replace('<nd ref="1"', '<nd ref="x"'))
    with pytest.raises(ThrongError, match="more than 200 km"):
        import_map(path)


def test_a_map_with_too_much_road(tmp_path):
    (path := tmp_path / "a.osm").write_text(osm([([(0, 99 * i), (150_000, 99 * i)], {}) for i in range(140)]))
    with pytest.raises(ThrongError, match="the most is 20,000 km"):
        import_map(path)


@pytest.mark.parametrize("ends", [(0, 700_000), (0, 400_000, 700_000)], ids=["one road", "two that continue"])
def test_a_road_too_long_for_an_odometer(device, ends):
    roads = [road((start, 0), (end, 0), id=str(start)) for start, end in pairwise(ends)]
    with pytest.raises(ThrongError, match=r'"Road 0" runs for 700 km with no junction, and the most is 500 km'):
        simulate(device, world(roads, 10))


@pytest.mark.long
def test_the_longest_road_carries_traffic_all_along(device):
    longest = road((-MAX_LINK_LENGTH / 2, 0), (MAX_LINK_LENGTH / 2, 0), backward=0)
    first, *_, last = (np.sort(rows, order="agent") for rows in simulate(device, world([longest], 200, 10, 1)))
    assert len(first) == 200
    assert np.ptp(first["x"]) > 0.9 * MAX_LINK_LENGTH
    stayed = np.isin(first["agent"], last["agent"])
    driven = last["x"][: stayed.sum()] - first["x"][stayed]
    assert stayed.sum() >= 199
    assert 20 < driven.min() <= driven.max() < 200


def test_a_lanes_sums_go_past_32_bits(device):
    schedule = Schedule(device, world([road((0, 0), (2000, 0), backward=0)], 20))
    (traffic,) = schedule.simulations
    schedule.advance(Fraction(1))
    tallies = traffic.state("tallies")
    sums = ("samples", "decimetres", "delay")
    for name in sums:
        tallies[name] = 2**32 - 1
    device.write(traffic.carried().buffers["tallies"], tallies)
    schedule.advance(Fraction(4))
    assert all(2**32 < int(traffic.state("tallies")[name][0]) < 2**32 + 100_000 for name in sums)


def test_far_too_many_people(device):
    with pytest.raises(ThrongError, match=r"m², which is too little for 4,000,000 people"):
        simulate(device, with_people(world(crossroads(), 0), 4_000_000))


def test_buffers_that_each_fit_but_not_together_are_refused_before_any_frame(device, tmp_path):
    small, used = Device(installed()[device.name], device.name), []
    cloud = World(Streets(), particle_populations([Settings(ball(50), count=100_000)], Space()), 1, 1)
    for name in ("fits", "just too large", "far too large"):
        (tmp_path / name).mkdir()
    bake(small, cloud, tmp_path / "fits", lambda _: used.append(small.used))
    assert max(used) > 100_000 * LEAST_BYTES
    for name, memory in (("just too large", max(used) - 999), ("far too large", 9 << 20)):
        small.memory = memory
        with pytest.raises(ThrongError, match=rf"needs over .* has {small.memory >> 20} MB"):
            bake(small, cloud, tmp_path / name)
        assert not list((tmp_path / name).rglob("0*.ply"))
    assert len(simulate(small, world(crossroads(), 5, seconds=0.2))[0]) == 5  # Its memory has come free.


def test_memory_is_counted_while_a_buffer_lives(any_device):
    small = Device(installed()[any_device.name], any_device.name)
    small.memory, held = 3000, [small.empty(2000)]
    with pytest.raises(ThrongError, match="needs over"):
        small.empty(2000)
    held.append(held)
    del held
    assert small.empty(2000).size == 2000
