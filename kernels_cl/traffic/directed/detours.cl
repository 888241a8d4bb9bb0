// Lane changes that must be made: round a box, out of a lane that leads only to a closed road, or along a hero's route.
// The driver stops short enough to make one from rest, and others let it in.

#define DETOUR_PATIENCE 60.0f  // Seconds at rest, after which one that is not held up by a box drives on.
#define LOOK_FOR_BOX 12.0f     // Seconds of driving ahead, and at least so many metres:
#define NEAR_BOX 80.0f
#define WIDE 2                 // The size of all that lies between a lane's lines.

// From the nose at rest to where it is when the tail is across, with a little to spare.
float room_from_rest(float length) { return fmax(12.0f, 2.5f * length) + length + 2.0f; }

// Where the nose must be done with a change at the latest, to get round a box that begins here.
float done_before(float box, float length) { return box + length - 2.0f; }

bool may_use(Map m, int lane, Kind kind) { return m->lanes[lane].classes >> kind.access & 1 && m->lanes[lane].width >= kind.width + 0.45f; }

// The nearest lane beside this one that is free well past its box, or with no box, that has a lower toll. -1 if none.
int better_lane(Map m, int lane, Kind kind, float nose, float box) {
    global const Carriageway *way = m->carriageways + m->lanes[lane].carriageway;
    int best = -1;
    for (int side = -1; side <= 1; side += 2) {
        for (int other = lane + side; other >= way->first_lane && other < way->first_lane + way->lanes && may_use(m, other, kind); other += side) {
            bool is_better = box < FAR ? standing_box(m, other, kind.size, nose) > box + room_from_rest(kind.length)
                                       : toll(m, other, kind.access) < toll(m, lane, kind.access);
            if (is_better && (best < 0 || abs(other - lane) < abs(best - lane))) best = other;
        }
    }
    return best;
}

// Sets where the vehicle must get to, if anywhere, and where it must stop until it has.
void plan_detour(Map m, int slot, Motion motion) {
    global const Vehicle *vehicle = m->vehicles + slot;
    global Detour *detour = m->detours + slot;
    Leg leg = vehicle->leg[vehicle->legs - 1];
    if (detour->start != leg.start || detour->agent != motion.agent) *detour = (Detour){motion.agent, leg.start};
    detour->lane = -1;
    if (m->carriageways[m->lanes[leg.lane].carriageway].lanes == 1 || motion.phase != OUTSIDE || vehicle->driveway >= 0) return;
    Kind kind = m->kinds[vehicle->kind];
    float nose = metres(leg.start, motion.odometer), by = m->lanes[leg.lane].hold - STOP_SHORT;
    float box = standing_box(m, leg.lane, kind.size, nose);
    int hero = hero_in(m, slot), lane = -1;
    if (box - nose < fmax(NEAR_BOX, LOOK_FOR_BOX * motion.speed)) lane = better_lane(m, leg.lane, kind, nose, box);
    if (lane >= 0) {
        by = fmin(by, done_before(box, kind.length) - 1.0f);
    } else if ((float)detour->waited * m->setup->dt > DETOUR_PATIENCE) {
        detour->gave_up = hero >= 0;
    } else if (hero >= 0) {
        global const Step *step = step_of(m, hero);
        if (m->acts[hero].is_beyond || step->lane == leg.lane) return;
        // It comes back once it is past a box in its own lane.
        if (standing_box(m, step->lane, kind.size, nose - kind.length) - nose > 2.0f * NEAR_BOX) lane = step->lane;
        else detour->waited += motion.speed < 0.1f;
        if (nose < step->change_by - room_from_rest(kind.length) + 1.5f) by = fmin(by, step->change_by);
    } else if (toll(m, leg.lane, kind.access)) {
        lane = better_lane(m, leg.lane, kind, nose, FAR);
    }
    if (lane < 0) return;
    detour->hold = by - (float)abs(lane - leg.lane) * room_from_rest(kind.length);
    if (nose > by - room_from_rest(kind.length) + 1.5f) {  // Too late.
        detour->gave_up = hero >= 0 && box == FAR;
        return;
    }
    if (nose > detour->hold + 1.0f) detour->hold = by - room_from_rest(kind.length);
    detour->lane = leg.lane + (lane > leg.lane ? 1 : -1);
    detour->waited += motion.speed < 0.1f;
}

void mind_detour(Map m, Driver *driver, int slot, Motion motion) {
    plan_detour(m, slot, motion);
    global const Detour *detour = m->detours + slot;
    if (detour->lane < 0) return;
    float left = detour->hold - metres(detour->start, motion.odometer);
    global const Vehicle *vehicle = m->vehicles + slot;
    if (vehicle->leaving[0].lane >= 0) left = fmax(left, metres(motion.odometer, vehicle->change_start) + vehicle->change_length + motion.length + 0.3f);
    if (vehicle->legs > 1) left = fmax(left, m->lanes[vehicle->leg[vehicle->legs - 1].lane].clear + motion.length + 0.3f - metres(detour->start, motion.odometer));
    driver->allowed = fmin(driver->allowed, fmax(approaching(driver, left, 0.0f), driver->speed - LATEST_FOR_BOX * driver->dt));
}

// Whether direction decides the vehicle's lane, and if so, what it asks of its carriageway.
bool has_detour(Map m, global const Motion *motions, int slot, int *request) {
    global Vehicle *vehicle = m->vehicles + slot;
    int lane = m->detours[slot].lane;
    if (lane < 0 && hero_in(m, slot) < 0) return false;
    vehicle->target = vehicle->urge = lane;
    *request = lane >= 0 && vehicle->legs == 1 && consider(m, motions, slot, lane).possible ? BEGIN_CHANGE : -1;
    return true;
}

// How much road a change into `lane`, where its nose would be `along`, may take.
float room_to_change(Map m, global const Motion *motions, int slot, int lane, float along) {
    global const Vehicle *vehicle = m->vehicles + slot;
    Motion motion = motions[slot];
    Kind kind = m->kinds[vehicle->kind];
    Leg leg = vehicle->leg[0];
    bool must = m->detours[slot].lane == lane;
    float from = metres(leg.start, motion.odometer), room = must ? least_room(motion) + 0.6f : FAR;
    if (!must && (toll(m, lane, kind.access) > toll(m, leg.lane, kind.access) || cuts_in(m, lane, along))) return -1.0f;
    if (!is_paced(m, hero_in(m, slot)) && is_overrun(m, lane, kind, along, along + least_room(motion), motion.speed, 0.0f)) return -1.0f;
    float own_box = standing_box(m, leg.lane, kind.size, from), box = standing_box(m, lane, kind.size, along);
    if (box - along < fmax(2.0f * NEAR_BOX, 1.5f * LOOK_FOR_BOX * motion.speed) && !(must && own_box < FAR)) return -1.0f;
    room = fmin(room, free_run(m, lane, kind.size, along, kind.length, BOX_SOON, true) - 1.0f);
    float run = fmin(free_run(m, leg.lane, WIDE, from, kind.length, BOX_SOON, false), free_run(m, lane, WIDE, along, kind.length, BOX_SOON, false));
    room = fmin(room, done_before(run, kind.length) + 1.0f);
    // One ahead may stop to wait for a detour of its own, and must not be left waiting for this one.
    for (int side = 0; side < 2; side++) {
        int own = side ? lane : leg.lane;
        float nose = side ? along : from, stops_by = side ? box : own_box;
        if (stops_by == FAR && !toll(m, own, kind.access)) continue;
        Neighbour ahead = neighbour(m, motions, own, (side ? place_for(m, motions, lane, along) : leg.place) - 1);
        if (ahead.tail < stops_by) room = fmin(room, ahead.tail + ahead.speed * ahead.speed / (2.0f * LATEST_FOR_BOX) - QUEUE_GAP - nose);
    }
    return room;
}

void note_guest(Map m, int lane, int guest) { m->stamps[lane].has_stranded_guest = m->detours[guest].lane == lane; }

bool is_guest_stranded(Map m, int lane) { return m->stamps[lane].has_stranded_guest; }
