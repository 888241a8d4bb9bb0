// Putting the ants in the order of their colonies and tiles, so that slots next to each other read the same ground. Within
// a region, those that do the same sort of thing are together, and so take the same branches.

// One work-item writes its own slot's key.
kernel void key_ants(uint count, NOW_PARAMETERS, global const uint *stances, global const uint *minds, global const uint *traits, global uint *keys, global uint *slots) {
    size_t slot = get_global_id(0);
    if (slot >= count) return;
    NOW;
    STRIDE_OF(now);
    Mind mind = LOAD_Mind(minds, slot);
    bool seeking = (mind.doing == SEARCHING) & (AT(traits, Traits, role, slot) >= FIRST_FORAGERS), laden = (mind.doing == CARRYING) | (mind.doing == FEEDING) | (mind.doing == LOADED);
    uint sort = seeking ? 0 : laden ? 1 : mind.doing <= DEFENDING ? 2 : 3;
    uint tile = cell_at(now, (Flat){AT(stances, Stance, x, slot), AT(stances, Stance, y, slot)}) / TILE_CELLS, regions = (tiles_of(now) + REGION - 1) / REGION;
    keys[slot] = ((mind.colony * regions + tile / REGION) * SORTS + sort) * REGION + tile % REGION;
    slots[slot] = slot;
}

// One work-item finds where its own chunk of the tiles starts: with the region of the first ant in that chunk of the slots.
BRANCHY kernel void find_borders(uint count, NOW_PARAMETERS, global const uint *keys, global uint *borders) {
    uint chunk = get_global_id(0);
    if (chunk >= count) return;
    NOW;
    uint slot = chunk * chunk_slots(now), regions = (tiles_of(now) + REGION - 1) / REGION;
    uint region = !chunk ? 0 : slot < now->slots ? keys[slot] / (SORTS * REGION) : now->colonies * regions;
    borders[chunk] = region / regions * tiles_of(now) + region % regions * REGION;
}

// One work-item fills its own slot of each column, and notes where that ant has gone.
BRANCHY kernel void move_columns(uint count, uint stride, uint columns, global const uint *slots, global const uint *from, global uint *to, global uint *moved_to) {
    size_t slot = get_global_id(0);
    if (slot >= count) return;
    for (size_t column = 0; column < columns; column++) to[column * stride + slot] = from[column * stride + slots[slot]];
    moved_to[slots[slot]] = slot;
}

// One work-item renames the partners in its own slot.
BRANCHY kernel void rename_partners(uint count, uint stride, global const uint *moved_to, global uint *traits, global uint *signs) {
    size_t slot = get_global_id(0);
    if (slot >= count) return;
    uint partner = AT(traits, Traits, partner, slot), shown = signs[slot] >> PARTNER_SHIFT;
    if (partner < count) AT(traits, Traits, partner, slot) = moved_to[partner];
    if (shown < count) signs[slot] = moved_to[shown] << PARTNER_SHIFT | signs[slot] % (1 << PARTNER_SHIFT);
}
