"""The kinds of vehicle as the kernels need them."""

from dataclasses import dataclass

import numpy as np

from ..compute.layout import quantise
from ..errors import ThrongError
from ..roads.sweeps import LARGE, SIZE, SMALL
from .layout import KIND, need
from .settings import MAX_LENGTH, MAX_WIDTH, MIN_LENGTH, Kind

_SMALL_LENGTH, _SMALL_WIDTH = 5.6, 2.15


@dataclass(frozen=True)
class Fleet:
    """Small vehicles go everywhere, and large ones only where they fit. With no small kind, all count as small."""

    kinds: np.ndarray  # Those with a share, the small ones first.
    sizes: np.ndarray  # The longest and widest of each size.

    @property
    def small_kinds(self) -> int:
        return int((self.kinds["size"] == SMALL).sum())

    @property
    def small_need(self) -> int:
        return int(self.kinds["need"][: self.small_kinds].max())


def make_fleet(kinds: list[Kind]) -> Fleet:
    used = [(index, kind) for index, kind in enumerate(kinds) if kind.share > 0]
    if not used:
        raise ThrongError("The traffic has no kind of vehicle with a share above zero.")
    for _, kind in used:
        if not (MIN_LENGTH <= kind.length <= MAX_LENGTH and 0 < kind.width <= MAX_WIDTH):
            raise ThrongError(
                f'The vehicle "{kind.name}" is {kind.length:.3g} m long and {kind.width:.3g} m wide, but vehicles must '
                f"be {MIN_LENGTH:g} to {MAX_LENGTH:g} m long and at most {MAX_WIDTH:g} m wide."
            )
    table = KIND.zeros(len(used))
    table["index"] = [index for index, _ in used]
    table["length"], table["width"], table["odds"] = np.array([(k.length, k.width, k.share) for _, k in used]).T
    table["need"] = [need(kind.length) for _, kind in used]
    table["acceleration"] = quantise(np.clip(2.5 - 0.13 * table["length"].astype(float), 0.9, 2.2))
    large = (table["length"] > _SMALL_LENGTH) | (table["width"] > _SMALL_WIDTH)
    table["size"] = large & ~large.all()
    table = table[np.argsort(table["size"], kind="stable")]
    table["odds"] = np.cumsum(table["odds"])
    sizes = SIZE.zeros(2)
    for size in (SMALL, LARGE):
        sizes[size] = tuple(table[measure][table["size"] <= size].max() for measure in ("length", "width"))
    return Fleet(table, sizes)
