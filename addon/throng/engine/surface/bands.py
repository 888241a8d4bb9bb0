"""Drawing along a road."""

import numpy as np

from ..mesh import Mesh
from ..roads.link import Link

SKIRT = 0.7  # How far the sides of a road reach down, to meet the ground or show a bridge's thickness.
LINE, ZEBRA_BAR = 0.14, 0.5  # The widths of paint.

# A distance from the centre line toward the kerb, a height, and the side whose recesses move it outward, or zero.
_Place = tuple[float, float, int]


class Profile:
    """Lines in a road's cross-section, which become bands when they are swept along it."""

    def __init__(self) -> None:
        self._lines: list[tuple[_Place, _Place]] = []
        self._materials: list[str] = []

    def between(self, a: _Place, b: _Place, material: str) -> None:
        """It faces up if `a` is nearer the kerb."""
        self._lines.append((a, b))
        self._materials.append(material)

    def raised(self, outer: float, inner: float, height: float, material: str, side: int = 0) -> None:
        self.between((outer, -SKIRT, side), (outer, height, side), "Kerb")
        self.between((outer, height, side), (inner, height, side), material)
        self.between((inner, height, side), (inner, -SKIRT, side), "Kerb")

    def sweep(
        self,
        mesh: Mesh,
        link: Link,
        kerb: int,
        start: float = 0.0,
        end: float = np.inf,
        depths: np.ndarray | None = None,
    ) -> None:
        """`depths` are the link's `recess_depths`."""
        first, last = (round(min(at / link.length, 1) * (len(link.points) - 1)) for at in (start, end))
        if self._lines and first < last:
            keep = link.essential[first : last + 1].copy()
            keep[0] = keep[-1] = True
            if depths is not None:
                kinks = np.diff(depths[:, first : last + 1], 2)
                keep[1:-1] |= np.abs(kinks).max(axis=0, initial=0) > 1e-6
            index, lines = keep.nonzero()[0] + first, np.array(self._lines)[:, ::kerb, None]
            reach = lines[..., :1]
            if depths is not None:
                reach = reach + lines[..., 2:] * depths[:, index][lines[:, :, 0, 2].astype(int), :, None]
            sides = link.points[index] + link.left[index] * (kerb * reach)
            sides[..., 2] += lines[..., 1]
            mesh.add_strips(sides, self._materials)
