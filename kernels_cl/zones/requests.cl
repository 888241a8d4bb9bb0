// Each step of a visit is asked for while driving, and made by the carriageway's splice if the vehicle wins its claim.

#define SOON_RED 4.0f  // Seconds. A scooter with more green than this does not stop in a box.

bool is_within_reach(Map m, Motion motion, float distance) {
    return distance < motion.speed * (motion.speed / (2.0f * BRAKING) + 5.0f * m->setup->dt) + 3.0f;
}

// TAKE_CELL or TAKE_FEEDER if the vehicle may have a cell of zone `z` now, or else -1.
int way_in(Map m, global const Motion *motions, int slot, int z, uint tick) {
    global const Zone *zone = m->zones + z;
    global const Vehicle *vehicle = m->vehicles + slot;
    Motion motion = motions[slot];
    Leg leg = vehicle->leg[vehicle->legs - 1];
    float along = metres(leg.start, motion.odometer), slowing = (motion.speed * motion.speed - zone->speed_cap * zone->speed_cap) / (3.0f * BRAKING);
    bool by_feeder = zone->feeder != 0.0f && along + fmax(slowing, 0.0f) < zone->reach;
    if (!is_within_reach(m, motion, (by_feeder ? zone->reach : zone->hold) - along)) return -1;
    int last = still_in(m, m->zone_states[z].last - 1, z, UINT_MAX);
    if ((last >= 0 && visitor_tail(m, motions, last) < along) || free_cell(m, z, last, -1) < 0) return -1;

    Neighbour ahead = neighbour(m, motions, leg.lane, leg.place - 1);
    int leader = ahead.tail == FAR ? -1 : still_in(m, occupant(m, leg.lane, leg.place - 1)->slot, z, UINT_MAX);
    if (!zone->at_line) return leader >= 0 || ahead.tail + ahead.length > zone->hold ? TAKE_CELL : -1;

    if (!zone->is_hook) {  // One who will have to wait for a gap keeps out, since all behind it would wait too.
        if (motion.wish < 0 || m->turns[motion.wish].rank != PRIORITY) return -1;
        bool has_red = open_for(m, m->lanes[leg.lane].junction, m->turns[motion.wish].phases, tick) < SOON_RED;
        if (!has_red && (leader < 0 || m->visits[leader].phase != INSIDE)) return -1;
    }
    bool feeder_in_use = last >= 0 && m->visits[last].phase <= FILTERING;
    bool is_next = !feeder_in_use && (leader >= 0 || leg.place == m->queues[leg.lane].served);
    if (!by_feeder) return is_next ? TAKE_CELL : -1;
    // Once a box full has gone ahead of the first vehicle in the queue, no more may until that has gone.
    return !is_next && m->queues[leg.lane].passed_over < zone->cells ? TAKE_FEEDER : -1;
}

// The place in the lane's list for a vehicle coming back from beside it, or -1 if it can't yet.
int way_back(Map m, global const Motion *motions, int slot) {
    global const Visit *visit = m->visits + slot;
    int lane = m->zones[visit->zone].lane, place = m->queues[lane].served;
    float tail = visitor_tail(m, motions, slot), nose = tail + motions[slot].length;
    if (visit->phase == PARKED) {
        place = place_for(m, motions, lane, nose);
        if (place < m->queues[lane].served) return -1;
    } else {
        while (place < m->queues[lane].next && m->visits[occupant(m, lane, place)->slot].phase >= INSIDE) place++;
    }
    Neighbour ahead = neighbour(m, motions, lane, place - 1);
    bool stands_behind = visit->phase == FILTERING && neighbour(m, motions, lane, place).speed == 0.0f;
    bool fits = stands_behind || imposed_on(m, motions, lane, place, tail, motions[slot].speed) > -SAFE_BRAKING;
    return fits && ahead.tail > nose + CLOSEST && can_list(m, motions, lane) ? place : -1;
}

// The next step of a visit under way, or -1. Counts the time that the vehicle has stood in its cell.
int next_step(Map m, global const Motion *motions, int slot, global uint *guest_claims) {
    global Vehicle *vehicle = m->vehicles + slot;
    global const Visit *visit = m->visits + slot;
    global const Zone *zone = m->zones + visit->zone;
    Motion motion = motions[slot];
    float tail = visitor_tail(m, motions, slot), nose = tail + motion.length;
    int before = visitor_before(m, visit), phase_before = before < 0 ? LEAVING : m->visits[before].phase;
    if (visit->phase == LEAVING) {
        global const Cell *cell = cell_of(m, visit);
        return before < 0 && tail + (0.5f - AXLE) * motion.length > cell->out_start + cell->out_length ? END_VISIT : -1;
    }
    if (visit->phase == FEEDING) return tail + (0.5f - AXLE) * motion.length > zone->reach + zone->feeder_blend ? STEP_ASIDE : -1;
    if (visit->phase == FILTERING) {
        return phase_before >= INSIDE && is_within_reach(m, motion, zone->hold - nose) && way_back(m, motions, slot) >= 0 ? REJOIN : -1;
    }
    if (zone->at_line) {
        if (vehicle->leg[vehicle->legs - 1].lane != zone->lane) return SET_OFF;
        int cell = zone->shared ? -1 : free_cell(m, visit->zone, before, cell_of(m, visit)->column);
        return cell >= 0 && cell < visit->cell ? MOVE_UP : -1;
    }
    if (zone->off_lane && visit->phase == INSIDE) return tail >= zone->fanned - 0.1f ? STEP_ASIDE : -1;
    vehicle->dwelt += motion.speed < 0.1f && cell_of(m, visit)->along - (tail + 0.5f * motion.length) < 0.2f;
    if ((float)vehicle->dwelt * m->setup->dt < visit->dwell || phase_before != LEAVING) return -1;
    if (visit->phase == INSIDE) return SET_OFF;
    if (way_back(m, motions, slot) >= 0) return REJOIN;
    claim(guest_claims, zone->lane, 0, slot);
    return -1;
}

// 0, 1/2, 1/4, 3/4 and so on: each further vehicle in a shared cell goes half way between two that are there.
float nth_between(int n) {
    float share = 0.0f;
    for (float bit = 0.5f; n; n >>= 1, bit *= 0.5f) share += n & 1 ? bit : 0.0f;
    return share;
}

void begin_visit(Map m, int slot, int agent, uint tick) {
    global Vehicle *vehicle = m->vehicles + slot;
    global const Zone *zone = m->zones + vehicle->target;
    global ZoneState *state = m->zone_states + vehicle->target;
    int last = still_in(m, state->last - 1, vehicle->target, UINT_MAX), c = free_cell(m, vehicle->target, last, -1);
    Cell cell = m->cells[zone->first_cell + c];
    bool by_feeder = vehicle->request == TAKE_FEEDER;
    m->visits[slot] = (Visit){
        .phase = by_feeder ? FEEDING : INSIDE, .zone = vehicle->target, .cell = c, .previous = last, .order = tick,
        .start = vehicle->leg[vehicle->legs - 1].start, .origin = by_feeder ? zone->feeder : 0.0f,
        .left = cell.left + zone->spacing * nth_between(m->fills[zone->first_cell + c].value++),
        .in_start = cell.in_start, .in_length = cell.in_length,
        .dwell = zone->dwell * (1.0f + m->setup->variety * (random4(m->setup->seed, STREAM_DWELL, agent, tick).x - 0.5f)),
    };
    if (!zone->shared) flip(state, c);
    state->last = slot + 1;
    vehicle->dwelt = 0;
    vehicle->urge = -1;
    if ((zone->at_line && !zone->is_hook) || zone->shared) {  // It no longer queues in the lane.
        m->queues[zone->lane].booked -= vehicle->booking;
        vehicle->booking = 0;
    }
}

void free_own_cell(Map m, global const Visit *visit) {
    m->fills[m->zones[visit->zone].first_cell + visit->cell].value--;
    if (!m->zones[visit->zone].shared) flip(m->zone_states + visit->zone, visit->cell);
}

// Nothing that the step was judged on has changed since, except a ticket granted in between.
void take_step(Map m, global const Motion *motions, int slot, uint tick) {
    global Vehicle *vehicle = m->vehicles + slot;
    global Visit *visit = m->visits + slot;
    if (vehicle->request == TAKE_CELL || vehicle->request == TAKE_FEEDER) {
        begin_visit(m, slot, motions[slot].agent, tick);
        return;
    }
    global ZoneState *state = m->zone_states + visit->zone;
    int lane = m->zones[visit->zone].lane;
    if (vehicle->request == STEP_ASIDE) {
        delist(m, vehicle->leg[vehicle->legs - 1], 0);
        m->queues[lane].filtering += visit->phase == FEEDING;
        visit->phase = visit->phase == FEEDING ? FILTERING : PARKED;
    } else if (vehicle->request == REJOIN) {
        int place = way_back(m, motions, slot);
        if (place < 0) return;
        m->queues[lane].filtering -= visit->phase == FILTERING;
        m->queues[lane].passed_over += visit->phase == FILTERING && place < m->queues[lane].next;
        vehicle->leg[vehicle->legs - 1].place = enlist(m, lane, place, (Occupant){slot, motions[slot].agent, visit->start}, -1, 0).place;
        visit->phase = visit->phase == FILTERING ? INSIDE : LEAVING;
    } else if (vehicle->request == SET_OFF) {
        visit->phase = LEAVING;
    } else if (vehicle->request == MOVE_UP) {
        int cell = free_cell(m, visit->zone, visitor_before(m, visit), cell_of(m, visit)->column);
        free_own_cell(m, visit);
        visit->cell = cell;
        flip(state, cell);
        m->fills[m->zones[visit->zone].first_cell + cell].value++;
    } else {
        free_own_cell(m, visit);
        visit->phase = OUTSIDE;
        state->visits++;
    }
}
