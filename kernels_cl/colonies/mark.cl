// Laying the scent that `walk` and `attend` have chosen.

#define LASTING_SHARE 0.012f
#define BRIEF_SHARE 8.0f
#define BATCH 512
#define FETCH_AHEAD 32

// On a CPU an atomic sum takes several times as long as a plain one, so there each cell has only one writer.
INLINE void lay(global int *scents, global uint *live, uint side_size, uint side, uint spot, int amount) {
    global int *scent = scents + side * side_size + spot;
    global uint *sides = live + spot / TILE_CELLS;
    if (ON_CPU) *scent += amount;
    else atomic_add(scent, amount);
    if (!(*sides >> side & 1)) atomic_or(sides, 1u << side);
}

// Each part of a blend is laid in half of the ticks.
INLINE bool lays_lasting(global const Tick *now, uint spot) { return (now->tick + spot) % 2; }

INLINE uint blend_side(global const Tick *now, uint spot) { return side_of(now, lays_lasting(now, spot) ? PLANE_LASTING : PLANE_BRIEF); }

// Even with no scent, colonies must know where they meet.
INLINE bool lays(global const Tick *now, Mark mark) { return (mark.deed >> AMOUNT_SHIFT != 0) | (WITH_RECOGNITION && now->marking == 0.0f); }

INLINE bool is_laden(Mark mark) { return (WITH_BLENDS || WITH_REPELLENT) && mark.deed % 16 / 2 == PLANE_FOOD; }

INLINE void lay_as_laden(global const Tick *now, global int *scents, global uint *live, uint side_size, Mark mark) {
    int amount = mark.deed >> AMOUNT_SHIFT;
    if (WITH_BLENDS && amount) lay(scents, live, side_size, blend_side(now, mark.spot), mark.spot, 2.0f * amount * (lays_lasting(now, mark.spot) ? LASTING_SHARE : BRIEF_SHARE));
    if (WITH_REPELLENT && mark.deed & RUBS) lay(scents, live, side_size, side_of(now, PLANE_REPELLENT), mark.spot, -20.0f * SCENT_UNIT);
}

INLINE int square_of(global const Tick *now, global const uint *stances, size_t slot) {
    STRIDE_OF(now);
    return square_at(now, (Flat){AT(stances, Stance, x, slot), AT(stances, Stance, y, slot)});
}

INLINE void be_present(global const Tick *now, global uint *square, uint colony, uint slot) {
    uint key = presence_key(now, now->tick, colony << SLOT_BITS | slot);
    if (*square < key) atomic_max(square, key);
}

#define MARK_PARAMETERS global const uint *marks, global const uint *stances, global const uint *minds, global int *scents, global uint *live, global uint *presence

#if ON_CPU
// Lists the slots from `*start` whose marks are in this marker's regions, up to about a batch.
INLINE uint list_own(global const Tick *now, global const uint *marks, uint marker, uint *start, uint *slots) {
    STRIDE_OF(now);
    uint found = 0, end = now->slots;
    for (; *start < end && found < BATCH; *start += 16) {
        int16 own = vload16(0, &AT(marks, Mark, spot, *start)) / (4 * REGION * TILE_CELLS) % MARKERS == marker;
        if (!any(own)) continue;
        int owned[16];
        vstore16(own, 0, owned);
#pragma unroll
        for (uint i = 0; i < 16; i++) slots[found] = *start + i, found -= owned[i];
        FETCH(&AT(marks, Mark, deed, *start));
    }
    while (found && slots[found - 1] >= end) found--;
    return found;
}

// The first work-item of each of MARKERS groups adds all the marks in its own regions, which it takes in turn with the
// others. It sorts them into lists with no branch, which would often be guessed wrong.
BRANCHY kernel void mark(uint count, NOW_PARAMETERS, MARK_PARAMETERS) {
    if (get_local_id(0) || get_group_id(0) >= MARKERS) return;
    NOW;
    STRIDE_OF(now);
    uint slots[BATCH + 16], meeting[BATCH + 16], side_size = first_of_side(now, 1);
    Mark laying[BATCH + 16], laden[BATCH + 16];
    for (uint start = 0; start < now->slots;) {
        uint found = list_own(now, marks, get_group_id(0), &start, slots), layers = 0, carriers = 0, meeters = 0;
        for (uint i = 0; i < found; i++) {
            Mark mark = LOAD_Mark(marks, slots[i]);
            laying[layers] = mark, layers += lays(now, mark);
            if (WITH_BLENDS || WITH_REPELLENT) laden[carriers] = mark, carriers += is_laden(mark);
            if (WITH_PRESENCE) meeting[meeters] = slots[i], meeters += (mark.deed & MEETS) != 0;
        }
        for (uint i = 0; i < layers + FETCH_AHEAD; i++) {
            if (i < layers) FETCH(scents + laying[i].deed % 16 * side_size + laying[i].spot);
            if (WITH_BLENDS && i < carriers) FETCH(scents + blend_side(now, laden[i].spot) * side_size + laden[i].spot);
            if (i < meeters) FETCH(&AT(stances, Stance, x, meeting[i])), FETCH(&AT(stances, Stance, y, meeting[i])), FETCH(&WORD(minds, 0, meeting[i]));
            if (i < FETCH_AHEAD) continue;
            Mark mark = laying[i - FETCH_AHEAD];
            lay(scents, live, side_size, mark.deed % 16, mark.spot, mark.deed >> AMOUNT_SHIFT);
        }
        for (uint i = 0; i < meeters; i++) slots[i] = square_of(now, stances, meeting[i]), FETCH(presence + slots[i]);
        for (uint i = 0; i < carriers; i++) lay_as_laden(now, scents, live, side_size, laden[i]);
        for (uint i = 0; i < meeters; i++) be_present(now, presence + slots[i], LOAD_Mind(minds, meeting[i]).colony, meeting[i]);
    }
}
#else
// One work-item adds one ant's marks, which are whole numbers, and its presence.
kernel void mark(uint count, NOW_PARAMETERS, MARK_PARAMETERS) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    NOW;
    STRIDE_OF(now);
    Mark mark = LOAD_Mark(marks, slot);
    if (lays(now, mark)) lay(scents, live, first_of_side(now, 1), mark.deed % 16, mark.spot, mark.deed >> AMOUNT_SHIFT);
    if (is_laden(mark)) lay_as_laden(now, scents, live, first_of_side(now, 1), mark);
    if (WITH_PRESENCE && mark.deed & MEETS) be_present(now, presence + square_of(now, stances, slot), LOAD_Mind(minds, slot).colony, slot);
}
#endif
