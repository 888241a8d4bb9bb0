// Cells that touch, diagonally too, never share a bucket. So a search of a cell's neighbours meets no slot twice.

#define NO_BUCKET 0xFFFFFFFFu

uint grid_bucket(int x, int y, int z) { return ((uint)x + GRID_ROW * ((uint)y + 3 * (uint)z)) % GRID_BUCKETS; }
