"""The kinds of vehicle as the kernels need them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..compute.layout import quantise
from ..directing.settings import Hero
from ..errors import ThrongError
from ..roads.sweeps import LARGE, SIZE, SMALL
from ..zones.zone import VEHICLES
from .layout import BUS_CLASS, HOOK_CLASS, KIND, need
from .settings import MAX_LENGTH, MAX_WIDTH, MIN_LENGTH, Kind

_SMALL_LENGTH, _SMALL_WIDTH = 5.6, 2.15
_LIVELIEST = 2.2  # Acceleration in m/s², less a tenth for each metre of length.


@dataclass(frozen=True)
class Fleet:
    """Small vehicles go everywhere, and large ones only where they fit. With no small kind, all count as small."""

    kinds: np.ndarray  # Those with a share, and then one for each hero, which has none and uses no zone.
    sizes: np.ndarray  # The longest and widest of each size.

    @property
    def small_need(self) -> int:
        return int(self.kinds["need"][self.kinds["size"] == SMALL].max())

    def share_of(self, classes: np.ndarray) -> np.ndarray:
        """The share of all vehicles that belongs to each of these sets of classes."""
        shares = self.kinds["share"].astype(float)
        return ((classes[:, None] >> self.kinds["access"] & 1) * shares).sum(axis=1) / shares.sum()


def make_fleet(kinds: tuple[Kind, ...], has_hooks: bool = False, heroes: Sequence[Hero] = ()) -> Fleet:
    used = [(index, kind) for index, kind in enumerate(kinds) if kind.share > 0]
    if not used:
        raise ThrongError("The traffic has no kind of vehicle with a share above zero.")
    for hero in heroes:
        if not 0 <= hero.kind < len(kinds):
            raise ThrongError(f'The hero "{hero.name}" has a model that the traffic lacks.', hero.route[:3] or None)
    mixed = len(used)
    used += [(hero.kind, replace(kinds[hero.kind], share=0)) for hero in heroes]
    for _, kind in used:
        if not (MIN_LENGTH <= kind.length <= MAX_LENGTH and 0 < kind.width <= MAX_WIDTH):
            raise ThrongError(
                f'The vehicle "{kind.name}" is {kind.length:.3g} m long and {kind.width:.3g} m wide, but vehicles must '
                f"be {MIN_LENGTH:g} to {MAX_LENGTH:g} m long and at most {MAX_WIDTH:g} m wide."
            )
    table = KIND.zeros(len(used))
    table["index"] = [index for index, _ in used]
    for field in ("length", "width", "share", "wheel_radius", "leans"):
        table[field] = [getattr(kind, field) for _, kind in used]
    table["need"] = [need(kind.length) for _, kind in used]
    table["acceleration"] = quantise(np.clip(_LIVELIEST - 0.1 * table["length"].astype(float), 0.9, None))
    large = (table["length"] > _SMALL_LENGTH) | (table["width"] > _SMALL_WIDTH)
    table["size"] = large & ~large[:mixed].all()
    table["access"] = np.where(table["size"] & [kind.is_bus for _, kind in used], BUS_CLASS, table["size"])
    table["group"] = [group_bits([_group(kind)]) * (kind.share > 0) for _, kind in used]
    table["access"][has_hooks & (table["group"] == group_bits(["scooter"]))] = HOOK_CLASS
    sizes = SIZE.zeros(2)
    for size in (SMALL, LARGE):
        sizes[size] = tuple(table[measure][table["size"] <= size].max() for measure in ("length", "width"))
    return Fleet(table, sizes)


def group_bits(groups: Collection[str]) -> int:
    return sum(1 << bit for bit, name in enumerate(VEHICLES) if name in groups)


def _group(kind: Kind) -> str:
    """The user's own models go by their size."""
    return "scooter" if kind.width <= 1.1 else "bus" if kind.length > 8 else "van" if kind.length > 5 else "car"
