// Meshing the bricks, a row of SIDE voxels along X to a work-item. A voxel owns the three edges and
// the cube that start at it. A brick's lists hold for all of those, so any that the surface crosses has its brick.

#define OFF_CORNER 0.01f  // A vertex keeps this share of its edge from either end, so that no triangle has no area.
#define ROW_PARAMETERS global const int *neighbours, global const uint *signs, global const uchar *cubes, global uint *edges, global uint *first_vertices, global uint *first_triangles

// One work-item finds its own brick's neighbours toward +X, +Y and +Z.
BRANCHY kernel void find_neighbours(uint count, INDEX_PARAMETERS, global int *neighbours) {
    uint own = get_global_id(0);
    for (int corner = 0; own < count && corner < 8; corner++)
        neighbours[8 * own + corner] = find_brick(mask, index, bricks, vload3(0, &bricks[own].x) + (int3)(corner & 1, corner >> 1 & 1, corner >> 2));
}

// A block is an eighth of a brick. One work-item writes its own block's middle.
kernel void place_blocks(uint count, float voxel, global const Brick *bricks, global Vec *middles) {
    uint own = get_global_id(0);
    if (own >= count) return;
    Spot at = voxel_at(bricks + own / 8, 0, convert_float3((uint3)(own, own >> 1, own >> 2) & 1) * (SIDE / 2) + (SIDE / 4 - 0.5f), voxel);
    middles[own] = (Vec){at.x, at.y, at.z};
}

// One work-item writes its own row's word. Its first ten bits have one for each voxel that is inside and in none of the
// `left_out` zones. The next ten have one for each that is buried, and the next for each that is in the open.
BRANCHY kernel void find_signs(uint count, global const short8 *values, global const Brick *bricks, global const uchar2 *zones, uint left_out, global uint *signs) {
    uint row = get_global_id(0);
    if (row >= count) return;
    short8 inside = (values[row] < (short)0) & (short8)(1, 2, 4, 8, 16, 32, 64, 128);
    short4 halves = inside.lo | inside.hi;
    uchar2 zone = zones[row / ROWS * 4 + row % SIDE / (SIDE / 2) + row % ROWS / (ROWS / 2) * 2];
    uint buried = (zone.x == BURIED) * 0x0F | (zone.y == BURIED) * 0xF0;
    uint open = bricks[row / ROWS].counts[SUPPORT].value ? 0 : (zone.x == OPEN) * 0x0F | (zone.y == OPEN) * 0xF0;
    signs[row] = ((halves.x | halves.y | halves.z | halves.w) & ~(left_out & BURIED ? buried : 0) & ~(left_out & OPEN ? open : 0)) | buried << 10 | open << 20;
}

// The row that is a step on along each axis whose bit is in `corner`, or -1. A step along X is to the next brick.
INLINE int row_beside(uint count, global const int *neighbours, uint row, uint corner) {
    uint y = row % SIDE + (corner >> 1 & 1), z = row / SIDE % SIDE + (corner >> 2), brick = neighbours[row / ROWS * 8 + (corner & 1) + y / SIDE * 2 + z / SIDE * 4];
    return brick >= count / ROWS ? -1 : brick * ROWS + z % SIDE * SIDE + y % SIDE;
}

// Of the four rows along a row of cubes, each with one voxel more.
INLINE uint4 signs_round(uint count, global const int *neighbours, global const uint *signs, uint row) {
    uint bits[4] = {0};
#pragma unroll
    for (uint corner = 0; corner < 8; corner++) {
        int other = row_beside(count, neighbours, row, corner);
        if (other >= 0) bits[corner / 2] |= corner & 1 ? (signs[other] & 0x100401) << SIDE : signs[other];
    }
    return vload4(0, bits);
}

// A bit for each of the row's cubes that the surface crosses.
INLINE uint crossed(uint4 bits) {
    uint some = bits.x | bits.y | bits.z | bits.w, every = bits.x & bits.y & bits.z & bits.w;
    return (some | some >> 1) & ~(every & every >> 1) & 255;
}

INLINE uint lowest_bit(uint bits) { return 31 - clz(bits & -bits); }

INLINE global const uchar *cube_at(global const uchar *cubes, uint4 bits, uint x) {
    bits = bits >> x & 3;
    return cubes + 16 * (bits.x | bits.y << 2 | bits.z << 4 | bits.w << 6);
}

// One work-item notes which of its own row's edges are crossed, a byte for each axis, and counts what it will write.
BRANCHY kernel void count_row(uint count, ROW_PARAMETERS) {
    uint row = get_global_id(0), triangles = 0;
    if (row >= count) return;
    uint4 bits = signs_round(count, neighbours, signs, row);
    edges[row] = ((bits.x ^ bits.x >> 1) & 255) | ((bits.x ^ bits.y) & 255) << 8 | ((bits.x ^ bits.z) & 255) << 16;
    for (uint left = crossed(bits); left; left &= left - 1) triangles += *cube_at(cubes, bits, lowest_bit(left));
    first_vertices[row] = popcount(edges[row]), first_triangles[row] = triangles;
}

// One work-item writes its own row's vertices and triangles, to ranges that the scans gave to no other.
BRANCHY kernel void mesh_row(uint count, ROW_PARAMETERS, float voxel, global const Brick *bricks, global const short *values, global Vec *vertices, global uint *triangles,
                             global uchar4 *marks) {
    uint row = get_global_id(0);
    if (row >= count) return;
    vertices += first_vertices[row], triangles += 3 * first_triangles[row], marks += first_triangles[row];
    for (uint left = edges[row]; left; left &= left - 1) {
        uint bit = lowest_bit(left), x = bit % 8, axis = bit / 8;
        int other = axis || x == SIDE - 1 ? row_beside(count, neighbours, row, 1 << axis) : row;
        float from = values[row * SIDE + x], to = values[other * SIDE + (axis ? x : (x + 1) % SIDE)];
        float share = (from < 0.0f) == (to < 0.0f) ? 0.5f : clamp(from / (from - to), OFF_CORNER, 1.0f - OFF_CORNER);
        Spot at = voxel_at(bricks + row / ROWS, row % ROWS * SIDE + x, (float3)(axis == 0, axis == 1, axis == 2) * share, voxel);
        *vertices++ = (Vec){at.x, at.y, at.z};
    }
    uint4 bits = signs_round(count, neighbours, signs, row);
    for (uint left = crossed(bits); left; left &= left - 1) {
        uint x = lowest_bit(left), some = (bits.x | bits.y | bits.z | bits.w) >> x;
        global const uchar *cube = cube_at(cubes, bits, x);
        for (uint i = 0; i < cube[0]; i++) (marks++)->x = (some >> 10 & 3 ? BURIED : 0) | (some >> 20 & 3 ? OPEN : 0);
        for (uint i = 1; i <= 3 * cube[0]; i++) {
            uint corner = cube[i] % 8, along = x + (corner & 1), owner = row_beside(count, neighbours, row, (corner & 6) | along / SIDE);
            *triangles++ = first_vertices[owner] + popcount(edges[owner] & ((1u << (cube[i] / 8 * 8 + along % SIDE)) - 1));
        }
    }
}

// One work-item writes its own vertex's traits: see Solid in settings.py.
BRANCHY kernel void describe(uint count, FIELD_PARAMETERS, global const Vec *vertices, global Vec *traits) {
    uint own = get_global_id(0);
    if (own >= count) return;
    Spot point = SPOT(vertices + own);
    int brick = brick_at(mask, index, bricks, voxel, get(vertices + own));
    Sample found = brick < 0 ? (Sample){.owner = -1} : sample(FIELD, bricks + brick, point);
    bool on_floor = false;
    for (uint i = 0; brick >= 0 && i < bricks[brick].counts[TREAD].value; i++) {
        Footing at;
        global const Segment *s = segments + lists[bricks[brick].first + bricks[brick].counts[CARVE].value + i];
        on_floor |= find_footing(s, point, OPEN_START, OPEN_END, &at) && fabs(at.above) < 0.2f * voxel;
    }
    traits[own] = (Vec){on_floor, found.owner < 0 ? 0.0f : 1.0f - BLEND(segments + found.owner, rough, on_chord(segments + found.owner, point)), found.slow};
}

// One work-item writes the rest of its own triangle's marks: see Solid in settings.py. Air's floors look down.
BRANCHY kernel void mark(uint count, uint is_air, global const Vec *vertices, global const Vec *traits, global const uint *triangles, global uchar4 *marks) {
    uint own = get_global_id(0);
    if (own >= count) return;
    uint3 at = vload3(own, triangles);
    float3 normal = outer(get(vertices + at.y) - get(vertices + at.x), get(vertices + at.z) - get(vertices + at.x)), size = fabs(normal);
    float3 sums = get(traits + at.x) + get(traits + at.y) + get(traits + at.z);
    bool on_floor = is_air && sums.x == 3.0f && -normal.z > sqrt(normal.x * normal.x + normal.y * normal.y);
    uchar axis = size.x > max(size.y, size.z) ? 0 : size.z > max(size.x, size.y) ? 2 : 1;
    marks[own] = (uchar4)(marks[own].x, (uchar)on_floor, (uchar)(sums.y * (UCHAR_MAX / 3) + 0.5f), axis);
}
