// Changing lane. From start to finish a vehicle is in both lanes' lists, so both keep clear of it.

#define SIGNAL_FIRST 0.8f   // Seconds of indicating before moving across.
#define SAFE_BRAKING 2.0f   // The most that a change may ask of anyone,
#define URGENT_BRAKING 3.5f // and one that the route needs.
#define WORTHWHILE 0.35f    // The gain in m/s² for which a driver overtakes.
#define KEEP_TO_KERB 0.45f  // What the kerb lane is worth on a fast road.
#define FAST_ROAD 19.0f
#define MOST_DRIFT 0.6f     // Metres by which the lanes' lengths may differ over a change, on a bend.

typedef struct {
    bool possible;
    int place;
    float along;         // Its nose on the new lane.
    float length;        // Of the move across,
    float lead;          // which starts this far on.
    float gain;          // Its own acceleration there, less some of what it costs the new follower.
} Change;

// The least road that a change takes, from where the nose is to where it is when the tail is across.
float least_room(Motion motion) {
    return fmax(fmax(12.0f, 2.5f * motion.length), 2.5f * motion.speed) + motion.length + SIGNAL_FIRST * motion.speed;
}

// The distance along `lane` that is level with a point `along` the lane beside it.
float level_with(Map m, int beside, float along, int lane) {
    if (m->lanes[lane].is_straight) return along;
    global const Track *track = m->tracks + lane;
    float3 point = on_track(m->tracks + beside, m->points, along);
    float there = along * track->length / m->tracks[beside].length;
    for (int i = 0; i < 2; i++) {
        float3 here = on_track(track, m->points, there), ahead = on_track(track, m->points, there + 1.0f) - here;
        there += (point.x - here.x) * ahead.x + (point.y - here.y) * ahead.y;
    }
    return there;
}

// The acceleration of whoever is at `place`, if a tail were `along` the lane ahead of it, moving at `speed`.
float imposed_on(Map m, global const Motion *motions, int lane, int place, float along, float speed) {
    if (place == m->queues[lane].next) return 0.0f;
    Neighbour behind = neighbour(m, motions, lane, place);
    Driver driver = {behind.speed, 1.5f, m->setup->headway, m->setup->dt, 0.0f};
    float gap = along - behind.tail - behind.length;
    return gap < QUEUE_GAP ? -FAR : following(&driver, gap, speed, QUEUE_GAP);
}

Change consider(Map m, global const Motion *motions, int slot, int lane) {
    global const Vehicle *vehicle = m->vehicles + slot;
    Motion motion = motions[slot];
    Kind kind = m->kinds[vehicle->kind];
    Leg leg = vehicle->leg[0];
    Change change = {false};
    bool wide_enough = fmin(m->lanes[lane].width, m->lanes[leg.lane].width) >= kind.width + 0.45f;
    if (!(m->lanes[lane].classes >> kind.access & 1) || !wide_enough || !has_room(m, lane, kind.need, slot)) return change;
    float from = metres(leg.start, motion.odometer);
    change.along = level_with(m, leg.lane, from, lane);
    change.place = place_for(m, motions, lane, change.along);
    if (change.along - motion.length < m->lanes[lane].clear || change.place < m->queues[lane].served) return change;

    Neighbour ahead = neighbour(m, motions, lane, change.place - 1);
    Driver driver = driver_of(m, vehicle, motion.speed, m->tracks[lane].speed_limit);
    float own = following(&driver, ahead.tail - change.along, ahead.speed, QUEUE_GAP);
    float imposed = imposed_on(m, motions, lane, change.place, change.along - motion.length, motion.speed);
    if (ahead.tail - change.along < QUEUE_GAP || fmin(own, imposed) < -(lane == vehicle->urge ? URGENT_BRAKING : SAFE_BRAKING)) return change;

    // It must be able to finish even if both lanes come to a stand, or it could be left blocking the two.
    float room = fmin(sure_reach(m, motions, leg.lane, leg.place) - from, sure_reach(m, motions, lane, change.place) - change.along);
    room = fmin(room, room_to_change(m, motions, slot, lane, change.along));
    float least = least_room(motion), taken = fmin(room - 0.5f, least + motion.speed);
    if (taken < least || fabs(level_with(m, leg.lane, from + taken, lane) - change.along - taken) > MOST_DRIFT) return change;
    float stopping = taken + motion.speed * motion.speed / (2.0f * BRAKING);
    if (!is_clear_of_zones(m, leg.lane, vehicle->kind, from - motion.length, from + stopping)) return change;
    if (!is_clear_of_zones(m, lane, vehicle->kind, change.along - motion.length, change.along + stopping)) return change;
    change.lead = SIGNAL_FIRST * motion.speed;
    change.length = taken - change.lead - motion.length;
    change.gain = own + 0.3f * imposed;
    change.possible = can_list(m, motions, lane);
    return change;
}

// How much worse a lane is for the driver's plans than the best on its carriageway could be, in route cost.
int lane_cost(Map m, global const Vehicle *vehicle, int lane) {
    int access = m->kinds[vehicle->kind].access;
    if (vehicle->movement < 0) return route_cost(m, lane, access, goal_of(m, vehicle));
    global const Carriageway *way = m->carriageways + m->lanes[lane].carriageway;
    int least = UNREACHABLE;
    for (int t = way->first_turn; t < way->first_turn + way->turns; t++) {
        if (m->turns[t].movement == vehicle->movement) least = min(least, (int)abs(m->turns[t].entry - lane) * CHANGE_COST);
    }
    return least;
}

// Sets the vehicle's urge, which holds off its next ticket while its route needs another lane and there is still
// room to change. Returns the lane to change to now, or -1.
int choose_lane(Map m, global const Motion *motions, int slot) {
    global Vehicle *vehicle = m->vehicles + slot;
    Motion motion = motions[slot];
    Leg leg = vehicle->leg[vehicle->legs - 1];
    global const Carriageway *way = m->carriageways + m->lanes[leg.lane].carriageway;
    float along = metres(leg.start, motion.odometer), to_line = m->lanes[leg.lane].stop - along;
    global const Zone *last = m->zones + m->lanes[leg.lane].first_zone + m->lanes[leg.lane].zones - 1;
    if (m->lanes[leg.lane].hold < m->lanes[leg.lane].stop) to_line = last->reach - along;
    vehicle->urge = -1;
    if (way->lanes == 1 || to_line < least_room(motion)) return -1;

    Neighbour ahead = neighbour(m, motions, leg.lane, leg.place - 1);
    Driver driver = driver_of(m, vehicle, motion.speed, m->tracks[leg.lane].speed_limit);
    float staying = following(&driver, ahead.tail - along, ahead.speed, QUEUE_GAP), best = WORTHWHILE;
    int here = lane_cost(m, vehicle, leg.lane), chosen = -1;
    for (int side = -1; side <= 1; side += 2) {
        int lane = leg.lane + side;
        if (lane < way->first_lane || lane >= way->first_lane + way->lanes) continue;
        int saved = here - lane_cost(m, vehicle, lane);
        float bias = m->tracks[lane].speed_limit > FAST_ROAD ? KEEP_TO_KERB * (side < 0 ? 1.0f : -0.5f) : 0.0f;
        if (saved >= CHANGE_COST * 3 / 4) {
            vehicle->urge = lane;
            bias = FAR;
        } else if (saved < -CHANGE_COST - COST_PER_SECOND || (saved < -COST_PER_SECOND && to_line < 100.0f + 25.0f * motion.speed)) {
            continue;  // There would be no time to come back.
        }
        if (vehicle->legs > 1 || driver.acceleration * driver.ease - staying + bias <= best) continue;
        Change change = consider(m, motions, slot, lane);
        if (change.possible && change.gain - staying + bias > best) {
            best = change.gain - staying + bias;
            chosen = lane;
        }
    }
    return vehicle->urge < 0 || chosen == vehicle->urge ? chosen : -1;
}

void begin_change(Map m, global Motion *motions, int slot) {
    global Vehicle *vehicle = m->vehicles + slot;
    Change change = consider(m, motions, slot, vehicle->target);
    if (!change.possible) return;
    Occupant who = {slot, motions[slot].agent, motions[slot].odometer - counts(change.along)};
    vehicle->leaving[0] = vehicle->leg[0];
    vehicle->leg[0] = enlist(m, vehicle->target, change.place, who, -1, m->kinds[vehicle->kind].need);
    vehicle->booking = m->kinds[vehicle->kind].need;
    vehicle->change_start = motions[slot].odometer + counts(change.lead);
    vehicle->change_length = change.length;
    motions[slot].wish = -1;
}
