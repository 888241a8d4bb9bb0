"""What makes a compile incremental: results are remembered by their inputs, so an edit recomputes only its own."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import numpy as np
import shapely

from ..garbage import collection_paused
from ..shape_tree import ShapeTree


class Boxed(Protocol):
    @property
    def box(self) -> shapely.Polygon:
        """Nothing outside it concerns this item."""


Item = TypeVar("Item", bound=Boxed)
Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")

_BATCH = 256  # Enough to spread the cost of a numpy call, and few enough to stay in the cache.


class Memo:
    """Keeps what the last compile used, and forgets the rest."""

    def __init__(self) -> None:
        self.computed = 0  # How many results this compile could not reuse.
        self._old: dict[Any, Any] = {}
        self._new: dict[Any, Any] = {}

    @contextmanager
    def compiling(self) -> Iterator[None]:
        self._old, self._new, self.computed = self._new, {}, 0
        try:
            with collection_paused():
                yield
        except BaseException:
            self._new = self._old  # A road with a fault in it must not cost a full compile once it is mended.
            raise

    def recall(self, key: Hashable, default: Result) -> Result:
        """What the last compile chose to `keep`."""
        return self._old.get(key, default)

    def keep(self, key: Hashable, value: object) -> None:
        self._new[key] = value

    def __call__(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        key = (function, *arguments)
        if (result := self._old.get(key)) is None and (result := self._new.get(key)) is None:
            result = function(*arguments)
            self.computed += 1
        self._new[key] = result
        return result

    def batch(self, function: Callable[..., Sequence[Result]], items: Sequence[Key], *shared: Hashable) -> list[Result]:
        """A result for each item. `function` gets lists of the new ones, and then the `shared` arguments."""
        key = (function, *shared)
        old, new = self._old.get(key, {}), self._new.setdefault(key, {})
        results = list(map(old.get, items))
        fresh = list(dict.fromkeys(item for item, result in zip(items, results, strict=True) if result is None))
        for start in range(0, len(fresh), _BATCH):
            some = fresh[start : start + _BATCH]
            new.update(zip(some, function(some, *shared), strict=True))
        self.computed += len(fresh)
        return [
            new[item] if result is None else new.setdefault(item, result)
            for item, result in zip(items, results, strict=True)
        ]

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
            near = np.unique(ShapeTree(boxes).query([boxes[index] for index in fresh])[1]).tolist()
            results = function([items[index] for index in near])
            found += [(near[a], near[b], result) for a, b, result in results if near[a] in fresh or near[b] in fresh]
        found.sort(key=lambda pair: pair[:2])
        self._new[function] = (set(items), [(items[a], items[b], result) for a, b, result in found])
        return found
