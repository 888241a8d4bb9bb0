// A zone's cells and sums, for vehicles and people alike.

bool is_held(global const ZoneState *state, int cell) { return state->mask[cell >> 5].value >> (cell & 31) & 1; }

// One work-item adds those in its own zone to its sums, which start afresh at the first frame. Vehicles are `recounted`
// for each sample, while people are counted in and out.
kernel void note_zones(uint count, global ZoneState *states, uint afresh, uint recounted) {
    uint zone = get_global_id(0);
    if (zone >= count) return;
    global ZoneState *state = states + zone;
    if (afresh) state->visits = state->samples = state->most = 0;
    state->samples += state->inside;
    state->most = max(state->most, state->inside);
    if (recounted) state->inside = 0;
}
