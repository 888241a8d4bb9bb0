// Exclusive prefix sums. No local memory is used, so the work-group size cannot matter.

// One work-item scans its own CHUNK words in place, and writes their sum to its own word of `sums`.
kernel void scan_chunks(uint count, uint length, global uint *words, global uint *sums) {
    uint chunk = get_global_id(0);
    if (chunk >= count) return;
    uint sum = 0, end = min(length, (chunk + 1) * CHUNK);
    for (uint i = chunk * CHUNK; i < end; i++) {
        uint word = words[i];
        words[i] = sum;
        sum += word;
    }
    sums[chunk] = sum;
}

// One work-item adds the scanned sum of the earlier chunks to its own word.
kernel void add_offsets(uint count, global uint *words, global const uint *sums) {
    uint i = get_global_id(0);
    if (i < count) words[i] += sums[i / CHUNK];
}
