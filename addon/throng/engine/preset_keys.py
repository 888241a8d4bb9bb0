"""What a preset's TOML may hold. docs/formats.md has the same table.

Settings are checked by the Blender layer, which has them.
"""

import re
from typing import Any

from . import streets, world
from .directing.settings import MAX_MARKS
from .limits import Limits
from .schema import SWITCH, TEXT, Check, Table, list_of, number, one_of, row, that, whole
from .streets import JUNCTION_LIMITS, ROAD_LIMITS
from .zones.zone import LIMITS as ZONE_LIMITS
from .zones.zone import MAX_CELLS, PEOPLE, READY_MADE, VEHICLES

FORMAT = 1


def _numbers(limits: Limits, *names: str) -> dict[str, Check]:
    return {name: number(*limits[name]) for name in names}


def _wholes(limits: Limits, *names: str) -> dict[str, Check]:
    return {name: whole(*limits[name]) for name in names}


def _plain(value: Any, where: str) -> None:
    if isinstance(value, list):
        list_of(number(-1e9, 1e9), 1, 8)(value, where)
    elif not isinstance(value, bool):
        (TEXT if isinstance(value, str) else number(-1e9, 1e9))(value, where)


def _setting(value: Any, where: str) -> None:
    (_KEYS if isinstance(value, dict) else _plain)(value, where)


def _is_strip(value: Any) -> object:
    kinds = "|".join(streets.USUAL_WIDTHS)
    return isinstance(value, str) and re.fullmatch(
        rf"\s*({kinds})(\s+([0-9]{{1,2}}(\.[0-9]*)?|back|[LSR]+))*\s*", value
    )


_METRES, _SIZE, _LIGHT = number(-100_000, 100_000), number(0.0001, 10_000), number(0, 1e6)
_TIME = number(0, 36_000)
_KEYS = Table({"keys": list_of(row(number(-36_000, 36_000), _plain), 1)})
_SETTINGS = Table({}, others=_setting)
_PLACE, _COLOUR = row(_METRES, _METRES, _METRES), row(_LIGHT, _LIGHT, _LIGHT)
_POINT = row(_METRES, _METRES, _METRES, least=2)
_REPEATS = {"east": list_of(_METRES, 1), "north": list_of(_METRES, 1)}
_SCENE_GROUPS, _OBJECT_GROUPS = (
    ("look", "particles", "directing"),
    ("force", "collider", "passage", "rock", "ants", "obstacle"),
)
GROUPS = _SCENE_GROUPS + _OBJECT_GROUPS  # Each holds the settings of the Blender layer's throng_NAME.

_ZONE = Table(
    {"kind": one_of(READY_MADE), **_numbers(ZONE_LIMITS, "start")},
    {
        "name": TEXT,
        "forward": SWITCH,
        "lane": whole(0, streets.MAX_LANES - 1),
        "users": list_of(one_of((*VEHICLES, PEOPLE)), 1, 5),
        "shared": SWITCH,
        **_wholes(ZONE_LIMITS, "rows", "columns"),
        **_numbers(ZONE_LIMITS, "end", "row_spacing", "column_spacing", "side", "blend", "dwell"),
        "offsets": list_of(row(*_numbers(ZONE_LIMITS, "back", "side").values()), 0, MAX_CELLS),
        "speed_cap": number(*(round(kmh / 3.6, 1) for kmh in ZONE_LIMITS["cap_kmh"])),
    },
)
TABLES = {
    "scene": Table(
        {"seconds": number(0.01, 36_000)},
        {
            **_numbers(world.LIMITS, "warm_up"),
            "drive_side": one_of(streets.SIDES),
            "sun": number(-360, 360),
            "sky": row(_COLOUR, _COLOUR),
            "woods": Table(
                {"groves": list_of(row(_METRES, _METRES, number(0, 10_000), whole(1, 1000)), 1, 1000)}, {"on": TEXT}
            ),
            "scents": Table({}, others=_LIGHT),
            "still": number(0, 36_000),
            "wide": SWITCH,
            "loop": SWITCH,
            **dict.fromkeys(_SCENE_GROUPS, _SETTINGS),
        },
    ),
    "camera": Table({"position": _PLACE, "target": _PLACE, "lens": number(1, 5000)}),
    "population": Table({"system": TEXT}, {"name": TEXT}, _setting),
    "object": Table(
        {"name": TEXT},
        {
            "ball": _SIZE,
            "ring": row(number(0, 10_000), _SIZE),
            "box": row(_SIZE, _SIZE, _SIZE),
            "hills": row(_SIZE, _SIZE, _METRES),
            "mesas": list_of(row(_METRES, _METRES, _SIZE, _SIZE, _METRES), 0, 1000),
            "path": list_of(row(_METRES, _METRES), 2),
            "width": _SIZE,
            "top": _METRES,
            "route": list_of(row(_METRES, _METRES, _METRES, _SIZE), 2),
            "lamp": _LIGHT,
            "colour": _COLOUR,
            "text": TEXT,
            "location": _setting,
            "rotation": _PLACE,
            "scale": _setting,
            "material": TEXT,
            "role": TEXT,
        }
        | dict.fromkeys(_OBJECT_GROUPS, _SETTINGS),
        together=("path", "width"),
    ),
    "road": Table(
        {"name": TEXT},
        {
            "points": list_of(_POINT, 2),
            "circle": _SIZE,
            "strips": list_of(that('a strip such as "driving 3.5 back L"', _is_strip), 0, 40),
            **_numbers(ROAD_LIMITS, "kmh", "inflow"),
            "smooth": SWITCH,
            **_wholes(ROAD_LIMITS, "importance"),
            "turn_class": one_of((streets.AUTO, streets.PRIORITY, streets.YIELD, streets.STOP)),
            "roundabout": SWITCH,
            "bridge": SWITCH,
            "tunnel": TEXT,
            "zones": list_of(_ZONE),
        }
        | _REPEATS,
        either=("points", "circle"),
    ),
    "junction": Table(
        {"roads": list_of(whole(1, 1_000_000), 2, 2)},
        {
            "control": one_of((streets.AUTO, streets.SIGNS, streets.SIGNALS, streets.ROUNDABOUT)),
            "greens": list_of(number(*JUNCTION_LIMITS["green"]), 0, streets.MAX_PHASES),
            "shares": list_of(row(TEXT, TEXT, number(*JUNCTION_LIMITS["share"]))),
            **_numbers(JUNCTION_LIMITS, "amber", "all_red", "offset", "corner", "ring_radius"),
            **_wholes(JUNCTION_LIMITS, "ring_lanes"),
        },
    ),
    "place": Table(
        {"name": TEXT, "role": TEXT},
        {"points": row(_POINT, _POINT), "circle": _SIZE, "height": _METRES, "material": TEXT} | _REPEATS,
        either=("points", "circle"),
    ),
    "marker": Table(
        {
            "kind": one_of((streets.SIGNAL, streets.STOP_SIGN, streets.GIVE_WAY, streets.CROSSING, streets.BUS_STOP)),
            "points": list_of(_POINT, 1),
        },
        _REPEATS,
    ),
    "hero": Table(
        {"name": TEXT, "system": TEXT, "route": list_of(_POINT, 2)},
        {
            "model": TEXT,
            "marks": list_of(Table({"name": TEXT, "place": _POINT}, {"at": _TIME, "until": _TIME}), 0, MAX_MARKS),
        },
    ),
    "block": Table({"points": row(_POINT, _POINT), "storeys": list_of(whole(1, 200), 2, 2)}, _REPEATS),
}
PRESET = Table(
    {
        "format": whole(1, FORMAT),
        "scene": TABLES["scene"],
        "camera": TABLES["camera"],
        "population": list_of(TABLES["population"]),
    },
    {name: list_of(TABLES[name]) for name in ("object", "road", "junction", "place", "marker", "block", "hero")},
)
