// What a driver wants: a destination, and at each junction a turn.

#define WHIM 4.0f        // Seconds by which a driver may misjudge a turn, which spreads traffic over equal routes.
#define FULL_LANE 15.0f  // Seconds that a full lane is expected to cost.
#define NEW_PLAN 60      // Seconds that giving up the destination is felt to cost.
#define OFF_SHARE 300.0f // The same, for leaving the movement drawn from the turning shares.
#define IMPATIENCE 4.0f  // Seconds of detour accepted for each second spent waiting for room.
#define TOLERANCE 50.0f  // Seconds in queues that halve the appeal of a trip.
#define FORBIDDEN 1e6f

// How willing drivers are to make a trip, from 0 to 1. With a flow they all are. A kept number would pile up behind
// the map's worst bottleneck, so its trips go where the queues are short.
float willingness(Map m, int lane, int access, int destination) {
    int cost = route_cost(m, lane, access, destination);
    if (cost >= UNREACHABLE) return 0.0f;
    float lost = (float)(cost - m->free_costs[route(m, lane, access, destination)].value) / (TOLERANCE * COST_PER_SECOND);
    return m->setup->by_flow ? 1.0f : 1.0f / (1.0f + lost * lost * lost * lost);
}

// Nobody comes onto the map only to leave by the same road, unless that is the only way out.
float appeal_of(Map m, int lane, int access, int destination) {
    float weight = (float)m->appeal[destination].value * willingness(m, lane, access, destination);
    return destination == m->lanes[lane].home - 1 ? weight * 0x1p-20f : weight;
}

// One of the destinations that can be reached from a lane, or "any way off the roads" if none can.
int draw_destination(Map m, int lane, int access, int agent, uint when) {
    int any = m->setup->destinations, chosen = any;
    float total = 0.0f;
    for (int d = 0; d < any; d++) total += appeal_of(m, lane, access, d);
    float left = total * random4(m->setup->seed, STREAM_TRIP, agent, when).x;
    for (int d = 0; d < any && left >= 0.0f; d++) {
        float weight = appeal_of(m, lane, access, d);
        if (weight > 0.0f) chosen = d;
        left -= weight;
    }
    return chosen;
}

// A movement among some turns, by their shares, or -1 if none has a share.
int draw_movement(Map m, int first, int count, int agent, uint when) {
    float total = 0.0f;
    for (int t = first; t < first + count; t++) total += share_of(m, t);
    float left = total * random4(m->setup->seed, STREAM_SHARE, agent, when).x;
    int chosen = -1;
    for (int t = first; t < first + count && left >= 0.0f; t++) {
        if (share_of(m, t) > 0.0f) chosen = m->turns[t].movement;
        left -= share_of(m, t);
    }
    return chosen;
}

// One of the arms of the roundabout beyond a lane, by their shares, as a vehicle's `movement`. -1 if none can be reached.
int draw_aim(Map m, int lane, int access, int agent, uint when) {
    global const Carriageway *way = m->carriageways + m->lanes[lane].carriageway;
    global const Aim *first = m->aims + way->first_aim, *end = first + way->aims;
    float total = 0.0f;
    for (global const Aim *aim = first; aim < end; aim++) total += route_cost(m, lane, access, aim->destination) < UNREACHABLE ? aim->share : 0.0f;
    float left = total * random4(m->setup->seed, STREAM_SHARE, agent, when).x;
    int chosen = -1;
    for (global const Aim *aim = first; aim < end && left >= 0.0f; aim++) {
        if (route_cost(m, lane, access, aim->destination) >= UNREACHABLE) continue;
        chosen = -1 - aim->destination;
        left -= aim->share;
    }
    return chosen;
}

// What a driver steers for: the arm that it drew, for as long as that can be reached, and otherwise its destination.
int goal_of(Map m, global const Vehicle *vehicle) {
    int aim = -1 - vehicle->movement;
    bool holds = aim > 0 && route_cost(m, vehicle->leg[vehicle->legs - 1].lane, m->kinds[vehicle->kind].access, aim) < UNREACHABLE;
    return holds ? aim : vehicle->destination;
}

bool is_banned(Map m, global const Vehicle *vehicle, global const Turn *turn) {
    for (int b = turn->first_ban; b < turn->first_ban + turn->bans; b++) {
        bool matches = true;
        for (int i = 0; i < HISTORY; i++) {
            int movement = m->bans[b].after[i].value;
            matches &= movement < 0 || movement == vehicle->history[i].value;
        }
        if (matches) return true;
    }
    return false;
}

// How long the rest of the trip would take by a turn. On a circuit with no way out, every turn is as good as another.
float seconds_by(Map m, global const Turn *turn, int access, int goal) {
    int cost = route_cost(m, turn->exit, access, goal);
    if (cost >= UNREACHABLE) cost = route_cost(m, turn->entry, access, goal) + NEW_PLAN * COST_PER_SECOND;
    return cost < UNREACHABLE ? (float)(cost + turn->cost) / COST_PER_SECOND : 0.0f;
}

// The turn that looks quickest. A blocked one looks worse the longer the driver waits, which unwinds jams.
int choose_turn(Map m, global const Vehicle *vehicle, int agent, Leg leg) {
    int access = m->kinds[vehicle->kind].access, need = m->kinds[vehicle->kind].need, any = m->setup->destinations;
    global const Lane *lane = m->lanes + leg.lane;
    bool can_leave = route_cost(m, leg.lane, access, any) < UNREACHABLE;
    int best = routed_turn(m, vehicle - m->vehicles, leg.lane);
    if (best >= 0) return best;
    int goal = goal_of(m, vehicle);
    float least = INFINITY, on_share = 0.0f;
    for (int t = lane->first_turn; vehicle->movement >= 0 && t < lane->first_turn + lane->turns; t++) {
        if (m->turns[t].movement == vehicle->movement) on_share = fmax(on_share, seconds_by(m, m->turns + t, access, goal));
    }
    for (int t = lane->first_turn; t < lane->first_turn + lane->turns; t++) {
        global const Turn *turn = m->turns + t;
        if (!(turn->classes >> access & 1)) continue;
        float seconds = seconds_by(m, turn, access, goal);
        if (vehicle->movement >= 0 && turn->movement != vehicle->movement) seconds += OFF_SHARE + on_share;
        global const Carriageway *onto = m->carriageways + m->lanes[turn->exit].carriageway;
        if (goal > any && !onto->is_ring && onto->aim != goal) seconds += OFF_SHARE;
        if (is_banned(m, vehicle, turn) || (can_leave && route_cost(m, turn->exit, access, any) >= UNREACHABLE)) seconds += FORBIDDEN;
        seconds += toll_of(m, t, access);
        seconds += WHIM * random4(m->setup->seed, STREAM_TURN, agent, leg.start + t).x;
        seconds += FULL_LANE * (float)booked(m, turn->exit) / (float)m->lanes[turn->exit].storage;
        if (!has_room(m, turn->exit, need, vehicle - m->vehicles)) seconds += IMPATIENCE * (float)vehicle->blocked * m->setup->dt;
        if (seconds < least) {
            least = seconds;
            best = t;
        }
    }
    return best;
}

// On a lane of its destination's district, a driver picks a driveway ahead, or failing that another destination.
void choose_driveway(Map m, global Vehicle *vehicle, Motion motion) {
    Leg leg = vehicle->leg[vehicle->legs - 1];
    global const Lane *lane = m->lanes + leg.lane;
    float nearest = metres(leg.start, motion.odometer) + motion.speed * motion.speed / (2.0f * BRAKING), best = -1.0f;
    for (int d = lane->first_driveway; d < lane->first_driveway + lane->driveways; d++) {
        float draw = random4(m->setup->seed, STREAM_TRIP, motion.agent, d).y;
        if (m->driveways[d].outward || m->driveways[d].along < nearest || draw < best) continue;
        best = draw;
        vehicle->driveway = d;
        vehicle->driveway_start = leg.start + counts(m->driveways[d].along);
    }
    if (best < 0.0f) vehicle->destination = draw_destination(m, leg.lane, 0, motion.agent, motion.odometer);
}
