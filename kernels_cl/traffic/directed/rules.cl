// Putting the user's direction together.

#define TOLL_SECONDS 1e5f     // More than any detour. A watched end counts for more than what is FORBIDDEN.
#define AWKWARD 30.0f         // Seconds that a lane is felt to cost if it must be left,
#define HEROS_LANE 400.0f     // or if it is kept for a hero.
#define QUEUE_FOR_BOX 5

float toll_of(Map m, int turn, int access) {
    int exit = m->turns[turn].exit;
    bool is_awkward = toll(m, exit, access) || (m->script->has_boxes && standing_box(m, exit, 0, 0.0f) < FAR);
    return TOLL_SECONDS * (float)toll(m, m->setup->lanes + turn, access) + (is_awkward ? AWKWARD : 0.0f) + (is_for_hero(m, exit) ? HEROS_LANE : 0.0f);
}

float haste_of(const Driver *driver) { return driver->haste; }

// Whether the camera sees, or is about to see, the start or the end of a lane at a dead end in the open.
bool is_watched(Map m, int lane, bool at_end) { return value_now(m, m->watched[2 * lane + at_end], 0.0f) > 0.0f; }

void mind_direction(Map m, Driver *driver, global const Motion *motions, int slot) {
    global Vehicle *vehicle = m->vehicles + slot;
    Motion motion = motions[slot];
    int hero = hero_in(m, slot);
    if (is_paced(m, hero)) keep_pace(m, driver, hero, vehicle, motion);
    if (slot < m->script->first_hero && !is_wanted(m, slot)) vehicle->destination = m->setup->destinations, vehicle->movement = -1;
    int chaser = m->script->has_boxes ? chaser_of(m, vehicle, motion) : -1;
    if (m->script->has_boxes) mind_boxes(m, driver, motions, slot, chaser, is_paced(m, hero));
    mind_detour(m, driver, slot, motion);
    m->detours[slot].is_chased = chaser >= 0;
    Leg leg = vehicle->leg[vehicle->legs - 1];
    if (chaser >= 0 && m->setup->crossings) {
        keep_crossings(m, leg.lane, metres(leg.start, motion.odometer), FAR);
        if (motion.wish >= 0) keep_crossings(m, m->setup->lanes + motion.wish, -FAR, FAR);
    }
    if (m->lanes[leg.lane].junction >= 0 || vehicle->off_road || !is_watched(m, leg.lane, true)) return;
    // One who can no longer stop will be gone before the camera comes.
    float left = m->tracks[leg.lane].length - metres(leg.start, motion.odometer);
    if (driver->speed * driver->speed < 2.0f * LATEST_BRAKING * left) stop_at(driver, left - STOP_SHORT);
}

// Whether the first vehicle of a lane must do without its turn for now.
bool is_held_back(Map m, global const Motion *motions, int slot, int turn, float arrival, float open) {
    global Vehicle *vehicle = m->vehicles + slot;
    Motion motion = motions[slot];
    Leg leg = vehicle->leg[vehicle->legs - 1];
    int hero = hero_in(m, slot);
    if (hero >= 0 && waits_for_cue(m, hero, leg.lane, motion.speed, open)) return true;
    float along = metres(leg.start, motion.odometer);
    if (is_kept_clear(m, m->setup->lanes + turn, slot)) {
        vehicle->blocked += !vehicle->blocked && motion.speed < 1.0f;
        return true;
    }
    if (!m->script->has_boxes) return false;
    Kind kind = m->kinds[vehicle->kind];
    if (standing_box(m, leg.lane, kind.size, along) < FAR) return true;
    int chaser = chaser_of(m, vehicle, motion), exit = m->turns[turn].exit;
    if (is_turn_boxed(m, motions, turn, kind, along - m->tracks[leg.lane].length, motion.speed, arrival, chaser)) return true;
    if (chaser >= 0 || is_paced(m, hero)) return false;
    global const Track *track = turn_track(m, turn);
    float through = arrival + track->length / track->slowest + time_to_clear(m, motions, m->lanes[leg.lane].junction);
    return is_overrun(m, exit, kind, 0.0f, m->lanes[exit].clear + kind.length, track->slowest, through);
}

bool is_shut(Map m, int lane, Kind kind) { return m->tolls[lane].shut >> kind.access & 1; }

// Whether there is a box ahead with no way round, on this lane or beyond it.
bool is_blocked(Map m, int lane, Kind kind, float nose) {
    float box = standing_box(m, lane, kind.size, nose);
    return (box < FAR || toll(m, lane, kind.access) >= BLOCKED) && better_lane(m, lane, kind, nose, box) < 0;
}

bool has_queue(Map m, global const Motion *motions, int lane, Kind kind, float nose) {
    return neighbour(m, motions, lane, m->queues[lane].next - QUEUE_FOR_BOX).tail < standing_box(m, lane, kind.size, nose);
}

bool may_come_in(Map m, global const Motion *motions, Entry entry, Kind kind, float nose) {
    if (is_shut(m, entry.lane, kind) || cuts_in(m, entry.lane, nose)) return false;
    if (free_run(m, entry.lane, kind.size, nose, kind.length, LINGERS, true) < QUEUE_GAP) return false;
    if (is_overrun(m, entry.lane, kind, nose, nose + QUEUE_GAP, 0.0f, 0.0f)) return false;
    // A kept number would all end up behind a box that stays.
    if (!m->setup->by_flow && is_blocked(m, entry.lane, kind, nose) && has_queue(m, motions, entry.lane, kind, nose)) return false;
    if (entry.driveway < 0) return !is_watched(m, entry.lane, false);
    return free_run(m, m->driveways[entry.driveway].track, kind.size, kind.length, kind.length, LINGERS, true) == FAR;
}

float first_speed(Map m, int lane, int size, float along) {
    float run = free_run(m, lane, size, along, 0.0f, BOX_SOON, false);
    if (m->lanes[lane].junction < 0 && is_watched(m, lane, true)) run = fmin(run, m->tracks[lane].length - along);
    return run == FAR ? FAR : sqrt(BRAKING * fmax(run - 20.0f, 0.0f));
}

float first_nose(Map m, global const Role *role) { return m->paces[role->paces.first].nose - m->steps[role->steps.first].start; }

// At the back of its first lane.
void create_hero(Map m, global Motion *motions, int hero) {
    global const Role *role = m->roles + hero;
    int slot = m->script->first_hero + hero, lane = m->steps[role->steps.first].lane;
    m->vehicles[slot].kind = role->kind;
    motions[slot] = create(m, motions, slot, slot, lane, m->queues[lane].next, first_nose(m, role));
    m->vehicles[slot].pace = 1.0f;
    m->acts[hero].has_come = 1;
}

// The one work-item brings on the heroes of a loop, once each is due and has room.
kernel void bring_on(uint count, MAP_PARAMETERS, global Motion *motions) {
    if (get_global_id(0) >= count) return;
    GATHER_MAP;
    for (int hero = 0; hero < script->heroes; hero++) {
        global const Role *role = roles + hero;
        if (acts[hero].has_come || now(m) < role->sets_off) continue;
        int lane = steps[role->steps.first].lane;
        float nose = first_nose(m, role);
        bool is_clear = neighbour(m, motions, lane, queues[lane].next - 1).tail > nose + QUEUE_GAP && can_list(m, motions, lane);
        if (is_clear && (!setup->crossings || are_free_between(m, lane, 0.0f, nose + 1.0f))) create_hero(m, motions, hero);
    }
}

// Puts a lane's heroes on it at rest, front to back, and returns where the nose of the next vehicle may be.
float place_heroes(Map m, global Motion *motions, int lane) {
    float free = FAR;
    for (int i = 0; i < m->script->heroes; i++) {
        int hero = m->roles[i].nth, slot = m->script->first_hero + hero;
        global const Role *role = m->roles + hero;
        if (role->comes_in || m->steps[role->steps.first].lane != lane) continue;
        create_hero(m, motions, hero);
        motions[slot].speed = 0.0f;
        free = first_nose(m, role) - motions[slot].length - QUEUE_GAP;
    }
    return free;
}

// Whether a vehicle may be here at the start.
bool may_start_at(Map m, int lane, Kind kind, float nose) {
    for (int s = 0; s < m->script->steps; s++) {
        if (m->steps[s].lane == lane && m->steps[s].kept_from <= now(m) && !m->steps[s].is_first) return false;
    }
    float needed = m->carriageways[m->lanes[lane].carriageway].lanes > 1 ? room_from_rest(kind.length) : QUEUE_GAP;
    if (toll(m, lane, kind.access) && nose > m->lanes[lane].hold - 2.0f * needed) return false;
    if (m->carriageways[m->lanes[lane].carriageway].entries == 0 && is_blocked(m, lane, kind, nose)) return false;
    if (is_overrun(m, lane, kind, nose, nose + needed, 0.0f, 0.0f)) return false;
    return !is_shut(m, lane, kind) && free_run(m, lane, kind.size, nose, kind.length, LINGERS, true) > needed;
}
