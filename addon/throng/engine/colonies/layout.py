"""The colonies' buffers. On the device a length is a cell, and time is in ticks."""

from ..compute.columns import column_macros
from ..compute.layout import POSE, Struct, floats
from .packing import Packed
from .settings import BEHAVIOURS, CHANNELS, FOOD, MAX_GROUND_TYPES, NEST, OBSTACLE, PATCH, THREAT, TICKS_A_SECOND

TILE_WIDTH, TILE_HEIGHT = 32, 8  # colonies/tiles.cl says how their cells lie in memory.
BLOCK_CELLS = 16
MARGIN = 5  # Cells with no ground on every side, as far as an antenna reaches.
SCENT_UNIT = 1 << 14  # What an ant lays in a tick.
SHIFT_UNIT = 64  # Of a cell's shift onto a cliff, this many make a cell.
CRUMBS_A_TICK = 128  # That one pile can give.
SORTS, REGION = 4, 128  # Sorts of ant, and the tiles within which each is kept together.
RUN, TALLY_SLOTS = 128, 64  # Slots whose marks a CPU finds together, and those that a graphics card counts together.
REORDER_EVERY = 60  # Ticks. Presence is stamped with the tick in six bits, and cleared this often.

ROLES = (PATCH, NEST, FOOD, THREAT, OBSTACLE)  # A later one is painted over an earlier one.
JOBS = ("defenders", "workers", "foragers", "scouts")
JOB_BOUNDS = (0.0, 0.2, 0.4, 0.8, 1.0)  # Of the role.
# Those that can be uneventful are first, and of them the homeward are together.
DOINGS = (
    *("searching", "carrying", "returning", "warning", "defending"),
    *("feeding", "loaded", "recruiting", "leading", "following", "fighting", "dead"),
)

_NUMBER = Struct("Number", value="float")
TICK_VALUES = ("speed", "wander", "marking", "patience", "defenders", "workers", "scouts", "replacement")
# One tick of the score is a Tick, and then its places.
TICK = Struct(
    "Tick",
    **dict.fromkeys(("tick", "seed", "places", "colonies", "slots", "stride", "width", "cells", "storey_rows"), "uint"),
    storey="float",  # Its height.
    salt="uint",  # For this tick's random numbers.
    due="uint",  # Two bits for each plane that is spread in this tick,
    sides="uint",  # and one of them for the side that is then current.
    **floats(*TICK_VALUES, *BEHAVIOURS),
    decay=(_NUMBER, len(CHANNELS)),
    spread=(_NUMBER, len(CHANNELS)),
    hastening=(_NUMBER, MAX_GROUND_TYPES),  # Of decay, on each type of ground.
)
PLACE = Struct(
    "Place",
    **dict.fromkeys(("role", "present", "draped", "colony", "ground", "quality", "crumbs"), "uint"),
    **dict.fromkeys(("first_span", "columns", "rows"), "uint"),  # Its footprint.
    to_footprint=POSE,
    **floats("x", "y", "z", "west", "south", "east", "north", "room"),  # `room` is where its ants start.
)
NESTING = Struct("Nesting", place="uint", first="uint", ants="uint")

STANCE = Struct("Stance", **floats("x", "y", "east", "north", "walked"))  # It faces (east, north).
# Steps are since a nest or a pick-up, and the quality is its load's. The other two count down the ticks for which it
# searches round a dead end, and for which it does not trust its reckoning.
MIND = Packed(
    "Mind", {"doing": 4, "colony": 4, "steps": 24}, {"quality": 8, "casting": 8, "doubt": 15, "knows_food": 1}
)
TRAITS = Struct(
    "Traits",
    agent="int",  # Its personality and zeal follow from this.
    nest="uint",
    role="float",
    **floats("home_x", "home_y"),  # The way home, as it reckons it.
    **floats("food_x", "food_y"),  # Where it last found food, if it knows of any.
    partner="uint",
)
MARK = Struct("Mark", deed="uint", spot="uint")  # What scent it lays, and where.
COLUMNS = (STANCE, TRAITS, MARK)

# The share that answer an alarm, how much food is coming in, and how many too many are below each later job.
MOOD = Struct("Mood", willing="float", busy="float", surplus=(_NUMBER, len(JOBS) - 1))
TALLY = Struct("Tally", **dict.fromkeys((*JOBS, "size", "carrying", "collected", "threat"), "uint"))

_STRUCTS = (POSE[0], _NUMBER, TICK, PLACE, NESTING, MOOD, TALLY)
_CONSTANTS: dict[str, float | str] = {
    **{f"ROLE_{name.upper()}": number for number, name in enumerate(ROLES)},
    **{name.upper(): number for number, name in enumerate(DOINGS)},
    **{f"FIRST_{name.upper()}": bound for name, bound in zip(JOBS, JOB_BOUNDS, strict=False)},
    **{name.upper(): number for number, name in enumerate(CHANNELS)},
    **MIND.macros(),
    "REORDER_EVERY": REORDER_EVERY,
    "PARTNER_SHIFT": 9,  # In a sign.
    "SORTS": SORTS,
    "RUN": RUN,
    "TALLY_SLOTS": TALLY_SLOTS,
    "REGION": REGION,
    "MARGIN": MARGIN,
    "STANCE_COLUMNS": len(STANCE.fields),
    "CHANNELS": len(CHANNELS),
    "BLOCK_CELLS": BLOCK_CELLS,
    "TILE_WIDTH": TILE_WIDTH,
    "TILE_HEIGHT": TILE_HEIGHT,
    "SCENT_UNIT": float(SCENT_UNIT),
    "SHIFT_UNIT": SHIFT_UNIT,
    "CRUMBS_A_TICK": CRUMBS_A_TICK,
    "SECOND": TICKS_A_SECOND,
}


def declared(lanes: int) -> tuple[tuple[Struct, ...], dict[str, float | str]]:
    """The structs and constants of a program that works on so many ants at once."""
    mind, *columns = (own.in_lanes(lanes) for own in (MIND.struct, *COLUMNS))
    return (*_STRUCTS, mind, *columns), _CONSTANTS | column_macros(*columns) | {"LANES": lanes}
