// A tick of traffic: drive, then grant, then enter.

// One work-item moves one slot's vehicle and makes its claim. It reads others only in `before`, the queues and the
// tickets, which nobody writes in this pass, and writes only its own Vehicle and its own word of `after`.
kernel void drive(uint count, MAP_PARAMETERS, uint tick, global const Motion *before, global Motion *after,
                  global uint *junction_claims, global uint *entry_claims) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    global Vehicle *vehicle = vehicles + slot;
    Motion motion = before[slot];
    if (motion.agent < 0) {
        ask_to_enter(MAP, before, slot, tick, entry_claims);
        return;
    }
    while (vehicle->legs > 1 &&
           metres(vehicle->leg[1].start, motion.odometer) - motion.length >= lanes[vehicle->leg[1].lane].clear) {
        vehicle->legs--;
        for (int i = 0; i < vehicle->legs; i++) vehicle->leg[i] = vehicle->leg[i + 1];
    }
    Leg last = vehicle->leg[vehicle->legs - 1];
    if (lanes[last.lane].junction < 0 && metres(last.start, motion.odometer) >= tracks[last.lane].length) {
        after[slot].agent = -1;
        return;
    }
    after[slot] = moved(MAP, before, slot);
    ask_for_turn(MAP, before, slot, tick, junction_claims);
}

// One work-item gives one junction's next ticket to the winner of its claim. It alone writes that junction's tickets,
// the ends of queues that lead to it, the starts of those that leave it, and the winner, who claimed nothing else.
kernel void grant(uint count, MAP_PARAMETERS, global const Motion *motions, global uint *claims) {
    uint junction = get_global_id(0);
    if (junction >= count) return;
    int slot = take_winner(claims, junction);
    if (slot < 0) return;
    global Ticket *own = tickets + junctions[junction].first_ticket;
    int held = 0;
    for (int i = 0; i < ticket_counts[junction]; i++) {
        if (ticket_tail(own[i], motions[own[i].slot]) < own[i].done) own[held++] = own[i];
    }
    ticket_counts[junction] = held;
    if (held == junctions[junction].capacity) return;

    global Vehicle *vehicle = vehicles + slot;
    Kind kind = kinds[vehicle->kind];
    Turn turn = turns[vehicle->wish];
    int agent = motions[slot].agent;
    uint start = vehicle->leg[vehicle->legs - 1].start + counts(tracks[turn.entry].length);
    float length = turn_track(MAP, vehicle->wish)->length;
    own[held] = (Ticket){slot, agent, vehicle->wish, turn.column, kind.size, start, length + lanes[turn.exit].clear};
    ticket_counts[junction]++;
    queues[turn.entry].served++;
    queues[turn.entry].released += kind.need;
    admit(MAP, slot, agent, vehicle->wish, turn.exit, start + counts(length));
    if (costs_from(MAP, turn.exit, kind.size)[vehicle->destination] >= UNREACHABLE) {
        vehicle->destination = draw_destination(MAP, turn.exit, kind.size, agent, start);
    }
}

// One work-item lets the winner of one entry onto the map. It alone writes that lane's queue and the winner's slot.
// The lane's last vehicle may have left, and its slot be refilled here; it then fails the check of its id either way.
kernel void enter(uint count, MAP_PARAMETERS, global Motion *motions, global uint *claims) {
    uint entry = get_global_id(0);
    if (entry >= count) return;
    int slot = take_winner(claims, entry);
    if (slot < 0) return;
    int lane = entries[entry].lane;
    float length = kinds[vehicles[slot].kind].length;
    float2 gap = entry_gap(MAP, motions, lane, length);
    int agent = setup->slots + queues[lane].admitted * count + entry;
    motions[slot] = create(MAP, slot, agent, lane, length, gap.x, gap.y);
}
