// One segment's features at a point. Each is a distance that is negative inside, and may be NONE beyond the band.

#define NONE 1e9f
#define BLEND(segment, name, t) ((segment)->name##0 + ((segment)->name##1 - (segment)->name##0) * (t))
#define SPOT(vec) spot(get(vec))

INLINE Spot on_curve(global const Segment *s, Real t) { return gone(SPOT(s->curve), gone(SPOT(s->curve + 1), gone(SPOT(s->curve + 2), SPOT(s->curve + 3), t), t), t); }

// The radius of the profile that passes through an offset from the curve. Past an end it is tilted with the chord, or it would stick out of a sloping roof.
INLINE Real gauge(global const Segment *s, Spot offset) {
    Real all = along(offset, offset);
    if (s->profile == ROUND && s->per_height == 1.0f) return sqrt(all);
    Real rise = offset.z - s->axis.z * along(offset, SPOT(&s->axis)), level = all - rise * rise, up = rise * s->per_height, round = level + up * up, square = most(level, up * up);
    return sqrt(s->profile == BOX ? square : s->profile == ARCHED ? (up < 0.0f ? square : round) : round);
}

// How far a point is past the upright planes at a segment's start and end, which its neighbours share.
INLINE Real past_start(global const Segment *s, Spot point) { return (point.x - s->curve->x) * s->east0 + (point.y - s->curve->y) * s->north0; }

INLINE Real past_end(global const Segment *s, Spot point) { return (point.x - s->end.x) * s->east1 + (point.y - s->end.y) * s->north1; }

// An end that is on the ground is cut square. The air runs on past the deck, so that it takes all that is above the floor.
INLINE Real squared_off(global const Segment *s, Spot point, Real distance, float overrun) {
    if (s->flags & SQUARE_START) distance = most(distance, -past_start(s, point) - overrun);
    if (s->flags & SQUARE_END) distance = most(distance, past_end(s, point) - overrun);
    return distance;
}

INLINE Real on_chord(global const Segment *s, Spot point) { return saturated(along(less(point, SPOT(s->curve)), SPOT(&s->axis)) * s->per_length); }

INLINE Real carve_at(global const Segment *s, Spot point) {
    Real t = on_chord(s, point);
    return squared_off(s, point, gauge(s, less(point, on_curve(s, t))) - BLEND(s, radius, t), s->overrun);
}

typedef struct {
    Real t, aside, above;  // Along the segment, from its line in plan or NONE where it is not the owner, and over its floor.
} Footing;

// The floor's height where a point falls on a segment's chord in plan. Past either end it goes on at the end's grade.
INLINE Real ramp_at(global const Ramp *r, Spot point) {
    Real far = (point.x - r->x) * r->east + (point.y - r->y) * r->north, t = saturated(far);
    Real cubic = r->z3 * t, square = r->z2 + cubic, linear = r->z1 + square * t;
    return r->z0 + linear * t + (linear + (square + cubic) * t) * (far - t);
}

// The owner's floor and its two neighbours'. A neighbour's weight falls to nothing at the owner's far end, so both
// sides of a joint blend the same two, and agree about the height and the grade.
INLINE Real blended_floor(global const Segment *s, Spot point, Real t) {
    Real own = ramp_at(s->ramps + 1, point);
    return own + (ramp_at(s->ramps, point) - own) * (s->share0 * (1.0f - t) * (1.0f - t)) + (ramp_at(s->ramps + 2, point) - own) * (s->share1 * t * t);
}

// A segment owns the floor where a point's horizontal projection on the route is in it, which is between its two planes,
// and round an end at which its run stops. Height plays no part, and its neighbours are those along the route, so no other
// coil comes into it. Far out from a kink the chords disagree, so the blend is kept near the height of the curve's own floor.
// False if it owns none of the points that are less than `top` above its floor.
INLINE bool find_footing(global const Segment *s, Spot point, uint starts, uint ends, float top, Footing *found) {
    Real start = past_start(s, point), end = past_end(s, point);
    Whole owns = start < 0.0f ? start < (s->flags & starts ? NONE : -NONE) : end < (s->flags & ends ? NONE : 0.0f);
    if (!ANY(owns)) return false;
    Real t = start < 0.0f ? 0.0f : end >= 0.0f ? 1.0f : start / (start - end);
    Spot offset = less(point, on_curve(s, t));
    Real above = offset.z + BLEND(s, drop, t);
    if (!ANY(owns & (above < top + 2.0f * MOST_BLEND))) return false;
    Real blended = least(most(point.z - blended_floor(s, point, t), above - MOST_BLEND), above + MOST_BLEND);
    *found = (Footing){t, owns ? sqrt(offset.x * offset.x + offset.y * offset.y) : NONE, (start < 0.0f) | (end >= 0.0f) ? above : blended};
    return true;
}

// The slab of floor that is put back. It is only as deep as its own bore, so it never takes another coil.
INLINE Real tread_at(global const Segment *s, Spot point, float band) {
    Footing at;
    if (!find_footing(s, point, OPEN_START, OPEN_END, band, &at)) return NONE;
    return most(most(at.above, -at.above - BLEND(s, depth, at.t)), at.aside - BLEND(s, width, at.t) - FLOOR_MARGIN);
}

// The capsule's path above the floor, widened by a margin for the mesh.
INLINE Real clearance_at(global const Segment *s, Spot point, float margin, float band) {
    Footing at;
    if (!find_footing(s, point, OPEN_START, OPEN_END, 2.0f * (s->capsule_radius + s->capsule_half) + margin + band, &at)) return NONE;
    Real aside = most(at.aside - s->capsule_play, 0.0f), up = most(at.above - s->capsule_radius - 2.0f * s->capsule_half, 0.0f);
    return squared_off(s, point, most(sqrt(aside * aside + up * up) - s->capsule_radius - margin, -at.above), s->overrun);
}

// It rises into the bore, which then cuts its top to the floor.
INLINE Real deck_at(global const Segment *s, Spot point, float band) {
    Footing at;
    if (!find_footing(s, point, DECK_START, DECK_END, DECK_RISE + band, &at)) return NONE;
    return squared_off(s, point, most(most(at.above - DECK_RISE, -at.above - DECK_DEPTH), at.aside - 0.85f * BLEND(s, width, at.t)), 0.0f);
}

INLINE Real column_at(global const Column *c, Spot point) {
    Real x = point.x - c->x, y = point.y - c->y;
    return most(sqrt(x * x + y * y) - COLUMN_RADIUS, most(point.z - c->top, c->bottom - point.z));
}
