// Turns a system's rows, one a slot, into a stored frame. A row is WORDS words, and word AGENT is -1 in an empty slot.

// One work-item reads its own slot, and writes its own flag.
kernel void flag_present(uint count, global const int *rows, global uint *places) {
    uint slot = get_global_id(0);
    if (slot < count) places[slot] = rows[(size_t)slot * WORDS + AGENT] >= 0;
}

// One work-item copies its own slot's row to the place that the scan gave to it alone. Where the same agent is in
// the next frame, each of the RATES rates becomes the change to that frame, per second.
kernel void pack(uint count, float fps, global const int *rows, global const int *next_rows, uint has_next,
                 global const Rate *rates, global const uint *places, global int *packed) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    global const int *row = rows + (size_t)slot * WORDS, *next = next_rows + (size_t)slot * WORDS;
    if (row[AGENT] < 0) return;
    global int *out = packed + (size_t)places[slot] * WORDS;
    for (int word = 0; word < WORDS; word++) out[word] = row[word];
    if (!has_next || next[AGENT] != row[AGENT]) return;
    for (int i = 0; i < RATES; i++) {
        float change = as_float(next[rates[i].value]) - as_float(row[rates[i].value]);
        out[rates[i].rate] = as_int((rates[i].is_angle ? wrap_angle(change) : change) * fps);
    }
}
