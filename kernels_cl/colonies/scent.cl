// Spreading the scents, and what follows from them: territories, and the images for shaders.

#define SATURATED 0x1p28f
#define MARKED 0.5f  // Units of trail that make a cell a colony's.
#define TRACE 32     // A scent that spreads widely ends here, at a 500th of a unit, or it would cover the ground.
#define SPREAD_BLOCKS (ON_CPU ? TILE_BLOCKS : 1)
#define FIRST_SIDES 0x555u

constant int PLANE_OF[CHANNELS] = {PLANE_HOME, PLANE_FOOD, PLANE_REPELLENT, PLANE_ALARM, PLANE_LASTING, PLANE_BRIEF};

INLINE uint other_sides(uint sides) { return (sides & FIRST_SIDES) << 1 | (sides >> 1 & FIRST_SIDES); }

// Laden ants rub repellent out, so its sum can be below zero until it has been spread.
INLINE float16 amounts(int16 scent, int channel) { return convert_float16(channel == REPELLENT ? max(scent, 0) : scent); }

INLINE float16 is_open(int16 cells) { return select((float16)1.0f, (float16)0.0f, (cells & (int)IS_OBSTACLE) != 0); }

// Sums up a colony's last tallies, which is all that ants read of them.
INLINE Mood mood_of(global const Tick *now, Tally tally) {
    float3 shares = convert_float3((uint3)(tally.defenders, tally.defenders + tally.workers, tally.size - tally.scouts)) / (float)tally.size;
    float3 surplus = tally.size ? shares - wanted_shares(now, min(tally.threat * (1.0f / 4000), 0.3f)) : 0.0f;
    return (Mood){now->alarm * tally.threat * (1.0f / 2500), 30.0f * tally.carrying / max(tally.size, 1u), {{surplus.x}, {surplus.y}, {surplus.z}}};
}

// Notes which of one colony's planes must be spread on a tile: those with scent on it or beside it, and those with some on the side that is now written.
INLINE void plan_tile(global const Tick *now, uint count, int item, global const uint *tiles, global uint *live, global uint *plans) {
    int across = now->width / TILE_WIDTH, tile = item % tiles_of(now);
    if (tile < across || tile >= tiles_of(now) - across) return;
    uint own = live[item], near = own | live[item - 1] | live[item + 1] | live[item - across] | live[item + across], written = now->sides & now->due;
    uint wanted = (own | other_sides(near)) & written;
    plans[item] = wanted ? wanted << 8 | tiles[tile] | ((tiles[tile - 1] | tiles[tile + 1] | tiles[tile - across] | tiles[tile + across]) & HAS_WALLS) : 0;
    bool meeting = WITH_TANDEM && tiles[tile] & HAS_NEST;
    for (uint other = tile; WITH_RECOGNITION && other < count; other += tiles_of(now)) meeting |= (other != item) & ((live[other] & (now->sides ^ now->due)) != 0);
    live[item] = (own & ~written & ALL_SIDES) | (meeting ? MEETING_PLACE : tiles[tile] & IS_BARE ? NOTHING_THERE : 0);
}

// One work-item plans its share of the tiles. Of others' words it reads only bits that stay. The first few also set the colonies' moods.
BRANCHY kernel void plan(uint count, ROTA_PARAMETERS, NOW_PARAMETERS, global const uint *borders, global const uint *tiles, global uint *live, global uint *plans,
                         global const Tally *tallies, global Mood *moods) {
    NOW;
    Share share = share_of_tiles(count, ROTA_ARGUMENTS, borders, 1);
    for (uint item = share.first; item < share.end; item++) {
        if ((WITH_ROLES || WITH_ALARM || WITH_TANDEM) && item < now->colonies) moods[item] = mood_of(now, tallies[now->tick * now->colonies + item]);
        plan_tile(now, count, item, tiles, live, plans);
    }
}

#define SPREAD_PARAMETERS global const int16 *cells, global const uint *plans, global int16 *scents, global uint *live, global Tally *tallies

// All of one colony's scents that are due, on SPREAD_BLOCKS blocks of one tile.
INLINE void spread_on(global const Tick *now, uint count, uint first, SPREAD_PARAMETERS) {
    uint tile = first / TILE_BLOCKS, plan = plans[tile], colony = tile / tiles_of(now), found = 0;
    global const int16 *ground = cells - colony * (now->cells / BLOCK_CELLS);
    bool walls_soon = plans[min(tile + 2, count / TILE_BLOCKS - 1)] & (HAS_WALLS | IS_MIXED);
#pragma unroll
    for (int channel = 0; channel < CHANNELS; channel++) {
        if (PLANE_OF[channel] < 0 || !(plan >> 8 >> 2 * PLANE_OF[channel] & 3)) continue;
        uint side = side_of(now, PLANE_OF[channel]);
        global const int16 *before = scents + first_of_side(now, side ^ 1) / BLOCK_CELLS;
        global int16 *after = scents + first_of_side(now, side) / BLOCK_CELLS;
        bool on_ground = WITH_GROUND && channel != ALARM;
        float share = now->spread[channel].value;
        float8 kept = 1.0f / (1.0f + now->decay[channel].value * (on_ground ? vload8(0, &now->hastening->value) : 1.0f));
        float16 even = on_ground ? shuffle(kept, (uint8)plan).s0 : kept.s0;
        int16 some = 0, alarmed = 0;
        for (int block = first; block < first + SPREAD_BLOCKS; block++) {
            FETCH(before + block + 2 * TILE_BLOCKS), FETCH(before + block_north(now, block) + 2 * TILE_BLOCKS), FETCH(after + block + 2 * TILE_BLOCKS);
            if (walls_soon) FETCH(ground + block + 2 * TILE_BLOCKS), FETCH(ground + block_north(now, block) + 2 * TILE_BLOCKS);
            Around scent = around(now, before, block);
            float16 own = amounts(scent.own, channel), west = amounts(scent.west, channel) - own, east = amounts(scent.east, channel) - own;
            float16 south = amounts(scent.south, channel) - own, north = amounts(scent.north, channel) - own, keeping = even;
            if (plan & (HAS_WALLS | IS_MIXED)) {
                Around cell = around(now, ground, block);
                west *= is_open(cell.west), east *= is_open(cell.east), south *= is_open(cell.south), north *= is_open(cell.north);
                if (on_ground && plan & IS_MIXED) keeping = shuffle(kept, as_uint16(cell.own) >> GROUND_SHIFT);
                keeping *= is_open(cell.own);
            }
            int16 result = min(convert_int16((own + share * ((west + east) + (south + north))) * keeping), (int)SATURATED);
            if (channel == ALARM || channel == BRIEF) result = result < TRACE ? 0 : result;
            after[block] = result, some |= result;
            if (channel == ALARM) alarmed -= result > (int)(ALARMING * SCENT_UNIT);
        }
        if (any_lane(some)) found |= 1 << side;
        int8 halves = alarmed.lo + alarmed.hi;
        int4 sums = halves.lo + halves.hi;
        if (channel == ALARM && any(sums > 0)) atomic_add(&tallies[(now->tick + 1) * now->colonies + colony].threat, sums.x + sums.y + sums.z + sums.w);
    }
    if (SPREAD_BLOCKS == TILE_BLOCKS) live[tile] |= found;
    else if (found) atomic_or(live + tile, found);
}

// One work-item spreads and decays the scents on its share of the tiles.
BRANCHY kernel void spread(uint count, ROTA_PARAMETERS, NOW_PARAMETERS, global const uint *borders, SPREAD_PARAMETERS) {
    NOW;
    Share share = share_of_tiles(count, ROTA_ARGUMENTS, borders, 1);
    for (uint first = share.first * SPREAD_BLOCKS; first < share.end * SPREAD_BLOCKS; first += SPREAD_BLOCKS)
        if (plans[first / TILE_BLOCKS]) spread_on(now, count, first, cells, plans, scents, live, tallies);
}

// For each cell of a block, the number from 1 of the colony that has marked it most, or 0, and how strongly. `colonies` has a bit for each to try.
INLINE int16 strongest(global const Tick *now, global const int16 *scents, uint block, uint colonies, float16 *marks) {
    int16 owners = 0;
    *marks = MARKED * SCENT_UNIT;
    for (int colony = 0; colony < now->colonies; colony++) {
        if (!(colonies >> colony & 1)) continue;
        global const int16 *own = scents + colony * (now->cells / BLOCK_CELLS) + block;
        float16 sum = convert_float16(own[first_of_plane(now, PLANE_HOME) / BLOCK_CELLS]) + convert_float16(own[first_of_plane(now, PLANE_FOOD) / BLOCK_CELLS]);
        owners = sum > *marks ? colony + 1 : owners, *marks = sum > *marks ? sum : *marks;
    }
    return owners;
}

// One work-item writes the owners of its own block's cells. Marks fade far below MARKED before a tile goes empty.
BRANCHY kernel void find_owners(uint count, NOW_PARAMETERS, global const int16 *scents, global const uint *live, global int16 *cells) {
    uint block = get_global_id(0), colonies = 0;
    if (block >= count) return;
    NOW;
    for (uint colony = 0; colony < now->colonies; colony++) colonies |= ((live[colony * tiles_of(now) + block / TILE_BLOCKS] & ALL_SIDES) != 0) << colony;
    if (!colonies) return;
    float16 marks;
    int16 old = cells[block];
    cells[block] = (old & (int)IS_NEST) != 0 ? old : (old & (int)~OWNER_BITS) | strongest(now, scents, block, colonies, &marks) << OWNER_SHIFT;
}

// One work-item writes the pixels of its own block's cells in each of three bands. The image's rows go from the top down.
BRANCHY kernel void show_scents(uint count, NOW_PARAMETERS, global const int16 *scents, global const int *numbers, global half *pixels) {
    uint block = get_global_id(0);
    if (block >= count) return;
    NOW;
    float values[9][BLOCK_CELLS];
    float16 marks;
    for (uint channel = 0; channel < CHANNELS; channel++) {
        float16 sum = 0.0f;
        for (uint colony = 0; PLANE_OF[channel] >= 0 && colony < now->colonies; colony++)
            sum += convert_float16(max(scents[first_of_plane(now, PLANE_OF[channel]) / BLOCK_CELLS + colony * count + block], 0)) / SCENT_UNIT;
        vstore16(sum, 0, values[channel]);
    }
    vstore16(convert_float16(strongest(now, scents, block, ~0u, &marks)), 0, values[6]);
    vstore16(marks / SCENT_UNIT - MARKED, 0, values[7]), vstore16(0.0f, 0, values[8]);
    int2 corner = corner_of(now, block / TILE_BLOCKS) + (int2)(block % TILE_BLOCKS / 2, block % 2) * 4;
    for (int cell = 0; cell < BLOCK_CELLS; cell++) {
        uint pixel = now->cells - (corner.y + cell / 4 + 1) * now->width + corner.x + cell % 4;
        if (values[6][cell] > 0.0f) values[6][cell] = numbers[(int)values[6][cell] - 1];
        // What is too faint to see is dropped, which halves the file.
        for (int i = 0; i < 9; i++)
            vstore_half_rte(values[i][cell] < 0.01f ? 0.0f : fmin(values[i][cell], 6e4f), ((size_t)(2 - i / 3) * now->cells + pixel) * 3 + i % 3, pixels);
    }
}
