// One pass of a least-significant-digit radix sort. `places` is laid out [digit][chunk], so its scan gives
// each chunk the place of its first key of each digit.

// One work-item counts the digits of its own chunk, and writes only that chunk's counts.
kernel void count_digits(uint count, uint length, uint shift, global const uint *keys, global uint *places) {
    uint chunk = get_global_id(0);
    if (chunk >= count) return;
    uint counts[DIGITS] = {0}, end = min(length, (chunk + 1) * CHUNK);
    for (uint i = chunk * CHUNK; i < end; i++) counts[(keys[i] >> shift) % DIGITS]++;
    for (uint digit = 0; digit < DIGITS; digit++) places[digit * count + chunk] = counts[digit];
}

// One work-item moves its own chunk, in order, to ranges that the scan gave to no other chunk.
kernel void scatter(uint count, uint length, uint shift, global const uint *keys, global const uint *values,
                    global const uint *places, global uint *sorted_keys, global uint *sorted_values) {
    uint chunk = get_global_id(0);
    if (chunk >= count) return;
    uint next[DIGITS], end = min(length, (chunk + 1) * CHUNK);
    for (uint digit = 0; digit < DIGITS; digit++) next[digit] = places[digit * count + chunk];
    for (uint i = chunk * CHUNK; i < end; i++) {
        uint place = next[(keys[i] >> shift) % DIGITS]++;
        sorted_keys[place] = keys[i];
        sorted_values[place] = values[i];
    }
}
