"""The crowd buffers, and the constants that the host shares with the kernels."""

from ..compute.layout import WORD, Struct, bundle
from ..roads.crossings import CALL, CROSSING, CROSSING_CONSTANTS, CROSSING_STATE
from ..zones.state import ZONE_STATE
from .settings import LEG, RADIUS

CELL, TILE = 0.25, 16  # The ground is squares of this many metres, in tiles with this many a side.
THIN = 0.13  # A square this near a wall is part of it, so that no route leaks through.
UNREACHABLE = 0xFFFF

SETUP = Struct(
    "Setup",
    seed="uint",
    dt="float",
    slots="int",
    speed="float",
    variety="float",
    time_gap="float",
    stop_share="float",
    west="float",
    south="float",
    columns="int",  # Of tiles.
    rows="int",
    squares="int",
    goals="int",
    births="int",
    has_traffic="int",
    has_storeys="int",
)
SQUARE = Struct("Square", clearance="float", z="float", crossing="int")  # The last is -1 on ordinary ground.
GOAL = Struct("Goal", near="float", leaves="int", zone="int")  # How near counts as there, and what happens then.
SPOT = Struct("Spot", x="float", y="float", shift="float")
TWIN = Struct("Twin", next="int", best="int", shift="float")  # See storeys.py.
KERBS = Struct("Kerbs", near="int", far="int")  # The zones at a crossing's two ends, or -1.
ZONE = Struct("Zone", first_cell="int", cells="int", shared="int", dwell="float")
ZONE_CELL = Struct("Cell", x="float", y="float", heading="float")

PERSON = Struct(
    "Person",
    agent="int",
    births="int",
    x="float",
    y="float",
    z="float",  # Only where there are storeys.
    shift="float",  # Of its storey.
    ex="float",  # The way that it is going.
    ey="float",
    speed="float",
    yaw="float",
    pace="float",  # Its speed when nothing is in the way.
    radius="float",
    phase="float",  # Of its stride, in cycles of two steps.
    step="float",  # Their length, which goes to zero as it stands.
    goal="int",
    distance="float",  # To that.
    crossing="int",  # The one just ahead, or -1.
    zone="int",
    cell="int",
    sharers="int",  # How many were in that cell before it.
    waited="uint",  # Ticks, for a crossing or in a zone.
    idle="int",  # It does not want to move.
    blocked="float",  # Seconds that it has made no headway, lately.
)
BODY = Struct(
    "Body", x="float", y="float", z="float", ex="float", ey="float", radius="float", distance="float", slot="int"
)
CROSSING_TALLY = Struct("CrossingTally", crossed="uint", ticks="uint")

# Every kernel of a tick gets all of these, and gathers them into a Ground.
FIXED = {
    "setup": SETUP,
    "tiles": WORD,
    "squares": SQUARE,
    "ways": WORD,
    "twins": TWIN,
    "goals": GOAL,
    "births": SPOT,
    "crossings": CROSSING,
    "kerbs": KERBS,
    "zones": ZONE,
    "cells": ZONE_CELL,
}
CHANGING = {"zone_states": ZONE_STATE, "fills": WORD, "calls": CALL, "crossing_tallies": CROSSING_TALLY}

STRUCTS = list(dict.fromkeys([WORD, PERSON, BODY, CROSSING_STATE, *FIXED.values(), *CHANGING.values()]))
CONSTANTS: dict[str, float | str] = {
    **CROSSING_CONSTANTS,
    **bundle("GROUND", FIXED, CHANGING),
    "CELL": CELL,
    "TILE": TILE,
    "THIN": THIN,
    "UNREACHABLE": UNREACHABLE,
    "RADIUS": RADIUS,
    "LEG": LEG,
}
