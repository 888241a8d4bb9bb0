"""The narrow-band grid that the bricks hold, and the closed meshes made from it on the device."""

import numpy as np

from ..compute.device import Buffer
from ..compute.scan import Scan
from .cubes import cube_table
from .evaluator import Evaluator
from .layout import SIDE, program, zone_reach
from .settings import BURIED, OPEN, Solid, Solids


class Samples:
    """Of the air that is cut out of the rock, and of the decks and columns that are added to it.

    A brick whose lists hold the same as in the `last` samples is copied from them.
    """

    def __init__(self, field: Evaluator, last: "Samples | None" = None) -> None:
        self.field, device, count = field, field.device, len(field.bricks)
        self.cut, self.added = (device.empty(2 * SIDE**3 * bricks) for bricks in (count, field.supported))
        device.clear(twins := device.empty(4 * count), 0xFFFFFFFF)
        old = last if last and (last.field.device, last.field.voxel) == (device, field.voxel) else self
        if old is not self:
            field.kernels["find_twins"](count, field.index[2], *old.field.index, twins)
        fill = program(device, "passages/fill.cl", lanes=device.lanes)["fill"]
        fill(SIDE**3 // device.lanes * count, *field.arguments, twins, old.cut, old.added, self.cut, self.added)
        self.rebuilt = int((device.download(twins, np.int32, count) < 0).sum())

    def solids(self) -> Solids:
        field, count = self.field, len(self.field.bricks)
        middles, neighbours = (field.device.empty(size * 8 * count) for size in (12, 4))
        field.kernels["find_neighbours"](count, *field.index, neighbours)
        field.kernels["place_blocks"](8 * count, float(field.voxel), field.index[2], middles)
        zones = field.primitives.source.zones(middles, 8 * count, zone_reach(field.voxel))
        return Solids(
            self._mesh(self.cut, count, zones, neighbours, 0),
            self._mesh(self.added, field.supported, zones, neighbours, BURIED),
            self._mesh(self.cut, count, zones, neighbours, BURIED | OPEN),
        )

    def _mesh(self, values: Buffer, count: int, zones: Buffer, neighbours: Buffer, left_out: int) -> Solid:
        """Of the first `count` bricks."""
        device, kernels, rows = self.field.device, self.field.kernels, SIDE**2 * count
        voxel, bricks = float(self.field.voxel), self.field.index[2]
        signs, edges, first_vertices, first_triangles = (device.empty(4 * rows) for _ in range(4))
        table, scans = device.upload(cube_table()), (Scan(device, rows), Scan(device, rows))
        known = (neighbours, signs, table, edges, first_vertices, first_triangles)
        kernels["find_signs"](rows, values, bricks, zones, left_out, signs)
        kernels["count_row"](rows, *known)
        for scan, counts in zip(scans, (first_vertices, first_triangles), strict=True):
            scan(counts)
        points, faces = (int(device.download(scan.total, np.uint32, 1)[0]) * bool(rows) for scan in scans)
        vertices, triangles, traits, marks = map(device.empty, (12 * points, 12 * faces, 12 * points, 4 * faces))
        kernels["mesh_row"](rows, *known, voxel, bricks, values, vertices, triangles, marks)
        kernels["describe"](points, *self.field.arguments, vertices, traits)
        kernels["mark"](faces, int(values is self.cut), vertices, traits, triangles, marks)
        return Solid(
            device.download(vertices, np.float32, 3 * points).reshape(-1, 3),
            device.download(triangles, np.int32, 3 * faces).reshape(-1, 3),
            device.download(traits, np.float32, 3 * points).reshape(-1, 3),
            device.download(marks, np.uint8, 4 * faces).reshape(-1, 4),
        )
