// A work-item's share of the slots or of the ground. On a CPU it is a chunk, and chunks of one number hold about the same
// ants and the tiles under them. On a graphics card it is the least that it can be.

typedef struct {
    uint first, end;
} Share;

INLINE uint chunk_slots(global const Tick *now) { return (now->slots + CHUNKS * RUN - 1) / (CHUNKS * RUN) * RUN; }

INLINE Share share_of_slots(global const Tick *now, ROTA_PARAMETERS, uint least) {
    uint each = ON_CPU ? chunk_slots(now) : least, first = min((ON_CPU ? take_chunk(ROTA_ARGUMENTS) : (uint)get_global_id(0)) * each, now->slots);
    return (Share){first, min(first + each, now->slots)};
}

// Of all colonies' tiles, in so many parts each. `borders` has each chunk's first tile, and then the number of them all.
INLINE Share share_of_tiles(uint count, ROTA_PARAMETERS, global const uint *borders, uint parts) {
    if (!ON_CPU) return (Share){get_global_id(0), min((uint)get_global_id(0) + 1, count)};
    uint chunk = take_chunk(ROTA_ARGUMENTS);
    return (Share){borders[chunk] * parts, borders[chunk + 1] * parts};
}
