// Filling the relief table and the bricks.

// One work-item writes LANES entries of its own row. A row is a ring of the wall, or else a copy of the one that its segment had in the `old` table. `ring` has each angle's cosine, and then its sine.
BRANCHY kernel void tabulate(uint count, global const Segment *segments, global const uint *owners, global const Real *ring, global const int *old_rows,
                             global const WIDE(short) *old, global WIDE(short) *table) {
    uint index = get_global_id(0), parts = ANGLES / LANES, row = index / parts, part = index % parts;
    if (index >= count) return;
    global const Segment *s = segments + owners[row];
    int step = row - s->first_row;
    if (old_rows[owners[row]] >= 0) {
        table[index] = old[(old_rows[owners[row]] + step) * parts + part];
        return;
    }
    float t = (float)step / s->steps;
    Spot middle = on_curve(s, t), way = spot(between(get(s->ways), get(s->ways + 1), t));
    PAST_RINGS(s, middle);
    middle = gone(middle, way, -(first + (last - first) * t) / along(way, way));
    Spot offset = gone(gone(spot(0.0f), spot(between(get(s->sides), get(s->sides + 1), t)), ring[part]), spot(between(get(s->ups), get(s->ups + 1), t)), ring[parts + part]);
    table[index] = packed(true_relief(s, wall_at(s, t, middle, offset)), 1.0f);
}

#if LANES == 1
#define BATCHES 1
#define VOXEL_OF(batch, lane) (int)(get_global_id(0) % (ROWS * SIDE))
#else
// A CPU takes a brick's voxels in batches of four by two by two.
#define BATCHES (ROWS * SIDE / LANES)
#define VOXEL_OF(batch, lane) (((batch) & 1) * 4 + ((batch) >> 1 & 3) * 2 * SIDE + ((batch) >> 3) * 2 * ROWS + ((lane) & 3) + ((lane) >> 2 & 1) * SIDE + ((lane) >> 3) * ROWS)
#endif
#define ALL_AIR 16   // In place of the lists that a batch wants,
#define ALL_ROCK 32  // if all of it is beyond the band.

INLINE void store_batch(WIDE(short) values, int batch, global short *brick) {
#if LANES == 1
    brick[VOXEL_OF(batch, 0)] = values;
#else
    global short4 *first = (global short4 *)(brick + VOXEL_OF(batch, 0));
    first[0] = values.s0123, first[SIDE / 4] = values.s4567, first[ROWS / 4] = values.s89ab, first[(ROWS + SIDE) / 4] = values.scdef;
#endif
}

// Prunes a brick's lists again for each of LANES batches.
INLINE Whole wanted_by(FIELD_PARAMETERS, global const Brick *brick, Whole batch) {
    if (LANES == 1 || brick->counts[SUPPORT].value) return 1 << TREAD | 1 << CLEARANCE;
    float3 span = (float3)(1.5f, 0.5f, 0.5f), half_size = (span + 0.02f) * voxel;
    Spot middle = voxel_at(brick, VOXEL_OF(batch, 0), span, voxel);
    global const uint *item = lists + brick->first;
    Real low = NONE, high = NONE, greatest;
    Whole treads = 0, clears = 0;
    float beyond = band;
    for (uint i = 0; i < brick->counts[CARVE].value; i++, item++) {
        low = least(low, least_carve(segments + *item, middle, half_size, &greatest));
        high = least(high, greatest), beyond = max(beyond, band + segments[*item].relief);
    }
    for (uint i = 0; i < brick->counts[TREAD].value; i++, item++) treads |= may_tread(segments + *item, middle, half_size, band);
    for (uint i = 0; i < brick->counts[CLEARANCE].value; i++, item++) clears |= may_clear(segments + *item, middle, half_size, voxel, band);
    return (high < -beyond) & !treads ? ALL_AIR : (low > beyond) & !clears ? ALL_ROCK : (treads & 1 << TREAD) | (clears & 1 << CLEARANCE);
}

// One work-item writes its own brick on a CPU, and its own voxel elsewhere. Only the bricks with supports, which come first, are in `added`.
BRANCHY kernel void fill(uint count, FIELD_PARAMETERS, global const int *twins, global const WIDE(short) *old_cut, global const WIDE(short) *old_added, global WIDE(short) *cut,
                         global WIDE(short) *added) {
    uint parts = ROWS * SIDE / LANES, first = get_global_id(0) * BATCHES, own = first / parts;
    if (get_global_id(0) >= count) return;
    bool supported = bricks[own].counts[SUPPORT].value;
    if (twins[own] >= 0) {
        for (uint i = 0, old = twins[own] * parts + first % parts; i < BATCHES; i++) {
            cut[first + i] = old_cut[old + i];
            if (supported) added[first + i] = old_added[old + i];
        }
        return;
    }
    Whole wanted[(BATCHES + LANES - 1) / LANES];
    for (int i = 0; i * LANES < BATCHES; i++) wanted[i] = wanted_by(FIELD, bricks + own, i * LANES + LANE);
    for (int batch = 0; batch < BATCHES; batch++) {
        if (IN_LANE(wanted, batch) >= ALL_AIR) {
            store_batch(IN_LANE(wanted, batch) == ALL_AIR ? (short)-SHRT_MAX : (short)SHRT_MAX, batch, (global short *)(cut + own * parts));
            continue;
        }
        Sample found = sample_of(FIELD, bricks + own, voxel_at(bricks + own, VOXEL_OF(batch, LANE), 0.0f, voxel), IN_LANE(wanted, batch));
        store_batch(packed(found.cut, band), batch, (global short *)(cut + own * parts));
        if (supported) store_batch(packed(found.added, band), batch, (global short *)(added + own * parts));
    }
}
