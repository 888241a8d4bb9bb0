"""The passages' field, its evaluator, and the solids that are meshed from it."""

from dataclasses import replace

import numpy as np
import pytest

from networks import block, helix, passage, random_network, sheet
from plain_field import plain_distances, points_about
from relief_errors import relief_errors
from throng.engine.compute.device import Device
from throng.engine.compute.devices import installed
from throng.engine.compute.pacing import Pacing
from throng.engine.errors import ThrongError
from throng.engine.passages.carving import carve
from throng.engine.passages.cubes import cube_table
from throng.engine.passages.evaluator import Evaluator
from throng.engine.passages.primitives import prepare
from throng.engine.passages.settings import ARCHED, BOX, ROUND, Carving, Passage
from throng.engine.passages.source import Source
from throng.engine.shapes import ball_triangles

ROCK = block((0, 0, 0), (40, 40, 40))
LINE = np.array([(-12, 0, 0), (12, 0, 0)])


def compiled(device, *passages, rock=ROCK, voxel=0.25):
    return Evaluator(device, prepare(device, Carving(passages, voxel), rock), voxel)


def assert_closed(solid):
    edges = np.stack([solid.triangles, np.roll(solid.triangles, -1, axis=1)], axis=2).reshape(-1, 2).astype(np.int64)
    keys = np.sort(edges[:, 0] << 32 | edges[:, 1])
    assert (np.diff(keys) > 0).all()
    assert np.array_equal(keys, np.sort(edges[:, 1] << 32 | edges[:, 0]))


def digest(carved):
    return b"".join(array.tobytes() for solid in carved.solids for array in vars(solid).values())


@pytest.mark.parametrize("seed", range(3))
def test_the_compiled_field_is_the_plain_one_and_its_solids_are_closed(device, seed):
    carved = carve(device, carving := random_network(seed), sheet())
    field = carved.samples.field
    points = points_about(field.primitives, 6000, seed)
    plain = plain_distances(
        field.primitives, carving.voxel, points, field.primitives.source.distances(points, field.band)
    )
    assert field.distances(points) == pytest.approx(plain, abs=1e-4)
    assert len(field.primitives.columns)
    assert_closed(carved.solids.cut)
    assert_closed(carved.solids.added)


def test_a_crowded_brick_keeps_every_candidate(device):
    tangle = passage(np.random.default_rng(0).uniform(-0.6, 0.6, (60, 3)), 0.8, relief=0.0)
    carved = carve(device, Carving((tangle,)), ROCK)
    field, points = carved.samples.field, np.random.default_rng(1).uniform(-3, 3, (1500, 3)).astype(np.float32)
    assert (carved.census.longest > 100, carved.census.slow_share > 0.9) == (True, True)
    assert field.distances(points) == pytest.approx(
        plain_distances(field.primitives, 0.25, points, np.full(1500, -0.5)), abs=1e-4
    )
    assert_closed(carved.solids.cut)


def test_every_pattern_of_a_cube_uses_each_crossed_edge():
    for pattern, row in enumerate(cube_table()):
        pairs = [(corner, axis) for corner in range(8) for axis in range(3) if not corner >> axis & 1]
        crossed = {8 * axis + c for c, axis in pairs if (pattern >> c ^ pattern >> (c | 1 << axis)) & 1}
        assert set(row[1 : 1 + 3 * row[0]].tolist()) == crossed


def test_the_source_is_a_solid_s_or_a_sheet_s_signed_distance(any_device):
    points = np.random.default_rng(0).integers(-8, 9, (900, 3)) / 2  # Many are straight under an edge or a corner.
    inside = np.abs(points) - (3, 2.25, 1.25)
    expected = np.linalg.norm(inside.clip(0), axis=1) + inside.max(axis=1).clip(max=0)
    assert Source(any_device, block((0, 0, 0), (6, 4.5, 2.5))).distances(points, 9) == pytest.approx(expected, abs=1e-5)
    plain = Source(any_device, sheet() * (1, 1, 0) + (0, 0, 0.25))
    assert plain.distances(points, 2) == pytest.approx((points[:, 2] - 0.25).clip(-2, 2), abs=1e-5)


@pytest.mark.parametrize(("profile", "area"), [(ROUND, 2.694), (ARCHED, np.pi / 2 + 1.2), (BOX, 3.2)])
def test_each_profile_has_its_cross_section(device, profile, area):
    field = compiled(device, passage(LINE, 2.0, profile=profile, relief=0.0))
    y, z = np.meshgrid(*[np.arange(-3, 3, 0.02) + 0.01] * 2)
    assert (field.distances(np.column_stack([0 * y.ravel(), y.ravel(), z.ravel()])) > 0).sum() * 4e-4 == pytest.approx(
        4 * area, rel=0.005
    )


@pytest.mark.parametrize(("profile", "height"), [(BOX, 1.0), (BOX, 0.6), (ROUND, 0.5)])
def test_a_sloping_roof_has_no_steps(device, profile, height):
    sloping = passage(LINE + [(0, 0, -3), (0, 0, 3)], 2.0, profile=profile, height=height, relief=0.0)
    x = np.linspace(-8, 8, 200)
    gaps = compiled(device, sloping).distances(np.column_stack([x, 0 * x, x / 4 + 2 * height]))
    assert (np.abs(gaps).max() < 0.4, np.ptp(gaps) < 0.005) == (True, True)


def test_each_coil_s_floor_is_level_across_and_its_own(device):
    field = compiled(device, passage(helix(np.array([0, 0, 9]), 7, 5.2, 3), 2.2))
    turns = np.random.default_rng(0).uniform(0.2, 2.8, 500)
    for radius in (5.8, 7, 8.2):
        floor = np.column_stack(
            [radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns), 9 - 1.32 - 5.2 * turns]
        )
        assert field.distances(floor) == pytest.approx(0, abs=0.01)
        assert (field.distances(floor + (0, 0, 1.8)) > 0.3).all()


def test_the_floor_is_blended_through_a_joint_and_stays_level_across(device):
    """Its radius starts to grow at a node, where the segments' own floors meet at a crease of 12%."""
    points = np.array([(-6, 0, 0), (-3, 0, 0), (0, 0, 0), (3, 0, 0), (6, 0, 0)])
    field = compiled(device, passage(points, np.array([2, 2, 2, 2.6, 3.2]), relief=0.0))
    x = np.linspace(-2.9, 2.9, 59)
    middle, side = (-field.distances(np.column_stack([x, np.full(59, y), -1.2 - 0.12 * x.clip(0)])) for y in (0, 0.8))
    assert np.abs(np.diff(middle - 0.12 * x.clip(0), 2)).max() < 0.1 * 0.12 / 5
    assert 0.01 < np.abs(middle).max() < 0.03
    assert side == pytest.approx(middle, abs=1e-5)


def test_a_closed_passage_s_floor_is_blended_round_its_start(device):
    points = helix(np.zeros(3), 6, 0, 1)[:-1] + np.outer(np.sin(np.arange(12) * np.pi / 6), (0, 0, 1))
    field = compiled(device, passage(points, 2 + 0.2 * (np.arange(12) % 2), closed=True, relief=0.0))
    places = np.random.default_rng(0).normal((6, 0, -1.2), (1, 1, 0.2), (2000, 3)).astype(np.float32)
    assert field.distances(places) == pytest.approx(
        plain_distances(field.primitives, 0.25, places, np.full(2000, -0.5)), abs=1e-4
    )


def test_many_points_at_once_get_the_bytes_that_a_few_do(any_device):
    field = Evaluator(any_device, prepare(any_device, random_network(2, Passage.relief), sheet()), 0.25)
    points = points_about(field.primitives, 100_001, 0)
    apart = np.concatenate([field.distances(own) for own in np.array_split(points, 10)])
    assert field.distances(points).tobytes() == apart.tobytes()


def test_floor_bridges_a_later_bore_but_never_blocks_a_capsule(device):
    upper = passage(LINE + (0, 0, 1.5), 1.5, relief=0.0)
    for height, bridged in ((-1.0, True), (0.8, False)):
        lower = passage(LINE[:, (1, 0, 2)] + (0, 0, height), 3.0, relief=0.0)
        for order in ((upper, lower), (lower, upper)):
            field, head = compiled(device, *order), height - 1.8 + 1.76
            assert (field.distances(np.array([(0, 0, 0.55)]))[0] < 0) == bridged
            assert bool(carve(device, Carving(order, 0.5), ROCK).census.notes) != bridged
            assert field.distances(np.array([(1.5, 0, 0.5)]))[0] < 0
            assert (field.distances(np.linspace((0, -3, head), (0, 3, head), 50)) > 0).all()


SLOPE, RING = np.array([(-24, 0, 5), (0, 0, 0), (24, 0, -5)]), helix(np.zeros(3), 12, 0, 1)[:-1]
JUNCTIONS = {
    "a narrower branch": (passage(LINE, 2.0), passage(np.array([(0, 0, 0), (0, 16, 0)]), 1.2)),
    "a wider branch": (passage(LINE, 1.2), passage(np.array([(0, 16, 0), (0, 0, 0)]), 3.0)),
    "a fork that goes down": (passage(LINE * 1.5, 2.0), passage(np.array([(0, 0, 0), (20, 9, -3)]), 2.0)),
    "two branches on a slope": (
        passage(SLOPE, 2.0),
        passage(np.array([(0, 0, 0), (0, 16, 0)]), 2.0),
        passage(np.array([(2.4, 0, -0.5), (2.4, -16, 0)]), 2.0),
    ),
    "a crossing": (passage(SLOPE, 2.0), passage(np.array([(0, -16, 0), (0, 0, 0), (0, 16, 0)]), 1.2)),
    "end to end": (passage(SLOPE[:2], 2.0), passage(SLOPE[1:], 1.5)),
    "a loop's start": (
        passage(RING + RING[:, 1:2] * (0, 0, 0.15), 2.0, closed=True),
        passage(np.array([(11.9, 1.5, 0.2), (26, 8, 0)]), 1.2),
        passage(np.array([(11.9, -1.5, -0.2), (0, -2, 0)]), 1.2),
    ),
}


@pytest.mark.parametrize("name", JUNCTIONS)
def test_there_is_no_ledge_where_passages_meet(device, name):
    """A strip of 1.4 m, which is wider than the capsule's own way through a ledge."""
    rock = block((0, 0, 0), (80, 80, 40))
    carved, turned = (carve(device, Carving(own), rock) for own in (JUNCTIONS[name], JUNCTIONS[name][::-1]))
    field = carved.samples.field
    assert carved.census.notes == []
    for floor, same in zip(field.primitives.floors, turned.samples.field.primitives.floors[::-1], strict=True):
        left = np.cross((0, 0, 1), np.diff(floor, axis=0))
        left *= 0.7 / np.linalg.norm(left, axis=1)[:, None]
        strip = np.vstack([np.vstack(np.linspace(floor[:-1], floor[1:], 8) + side * left) for side in (-1, 0, 1)])
        assert np.abs(field.distances(strip)).max() < 0.15
        assert floor == pytest.approx(same)


def test_a_landing_moves_no_far_end_and_no_passage_without_a_deck(device):
    main, branch = JUNCTIONS["two branches on a slope"][:2]
    alone = [prepare(device, Carving((own,)), ROCK * 2).floors[0] for own in (main, branch)]
    eased = prepare(device, Carving((main, branch)), ROCK * 2).floors
    assert (np.abs(eased[0] - alone[0]).max() > 0.3, (eased[0] - alone[0])[[0, 1, -2, -1]].any()) == (True, False)
    assert np.array_equal(
        prepare(device, Carving((replace(main, carries=False), branch)), ROCK * 2).floors[0], alone[0]
    )


def test_a_shaft_beside_a_junction_stays_a_shaft(device):
    well = passage(np.array([(0, 0, 0), (0, 0.5, 0), (0, 0.5, -0.5), (0, 0.5, -1), (0, 0.5, -9)]), 2.0)
    alone, met = (prepare(device, Carving(own), ROCK).floors[0] for own in ((well,), (well, passage(LINE, 2.0))))
    assert np.array_equal(alone, met)


def test_a_bore_too_small_for_the_capsule_is_opened_for_it(device):
    field = compiled(device, passage(LINE, 0.3))
    assert (field.distances(np.array([(0, 0.34, 0.5), (3, 0, 1.57), (-4, 0, -0.17)])) > 0).all()


def test_relief_is_in_bounds_and_fades_at_the_floor_and_at_a_mouth(device):
    carved = carve(device, Carving((passage(LINE * 2.5, 3.0),)), ROCK)
    x, y, z = carved.solids.cut.vertices.T
    bumps, wall = np.hypot(y, z) - 3, (np.abs(x) < 28) & (z > -1.5)
    deep = wall & (np.abs(x) < 14) & (z > -0.8)
    assert 0.15 < np.abs(bumps[deep]).max() < 0.215
    assert np.abs(bumps[wall & (np.abs(x) > 22)]).max() < 0.005
    assert z[(np.abs(x) < 28) & (np.abs(y) < 2) & (z < 0)] == pytest.approx(-1.8, abs=0.003)
    assert (carved.solids.cut.traits[deep, 1].max(), carved.solids.cut.traits[np.abs(x) > 22, 1].min()) == (0, 1)
    heights, normals = relief_errors(carved)
    assert (np.percentile(heights, 99) < 0.02, np.percentile(normals, 99) < 5) == (True, True)


@pytest.mark.parametrize(
    ("radius", "more"),
    [
        (7.5, {}),
        (14, {}),
        (3, {"height": 3}),
        (3.7, {"profile": BOX}),
        (8, {"profile": BOX}),
        (2, {"wavelengths": (2, 1, 0.5)}),
    ],
    ids=str,
)
def test_relief_is_true_in_a_great_hall_and_at_short_wavelengths(device, radius, more):
    hall = passage(np.array([(-9, 0, 0), (0, 2, 0), (9, 0, 1)]), radius, **more)
    heights, normals = relief_errors(carve(device, Carving((hall,), 0.4), ROCK * 2))
    assert (np.percentile(heights, 99) < 0.02, np.percentile(normals, 99) < 5) == (True, True)


def test_an_end_in_the_open_is_brought_to_the_ground(device):
    for height in (1.0, 2.6):
        floor = prepare(device, Carving((passage(np.array([(-66, 0, height), (-30, 0, 4)]), 2.0),)), sheet()).floors[0]
        assert floor[0, 2] == pytest.approx(0, abs=0.011)


def test_columns_are_evenly_spaced_under_a_deck_that_wanders_along_an_axis(device):
    points = np.column_stack([np.arange(-18, 19), 0.05 * np.sin(np.arange(37)), np.full(37, 28)])
    columns = prepare(device, Carving((passage(points, 1.0),)), ROCK).columns
    assert np.diff(columns["x"]) == pytest.approx([6] * 5, abs=0.5)


def test_moving_one_point_rebuilds_only_near_bricks_and_gives_the_same_mesh(device):
    points = np.column_stack([np.linspace(-90, 90, 31), 3 * np.sin(np.arange(31)), np.zeros(31)])
    rock, moved = block((0, 0, 0), (170, 40, 40)), points + (np.arange(31) == 9)[:, None] * (0.5, 2, 0.3)
    first = carve(device, Carving((passage(points, 1.5),)), rock)
    edited, afresh = (carve(device, Carving((passage(moved, 1.5),)), rock, last) for last in (first, None))
    assert 0 < edited.census.rebuilt < 0.25 * edited.census.bricks
    assert edited.meshes.remade.mean() < 0.3
    assert digest(edited) == digest(afresh) != digest(first)


def changed(carving, rng):
    passages = list(carving.passages)
    own = passages[number := rng.integers(len(passages))]
    points, at = np.reshape(own.points, (-1, 4)), rng.integers(1, len(own.points) // 4)
    moved = points + (np.arange(len(points)) == at)[:, None] * rng.uniform(-1, 1, 4) * (2, 2, 1, 0.2)
    changes = [
        *[{"points": moved.ravel().tolist()}] * 3,
        {"points": np.insert(points, at, (points[at - 1] + moved[at]) / 2, axis=0).ravel().tolist()},
        {"points": points[: max(at, 3)].ravel().tolist()},
        {"closed": not own.closed},
        {"relief": 0.21 - own.relief},
        {},
    ]
    passages[number] = replace(own, **changes[rng.integers(len(changes))])
    orders = [*[passages] * 5, passages[::-1], [own, *passages], passages[len(passages) > 1 :]]
    return replace(carving, passages=tuple(orders[rng.integers(len(orders))]))


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_edits_gives_the_bytes_of_a_fresh_start(device, seed):
    rng, carving, rock = np.random.default_rng(seed), replace(random_network(seed, 0.21), voxel=0.4), sheet()
    last, kept = carve(device, carving, rock), 0
    for step in range(10):
        carving, rock = changed(carving, rng), rock + (0, 0, 0.3 * (step == 6))
        last = carve(device, carving, rock, last)
        assert digest(last) == digest(carve(device, carving, rock))
        kept += not last.meshes.remade.all()
    assert kept > 4


@pytest.mark.long
def test_the_bytes_are_the_same_on_every_device(device):
    carving = replace(random_network(5, Passage.relief), voxel=0.4)
    expected = digest(carve(device, carving, sheet()))
    assert all(digest(carve(Device(own, name, 16), carving, sheet())) == expected for name, own in installed().items())
    like_a_gpu = Device(device.queue.device, device.name)
    like_a_gpu.is_cpu = False  # One lane, and no voxel passed over.
    assert digest(carve(like_a_gpu, carving, sheet())) == expected


@pytest.mark.long
def test_the_bytes_are_the_same_when_every_launch_is_divided(device):
    carving = replace(random_network(5, Passage.relief), voxel=0.4)
    like_a_gpu = Device(device.queue.device, device.name, pacing=Pacing(piece_seconds=0.0, items_a_unit=16))
    like_a_gpu.is_cpu = False
    assert digest(carve(like_a_gpu, carving, sheet())) == digest(carve(device, carving, sheet()))


def test_a_steep_floor_a_shaft_and_a_miss_are_noted(device):
    steep, shaft = passage(LINE + [(0, 0, 0), (0, 0, 12)], 1.0, "Ramp"), passage(LINE[:, ::-1], 1.0, "Well")
    carved = carve(device, Carving((steep, shaft, passage(LINE + (0, 0, 30), 1.0, "Sky")), 0.5), ROCK)
    assert carved.census.notes == [
        '"Ramp" has a grade of 50%, and its limit is 35%.',
        '"Well" has a shaft with no floor, and its limit is 35%.',
        '"Sky" misses the rock.',
    ]
    assert_closed(carved.solids.cut)


@pytest.mark.parametrize(("shift", "misses"), [((0, 0, 23), True), ((0, 0, 22), False), ((0, 23.5, 0), False)])
def test_a_passage_misses_the_rock_only_if_it_cuts_none(device, shift, misses):
    """Its floor is 2.4 m below its middle, and its sides are 4 m from it."""
    assert bool(prepare(device, Carving((passage(LINE + shift, 4.0),)), ROCK).notes) == misses


def test_a_closed_passage_has_no_ends(device):
    carved = carve(
        device, Carving((passage(helix(np.zeros(3), 9, 0, 1)[:-1], 2.0, closed=True),)), ball_triangles(16) * 30
    )
    assert len(carved.solids.cut.vertices) - len(carved.solids.cut.triangles) / 2 == 0  # As for a torus.


@pytest.mark.parametrize(
    ("carving", "cause"),
    [
        (Carving((passage(LINE[:1], 1.0),)), "at least two points"),
        (Carving((passage(LINE * 0, 1.0),)), "at least two points"),
        (Carving((passage(LINE, np.array([1, 0])),)), "a radius of 0 m"),
        (Carving((passage(LINE * np.nan, 1.0),)), "not a number"),
        (Carving((passage(LINE * 1e5, 1.0),)), "2,400 km long"),
        (Carving((passage(LINE, 3.0),), 0.005), "raise the voxel size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(device, carving, cause):
    with pytest.raises(ThrongError, match=cause):
        carve(device, carving, ROCK)
