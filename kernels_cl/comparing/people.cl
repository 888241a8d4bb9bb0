// What a comparison notes of people, once a second.

#define STANDING 0.3f  // Metres a second.

// One work-item notes one slot's person. It writes only its own part of `seen` and `trips`, besides sums.
BRANCHY kernel void watch_people(uint count, global const Person *people, global const Squares *squares, global int2 *seen, global uint *trips, global uint *stood) {
    uint slot = get_global_id(0);
    if (slot >= count || people[slot].agent < 0) return;
    global const Person *person = people + slot;
    trips[slot] += seen[slot].x != person->agent || seen[slot].y != person->goal;
    seen[slot] = (int2)(person->agent, person->goal);
    if (person->crossing >= 0 && person->waited && person->speed < STANDING) atomic_inc(stood + square_of(squares, person->x, person->y));
}
