// One work-item puts one listed slot behind the lower slots of its bucket, which leaves no trace of the timing.
BRANCHY kernel void order_slots(uint count, global const uint *halted, global const uint *starts, global const uint2 *listed, global uint *order) {
    uint index = get_global_id(0);
    if (index >= min(count, starts[GRID_BUCKETS]) || *halted) return;
    uint2 own = listed[index];
    uint place = starts[own.y];
    for (uint other = place, end = starts[own.y + 1]; other < end; other++) place += listed[other].x < own.x;
    order[place] = own.x;
}
