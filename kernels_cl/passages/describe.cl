// One work-item writes the traits of its own brick's vertices, LANES at a time: see Solid in settings.py.
BRANCHY kernel void describe(CHOSEN_PARAMETERS, global const uint2 *firsts, FIELD_PARAMETERS, global const Vec *vertices, global Vec *traits) {
    OWN_BRICK;
    global const uint *bores = lists + bricks[own].first, *treads = bores + bricks[own].counts[CARVE].value, *item;
    for (uint first = firsts[own].x, end = firsts[own + 1].x; first < end; first += LANES) {
        global const float *places = &vertices[first].x;
        Whole at = 3 * min((Whole)LANE, (Whole)(int)(end - first - 1));
        Spot point = {reals_at(places, at), reals_at(places + 1, at), reals_at(places + 2, at)};
        Sample found = sample(FIELD, bricks + own, point);
        Real on_floor = 0.0f, mouth = 0.0f, slow = one_if(found.slow != 0);
        for (item = bores; item < treads; item++) mouth = found.owner == (int)*item ? 1.0f - BLEND(segments + *item, rough, on_chord(segments + *item, point)) : mouth;
        for (item = treads; item < treads + bricks[own].counts[TREAD].value; item++) {
            Footing footing;
            if (find_footing(segments + *item, point, OPEN_START, OPEN_END, band, &footing)) on_floor = (footing.aside < NONE) & (fabs(footing.above) < 0.2f * voxel) ? 1.0f : on_floor;
        }
        for (uint lane = 0; lane < min(end - first, (uint)LANES); lane++)
            traits[first + lane] = (Vec){REAL_IN_LANE(on_floor, lane), REAL_IN_LANE(mouth, lane), REAL_IN_LANE(slow, lane)};
    }
}
