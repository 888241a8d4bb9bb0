"""Geometry does not depend on what differs between systems: the last bits of a sine, and the order of equal keys.

tests/blender/windows/test_same_bytes.py compares with a real second system. These tests stand in for it anywhere.
"""

import ast

import numpy as np
import pyproj
import pytest
import shapely

from support import ROOT, digest, osm, random_roads, simulate, with_people, world
from throng.engine import planar
from throng.engine.maps.importing import import_map
from throng.engine.shape_tree import ShapeTree


def nudged(values, seed):
    """Return the values, with some moved by their last bit, as another system's library might give them."""
    return values + np.spacing(values) * np.random.default_rng(seed).integers(-1, 2, np.shape(values))


def boxes_on_a_grid(seed):
    """Many have the same centre along an axis, and many share an edge."""
    corners = np.random.default_rng(seed).integers(0, 12, (150, 2))
    return shapely.box(*corners.T, *(corners + 1).T)


def test_a_map_s_heights_do_not_depend_on_the_last_bits_of_its_projection(tmp_path, monkeypatch):
    np.random.default_rng(0).integers(0, 60, (1201, 1201)).astype(">i2").tofile(tile := tmp_path / "N50E010.hgt")
    ways = [([(-200, north), (0, north), (200, north)], {}) for north in (-100, 0, 100)]
    (source := tmp_path / "hills.osm").write_text(osm(ways, origin=(10.5, 50.5)), encoding="utf-8")
    here = import_map(source, elevation=tile)
    project = pyproj.Proj.__call__
    monkeypatch.setattr(pyproj.Proj, "__call__", lambda *given, **options: nudged(project(*given, **options), 0))
    elsewhere = import_map(source, elevation=tile)
    assert elsewhere.streets == here.streets
    assert np.array_equal(elsewhere.terrain.heights, here.terrain.heights)


def test_people_do_not_depend_on_the_order_in_which_geos_finds_shapes(device, monkeypatch):
    scene = with_people(world(random_roads(3), 10, seconds=20, fps=1), 120)
    here = digest(simulate(device, scene))
    query = shapely.STRtree.query
    monkeypatch.setattr(shapely.STRtree, "query", lambda *given, **options: query(*given, **options)[..., ::-1])
    assert digest(simulate(device, scene)) == here


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_finds_what_a_plain_search_does_in_the_same_order(seed):
    boxes = boxes_on_a_grid(seed)
    tree = ShapeTree(boxes)
    touching = shapely.intersects(boxes[:, None], boxes)
    assert np.array_equal(tree.query(boxes, "intersects"), np.nonzero(touching))
    assert np.array_equal(tree.query(boxes[0], "intersects"), np.flatnonzero(touching[0]))
    points = shapely.points(np.random.default_rng(seed).integers(-2, 15, (40, 2)))
    distances = shapely.distance(points[:, None], boxes)
    assert np.array_equal(tree.query_nearest(points), np.nonzero(distances == distances.min(axis=1)[:, None]))
    assert np.array_equal(tree.nearest(points), distances.argmin(axis=1))


@pytest.mark.parametrize("seed", range(3))
def test_a_buffer_does_not_depend_on_the_last_bits_of_its_corners(seed):
    points = np.random.default_rng(seed).uniform(-20, 20, (6, 2))
    here, elsewhere = (planar.buffer(shapely.LineString(line), 1.3) for line in (points, nudged(points, seed)))
    assert here.wkb == elsewhere.wkb
    assert here.hausdorff_distance(shapely.LineString(points).buffer(1.3)) < 1e-7


def test_a_buffer_is_valid_although_rounding_closes_a_gap():
    halves = shapely.MultiPolygon([shapely.box(-5, 0, -1, 4), shapely.box(1 + 1e-10, 0, 5, 4)])
    grown = planar.buffer(halves, 1, join_style="mitre")
    assert grown.is_valid
    assert grown.equals(shapely.box(-6, -1, 6, 5))


@pytest.mark.parametrize("seed", range(3))
def test_a_union_covers_what_shapely_s_does_lines_included(seed):
    boxes = boxes_on_a_grid(seed)
    line = shapely.LineString([(-3, 0.5), (20, 0.5)])
    nested = shapely.GeometryCollection([shapely.union_all(boxes[:9]), shapely.Polygon(), line])
    for shapes in (boxes, [nested, *boxes[9:]], [line], []):
        assert planar.union_all(shapes).symmetric_difference(shapely.union_all(shapes)).is_empty


def calls_in_the_engine():
    for path in sorted((ROOT / "addon" / "throng" / "engine").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                yield path, node


def test_the_engine_uses_only_the_portable_forms():
    unportable = []
    for path, call in calls_in_the_engine():
        is_wrapped = path.name == "planar.py" or ast.unparse(call.func.value) == "planar"
        is_geos_call = call.func.attr in ("STRtree", "buffer", "union_all") and not is_wrapped
        is_unstable_sort = call.func.attr == "argsort" and "kind='stable'" not in ast.unparse(call)
        if is_geos_call or is_unstable_sort:
            unportable.append(f"{path.name}: {ast.unparse(call)}")
    assert unportable == []
