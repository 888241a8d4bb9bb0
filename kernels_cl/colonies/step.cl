// The end of an ant's tick: its step, and the mark that `mark` will lay.

#define COMPASS_ERROR 0.4f  // The most that it misjudges a step by, from side to side.

// A mark's deed has the side that it is on in its lowest four bits, then these flags, then its amount.
#define RUBS 16u
#define MEETS 32u
#define AMOUNT_SHIFT 6
#define EVENTFUL (~0u)  // In place of a deed.

// Writes the old value back if the tick is put off. Without `volatile` that becomes a masked store, which AMD's processors are very slow at.
#define UPDATE(type, place, value) place = put_off ? *(volatile global type *)&place : value

INLINE Bits deed_of(const Ant *ant) {
    global const Tick *now = ant->now;
    Bits doing = ant->mind.doing, deed = doing == CARRYING ? (Bits)side_of(now, PLANE_FOOD) : side_of(now, PLANE_HOME);
    if (WITH_REPELLENT) deed = doing == WARNING ? side_of(now, PLANE_REPELLENT) : deed;
    if (WITH_ALARM) deed = raises_alarm(ant) ? side_of(now, PLANE_ALARM) : deed;
    // A laden ant rubs repellent out, so a warning stays only on a branch that nobody brings food along.
    if (WITH_REPELLENT) deed |= (doing == CARRYING) & is_warned(ant) ? (Bits)RUBS : 0;
    if (WITH_PRESENCE) deed |= (doing != DEAD) & (ant->reach->square >= 0) ? (Bits)MEETS : 0;
    return as_bits(whole(least(ant->mark * now->marking, 1000.0f) * SCENT_UNIT)) << AMOUNT_SHIFT | deed;
}

// Takes the step, and writes what can change in any tick, but for the mark's spot.
INLINE void store_ant(Ant *ant, Real length, Whole put_off, global uint *minds, global uint *traits, NEXT_PARAMETERS, size_t slot) {
    global const Tick *now = ant->now;
    STRIDE_OF(now);
    AT(marks, Mark, deed, slot) = put_off ? EVENTFUL : deed_of(ant);
    Flat point = moved(ant->point, ant->ahead, length);
    Stance stance = {point.x, point.y, ant->ahead.x, ant->ahead.y, AT(ant->stances, Stance, walked, slot) + (WITH_CLIFFS ? length + ant->climbed : length)};
    STORE_Stance(next_stances, slot, stance);
    UPDATE(Bits, WORD(minds, 0, slot), Mind_word_0(ant->mind));
    if (WITH_NOISE || WITH_DOUBT) UPDATE(Bits, WORD(minds, 1, slot), Mind_word_1(ant->mind));
    if (WITH_HOMING) {
        Flat felt = moved(ant->ahead, left_of(ant->ahead), COMPASS_ERROR * (draw(ant) - 0.5f));
        UPDATE(Real, AT(traits, Traits, home_x, slot), ant->own.home_x - felt.x * length), UPDATE(Real, AT(traits, Traits, home_y, slot), ant->own.home_y - felt.y * length);
    }
    if (WITH_ROLES && now->tick % DRIFT_EVERY == 0) UPDATE(Real, AT(traits, Traits, role, slot), ant->own.role);
    if (WITH_PRESENCE) WORD(next_signs, 0, slot) = shown_by(ant);
}
