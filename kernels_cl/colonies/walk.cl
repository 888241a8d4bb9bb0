// An ant's tick. `walk` moves all those to which nothing special happens, and `attend` the rest. Then
// `mark` lays their scent.

#define COMPASS_ERROR 0.4f  // The most that it misjudges a step by, from side to side.

// A mark's deed has the side that it is on in its lowest four bits, then these flags, then its amount.
#define RUBS 16u
#define MEETS 32u
#define AMOUNT_SHIFT 6
#define EVENTFUL (~0u)  // In place of a deed.

// Writes the old value back if the tick is put off. A CPU does that faster than it skips the write.
#define UPDATE(place, value) place = select(value, place, (uint)put_off)

// Takes the step, and writes what can change in any tick.
INLINE void store_ant(Ant *ant, float length, bool put_off, global uint *minds, global uint *traits, NEXT_PARAMETERS, size_t slot) {
    global const Tick *now = ant->now;
    STRIDE_OF(now);
    uint doing = ant->mind.doing, side = doing == CARRYING ? side_of(now, PLANE_FOOD) : side_of(now, PLANE_HOME);
    if (WITH_REPELLENT && doing == WARNING) side = side_of(now, PLANE_REPELLENT);
    if (raises_alarm(ant)) side = side_of(now, PLANE_ALARM);
    // A laden ant rubs repellent out, so a warning stays only on a branch that nobody brings food along.
    bool rubs = WITH_REPELLENT && ((doing == CARRYING) & (ant->senses.warning_left + ant->senses.warning_right > 0.0f));
    uint deed = (int)(min(ant->mark * now->marking, 1000.0f) * SCENT_UNIT) << AMOUNT_SHIFT | ((doing != DEAD) & ant->senses.meeting ? MEETS : 0) | (rubs ? RUBS : 0) | side;
    AT(marks, Mark, deed, slot) = put_off ? EVENTFUL : deed, AT(marks, Mark, spot, slot) = ant->mind.colony * now->cells + cell_at(now, ant->point);
    Flat point = moved(ant->point, ant->ahead, length);
    Stance stance = {point.x, point.y, ant->ahead.x, ant->ahead.y, AT(ant->stances, Stance, walked, slot) + length};
    STORE_Stance(next_stances, slot, stance);
    UPDATE(WORD(minds, 0, slot), Mind_word_0(ant->mind));
    if (WITH_NOISE || WITH_DOUBT) UPDATE(WORD(minds, 1, slot), Mind_word_1(ant->mind));
    if (WITH_HOMING) {
        Flat felt = moved(ant->ahead, left_of(ant->ahead), COMPASS_ERROR * (draw(ant) - 0.5f));
        UPDATE(AT(traits, Traits, home_x, slot), ant->own.home_x - felt.x * length), UPDATE(AT(traits, Traits, home_y, slot), ant->own.home_y - felt.y * length);
    }
    if (WITH_ROLES && now->tick % DRIFT_EVERY == 0) UPDATE(AT(traits, Traits, role, slot), ant->own.role);
    if (WITH_PRESENCE) next_signs[slot] = shown_by(ant);
}

// One work-item is one ant, and writes only its own slot. Columns have room for whole work-groups, and the slots left
// over are dead.
kernel void walk(uint count, NOW_PARAMETERS, ANT_PARAMETERS, NEXT_PARAMETERS, global const Mood *moods, global uint *offers, SENSE_PARAMETERS) {
    size_t slot = get_global_id(0);
    NOW;
    Reach reach = reach_of(now, SENSE_ARGUMENTS, stances, minds, traits, slot);
#if ON_CPU
    local int wanted[sizeof(Reach) / 4][MAX_GROUP];
    fetch_for_group(now, ANT_ARGUMENTS, NEXT_ARGUMENTS, offers, SENSE_ARGUMENTS, reach, wanted);
#endif
    Ant ant = load_ant(now, ANT_ARGUMENTS, slot, sense(now, SENSE_ARGUMENTS, cells, reach));
    bool eventful = (ant.mind.doing > DEFENDING) | ((ant.cell & IS_OBSTACLE) != 0) | (((ant.cell & IS_FOOD) != 0) & wants_food(&ant));
    eventful |= (is_home(&ant) & is_homeward(&ant)) | (had_food(ant.cell) & is_seeking(&ant));
    if (WITH_STOREYS) eventful |= storeys_astray(&ant) != 0;
    if (WITH_TANDEM) eventful |= offer_to(now, offers, slot) != NOBODY;
    if (WITH_RECOGNITION) eventful |= (stranger_met(&ant) != NOBODY) | loses_heart(&ant);
    ant.own.partner = NOBODY;  // Or it would be eventful. This saves reading it.
    steer(&ant, moods);
    float length = set_off(&ant);
    if (!eventful & ((ant.cell & BY_WALL) != 0)) eventful = !can_step(now, cells, ant.point, moved(ant.point, ant.ahead, length));
    store_ant(&ant, eventful ? 0.0f : length, eventful, minds, traits, NEXT_ARGUMENTS, slot);
}

INLINE void attend_to(Ant ant, global uint *minds, global uint *traits, NEXT_PARAMETERS, global const Mood *moods, global uint *offers, global uint *crumbs, global Tally *tallies) {
    global const Tick *now = ant.now;
    global const uint *cells = ant.cells;
    size_t slot = ant.slot;
    STRIDE_OF(now);
    float length = 0.0f;
    if (ant.mind.doing == DEAD) {
        Stance stance = NOWHERE;
        if (now->replacement > 0.0f && ant.mind.steps >= now->replacement) hatch(now, cells, ant.own.nest, ant.own.agent + now->slots, 0.0f, &stance, &ant.mind, &ant.own);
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
    store_ant(&ant, length, false, minds, traits, NEXT_ARGUMENTS, slot);
}

// One work-item has ATTEND_SLOTS slots. It writes those, and beyond them only counts and makes claims.
BRANCHY kernel void attend(uint count, NOW_PARAMETERS, ANT_PARAMETERS, NEXT_PARAMETERS, global const Mood *moods, global uint *offers, SENSE_PARAMETERS,
                           global uint *crumbs, global Tally *tallies) {
    if (get_global_id(0) >= count) return;
    NOW;
    STRIDE_OF(now);
    uint slots[ATTEND_SLOTS], found = 0, first = get_global_id(0) * ATTEND_SLOTS;
    for (uint start = first, end = min(first + ATTEND_SLOTS, now->slots); start < end; start += 16) {
        if (ATTEND_SLOTS > 1 && !any(as_int16(vload16(0, &AT(marks, Mark, deed, start))))) continue;  // EVENTFUL alone has the top bit.
        for (uint slot = start; slot < min(start + 16, end); slot++) slots[found] = slot, found += AT(marks, Mark, deed, slot) == EVENTFUL;
    }
    for (uint i = 0; i < found; i++) {
        fetch_slot(now, ANT_ARGUMENTS, NEXT_ARGUMENTS, offers, slots[i]);
        if (WITH_DOUBT || WITH_RECOGNITION) fetch_traits(now, traits, slots[i]);
    }
    Reach reaches[ATTEND_SLOTS];
    for (uint i = 0; i < found; i++) {
        reaches[i] = reach_of(now, SENSE_ARGUMENTS, stances, minds, traits, slots[i]);
        fetch_senses(now, SENSE_ARGUMENTS, cells, reaches[i]);
        if (WITH_PRESENCE) fetch_partner(now, ANT_ARGUMENTS, slots[i]);
    }
    for (uint i = 0; i < found; i++)
        attend_to(load_ant(now, ANT_ARGUMENTS, slots[i], sense(now, SENSE_ARGUMENTS, cells, reaches[i])), minds, traits, NEXT_ARGUMENTS, moods, offers, crumbs, tallies);
}
