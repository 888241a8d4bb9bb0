// Steps that touch once time is wrapped onto a loop of `knots`. They are listed by their cell and their knot in the loop.

#define LEVEL 3.0f       // Metres of height between a vehicle and whatever passes over it,
#define STOREY 1.7f      // and between two people.
#define NOSE_ROOM 0.35f  // Metres kept at each end of a vehicle,
#define HEADWAY 0.7f     // and this share of its step besides.
#define SIDE_ROOM 0.08f
#define ELBOW_ROOM 0.1f  // That people try to keep.

#define GRID_PARAMETERS uint buckets, uint knots, float cell, float widest, global const Step *steps, global const uint *starts, global const uint *listed

uint phase_of(Step step, uint knots) { return (step.knot % (int)knots + (int)knots) % (int)knots; }

int2 cell_of(float2 point, float cell) { return convert_int2(floor(point / cell)); }

uint bucket_of(int2 place, uint phase, uint buckets) {
    uint mixed = (uint)place.y * 0x9E3779B1u + phase * 0x85EBCA77u;
    return ((uint)place.x + (mixed ^ mixed >> 15)) & (buckets - 1);
}

float2 place_of(Step step) { return (float2)(step.x, step.y); }

float2 move_of(Step step) { return (float2)(step.dx, step.dy); }

float2 middle_of(Step step) { return place_of(step) + 0.5f * move_of(step); }

float inner(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }

float2 left_of(float2 a) { return (float2)(-a.y, a.x); }

// How far from the middle of its step it can reach, with its room.
float reach_of(float extent) { return 1.25f * extent + NOSE_ROOM + SIDE_ROOM; }

float extent_of(Step step) { return step.half_length + step.half_width + fabs(step.dx) + fabs(step.dy); }

// One work-item writes its own step's bucket.
kernel void find_buckets(uint count, uint buckets, uint knots, float cell, global const Step *steps, global uint *found) {
    uint index = get_global_id(0);
    if (index < count) found[index] = bucket_of(cell_of(middle_of(steps[index]), cell), phase_of(steps[index], knots), buckets);
}

// The simulation has kept apart those that it had there together.
bool could_meet(Step a, Step b, uint knots) {
    if (a.knot == b.knot && (a.trip == b.trip || (a.as_simulated && b.as_simulated))) return false;
    float2 between = middle_of(b) - middle_of(a);
    float reach = reach_of(extent_of(a)) + reach_of(extent_of(b));
    if (inner(between, between) > reach * reach) return false;
    return (a.knot - b.knot) % (int)knots == 0 && fabs(a.z - b.z) < (a.half_length + b.half_length > 0.0f ? LEVEL : STOREY);
}

// From one to the other, when they are nearest.
float2 nearest(Step a, Step b) {
    float2 between = place_of(b) - place_of(a), closing = move_of(b) - move_of(a);
    return between + closing * clamp(-inner(between, closing) / fmax(inner(closing, closing), 1e-9f), 0.0f, 1.0f);
}

typedef struct {
    float2 ahead, halves;
} Box;

// It holds the footprint at every heading of the step. Only another vehicle is given a headway.
Box box_of(Step step, float headway) {
    float swing = 0.5f * fabs(step.turn), room = NOSE_ROOM + headway * sqrt(inner(move_of(step), move_of(step)));
    float2 halves = (float2)(step.half_length + room + swing * step.half_width, step.half_width + SIDE_ROOM + swing * step.half_length);
    return (Box){exact_cos_sin(step.yaw + 0.5f * step.turn), halves};
}

float half_across(Box box, float2 axis) { return box.halves.x * fabs(inner(box.ahead, axis)) + box.halves.y * fabs(inner(left_of(box.ahead), axis)); }

// Boxes touch if there is a time at which no axis of either parts them.
bool touch(Step a, Step b) {
    if (a.half_length + b.half_length == 0.0f) {
        float2 between = nearest(a, b);
        return sqrt(inner(between, between)) < a.half_width + b.half_width;
    }
    float headway = a.half_length * b.half_length > 0.0f ? HEADWAY : 0.0f;
    Box one = box_of(a, headway), other = box_of(b, headway);
    if (a.half_length == 0.0f) one = (Box){other.ahead, (float2)(a.half_width)};
    if (b.half_length == 0.0f) other = (Box){one.ahead, (float2)(b.half_width)};
    float2 between = place_of(b) - place_of(a), closing = move_of(b) - move_of(a);
    float from = 0.0f, until = 1.0f;
    for (int i = 0; i < 4; i++) {
        float2 ahead = i < 2 ? one.ahead : other.ahead, axis = i & 1 ? left_of(ahead) : ahead;
        float gap = inner(between, axis), rate = inner(closing, axis), reach = half_across(one, axis) + half_across(other, axis);
        if (fabs(rate) < 1e-6f) {
            if (fabs(gap) > reach) return false;
            continue;
        }
        float first = (-reach - gap) / rate, second = (reach - gap) / rate;
        from = fmax(from, fmin(first, second)), until = fmin(until, fmax(first, second));
    }
    return from <= until;
}

// Goes through the steps that `own` could meet. A far cell may share a bucket with a near one, and is skipped.
#define FOR_EACH_NEAR(own, other)                                                                              \
    float reach = reach_of(extent_of(own)) + reach_of(widest);                                                 \
    int2 low = cell_of(middle_of(own) - reach, cell), high = cell_of(middle_of(own) + reach, cell);            \
    uint phase = phase_of(own, knots);                                                                         \
    Step other;                                                                                                \
    for (int y = low.y; y <= high.y; y++)                                                                      \
        for (int x = low.x; x <= high.x; x++)                                                                  \
            for (uint bucket = bucket_of((int2)(x, y), phase, buckets), at = starts[bucket]; at < starts[bucket + 1]; at++) \
                if (other = steps[listed[at]], could_meet(own, other, knots) && all(cell_of(middle_of(other), cell) == (int2)(x, y)))

// One work-item sets, in its own trip's row, the bit of each trip that its step touches. Bits come to the same whatever
// their order, so a bit that is seen to be set already need not be tested for.
BRANCHY kernel void mark_rivals(uint count, GRID_PARAMETERS, uint first_step, uint first_trip, uint words, global uint *bits) {
    if (get_global_id(0) >= count) return;
    Step own = steps[first_step + get_global_id(0)];
    volatile global uint *row = bits + (size_t)(own.trip - first_trip) * words;
    FOR_EACH_NEAR(own, other) {
        bool first = own.trip < other.trip;  // So that both round alike, and agree.
        uint bit = 1u << (other.trip & 31);
        if (!(row[other.trip >> 5] & bit) && touch(first ? own : other, first ? other : own)) atomic_or(row + (other.trip >> 5), bit);
    }
}

// One work-item writes its own step's push. It is a sum of whole numbers, so the order of a bucket does not matter.
// People who would meet head on pass to the right.
BRANCHY kernel void push_apart(uint count, GRID_PARAMETERS, global int2 *pushes) {
    uint index = get_global_id(0);
    if (index >= count) return;
    Step own = steps[index];
    int2 push = 0;
    FOR_EACH_NEAR(own, other) {
        float2 between = nearest(own, other), closing = move_of(own) - move_of(other);
        float lack = own.half_width + other.half_width + ELBOW_ROOM - sqrt(inner(between, between));
        if (lack <= 0.0f) continue;
        // To the side, and not along the way that they pass, where one step's push would undo the next one's.
        float speed = inner(closing, closing);
        if (speed > 0.01f) between = left_of(closing) * (inner(between, left_of(closing)) / speed + 0.02f);
        push -= convert_int2_rte(between * (lack * PUSH_UNIT / fmax(sqrt(inner(between, between)), 1e-6f)));
    }
    pushes[index] = push;
}
