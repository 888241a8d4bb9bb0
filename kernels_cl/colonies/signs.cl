// What ants can tell of each other, as they were in the last tick.

#define NOBODY 0x7FFFFFu

INLINE Bits stranger_met(const Ant *ant) {
    Bits found = ant->senses.neighbour;
    return (found >> 26 != 0) | (found >> SLOT_BITS == ant->mind.colony) ? NOBODY : found % (1 << SLOT_BITS);
}

INLINE Whole is_fierce(const Ant *ant) {
    return (ant->mind.doing == DEFENDING) | (role_of(ant) < FIRST_WORKERS) | (ant->zeal < ant->now->recognition * (is_abroad(ant) ? (Real)0.05f : 0.25f));
}

INLINE Whole loses_heart(const Ant *ant) {
    return is_abroad(ant) & !is_fierce(ant) & (ant->mind.doing == SEARCHING) & (counted(ant->bits & 255) < 38.0f * ant->now->recognition);
}

// What others can tell of an ant, in one word. One that is only searching names itself if it knows of food.
INLINE Bits shown_by(const Ant *ant) {
    Bits partner = ant->mind.doing != SEARCHING ? ant->own.partner : ant->mind.knows_food != 0 ? slots_from(ant->slot) : NOBODY;
    return partner << PARTNER_SHIFT | as_bits(whole(role_of(ant) * 20.0f)) << 4 | ant->mind.doing;
}

// Offers are written to one of two buffers, and read from the other. A later tick's come first, until they are cleared.
INLINE global uint *offers_in(global const Tick *now, global uint *offers, uint tick) { return offers + tick % 2 * now->stride; }

INLINE uint offer_priority(uint tick) { return LAST_PRIORITY - 1 - tick % REORDER_EVERY; }

// Whose offer it took in the last tick.
INLINE Bits offer_to(global const Tick *now, global uint *offers, size_t slot) {
    Bits key = *(global Bits *)(offers_in(now, offers, now->tick - 1) + slot);
    return key >> 24 == offer_priority(now->tick - 1) ? key % (1 << 24) : NOBODY;
}
