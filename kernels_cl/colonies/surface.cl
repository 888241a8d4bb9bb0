// The ground's surface, which runs between the middles of the cells. Those above and below a cliff are shifted onto its
// face, so a cell of the plan stands for the whole of its height. See colonies/cliffs.py.

// Blends the four cells whose middles are round a point. One with no ground counts as the others' mean, which leaves no step.
INLINE float blended(float4 values, float4 heights, Flat point) {
    float east = point.x - 0.5f - floor(point.x - 0.5f), north = point.y - 0.5f - floor(point.y - 0.5f);
    if (any(heights < 0.0f)) {
        float4 shares = select((float4)(1.0f - east, east, 1.0f - east, east) * (float4)((float2)(1.0f - north), (float2)north), 0.0f, heights < 0.0f), parts = shares * values;
        float sum = shares.x + shares.y + shares.z + shares.w;
        return sum > 0.0f ? (parts.x + parts.y + parts.z + parts.w) / sum : 0.0f;
    }
    float2 sides = values.lo + (values.hi - values.lo) * north;
    return sides.x + (sides.y - sides.x) * east;
}

INLINE float3 surface_at(global const Tick *now, global const float *heights, global const char4 *cliffs, bool with_cliffs, Flat point) {
    int south = in_rows(now, (Flat){point.x - 0.5f, point.y - 0.5f}), north = south + now->width;
    float4 corners = (float4)(vload2(0, heights + south), vload2(0, heights + north));
    float3 found = (float3)(point.x, point.y, blended(corners, corners, point));
    if (!with_cliffs) return found;
    float16 shifts = convert_float16((char16)(cliffs[south], cliffs[south + 1], cliffs[north], cliffs[north + 1])) * (1.0f / SHIFT_UNIT);
    return found + (float3)(blended(shifts.s048c, corners, point), blended(shifts.s159d, corners, point), 0.0f);
}

// How far across the plan a walk of this length over the surface goes. Its tries start small, so that it skips no thin ridge.
INLINE float climb(global const Tick *now, global const float *heights, global const char4 *cliffs, Flat from, Flat way, float length) {
    float3 reached = surface_at(now, heights, cliffs, true, from);
    float across = 0.0f, left = length, further = length * (1.0f / 64);
    for (int i = 0; i < 40 && left > length * (1.0f / 32) && across < length; i++) {
        float tried = min(across + further, length);
        float3 next = surface_at(now, heights, cliffs, true, moved(from, way, tried)), step = next - reached;
        float chord = sqrt(step.x * step.x + step.y * step.y + step.z * step.z);
        if (chord > left) further *= 0.25f;
        else across = tried, reached = next, left -= chord, further *= 2.0f;
    }
    return across;
}
