// One work-item counts its own slot into its bucket. The rank that it gets depends on timing, until order_buckets.
kernel void count_slots(uint count, global const uint *buckets, global uint *counts, global uint *ranks) {
    uint slot = get_global_id(0);
    if (slot < count && buckets[slot] != NO_BUCKET) ranks[slot] = atomic_inc(counts + buckets[slot]);
}

// One work-item writes its own slot to a place that no other has.
kernel void list_slots(uint count, global const uint *buckets, global const uint *starts, global const uint *ranks, global uint *order) {
    uint slot = get_global_id(0);
    if (slot < count && buckets[slot] != NO_BUCKET) order[starts[buckets[slot]] + ranks[slot]] = slot;
}

// One work-item sorts its own bucket's few slots, which leaves no trace of the timing.
BRANCHY kernel void order_buckets(uint count, global const uint *starts, global uint *order) {
    uint bucket = get_global_id(0);
    if (bucket >= count) return;
    for (uint i = starts[bucket] + 1; i < starts[bucket + 1]; i++) {
        uint slot = order[i], place = i;
        for (; place > starts[bucket] && order[place - 1] > slot; place--) order[place] = order[place - 1];
        order[place] = slot;
    }
}
