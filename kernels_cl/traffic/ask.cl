// Choosing the next turn and claiming its junction, or claiming a way onto the map.

#define ASK_AHEAD 8.0f       // Metres, on top of the braking distance and a second's travel.
#define COURTESY 8.0f        // Seconds spent letting a crossing stream go on, before taking a ticket in it.
#define WHIM 4.0f            // Seconds by which a driver may misjudge a turn, which spreads traffic over equal routes.
#define FULL_LANE 15.0f      // Seconds that a full lane is expected to cost.
#define NEW_PLAN 60.0f       // Seconds that giving up the destination is felt to cost.
#define IMPATIENCE 4.0f      // Seconds of detour accepted for each second spent waiting for room.
#define SIGNAL_PHASE 45.0f   // Seconds: green, then three that are not.
#define SIGNAL_GREEN 42.0f

// The turn that looks quickest. A blocked one looks worse the longer the driver waits, which unwinds jams.
int choose_turn(MAP_PARAMETERS, global const Vehicle *vehicle, int agent, Leg leg) {
    Kind kind = kinds[vehicle->kind];
    Lane lane = lanes[leg.lane];
    global const int *from_here = costs_from(MAP, leg.lane, kind.size);
    int any = setup->destinations, best = -1;
    float least = INFINITY;
    for (int t = lane.first_turn; t < lane.first_turn + lane.turns; t++) {
        Turn turn = turns[t];
        global const int *onward = costs_from(MAP, turn.exit, kind.size);
        if (!(turn.sizes >> kind.size & 1) || (onward[any] >= UNREACHABLE && from_here[any] < UNREACHABLE)) continue;
        int cost = onward[vehicle->destination];
        if (cost >= UNREACHABLE) cost = from_here[vehicle->destination] + (int)NEW_PLAN * COST_PER_SECOND;
        // On a circuit with no way out, every turn is as good as another.
        float seconds = from_here[any] < UNREACHABLE ? (float)(cost + turn.cost) / COST_PER_SECOND : 0.0f;
        seconds += WHIM * random4(setup->seed, STREAM_TURN, agent, leg.start + t).x;
        seconds += FULL_LANE * (float)booked(MAP, turn.exit) / (float)lanes[turn.exit].storage;
        if (!has_room(MAP, turn.exit, kind.need)) seconds += IMPATIENCE * (float)vehicle->waited * setup->dt;
        if (seconds < least) {
            least = seconds;
            best = t;
        }
    }
    return best;
}

bool is_green(int phase, uint tick, float dt) {
    uint each = (uint)rint(SIGNAL_PHASE / dt);
    return phase < 0 || ((int)(tick / each % 2) == phase && (float)(tick % each) * dt < SIGNAL_GREEN);
}

// Whether somebody from another lane, bound for another lane, has yet to cross this turn.
bool is_crossed(MAP_PARAMETERS, global const Motion *motions, int junction, int turn, int size) {
    for (int i = 0; i < ticket_counts[junction]; i++) {
        Ticket ticket = tickets[junctions[junction].first_ticket + i];
        if (turns[ticket.turn].entry == turns[turn].entry || turns[ticket.turn].exit == turns[turn].exit) continue;
        if (ticket_tail(ticket, motions[ticket.slot]) < conflict_with(MAP, turn, size, ticket).clear) return true;
    }
    return false;
}

// The first vehicle of a lane claims the junction as it nears it, if the lane beyond has room. The longest wait wins.
void ask_for_turn(MAP_PARAMETERS, global const Motion *motions, int slot, uint tick, global uint *claims) {
    global Vehicle *vehicle = vehicles + slot;
    Motion motion = motions[slot];
    Leg leg = vehicle->leg[vehicle->legs - 1];
    int junction = lanes[leg.lane].junction;
    if (junction < 0 || vehicle->legs == LEGS || queues[leg.lane].served != leg.place) return;
    float to_line = lanes[leg.lane].stop - metres(leg.start, motion.odometer);
    if (to_line > motion.speed * (motion.speed / (2.0f * BRAKING) + 1.0f) + ASK_AHEAD) return;
    if (!is_green(turns[lanes[leg.lane].first_turn].phase, tick, setup->dt)) return;

    float waited = (float)vehicle->waited++ * setup->dt;
    Kind kind = kinds[vehicle->kind];
    int turn = choose_turn(MAP, vehicle, motion.agent, leg);
    if (!has_room(MAP, turns[turn].exit, kind.need)) return;
    if (waited < COURTESY && is_crossed(MAP, motions, junction, turn, kind.size)) return;
    vehicle->wish = turn;
    claim(claims, junction, LAST_PRIORITY - min((uint)(2.0f * waited), LAST_PRIORITY), slot);
}

// An empty slot draws an entry and a kind of vehicle, and claims the entry if that vehicle could drive in now.
void ask_to_enter(MAP_PARAMETERS, global const Motion *motions, int slot, uint tick, global uint *claims) {
    if (setup->entries == 0) return;
    float4 draws = random4(setup->seed, STREAM_ENTER, slot, tick);
    int entry = 0, last = setup->entries - 1;
    float odds = draws.x * entries[last].odds;
    while (entry < last) {
        int middle = (entry + last) / 2;
        if (odds < entries[middle].odds) last = middle;
        else entry = middle + 1;
    }
    int lane = entries[entry].lane, kind = draw_kind(MAP, lanes[lane].sizes & 2, draws.y);
    float2 gap = entry_gap(MAP, motions, lane, kinds[kind].length);
    if (gap.x < 2.0f * QUEUE_GAP + HEADWAY * gap.y || !has_room(MAP, lane, kinds[kind].need)) return;
    vehicles[slot].kind = kind;
    claim(claims, entry, 0, slot);
}
