"""What makes a compile incremental: results are remembered by their inputs, so an edit recomputes only its own."""

import gc
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import numpy as np
import shapely


class Boxed(Protocol):
    @property
    def box(self) -> shapely.Polygon:
        """Nothing outside it concerns this item."""


Item = TypeVar("Item", bound=Boxed)
Result = TypeVar("Result")


class Memo:
    """Keeps what the last compile used, and forgets the rest."""

    def __init__(self) -> None:
        self.computed = 0  # How many results this compile could not reuse.
        self._old: dict[Any, Any] = {}
        self._new: dict[Any, Any] = {}

    @contextmanager
    def compiling(self) -> Iterator[None]:
        """Garbage collection waits meanwhile. It would walk every remembered result, again and again."""
        self._old, self._new, self.computed = self._new, {}, 0
        collecting = gc.isenabled()
        gc.disable()
        try:
            yield
        except BaseException:
            self._new = self._old  # A road with a fault in it must not cost a full compile once it is mended.
            raise
        finally:
            if collecting:
                gc.enable()

    def __call__(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        key = (function, *arguments)
        if (result := self._old.get(key)) is None and (result := self._new.get(key)) is None:
            result = function(*arguments)
            self.computed += 1
        self._new[key] = result
        return result

    def pairs(
        self, function: Callable[[list[Item]], list[tuple[int, int, Result]]], items: Sequence[Item]
    ) -> list[tuple[int, int, Result]]:
        """What `function` would find between all the items, running it only on new ones and their neighbours.

        What it finds for a pair must depend on those two and their order alone.
        """
        known, before = self._old.get(function, (set(), []))
        number = {item: index for index, item in enumerate(items)}
        found = [(number[a], number[b], result) for a, b, result in before if a in number and b in number]
        if fresh := {index for index, item in enumerate(items) if item not in known}:
            boxes = [item.box for item in items]
            near = np.unique(shapely.STRtree(boxes).query([boxes[index] for index in fresh])[1]).tolist()
            results = function([items[index] for index in near])
            found += [(near[a], near[b], result) for a, b, result in results if near[a] in fresh or near[b] in fresh]
        found.sort(key=lambda pair: pair[:2])
        self._new[function] = (set(items), [(items[a], items[b], result) for a, b, result in found])
        return found
