// Compiling the bricks' lists, and answering queries from them.

// The least and the most that a segment's carve can be, within `radius` of a point. The offset from the chord changes
// no faster than the point does, and the curve is within its bulge of the chord.
float2 carve_bounds(global const Segment *s, float3 middle, float radius) {
    float t = on_chord(s, spot(middle)), value = gauge(s, spot(middle - between(get(s->curve), get(&s->end), t))) - BLEND(s, radius, t);
    float slack = (radius + s->bulge) * max(s->per_height, 1.0f) + fabs(s->radius1 - s->radius0) * min(radius * s->per_length, 1.0f);
    return (float2)(value - slack, s->flags & (SQUARE_START | SQUARE_END) ? NONE : value + slack);
}

// Whether a segment may own a point of a cube that is within `aside` of its line, and from `low` to `high` over its floor.
bool may_stand_in(global const Segment *s, float3 middle, float half_side, uint starts, uint ends, float aside, float low, float high) {
    float2 past = (float2)(past_start(s, spot(middle)), past_end(s, spot(middle)));
    float2 slack = (float2)(fabs(s->east0) + fabs(s->north0), fabs(s->east1) + fabs(s->north1)) * half_side;
    bool before = past.x - slack.x < 0.0f && s->flags & starts, within = past.x + slack.x >= 0.0f && (past.y - slack.y < 0.0f || s->flags & ends);
    float3 offset = (float3)((middle - get(s->curve)).xy, 0.0f), chord = (float3)((get(&s->end) - get(s->curve)).xy, 0.0f);
    offset -= chord * clamp(inner(offset, chord) / inner(chord, chord), 0.0f, 1.0f);
    float2 floors = (float2)(s->curve->z - s->drop0, s->end.z - s->drop1);
    float play = half_side + s->bulge + MOST_BLEND;
    return (before || within) && magnitude(offset) - 1.4143f * half_side - s->bulge <= aside && middle.z + play >= min(floors.x, floors.y) + low &&
           middle.z - play <= max(floors.x, floors.y) + high;
}

// One work-item writes two words for its own segment, which do not depend on where it is in any table.
BRANCHY kernel void sum_up(uint count, global const Segment *segments, global uint2 *checksums) {
    if (get_global_id(0) >= count) return;
    global const Segment *s = segments + get_global_id(0);
    uint2 sum = 0;
    for (global const uint *word = (global const uint *)s; word < (global const uint *)(s + 1); word++)
        if (word != &s->first_row) sum = (uint2)(scramble(sum.x + *word), scramble(sum.y ^ *word) + 1);
    checksums[get_global_id(0)] = sum;
}

// One work-item makes its own brick's lists, in a range that has room for every candidate in every list.
BRANCHY kernel void prune(uint count, float voxel, float band, global const Segment *segments, global const Column *columns, global const uint *candidates,
                          global const uint2 *checksums, global Brick *bricks, global uint *lists) {
    if (get_global_id(0) >= count) return;
    global Brick *brick = bricks + get_global_id(0);
    float half_side = (0.5f * SIDE + 0.01f) * voxel, radius = 1.7321f * half_side, nearest = NONE, relief = 0.0f;
    float3 middle = ((float3)(brick->x, brick->y, brick->z) + 0.5f) * (SIDE * voxel);
    uint all = brick->counts[0].value, next = 4 * brick->first;
    candidates += brick->first;
    for (uint i = 0; i < all && !(candidates[i] & IS_COLUMN); i++)
        nearest = min(nearest, carve_bounds(segments + candidates[i], middle, radius).y), relief = max(relief, segments[candidates[i]].relief);
    uint2 signature = 0;
    brick->first = next;
    for (int list = 0; list <= SUPPORT; list++) {
        uint start = next;
        for (uint i = 0; i < all; i++) {
            global const Segment *s = segments + candidates[i] % IS_COLUMN;
            uint2 checksum;
            if (candidates[i] & IS_COLUMN) {
                global const Column *c = columns + candidates[i] % IS_COLUMN;
                if (list != SUPPORT || column_at(c, spot(middle)) > band + radius) continue;
                checksum = (uint2)(as_uint(c->x) ^ scramble(as_uint(c->top)), as_uint(c->y) ^ scramble(as_uint(c->bottom)));
            } else {
                float width = max(s->width0, s->width1), reach = s->capsule_radius + CLEARANCE_MARGIN + band;
                bool kept = list == CARVE ? carve_bounds(s, middle, radius).x <= min(nearest, band + relief) : s->flags & (list == SUPPORT ? DECKED : FLOORED);
                if (kept && list == TREAD)
                    kept = brick->counts[CARVE].value && may_stand_in(s, middle, half_side, OPEN_START, OPEN_END, width + FLOOR_MARGIN + band, -max(s->depth0, s->depth1) - band, band);
                if (kept && list == CLEARANCE)
                    kept = may_stand_in(s, middle, half_side, OPEN_START, OPEN_END, s->capsule_play + reach, -band, s->capsule_radius + 2.0f * s->capsule_half + reach);
                if (kept && list == SUPPORT) kept = may_stand_in(s, middle, half_side, DECK_START, DECK_END, width + band, -DECK_DEPTH - band, DECK_RISE + band);
                if (!kept) continue;
                checksum = checksums[candidates[i]];
            }
            lists[next++] = candidates[i];
            signature = (uint2)(scramble(signature.x + checksum.x + list), scramble(signature.y + checksum.y + list));
        }
        brick->counts[list].value = next - start;
    }
    brick->signature[0].value = signature.x, brick->signature[1].value = signature.y;
}

// One work-item enters its own brick in the first free place. Which place that is changes no answer.
BRANCHY kernel void index_bricks(uint count, INDEX_PARAMETERS) {
    uint own = get_global_id(0);
    if (own >= count) return;
    for (uint place = brick_hash((int3)(bricks[own].x, bricks[own].y, bricks[own].z)); atomic_cmpxchg(index + (place & mask), 0, own + 1); place++);
}

// One work-item finds the one among some old bricks that has its own new brick's place and lists, or -1.
BRANCHY kernel void find_twins(uint count, global const Brick *new_bricks, INDEX_PARAMETERS, global int *twins) {
    uint own = get_global_id(0);
    if (own >= count) return;
    int twin = find_brick(mask, index, bricks, vload3(0, &new_bricks[own].x));
    twins[own] = twin >= 0 && all(vload2(0, &bricks[twin].signature->value) == vload2(0, &new_bricks[own].signature->value)) ? twin : -1;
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
