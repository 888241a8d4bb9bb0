"""Checks that describe nested plain data. Each takes a value and where it is, and raises Misfit."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

Check = Callable[[Any, str], None]


class Misfit(Exception):
    pass


def that(wanted: str, fits: Callable[[Any], object]) -> Check:
    def check(value: Any, where: str) -> None:
        if not fits(value):
            raise Misfit(f"{where} must be {wanted}, not {value!r:.60}")

    return check


def number(least: float, most: float) -> Check:
    return that(f"a number from {least:,} to {most:,}", lambda own: type(own) in (int, float) and least <= own <= most)


def whole(least: float, most: float) -> Check:
    return that(f"a whole number from {least:,} to {most:,}", lambda own: type(own) is int and least <= own <= most)


def one_of(words: Collection[str]) -> Check:
    return that(f"one of {', '.join(words)}", lambda own: isinstance(own, str) and own in words)


def list_of(item: Check, least: int = 0, most: int = 10_000) -> Check:
    return row(*[item] * most, least=least)


def row(*items: Check, least: int | None = None) -> Check:
    least = len(items) if least is None else least
    count = f"{least} to {len(items):,}" if least < len(items) else least
    is_list = that(f"a list of {count}", lambda own: isinstance(own, list) and least <= len(own) <= len(items))

    def check(value: Any, where: str) -> None:
        is_list(value, where)
        for index, (item, own) in enumerate(zip(items, value, strict=False), 1):
            item(own, f"{where}[{index}]")

    return check


TEXT = that("text", lambda own: isinstance(own, str) and "\0" not in own)
SWITCH = that("true or false", lambda own: isinstance(own, bool))


@dataclass(frozen=True)
class Table:
    needed: Mapping[str, Check]
    optional: Mapping[str, Check] = field(default_factory=dict)
    others: Check | None = None  # For any other key.
    either: tuple[str, ...] = ()  # It needs exactly one of these.
    together: tuple[str, ...] = ()  # It needs all of these or none.

    def __call__(self, value: Any, where: str) -> None:
        that("a table", lambda own: isinstance(own, dict))(value, where)
        keys, owner = {**self.needed, **self.optional}, where or "the file"
        for key, own in value.items():
            if (check := keys.get(key, self.others)) is None:
                raise Misfit(f"{owner} has the unknown key {key!r}; its keys are: {', '.join(keys)}")
            TEXT(key, f"a key of {owner}")
            check(own, f"{where}.{key}".lstrip("."))
        for key in (*self.needed, *(self.together if value.keys() & self.together else ())):
            if key not in value:
                raise Misfit(f"{owner} has no {key}")
        if self.either and len(value.keys() & self.either) != 1:
            raise Misfit(f"{owner} needs either {' or '.join(self.either)}")
