// The tick of all ants to which nothing special happens, LANES at a time. `attend` has the rest.

#define AHEAD (ON_CPU ? 4 : 1)  // Turns between asking for what ants will sense and reading it.

INLINE Whole is_eventful(const Ant *ant, global uint *offers) {
    Whole eventful = as_whole(ant->mind.doing) > DEFENDING;
    if (ANY(ant->reach->cell >= 0)) {
        eventful |= is_on(ant, IS_OBSTACLE) | (is_on(ant, IS_FOOD) & wants_food(ant)) | (is_home(ant) & is_homeward(ant)) | (had_food(ant->cell) & is_seeking(ant));
        if (WITH_RECOGNITION) eventful |= (stranger_met(ant) != NOBODY) | loses_heart(ant);
    }
    if (WITH_STOREYS) eventful |= storeys_astray(ant) != 0;
    if (WITH_CLIFFS) eventful |= is_by_cliff(ant);
    if (WITH_TANDEM) eventful |= offer_to(ant->now, offers, ant->slot) != NOBODY;
    return eventful;
}

// One work-item writes only its share of the slots. Those past the last ant are dead, and stay where they are.
BRANCHY kernel void walk(uint count, ROTA_PARAMETERS, NOW_PARAMETERS, ANT_PARAMETERS, NEXT_PARAMETERS, global const Mood *moods, global uint *offers, SENSE_PARAMETERS) {
    NOW;
    STRIDE_OF(now);
    Share share = share_of_slots(now, ROTA_ARGUMENTS, 1);
    uint first = share.first, turns = (share.end - first + LANES - 1) / LANES;
    Reach reaches[AHEAD];
    for (uint turn = 0; turn < turns + AHEAD; turn++) {
        Reach *reach = reaches + turn % AHEAD;
        if (turn >= AHEAD) {
            size_t slot = first + (turn - AHEAD) * LANES;
            Ant ant = load_ant(now, ANT_ARGUMENTS, SENSE_ARGUMENTS, slot, reach);
            Whole eventful = is_eventful(&ant, offers);
            ant.own.partner = NOBODY;  // Or it would be eventful. This saves reading it.
            steer(&ant, moods);
            Real length = set_off(&ant);
            if (ANY(is_on(&ant, BY_WALL))) eventful |= is_on(&ant, BY_WALL) & !can_step(now, cells, ant.point, moved(ant.point, ant.ahead, length));
            store_ant(&ant, eventful ? 0.0f : length, eventful, minds, traits, NEXT_ARGUMENTS, slot);
        }
        if (turn < turns) {
            size_t slot = first + turn * LANES;
            *reach = reach_of(now, SENSE_ARGUMENTS, stances, minds, traits, slot);
            AT(marks, Mark, spot, slot) = as_bits(reach->spot);
            fetch_senses(now, SENSE_ARGUMENTS, cells, reach);
            fetch_slot(now, ANT_ARGUMENTS, NEXT_ARGUMENTS, offers, slot + AHEAD * LANES);
        }
    }
}
