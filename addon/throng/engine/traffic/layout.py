"""The traffic buffers, and the constants that the host shares with the kernels."""

from ..compute.layout import Struct
from ..registry import frame_row
from ..roads.conflicts import CONFLICT, WAITING_ROOM
from ..roads.sweeps import TRACK_CONSTANTS
from ..roads.tracks import BRAKING, POINT, TRACK

UNITS = 4096  # Odometer counts a metre. Whole numbers keep their precision however far a vehicle goes.
LEGS = 4
QUEUE_GAP = 2.0
QUEUE_SLACK = 0.5
UNREACHABLE = 1 << 28
COST_PER_SECOND = 16

# Fixed for a bake.
KIND = Struct(
    "Kind", index="int", size="int", length="float", width="float", acceleration="float", need="int", odds="float"
)
LANE = Struct(
    "Lane",
    clear="float",
    stop="float",
    storage="int",  # Counts that queueing vehicles may book.
    sizes="int",  # A bit for each size that may use it.
    junction="int",  # Ahead, or -1 at the map's edge.
    first_turn="int",
    turns="int",
    destination="int",  # Which one it leads out to, or -1.
    cost="int",
)
TURN = Struct("Turn", entry="int", exit="int", sizes="int", row="int", column="int", cost="int", phase="int")
JUNCTION = Struct("Junction", first_ticket="int", capacity="int")
ENTRY = Struct("Entry", lane="int", odds="float")  # Odds are running sums, here and in Kind.
START = Struct("Start", first_slot="int", vehicles="int")

# Changing.
MOTION = Struct("Motion", agent="int", odometer="uint", speed="float", length="float")  # Of the nose.
LEG = Struct(
    "Leg",
    turn="int",  # Into the lane, or -1.
    lane="int",
    start="uint",  # The odometer at the start of the lane.
    place="uint",  # How many were admitted to the lane earlier.
    leader="int",  # The slot admitted just before, or -1,
    leader_agent="int",
    leader_start="uint",  # and its own odometer at the start of the lane.
)
VEHICLE = Struct(
    "Vehicle", kind="int", pace="float", destination="int", wish="int", waited="uint", legs="int", leg=(LEG, LEGS)
)
QUEUE = Struct(
    "Queue",
    admitted="uint",  # Written from the lane's start.
    booked="uint",
    last="int",
    last_agent="int",
    last_start="uint",
    served="uint",  # Written from its end.
    released="uint",
)
TICKET = Struct("Ticket", slot="int", agent="int", turn="int", column="int", size="int", start="uint", done="float")

ROW = frame_row(
    yaw="float",
    yaw_rate="float",
    pitch="float",
    pitch_rate="float",
    speed="float",
    length="float",
    width="float",
    kind="int",
    tint="float",
    zone="int",
    cell="int",
)

STRUCTS = [TRACK, POINT, CONFLICT, KIND, LANE, TURN, JUNCTION, ENTRY, START, MOTION, LEG, VEHICLE, QUEUE, TICKET, ROW]
CONSTANTS = TRACK_CONSTANTS | {
    "UNITS": float(UNITS),
    "LEGS": LEGS,
    "BRAKING": BRAKING,
    "QUEUE_GAP": QUEUE_GAP,
    "UNREACHABLE": UNREACHABLE,
    "COST_PER_SECOND": COST_PER_SECOND,
}


def need(length: float) -> int:
    """What a vehicle books of a lane."""
    return round((length + QUEUE_GAP + QUEUE_SLACK) * UNITS)


# A lane's first vehicle needs no gap ahead of it.
STORAGE_BONUS = QUEUE_GAP + QUEUE_SLACK - WAITING_ROOM
