// How fast a vehicle may go. Each rule gives the speed that it allows at the end of the tick, and the least wins.

#define HARDEST_BRAKING 8.0f
#define CLOSEST 0.2f       // Metres from the vehicle ahead, whatever the speeds.
#define CONFLICT_GAP 0.3f  // Small, because conflicts are measured between discs, which overhang both vehicles.

typedef struct {
    float speed, acceleration, dt;
    float ease;     // The share of its acceleration that it would use on an empty road.
    float allowed;  // The speed at the end of the tick.
    float room;     // The furthest it may move.
} Driver;

// The Intelligent Driver Model, behind something `gap` ahead that moves at `ahead`.
float following(Driver driver, float gap, float ahead, float standing_gap) {
    float closing = driver.speed * (driver.speed - ahead) / (2.0f * sqrt(driver.acceleration * BRAKING));
    float crowding = (standing_gap + fmax(driver.speed * HEADWAY + closing, 0.0f)) / fmax(gap, 0.01f);
    return driver.speed + driver.acceleration * (driver.ease - crowding * crowding) * driver.dt;
}

// The fastest speed from which steady braking still comes down to `target` within `distance`.
float approaching(Driver driver, float distance, float target) {
    float half_step = 0.5f * BRAKING * driver.dt;
    float square = half_step * half_step + target * target + BRAKING * (2.0f * distance - driver.speed * driver.dt);
    return fmax(sqrt(fmax(square, 0.0f)) - half_step, target);
}

// The bends and speed limit of a track whose start is `along` behind the nose, or ahead of it if that is negative.
void mind_bends(Driver *driver, global const Track *track, global const Point *points, float along) {
    if (along > track->length || track->slowest > driver->allowed) return;
    float next = along + driver->speed * driver->dt;
    float allowed = next < 0.0f ? approaching(*driver, -along, points[track->first].speed) : bend_speed(track, points, next);
    driver->allowed = fmin(driver->allowed, allowed);
}

// The vehicle admitted to the lane just before, while its tail is on the lane. Conflicts cover it before and after.
void mind_leader(MAP_PARAMETERS, Driver *driver, global const Motion *motions, Leg leg, float along) {
    if (leg.leader < 0) return;
    Motion leader = motions[leg.leader];
    float tail = metres(leg.leader_start, leader.odometer) - leader.length;
    if (leader.agent != leg.leader_agent || tail < 0.0f || tail > tracks[leg.lane].length) return;
    driver->allowed = fmin(driver->allowed, following(*driver, tail - along, leader.speed, QUEUE_GAP));
    driver->room = fmin(driver->room, tail - along - CLOSEST);
}

// Everyone with an earlier ticket for the junction. Nobody waits for a later one, so junctions cannot deadlock.
void mind_tickets(MAP_PARAMETERS, Driver *driver, global const Motion *motions, int slot, Leg leg, int size, float along) {
    int junction = lanes[turns[leg.turn].entry].junction;
    uint start = leg.start - counts(turn_track(MAP, leg.turn)->length);
    for (int i = 0; i < ticket_counts[junction]; i++) {
        Ticket ticket = tickets[junctions[junction].first_ticket + i];
        if (ticket.slot == slot) {
            if (ticket.start == start && ticket.turn == leg.turn) return;
            continue;
        }
        Conflict conflict = conflict_with(MAP, leg.turn, size, ticket);
        Motion holder = motions[ticket.slot];
        float tail = ticket_tail(ticket, holder);
        if (tail >= conflict.clear) continue;
        float short_of_it = conflict.enter - along, behind_it = tail + conflict.shift - along;
        float allowed = fmax(approaching(*driver, short_of_it, 0.0f), following(*driver, behind_it, holder.speed, CONFLICT_GAP));
        driver->allowed = fmin(driver->allowed, allowed);
    }
}

// The vehicle's motion at the end of the tick.
Motion moved(MAP_PARAMETERS, global const Motion *motions, int slot) {
    global const Vehicle *vehicle = vehicles + slot;
    Motion motion = motions[slot];
    Kind kind = kinds[vehicle->kind];
    global const Track *under = tracks + vehicle->leg[0].lane;
    for (int i = 1; i < vehicle->legs; i++) {
        global const Track *turn = turn_track(MAP, vehicle->leg[i].turn);
        float along = metres(vehicle->leg[i].start, motion.odometer);
        if (along > -turn->length) under = along < 0.0f ? turn : tracks + vehicle->leg[i].lane;
    }
    float haste = motion.speed / (vehicle->pace * under->speed_limit);
    Driver driver = {motion.speed, kind.acceleration, setup->dt, 1.0f - haste * haste * haste * haste, 0.0f, FAR};
    driver.allowed = driver.speed + driver.acceleration * driver.ease * driver.dt;

    for (int i = 0; i < vehicle->legs; i++) {
        Leg leg = vehicle->leg[i];
        float along = metres(leg.start, motion.odometer);
        mind_leader(MAP, &driver, motions, leg, along);
        mind_bends(&driver, tracks + leg.lane, points, along);
        if (i > 0) {
            global const Track *turn = turn_track(MAP, leg.turn);
            mind_bends(&driver, turn, points, along + turn->length);
            mind_tickets(MAP, &driver, motions, slot, leg, kind.size, along + turn->length);
        }
        if (i == vehicle->legs - 1 && lanes[leg.lane].junction >= 0) {
            float to_line = lanes[leg.lane].stop - along;
            driver.allowed = fmin(driver.allowed, approaching(driver, to_line - STOP_SHORT, 0.0f));
            driver.room = fmin(driver.room, to_line);
        }
    }

    float speed = fmax(fmax(driver.allowed, driver.speed - HARDEST_BRAKING * driver.dt), 0.0f);
    float distance = 0.5f * (driver.speed + speed) * driver.dt;
    if (distance > driver.room) {
        distance = fmax(driver.room, 0.0f);
        speed = fmin(speed, distance / driver.dt);
    }
    return (Motion){motion.agent, motion.odometer + counts(distance), speed, motion.length};
}
