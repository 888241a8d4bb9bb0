"""The shared maps, judged by the shared auditor."""

import pytest

from support import assert_apart, frames_in, outside_audit, random_roads, with_people, world
from throng.engine.bake import bake
from throng.engine.maps.importing import import_map


def assert_passes(device, scene, count, folder):
    bake(device, scene, folder)
    report = outside_audit(folder / "traffic-1", scene.fps)
    assert report["first_cases"] == {}
    assert report["mean_present"] >= 0.85 * count
    assert report["mean_kmh"] >= 10


@pytest.mark.long
@pytest.mark.parametrize(("seconds", "fps"), [(600, 2), (30, 24)])
@pytest.mark.parametrize(
    ("name", "side", "count", "elevation"),
    [
        ("taipei.osm", "right", 100, None),
        ("perth_roundabout.osm", "left", 35, None),
        ("leeds_lefthand.osm", "left", 140, None),
        ("bautzen_interchange.osm", "right", 85, None),
        ("manhattan_grid.osm.pbf", "right", 400, None),
        ("monaco.osm", "right", 500, "N43E007.hgt.zip"),
    ],
)
def test_a_real_map(device, shared, tmp_path, name, side, count, elevation, seconds, fps):
    streets = import_map(shared / "maps" / name, side, elevation and shared / "maps" / elevation).streets
    assert_passes(device, world(streets, count, seconds, fps), count, tmp_path)


@pytest.mark.long
@pytest.mark.parametrize(("name", "side", "count"), [("taipei.osm", "right", 100), ("leeds_lefthand.osm", "left", 140)])
def test_a_real_map_with_people(device, shared, tmp_path, name, side, count):
    scene = with_people(world(import_map(shared / "maps" / name, side).streets, count, 600, 2), 250)
    assert_passes(device, scene, count, tmp_path)
    people = frames_in(tmp_path / "crowds-1")
    assert_apart(people, frames_in(tmp_path / "traffic-1"))
    assert people[-1]["speed"].mean() > 0.7


@pytest.mark.parametrize("seed", range(20, 24))
def test_a_random_network(device, shared, tmp_path, seed):
    roads = random_roads(seed)
    assert_passes(device, world(roads, 7 * len(roads), 300, 2, seed), 7 * len(roads), tmp_path)
