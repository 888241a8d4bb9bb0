// Asking a CPU for memory before it is read. A tick is mostly waiting for it otherwise. None of this changes a result.

INLINE void fetch_senses(global const Tick *now, SENSE_PARAMETERS, global const uint *cells, Reach reach) {
    FETCH(cells + reach.cell), FETCH(scents + reach.trail + reach.left), FETCH(scents + reach.trail + reach.right);
    if (WITH_PRESENCE) FETCH(presence + reach.square);
    if (smells(now, reach, PLANE_ALARM)) FETCH(scents + first_of_plane(now, PLANE_ALARM) + reach.left), FETCH(scents + first_of_plane(now, PLANE_ALARM) + reach.right);
    if (!WITH_BLENDS) return;
    int blending = -(int)smells(now, reach, PLANE_LASTING);  // A branch would be guessed wrong too often.
    global const int *lasting = scents + first_of_plane(now, PLANE_LASTING), *brief = scents + first_of_plane(now, PLANE_BRIEF);
    FETCH(lasting + (reach.left & blending)), FETCH(lasting + (reach.right & blending)), FETCH(brief + (reach.left & blending)), FETCH(brief + (reach.right & blending));
}

// What every ant's tick reads and writes of its own slot, which brings its neighbours' too.
INLINE void fetch_slot(global const Tick *now, ANT_PARAMETERS, NEXT_PARAMETERS, global uint *offers, size_t slot) {
    STRIDE_OF(now);
    for (size_t column = 0; column < sizeof(Stance) / 4; column++) FETCH(&WORD(stances, column, slot)), FETCH(&WORD(next_stances, column, slot));
    FETCH(&WORD(minds, 0, slot)), FETCH(&AT(traits, Traits, agent, slot)), FETCH(&AT(marks, Mark, deed, slot)), FETCH(&AT(marks, Mark, spot, slot));
    if (WITH_QUALITY || WITH_NOISE || WITH_DOUBT) FETCH(&WORD(minds, 1, slot));
    if (WITH_JOBS) FETCH(&AT(traits, Traits, role, slot)), FETCH(&AT(traits, Traits, nest, slot));
    if (WITH_HOMING) FETCH(&AT(traits, Traits, home_x, slot)), FETCH(&AT(traits, Traits, home_y, slot));
    if (WITH_PRESENCE) FETCH(next_signs + slot);
    if (WITH_TANDEM) FETCH(offers_in(now, offers, now->tick - 1) + slot);
}

// The group's first work-item asks for all that the group is about to sense, and for the next group's slots. Intel's
// runtime runs sixteen work-items in step, and would keep only one of their requests.
INLINE void fetch_for_group(global const Tick *now, ANT_PARAMETERS, NEXT_PARAMETERS, global uint *offers, SENSE_PARAMETERS, Reach reach, local int (*wanted)[MAX_GROUP]) {
    size_t own = get_local_id(0), size = get_local_size(0);
    wanted[0][own] = reach.cell, wanted[1][own] = reach.left, wanted[2][own] = reach.right, wanted[3][own] = reach.trail, wanted[4][own] = reach.sides, wanted[5][own] = reach.square;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own == 0) {
        for (size_t first = 0; first < size; first += 16) {
            fetch_slot(now, ANT_ARGUMENTS, NEXT_ARGUMENTS, offers, (get_group_id(0) + 1) * size + first);
#pragma unroll 4
            for (size_t i = first; i < min(first + 16, size); i++)
                fetch_senses(now, SENSE_ARGUMENTS, cells, (Reach){wanted[0][i], wanted[1][i], wanted[2][i], wanted[3][i], wanted[4][i], wanted[5][i]});
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// What only an eventful tick reads: the rest of its slot, and then its partner's.
INLINE void fetch_traits(global const Tick *now, global const uint *traits, size_t slot) {
    STRIDE_OF(now);
    FETCH(&AT(traits, Traits, food_x, slot)), FETCH(&AT(traits, Traits, food_y, slot)), FETCH(&AT(traits, Traits, partner, slot));
}

INLINE void fetch_partner(global const Tick *now, ANT_PARAMETERS, size_t slot) {
    STRIDE_OF(now);
    uint partner = min(AT(traits, Traits, partner, slot), now->slots);
    FETCH(signs + partner), FETCH(&AT(stances, Stance, x, partner)), FETCH(&AT(stances, Stance, y, partner));
}
