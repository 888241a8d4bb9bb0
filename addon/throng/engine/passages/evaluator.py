"""The compiled field: sparse bricks, each with short lists of what can matter in it."""

import numpy as np

from ..compute.device import Argument, Buffer, Device
from ..ragged import firsts_of
from . import layout
from .candidates import Candidates, candidates_of, check_room, touched_by
from .edits import old_numbers
from .primitives import Primitives, extents_of

_MANY, _MANY_A_BRICK = 20_000, 8  # A core batches its queries by brick if it gets this many.


class Evaluator:
    """Only the bricks that an edit has touched since the `last` are compiled. The others are as they were there."""

    def __init__(self, device: Device, primitives: Primitives, voxel: float, last: "Evaluator | None" = None) -> None:
        self.device, self.primitives, self.voxel, self.band = device, primitives, voxel, layout.band_for(voxel)
        self.kernels = layout.program(device, "passages/bricks.cl", "passages/mesh.cl")
        self._extents = extents_of(primitives, self.band)
        check_room(self._extents, voxel)
        if last and (last.device, last.voxel) == (device, voxel):
            bricks, twins = self._edit(last)
        else:
            self._tables = upload_primitives(device, primitives)
            bricks = self._compile(candidates_of(self._extents, voxel), 0)
            twins = np.full(len(bricks), -1)
        *others, supports = bricks["counts"]["value"].T > 0
        order = np.append(np.flatnonzero(supports), np.flatnonzero(np.any(others, axis=0) & ~supports))
        self.supported = int(supports.sum())  # The bricks with a deck or a column, which come first.
        self.bricks, self.twins = bricks.take(order), twins.take(order).astype(np.int32)  # Each in the last, or -1.
        size = 1 << (4 * len(self.bricks)).bit_length()
        self.index: list[Argument] = [size - 1, device.zeros(4 * size), device.upload(self.bricks)]
        self.kernels["index_bricks"](len(self.bricks), *self.index)
        self.arguments: list[Argument] = [float(voxel), self.band, *self._tables, self._lists, *self.index]

    def _compile(self, candidates: Candidates, kept: int) -> np.ndarray:
        """Their bricks, whose lists come after room for so many entries that are `kept`."""
        device, bricks = self.device, layout.BRICK.zeros(len(candidates.counts))
        bricks["x"], bricks["y"], bricks["z"] = candidates.places.T
        bricks["first"], bricks["counts"]["value"][:, 0] = firsts_of(candidates.counts), candidates.counts
        self._lists = device.empty(4 * (kept + len(layout.LISTS) * len(candidates.numbers)))
        pruned = (device.upload(self._entries(candidates.numbers)), kept, on_bricks := device.upload(bricks))
        self.kernels["prune"](len(bricks), float(self.voxel), self.band, *self._tables[:2], *pruned, self._lists)
        return device.download(on_bricks, layout.BRICK.dtype, len(bricks))

    def _entries(self, numbers: np.ndarray) -> np.ndarray:
        """Of primitives, as a list has them."""
        segments = len(self.primitives.segments)
        return np.where(numbers < segments, numbers, numbers + (layout.IS_COLUMN - segments)).astype(np.uint32)

    def _edit(self, last: "Evaluator") -> tuple[np.ndarray, np.ndarray]:
        """All the bricks in order, and their twins."""
        device, was = self.device, old_numbers(last.primitives, self.primitives)
        now = np.full(len(last._extents), -1)
        now[was[was >= 0]] = np.flatnonzero(was >= 0)
        old_rows = np.append(last.primitives.segments["first_row"].astype(int), -1)
        self._tables = upload_primitives(
            device, self.primitives, (last._tables[2], old_rows[was[: len(self.primitives.segments)]])
        )
        touched = touched_by(self._extents, was < 0, last._extents[now < 0], self.voxel)
        found = device.empty(4 * len(touched.places))
        self.kernels["find_bricks"](len(touched.places), device.upload(touched.places), *last.index, found)
        dropped = device.download(found, np.int32, len(touched.places))
        twins = np.delete(np.arange(len(last.bricks)), dropped[dropped >= 0])
        kept = last.bricks.take(twins)
        lengths = kept["counts"]["value"].sum(axis=1, dtype=int)
        made, firsts = self._compile(touched, int(lengths.sum())), firsts_of(lengths)
        runs = device.upload(np.column_stack([kept["first"], firsts, lengths]).astype(np.uint32))
        renamed = (len(last.primitives.segments), device.upload(self._entries(now)))
        self.kernels["keep_lists"](len(kept), runs, *renamed, last._lists, self._lists)
        kept["first"] = firsts
        bricks = np.concatenate([kept, made])
        order = np.lexsort([bricks[axis] for axis in "zyx"])
        return bricks.take(order), np.append(twins, np.full(len(made), -1)).take(order)

    @property
    def size(self) -> int:
        return sum(own.size for own in self.arguments if isinstance(own, Buffer))

    def query(self, points: Buffer, count: int, values: Buffer) -> None:
        """`values` has the source's distance at each point, and gets the carved rock's. Both stop at the band."""
        device, bricks = self.device, len(self.bricks)
        runs = min(device.queue.device.max_compute_units, count // max(_MANY, _MANY_A_BRICK * bricks))
        if device.lanes == 1 or not runs:
            self.kernels["query"](count, *self.arguments, points, values)
            return
        kernel = layout.program(device, "passages/batches.cl", lanes=device.lanes)["query_batches"]
        batches, waiting = device.empty(4 * device.lanes * runs * bricks), device.zeros(4 * -(-runs * bricks // 4))
        sizes = (device.group_size, count, bricks)
        kernel(runs * device.group_size, *sizes, *self.arguments, points, values, batches, waiting)

    def distances(self, points: np.ndarray) -> np.ndarray:
        on_points, values = self.device.upload(points.astype(np.float32)), self.device.empty(4 * len(points))
        self.primitives.source.measure(on_points, len(points), self.band, values)
        self.query(on_points, len(points), values)
        return self.device.download(values, np.float32, len(points))


def upload_primitives(
    device: Device, primitives: Primitives, old: tuple[Buffer, np.ndarray] | None = None
) -> tuple[Buffer, Buffer, Buffer]:
    """The segments, the columns and the relief table. `old` is a table, and each segment's first row in it or -1."""
    segments, rows = device.upload(primitives.segments), primitives.segments["rows"]
    owners = np.repeat(np.arange(len(rows), dtype=np.uint32), rows)
    table = device.empty(2 * layout.ANGLES * len(owners))
    old_table, old_rows = old or (table, np.full(len(rows), -1))
    given = map(device.upload, (owners, layout.RING.astype(np.float32), old_rows.astype(np.int32)))
    tabulate = layout.program(device, *layout.WIDE_FILES, lanes=device.lanes)["tabulate"]
    tabulate(layout.ANGLES // device.lanes * len(owners), segments, *given, old_table, table)
    return segments, device.upload(primitives.columns), table
