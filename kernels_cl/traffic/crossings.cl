// Giving way to people. A crossing is open to them only while no vehicle is on it or too near to stop, and free to
// vehicles only once they have reported, after it closed, that nobody is on it.

#define LATEST_BRAKING 3.0f
#define IN_SIGHT 4.0f       // Seconds. People with no right of way wait for a gap this long,
#define WALKER_PATIENCE 20.0f  // or for this long, and then step up so that drivers stop.
#define DRIVER_PATIENCE 10.0f  // Seconds of giving way, after which the crossing closes,
#define REST 10.0f          // and stays closed for this long.
#define LEAST_OPEN 5.0f
#define LONGEST_WAIT 70.0f  // After which people come before drivers again.
#define LONGEST_CLEARING 6.0f

// What vehicles mark on a crossing in a tick.
enum { ON_IT = 1, APPROACHING = 2, INSISTING = 4, LOST_GREEN = 8 };

void mark(Map m, int crossing, int what) { atomic_or(&m->crossing_marks[crossing].value, what); }

int insistence(Map m, global const Vehicle *vehicle) { return (float)vehicle->yielded * m->setup->dt > DRIVER_PATIENCE ? INSISTING : 0; }

// The crossings on one track, with the vehicle's nose `along` it. Returns whether one is holding the vehicle up.
bool mind_crossings_on(Map m, Driver *driver, global const Vehicle *vehicle, int track, float along, float length) {
    bool held = false;
    for (int s = m->first_spans[track].value; s < m->first_spans[track + 1].value; s++) {
        Span span = m->spans[s];
        float distance = span.enter - along;
        int state = m->crossing_states[span.crossing].state;
        if (along - length > span.clear) continue;
        if (state == FREE) {
            if (driver->speed > 0.5f && distance < IN_SIGHT * driver->speed) mark(m, span.crossing, APPROACHING);
        } else if (distance < 0.0f || (state == CLEARING && driver->speed * driver->speed > 2.0f * LATEST_BRAKING * distance)) {
            mark(m, span.crossing, ON_IT);
        } else {
            driver->allowed = fmin(driver->allowed, approaching(driver, distance - STOP_SHORT, 0.0f));
            driver->room = fmin(driver->room, distance - 0.01f);
            if (distance > 2.0f) continue;
            held = true;
            mark(m, span.crossing, insistence(m, vehicle));
        }
    }
    return held;
}

void mind_crossings(Map m, Driver *driver, global Vehicle *vehicle, Motion motion) {
    bool held = false;
    for (int i = 0; i < vehicle->legs && !vehicle->off_road; i++) {
        Leg leg = vehicle->leg[i];
        float along = metres(leg.start, motion.odometer);
        held |= mind_crossings_on(m, driver, vehicle, leg.lane, along, motion.length);
        if (leg.turn < 0) continue;
        held |= mind_crossings_on(m, driver, vehicle, m->setup->lanes + leg.turn, along + turn_track(m, leg.turn)->length, motion.length);
    }
    if (vehicle->driveway >= 0) {
        held |= mind_crossings_on(m, driver, vehicle, m->driveways[vehicle->driveway].track, metres(vehicle->driveway_start, motion.odometer), motion.length);
    }
    vehicle->yielded = motion.speed > 3.0f ? 0 : vehicle->yielded + held;
}

// The nearest place on a track at which a crossing that is not wholly behind `tail` begins.
float first_crossing(Map m, int track, float tail) {
    float first = FAR;
    for (int s = m->first_spans[track].value; s < m->first_spans[track + 1].value; s++) {
        if (m->spans[s].clear >= tail) first = fmin(first, m->spans[s].enter);
    }
    return first;
}

bool are_free_between(Map m, int track, float tail, float nose) {
    for (int s = m->first_spans[track].value; s < m->first_spans[track + 1].value; s++) {
        Span span = m->spans[s];
        if (span.clear >= tail && span.enter <= nose && m->crossing_states[span.crossing].state != FREE) return false;
    }
    return true;
}

// Whether people have, or are about to have, a crossing on a turn. A driver then waits at the line.
bool is_crossed(Map m, global Vehicle *vehicle, int turn, int seen) {
    bool crossed = false;
    int track = m->setup->lanes + turn;
    for (int s = m->first_spans[track].value; s < m->first_spans[track + 1].value; s++) {
        crossed |= m->crossing_states[m->spans[s].crossing].state != FREE;
        mark(m, m->spans[s].crossing, seen | insistence(m, vehicle));
    }
    return crossed;
}
