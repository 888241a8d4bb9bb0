// Finding a point's brick, and the field there from its lists.

#define INDEX_PARAMETERS uint mask, global uint *index, global const Brick *bricks
#define FIELD_PARAMETERS float voxel, float band, global const Segment *segments, global const Column *columns, global const short *table, global const uint *lists, INDEX_PARAMETERS
#define FIELD voxel, band, segments, columns, table, lists, mask, index, bricks
// For a kernel with one work-item for each of the `chosen` bricks.
#define CHOSEN_PARAMETERS uint count, global const uint *chosen
#define OWN_BRICK                          \
    if (get_global_id(0) >= count) return; \
    uint own = chosen[get_global_id(0)]
#define CLEARANCE_MARGIN (0.5f * voxel)
#define ROWS (SIDE * SIDE)

typedef struct {
    Real cut, added;  // Within the band.
    Whole owner;      // Of the carve, or -1.
    Whole slow;
} Sample;

uint brick_hash(int3 at) { return scramble((uint)at.x * 0x8DA6B343u + (uint)at.y * 0xD8163841u + (uint)at.z * 0xCB1AB31Fu); }

// Its number, or -1.
INLINE int find_brick(INDEX_PARAMETERS, int3 at) {
    for (uint place = brick_hash(at);; place++) {
        int found = index[place & mask] - 1;
        if (found < 0 || (bricks[found].x == at.x && bricks[found].y == at.y && bricks[found].z == at.z)) return found;
    }
}

INLINE int brick_at(INDEX_PARAMETERS, float voxel, float3 point) {
    return find_brick(mask, index, bricks, convert_int3(floor(clamp(point * (1.0f / (SIDE * voxel)), -1e9f, 1e9f))));
}

// What the features come to. Floor is put back over every bore, and cancelled where any capsule must pass.
INLINE Real air(Real carve, Real tread, Real clearance, float band) { return least(most(least(most(carve, -tread), clearance), -band), band); }

INLINE Real carved_rock(Real source, Real cut, Real added) { return most(least(source, added), -cut); }

// Relief counts as far from the wall as it can bring the value into the band.
INLINE Whole is_at_wall(global const Segment *owner, Real carve, float band) { return fabs(carve) < (owner->relief > 0.0f ? band + owner->relief : 0.0f); }

// The first of equally near segments owns the carve. `wanted` has a bit for the tread's list and the clearance's, unless they are known to be beyond the band.
INLINE Sample sample_of(FIELD_PARAMETERS, global const Brick *brick, Spot point, uint wanted) {
    global const uint *bores = lists + brick->first, *treads = bores + brick->counts[CARVE].value, *capsules = treads + brick->counts[TREAD].value;
    global const uint *supports = capsules + brick->counts[CLEARANCE].value, *end = supports + brick->counts[SUPPORT].value, *item;
    Sample found = {.added = band, .owner = -1, .slow = end - bores > CROWDED};
    Real bore = NONE, tread = NONE, clearance = NONE;
    for (item = bores; item < treads; item++) {
        Real own = carve_at(segments + *item, point);
        found.owner = own < bore ? (int)*item : found.owner, bore = least(own, bore);
    }
    Relief relief = {0.0f};
    for (item = bores; item < treads; item++) {
        Whole owns = (found.owner == (int)*item) & is_at_wall(segments + *item, bore, band);
        if (ANY(owns)) find_relief(segments + *item, table != 0, point, bore, owns, &relief, &found.slow);
    }
    Real carve = bore + relief_of(table, relief);
    for (item = wanted >> TREAD & 1 && ANY(carve < band) ? treads : capsules; item < capsules; item++) tread = least(tread, tread_at(segments + *item, point, band));
    for (item = wanted >> CLEARANCE & 1 ? capsules : supports; item < supports; item++) clearance = least(clearance, clearance_at(segments + *item, point, CLEARANCE_MARGIN, band));
    for (item = supports; item < end; item++)
        found.added = least(found.added, *item & IS_COLUMN ? column_at(columns + *item % IS_COLUMN, point) : deck_at(segments + *item, point, band));
    found.cut = air(carve, tread, clearance, band), found.added = most(found.added, -band);
    return found;
}

INLINE Sample sample(FIELD_PARAMETERS, global const Brick *brick, Spot point) { return sample_of(FIELD, brick, point, ~0u); }

INLINE WIDE(short) packed(Real value, float greatest) { return WIDE(convert_short)(whole(rint(value * (SHRT_MAX / greatest)))); }

// Of a brick's voxel with this number, and an offset in voxels. Samples lie a little off the round numbers that users' faces do.
INLINE Spot voxel_at(global const Brick *brick, Whole number, float3 offset, float voxel) {
    Whole x = brick->x * SIDE + (number & (SIDE - 1)), y = brick->y * SIDE + (number >> 3 & (SIDE - 1)), z = brick->z * SIDE + (number >> 6 & (SIDE - 1));
    offset += 0.0037f;
    return (Spot){(real(x) + offset.x) * voxel, (real(y) + offset.y) * voxel, (real(z) + offset.z) * voxel};
}
