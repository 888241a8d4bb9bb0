// Filling and copying, for a tape. One work-item writes its own run of RUN words.

kernel void fill_words(uint count, uint words, uint word, global uint *restrict target) {
    uint run = get_global_id(0);
    if (run >= count) return;
    for (size_t i = (size_t)run * RUN, end = min(i + RUN, (size_t)words); i < end; i++) target[i] = word;
}

kernel void copy_words(uint count, uint words, global const uint *restrict source, global uint *restrict target) {
    uint run = get_global_id(0);
    if (run >= count) return;
    for (size_t i = (size_t)run * RUN, end = min(i + RUN, (size_t)words); i < end; i++) target[i] = source[i];
}
