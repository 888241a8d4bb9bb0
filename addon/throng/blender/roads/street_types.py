"""Ready-made cross-sections."""

from typing import NamedTuple

from ...engine.streets import BUS, CYCLE, DRIVING, MEDIAN, PARKING, PAVEMENT, USUAL_WIDTHS, Point, Road, Strip
from ..units import KMH


class StreetType(NamedTuple):
    label: str
    description: str
    strips: tuple[Strip, ...]
    kmh: float = 50
    importance: int = 2

    def road(self, id: str, points: tuple[Point, ...]) -> Road:
        return Road("Road", id, points, self.strips, self.kmh / KMH, self.importance)


def _forward(*kinds: str) -> tuple[Strip, ...]:
    return tuple(Strip(kind, USUAL_WIDTHS[kind]) for kind in kinds)


def _both_ways(*kinds: str, middle: tuple[Strip, ...] = ()) -> tuple[Strip, ...]:
    back = (Strip(kind, USUAL_WIDTHS[kind], kind == PAVEMENT) for kind in reversed(kinds))
    return (*_forward(*kinds), *middle, *back)


STREET_TYPES = {
    "STREET": StreetType("Street", "A lane each way, with pavements", _both_ways(PAVEMENT, DRIVING)),
    "RESIDENTIAL": StreetType(
        "Residential", "With parked cars, at 30 km/h", _both_ways(PAVEMENT, PARKING, DRIVING), 30, 1
    ),
    "CYCLE": StreetType("Cycle Street", "With a cycle lane each way", _both_ways(PAVEMENT, CYCLE, DRIVING), 40),
    "AVENUE": StreetType("Avenue", "Two lanes each way", _both_ways(PAVEMENT, DRIVING, DRIVING), 50, 4),
    "BOULEVARD": StreetType(
        "Boulevard",
        "A bus lane and two more each way, with a median",
        _both_ways(PAVEMENT, BUS, DRIVING, DRIVING, middle=(Strip(MEDIAN, 2.0),)),
        60,
        5,
    ),
    "ONE_WAY": StreetType(
        "One-Way", "One lane, the way that it is drawn", _forward(PAVEMENT, DRIVING, PAVEMENT), 30, 1
    ),
    "COUNTRY": StreetType("Country Road", "A lane each way at 80 km/h, with no pavements", _both_ways(DRIVING), 80, 3),
    "MOTORWAY": StreetType(
        "Motorway",
        "Three lanes each way at 110 km/h",
        _both_ways(DRIVING, DRIVING, DRIVING, middle=(Strip(MEDIAN, 3.0),)),
        110,
        8,
    ),
}
STREET_ITEMS = [(name, own.label, own.description) for name, own in STREET_TYPES.items()]
