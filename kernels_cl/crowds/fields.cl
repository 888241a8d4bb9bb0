// The distance to each goal over the ground, by sweeping the eikonal equation across one tile at a time. Ground near a
// wall counts for more, so that routes keep off corners, and so does a crossing.

#define SIDE (TILE + 2)
#define WALL_SHYNESS 0.3f  // Metres.
#define BARRED_COST 200.0f  // Of ground under a box. With no way round, people walk up to it and wait.
#define SETTLED 0.002f

// The square beside one, which may be in the next tile, or -1. Sides are west, east, south and north.
int beside(global const int *sides, int square, int side) {
    int stride = side < 2 ? 1 : TILE, place = square / stride % TILE, step = side & 1 ? stride : -stride;
    if (place != (side & 1 ? TILE - 1 : 0)) return square + step;
    int tile = sides[square / (TILE * TILE) * 4 + side];
    return tile < 0 ? -1 : tile * TILE * TILE + square % (TILE * TILE) - step * (TILE - 1);
}

// One work-item settles one tile for one goal. The tiles of a pass are one colour of a chessboard, so it reads only
// its own and those that nobody is writing. Where two wake the same neighbour, both write the same value.
BRANCHY kernel void spread(uint count, uint listed, uint tiles, global const int *list, global const int *sides, global const Square *squares,
                           global float *distances, global int *active, global int *changed) {
    uint index = get_global_id(0);
    if (index >= count) return;
    int tile = list[index % listed], first = tile * TILE * TILE;
    active += (size_t)(index / listed) * tiles;
    distances += (size_t)(index / listed) * tiles * TILE * TILE;
    if (!active[tile]) return;
    active[tile] = 0;

    float own[SIDE * SIDE], cost[TILE * TILE];
    for (int i = 0; i < TILE * TILE; i++) {
        Square square = squares[first + i];
        own[(i / TILE + 1) * SIDE + i % TILE + 1] = distances[first + i];
        cost[i] = square.clearance < THIN ? 0.0f : CELL * (1.0f + 3.0f * fmax(WALL_SHYNESS - square.clearance, 0.0f) + (square.crossing >= 0));
        if (square.crossing == BARRED) cost[i] *= BARRED_COST;
    }
    for (int i = 0; i < TILE; i++) {
        int rim[4] = {i * TILE, i * TILE + TILE - 1, i, (TILE - 1) * TILE + i};
        int border[4] = {(i + 1) * SIDE, (i + 1) * SIDE + SIDE - 1, i + 1, (SIDE - 1) * SIDE + i + 1};
        for (int side = 0; side < 4; side++) {
            int other = beside(sides, first + rim[side], side);
            own[border[side]] = other < 0 ? FAR : distances[other];
        }
    }
    int woken = 0;
    for (int sweep = 0, quiet = 0; !quiet; sweep++) {
        quiet = 1;
        for (int i = 0; i < TILE * TILE; i++) {
            int x = sweep & 1 ? TILE - 1 - i % TILE : i % TILE, y = sweep & 2 ? TILE - 1 - i / TILE : i / TILE, at = (y + 1) * SIDE + x + 1;
            float step = cost[y * TILE + x];
            if (step == 0.0f) continue;
            float a = fmin(own[at - 1], own[at + 1]), b = fmin(own[at - SIDE], own[at + SIDE]), apart = fabs(a - b);
            if (fmin(a, b) >= own[at]) continue;
            float distance = apart >= step ? fmin(a, b) + step : 0.5f * (a + b + sqrt(2.0f * step * step - apart * apart));
            if (distance > own[at] - SETTLED || distance >= own[at]) continue;
            distances[first + y * TILE + x] = own[at] = distance;
            woken |= (x == 0) | (x == TILE - 1) << 1 | (y == 0) << 2 | (y == TILE - 1) << 3;
            quiet = 0;
        }
    }
    for (int side = 0; side < 4; side++) {
        if (woken >> side & 1 && sides[tile * 4 + side] >= 0) active[sides[tile * 4 + side]] = *changed = 1;
    }
}

// One work-item lowers its own square's distance for one goal to the least of its twins'. That least is the same
// whichever of them have been lowered already.
BRANCHY kernel void link_twins(uint count, uint squares, global const int *sides, global const Twin *twins, global float *distances, global int *active,
                               global int *changed) {
    uint index = get_global_id(0);
    if (index >= count) return;
    int own = index % squares, tile = own / (TILE * TILE);
    distances += (size_t)(index / squares) * squares, active += (size_t)(index / squares) * (squares / (TILE * TILE));
    float least = distances[own];
    for (int twin = twins[own].next; twin != own; twin = twins[twin].next) least = fmin(least, distances[twin]);
    if (least > distances[own] - SETTLED || least >= distances[own]) return;
    distances[own] = least;
    active[tile] = *changed = 1;
    for (int side = 0; side < 4; side++) {
        if (sides[tile * 4 + side] >= 0) active[sides[tile * 4 + side]] = 1;
    }
}

// One work-item writes its own square's way for one goal: the distance in eighths of a metre in the high half, and the
// direction downhill as two signed bytes in the low. A square in a wall points to the ground beside it.
BRANCHY kernel void point_the_way(uint count, uint squares, global const int *sides, global const float *distances, uint first_field,
                                  global uint *ways) {
    uint index = get_global_id(0);
    if (index >= count) return;
    distances += (size_t)(index / squares) * squares;
    float near[4], own = distances[index % squares];
    for (int side = 0; side < 4; side++) {
        int other = beside(sides, index % squares, side);
        near[side] = other < 0 ? FAR : distances[other];
    }
    float least = fmin(fmin(near[0], near[1]), fmin(near[2], near[3]));
    own = own < FAR ? own : least + CELL;
    float2 down = fmax(own - (float2)(fmin(near[0], near[1]), fmin(near[2], near[3])), 0.0f);
    down *= (float2)(near[0] < near[1] ? -127.0f : 127.0f, near[2] < near[3] ? -127.0f : 127.0f) / fmax(sqrt(down.x * down.x + down.y * down.y), 1e-6f);
    uint eighths = least < FAR ? (uint)fmin(own * 8.0f, UNREACHABLE - 1.0f) : UNREACHABLE;
    ways[(size_t)first_field * squares + index] = eighths << 16 | ((int)rint(down.y) & 255) << 8 | ((int)rint(down.x) & 255);
}
