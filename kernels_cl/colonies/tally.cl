// The start, nests that move, the granting of crumbs, and the colonies' tallies.

// One work-item fills its own slot. Those beyond the last ant are dead for good.
BRANCHY kernel void start(uint count, NOW_PARAMETERS, global const Nesting *nestings, global const uint *cells, global uint *stances, global uint *minds, global uint *traits) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    NOW;
    STRIDE_OF(now);
    while (slot < now->slots && slot >= nestings->first + nestings->ants) nestings++;
    global const Place *nest = places_of(now) + nestings->place;
    Stance stance = NOWHERE;
    Mind mind = {DEAD, nest->colony, UNBORN};
    Traits own = {slot, nestings->place};
    if (slot < now->slots) hatch(now, cells, nestings->place, slot, nest->room, &stance, &mind, &own);
    STORE_Stance(stances, slot, stance), STORE_Mind(minds, slot, mind), STORE_Traits(traits, slot, own);
}

// One work-item moves its own slot's way home by as much as that ant's nest has moved since `before`.
BRANCHY kernel void follow_nests(uint count, NOW_PARAMETERS, global const Place *before, global uint *traits) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    NOW;
    STRIDE_OF(now);
    uint nest = AT(traits, Traits, nest, slot);
    Flat shift = offset_of(in_storey(now, middle_of(places_of(now) + nest)), in_storey(now, middle_of(before + nest)));
    AT(traits, Traits, home_x, slot) += shift.x, AT(traits, Traits, home_y, slot) += shift.y;
}

// One work-item gives its own pile's crumbs to those that won them. An ant claims one crumb, so it has one giver.
BRANCHY kernel void grant(uint count, NOW_PARAMETERS, global uint *claims, global uint *left, global uint *history, global uint *minds) {
    uint number = get_global_id(0);
    if (number >= count) return;
    NOW;
    STRIDE_OF(now);
    for (uint crumb = 0, offered = min(left[number], (uint)CRUMBS_A_TICK); crumb < offered; crumb++) {
        int winner = take_winner(claims, number * CRUMBS_A_TICK + crumb);
        if (winner < 0) continue;
        Mind mind = LOAD_Mind(minds, winner);
        mind.doing = LOADED, mind.quality = places_of(now)[number].quality, left[number]--;
        STORE_Mind(minds, winner, mind);
    }
    history[now->tick * count + number] = left[number];
}

// One work-item counts its share of the ants into this tick's tallies, which the ants read in the next. Tick t's are
// row t + 1. The first also carries the colonies' food forward.
BRANCHY kernel void tally(uint count, ROTA_PARAMETERS, NOW_PARAMETERS, uint with_jobs, global const uint *minds, global const uint *traits, global Tally *tallies) {
    NOW;
    Share share = share_of_slots(now, ROTA_ARGUMENTS, TALLY_SLOTS);
    STRIDE_OF(now);
    global Tally *row = tallies + (now->tick + 1) * now->colonies;
    for (uint colony = 0; get_global_id(0) == 0 && colony < now->colonies; colony++) row[colony].collected += (row - now->colonies)[colony].collected;
    for (uint slot = share.first, end = share.end; slot < end;) {
        uint colony = LOAD_Mind(minds, slot).colony, stop = end, size = 0, carrying = 0, defenders = 0, at_home = 0, scouts = 0;
        while (LOAD_Mind(minds, stop - 1).colony != colony) stop--;  // Slots are in the order of the colonies.
        for (; slot < stop; slot++) {
            uint doing = LOAD_Mind(minds, slot).doing, alive = doing != DEAD;
            float role = with_jobs ? AT(traits, Traits, role, slot) : FIRST_FORAGERS;
            size += alive, carrying += (doing == CARRYING) | (doing == LOADED);
            defenders += alive & (role < FIRST_WORKERS), at_home += alive & (role < FIRST_FORAGERS), scouts += alive & (role >= FIRST_SCOUTS);
        }
        atomic_add(&row[colony].size, size), atomic_add(&row[colony].carrying, carrying);
        atomic_add(&row[colony].defenders, defenders), atomic_add(&row[colony].workers, at_home - defenders);
        atomic_add(&row[colony].foragers, size - at_home - scouts), atomic_add(&row[colony].scouts, scouts);
    }
}
