// A tick of traffic: drive, then grant, then splice.

// Forget lanes that the tail has left, and follow what the last splice did to the lists.
void catch_up(Map m, global Vehicle *vehicle, Motion motion, bool is_listed) {
    while (vehicle->legs > 1 &&
           metres(vehicle->leg[1].start, motion.odometer) - motion.length >= m->lanes[vehicle->leg[1].lane].clear) {
        vehicle->legs--;
        for (int i = 0; i < vehicle->legs; i++) vehicle->leg[i] = vehicle->leg[i + 1];
    }
    global Leg *last = vehicle->leg + vehicle->legs - 1;
    if (is_listed) last->place = own_place(m, *last, motion.agent);
    if (vehicle->leaving[0].lane >= 0) vehicle->leaving[0].place = own_place(m, vehicle->leaving[0], motion.agent);
}

bool has_arrived(Map m, global const Vehicle *vehicle, Motion motion) {
    if (vehicle->off_road) return metres(vehicle->driveway_start, motion.odometer) >= driveway_track(m, vehicle->driveway)->length;
    Leg last = vehicle->leg[vehicle->legs - 1];
    bool listed_twice = vehicle->leaving[0].lane >= 0;
    return m->lanes[last.lane].junction < 0 && !listed_twice && metres(last.start, motion.odometer) >= m->tracks[last.lane].length;
}

// Where it is, and which way through the rules it is likely to take next. See compute/tasks.py.
enum { ABSENT, STANDING, FOLLOWING, FIRST, FIRST_HELD, GIVING_WAY, CROSSING_JUNCTION };  // Fewer than TASKS.
uint task_of(Map m, global const Vehicle *vehicle, Motion motion) {
    Leg leg = vehicle->leg[vehicle->legs - 1];
    uint task = motion.waited > 0 ? GIVING_WAY : motion.state == HELD ? FIRST_HELD : FIRST;
    if (m->queues[leg.lane].served != leg.place) task = motion.speed > 0.0f ? FOLLOWING : STANDING;
    return leg.lane / LANES_A_GROUP * TASKS + (vehicle->legs > 1 ? CROSSING_JUNCTION : task);
}

// What the vehicle wants of its carriageway, or -1. It is `busy` while it is on a driveway or changing lane, and until
// it has had its stop in any zone ahead.
int next_request(Map m, global const Motion *motions, int slot, uint tick, global uint *guest_claims, bool *busy) {
    global Vehicle *vehicle = m->vehicles + slot;
    Motion motion = motions[slot];
    *busy = true;
    if (vehicle->leaving[0].lane >= 0) {
        return metres(vehicle->change_start, motion.odometer) - motion.length >= vehicle->change_length ? END_CHANGE : -1;
    }
    Leg leg = vehicle->leg[vehicle->legs - 1];
    int zone = zone_ahead(m, leg.lane, vehicle->kind, metres(leg.start, motion.odometer));
    bool stops_ahead = zone >= 0 && !m->zones[zone].at_line;
    if (motion.phase != OUTSIDE) {
        int phase = motion.phase;
        *busy = stops_ahead || !(phase == LEAVING || (phase == INSIDE && m->zones[m->visits[slot].zone].at_line));
        return next_step(m, motions, slot, guest_claims);
    }
    if (zone >= 0 && vehicle->driveway < 0) {
        int request = way_in(m, motions, slot, vehicle->target = zone, tick);
        if (request >= 0 || (stops_ahead && is_within_reach(m, motion, m->zones[zone].hold - 40.0f - metres(leg.start, motion.odometer)))) return request;
    }
    if (vehicle->driveway < 0 && !stops_ahead && m->lanes[vehicle->leg[vehicle->legs - 1].lane].district == vehicle->destination) {
        choose_driveway(m, vehicle, motion);
    }
    if (vehicle->driveway >= 0) {
        float tail = metres(vehicle->driveway_start, motion.odometer) - motion.length;
        if (!m->driveways[vehicle->driveway].outward) return !vehicle->off_road && tail >= DRIVEWAY_BEND ? LEAVE_ROAD : -1;
        if (tail < driveway_track(m, vehicle->driveway)->length) return -1;
        vehicle->driveway = -1;
    }
    *busy = stops_ahead;
    int request;
    if (has_detour(m, motions, slot, &request)) return request;
    if (stops_ahead || motion.wish >= 0 || m->lanes[vehicle->leg[vehicle->legs - 1].lane].junction < 0) {
        if (!is_due(m, slot, tick, vehicle->urge < 0 ? 2.0f : 0.2f)) return -1;
    }
    vehicle->target = choose_lane(m, motions, slot);
    return vehicle->target < 0 ? -1 : BEGIN_CHANGE;
}

// One work-item moves one slot's vehicle and makes its claims. It reads others only in `before`, the lists and
// the tickets, which nobody writes in this pass, and writes only its own Vehicle and its own part of `after` and `tasks`.
BRANCHY kernel void drive(uint count, MAP_PARAMETERS, uint tick, global const Motion *restrict before, global Motion *restrict after,
                          global const uint *order, global uint *tasks, global uint *junction_claims, global uint *carriageway_claims,
                          global uint *room_claims, global uint *guest_claims) {
    if (get_global_id(0) >= count) return;
    GATHER_MAP;
    uint slot = order[get_global_id(0)];
    global Vehicle *vehicle = vehicles + slot;
    Motion motion = before[slot];
    int phase = motion.phase;
    if (motion.agent < 0) ask_to_appear(m, before, slot, tick, carriageway_claims);
    else catch_up(m, vehicle, motion, !vehicle->off_road && !is_beside_lane(phase));
    if (motion.agent < 0 || (phase == OUTSIDE && has_arrived(m, vehicle, motion))) {
        motion.agent = -1;
        after[slot] = motion, tasks[slot] = ABSENT;
        return;
    }
    motion = moved(m, before, slot);
    motion.state = COMING;
    bool busy;
    vehicle->request = next_request(m, before, slot, tick, guest_claims, &busy);
    if (vehicle->request >= 0) {
        int lane = phase == OUTSIDE ? vehicle->leg[vehicle->legs - 1].lane : zones[visits[slot].zone].lane;
        claim(carriageway_claims, lanes[lane].carriageway, vehicle->request == BEGIN_CHANGE, slot);
    } else if (!busy) {
        ask_for_turn(m, before, slot, tick, junction_claims, room_claims, &motion);
    }
    if (!busy && vehicle->urge >= 0 && vehicle->legs == 1 && vehicle->request < 0) {
        Leg leg = vehicle->leg[0];  // The one with the least road left is let in first.
        claim(guest_claims, vehicle->urge, (uint)(0.25f * fmax(lanes[leg.lane].stop - metres(leg.start, motion.odometer), 0.0f)), slot);
    }
    if (busy && phase == OUTSIDE && vehicle->request < TAKE_CELL) motion.wish = -1;
    after[slot] = motion, tasks[slot] = task_of(m, vehicle, motion);
}

// One work-item gives one junction's next ticket to the winner of its claim. It alone writes that junction's tickets,
// the served ends of lists that lead to it, the open ends of those that leave it, and the winner, who claimed nothing
// else. Of other vehicles it reads only where they are, which nobody writes in this pass.
BRANCHY kernel void grant(uint count, MAP_PARAMETERS, uint tick, global Motion *motions, global uint *claims) {
    uint junction = get_global_id(0);
    if (junction >= count) return;
    int slot = take_winner(claims, junction);
    if (slot < 0) return;
    GATHER_MAP;
    global Ticket *own = tickets + junctions[junction].first_ticket;
    int held = 0, wish = motions[slot].wish, agent = motions[slot].agent;
    for (int i = 0; i < ticket_counts[junction].value; i++) {
        if (ticket_tail(own + i, motions) < own[i].done) own[held++] = own[i];
    }
    ticket_counts[junction].value = held;
    Turn turn = turns[wish];
    if (held == junctions[junction].capacity || !can_list(m, motions, turn.exit)) return;

    global Vehicle *vehicle = vehicles + slot;
    Kind kind = kinds[vehicle->kind];
    uint start = vehicle->leg[vehicle->legs - 1].start + counts(tracks[turn.entry].length);
    float length = turn_track(m, wish)->length;
    own[held] = (Ticket){slot, agent, wish, turn.column, kind.size, start, length + lanes[turn.exit].clear};
    ticket_counts[junction].value++;
    tallies[setup->lanes + wish].passed++;
    queues[turn.entry].served++;
    queues[turn.entry].released += vehicle->booking;
    if (motions[slot].phase == OUTSIDE) queues[turn.entry].passed_over = 0;
    vehicle->booking = kind.need;
    queues[turn.entry].free_at = tick * setup->tick_ms + (uint)(1000.0f * (vehicle->arrival + turn.follow_up));
    Occupant who = {slot, agent, start + counts(length)};
    vehicle->leg[vehicle->legs++] = enlist(m, turn.exit, queues[turn.exit].next, who, wish, kind.need);

    for (int i = HISTORY - 1; i > 0; i--) vehicle->history[i] = vehicle->history[i - 1];
    vehicle->history[0].value = turn.movement;
    Carriageway way = carriageways[lanes[turn.exit].carriageway];
    if (way.aims) vehicle->movement = draw_aim(m, turn.exit, kind.access, agent, start);
    else if (!way.is_ring || vehicle->movement >= -1) vehicle->movement = way.has_shares ? draw_movement(m, way.first_turn, way.turns, agent, start) : -1;
    vehicle->blocked = vehicle->yielded = motions[slot].waited = 0;
    motions[slot].wish = -1;
    motions[slot].state = COMING;
    if (route_cost(m, turn.exit, kind.access, vehicle->destination) >= UNREACHABLE) {
        vehicle->destination = draw_destination(m, turn.exit, kind.access, agent, start);
    }
}

// One work-item serves the winner of one carriageway's claim. It alone writes that carriageway's lists, zones and gates, and
// the winner's slot. A list may still name a slot that is being refilled elsewhere: its id fails to match either way.
BRANCHY kernel void splice(uint count, MAP_PARAMETERS, uint tick, global Motion *motions, global uint *claims, global uint *room_claims, global uint *guest_claims) {
    uint way = get_global_id(0);
    if (way >= count) return;
    GATHER_MAP;
    for (int lane = carriageways[way].first_lane, i = 0; i < carriageways[way].lanes; i++, lane++) {
        int longest = take_winner(room_claims, lane);
        if (longest >= 0 || queues[lane].promised) {
            queues[lane].promised_to = longest;
            queues[lane].promised = longest < 0 ? 0 : kinds[vehicles[longest].kind].need;
            queues[lane].pressure = longest < 0 ? 0.0f : vehicles[longest].seniority;
        }
        int guest = take_winner(guest_claims, lane);
        if (guest >= 0 || queues[lane].guest) queues[lane].guest = guest + 1;
        if (guest < 0) continue;
        note_guest(m, lane, guest);
        Leg leg = vehicles[guest].leg[0];
        queues[lane].guest_agent = motions[guest].agent;
        queues[lane].guest_start = motions[guest].odometer - counts(level_with(m, leg.lane, metres(leg.start, motions[guest].odometer), lane));
    }
    for (int i = 0; setup->by_flow && i < carriageways[way].entries; i++) {
        int entry = carriageways[way].first_entry + i;
        gates[entry].waiting += random4(setup->seed, STREAM_ARRIVE, entry, tick).x < entries[entry].chance * arrival_rate(m, entry);
    }
    int slot = take_winner(claims, way);
    if (slot < 0) return;
    global Vehicle *vehicle = vehicles + slot;
    if (vehicle->request == APPEAR) {
        appear(m, motions, slot);
    } else if (vehicle->request >= TAKE_CELL) {
        take_step(m, motions, slot, tick);
        motions[slot].phase = visits[slot].phase;
    } else if (vehicle->request == BEGIN_CHANGE) {
        begin_change(m, motions, slot);
    } else if (vehicle->request == END_CHANGE) {
        delist(m, vehicle->leaving[0], kinds[vehicle->kind].need);
        vehicle->leaving[0].lane = -1;
    } else {
        delist(m, vehicle->leg[vehicle->legs - 1], kinds[vehicle->kind].need);
        vehicle->off_road = 1;
    }
}
