"""The closed meshes that are made from the grid on the device, brick by brick."""

from typing import NamedTuple

import numpy as np

from ..compute.device import Buffer
from .cubes import cube_table
from .grid import Samples
from .layout import BRICKS_A_GROUP, SIDE, WIDE_FILES, program, zone_reach
from .settings import BURIED, OPEN, Solid, Solids


class _Mesh(NamedTuple):
    solid: Solid
    buffers: list[Buffer]  # The same on the device.
    firsts: np.ndarray  # (bricks + 1, 2): each brick's first vertex and triangle.


def _any_of_eight(flags: np.ndarray) -> np.ndarray:
    return flags.view(np.uint64)[:, 0] != 0


class Meshes:
    """`last` must be of the same rock, and of the samples that these were edited from. Most bricks keep its parts."""

    def __init__(self, samples: Samples, last: "Meshes | None" = None) -> None:
        self._field = field = samples.field
        self._device, count = field.device, len(field.bricks)
        self._kernels = field.kernels | program(self._device, *WIDE_FILES, lanes=self._device.lanes)
        self._on_neighbours = self._device.empty(4 * 8 * count)
        self._kernels["find_neighbours"](count, *field.index, self._on_neighbours)
        self._neighbours = self._device.download(self._on_neighbours, np.int32, 8 * count).reshape(-1, 8)
        self._twins = field.twins if last else np.full(count, -1, np.int32)
        last = last if (self._twins >= 0).any() else None
        self._zones, self.remade = self._find_zones(last), self._stale(last)
        self._every = self._device.upload(np.arange(count, dtype=np.uint32))
        shared = [*map(self._device.upload, (self._zones, cube_table()))]
        shared += [self._device.empty(size * count) for size in (*[4 * SIDE**2] * 3, 1, 8)]
        cut, added, mouths = last._meshes if last else (None, None, None)
        self._meshes: list[_Mesh] = [
            self._mesh(shared, samples.cut, count, 0, cut, is_air=True),
            self._mesh(shared, samples.added, field.supported, BURIED, added, is_air=False),
            self._mesh(shared, samples.cut, count, BURIED | OPEN, mouths, is_air=True),
        ]
        self.solids = Solids(*(own.solid for own in self._meshes))

    def _find_zones(self, last: "Meshes | None") -> np.ndarray:
        """(bricks, 8), of their blocks."""
        field, new = self._field, self._twins < 0
        zones = last._zones[self._twins] if last else np.zeros((len(new), 8), np.uint8)
        middles = self._device.empty(12 * (blocks := 8 * int(new.sum())))
        self._kernels["place_blocks"](blocks, float(field.voxel), self._device.upload(field.bricks[new]), middles)
        found = field.primitives.source.zones(middles, blocks, zone_reach(field.voxel))
        zones[new] = self._device.download(found, np.uint8, blocks).reshape(-1, 8)
        return zones

    def _stale(self, last: "Meshes | None") -> np.ndarray:
        """A brick's vertices depend on its neighbours' samples, and its triangles on its neighbours' vertices."""
        if not last:
            return np.ones(len(self._twins), bool)
        twins = np.append(np.where(self._twins < 0, -2, self._twins), -1)
        moved = _any_of_eight(twins.take(self._neighbours) != last._neighbours.take(self._twins, axis=0))
        return _any_of_eight(np.append(moved, False).take(self._neighbours))

    def _with_neighbours(self, chosen: np.ndarray) -> np.ndarray:
        if chosen.all():
            return chosen
        found = np.zeros(len(self._neighbours) + 1, bool)
        found[self._neighbours[: len(chosen)][chosen]] = True
        return found[: len(chosen)]

    def _chosen(self, bricks: np.ndarray) -> tuple[int, int, Buffer]:
        """What `Kernel.grouped` takes first, for a work-item to each of these."""
        numbers = np.flatnonzero(bricks).astype(np.uint32)
        on_numbers = self._every if len(numbers) in (0, len(bricks)) else self._device.upload(numbers)
        return BRICKS_A_GROUP, len(numbers), on_numbers

    def _mesh(
        self, shared: list[Buffer], values: Buffer, count: int, left_out: int, old: _Mesh | None, is_air: bool
    ) -> _Mesh:
        """Of the first `count` bricks."""
        device, field, kernels, bricks = self._device, self._field, self._kernels, self._field.index[2]
        remade, twins = self.remade[:count], self._twins[:count]
        on_zones, cubes, signs, edges, row_firsts, fullness, on_sizes = shared
        known = (count, self._on_neighbours, signs, cubes, edges, row_firsts)
        counted = self._with_neighbours(remade)
        zoned = (bricks, on_zones, left_out)
        kernels["find_signs"].grouped(*self._chosen(self._with_neighbours(counted)), values, *zoned, signs, fullness)
        kernels["count_brick"].grouped(*self._chosen(counted), *known, fullness, on_sizes)
        sizes = device.download(on_sizes, np.uint32, 2 * count).reshape(-1, 2)
        if old:
            sizes[~counted] = np.diff(old.firsts, axis=0)[twins[~counted]]
        firsts = np.vstack([(0, 0), sizes.cumsum(axis=0)]).astype(np.uint32)
        (points, faces), used, on_firsts = firsts[-1].tolist(), np.logical_or(*sizes.T), device.upload(firsts)
        buffers = [device.empty(size) for size in (12 * points, 12 * faces, 12 * points, 4 * faces)]
        vertices, triangles, traits, marks = buffers
        if old:
            kept = (self._on_neighbours, device.upload(twins), device.upload(old.firsts), *old.buffers)
            kernels["keep_brick"].grouped(*self._chosen(used & ~remade), on_firsts, count, *kept, *buffers)
        made = (float(field.voxel), bricks, values, vertices, triangles, marks)
        chosen = self._chosen(used & remade)
        kernels["mesh_brick"].grouped(*chosen, on_firsts, *known, *made)
        kernels["describe"].grouped(*chosen, on_firsts, *field.arguments, vertices, traits)
        kernels["mark"].grouped(*chosen, on_firsts, int(is_air), vertices, traits, triangles, marks)
        solid = Solid(
            device.download(vertices, np.float32, 3 * points).reshape(-1, 3),
            device.download(triangles, np.int32, 3 * faces).reshape(-1, 3),
            device.download(traits, np.float32, 3 * points).reshape(-1, 3),
            device.download(marks, np.uint8, 4 * faces).reshape(-1, 4),
        )
        return _Mesh(solid, buffers, firsts)
