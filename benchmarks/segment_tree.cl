// The same formulas, with each query searching a tree of the primitives' boxes.

#define SEARCH_PARAMETERS \
    float voxel, float band, global const Segment *segments, global const Column *columns, global const short *table, uint leaves, global const Box *boxes, global const uint *numbers
#define SEARCH voxel, band, segments, columns, table, leaves, boxes, numbers

INLINE Sample search(SEARCH_PARAMETERS, Spot point) {
    uint box = 1, owner = UINT_MAX;
    float carve = NONE, tread = NONE, clearance = NONE, added = band;
    do {
        global const Box *own = boxes + box;
        bool entered = fabs(point.x - own->middle.x) <= own->reach.x && fabs(point.y - own->middle.y) <= own->reach.y && fabs(point.z - own->middle.z) <= own->reach.z;
        if (entered && box >= leaves) {
            uint number = numbers[box - leaves];
            global const Segment *s = segments + number % IS_COLUMN;
            if (number & IS_COLUMN) {
                added = least(added, column_at(columns + number % IS_COLUMN, point));
            } else {
                float bore = carve_at(s, point);
                if (bore < carve || (bore == carve && number < owner)) carve = bore, owner = number;
                if (s->flags & FLOORED) tread = least(tread, tread_at(s, point, band)), clearance = least(clearance, clearance_at(s, point, CLEARANCE_MARGIN, band));
                if (s->flags & DECKED) added = least(added, deck_at(s, point, band));
            }
        }
        box = entered && box < leaves ? 2 * box : box_after(box);
    } while (box != 1);
    int slow;
    Relief relief = {0.0f};
    if (owner != UINT_MAX && is_at_wall(segments + owner, carve, band)) find_relief(segments + owner, true, point, carve, true, &relief, &slow);
    return (Sample){air(carve + relief_of(table, relief), tread, clearance, band), most(added, -band)};
}

// One work-item answers for its own voxel.
BRANCHY kernel void search_voxels(uint count, SEARCH_PARAMETERS, global const Brick *bricks, global short *cut, global short *added) {
    uint own = get_global_id(0);
    if (own >= count) return;
    Sample found = search(SEARCH, voxel_at(bricks + own / (ROWS * SIDE), own % (ROWS * SIDE), 0.0f, voxel));
    cut[own] = packed(found.cut, band);
    if (bricks[own / (ROWS * SIDE)].counts[SUPPORT].value) added[own] = packed(found.added, band);
}

// One work-item answers for its own point.
BRANCHY kernel void search_points(uint count, SEARCH_PARAMETERS, global const Vec *points, global float *values) {
    uint own = get_global_id(0);
    if (own >= count) return;
    Sample found = search(SEARCH, SPOT(points + own));
    values[own] = carved_rock(values[own], found.cut, found.added);
}

// One work-item notes whether the compiled field takes its slow path at its own point.
BRANCHY kernel void find_slow(uint count, FIELD_PARAMETERS, global const Vec *points, global uchar *slow) {
    uint own = get_global_id(0);
    if (own >= count) return;
    int brick = brick_at(mask, index, bricks, voxel, get(points + own));
    slow[own] = brick >= 0 && sample(FIELD, bricks + brick, SPOT(points + own)).slow;
}
