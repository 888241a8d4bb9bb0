// Laying the scent that `walk` and `attend` have chosen, and showing where ants are.

#define LASTING_SHARE 0.012f
#define BRIEF_SHARE 8.0f

// What a CPU is about to write, once it has asked for the memory. A lane with nothing to write adds zero to a cell of its own share, which no other core wants.
typedef struct {
    Whole at, amount, tile, side_bit;
} Deposit;

typedef struct {
    global const Tick *now;
    global int *scents;
    global uint *live, *presence;
    Share spots;
    uint deposits, meetings;
    Deposit deposit[ON_CPU ? 3 * RUN / LANES : 3];
    Bits square[ON_CPU ? RUN / LANES : 1], key[ON_CPU ? RUN / LANES : 1];
} Marker;

INLINE void lay(Marker *marker, Whole laying, Bits side, Bits spot, Whole amount) {
    if (!ANY(laying)) return;
    Whole at = laying ? as_whole(side * first_of_side(marker->now, 1) + spot) : (int)marker->spots.first + LANE;
    marker->deposit[marker->deposits++] = (Deposit){at, laying ? amount : 0, laying ? tile_of(as_whole(spot)) : 0, laying ? (Whole)1 << as_whole(side) : 0};
    fetch_each_to_write(marker->scents, at);
}

INLINE void choose_marks(Marker *marker, global const uint *marks, global const uint *stances, global const uint *minds, uint slot) {
    global const Tick *now = marker->now;
    STRIDE_OF(now);
    Mark mark = LOAD_Mark(marks, slot);
    Whole own = (mark.spot - marker->spots.first < marker->spots.end - marker->spots.first) & (slots_from(slot) < now->slots), amount = as_whole(mark.deed >> AMOUNT_SHIFT);
    if (!ANY(own)) return;
    // Even with no scent, colonies must know where they meet.
    lay(marker, WITH_RECOGNITION && now->marking == 0.0f ? own : own & (amount != 0), mark.deed % 16, mark.spot, amount);
    if (WITH_BLENDS) {
        Whole lasting = (now->tick + mark.spot) % 2 != 0;  // Each part is laid in half of the ticks.
        Bits side = lasting ? (Bits)side_of(now, PLANE_LASTING) : side_of(now, PLANE_BRIEF);
        lay(marker, own & (mark.deed % 16 / 2 == PLANE_FOOD) & (amount != 0), side, mark.spot, whole(2.0f * real(amount) * (lasting ? (Real)LASTING_SHARE : BRIEF_SHARE)));
    }
    if (WITH_REPELLENT) lay(marker, own & (mark.deed % 16 / 2 == PLANE_FOOD) & ((mark.deed & RUBS) != 0), side_of(now, PLANE_REPELLENT), mark.spot, (int)(-20.0f * SCENT_UNIT));
    Whole meeting = own & ((mark.deed & MEETS) != 0);
    if (!WITH_PRESENCE || !ANY(meeting)) return;
    Whole square = meeting ? square_at(now, (Flat){AT(stances, Stance, x, slot), AT(stances, Stance, y, slot)}) : (int)(marker->spots.first % now->cells / 4);
    marker->square[marker->meetings] = as_bits(square);
    marker->key[marker->meetings++] = meeting ? presence_key(now, now->tick, LOAD_Mind(minds, slot).colony << SLOT_BITS | slots_from(slot)) : 0;
    fetch_each_to_write(marker->presence, square);
}

// On a CPU an atomic sum takes several times as long as a plain one, so there each cell has only one writer.
INLINE void write_marks(Marker *marker) {
    for (const Deposit *deposit = marker->deposit; deposit < marker->deposit + marker->deposits; deposit++) {
        uint missing = 0;
#pragma unroll
        for (int lane = 0; lane < LANES; lane++) {
            if (ON_CPU) marker->scents[IN_LANE(deposit->at, lane)] += IN_LANE(deposit->amount, lane);
            else atomic_add(marker->scents + IN_LANE(deposit->at, lane), IN_LANE(deposit->amount, lane));
            missing |= IN_LANE(deposit->side_bit, lane) & ~marker->live[IN_LANE(deposit->tile, lane)];
        }
        for (int lane = 0; missing && lane < LANES; lane++)
            if (IN_LANE(deposit->side_bit, lane) & missing) atomic_or(marker->live + IN_LANE(deposit->tile, lane), IN_LANE(deposit->side_bit, lane));
    }
    for (uint i = 0; i < marker->meetings * LANES; i++) {
        global uint *square = marker->presence + IN_LANE(marker->square, i);
        if (*square < IN_LANE(marker->key, i)) atomic_max(square, IN_LANE(marker->key, i));
    }
    marker->deposits = marker->meetings = 0;
}

// On a CPU, one work-item adds all the marks on its share of the tiles. On a graphics card it adds one ant's. They are whole numbers, so their order is of no account.
BRANCHY kernel void mark(uint count, ROTA_PARAMETERS, NOW_PARAMETERS, global const uint *borders, global const uint2 *spans, global const uint *marks, global const uint *stances,
                         global const uint *minds, global int *scents, global uint *live, global uint *presence) {
    NOW;
    Marker marker;
    marker.now = now, marker.scents = scents, marker.live = live, marker.presence = presence, marker.deposits = marker.meetings = 0;
    marker.spots = ON_CPU ? share_of_tiles(count, ROTA_ARGUMENTS, borders, TILE_CELLS) : (Share){0, ~0u};
    if (!ON_CPU && get_global_id(0) < count) choose_marks(&marker, marks, stances, minds, get_global_id(0)), write_marks(&marker);
    for (uint run = 0; ON_CPU && run < now->slots; run += RUN) {
        if (spans[run / RUN].y < marker.spots.first || spans[run / RUN].x >= marker.spots.end) continue;
        for (uint slot = run; slot < min(run + RUN, now->slots); slot += LANES) choose_marks(&marker, marks, stances, minds, slot);
        write_marks(&marker);
    }
}
