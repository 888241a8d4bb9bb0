"""Agents' rows at the knots, one trip after another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..ragged import firsts_of, ranks


@dataclass(frozen=True)
class Trips:
    rows: np.ndarray
    counts: np.ndarray
    born: np.ndarray  # Each one's first knot, counted from the first frame.
    closed: np.ndarray  # Its last knot leads to its first.

    @staticmethod
    def of(frames: Sequence[np.ndarray]) -> "Trips":
        rows = np.concatenate(frames)
        knots = np.repeat(np.arange(len(frames), dtype=np.int32), [len(own) for own in frames])
        order = np.argsort(rows["agent"], kind="stable")
        firsts = np.flatnonzero(np.diff(rows["agent"][order], prepend=-1))
        born = knots[order[firsts]].astype(np.int64)
        return Trips(rows[order], np.diff(firsts, append=len(rows)), born, np.zeros(len(firsts), bool))

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def firsts(self) -> np.ndarray:
        return firsts_of(self.counts)

    @property
    def agents(self) -> np.ndarray:
        return self.rows["agent"][self.firsts]

    def each(self, values: np.ndarray) -> np.ndarray:
        """For each row, its trip's value."""
        return np.repeat(values, self.counts)

    def places(self) -> np.ndarray:
        """Of each row, in plan."""
        return np.column_stack([self.rows["x"], self.rows["y"]]).astype(float)

    def knots(self) -> np.ndarray:
        return self.each(self.born) + ranks(self.counts)

    def neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        """The row before each, and the one after. At an open end, that is itself."""
        before, after, lasts = (
            np.arange(len(self.rows)) - 1,
            np.arange(len(self.rows)) + 1,
            self.firsts + self.counts - 1,
        )
        before[self.firsts] = np.where(self.closed, lasts, self.firsts)
        after[lasts] = np.where(self.closed, self.firsts, lasts)
        return before, after

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Over each trip's rows."""
        return np.bincount(self.each(np.arange(len(self))), values, len(self))

    def only(self, which: np.ndarray) -> "Trips":
        counts = self.counts[which]
        rows = self.rows[np.repeat(self.firsts[which], counts) + ranks(counts)]
        return Trips(rows, counts, self.born[which], self.closed[which])

    def __add__(self, other: "Trips") -> "Trips":
        names = ("rows", "counts", "born", "closed")
        return Trips(*(np.concatenate([getattr(self, name), getattr(other, name)]) for name in names))
