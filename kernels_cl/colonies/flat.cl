// Points and offsets on the plan, one to a lane.

typedef struct {
    Real x, y;
} Flat;

INLINE Flat scaled(Flat a, Real by) { return (Flat){a.x * by, a.y * by}; }

INLINE Flat moved(Flat from, Flat way, Real by) { return (Flat){from.x + way.x * by, from.y + way.y * by}; }

INLINE Flat offset_of(Flat to, Flat from) { return (Flat){to.x - from.x, to.y - from.y}; }

INLINE Flat left_of(Flat ahead) { return (Flat){-ahead.y, ahead.x}; }

INLINE Real flat_along(Flat a, Flat b) { return a.x * b.x + a.y * b.y; }

// As `exact_cos_sin`.
INLINE Flat heading(Real angle) {
    Real quarters = rint(angle * (2.0f / PI)), r = LESS_QUARTERS(angle, quarters), q = r * r, s = SMALL_SIN(r, q), c = SMALL_COS(q);
    Whole odd = (whole(quarters) & 1) != 0;
    return scaled((Flat){odd ? -s : c, odd ? c : s}, (whole(quarters) & 2) != 0 ? (Real)-1.0f : 1.0f);
}

// As `exact_atan2`.
INLINE Real angle_of(Flat way) {
    Real across = fabs(way.x), up = fabs(way.y), ratio = least(across, up) / most(across, up);
    Whole shifted = ratio > 0.41421356f;
    Real t = shifted ? (ratio - 1.0f) / (ratio + 1.0f) : ratio, q = t * t, angle = SMALL_ATAN(t, q);
    angle = shifted ? angle + PI / 4 : angle, angle = up > across ? PI / 2 - angle : angle, angle = way.x < 0.0f ? PI - angle : angle;
    return across + up == 0.0f ? 0.0f : way.y < 0.0f ? -angle : angle;
}

// By the angle whose tangent this is.
INLINE Flat turned(Flat ahead, Real by) { return scaled(moved(ahead, left_of(ahead), by), 1.0f / sqrt(flat_along(ahead, ahead) * (1.0f + by * by))); }
