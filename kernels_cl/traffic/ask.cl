// Asking for a junction's next ticket.

#define ASK_AHEAD 4.0f     // Metres, on top of the braking distance and a few ticks' travel.
#define YIELD_SIGHT 14.0f  // A driver who must give way slows until this near the line, and only then looks.
#define AT_LINE 1.0f
#define AMBER_MARGIN 1.0f  // Seconds of amber that nobody plans to use.
#define LATE_GREEN 10.0f   // Seconds before red.
#define LONG_BLOCKED 25.0f // Seconds without room, after which the next room is kept for whoever has waited longest.

// Whether one from this lane is giving way inside the junction, and so may hold those behind it until they have red.
bool is_behind_turner(Map m, global const Motion *motions, int lane) {
    global const Ticket *ticket = m->tickets + m->junctions[m->lanes[lane].junction].first_ticket;
    for (int i = m->ticket_counts[m->lanes[lane].junction].value; i > 0; i--, ticket++) {
        global const Turn *turn = m->turns + ticket->turn;
        if (turn->entry == lane && turn->rank != PRIORITY && ticket_tail(ticket, motions) < 0.5f * ticket->done) return true;
    }
    return false;
}

// Whether a scooter waits in, or is on its way to, any of these two-stage boxes.
bool is_guarded(Map m, int junction, int boxes) {
    for (int lane = m->junctions[junction].first_hook; boxes; boxes >>= 1, lane++) {
        if (boxes & 1 && m->queues[lane].served < m->queues[lane].next) return true;
    }
    return false;
}

// The first vehicle of a lane claims the junction as it nears it, if the lane beyond has room and the rules allow.
// Priority wins the claim, and then the longest wait. Updates what others see of the vehicle in `seen`.
void ask_for_turn(Map m, global const Motion *motions, int slot, uint tick, global uint *claims, global uint *room_claims, Motion *seen) {
    global Vehicle *vehicle = m->vehicles + slot;
    Motion motion = motions[slot];
    Leg leg = vehicle->leg[vehicle->legs - 1];
    global const Lane *lane = m->lanes + leg.lane;
    if (lane->junction < 0) return;
    if (seen->wish < 0) seen->wish = choose_turn(m, vehicle, motion.agent, leg);
    if (m->queues[leg.lane].served != leg.place) return;

    Kind kind = m->kinds[vehicle->kind];
    float along = metres(leg.start, motion.odometer), to_line = stop_line(m, slot, leg.lane) - along;
    bool in_box = lane->hold < stop_line(m, slot, leg.lane);
    bool in_range = in_box || to_line < motion.speed * (motion.speed / (2.0f * BRAKING) + 3.0f * m->setup->dt) + ASK_AHEAD;
    bool no_room = in_range && !has_room(m, m->turns[seen->wish].exit, kind.need, slot);
    bool is_unwelcome = in_range && is_for_hero(m, m->turns[seen->wish].exit);
    if ((no_room || is_unwelcome) && is_due(m, 0, vehicle->blocked, 1.0f)) seen->wish = choose_turn(m, vehicle, motion.agent, leg);
    if (no_room || vehicle->blocked) vehicle->blocked++;
    global const Turn *turn = m->turns + seen->wish;
    // A wait is handed on downstream, or each merge in a row would halve the share of those behind it. It shrinks a
    // little on the way, so that it can't circle a block for ever.
    float blocked = fmax((float)vehicle->blocked * m->setup->dt, in_range ? m->queues[leg.lane].pressure - 2.0f : 0.0f);
    vehicle->seniority = blocked;
    if (blocked > LONG_BLOCKED) claim(room_claims, turn->exit, LAST_PRIORITY - min((uint)(0.5f * blocked), LAST_PRIORITY), slot);
    float limit = turn_track(m, seen->wish)->slowest;
    float arrival = time_to(to_line, motion.speed, 0.7f * vehicle->acceleration, limit);
    float open = open_for(m, lane->junction, turn->phases, tick);
    Neighbour ahead = neighbour(m, motions, leg.lane, leg.place - 1);
    float line = m->tracks[leg.lane].length;  // As painted. Vehicles may have to wait further back.
    float way_clear = ahead.tail == FAR ? 0.0f : time_to(line + QUEUE_GAP - ahead.tail, ahead.speed, USUAL_ACCELERATION, limit);
    float crossing = time_to(line - along, motion.speed, 0.7f * vehicle->acceleration, limit);
    if (fmax(crossing, way_clear) + AMBER_MARGIN >= open) {
        seen->state = HELD;
        seen->waited = 0;
        return;
    }
    if (!has_room(m, turn->exit, kind.need, slot) || is_held_back(m, motions, slot, seen->wish, arrival, open)) {
        seen->state = HELD;
        return;
    }
    if (in_range && is_guarded(m, lane->junction, turn->guards >> 8 * kind.size & 255)) {
        seen->state = HELD;
        return;
    }
    if (m->setup->crossings && arrival < IN_SIGHT && is_crossed(m, vehicle, seen->wish, APPROACHING | (open < LAST_CHANCE && insistence(m, vehicle) ? LOST_GREEN : 0))) {
        vehicle->yielded++;
        seen->state = HELD;
        return;
    }
    int rank = has_way(m, slot) ? PRIORITY : turn->rank;
    if (rank == STOP) in_range = to_line < AT_LINE && (motion.speed < 0.01f || motion.waited > 0);
    if (rank == YIELD && turn->follow_up > 0.0f) in_range = to_line < YIELD_SIGHT;
    if (in_range && open < LATE_GREEN) in_range = !is_behind_turner(m, motions, leg.lane);
    if (!in_range || vehicle->legs == LEGS || vehicle->urge >= 0) return;
    if (!in_box && m->queues[leg.lane].filtering) return;
    if (m->setup->crossings && is_crossed(m, vehicle, seen->wish, 0)) return;

    seen->waited++;
    if (rank != PRIORITY) {
        Asker asker = {slot, seen->wish, kind.size, lane->junction, along - m->tracks[leg.lane].length,
                       motion.speed, vehicle->acceleration, limit, arrival, motion.waited, blocked, open};
        // A driver shows that it is next for a tick before it goes, so that those who arrive together see each other.
        if (!takes_gap(m, motions, &asker, tick, &seen->state) || motion.state != NEXT) return;
    }
    vehicle->arrival = arrival;
    uint seniority = min((uint)((float)motion.waited * m->setup->dt * 2.0f), 84u);
    claim(claims, lane->junction, 85 * rank + 84 - seniority, slot);
}
