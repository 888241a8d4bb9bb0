// The tick of an ant to which something happens, one at a time.

#define ATTEND_BATCH 16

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

INLINE void attend_to(Ant ant, global uint *minds, global uint *traits, NEXT_PARAMETERS, global const Mood *moods, global uint *offers, global uint *crumbs, global Tally *tallies) {
    global const Tick *now = ant.now;
    global const uint *cells = ant.cells;
    size_t slot = ant.slot;
    STRIDE_OF(now);
    float length = 0.0f;
    if (ant.mind.doing == DEAD) {
        Stance stance = NOWHERE;
        bool due = ant.mind.steps == UNBORN || (now->replacement > 0.0f && ant.mind.steps >= now->replacement);
        if (due) hatch(now, cells, ant.own.nest, ant.own.agent + now->slots, 0.0f, &stance, &ant.mind, &ant.own);
        ant.point = (Flat){stance.x, stance.y}, ant.ahead = (Flat){stance.east, stance.north}, ant.cell = 0;
    } else {
        if (ant.mind.doing == FEEDING) ant.mind.doing = SEARCHING;
        if (ant.mind.doing == LOADED) turn_back(&ant, CARRYING), ant.mind.knows_food = true, ant.own.food_x = ant.point.x, ant.own.food_y = ant.point.y;
        if (WITH_TANDEM) pair_up(&ant, offers);
        if (is_home(&ant) && is_homeward(&ant)) come_home(&ant, moods + ant.mind.colony, tallies + (now->tick + 1) * now->colonies + ant.mind.colony);
        if (WITH_RECOGNITION) meet_strangers(&ant);
        if (ant.mind.doing != DEAD && ant.cell & IS_FOOD && wants_food(&ant)) feed(&ant, crumbs);
        steer(&ant, moods);
        if (had_food(ant.cell) && is_seeking(&ant)) miss_food(&ant);
        if (WITH_TANDEM && (ant.mind.doing == LEADING || ant.mind.doing == FOLLOWING)) run_in_tandem(&ant);
        if (WITH_STOREYS) {
            Flat there = {ant.point.x, ant.point.y + storeys_astray(&ant) * (int)now->storey_rows};
            if (!(cells[cell_at(now, there)] & IS_VOID)) ant.point = there;
        }
        length = advance(&ant);
    }
    if (WITH_DOUBT || WITH_RECOGNITION) STORE_Traits(traits, slot, ant.own);
    AT(marks, Mark, spot, slot) = ant.mind.colony * now->cells + cell_at(now, ant.point);
    store_ant(&ant, length, false, minds, traits, NEXT_ARGUMENTS, slot);
}

// Lists the eventful slots from the start of a share, up to about a batch, and takes them off it.
INLINE uint list_eventful(global const Tick *now, global const uint *marks, Share *share, uint *slots) {
    STRIDE_OF(now);
    uint found = 0;
    for (; share->first < share->end && found < ATTEND_BATCH; share->first += 16) {
        if (ON_CPU && !any_lane(*(global uint16 *)&AT(marks, Mark, deed, share->first) == EVENTFUL)) continue;
        for (uint slot = share->first; slot < min(share->first + 16, share->end); slot++) slots[found] = slot, found += AT(marks, Mark, deed, slot) == EVENTFUL;
    }
    return found;
}

// The least and the greatest spot of each run of slots, so that `mark` can pass most runs by.
INLINE void note_spans(global const Tick *now, global const uint *marks, Share share, global uint2 *spans) {
    STRIDE_OF(now);
    for (uint run = share.first; run < share.end; run += RUN) {
        uint8 low = ~0u, high = 0;
        for (uint slot = run; slot < min(run + RUN, share.end); slot += 8) {
            uint8 spots = *(global uint8 *)&AT(marks, Mark, spot, slot);
            low = min(low, spots), high = max(high, spots);
        }
        uint4 lows = min(low.lo, low.hi), highs = max(high.lo, high.hi);
        spans[run / RUN] = (uint2)(min(min(lows.x, lows.y), min(lows.z, lows.w)), max(max(highs.x, highs.y), max(highs.z, highs.w)));
    }
}

// One work-item writes its share of the slots, and beyond them only counts and makes claims.
BRANCHY kernel void attend(uint count, ROTA_PARAMETERS, NOW_PARAMETERS, ANT_PARAMETERS, NEXT_PARAMETERS, global const Mood *moods, global uint *offers, SENSE_PARAMETERS,
                           global uint *crumbs, global Tally *tallies, global uint2 *spans) {
    NOW;
    Share whole_share = share_of_slots(now, ROTA_ARGUMENTS, 1);
    for (Share share = whole_share; share.first < share.end;) {
        uint slots[ON_CPU ? ATTEND_BATCH + 16 : 1], found = list_eventful(now, marks, &share, slots);
        Reach reaches[ON_CPU ? ATTEND_BATCH + 16 : 1];
        for (uint i = 0; i < found; i++) {
            fetch_slot(now, ANT_ARGUMENTS, NEXT_ARGUMENTS, offers, slots[i]);
            if (WITH_DOUBT || WITH_RECOGNITION) fetch_traits(now, traits, slots[i]);
        }
        for (uint i = 0; i < found; i++) {
            reaches[i] = reach_of(now, SENSE_ARGUMENTS, stances, minds, traits, slots[i]);
            fetch_senses(now, SENSE_ARGUMENTS, cells, reaches + i);
            if (WITH_PRESENCE) fetch_partner(now, ANT_ARGUMENTS, slots[i]);
        }
        for (uint i = 0; i < found; i++)
            attend_to(load_ant(now, ANT_ARGUMENTS, SENSE_ARGUMENTS, slots[i], reaches + i), minds, traits, NEXT_ARGUMENTS, moods, offers, crumbs, tallies);
    }
    if (ON_CPU) note_spans(now, marks, whole_share, spans);
}
