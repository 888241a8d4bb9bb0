"""The traffic buffers, and the constants that the host shares with the kernels."""

from ..compute.layout import WORD, Struct, bundle
from ..roads.conflicts import CONFLICT, WAITING_ROOM
from ..roads.crossings import CALL, CROSSING, CROSSING_CONSTANTS, CROSSING_STATE
from ..roads.driveways import BEND
from ..roads.sweeps import TRACK_CONSTANTS
from ..roads.tracks import BRAKING, POINT, TRACK
from ..streets import MAX_PHASES
from ..zones.state import ZONE_STATE

UNITS = 4096  # Odometer counts a metre. Whole numbers keep their precision however far a vehicle goes.
LEGS = 4
HISTORY = 3  # Movements that a driver remembers, for restrictions that span junctions.
TASKS, LANES_A_GROUP = 8, 512  # By which vehicles are put in order on a graphics card.
QUEUE_GAP = 2.0
QUEUE_SLACK = 0.5
STORAGE_BONUS = QUEUE_GAP + QUEUE_SLACK - WAITING_ROOM  # A lane's first vehicle needs no gap ahead of it.
UNREACHABLE = 1 << 28
COST_PER_SECOND = 16
CHANGE_COST = 4 * COST_PER_SECOND
# A vehicle's class says where it may go: a small one anywhere, a large one where it fits, and a bus in bus lanes too.
# Where there are two-stage boxes, scooters have a class of their own.
CLASSES = 4
BUS_CLASS, HOOK_CLASS = 2, 3

# Fixed for a bake.
SETUP = Struct(
    "Setup",
    seed="uint",
    dt="float",
    tick_ms="uint",
    headway="float",
    variety="float",
    by_flow="int",
    slots="int",
    lanes="int",
    turns="int",
    entries="int",
    destinations="int",
    route_width="int",
    kinds="int",
    small_need="int",
    classes="int",
    crossings="int",
)
KIND = Struct(
    "Kind",
    index="int",
    size="int",
    access="int",
    group="int",  # What it is to a zone: its bit, in the order of zone.VEHICLES.
    length="float",
    width="float",
    wheel_radius="float",
    leans="int",
    acceleration="float",
    need="int",
    share="float",
)
LANE = Struct(
    "Lane",
    clear="float",
    stop="float",
    hold="float",  # The same, or the back of a box.
    first_zone="int",
    zones="int",
    zone_users="int",  # A bit for each group of vehicles that uses any of them.
    storage="int",  # Counts that queueing vehicles may book,
    overhang="int",  # and more, by which the last may stick out into the junction behind.
    classes="int",  # A bit for each class that may use it.
    junction="int",  # Ahead, or -1 at the map's edge.
    carriageway="int",
    first_turn="int",
    turns="int",
    first_occupant="int",
    ring="uint",  # Room for occupants: a power of two.
    destination="int",  # The one that it leads out to, or -1.
    home="int",  # Where vehicles enter, one more than the destination that is straight back, and otherwise 0.
    district="int",  # The destination that its driveways belong to, or -1.
    first_driveway="int",
    driveways="int",
    cost="int",
    width="float",
    is_straight="int",
)
CARRIAGEWAY = Struct(
    "Carriageway",
    first_lane="int",
    lanes="int",
    first_turn="int",
    turns="int",
    first_entry="int",
    entries="int",
    roomy="int",  # Routes may count on changing lane here.
    has_shares="int",
    first_aim="int",  # The arms of the roundabout ahead that have shares.
    aims="int",
    aim="int",  # The destination that routes to this arm go by, or 0.
    is_ring="int",
)
AIM = Struct("Aim", destination="int", share="float")
TURN = Struct(
    "Turn",
    entry="int",
    exit="int",
    classes="int",
    row="int",
    column="int",
    cost="int",
    movement="int",
    rank="int",  # 0 priority, 1 yield, 2 stop.
    critical_gap="float",
    follow_up="float",
    enters_ring="int",
    phases="int",  # Zero where there are no signals.
    share="float",
    side="int",  # 1 left, -1 right.
    first_ban="int",
    bans="int",
    guards="int",  # The two-stage boxes that it passes over: a byte for each size of vehicle.
)
BAN = Struct("Ban", after=(WORD, HISTORY))  # The movements last made, latest first. -1 matches any.
JUNCTION = Struct(
    "Junction",
    first_ticket="int",
    capacity="int",
    first_approach="int",
    approaches="int",
    first_hook="int",
    phases="int",  # The times below are in milliseconds.
    cycle="uint",
    lead="uint",  # How far through the cycle it is at tick 0.
    amber="int",
    all_red="int",
    green=(WORD, MAX_PHASES),
)
DRIVEWAY = Struct("Driveway", track="int", along="float", outward="int")
ENTRY = Struct("Entry", lane="int", driveway="int", odds="float", chance="float")  # Odds are a running sum.
ZONE = Struct(
    "Zone",  # Places are along its lane, and offsets to the left of it.
    lane="int",
    first_cell="int",
    cells="int",
    users="int",  # A bit for each group of vehicles that uses it.
    shared="int",
    at_line="int",  # It is a box, whose vehicles wait for green.
    is_hook="int",
    off_lane="int",  # Traffic can pass its cells.
    start="float",
    end="float",
    reach="float",  # Where the feeder begins, or with none the same as the next.
    hold="float",  # Where those without a cell wait.
    fanned="float",  # From here on, every vehicle is in its cell's column.
    exit="float",  # With its nose here, any vehicle is back on the lane.
    speed_cap="float",
    dwell="float",
    width="float",  # That a vehicle needs.
    spacing="float",
    feeder="float",  # The offset at which scooters pass the queue, or zero.
    feeder_blend="float",
)
CELL = Struct(
    "Cell",
    along="float",
    left="float",
    heading="float",
    column="int",
    in_start="float",
    in_length="float",
    out_start="float",
    out_length="float",
)
SPAN = Struct("Span", crossing="int", enter="float", clear="float")  # For a nose and for a tail, along a track.
START = Struct("Start", first_slot="int", vehicles="int")

# Changing.
MOTION = Struct(
    "Motion",  # What others can see of a vehicle.
    agent="int",
    odometer="uint",  # At the nose.
    speed="float",
    length="float",
    wish="int",  # The next turn that it has no ticket for, or -1.
    state="int",
    waited="uint",
    phase="int",  # Of its visit to a zone, copied here where it is quick to read.
)
LEG = Struct(
    "Leg",
    turn="int",  # Into the lane, or -1.
    lane="int",
    start="uint",  # The odometer at the start of the lane.
    place="int",  # Among the lane's occupants.
)
VEHICLE = Struct(
    "Vehicle",
    kind="int",
    pace="float",
    headway="float",
    acceleration="float",
    pull="float",  # Its acceleration in the last tick.
    destination="int",
    movement="int",  # Drawn from the turning shares, or -1. Less than that is a roundabout's arm: see `goal_of`.
    blocked="uint",  # Ticks since it first found no room for its turn.
    seniority="float",  # That in seconds, or the longest wait that it is holding up.
    urge="int",  # The lane that its route needs next, or -1.
    request="int",  # What it has claimed its carriageway for,
    target="int",  # and the lane or entry that this concerns.
    arrival="float",  # Seconds to the stop line, when it claimed the junction.
    driveway="int",
    driveway_start="uint",
    off_road="int",
    booking="int",  # Of its last lane.
    dwelt="uint",  # Ticks in its cell.
    yielded="uint",  # Ticks that it has waited for people.
    change_start="uint",
    change_length="float",
    leaving=(LEG, 1),  # The lane that it is changing from. Its lane is -1 otherwise.
    history=(WORD, HISTORY),
    legs="int",
    leg=(LEG, LEGS),
)
OCCUPANT = Struct("Occupant", slot="int", agent="int", start="uint")
QUEUE = Struct(
    "Queue",
    oldest="int",  # The occupants are numbered from here to just before `next`, front to back.
    next="int",
    booked="uint",
    promised_to="int",  # The slot that has waited longest for room, and how much is kept for it.
    promised="int",
    pressure="float",  # The seniority of that wait.
    guest="int",  # One more than the slot beside it that most needs to get in, or 0,
    guest_agent="int",
    guest_start="uint",  # and its odometer level with the start of this lane.
    standing="float",  # Lately: how many have been queueing,
    flow="float",  # how many have gone on each second,
    delay="int",  # and so what the queue costs a route.
    counted="int",
    filtering="int",  # Scooters on its feeder,
    passed_over="int",  # and how many have gone ahead of the first in its queue.
    served="int",  # The first without a ticket for the junction ahead. This and the rest are written by that junction.
    released="uint",
    free_at="uint",  # When the next may take a gap, in milliseconds.
)
VISIT = Struct(
    "Visit",
    phase="int",
    zone="int",
    cell="int",
    previous="int",  # The slot of the visitor before it.
    order="uint",  # The tick at which it got its cell.
    start="uint",  # The odometer at the start of the zone's lane.
    origin="float",  # The offset that it comes from,
    left="float",  # and the one that it goes to.
    in_start="float",
    in_length="float",
    dwell="float",
)
TICKET = Struct("Ticket", slot="int", agent="int", turn="int", column="int", size="int", start="uint", done="float")
GATE = Struct("Gate", waiting="uint", entered="uint")  # One for each entry.
# One for each track, and a last for vehicles that are off the map. Sums are over samples a second apart.
TALLY = Struct(
    "Tally",
    samples="ulong",  # The vehicles on a long lane would fill 32 bits within minutes.
    decimetres="ulong",
    delay="ulong",
    queued="ulong",
    passed="ulong",
    now="uint",
    most="uint",
)

# Every kernel gets all of these, and gathers them into a Map.
FIXED = {
    "setup": SETUP,
    "tracks": TRACK,
    "points": POINT,
    "kinds": KIND,
    "lanes": LANE,
    "carriageways": CARRIAGEWAY,
    "aims": AIM,
    "turns": TURN,
    "bans": BAN,
    "junctions": JUNCTION,
    "approaches": WORD,
    "conflicts": CONFLICT,
    "driveways": DRIVEWAY,
    "entries": ENTRY,
    "appeal": WORD,
    "costs": WORD,
    "free_costs": WORD,
    "zones": ZONE,
    "cells": CELL,
    "spans": SPAN,
    "first_spans": WORD,
}
CHANGING = {
    "vehicles": VEHICLE,
    "queues": QUEUE,
    "occupants": OCCUPANT,
    "tickets": TICKET,
    "ticket_counts": WORD,
    "gates": GATE,
    "tallies": TALLY,
    "visits": VISIT,
    "zone_states": ZONE_STATE,
    "fills": WORD,
    "crossing_states": CROSSING_STATE,
    "crossing_marks": WORD,
}

STRUCTS = list(dict.fromkeys([WORD, LEG, START, MOTION, CROSSING, CALL, *FIXED.values(), *CHANGING.values()]))
CONSTANTS: dict[str, float | str] = {
    **TRACK_CONSTANTS,
    **bundle("MAP", FIXED, CHANGING, "restrict"),
    "DIRECTED": 0,
    "UNITS": float(UNITS),
    "LEGS": LEGS,
    "TASKS": TASKS,
    "LANES_A_GROUP": LANES_A_GROUP,
    "HISTORY": HISTORY,
    **CROSSING_CONSTANTS,
    "BRAKING": BRAKING,
    "QUEUE_GAP": QUEUE_GAP,
    "DRIVEWAY_BEND": BEND,
    "UNREACHABLE": UNREACHABLE,
    "COST_PER_SECOND": COST_PER_SECOND,
    "CHANGE_COST": CHANGE_COST,
}


def need(length: float) -> int:
    """What a vehicle books of a lane."""
    return round((length + QUEUE_GAP + QUEUE_SLACK) * UNITS)
