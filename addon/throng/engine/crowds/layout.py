"""The crowd buffers, and the constants that the host shares with the kernels."""

from ..compute.layout import WORD, Struct, floats
from ..roads.crossings import CALL, CROSSING, CROSSING_CONSTANTS, CROSSING_STATE
from ..zones.state import ZONE_STATE
from .settings import LEG, RADIUS

CELL, TILE = 0.25, 16  # The ground is squares of this many metres, in tiles with this many a side.
THIN = 0.13  # A square this near a wall is part of it, so that no route leaks through.
UNREACHABLE = 0xFFFF
SPOT_ROOM = 0.21  # From where a person is put to a wall.
BARRED = -2  # In place of a square's crossing, while the ways round a standing box are solved.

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

# A field is the way to one goal. After the goals' come the ways out, the ways to sources, and those to heroes' stops.
DIRECTION = Struct(
    "Direction",
    first_tick="int",  # The one that the first frame is in,
    lag="float",  # and how many seconds into it.
    cues="int",
    views="int",
    obstacles="int",
    fields="int",  # In each layout of the standing boxes.
    first_home="int",
    first_stop="int",
    first_hero="int",  # A slot.
)
CUE = Struct("Cue", wanted="int", way_out="int", layout="int")  # For one sample: a count, a field, and their set.
SIDE = Struct("Side", **floats("x", "y", "z", "offset"))  # Of the view.
OBSTACLE = Struct("Obstacle", first="int", samples="int")
BOX = Struct(
    "Box",
    **floats("x", "y", "z", "vx", "vy"),
    **floats("ux", "uy", "slope"),  # The way that its length runs in plan, and how that rises.
    **floats("half_length", "half_width", "half_height"),
    reach="float",  # How far from here any of it gets while people look ahead. Negative if it is absent all that time.
    state="int",
)
HERO = Struct("Hero", first_stop="int", faces="int", kind="int")  # Two fields, and a model.
STOP = Struct(
    "Stop",
    **floats("x", "y", "shift"),
    square="int",
    due="float",
    leaves="float",  # No sooner.
    waits="int",
    is_punctual="int",  # It is not to come early.
    timed="int",  # The field of the next stop that is due at some time, from this one on, or -1.
    is_last="int",
)
# The kernels of a crowd that is directed in any way get these too.
DIRECTING = {
    "direction": DIRECTION,
    "cues": CUE,
    "sides": SIDE,
    "sheltered": WORD,
    "homes": WORD,
    "obstacles": OBSTACLE,
    "boxes": BOX,
    "heroes": HERO,
    "stops": STOP,
}

STRUCTS = list(dict.fromkeys([WORD, PERSON, BODY, CROSSING_STATE, *(FIXED | CHANGING | DIRECTING).values()]))
CONSTANTS: dict[str, float | str] = {
    **CROSSING_CONSTANTS,
    "CELL": CELL,
    "TILE": TILE,
    "THIN": THIN,
    "UNREACHABLE": UNREACHABLE,
    "SPOT_ROOM": SPOT_ROOM,
    "BARRED": BARRED,
    "RADIUS": RADIUS,
    "LEG": LEG,
}
