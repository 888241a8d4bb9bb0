// One work-item moves one crossing on, from what vehicles marked in this tick and what people called in their last.
kernel void switch_crossings(uint count, MAP_PARAMETERS, uint tick, global const Crossing *crossings, global const Call *calls) {
    uint index = get_global_id(0);
    if (index >= count) return;
    GATHER_MAP;
    global CrossingState *own = crossing_states + index;
    Crossing crossing = crossings[index];
    Call call = calls[index];
    int seen = crossing_marks[index].value, state = own->state;
    crossing_marks[index].value = 0;
    uint ticks = tick - own->since, rest = (uint)(REST / setup->dt);
    if (seen & INSISTING) own->rests_until = tick + rest;
    // A vehicle that stays on it may be waiting for one that has stopped for it.
    if (state == CLEARING && (float)ticks * setup->dt > LONGEST_CLEARING) own->shut_until = tick + rest;
    // People who took a driver's whole green miss their next.
    if (seen & LOST_GREEN && crossing.phases) own->shut_until = tick + junctions[crossing.junction].cycle / setup->tick_ms;

    bool long_waiting = (float)call.waited * 0.001f > LONGEST_WAIT && (state == CLEARING || (state == FREE && ticks > 2 * rest));
    bool is_owed = long_waiting || (state == OPEN && (float)ticks * setup->dt < LEAST_OPEN);
    bool wanted = call.waited > 0 && tick >= own->shut_until && (tick >= own->rests_until || is_owed);
    if (crossing.phases) wanted &= open_for(m, crossing.junction, crossing.phases, tick) > crossing.needs;
    if (state == FREE) {
        bool has_way = crossing.phases || crossing.zebra || !(seen & APPROACHING) || (float)call.waited * 0.001f > WALKER_PATIENCE;
        if (wanted && has_way) state = CLEARING;
    } else if (state == CLEARING) {
        if (!wanted) state = FREE;
        else if (ticks >= 2 && !(seen & ON_IT)) state = OPEN;
    } else if (state == OPEN) {
        if (!wanted) state = CLOSING;
    } else if (wanted) {
        state = OPEN;
    } else if (ticks >= 3 && !call.on_it) {
        state = FREE;
    }
    if (state != own->state) own->since = tick;
    own->state = state;
}
