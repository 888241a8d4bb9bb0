// Points and offsets on the plan, one to a lane.

typedef struct {
    Real x, y;
} Flat;

INLINE Flat scaled(Flat a, Real by) { return (Flat){a.x * by, a.y * by}; }

INLINE Flat moved(Flat from, Flat way, Real by) { return (Flat){from.x + way.x * by, from.y + way.y * by}; }

INLINE Flat offset_of(Flat to, Flat from) { return (Flat){to.x - from.x, to.y - from.y}; }

INLINE Flat left_of(Flat ahead) { return (Flat){-ahead.y, ahead.x}; }

INLINE Real flat_along(Flat a, Flat b) { return a.x * b.x + a.y * b.y; }

INLINE Flat heading(float angle) {
    float2 way = exact_cos_sin(angle);
    return (Flat){way.x, way.y};
}

// By the angle whose tangent this is.
INLINE Flat turned(Flat ahead, Real by) { return scaled(moved(ahead, left_of(ahead), by), 1.0f / sqrt(flat_along(ahead, ahead) * (1.0f + by * by))); }
