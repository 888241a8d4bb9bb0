// Meshing the bricks, one to a work-item, in rows of SIDE voxels along X. A voxel owns the three edges and
// the cube that start at it. A brick's lists hold for all of those, so any that the surface crosses has its brick.

#define OFF_CORNER 0.01f  // A vertex keeps this share of its edge from either end, so that no triangle has no area.
#define EMPTY 0           // A brick's fullness: none of its voxels is inside,
#define MIXED 1
#define FULL 3  // or all are.

// Only the first `meshed` bricks count. `row_firsts` has each row's first vertex among its brick's.
#define ROW_PARAMETERS uint meshed, global const int *neighbours, global const uint *signs, global const uchar *cubes, global uint *edges, global uint *row_firsts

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

// One work-item writes a word for each row of its own brick. Its first ten bits have one for each voxel that is inside and in none of the
// `left_out` zones. The next ten have one for each that is buried, and the next for each that is in the open.
BRANCHY kernel void find_signs(CHOSEN_PARAMETERS, global const short8 *values, global const Brick *bricks, global const uchar2 *zones, uint left_out, global uint *signs,
                               global uchar *fullness) {
    OWN_BRICK;
    uint some = 0, every = 255;
    for (uint quarter = 0; quarter < 4; quarter++) {
        uchar2 zone = zones[4 * own + quarter];
        uint buried = (zone.x == BURIED) * 0x0F | (zone.y == BURIED) * 0xF0, open = bricks[own].counts[SUPPORT].value ? 0 : (zone.x == OPEN) * 0x0F | (zone.y == OPEN) * 0xF0;
        uint wanted = 255 & ~(left_out & BURIED ? buried : 0) & ~(left_out & OPEN ? open : 0);
        for (uint i = 0; i < ROWS / 4; i++) {
            uint row = own * ROWS + (quarter / 2 * SIDE + quarter % 2) * (SIDE / 2) + i / (SIDE / 2) * SIDE + i % (SIDE / 2), inside = 0;
            if (wanted) {
                short8 bits = (values[row] < (short)0) & (short8)(1, 2, 4, 8, 16, 32, 64, 128);
                short4 halves = bits.lo | bits.hi;
                inside = (halves.x | halves.y | halves.z | halves.w) & wanted;
            }
            signs[row] = inside | buried << 10 | open << 20, some |= inside, every &= inside;
        }
    }
    fullness[own] = !some ? EMPTY : every == 255 ? FULL : MIXED;
}

// A row by its place in a brick, which may be one past its end along Y and Z, or in the `next` brick along X. -1 if there is none.
INLINE int row_at(uint meshed, global const int *neighbours, uint next, uint y, uint z) {
    uint brick = neighbours[next + y / SIDE * 2 + z / SIDE * 4];
    return brick >= meshed ? -1 : brick * ROWS + z % SIDE * SIDE + y % SIDE;
}

// The signs of a brick's rows, with one voxel more along each axis.
INLINE void gather_signs(uint meshed, global const int *neighbours, global const uint *signs, uint (*rows)[SIDE + 1]) {
    for (uint z = 0; z <= SIDE; z++) {
        for (uint y = 0; y <= SIDE; y++) {
            int row = row_at(meshed, neighbours, 0, y, z), next = row_at(meshed, neighbours, 1, y, z);
            rows[z][y] = (row < 0 ? 0 : signs[row]) | (next < 0 ? 0 : (signs[next] & 0x100401) << SIDE);
        }
    }
}

// Of the four rows along a row of cubes.
#define SIGNS_ROUND(rows, row) (uint4)(rows[row / SIDE][row % SIDE], rows[row / SIDE][row % SIDE + 1], rows[row / SIDE + 1][row % SIDE], rows[row / SIDE + 1][row % SIDE + 1])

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

// One work-item notes which edges of its own brick's rows are crossed, a byte for each axis, and counts its vertices and triangles.
BRANCHY kernel void count_brick(CHOSEN_PARAMETERS, ROW_PARAMETERS, global const uchar *fullness, global uint2 *sizes) {
    OWN_BRICK;
    neighbours += 8 * own;
    uint some = EMPTY, every = FULL, rows[SIDE + 1][SIDE + 1];
    for (uint corner = 0; corner < 8; corner++) {
        uint other = (uint)neighbours[corner] < meshed ? fullness[neighbours[corner]] : EMPTY;
        some |= other, every &= other;
    }
    uint2 size = 0;
    if (some != EMPTY && every != FULL) {
        gather_signs(meshed, neighbours, signs, rows);
        for (uint row = 0; row < ROWS; row++) {
            uint4 bits = SIGNS_ROUND(rows, row);
            uint cut = ((bits.x ^ bits.x >> 1) & 255) | ((bits.x ^ bits.y) & 255) << 8 | ((bits.x ^ bits.z) & 255) << 16;
            edges[own * ROWS + row] = cut, row_firsts[own * ROWS + row] = size.x, size.x += popcount(cut);
            for (uint left = crossed(bits); left; left &= left - 1) size.y += *cube_at(cubes, bits, lowest_bit(left));
        }
    }
    sizes[own] = size;
}

// One work-item writes its own brick's vertices and triangles, to ranges that no other has.
BRANCHY kernel void mesh_brick(CHOSEN_PARAMETERS, global const uint2 *firsts, ROW_PARAMETERS, float voxel, global const Brick *bricks, global const short *values,
                               global Vec *vertices, global uint *triangles, global uchar4 *marks) {
    OWN_BRICK;
    neighbours += 8 * own, vertices += firsts[own].x, triangles += 3 * firsts[own].y, marks += firsts[own].y;
    uint rows[SIDE + 1][SIDE + 1];
    gather_signs(meshed, neighbours, signs, rows);
    for (uint row = 0; row < ROWS; row++) {
        uint4 bits = SIGNS_ROUND(rows, row);
        uint y = row % SIDE, z = row / SIDE;
        if (!crossed(bits)) continue;
        for (uint left = edges[own * ROWS + row]; left; left &= left - 1) {
            uint bit = lowest_bit(left), x = bit % 8, axis = bit / 8, along = x + (axis == 0);
            int other = row_at(meshed, neighbours, along / SIDE, y + (axis == 1), z + (axis == 2));
            float from = values[(own * ROWS + row) * SIDE + x], to = other < 0 ? from : values[other * SIDE + along % SIDE];
            float share = (from < 0.0f) == (to < 0.0f) ? 0.5f : clamp(from / (from - to), OFF_CORNER, 1.0f - OFF_CORNER);
            Spot at = voxel_at(bricks + own, row * SIDE + x, (float3)(axis == 0, axis == 1, axis == 2) * share, voxel);
            *vertices++ = (Vec){at.x, at.y, at.z};
        }
        for (uint left = crossed(bits); left; left &= left - 1) {
            uint x = lowest_bit(left), some = (bits.x | bits.y | bits.z | bits.w) >> x;
            global const uchar *cube = cube_at(cubes, bits, x);
            for (uint i = 0; i < cube[0]; i++) {
                (marks++)->x = (some >> 10 & 3 ? BURIED : 0) | (some >> 20 & 3 ? OPEN : 0);
#pragma unroll
                for (uint j = 1; j <= 3; j++) {
                    uint edge = cube[3 * i + j], along = x + (edge & 1), owner = row_at(meshed, neighbours, along / SIDE, y + (edge >> 1 & 1), z + (edge >> 2 & 1));
                    *triangles++ = firsts[owner / ROWS].x + row_firsts[owner] + popcount(edges[owner] & ((1u << (edge / 8 * 8 + along % SIDE)) - 1));
                }
            }
        }
    }
}

// One work-item copies its own brick's part of an old mesh. Its triangles' corners are its own vertices or its neighbours', which have moved along.
BRANCHY kernel void keep_brick(CHOSEN_PARAMETERS, global const uint2 *firsts, uint meshed, global const int *neighbours, global const int *twins, global const uint2 *old_firsts,
                               global const float *old_vertices, global const uint *old_triangles, global const float *old_traits, global const uint *old_marks,
                               global float *vertices, global uint *triangles, global float *traits, global uint *marks) {
    OWN_BRICK;
    uint2 from = old_firsts[twins[own]], to = firsts[own], size = firsts[own + 1] - to;
    for (uint i = 0; i < 3 * size.x; i++) vertices[3 * to.x + i] = old_vertices[3 * from.x + i], traits[3 * to.x + i] = old_traits[3 * from.x + i];
    for (uint i = 0; i < size.y; i++) marks[to.y + i] = old_marks[from.y + i];
    triangles += 3 * to.y, old_triangles += 3 * from.y;
    for (uint i = 0; i < 3 * size.y; i++) triangles[i] = old_triangles[i] + (to.x - from.x);
    for (uint corner = 1; corner < 8; corner++) {
        uint other = neighbours[8 * own + corner];
        if (other >= meshed) continue;
        uint first = old_firsts[twins[other]].x, shift = firsts[other].x - first;
        for (uint i = 0; shift != to.x - from.x && i < 3 * size.y; i++)
            if (old_triangles[i] - first < firsts[other + 1].x - firsts[other].x) triangles[i] = old_triangles[i] + shift;
    }
}

// One work-item writes the rest of its own brick's triangles' marks: see Solid in settings.py. Air's floors look down.
BRANCHY kernel void mark(CHOSEN_PARAMETERS, global const uint2 *firsts, uint is_air, global const Vec *vertices, global const Vec *traits, global const uint *triangles,
                         global uchar4 *marks) {
    OWN_BRICK;
    for (uint face = firsts[own].y; face < firsts[own + 1].y; face++) {
        uint3 at = vload3(face, triangles);
        float3 normal = outer(get(vertices + at.y) - get(vertices + at.x), get(vertices + at.z) - get(vertices + at.x)), size = fabs(normal);
        float3 sums = get(traits + at.x) + get(traits + at.y) + get(traits + at.z);
        bool on_floor = is_air && sums.x == 3.0f && -normal.z > sqrt(normal.x * normal.x + normal.y * normal.y);
        uchar axis = size.x > max(size.y, size.z) ? 0 : size.z > max(size.x, size.y) ? 2 : 1;
        marks[face] = (uchar4)(marks[face].x, (uchar)on_floor, (uchar)(sums.y * (UCHAR_MAX / 3) + 0.5f), axis);
    }
}
