// Code on Reals works on LANES points at once: 16 for a CPU's vector unit, or 1. Each lane gets the same bits either way.
// A comparison gives a Whole that is only for `?:`, `&`, `|` and ANY.

#if LANES == 1
#define WIDE(name) name
#define ANY(mask) (mask)
#define LANE 0
#define FIRST_LANE(value) (value)
#define GATHER(array, at) (array)[at]
#else
#define WIDE(name) name##16
#define ANY(mask) any_lane(mask)
#define LANE ((Whole)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define FIRST_LANE(value) (value).s0
#define FOUR(array, at) (array)[at.x], (array)[at.y], (array)[at.z], (array)[at.w]
#define GATHER(array, at) ((Whole)(FOUR(array, (at).s0123), FOUR(array, (at).s4567), FOUR(array, (at).s89ab), FOUR(array, (at).scdef)))
#endif

// PoCL's own `any` tries the lanes one by one.
INLINE bool any_lane(int16 mask) {
    int8 halves = mask.lo | mask.hi;
    long2 pairs = as_long2(halves.lo | halves.hi);
    return (pairs.x | pairs.y) != 0;
}

#define IN_LANE(words, lane) ((const uint *)&(words))[lane]
#define REAL_IN_LANE(reals, lane) ((const float *)&(reals))[lane]

typedef WIDE(float) Real;
typedef WIDE(int) Whole;
typedef WIDE(uint) Bits;

typedef struct {
    Real x, y, z;
} Spot;

INLINE Real real(Whole value) { return WIDE(convert_float)(value); }

INLINE Whole whole(Real value) { return WIDE(convert_int)(value); }

INLINE Bits as_bits(Whole value) { return WIDE(as_uint)(value); }

INLINE Whole as_whole(Bits value) { return WIDE(as_int)(value); }

INLINE Real one_if(Whole mask) { return mask ? (Real)1.0f : 0.0f; }

// These are one instruction each, which the built-in ones need not be.
INLINE Real least(Real a, Real b) { return a < b ? a : b; }

INLINE Real most(Real a, Real b) { return a > b ? a : b; }

INLINE Real saturated(Real value) { return least(most(value, 0.0f), 1.0f); }

INLINE Whole words_at(global const void *array, Whole at) { return GATHER((global const int *)array, as_bits(at)); }

INLINE Real reals_at(global const float *array, Whole at) { return WIDE(as_float)(words_at(array, at)); }

// For lanes that most often want the same one.
INLINE Real shared_at(global const float *array, Whole at) { return ANY(at != FIRST_LANE(at)) ? reals_at(array, at) : (Real)array[FIRST_LANE(at)]; }

INLINE Spot spot(float3 point) { return (Spot){point.x, point.y, point.z}; }

INLINE Spot less(Spot a, Spot b) { return (Spot){a.x - b.x, a.y - b.y, a.z - b.z}; }

INLINE Spot gone(Spot from, Spot way, Real by) { return (Spot){from.x + way.x * by, from.y + way.y * by, from.z + way.z * by}; }

INLINE Real along(Spot a, Spot b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
