"""How many particles each cluster emits in each tick, and the slots and ids that they need."""

import math
from collections.abc import Sequence

import numpy as np

from ..cache.frames import MAX_AGENT
from ..errors import ThrongError
from ..ragged import firsts_of
from ..tracks import values_at
from .settings import Settings


class Births:
    """Arrays are (ticks, clusters). Ids rise with the tick of birth, and within a tick with the cluster."""

    def __init__(self, clusters: Sequence[Settings], ticks: np.ndarray, ticks_a_second: int) -> None:
        """`ticks` are counted from the first frame, as tracks are."""
        rates = np.column_stack([values_at(own.rate, ticks) for own in clusters]).clip(0)
        flowed = np.floor(np.cumsum(rates, axis=0) / ticks_a_second + 1e-6).astype(np.int64)
        burst_ticks = [round(own.burst_time * ticks_a_second) for own in clusters]
        self.burst = (np.arange(len(ticks))[:, None] == burst_ticks) * np.array([own.count for own in clusters])
        self.births = np.diff(flowed, axis=0, prepend=0) + self.burst
        if (total := int(self.births.sum())) > MAX_AGENT:
            raise ThrongError(
                f"This bake emits {total:,} particles, and the most is {MAX_AGENT:,}, so lower a count or a rate."
            )
        self.born = np.cumsum(self.births, axis=0) - self.births
        self.first_agent = np.cumsum(self.births).reshape(self.births.shape) - self.births
        self.slots = np.array([_slots(own, self.births[:, i], ticks_a_second) for i, own in enumerate(clusters)])
        self.first = firsts_of(self.slots)


def _slots(cluster: Settings, births: np.ndarray, ticks_a_second: int) -> int:
    """The most that could be alive at once, if none were swallowed, or the user's own limit if that is lower."""
    born = np.cumsum(births)
    if np.min(cluster.lifetime) > 0:
        # A slot is free again two ticks after its particle's last.
        longest = math.ceil(np.max(cluster.lifetime) * (1 + np.max(cluster.variety)) * ticks_a_second) + 2
        born[longest:] = born[longest:] - born[:-longest]
    return int(born.max()) if cluster.reserve < 0 else min(int(born.max()), cluster.count + cluster.reserve)
