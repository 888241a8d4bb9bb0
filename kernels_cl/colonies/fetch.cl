// Asking a CPU for memory before it is read. A tick is mostly waiting for it otherwise. None of this changes a result.

INLINE void fetch_each(global const void *array, Whole at) {
#pragma unroll
    for (int lane = 0; lane < LANES; lane++) FETCH((global const int *)array + IN_LANE(at, lane));
}

INLINE void fetch_each_to_write(global const void *array, Whole at) {
#pragma unroll
    for (int lane = 0; lane < LANES; lane++) FETCH_TO_WRITE((global const int *)array + IN_LANE(at, lane));
}

INLINE void fetch_plane(global const Tick *now, global const int *scents, const Reach *reach, int plane, Whole wanted) {
    if (ANY(wanted)) fetch_each(scents + first_of_plane(now, plane), wanted ? reach->left : 0), fetch_each(scents + first_of_plane(now, plane), wanted ? reach->right : 0);
}

INLINE void fetch_senses(global const Tick *now, SENSE_PARAMETERS, global const uint *cells, const Reach *reach) {
    fetch_each(scents, reach->trail + reach->left), fetch_each(scents, reach->trail + reach->right);
    if (ANY(reach->cell >= 0)) fetch_each(cells, max(reach->cell, 0));
    if (WITH_PRESENCE && ANY(reach->square >= 0)) fetch_each(presence, max(reach->square, 0));
    fetch_plane(now, scents, reach, PLANE_ALARM, smells(now, reach, PLANE_ALARM));
    fetch_plane(now, scents, reach, PLANE_LASTING, smells(now, reach, PLANE_LASTING));
    fetch_plane(now, scents, reach, PLANE_BRIEF, smells(now, reach, PLANE_LASTING));
}

// What every ant's tick reads and writes of its own slot, which brings its neighbours' too.
INLINE void fetch_slot(global const Tick *now, ANT_PARAMETERS, NEXT_PARAMETERS, global uint *offers, size_t slot) {
    STRIDE_OF(now);
    for (size_t column = 0; column < STANCE_COLUMNS; column++) FETCH(&WORD(stances, column, slot)), FETCH_TO_WRITE(&WORD(next_stances, column, slot));
    FETCH_TO_WRITE(&WORD(minds, 0, slot)), FETCH(&AT(traits, Traits, agent, slot)), FETCH_TO_WRITE(&AT(marks, Mark, deed, slot)), FETCH_TO_WRITE(&AT(marks, Mark, spot, slot));
    if (WITH_QUALITY || WITH_NOISE || WITH_DOUBT) FETCH_TO_WRITE(&WORD(minds, 1, slot));
    if (WITH_JOBS) FETCH(&AT(traits, Traits, role, slot)), FETCH(&AT(traits, Traits, nest, slot));
    if (WITH_HOMING) FETCH_TO_WRITE(&AT(traits, Traits, home_x, slot)), FETCH_TO_WRITE(&AT(traits, Traits, home_y, slot));
    if (WITH_PRESENCE) FETCH_TO_WRITE(next_signs + slot);
    if (WITH_TANDEM) FETCH(offers_in(now, offers, now->tick - 1) + slot);
}
