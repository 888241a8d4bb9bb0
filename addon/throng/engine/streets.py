"""What the user has drawn or imported, as plain data in metres and seconds."""

from dataclasses import dataclass
from itertools import repeat

from .limits import Limits
from .zones.zone import Zone

Point = tuple[float, float, float]

MAX_LANES = 8  # Each way.
MAX_PHASES = 8
RUN_PLAN, ALL_RED = 0, MAX_PHASES + 1  # What signals may be held at, besides a phase from 1.
MIN_LANE_WIDTH = 2.5
GROUND = -0.1  # The height of flat ground under roads at height zero.
AXLE = 0.3  # Each axle is this share of a vehicle's length from its middle.

DRIVING, BUS, CYCLE, PARKING, MEDIAN, PAVEMENT = "driving", "bus", "cycle", "parking", "median", "pavement"
USUAL_WIDTHS = {DRIVING: 3.25, BUS: 3.25, CYCLE: 1.5, PARKING: 2.2, MEDIAN: 1.5, PAVEMENT: 2.0}
AUTO, PRIORITY, YIELD, STOP, BANNED = "auto", "priority", "yield", "stop", "banned"
SIGNALS, SIGNS, ROUNDABOUT = "signals", "signs", "roundabout"
SIGNAL, STOP_SIGN, GIVE_WAY, CROSSING, BUS_STOP = "signal", "stop", "give_way", "crossing", "bus_stop"
SIDES = ("left", "right")

ROAD_LIMITS: Limits = {
    "lanes": (0, MAX_LANES),
    "lane_width": (MIN_LANE_WIDTH, 6),
    "strip_width": (0.3, 20),
    "kmh": (5, 200),
    "importance": (0, 9),
    "inflow": (0, 20_000),
}
JUNCTION_LIMITS: Limits = {
    "share": (0, 1000),
    "pocket": (0, 300),
    "green": (3, 150),
    "amber": (1, 10),
    "all_red": (0, 30),
    "offset": (-600, 600),
    "corner": (1, 40),
    "ring_radius": (12, 150),
    "ring_lanes": (1, 3),
}


@dataclass(frozen=True)
class Strip:
    """One band of a road's cross-section."""

    kind: str
    width: float
    forward: bool = True  # It runs from the road's first point to its last.
    arrows: str = ""  # The ways that a lane may go at the road's end: any of L, S and R. Empty leaves it to Throng.

    @property
    def is_lane(self) -> bool:
        return self.kind in (DRIVING, BUS)


def kerb_side(drive_side: str) -> int:
    """1 where traffic keeps left, and -1 where it keeps right."""
    return 1 if drive_side == "left" else -1


def plain_strips(forward: int = 1, backward: int = 1, width: float = 3.25, pavements: bool = True) -> tuple[Strip, ...]:
    sides = [Strip(PAVEMENT, USUAL_WIDTHS[PAVEMENT])] * pavements
    return (*sides, *repeat(Strip(DRIVING, width), forward), *repeat(Strip(DRIVING, width, False), backward), *sides)


@dataclass(frozen=True)
class Road:
    """The strips go from the kerb of forward traffic to the other, so changing the driving side mirrors them.

    The points run down the middle of what lies between the pavements.
    """

    name: str
    id: str
    points: tuple[Point, ...]
    strips: tuple[Strip, ...] = plain_strips()
    speed_limit: float = 50 / 3.6
    importance: int = 2  # Where nothing else decides, the more important road has priority.
    turn_class: str = AUTO  # Of the turns that leave it.
    roundabout: bool = False
    bridge: bool = False
    inflow: float | None = None  # Vehicles an hour at each of its entries, when demand is by flow.
    zones: tuple[Zone, ...] = ()

    def __hash__(self) -> int:
        return hash(self.id)  # Far quicker than hashing its points.

    def heading(self, forward: bool) -> str:
        """The name of one direction of travel along it."""
        return f"{'+' if forward else '-'}{self.id}"


@dataclass(frozen=True)
class Marker:
    """A signal, sign, crossing or bus stop. It belongs to whichever junction or road it is nearest."""

    kind: str
    position: Point


@dataclass(frozen=True)
class Restriction:
    """Having driven all but the last of these headings, one must take the last (`only`) or must not."""

    headings: tuple[str, ...]
    only: bool = False


@dataclass(frozen=True)
class TurnRule:
    source: str  # Headings.
    target: str
    turn_class: str = AUTO
    share: float = 0.0  # Of its approach's traffic, relative to the other turns. With all zero, routes decide.
    phases: int = 0  # A bit for each phase in which it has green. Zero leaves it to Throng.
    pocket: float = 0.0  # The length of a lane for it alone, added to its approach.


@dataclass(frozen=True)
class JunctionRule:
    """The user's settings for one junction."""

    id: str
    control: str = AUTO
    turns: tuple[TurnRule, ...] = ()
    greens: tuple[float, ...] = ()  # Seconds for each phase. Empty leaves the plan to Throng.
    amber: float = 3.0
    all_red: float = 2.0
    offset: float = 0.0  # When the first phase turns green, after the first frame.
    corner: float = 5.0  # The radius of its kerbs.
    ring_radius: float = 22.0  # As a roundabout.
    ring_lanes: int = 1


@dataclass(frozen=True)
class Building:
    footprint: tuple[Point, ...]  # At the height of the ground floor.
    height: float = 9.0


@dataclass(frozen=True)
class Streets:
    roads: tuple[Road, ...] = ()
    drive_side: str = "right"
    markers: tuple[Marker, ...] = ()
    restrictions: tuple[Restriction, ...] = ()
    rules: tuple[JunctionRule, ...] = ()
    buildings: tuple[Building, ...] = ()
