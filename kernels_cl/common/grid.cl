// Cells that follow each other along X have buckets that do. No two cells of a box that is at most GRID_WIDEST cells
// on a side share a bucket, so a search meets no slot twice.

uint grid_bucket(int x, int y, int z) { return ((uint)x + GRID_ROW * (uint)y + GRID_LAYER * (uint)z) % GRID_BUCKETS; }

int grid_cell(float coordinate, float per_cell) { return (int)floor(clamp(coordinate * per_cell, -0x1p29f, 0x1p29f)); }

// Goes through runs of the grid's order, from `first` up to `end`, that hold every slot within a radius of a point.
typedef struct {
    uint first, end;
    uint corner, width, rows, layers, row, layer, wrapped;
} Search;

Search begin_search(float3 point, float radius, float per_cell) {
    float reach = radius * 1.0001f;  // Beyond what rounding can add to a distance.
    int x = grid_cell(point.x - reach, per_cell), y = grid_cell(point.y - reach, per_cell), z = grid_cell(point.z - reach, per_cell);
    uint width = grid_cell(point.x + reach, per_cell) - x + 1, rows = grid_cell(point.y + reach, per_cell) - y + 1;
    uint layers = grid_cell(point.z + reach, per_cell) - z + 1;
    if (max(width, max(rows, layers)) > GRID_WIDEST) return (Search){.width = GRID_BUCKETS, .rows = 1, .layers = 1};
    return (Search){.corner = grid_bucket(x, y, z), .width = width, .rows = rows, .layers = layers};
}

bool next_run(Search *search, global const uint *starts) {
    uint from = 0, to = search->wrapped;
    if (!to) {
        if (search->layer == search->layers) return false;
        from = (search->corner + GRID_ROW * search->row + GRID_LAYER * search->layer) % GRID_BUCKETS;
        to = from + search->width;
        if (++search->row == search->rows) search->row = 0, search->layer++;
    }
    uint last = min(to, (uint)GRID_BUCKETS);
    search->wrapped = to - last;
    search->first = starts[from];
    search->end = starts[last];
    return true;
}
