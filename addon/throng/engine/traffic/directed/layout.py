"""The buffers that directed traffic has besides. Times are milliseconds from the first frame."""

from ...compute.layout import WORD, Struct, bundle, floats
from .. import layout

NEVER = 1 << 30
SIGNAL_SIGHT = 300.0  # Seconds ahead that a driver or a walker may know a signal.
BOX_SIZES = 3  # Small vehicles, large ones, and the whole width of a lane.
CLOSED, WATCHED, BLOCKED = 1, 32, 1024  # Tolls. Driving through a closed road is better than having to stop.

ROWS = Struct("Rows", first="int", count="int")
SCRIPT = Struct(
    "Script",
    first_frame="int",
    first_hero="int",
    heroes="int",
    steps="int",
    first_zone_track="int",
    has_boxes="int",
    count=ROWS,
)
KEY = Struct("Key", since="int", value="float")
STAGE = Struct("Stage", green="int", amber="int", red="int", phase="int")
TOLL = Struct("Toll", cost=(WORD, layout.CLASSES), shut="int")  # Shut has a bit for each class that may not start here.
EXTENT = Struct(
    "Extent",  # Of a box, along a track.
    since="int",
    enter="float",
    clear="float",
    keep="float",  # The least that `enter` will ever be,
    reach="float",  # and the most that `clear` will for a while.
    speed="float",
    stays="int",  # Until it has gone, or is well on.
    ahead_by="int",  # When a vehicle that is to stay ahead of it must have been at the track's start.
)
PASS = Struct(
    "Pass",
    **{"from": "int"},
    until="int",
    all_until="int",  # The latest of this and the earlier ones on its track.
    comes_along="int",  # It drives in at the track's start.
    obstacle="int",
    pace="float",  # The seconds that a slow driver takes for a metre of its lane.
    extents=ROWS,
)
ROLE = Struct(
    "Role",
    kind="int",
    nth="int",  # The hero that is this far from the front of its lane's heroes at the start.
    steps=ROWS,
    paces=ROWS,  # One for each tick from when it sets off.
    sets_off="int",
    comes_in="int",  # It is not on the map until then.
    paced_until="int",  # Its last mark's time,
    paced_to="float",  # and place. Places are its nose's, along its route.
    end="float",
)
STEP = Struct(
    "Step",
    lane="int",
    turn="int",  # By which it leaves, or -1 if it changes lane or the route ends.
    start="float",  # The place at which the lane starts.
    change_from="float",  # Along the lane, where a change into it may begin,
    change_by="float",  # and must be over.
    kept_from="int",  # Whoever came into the lane after this would be in the way. NEVER past the last mark.
    leaves="int",  # When it is due at the stop line.
    is_first="int",  # It is there from the start.
)
PACE = Struct("Pace", **floats("nose", "speed"))
SPOT = Struct("Spot", **floats("x", "y"))

CLOCK = Struct("Clock", now="int", stamp="uint", wanted="int")
ACT = Struct(
    "Act",
    step="int",
    has_come="int",
    is_paced="int",
    is_beyond="int",  # It has a ticket out of its last lane.
    is_over="int",
    origin="uint",  # Its odometer at the start of its route.
    start="uint",  # Of its last leg,
    lane="int",
    along="float",  # and where its nose is on that.
)
# For each track, the last clock's stamp at which it was kept for a hero, and at which those on it were in one's way.
STAMP = Struct("Stamp", barred="uint", hurried="uint", has_stranded_guest="int")
DETOUR = Struct(
    "Detour", agent="int", start="uint", lane="int", hold="float", waited="uint", gave_up="int", is_chased="int"
)

FIXED = {
    "script": SCRIPT,
    "keys": KEY,
    "entry_rates": ROWS,
    "watched": ROWS,  # For each lane's start and end.
    "junction_stages": ROWS,
    "stages": STAGE,
    "tolls": TOLL,
    "passes": PASS,
    "first_passes": WORD,
    "extents": EXTENT,
    "roles": ROLE,
    "steps": STEP,
    "paces": PACE,
}
CHANGING = {"clock": CLOCK, "acts": ACT, "stamps": STAMP, "detours": DETOUR}

STRUCTS = list(dict.fromkeys([*layout.STRUCTS, ROWS, SPOT, *FIXED.values(), *CHANGING.values()]))
CONSTANTS = {
    **layout.CONSTANTS,
    **bundle("MAP", layout.FIXED | FIXED, layout.CHANGING | CHANGING, "restrict"),
    "DIRECTED": 1,
    "BLOCKED": BLOCKED,
    "NEVER": NEVER,
    "SIGNAL_SIGHT": SIGNAL_SIGHT,
    "BOX_SIZES": BOX_SIZES,
}
SOURCES = tuple(f"traffic/directed/{name}.cl" for name in ("cues", "boxes", "heroes", "detours", "rules"))
