// Questions about the user's rock. Each work-item answers for its own point.

#define TREE_PARAMETERS uint leaves, global const Box *boxes, global const Triangle *triangles
#define TREE leaves, boxes, triangles

float to_edge(float3 offset, float3 edge) {
    offset -= edge * clamp(inner(offset, edge) / fmax(inner(edge, edge), 1e-20f), 0.0f, 1.0f);
    return inner(offset, offset);
}

// Squared.
float to_triangle(float3 point, global const Vec *corners) {
    float3 a = get(corners), b = get(corners + 1), c = get(corners + 2), normal = unit(outer(b - a, c - a));
    if (inner(outer(b - a, point - a), normal) > 0.0f && inner(outer(c - b, point - b), normal) > 0.0f && inner(outer(a - c, point - c), normal) > 0.0f)
        return inner(point - a, normal) * inner(point - a, normal);
    return fmin(to_edge(point - a, b - a), fmin(to_edge(point - b, c - b), to_edge(point - c, a - c)));
}

// Twice the area that an edge spans as seen from the origin. On the edge it is a tiny amount, whose sign is the
// opposite for the triangle on the edge's other side, so that exactly one of them has the point.
float spanned(float3 a, float3 b) {
    float area = a.x * b.y - a.y * b.x;
    return area != 0.0f ? area : (a.y != b.y ? a.y < b.y : a.x > b.x) ? 1e-30f : -1e-30f;
}

// Along the upright line through a point: the faces above it that look up less those that look down, and the height
// of the nearest below it.
float2 plumb(TREE_PARAMETERS, float3 point) {
    float2 found = (float2)(0.0f, -INFINITY);
    uint box = 1;
    do {
        bool entered = all(fabs(point - get(&boxes[box].middle)).xy <= get(&boxes[box].reach).xy);
        for (uint i = 0; entered && box >= leaves && i < LEAF; i++) {
            global const Triangle *own = triangles + (box - leaves) * LEAF + i;
            float3 a = get(own->corners) - point, b = get(own->corners + 1) - point, c = get(own->corners + 2) - point;
            float3 shares = (float3)(spanned(b, c), spanned(c, a), spanned(a, b));
            if (!(all(shares > 0.0f) || all(shares < 0.0f)) || own->repeated) continue;
            float height = (a.z * shares.x + b.z * shares.y + c.z * shares.z) / (shares.x + shares.y + shares.z);
            if (height > 0.0f) found.x += sign(shares.x);
            else found.y = fmax(found.y, point.z + height);
        }
        box = entered && box < leaves ? 2 * box : box_after(box);
    } while (box != 1);
    return found;
}

BRANCHY kernel void measure(uint count, TREE_PARAMETERS, float reach, global const Vec *points, global float *distances) {
    uint index = get_global_id(0), box = 1;
    if (index >= count) return;
    float3 point = get(points + index);
    float least = reach * reach;
    do {
        float3 gap = fmax(fabs(point - get(&boxes[box].middle)) - get(&boxes[box].reach), 0.0f);
        bool entered = inner(gap, gap) < least;
        for (uint i = 0; entered && box >= leaves && i < LEAF; i++) least = fmin(least, to_triangle(point, triangles[(box - leaves) * LEAF + i].corners));
        box = entered && box < leaves ? 2 * box : box_after(box);
    } while (box != 1);
    distances[index] = plumb(TREE, point).x != 0.0f ? -sqrt(least) : sqrt(least);
}

// The zone of the cube that goes `reach` each way from a point, or none if a triangle's box and plane both meet it.
BRANCHY kernel void find_zones(uint count, TREE_PARAMETERS, float reach, global const Vec *points, global uchar *zones) {
    uint index = get_global_id(0), box = 1;
    if (index >= count) return;
    float3 point = get(points + index);
    bool met = false;
    do {
        bool entered = all(fabs(point - get(&boxes[box].middle)) <= get(&boxes[box].reach) + reach);
        for (uint i = 0; entered && box >= leaves && i < LEAF; i++) {
            global const Vec *corners = triangles[(box - leaves) * LEAF + i].corners;
            float3 a = get(corners) - point, b = get(corners + 1) - point, c = get(corners + 2) - point, normal = outer(b - a, c - a);
            met |= all(fmin(a, fmin(b, c)) <= reach) && all(fmax(a, fmax(b, c)) >= -reach) && fabs(inner(a, normal)) <= inner(fabs(normal), reach);
        }
        box = entered && box < leaves ? 2 * box : box_after(box);
    } while (box != 1 && !met);
    zones[index] = met ? 0 : plumb(TREE, point).x != 0.0f ? BURIED : OPEN;
}

// How many of the rock's pieces a point is in.
BRANCHY kernel void count_pieces(uint count, TREE_PARAMETERS, global const Vec *points, global float *pieces) {
    uint index = get_global_id(0);
    if (index < count) pieces[index] = fabs(plumb(TREE, get(points + index)).x);
}

BRANCHY kernel void drop(uint count, TREE_PARAMETERS, global const Vec *points, global float *heights) {
    uint index = get_global_id(0);
    if (index < count) heights[index] = plumb(TREE, get(points + index)).y;
}
