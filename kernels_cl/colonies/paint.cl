// Putting the places on the cells.

#define HEADROOM 0.7f  // An ant passes under what is higher than this.
#define SMALLEST_PILE 1.5f

// `share` shrinks it toward its middle.
bool covers(global const Place *place, global const float2 *spans, float2 point, float height, float share) {
    float2 middle = (float2)(place->x, place->y);
    bool anywhere = place->draped || place->role == ROLE_PATCH || place->role == ROLE_NEST;
    float3 own = posed(place->to_footprint, (float3)(middle + (point - middle) / share, anywhere ? place->z : height));
    if (!(own.x >= 0.0f && own.y >= 0.0f && own.x < place->columns && own.y < place->rows)) return false;
    float2 span = spans[place->first_span + (int)own.y * place->columns + (int)own.x];
    float reach = place->role == ROLE_OBSTACLE ? HEADROOM : 3.0f * HEADROOM;
    return span.x <= span.y && (anywhere || (span.x <= own.z + reach && span.y >= own.z - HEADROOM));
}

// The share of its first width that a pile has, in steps of a quarter of a cell.
float pile_share(global const Place *pile, uint left) {
    float radius = fmax(0.5f * fmin(pile->east - pile->west, pile->north - pile->south) - 2.0f, SMALLEST_PILE);
    return left ? clamp(ceil(exact_cbrt((float)left / pile->crumbs) * 4.0f * radius) * 0.25f, SMALLEST_PILE, radius) / radius : 0.0f;
}

bool is_on(global const Place *place, int2 corner) {
    return place->present && place->west < corner.x + TILE_WIDTH && place->east > corner.x && place->south < corner.y + TILE_HEIGHT && place->north > corner.y;
}

// One work-item paints its own tile. If nothing but food can have changed `since` so many ticks ago, it does so only where a pile is smaller.
BRANCHY kernel void paint(uint count, NOW_PARAMETERS, global const uint *list, uint since, global const float *heights, global const float2 *spans,
                          global const uint *left, global const uint *history, global uint *cells, global uint *tiles) {
    if (get_global_id(0) >= count) return;
    NOW;
    uint tile = list[get_global_id(0)], first = tile * TILE_CELLS;
    int2 corner = corner_of(now, tile);
    bool changed = since == 0 || now->tick <= since;
    for (uint number = 0; !changed && number < now->places; number++) {
        global const Place *place = places_of(now) + number;
        changed = place->role == ROLE_FOOD && is_on(place, corner) &&
                  pile_share(place, left[number]) != pile_share(place, history[(now->tick - since - 1) * now->places + number]);
    }
    if (!changed) return;
    for (int i = 0; i < TILE_CELLS; i++) {
        int x = corner.x + i % TILE_WIDTH, y = corner.y + i / TILE_WIDTH;
        uint index = cell_of(now, x, y), old = cells[index];
        bool had_food = old >> PLACE_SHIFT && !(old & (IS_NEST | IS_THREAT));
        cells[index] = heights[y * now->width + x] < 0.0f ? IS_VOID | IS_OBSTACLE : (old & OWNER_BITS) | (had_food ? old >> PLACE_SHIFT << PLACE_SHIFT : 0);
    }
    for (uint number = 0; number < now->places; number++) {
        global const Place *place = places_of(now) + number;
        float2 low = fmax((float2)(place->west, place->south), convert_float2(corner));
        float2 high = fmin((float2)(place->east, place->north), convert_float2(corner + (int2)(TILE_WIDTH, TILE_HEIGHT)));
        if (!is_on(place, corner) || (place->role == ROLE_FOOD && !left[number])) continue;
        float share = place->role == ROLE_FOOD ? pile_share(place, left[number]) : 1.0f;
        uint named = (number + 1) << PLACE_SHIFT;
        for (int y = low.y; y < high.y; y++) {
            for (int x = low.x; x < high.x; x++) {
                uint index = cell_of(now, x, y), cell = cells[index], lasting = cell & (GROUND_BITS | OWNER_BITS);
                if (cell & IS_VOID || !covers(place, spans, (float2)(x, y) + 0.5f, heights[y * now->width + x], share)) continue;
                if (place->role == ROLE_PATCH) cell = (cell & ~GROUND_BITS) | place->ground << GROUND_SHIFT;
                if (place->role == ROLE_NEST) cell = (cell & GROUND_BITS) | IS_NEST | (place->colony + 1) << OWNER_SHIFT | named;
                if (place->role == ROLE_FOOD && !(cell & IS_NEST)) cell = lasting | IS_FOOD | place->quality << QUALITY_SHIFT | named;
                if (place->role == ROLE_THREAT) cell = lasting | IS_THREAT | place->quality << QUALITY_SHIFT | named;
                if (place->role == ROLE_OBSTACLE) cell = lasting | IS_OBSTACLE;
                cells[index] = cell;
            }
        }
    }
    uint some = 0, all = ~0u;
    for (int i = 0; i < TILE_CELLS; i++) some |= cells[first + i], all &= cells[first + i];
    tiles[tile] = (all & GROUND_BITS) >> GROUND_SHIFT | (some & IS_OBSTACLE ? HAS_WALLS : 0) | ((some ^ all) & GROUND_BITS ? IS_MIXED : 0) |
                  (some & IS_NEST ? HAS_NEST : 0);
}

int16 along_rows(global const int16 *blocks, int block) { return blocks[block] | to_west(blocks[block], blocks[block - 2]) | to_east(blocks[block], blocks[block + 2]); }

// One work-item flags the cells of its own tile that touch an obstacle. Of others' cells it reads only a bit that stays.
BRANCHY kernel void find_walls(uint count, NOW_PARAMETERS, global const uint *list, global int16 *cells, global uint *tiles) {
    if (get_global_id(0) >= count) return;
    NOW;
    uint tile = list[get_global_id(0)], across = now->width / TILE_WIDTH;
    int16 some = 0;
    for (int block = tile * TILE_BLOCKS; block < (tile + 1) * TILE_BLOCKS; block++) {
        int16 near = IS_OBSTACLE;
        if (tile > across && tile < tiles_of(now) - across - 1) {
            near = along_rows(cells, block);
            near |= to_south(near, along_rows(cells, block_south(now, block))) | to_north(near, along_rows(cells, block_north(now, block)));
        }
        some |= cells[block] |= (near & (int)IS_OBSTACLE) * (int)(BY_WALL / IS_OBSTACLE);
    }
    if (!any((some & (int)~(GROUND_BITS | OWNER_BITS)) != 0)) tiles[tile] |= IS_BARE;
}

// One work-item counts its own place's cells: those on the ground, those of them that are free of obstacles, and those of these that are no other colony's nest.
BRANCHY kernel void survey(uint count, NOW_PARAMETERS, global const float *heights, global const float2 *spans, global const uint *cells, global uint4 *counts) {
    uint number = get_global_id(0);
    if (number >= count) return;
    NOW;
    global const Place *place = places_of(now) + number;
    if (place->role != ROLE_NEST && place->role != ROLE_FOOD) return;
    float2 size = (float2)(now->width, now->cells / now->width);
    float2 low = clamp((float2)(place->west, place->south), 0.0f, size), high = fmin((float2)(place->east, place->north), size);
    uint4 found = 0;
    for (int y = low.y; y < high.y; y++) {
        for (int x = low.x; x < high.x; x++) {
            float height = heights[y * now->width + x];
            if (height < 0.0f || !covers(place, spans, (float2)(x, y) + 0.5f, height, 1.0f)) continue;
            uint cell = cells[cell_of(now, x, y)], open = !(cell & IS_OBSTACLE);
            found += (uint4)(1, open, open && !(cell & IS_NEST && owner_of(cell) != place->colony + 1), 0);
        }
    }
    counts[number] = found;
}
