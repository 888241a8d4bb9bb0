// The walls' relief: one noise in space, read at the wall, and kept in a table along and round the route.

#define FLOOR_FADE 1.0f  // The height over which it fades in.

INLINE Real lattice_slope(Bits bits, Real x, Real y, Real z) {
    bits = (bits ^ bits >> 16) * 0x7FEB352Du;
    Whole slope = WIDE(as_int)((bits ^ bits >> 15) * 0x846CA68Bu);
    return real(slope >> 22) * x + real(slope << 10 >> 22) * y + real(slope << 20 >> 22) * z;
}

INLINE Real eased(Real t) { return t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f); }

// Gradient noise, whose bumps and hollows repeat about once in a unit and a half.
INLINE Real noise(Real x, Real y, Real z, uint seed) {
    Spot corner = {floor(x), floor(y), floor(z)}, t = less((Spot){x, y, z}, corner);
    Bits bits = seed + WIDE(as_uint)(whole(corner.x)) * 0x8DA6B343u + WIDE(as_uint)(whole(corner.y)) * 0xD8163841u + WIDE(as_uint)(whole(corner.z)) * 0xCB1AB31Fu;
    Real lines[4];
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        Bits own = bits + i % 2 * 0xD8163841u + i / 2 * 0xCB1AB31Fu;
        Real near = lattice_slope(own, t.x, t.y - i % 2, t.z - i / 2), far = lattice_slope(own + 0x8DA6B343u, t.x - 1.0f, t.y - i % 2, t.z - i / 2);
        lines[i] = near + (far - near) * eased(t.x);
    }
    Real low = lines[0] + (lines[1] - lines[0]) * eased(t.y), high = lines[2] + (lines[3] - lines[2]) * eased(t.y);
    return (low + (high - low) * eased(t.z)) * (1.0f / 512);
}

// The wall that lies in an offset's direction from the middle.
INLINE Spot wall_at(global const Segment *s, Real t, Spot middle, Spot offset) { return gone(middle, offset, BLEND(s, radius, t) / most(gauge(s, offset), 1e-6f)); }

// From -1 to 1.
INLINE Real true_relief(global const Segment *s, Spot wall) {
    Real sum = 0.0f;
    for (int octave = 0; octave < 3; octave++, wall = (Spot){wall.y, wall.z, wall.x}) {
        float scale = 1.5f * (&s->frequencies.x)[octave], shift = 0.3f * octave;
        sum += noise(wall.x * scale + shift, wall.y * scale + shift, wall.z * scale + shift, s->seed * 3 + octave) * (&s->weights.x)[octave];
    }
    return 3.0f * sum / sqrt(1.0f + 9.0f * sum * sum);
}

// An angle in the table's columns, from one turn to two, and within a thousandth of a column.
INLINE Real column_of(Real x, Real y) {
    Real across = fabs(x), up = fabs(y), t = (up - across) / (up + across + 1e-20f), q = t * t;
    Real angle = ANGLES / 8 + t * (0.9992150f + q * (-0.3211819f + q * (0.1462766f - q * 0.0389929f))) * (ANGLES / (2.0f * PI));
    angle = x < 0.0f ? ANGLES / 2 - angle : angle;
    return y < 0.0f ? 2 * ANGLES - angle : ANGLES + angle;
}

// Where a point's relief comes from. It is `size` times the table's entry, and `untabled`.
typedef struct {
    Real size, untabled;
    Whole row;
    Real share, x, y;  // Of the way to the next row, and across the segment.
} Relief;

// How far a point is past the planes of a segment's first ring and its last. The rings between them turn evenly from one to the other.
#define PAST_RINGS(s, point) Real first = along(less(point, SPOT(s->curve)), SPOT(s->ways)), last = along(less(point, SPOT(&s->end)), SPOT(s->ways + 1))

INLINE Real blended_along(Spot offset, global const Vec *pair, Real t) { return along(offset, SPOT(pair)) * (1.0f - t) + along(offset, SPOT(pair + 1)) * t; }

// Notes where the `wanted` points of a wall are among a segment's rings, and takes those that it has off `wanted`. Returns which of the rest are before it.
INLINE Whole find_ring(global const Segment *s, Spot wall, Real size, Whole *wanted, Relief *found) {
    PAST_RINGS(s, wall);
    Whole within = *wanted & (first >= 0.0f) & (last < 0.0f);
    Real t = first / (first - last), steps = t * (float)s->steps;
    Spot offset = less(wall, on_curve(s, t));
    Whole step = min(whole(within ? steps : 0.0f), s->steps - 1);
    found->size = within ? size : found->size, found->x = within ? blended_along(offset, s->sides, t) : found->x, found->y = within ? blended_along(offset, s->ups, t) : found->y;
    found->row = within ? s->first_row + step : found->row, found->share = within ? steps - real(step) : found->share;
    *wanted ^= within;
    return *wanted & (first < 0.0f);
}

// Fills in the points that a segment `owns`, whose distance from its `bore` is known. Their rings may be a neighbour's. `slow` is set where
// there are none, and the noise is read instead.
INLINE void find_relief(global const Segment *s, bool tabled, Spot point, Real bore, Whole owns, Relief *found, Whole *slow) {
    Real t = on_chord(s, point), radius = BLEND(s, radius, t);
    Spot middle = on_curve(s, t), offset = less(point, middle), wall = gone(middle, offset, radius / most(bore + radius, 1e-6f));
    Real fade = saturated((wall.z - middle.z + BLEND(s, drop, t)) * (1.0f / FLOOR_FADE));
    Real size = s->relief * BLEND(s, rough, t) * fade * fade * (3.0f - 2.0f * fade);
    if (!ANY(owns &= size > 0.0f)) return;
    if (tabled && s->steps) {
        Whole back = find_ring(s, wall, size, &owns, found), on = owns ^ back;
        global const Segment *other = s;
        for (int hop = 0; hop < HOPS && other->before && ANY(back); hop++) find_ring(other += other->before, wall, size, &back, found);
        other = s;
        for (int hop = 0; hop < HOPS && other->after && ANY(on); hop++) find_ring(other += other->after, wall, size, &on, found);
        owns = back | on;
    }
    if (ANY(owns)) found->untabled = owns ? size * true_relief(s, wall) : found->untabled, *slow |= owns;
}

// Four entries in turn round a row. A CPU reads each lane's four at once, unless some go past the row's end.
INLINE void read_round(global const short *table, Whole row, Whole first, Whole *entries) {
#if LANES > 1
    if (!ANY(first > ANGLES - 4)) {
#define RUN(at) as_int2(vload4(0, table + at))
#define RUNS(at) RUN(at.x), RUN(at.y), RUN(at.z), RUN(at.w)
        Bits at = as_uint16(row + first);
        Whole low = (Whole)(RUNS(at.s0123), RUNS(at.s4567)), high = (Whole)(RUNS(at.s89ab), RUNS(at.scdef));
        Whole earlier = (Whole)(low.even, high.even), later = (Whole)(low.odd, high.odd);
        entries[0] = earlier << 16 >> 16, entries[1] = earlier >> 16, entries[2] = later << 16 >> 16, entries[3] = later >> 16;
        return;
    }
#endif
#pragma unroll
    for (int i = 0; i < 4; i++) {
        Bits at = WIDE(as_uint)(row + ((first + i) & (ANGLES - 1)));
        entries[i] = GATHER(table, at);
    }
}

// How far the wall is moved into the bore. The table is cubic round the wall, and linear along it.
INLINE Real relief_of(global const short *table, Relief found) {
    if (!ANY(found.size > 0.0f)) return found.untabled;
    Real column = column_of(found.x, found.y), t = column - real(whole(column)), sum = 0.0f;
    Real weights[] = {((2.0f - t) * t - 1.0f) * t, (3.0f * t - 5.0f) * t * t + 2.0f, ((4.0f - 3.0f * t) * t + 1.0f) * t, (t - 1.0f) * t * t};
    Whole near[4], far[4], first = (whole(column) - 1) & (ANGLES - 1);
    read_round(table, found.row * ANGLES, first, near), read_round(table + ANGLES, found.row * ANGLES, first, far);
#pragma unroll
    for (int i = 0; i < 4; i++) sum += (real(near[i]) + (real(far[i]) - real(near[i])) * found.share) * weights[i];
    return found.untabled + found.size * sum * (0.5f / SHRT_MAX);
}
