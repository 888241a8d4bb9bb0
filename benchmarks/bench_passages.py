"""Passages: the compiled field beside a search of a tree, and curve to mesh beside Blender's SDF grid nodes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from throng.engine.compute.device import Argument, Buffer, Device
from throng.engine.compute.layout import as_vecs
from throng.engine.compute.tree import BOX
from throng.engine.mesh import Mesh
from throng.engine.passages import layout
from throng.engine.passages.carving import carve
from throng.engine.passages.evaluator import Evaluator, upload_primitives
from throng.engine.passages.grid import Samples
from throng.engine.passages.primitives import Primitives, extents_of, prepare
from throng.engine.passages.settings import Carving, Passage
from throng.engine.shapes import box
from timing import median_seconds, run_parts

QUERIES, VOXEL, RADIUS = 1_000_000, 0.25, 3.0
AIMS = "2 to 4 candidates in a brick's list, the slow path under 10% of the time, 0.3 µs a query, and 30 ms to compile"


def _block(size: tuple[float, float, float]) -> np.ndarray:
    box(mesh := Mesh(), (0, 0, 0), size, "Rock")
    vertices, corners, *_ = mesh.arrays()
    return vertices[corners.reshape(-1, 4)[:, [(0, 1, 2), (0, 2, 3)]]].reshape(-1, 3, 3)


def _carving(points: np.ndarray) -> Carving:
    return Carving(
        (Passage("Passage", np.pad(points, ((0, 0), (0, 1)), constant_values=RADIUS).ravel().tolist()),), VOXEL
    )


def kilometre(count: int = 1, moved: float = 0.0) -> tuple[Carving, np.ndarray]:
    """The point in its middle is `moved` aside."""
    along = np.linspace(0, count, 100 * count + 1)
    points = np.column_stack([930 * (along - count / 2), 25 * np.sin(21 * along), 6 * np.sin(13 * along)])
    points[50 * count, 1] += moved
    return _carving(points), _block((930 * count - 30, 100, 60))


def _tree(device: Device, primitives: Primitives) -> list[Argument]:
    """Halving the route in order gives as good a tree as sorting does, for nothing."""
    starts, ends, reaches = np.hsplit(extents_of(primitives, band := layout.band_for(VOXEL)), (3, 6))
    leaves = 1 << (len(starts) - 1).bit_length()
    low, high = np.full((2, 2 * leaves, 3), [[[1e9]], [[-1e9]]])
    low[leaves:][: len(starts)] = np.minimum(starts, ends) - reaches
    high[leaves:][: len(starts)] = np.maximum(starts, ends) + reaches
    for level in reversed(range(leaves.bit_length() - 1)):
        own, below = slice(1 << level, 2 << level), slice(2 << level, 4 << level)
        low[own], high[own] = low[below].reshape(-1, 2, 3).min(axis=1), high[below].reshape(-1, 2, 3).max(axis=1)
    boxes = BOX.zeros(len(low))
    boxes["middle"], boxes["reach"] = as_vecs((low + high) / 2), as_vecs((high - low) / 2)
    numbers = np.append(np.arange(len(primitives.segments)), np.arange(len(primitives.columns)) + layout.IS_COLUMN)
    tree = (leaves, device.upload(boxes), device.upload(numbers.astype(np.uint32)))
    return [VOXEL, band, *upload_primitives(device, primitives), *tree]


def queries(device: Device) -> dict[str, float]:
    """The narrow band of 1 km, as meshing asks for it, and then a million points near its walls in no order.

    Both sides start from the curve, and use the relief table. The tree is told which voxels are in the band.
    """
    carving, rock = kilometre()
    carved, rng = carve(device, carving, rock), np.random.default_rng(0)
    samples, wall, census = carved.samples, carved.solids.cut.vertices, carved.census
    field, voxels = samples.field, census.bricks * layout.SIDE**3
    kernels = layout.program(device, Path(__file__).with_name("segment_tree.cl").absolute())

    def compiled() -> Evaluator:
        return Evaluator(device, prepare(device, carving, rock), VOXEL)

    def searched(kernel: str, count: int, *more: Argument) -> None:
        kernels[kernel](count, *_tree(device, prepare(device, carving, rock)), *more)

    def timed(work: Callable[[], object]) -> float:
        return median_seconds(work, device.finish)

    def check(ours: Buffer, theirs: Buffer) -> None:
        if len({device.download(own, np.uint8, own.size).tobytes() for own in (ours, theirs)}) > 1:
            raise SystemExit("The two sides' values differ.")

    cut, added = device.empty(samples.cut.size), device.empty(samples.added.size)
    filling = timed(lambda: Samples(compiled()))
    searching = timed(lambda: searched("search_voxels", voxels, field.index[2], cut, added))
    check(samples.cut, cut)
    check(samples.added, added)
    print(f"{voxels:,} voxels with construction: {filling * 1e3:.0f} ms compiled, {searching * 1e3:.0f} ms by tree")

    scattered = wall[rng.integers(len(wall), size=QUERIES)] + rng.normal(0, VOXEL, (QUERIES, 3))
    points, ours, theirs = device.upload(scattered.astype("f4")), *(device.empty(4 * QUERIES) for _ in range(2))
    for values in (ours, theirs):
        field.primitives.source.measure(points, QUERIES, field.band, values)
    whole = timed(lambda: compiled().query(points, QUERIES, ours))
    one_by_one = timed(lambda: searched("search_points", QUERIES, points, theirs))
    check(ours, theirs)
    print(f"{QUERIES:,} points with construction: {whole * 1e3:.0f} ms compiled, {one_by_one * 1e3:.0f} ms by tree")
    kernels["find_slow"](QUERIES, *field.arguments, points, flags := device.empty(QUERIES))
    slow = scattered[device.download(flags, np.bool_, QUERIES)]
    on_slow, querying = device.upload(slow.astype("f4")), timed(lambda: field.query(points, QUERIES, ours))
    print(f"Aims: {AIMS}")
    return {
        "ratio": searching / filling,
        "band_ms": filling * 1e3,
        "tree_ms": searching * 1e3,
        "scattered_ratio": one_by_one / whole,
        "voxel_ns": timed(lambda: Samples(field)) / voxels * 1e9,
        "query_us": querying / QUERIES * 1e6,
        "compile_ms": timed(compiled) * 1e3,
        **{f"{name}_candidates": mean for name, mean in zip(layout.LISTS, census.lists, strict=True)},
        "slow_query_percent": len(slow) / QUERIES * 100,
        "slow_time_percent": timed(lambda: field.query(on_slow, len(slow), ours)) / querying * 100,
        "table_mb": field.primitives.segments["rows"].sum() * layout.ANGLES * 2 / 1e6,
        "km_solids_ms": timed(lambda: carve(device, carving, rock)) * 1e3,
        "km_edit_ms": timed(lambda: carve(device, kilometre(moved=1.0)[0], rock, carved)) * 1e3,
    }


def meshes(device: Device) -> dict[str, float]:
    """100 m of helix, cut from a box. Blender's has no floor, no relief and no attributes."""
    from blender_sdf import time_both

    along = np.linspace(0, 4 * np.pi, 41)
    points = np.column_stack([7.85 * np.cos(along), 7.85 * np.sin(along), 8 - 8 * along / (2 * np.pi)])
    ours, theirs = time_both(device, _carving(points), _block((26, 26, 20)))
    return {"mesh_ratio": theirs / ours, "mesh_ms": ours * 1e3, "blender_sdf_ms": theirs * 1e3}


if __name__ == "__main__":
    run_parts(__doc__, queries, meshes)
