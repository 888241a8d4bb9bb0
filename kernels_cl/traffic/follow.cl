// How fast a vehicle may go. Each rule gives the speed that it allows at the end of the tick, and the least wins.

#define HARDEST_BRAKING 8.0f
#define CLOSEST 0.2f         // Metres from the vehicle ahead, whatever the speeds.
#define CONFLICT_GAP 0.3f    // Small, because conflicts are measured between discs, which overhang both vehicles.
#define QUICKEST_CHANGE 2.0f // Seconds.
#define THROTTLE_LAG 0.25f   // Seconds.
#define COURTESY 1.5f        // The braking that a driver will do to let another in.
#define DROP_BACK 0.8f       // In m/s², down to a share of the speed limit.
#define DROP_BACK_TO 0.6f

typedef struct Driver {
    float speed, acceleration, headway, dt;
    float ease;     // The share of its acceleration that it would use on an empty road.
    float allowed;  // The speed at the end of the tick.
    float room;     // The furthest it may move.
    float haste;    // Against the speeds for limits and bends.
} Driver;

Driver driver_of(Map m, global const Vehicle *vehicle, float speed, float limit) {
    float haste = speed / (vehicle->pace * limit), ease = 1.0f - haste * haste * haste * haste, dt = m->setup->dt;
    return (Driver){speed, vehicle->acceleration, vehicle->headway, dt, ease, speed + vehicle->acceleration * ease * dt, FAR, 1.0f};
}

// The Intelligent Driver Model's acceleration, behind something `gap` ahead that moves at `ahead`.
float following(const Driver *driver, float gap, float ahead, float standing_gap) {
    float closing = driver->speed * (driver->speed - ahead) / (2.0f * sqrt(driver->acceleration * BRAKING));
    float crowding = (standing_gap + fmax(driver->speed * driver->headway + closing, 0.0f)) / fmax(gap, 0.01f);
    return driver->acceleration * (driver->ease - crowding * crowding);
}

// The fastest speed from which steady braking still comes down to `target` within `distance`.
float approaching(const Driver *driver, float distance, float target) {
    float half_step = 0.5f * BRAKING * driver->dt;
    float square = half_step * half_step + target * target + BRAKING * (2.0f * distance - driver->speed * driver->dt);
    return fmax(sqrt(fmax(square, 0.0f)) - half_step, target);
}

// The bends and speed limit of a track whose start is `along` behind the nose, or ahead of it if that is negative.
void mind_bends(Map m, Driver *driver, global const Track *track, float along) {
    if (along > track->length || track->slowest > driver->allowed) return;
    float next = along + driver->speed * driver->dt;
    float allowed = next < 0.0f ? approaching(driver, -along, m->points[track->first].speed) : bend_speed(track, m->points, next);
    driver->allowed = fmin(driver->allowed, allowed * haste_of(driver));
}

// The one before it in the lane's list, while that one's tail is on the lane. Conflicts cover it before and after.
// Vehicles in a zone stand side by side, so all of those count, except to another in the same zone.
void mind_leader(Map m, Driver *driver, global const Motion *motions, int slot, Leg leg) {
    for (int place = leg.place - 1;; place--) {
        Neighbour leader = neighbour(m, motions, leg.lane, place);
        if (leader.tail == FAR || leader.tail < 0.0f) return;
        int other = occupant(m, leg.lane, place)->slot;
        bool in_zone = motions[other].phase >= INSIDE;
        if (in_zone && motions[slot].phase >= INSIDE && m->visits[slot].zone == m->visits[other].zone) continue;
        float gap = leader.tail - metres(leg.start, motions[slot].odometer);
        float pull = following(driver, gap, leader.speed, QUEUE_GAP);
        if (leader.speed > driver->speed - 0.5f && leader.speed > 1.0f) pull = fmax(pull, -BRAKING);  // Too close, but not closing.
        driver->allowed = fmin(driver->allowed, driver->speed + pull * driver->dt);
        driver->room = fmin(driver->room, gap - CLOSEST);
        if (!in_zone) return;
    }
}

// A driver eases off for one just ahead in the next lane, or in a bay, who needs to get in.
void mind_guest(Map m, Driver *driver, global const Motion *motions, int lane, float along) {
    global const Queue *queue = m->queues + lane;
    if (queue->guest == 0 || motions[queue->guest - 1].agent != queue->guest_agent) return;
    Motion guest = motions[queue->guest - 1];
    float gap = metres(queue->guest_start, guest.odometer) - guest.length - along;
    bool is_parked = guest.phase == PARKED || is_guest_stranded(m, lane);
    if (is_parked) gap -= QUEUE_GAP;
    if (gap <= 0.0f || (guest.speed < 1.0f && !is_parked)) return;
    driver->allowed = fmin(driver->allowed, driver->speed + fmax(following(driver, gap, guest.speed, QUEUE_GAP), -COURTESY) * driver->dt);
}

// How far along its turn the holder's tail is, or FAR if it has left the map.
float ticket_tail(global const Ticket *ticket, global const Motion *motions) {
    global const Motion *holder = motions + ticket->slot;
    return holder->agent == ticket->agent ? metres(ticket->start, holder->odometer) - holder->length : FAR;
}

Conflict conflict_between(Map m, int later, int later_size, int earlier_column, int earlier_size) {
    return m->conflicts[(size_t)(m->turns[later].row + earlier_column) * 4 + later_size * 2 + earlier_size];
}

// Everyone with an earlier ticket for the junction. Nobody waits for a later one, so junctions cannot deadlock.
void mind_tickets(Map m, Driver *driver, global const Motion *motions, int slot, Leg leg, int size, float along) {
    int junction = m->lanes[m->turns[leg.turn].entry].junction;
    uint start = leg.start - counts(turn_track(m, leg.turn)->length);
    global const Ticket *ticket = m->tickets + m->junctions[junction].first_ticket;
    for (int i = m->ticket_counts[junction].value; i > 0; i--, ticket++) {
        if (ticket->slot == slot) {
            if (ticket->start == start && ticket->turn == leg.turn) return;
            continue;
        }
        Conflict conflict = conflict_between(m, leg.turn, size, ticket->column, ticket->size);
        if (conflict.clear < -0.5f * FAR) continue;
        float tail = ticket_tail(ticket, motions);
        if (tail >= conflict.clear) continue;
        float behind = following(driver, tail + conflict.shift - along, motions[ticket->slot].speed, CONFLICT_GAP);
        float allowed = fmax(approaching(driver, conflict.enter - along, 0.0f), driver->speed + behind * driver->dt);
        driver->allowed = fmin(driver->allowed, allowed);
    }
}
