// Compiling the bricks' lists, and answering queries from them.

// One work-item makes its own brick's lists, in a range after `room` that holds every candidate in every list.
BRANCHY kernel void prune(uint count, float voxel, float band, global const Segment *segments, global const Column *columns, global const uint *candidates,
                          uint room, global Brick *bricks, global uint *lists) {
    if (get_global_id(0) >= count) return;
    global Brick *brick = bricks + get_global_id(0);
    float3 half_size = (0.5f * SIDE + 0.01f) * voxel;
    Spot middle = spot(((float3)(brick->x, brick->y, brick->z) + 0.5f) * (SIDE * voxel));
    uint all = brick->counts[0].value, next = room + 4 * brick->first;
    float nearest = NONE, relief = 0.0f, greatest;
    candidates += brick->first;
    for (uint i = 0; i < all && !(candidates[i] & IS_COLUMN); i++) {
        least_carve(segments + candidates[i], middle, half_size, &greatest);
        nearest = min(nearest, greatest), relief = max(relief, segments[candidates[i]].relief);
    }
    brick->first = next;
#pragma unroll
    for (int list = 0; list <= SUPPORT; list++) {
        uint start = next;
        for (uint i = 0; i < all; i++) {
            global const Segment *s = segments + candidates[i] % IS_COLUMN;
            bool kept;
            if (candidates[i] & IS_COLUMN) kept = list == SUPPORT && column_at(columns + candidates[i] % IS_COLUMN, middle) <= band + magnitude(half_size);
            else if (list == CARVE) kept = least_carve(s, middle, half_size, &greatest) <= min(nearest, band + relief);
            else if (list == TREAD) kept = s->flags & FLOORED && brick->counts[CARVE].value && may_tread(s, middle, half_size, band);
            else if (list == CLEARANCE) kept = s->flags & FLOORED && may_clear(s, middle, half_size, voxel, band);
            else kept = s->flags & DECKED && may_deck(s, middle, half_size, band);
            lists[next] = candidates[i], next += kept;
        }
        brick->counts[list].value = next - start;
    }
}

// One work-item enters its own brick in the first free place. Which place that is changes no answer.
BRANCHY kernel void index_bricks(uint count, INDEX_PARAMETERS) {
    uint own = get_global_id(0);
    if (own >= count) return;
    for (uint place = brick_hash((int3)(bricks[own].x, bricks[own].y, bricks[own].z)); atomic_cmpxchg(index + (place & mask), 0, own + 1); place++);
}

// One work-item finds the brick at its own place, or -1.
BRANCHY kernel void find_bricks(uint count, global const int *places, INDEX_PARAMETERS, global int *found) {
    if (get_global_id(0) < count) found[get_global_id(0)] = find_brick(mask, index, bricks, vload3(get_global_id(0), places));
}

// One work-item copies its own brick's lists, with the `entries` that the old segments and then the old columns now have. A run is from where, to where and how many.
BRANCHY kernel void keep_lists(uint count, global const uint *runs, uint old_segments, global const uint *entries, global const uint *old_lists, global uint *lists) {
    if (get_global_id(0) >= count) return;
    uint3 run = vload3(get_global_id(0), runs);
    for (uint i = 0; i < run.z; i++) lists[run.y + i] = entries[old_lists[run.x + i] % IS_COLUMN + (old_lists[run.x + i] & IS_COLUMN ? old_segments : 0)];
}

// One work-item answers for its own point. Outside the bricks every feature is beyond the band, and the source's value
// is within it, so the source's value stands.
BRANCHY kernel void query(uint count, FIELD_PARAMETERS, global const Vec *points, global float *values) {
    uint own = get_global_id(0);
    if (own >= count) return;
    int brick = brick_at(mask, index, bricks, voxel, get(points + own));
    if (brick < 0) return;
    Sample found = sample(FIELD, bricks + brick, SPOT(points + own));
    values[own] = carved_rock(values[own], found.cut, found.added);
}
