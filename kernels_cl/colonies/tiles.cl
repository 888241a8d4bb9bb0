// How cells and scents lie in memory. A tile's cells are together, in strips four cells wide. Half of a strip is a block of
// four by four, which is one cache line, so that an ant finds most of what is round it in one read. Heights alone are in rows.

#define TILE_CELLS (TILE_WIDTH * TILE_HEIGHT)
#define TILE_BLOCKS (TILE_CELLS / BLOCK_CELLS)

// A CPU waits for each scattered read unless it is told of it beforehand. OpenCL's own `prefetch` does nothing on Intel's runtime.
#if ON_CPU
#define FETCH_FOR(writing, address) __builtin_prefetch((const void *)(size_t)(address), writing)
#else
#define FETCH_FOR(writing, address) (void)0
#endif
#define FETCH(address) FETCH_FOR(0, address)
#define FETCH_TO_WRITE(address) FETCH_FOR(1, address)

INLINE uint tiles_of(global const Tick *now) { return now->cells / TILE_CELLS; }

INLINE Whole cell_of(global const Tick *now, Whole x, Whole y) { return (y & -TILE_HEIGHT) * (int)now->width + (x & -4) * TILE_HEIGHT + (y & (TILE_HEIGHT - 1)) * 4 + (x & 3); }

INLINE Whole cell_at(global const Tick *now, Flat point) { return cell_of(now, whole(point.x), whole(point.y)); }

INLINE Whole in_rows(global const Tick *now, Flat point) { return whole(point.y) * (int)now->width + whole(point.x); }

INLINE int2 corner_of(global const Tick *now, uint tile) {
    uint across = now->width / TILE_WIDTH;
    return (int2)(tile % across * TILE_WIDTH, tile / across * TILE_HEIGHT);
}

INLINE int block_south(global const Tick *now, int block) { return block & 1 ? block - 1 : block + 1 - now->width / 2; }

INLINE int block_north(global const Tick *now, int block) { return block & 1 ? block - 1 + now->width / 2 : block + 1; }

// For each cell of a block, the word of the cell on one side of it. `next` is the block on that side.
INLINE int16 to_west(int16 own, int16 next) { return (int16)(next.s3, own.s012, next.s7, own.s456, next.sb, own.s89a, next.sf, own.scde); }

INLINE int16 to_east(int16 own, int16 next) { return (int16)(own.s123, next.s0, own.s567, next.s4, own.s9ab, next.s8, own.sdef, next.sc); }

INLINE int16 to_south(int16 own, int16 next) { return (int16)(next.scdef, own.lo, own.s89ab); }

INLINE int16 to_north(int16 own, int16 next) { return (int16)(own.s4567, own.hi, next.s0123); }

typedef struct {
    int16 own, west, east, south, north;
} Around;

INLINE Around around(global const Tick *now, global const int16 *blocks, int block) {
    int16 own = blocks[block];
    return (Around){
        own, to_west(own, blocks[block - 2]), to_east(own, blocks[block + 2]), to_south(own, blocks[block_south(now, block)]), to_north(own, blocks[block_north(now, block)]),
    };
}
