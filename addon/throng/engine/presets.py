"""Ready-made scenes, read from the TOML files in presets/. docs/formats.md describes them."""

import math
import tomllib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path
from typing import Any

from .errors import ThrongError
from .preset_keys import FORMAT, PRESET
from .resources import PRESETS
from .schema import Misfit
from .streets import USUAL_WIDTHS, Building, JunctionRule, Marker, Point, Road, Streets, Strip, TurnRule, plain_strips
from .zones.zone import READY_MADE, Zone

MAX_BYTES, MAX_THINGS = 4 << 20, 20_000  # Of a file, and of each kind of thing once it is repeated.
_CIRCLE_POINTS = 48
_PLOT, _PLOT_GAP = 17.0, 2.5


@dataclass(frozen=True)
class Preset:
    scene: dict[str, Any]
    camera: dict[str, Any]
    streets: Streets
    smooth: set[str]  # The roads that become Bézier curves.
    populations: list[dict[str, Any]]
    places: list[tuple[dict[str, Any], tuple[Point, ...]]]  # Each one's values, and its outline.
    objects: list[dict[str, Any]]
    tunnels: dict[str, str]  # From a road to the object that it goes through.
    heroes: list[dict[str, Any]]


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def read_preset(name: str) -> Preset:
    """A built-in one by its name, or any by the path of its .toml file."""
    if name not in preset_names() and not name.lower().endswith(".toml"):
        raise ThrongError(f'There is no preset "{name}"; the presets are: {", ".join(preset_names())}.')
    path = Path(name) if name.lower().endswith(".toml") else PRESETS / f"{name}.toml"
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise ThrongError(f"The preset {path} holds {size / 2**20:,.1f} MB, and the most is {MAX_BYTES >> 20} MB.")
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ThrongError(f"The preset {path} can't be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise ThrongError(f"The preset {path} is not TOML in UTF-8 ({error}).") from error
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise ThrongError(f"The preset {path} is for a newer Throng, so update Throng to use it.")
    try:
        PRESET(data, "")
        return _preset(data)
    except Misfit as error:
        raise ThrongError(f"In the preset {path}, {error}.") from None


def _preset(data: dict[str, Any]) -> Preset:
    roads, smooth, tunnels = list[Road](), set(), {}
    for table, points in _placed(data.get("road", [])):
        if "tunnel" in table:
            tunnels[str(len(roads) + 1)] = table["tunnel"]
        roads.append(_road(str(len(roads) + 1), points, **table))
        smooth |= {roads[-1].id} if table.get("smooth") else set()
    markers = tuple(
        Marker(table["kind"], point) for table, points in _placed(data.get("marker", [])) for point in points
    )
    plots = (own for table, corners in _placed(data.get("block", [])) for own in _block(corners, **table))
    buildings = tuple(islice(plots, MAX_THINGS + 1))
    _check_count(len(buildings), "buildings")
    rules = tuple(_rule(**table) for table in data.get("junction", []))
    places = [(table, _outline(points)) for table, points in _placed(data.get("place", []))]
    streets = Streets(tuple(roads), data["scene"].get("drive_side", "right"), markers, (), rules, buildings)
    objects, heroes = data.get("object", []), data.get("hero", [])
    return Preset(data["scene"], data["camera"], streets, smooth, data["population"], places, objects, tunnels, heroes)


def _check_count(count: int, what: str) -> None:
    if count > MAX_THINGS:
        raise Misfit(f"there are over {MAX_THINGS:,} {what}, which is the most")


def _placed(tables: list[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], tuple[Point, ...]]]:
    """Each table's other values and its points, once for every place that it is repeated in."""
    counts = (len(own.get("east", [0])) * len(own.get("north", [0])) * len(own.get("points", [0])) for own in tables)
    _check_count(sum(counts), "points in one kind of table")
    for table in tables:
        radius = table.pop("circle", 0)
        angles = [i % _CIRCLE_POINTS * math.tau / _CIRCLE_POINTS for i in range(_CIRCLE_POINTS + 1)]
        points = table.pop("points", None) or [(radius * math.cos(a), radius * math.sin(a)) for a in angles]
        for east, north in product(table.pop("east", [0]), table.pop("north", [0])):
            yield table, tuple((round(x + east, 3), round(y + north, 3), float(sum(z))) for x, y, *z in points)


def _road(
    number: str,
    points: tuple[Point, ...],
    name: str,
    strips: list[str] | None = None,
    kmh: float = 50,
    smooth: bool = False,
    tunnel: str = "",
    zones: Sequence[dict[str, Any]] = (),
    **rest: Any,
) -> Road:
    own = tuple(
        Strip(
            words[0],
            next((float(word) for word in words if word[0].isdigit()), USUAL_WIDTHS[words[0]]),
            "back" not in words,
            "".join(filter(str.isupper, words)),
        )
        for words in map(str.split, strips or [])
    )
    return Road(
        name, number, points, own or plain_strips(), kmh / 3.6, zones=tuple(_zone(**zone) for zone in zones), **rest
    )


def _zone(kind: str, start: float, **rest: Any) -> Zone:
    return replace(replace(READY_MADE[kind], start=start, end=start + READY_MADE[kind].end), **rest)


def _rule(
    roads: list[int], greens: Sequence[float] = (), shares: Sequence[tuple[str, str, float]] = (), **rest: Any
) -> JunctionRule:
    turns = tuple(TurnRule(source, target, share=share) for source, target, share in shares)
    return JunctionRule(" ".join([*sorted(map(str, roads)), "1"]), turns=turns, greens=tuple(greens), **rest)


def _outline(points: tuple[Point, ...]) -> tuple[Point, ...]:
    """Of a circle, or of a rectangle from two corners."""
    if len(points) > 2:
        return points[:-1]
    (west, south, z), (east, north, _) = points
    return (west, south, z), (east, south, z), (east, north, z), (west, north, z)


def _block(corners: tuple[Point, ...], storeys: list[int]) -> Iterator[Building]:
    """Buildings round the edge of a rectangle, of heights between the two numbers of storeys."""
    (west, east), (south, north), (z, _) = map(sorted, zip(*corners, strict=True))
    columns, rows = (max(1, round(size / _PLOT)) for size in (east - west, north - south))
    width, depth = (east - west + _PLOT_GAP) / columns, (north - south + _PLOT_GAP) / rows
    for column in range(columns):
        for row in range(rows) if column in (0, columns - 1) else sorted({0, rows - 1}):
            x, y = west + column * width, south + row * depth
            right, top = x + width - _PLOT_GAP, y + depth - _PLOT_GAP
            count = min(storeys) + zlib.crc32(f"{x:.0f} {y:.0f}".encode()) % (max(storeys) - min(storeys) + 1)
            yield Building(((x, y, z), (right, y, z), (right, top, z), (x, top, z)), 3.1 * count + 0.6)
