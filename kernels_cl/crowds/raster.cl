// From a point to a line segment, squared.
float gap_squared(float2 point, float2 a, float2 b) {
    float2 along = b - a, to = point - a;
    float share = clamp((to.x * along.x + to.y * along.y) / fmax(along.x * along.x + along.y * along.y, 1e-12f), 0.0f, 1.0f);
    to -= along * share;
    return to.x * to.x + to.y * to.y;
}

// One work-item finds its own square's distance from the nearest wall, which is negative outside the ground, and its
// height from the first floor that holds it or else the nearest. The square comes with the sign of that distance.
BRANCHY kernel void measure(uint count, global const float2 *corners, global const int *first_walls, global const Wall *walls,
                            global const int *first_floors, global const Floor *floors, global Square *squares) {
    uint index = get_global_id(0);
    if (index >= count) return;
    uint tile = index / (TILE * TILE);
    float2 point = corners[tile] + ((float2)(index % TILE, index / TILE % TILE) + 0.5f) * CELL;
    float nearest = SIGHT * SIGHT;
    for (int i = first_walls[tile]; i < first_walls[tile + 1]; i++) {
        nearest = fmin(nearest, gap_squared(point, (float2)(walls[i].ax, walls[i].ay), (float2)(walls[i].bx, walls[i].by)));
    }
    squares[index].clearance *= sqrt(nearest);
    if (squares[index].clearance < -2.0f * CELL) return;
    nearest = INFINITY;
    for (int i = first_floors[tile]; i < first_floors[tile + 1] && nearest > 0.0f; i++) {
        Floor f = floors[i];
        float2 a = (float2)(f.x0, f.y0) - point, b = (float2)(f.x1, f.y1) - point, c = (float2)(f.x2, f.y2) - point;
        float3 shares = (float3)(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
        shares /= shares.x + shares.y + shares.z;
        float gap = shares.x >= 0.0f && shares.y >= 0.0f && shares.z >= 0.0f
                        ? 0.0f : fmin(gap_squared(0.0f, a, b), fmin(gap_squared(0.0f, b, c), gap_squared(0.0f, c, a)));
        if (gap >= nearest) continue;
        nearest = gap;
        float z = f.z0 + shares.y * (f.z1 - f.z0) + shares.z * (f.z2 - f.z0);
        squares[index].z = fmin(fmax(z, fmin(f.z0, fmin(f.z1, f.z2))), fmax(f.z0, fmax(f.z1, f.z2)));
    }
}
