// Lists slots by their buckets. The order within a bucket depends on timing, so no result may depend on it.

#if WITH_BUCKETS
typedef uint2 Listed;
#define LISTED(slot) (uint2)(slot, buckets[slot])
#else
typedef uint Listed;
#define LISTED(slot) slot
#endif

// One work-item counts its own slot into its bucket. It writes only its own rank.
kernel void count_slots(uint count, global const uint *buckets, global uint *counts, global uint *ranks) {
    uint slot = get_global_id(0);
    if (slot < count && buckets[slot] != NO_BUCKET) ranks[slot] = atomic_inc(counts + buckets[slot]);
}

// One work-item writes its own slot to a place that no other has.
kernel void list_slots(uint count, global const uint *buckets, global const uint *starts, global const uint *ranks, global Listed *listed) {
    uint slot = get_global_id(0);
    if (slot < count && buckets[slot] != NO_BUCKET) listed[starts[buckets[slot]] + ranks[slot]] = LISTED(slot);
}
