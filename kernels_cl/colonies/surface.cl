// The ground's surface, which runs between the middles of the cells. Those above and below a cliff are shifted onto its
// face, so a cell of the plan stands for the whole of its height. See colonies/cliffs.py.

// Blends the four cells whose middles are round a point. One with no ground counts as the others' mean, which leaves no step.
INLINE Real blended(const Real *values, const Real *heights, Flat point) {
    Real east = point.x - 0.5f - floor(point.x - 0.5f), north = point.y - 0.5f - floor(point.y - 0.5f);
    Real west_side = values[0] + (values[2] - values[0]) * north, east_side = values[1] + (values[3] - values[1]) * north, whole_cells = west_side + (east_side - west_side) * east;
    Whole at_edge = least(least(heights[0], heights[1]), least(heights[2], heights[3])) < 0.0f;
    if (!ANY(at_edge)) return whole_cells;
    Real sum = 0.0f, parts = 0.0f;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        Real share = heights[i] < 0.0f ? 0.0f : (i % 2 ? east : 1.0f - east) * (i / 2 ? north : 1.0f - north);
        sum += share, parts += share * values[i];
    }
    return at_edge ? (sum > 0.0f ? parts / sum : 0.0f) : whole_cells;
}

INLINE Spot surface_at(global const Tick *now, global const float *heights, global const char4 *cliffs, bool with_cliffs, Flat point) {
    Whole first = in_rows(now, (Flat){point.x - 0.5f, point.y - 0.5f});
    Real corners[4], easts[4], norths[4];
#pragma unroll
    for (int i = 0; i < 4; i++) corners[i] = reals_at(heights + i % 2 + i / 2 * now->width, first);
    Spot found = {point.x, point.y, blended(corners, corners, point)};
    if (!with_cliffs) return found;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        Whole shifts = words_at(cliffs + i % 2 + i / 2 * now->width, first);
        easts[i] = real(shifts << 24 >> 24) * (1.0f / SHIFT_UNIT), norths[i] = real(shifts << 16 >> 24) * (1.0f / SHIFT_UNIT);
    }
    return (Spot){found.x + blended(easts, corners, point), found.y + blended(norths, corners, point), found.z};
}
