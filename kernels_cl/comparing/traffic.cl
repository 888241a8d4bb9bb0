// What a comparison notes of traffic, once a second. Sums of whole numbers do not depend on their order.

#define QUEUEING 2.0f  // Metres a second.

// Count each turn that the vehicle has been let into since it was last seen. It is on one carriageway until it comes to
// another that is not part of a junction.
void note_turns(global const Vehicle *vehicle, global Seen *seen, global const Place *lanes, global const uint *exits, global uint *turned) {
    int first = 0;
    for (int i = 0; i < vehicle->legs; i++) first = lanes[vehicle->leg[i].lane].way == seen->way && seen->way >= 0 ? i + 1 : first;
    for (int i = first; i < vehicle->legs; i++) {
        Place place = lanes[vehicle->leg[i].lane];
        if (place.way < 0) continue;
        for (int turn = seen->first_turn; turn < seen->first_turn + seen->turns; turn++)
            if (exits[turn] == place.way) atomic_inc(turned + turn);
        *seen = (Seen){seen->agent, place.way, place.first_turn, place.turns};
    }
}

// One work-item notes one slot's vehicle. It writes only its own part of `seen`, besides sums.
BRANCHY kernel void watch_vehicles(uint count, global const Vehicle *vehicles, global const Motion *motions, global const Row *rows,
                                   global const Zone *zones, global const Place *lanes, global const uint *exits, global const Squares *squares,
                                   global Seen *seen, global uint *turned, global uint *queues, global uint *stood) {
    uint slot = get_global_id(0);
    if (slot >= count || motions[slot].agent < 0 || vehicles[slot].off_road) return;
    global const Vehicle *vehicle = vehicles + slot;
    if (seen[slot].agent != motions[slot].agent) seen[slot] = (Seen){motions[slot].agent, -1, 0, 0};
    note_turns(vehicle, seen + slot, lanes, exits, turned);

    global const Row *row = rows + slot;
    if (row->agent < 0 || motions[slot].speed >= QUEUEING) return;
    if (row->zone >= 0 && row->cell >= 0 && zones[row->zone].dwell > 0.0f) return;  // It stops there by choice.
    int leg = vehicle->legs - 1;
    while (leg > 0 && as_int(motions[slot].odometer - vehicle->leg[leg].start) < 0) leg--;
    atomic_inc(queues + lanes[vehicle->leg[leg].lane].approach);
    atomic_inc(stood + square_of(squares, row->x, row->y));
}

// One work-item adds those who wait outside its own entry to that entry's sum, and to the queue that they would join.
BRANCHY kernel void watch_gates(uint count, global const Gate *gates, global const uint *approaches, global uint *queues, global ulong *outside) {
    uint entry = get_global_id(0);
    if (entry >= count || !gates[entry].waiting) return;
    atomic_add(queues + approaches[entry], gates[entry].waiting);
    outside[entry] += gates[entry].waiting;
}

// One work-item adds its own approach's queue to one of the periods of the run, and empties it.
BRANCHY kernel void watch_queues(uint count, uint period, global uint *queues, global uint *longest, global ulong *periods) {
    uint approach = get_global_id(0);
    if (approach >= count || !queues[approach]) return;
    longest[approach] = max(longest[approach], queues[approach]);
    add_wide(periods + period, queues[approach]);
    queues[approach] = 0;
}
