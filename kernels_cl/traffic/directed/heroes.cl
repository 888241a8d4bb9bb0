// Heroes follow their routes, step by step, and keep to a timetable. While one has a mark ahead, its way is kept clear.

#define HASTE 1.2f           // How far past the speeds for limits and bends it may go, to make up time.
#define HERO_THROTTLE 1.8f   // Against its kind's.
#define HERO_HEADWAY 0.6f
#define CATCH_UP 1.5f        // Metres a second, for each metre that it is behind,
#define EASING_OFF 1.5f      // and the braking with which it falls back in.
#define GIVES_UP 60.0f       // Seconds after its last mark was due.
#define JUNCTION_AHEAD 10.0f // Seconds before it comes, from when nobody may start across its turn,
#define CROSSING_AHEAD 25.0f // and no more people onto its crossings.
#define FOR_EACH_QUEUEING 8.0f  // Seconds sooner that a lane is kept, for each vehicle that stands in it.
#define KEPT_WAITING 90.0f   // Seconds that another driver puts up with this.

// The number of the hero in this slot, while it is on its route, and otherwise -1.
int hero_in(Map m, int slot) {
    int hero = slot - m->script->first_hero;
    return hero >= 0 && !m->acts[hero].is_over ? hero : -1;
}

bool is_paced(Map m, int hero) { return hero >= 0 && m->acts[hero].is_paced; }

global const Step *step_of(Map m, int hero) { return m->steps + m->roles[hero].steps.first + m->acts[hero].step; }

bool is_last_step(Map m, int hero) { return m->acts[hero].step == m->roles[hero].steps.count - 1; }

// Where its timetable has its nose, so many seconds from now.
Pace pace_in(Map m, int hero, float seconds) {
    global const Role *role = m->roles + hero;
    int tick = (now(m) + (int)(1000.0f * seconds + 0.5f) - role->sets_off) / (int)m->setup->tick_ms;
    return m->paces[role->paces.first + clamp(tick, 0, role->paces.count - 1)];
}

// A hero with a mark ahead, or one who is in its way or a box's: none of them gives way at junctions.
bool has_way(Map m, int slot) {
    if (slot < 0) return false;
    if (m->detours[slot].is_chased) return true;
    int hero = hero_in(m, slot);
    if (hero >= 0) return m->acts[hero].is_paced;
    return m->stamps[m->vehicles[slot].leg[m->vehicles[slot].legs - 1].lane].hurried == m->clock->stamp;
}

bool is_patient(Map m, int slot) { return slot < 0 || (float)m->vehicles[slot].blocked * m->setup->dt < KEPT_WAITING; }

bool is_for_hero(Map m, int track) { return m->stamps[track].barred == m->clock->stamp; }

bool is_kept_clear(Map m, int track, int slot) { return is_for_hero(m, track) && !has_way(m, slot) && is_patient(m, slot); }

// Whether a vehicle that came into a lane here would be in front of a hero that has no time to lose.
bool cuts_in(Map m, int lane, float nose) {
    if (m->stamps[lane].hurried != m->clock->stamp) return false;
    for (global const Act *act = m->acts; act < m->acts + m->script->heroes; act++) {
        if (act->is_paced && act->lane == lane && act->along < nose) return true;
    }
    return false;
}

int routed_turn(Map m, int slot, int lane) {
    int hero = hero_in(m, slot);
    return hero >= 0 && step_of(m, hero)->lane == lane ? step_of(m, hero)->turn : -1;
}

// It takes the speed that brings it back to its timetable. The other rules can only slow it.
void keep_pace(Map m, Driver *driver, int hero, global Vehicle *vehicle, Motion motion) {
    Pace due = pace_in(m, hero, driver->dt);
    float behind = due.nose - metres(m->acts[hero].origin, motion.odometer) - 0.5f * (driver->speed + due.speed) * driver->dt;
    float wanted = due.speed + fmin(CATCH_UP * behind, sqrt(2.0f * EASING_OFF * fmax(behind, 0.0f)));
    if (due.speed == 0.0f && behind < 0.02f) wanted = 0.0f;
    driver->acceleration = HERO_THROTTLE * m->kinds[vehicle->kind].acceleration;
    driver->headway = HERO_HEADWAY, driver->ease = 1.0f, driver->haste = HASTE;
    driver->allowed = clamp(wanted, driver->speed - 2.0f * BRAKING * driver->dt, driver->speed + driver->acceleration * driver->dt);
    vehicle->pull = driver->acceleration;  // No lag.
}

// Whether its route or its timetable keeps it from the junction ahead for now, or it would get there at red.
bool waits_for_cue(Map m, int hero, int lane, float speed, float open) {
    global const Step *step = step_of(m, hero);
    if (m->acts[hero].is_beyond) return false;
    if (lane != step->lane || (step->turn < 0 && !is_last_step(m, hero))) return true;
    float due = seconds_to(m, step->leaves);
    return m->acts[hero].is_paced && (due > 2.5f + speed / BRAKING || due + AMBER_MARGIN >= open);
}

void keep_crossings(Map m, int track, float from, float to) {
    for (int s = m->first_spans[track].value; s < m->first_spans[track + 1].value; s++) {
        if (m->spans[s].clear > from && m->spans[s].enter < to) mark(m, m->spans[s].crossing, INSISTING);
    }
}

// It is due in so many seconds. A busy junction takes longer to clear.
void keep_junction(Map m, global const Motion *motions, int turn, int size, float due) {
    int number = m->lanes[m->turns[turn].entry].junction;
    global const Junction *junction = m->junctions + number;
    due -= time_to_clear(m, motions, number);
    // Those who are in it must not be kept there by people on their own way out.
    global const Ticket *ticket = m->tickets + junction->first_ticket;
    for (int i = m->ticket_counts[number].value; i > 0 && m->setup->crossings && due < CROSSING_AHEAD; i--, ticket++) {
        if (ticket_tail(ticket, motions) >= ticket->done) continue;
        int exit = m->turns[ticket->turn].exit;
        keep_crossings(m, m->setup->lanes + ticket->turn, -FAR, FAR);
        keep_crossings(m, exit, -FAR, m->lanes[exit].clear + motions[ticket->slot].length + QUEUE_GAP);
    }
    if (due > JUNCTION_AHEAD) return;
    for (int a = 0; a < junction->approaches; a++) {
        global const Lane *lane = m->lanes + m->approaches[junction->first_approach + a].value;
        for (int other = lane->first_turn; other < lane->first_turn + lane->turns; other++) {
            bool meets = conflict_between(m, turn, size, m->turns[other].column, m->turns[other].classes >> 1 & 1).clear > -0.5f * FAR;
            if (meets && m->turns[other].entry != m->turns[turn].entry) atomic_max(&m->stamps[m->setup->lanes + other].barred, m->clock->stamp);
        }
    }
}

void keep_way(Map m, global const Motion *motions, int hero, int size, float nose) {
    global const Step *step = step_of(m, hero), *end = m->steps + m->roles[hero].steps.first + m->roles[hero].steps.count;
    float soon = pace_in(m, hero, CROSSING_AHEAD).nose + 30.0f;
    for (; step < end && step->kept_from != NEVER; step++) {
        float standing = 0.0f;  // Lately, here and just beyond. A queue takes longer to clear.
        for (global const Step *own = step; own < end && own < step + 3; own++) standing += m->queues[own->lane].standing;
        if (seconds_to(m, step->kept_from) <= fmin(FOR_EACH_QUEUEING * standing, KEPT_WAITING - 30.0f)) {
            atomic_max(&m->stamps[step->lane].hurried, m->clock->stamp);
            if (step->lane != m->acts[hero].lane) atomic_max(&m->stamps[step->lane].barred, m->clock->stamp);
        }
        if (step->turn >= 0) keep_junction(m, motions, step->turn, size, seconds_to(m, step->leaves));
        if (!m->setup->crossings) continue;
        float turn_start = step->start + m->tracks[step->lane].length;
        keep_crossings(m, step->lane, nose - step->start, soon - step->start);
        if (step->turn >= 0) keep_crossings(m, m->setup->lanes + step->turn, nose - turn_start, soon - turn_start);
    }
}

// Follows what the last tick did. A hero that has taken another turn than its route's is over.
void take_steps(Map m, int hero, global const Vehicle *vehicle, Motion motion) {
    global Act *act = m->acts + hero;
    Leg leg = vehicle->leg[vehicle->legs - 1];
    if (leg.turn >= 0 && leg.start != act->start) {
        if (is_last_step(m, hero)) act->is_beyond = 1;
        else if (leg.turn == step_of(m, hero)->turn) act->step++;
        else act->is_over = 1;
    }
    act->start = leg.start, act->lane = leg.lane, act->along = metres(leg.start, motion.odometer);
    global const Step *step = step_of(m, hero);
    if (act->is_beyond || leg.lane != step->lane) return;
    act->origin = leg.start - counts(step->start);
    if (step->turn < 0 && !is_last_step(m, hero) && act->along >= step[1].change_from) act->step++;
}

// One work-item brings one hero up to date before the tick. It writes its own Act and slot, and stamps and marks, which
// all who write in this pass set to the same. Of others it reads only where they are.
BRANCHY kernel void prompt(uint count, MAP_PARAMETERS, global Motion *motions) {
    uint hero = get_global_id(0);
    if (hero >= count) return;
    GATHER_MAP;
    global Act *act = acts + hero;
    global const Role *role = roles + hero;
    int slot = script->first_hero + hero;
    global Vehicle *vehicle = vehicles + slot;
    Motion motion = motions[slot];
    act->is_paced = 0;
    if (!act->has_come) {
        act->lane = -1;
        if (seconds_to(m, role->sets_off) < KEPT_WAITING) keep_way(m, motions, hero, kinds[role->kind].size, FAR);
        return;
    }
    if (act->is_over || (act->is_over = motion.agent < 0)) return;
    act->is_over = detours[slot].gave_up;
    take_steps(m, hero, vehicle, motion);
    float nose = metres(act->origin, motion.odometer), left = seconds_to(m, role->paced_until);
    act->is_paced = !act->is_over && (left > 0.0f || (nose < role->paced_to && left > -GIVES_UP));
    if (now(m) == role->sets_off) {  // It gets up to speed at once, since nobody has seen it yet.
        float gap = neighbour(m, motions, act->lane, vehicle->leg[0].place - 1).tail - act->along - QUEUE_GAP;
        float safe = fmin(sqrt(2.0f * BRAKING * fmax(gap, 0.0f)), first_speed(m, act->lane, kinds[vehicle->kind].size, act->along));
        motions[slot].speed = fmin(paces[role->paces.first + 1].speed, safe);
    }
    if (act->is_paced) keep_way(m, motions, hero, kinds[vehicle->kind].size, nose);
    else if (nose >= role->end) act->is_over = 1;
    vehicle->movement = -1;
    // In a loop it takes the nearest way out, since the longer it stays, the likelier it is to meet itself.
    vehicle->destination = act->is_over && !role->comes_in ? draw_destination(m, act->lane, kinds[vehicle->kind].access, motion.agent, 1) : setup->destinations;
}

// One work-item writes where its own hero's middle is at the start and the end of the tick.
BRANCHY kernel void log_heroes(uint count, MAP_PARAMETERS, uint row, global const Motion *before, global const Motion *after, global Spot *spots) {
    uint hero = get_global_id(0);
    if (hero >= count) return;
    GATHER_MAP;
    int slot = script->first_hero + hero;
    if (after[slot].agent < 0) return;
    for (int end = 0; end < 2; end++) {
        Motion motion = end ? after[slot] : before[slot];
        float3 rear = on_route(m, vehicles + slot, motion.odometer, -(0.5f + AXLE) * motion.length);
        float3 front = on_route(m, vehicles + slot, motion.odometer, -(0.5f - AXLE) * motion.length);
        spots[(size_t)(row + end) * count + hero] = (Spot){0.5f * (rear.x + front.x), 0.5f * (rear.y + front.y)};
    }
}
