"""The user's rock on the device. It is solid wherever its surface is above, so an open sheet is solid below."""

import numpy as np

from ..compute.device import Buffer, Device
from ..compute.tree import box_tree
from ..ragged import ragged_ranges
from . import layout

_PATCH = 8.0  # Metres.


class Source:
    def __init__(self, device: Device, triangles: np.ndarray) -> None:
        boxes, ordered = box_tree(triangles if len(triangles) else np.full((1, 3, 3), 1e9))
        self._device, self._tree = device, (len(boxes) // 2, device.upload(boxes), device.upload(ordered))
        self._kernels = device.program(
            *layout.SOURCES, "passages/source.cl", structs=layout.STRUCTS, constants=layout.CONSTANTS
        )

    def measure(self, points: Buffer, count: int, reach: float, into: Buffer) -> None:
        """Signed distances, which are negative in rock and go no further than `reach`."""
        self._kernels["measure"](count, *self._tree, float(reach), points, into)

    def zones(self, points: Buffer, count: int, reach: float) -> Buffer:
        """A byte for the cube that goes `reach` each way from each point: its zone, or 0 if it may meet the surface."""
        self._kernels["find_zones"](count, *self._tree, float(reach), points, zones := self._device.empty(count))
        return zones

    def distances(self, points: np.ndarray, reach: float) -> np.ndarray:
        self.measure(
            self._device.upload(points.astype("f4")), len(points), reach, into := self._device.empty(4 * len(points))
        )
        return self._device.download(into, np.float32, len(points)).astype(float)

    def ground_below(self, points: np.ndarray) -> np.ndarray:
        """The height of the first surface under each, or minus infinity."""
        return self._plumb("drop", points)

    def overlaps_at(self, points: np.ndarray) -> bool:
        """Whether any is in two of its pieces at once."""
        return bool((self._plumb("count_pieces", points) > 1).any())

    def _plumb(self, kernel: str, points: np.ndarray) -> np.ndarray:
        into = self._device.empty(4 * len(points))
        self._kernels[kernel](len(points), *self._tree, self._device.upload(points.astype("f4")), into)
        return self._device.download(into, np.float32, len(points)).astype(float)


def near_in_plan(triangles: np.ndarray, points: np.ndarray, reach: float) -> np.ndarray:
    """Which triangles may be within reach of a point when seen from above, and a few more."""
    corner, side = points[:, :2].min(axis=0) - reach, max(_PATCH, reach, np.ptp(points[:, :2], axis=0).max() / 2000)
    shape = ((points[:, :2].max(axis=0) + reach - corner) // side + 1).astype(int)
    marked, (own, step) = np.zeros(shape + 1, int), ragged_ranges(np.full(len(points), 9))
    cells = (points[own, :2] + (np.column_stack(np.divmod(step, 3)) - 1) * reach - corner) // side
    marked[tuple(cells.clip(0, shape - 1).astype(int).T + 1)] = 1
    sums, (a, b, c) = marked.cumsum(axis=0).cumsum(axis=1), triangles[..., :2].transpose(1, 0, 2)
    west, south = ((np.minimum(np.minimum(a, b), c) - corner) // side).clip(0, shape).astype(int).T
    east, north = ((np.maximum(np.maximum(a, b), c) - corner) // side + 1).clip(0, shape).astype(int).T
    return sums[east, north] - sums[west, north] - sums[east, south] + sums[west, south] > 0
