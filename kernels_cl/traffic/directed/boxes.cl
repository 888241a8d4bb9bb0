// The user's obstacles. A Pass is one spell that one spends on a track, and its extents say where it is meanwhile.

#define BOX_GAP 0.5f       // Metres, on top of the overhang of the discs that extents are measured on.
#define BOX_SIGHT 70.0f    // Seconds for which a driver keeps from being left standing where a box will pass,
#define BOX_SOON 10.0f     // and for which one bears on changing lane.
#define BOX_MARGIN 1.5f    // Seconds between a vehicle and a box that take turns.
#define LINGERS 6.0f       // Seconds, after which it is worth going round.
#define LATEST_FOR_BOX 4.5f
#define FOR_EACH_TICKET 2.5f  // Seconds that a junction may take to clear, for each vehicle in it.
#define CHASED 10.0f       // Seconds in hand, with fewer of which one who is ahead of a box gives way to nobody.

// What a driver goes by.
typedef struct {
    float soon, later;  // How far its nose is sure to get: within BOX_SOON, and in the longer run.
    float queueing;     // The seconds that it may have to wait for others at the junction.
    int chaser;         // The obstacle that it must stay ahead of, or -1.
    bool is_paced;      // It is a hero, and the user sees to it that no box catches it up.
} Outlook;

// Those on a track that would touch this size of vehicle, and that are there now or within so many seconds.
#define EACH_PASS(pass, track, size, seconds)                                                                            \
    for (global const Pass *pass = first_pass(m, (track) * BOX_SIZES + (size)),                                          \
                           *end = m->passes + m->first_passes[(track) * BOX_SIZES + (size) + 1].value;                   \
         pass < end && seconds_to(m, pass->from) < (seconds); pass++)                                                    \
        if (pass->until > now(m))

// They are in the order that they begin. This is the first that is not over.
global const Pass *first_pass(Map m, int list) {
    int first = m->first_passes[list].value, end = m->first_passes[list + 1].value;
    while (first < end) {
        int middle = (first + end) / 2;
        if (m->passes[middle].all_until > now(m)) end = middle;
        else first = middle + 1;
    }
    return m->passes + first;
}

Extent extent_of(Map m, global const Pass *pass) { return *ROW_NOW(m, m->extents, pass->extents); }

bool is_ahead(Extent box, float nose) { return nose < 0.5f * (box.enter + box.clear); }

// The seconds lost in getting up to a slow driver's pace.
float getting_going(global const Pass *pass, float speed, float acceleration) {
    float slower = fmax(1.0f - speed * pass->pace, 0.0f);
    return slower * slower / (2.0f * acceleration * pass->pace);
}

// The seconds that a vehicle could lose, and still not be caught up by a box that drives along its lane.
float in_hand(Map m, global const Pass *pass, Extent box, float tail, float speed, float acceleration) {
    if (box.ahead_by == NEVER) return FAR;
    return seconds_to(m, box.ahead_by) + tail * pass->pace - getting_going(pass, speed, acceleration);
}

// Whether a vehicle will be through before the box comes, and stay ahead of it.
bool goes_first(Map m, const Driver *driver, global const Pass *pass, Extent box, float tail, Outlook outlook, float limit) {
    if (!outlook.is_paced && in_hand(m, pass, box, tail, driver->speed, driver->acceleration) < outlook.queueing) return false;
    float needed = (box.ahead_by == NEVER ? box.reach : box.clear) - tail;
    float room = seconds_to(m, pass->from) < BOX_SOON ? outlook.soon : outlook.later;
    return needed < room && time_to(needed, driver->speed, 0.5f * driver->acceleration, limit) + BOX_MARGIN < seconds_to(m, pass->from);
}

// The boxes on one track, with the nose `along` it, and no further than `before`.
void mind_boxes_on(Map m, Driver *driver, int track, int size, float along, float length, float before, Outlook outlook) {
    EACH_PASS(pass, track, size, BOX_SIGHT) {
        Extent box = extent_of(m, pass);
        float gap = box.keep - BOX_GAP - along, due = seconds_to(m, pass->from), stays = seconds_to(m, box.stays);
        if (box.keep > before || !is_ahead(box, along)) continue;
        if (due > 0.0f) {
            bool too_late = driver->speed * driver->speed > 2.0f * LATEST_FOR_BOX * (gap + BOX_GAP);
            float limit = 0.7f * m->tracks[track].slowest;
            if (pass->comes_along || pass->obstacle == outlook.chaser || too_late) continue;
            if (goes_first(m, driver, pass, box, along - length, outlook, limit)) continue;
        }
        float allowed = approaching(driver, gap, 0.0f);
        if (box.speed > 0.0f && due <= 0.0f) allowed = fmax(allowed, driver->speed + following(driver, gap, box.speed, BOX_GAP) * driver->dt);
        if (stays < BOX_SOON) allowed = fmax(allowed, gap / (stays + BOX_MARGIN));
        driver->allowed = fmin(driver->allowed, allowed);
    }
}

// Whether it is likely to have to wait for the junction at the end of this leg.
bool will_queue(Map m, global const Motion *motions, Motion motion, Leg leg) {
    int first = m->queues[leg.lane].served, ahead = leg.place - first;
    Motion head = motions[occupant(m, leg.lane, first)->slot];
    if (head.state == HELD || (ahead > 0 && head.speed < 3.0f) || motion.wish < 0) return true;
    float comes = (m->lanes[leg.lane].hold - metres(leg.start, motion.odometer)) / (0.7f * m->tracks[leg.lane].speed_limit);
    return open_for(m, m->lanes[leg.lane].junction, m->turns[motion.wish].phases, m->clock->stamp - 1) < fmax(comes, 2.5f * (float)ahead) + 3.0f;
}

float time_to_clear(Map m, global const Motion *motions, int junction) {
    global const Ticket *ticket = m->tickets + m->junctions[junction].first_ticket;
    float seconds = 0.0f;
    for (int i = m->ticket_counts[junction].value; i > 0; i--, ticket++) seconds += ticket_tail(ticket, motions) < ticket->done ? FOR_EACH_TICKET : 0.0f;
    return seconds;
}

// Whether any box is on one of a vehicle's tracks, or coming.
bool has_box_in_sight(Map m, global const Vehicle *vehicle, int size) {
    for (int i = 0; i < vehicle->legs; i++) {
        EACH_PASS(pass, vehicle->leg[i].lane, size, BOX_SIGHT) return true;
        if (i > 0) EACH_PASS(pass, m->setup->lanes + vehicle->leg[i].turn, size, BOX_SIGHT) return true;
    }
    return false;
}

// The obstacle that would soon be upon a vehicle that stopped, or -1.
int chaser_of(Map m, global const Vehicle *vehicle, Motion motion) {
    for (int i = 0; i < vehicle->legs && !vehicle->off_road; i++) {
        float nose = metres(vehicle->leg[i].start, motion.odometer);
        EACH_PASS(pass, vehicle->leg[i].lane, m->kinds[vehicle->kind].size, SIGNAL_SIGHT) {
            Extent box = extent_of(m, pass);
            bool is_behind = !is_ahead(box, nose) || (pass->comes_along && pass->from > now(m));
            if (is_behind && in_hand(m, pass, box, nose - motion.length, motion.speed, vehicle->acceleration) < CHASED) return pass->obstacle;
        }
    }
    return -1;
}

// Whether a box would run into a vehicle that came onto a lane in so many seconds. It can't stop short of `stops`.
bool is_overrun(Map m, int lane, Kind kind, float nose, float stops, float speed, float seconds) {
    EACH_PASS(pass, lane, kind.size, SIGNAL_SIGHT) {
        Extent box = extent_of(m, pass);
        float due = seconds_to(m, pass->from), tail = nose - kind.length;
        if (is_ahead(box, nose)) {
            if (stops < box.keep - BOX_GAP) continue;
            bool comes_back = box.keep < box.enter - 1.0f;
            float through = seconds + getting_going(pass, speed, kind.acceleration) + (box.reach - tail) * pass->pace;
            if (comes_back && through + 2.0f * BOX_MARGIN > due) return true;
            if (due <= 0.0f) continue;
        }
        if (in_hand(m, pass, box, tail, speed, kind.acceleration) < seconds) return true;
    }
    return false;
}

void mind_boxes(Map m, Driver *driver, global const Motion *motions, int slot, int chaser, bool is_paced) {
    global const Vehicle *vehicle = m->vehicles + slot;
    Motion motion = motions[slot];
    int size = m->kinds[vehicle->kind].size;
    Outlook outlook = {FAR, FAR, 0.0f, chaser, is_paced};
    if (!vehicle->off_road && !is_beside_lane(motion.phase) && has_box_in_sight(m, vehicle, size)) {
        Leg last = vehicle->leg[vehicle->legs - 1];
        Neighbour ahead = neighbour(m, motions, last.lane, last.place - 1);
        float along = metres(last.start, motion.odometer);
        outlook.soon = outlook.later = ahead.tail + 3.0f * ahead.speed - QUEUE_GAP - along;
        if (m->lanes[last.lane].junction >= 0) {
            outlook.soon = fmin(outlook.soon, sure_reach(m, motions, last.lane, last.place) - along);
            if (will_queue(m, motions, motion, last)) outlook.later = outlook.soon;
            outlook.queueing = FOR_EACH_TICKET * (float)(last.place - m->queues[last.lane].served);
            outlook.queueing += time_to_clear(m, motions, m->lanes[last.lane].junction);
        }
    }
    if (motion.phase != OUTSIDE) {
        Visit visit = m->visits[slot];
        mind_boxes_on(m, driver, m->script->first_zone_track + visit.zone, size, metres(visit.start, motion.odometer), motion.length, FAR, outlook);
    }
    for (int i = 0; i < vehicle->legs && !vehicle->off_road; i++) {
        Leg leg = vehicle->leg[i];
        float along = metres(leg.start, motion.odometer), before = FAR;
        if (vehicle->driveway >= 0 && !m->driveways[vehicle->driveway].outward && i == vehicle->legs - 1) {
            before = m->driveways[vehicle->driveway].along + DRIVEWAY_BEND + motion.length;
        }
        mind_boxes_on(m, driver, leg.lane, size, along, motion.length, before, outlook);
        if (i > 0) mind_boxes_on(m, driver, m->setup->lanes + leg.turn, size, along + turn_track(m, leg.turn)->length, motion.length, FAR, outlook);
    }
    Leg old = vehicle->leaving[0];
    if (old.lane >= 0) {
        float across = metres(old.start, vehicle->change_start) + vehicle->change_length;
        mind_boxes_on(m, driver, old.lane, size, metres(old.start, motion.odometer), motion.length, across, outlook);
    }
    if (vehicle->driveway >= 0) {
        float along = metres(vehicle->driveway_start, motion.odometer);
        mind_boxes_on(m, driver, m->driveways[vehicle->driveway].track, size, along, motion.length, FAR, outlook);
    }
}

// Where the nearest box ahead that is going nowhere begins, or FAR.
float standing_box(Map m, int track, int size, float nose) {
    float nearest = FAR;
    EACH_PASS(pass, track, size, BOX_SOON) {
        Extent box = extent_of(m, pass);
        if (is_ahead(box, nose) && seconds_to(m, box.stays) > fmax(seconds_to(m, pass->from), 0.0f) + LINGERS) nearest = fmin(nearest, box.keep);
    }
    return nearest;
}

// How far ahead of a nose a track is free of boxes for the next so many seconds. Negative if one would meet the vehicle where it is.
float free_run(Map m, int track, int size, float nose, float length, float seconds, bool minds_behind) {
    float run = FAR;
    EACH_PASS(pass, track, size, seconds) {
        Extent box = extent_of(m, pass);
        float behind = nose - length - box.clear;
        if (behind < 0.0f) run = fmin(run, box.keep - nose + (box.keep > nose ? 2.0f * box.speed : 0.0f));
        else if (minds_behind && behind < fmax(box.speed * (LINGERS - fmax(seconds_to(m, pass->from), 0.0f)), box.reach - box.clear)) return -1.0f;
    }
    return run;
}

// Whether a box would stop a vehicle inside the junction, if it took this turn and came to the line in `arrival` seconds.
bool is_turn_boxed(Map m, global const Motion *motions, int turn, Kind kind, float along, float speed, float arrival, int chaser) {
    global const Track *track = turn_track(m, turn);
    EACH_PASS(pass, m->setup->lanes + turn, kind.size, arrival + BOX_SIGHT) {
        Extent box = extent_of(m, pass);
        float through = time_to(box.reach + kind.length - along, speed, 0.5f * kind.acceleration, 0.7f * track->slowest);
        through += time_to_clear(m, motions, m->lanes[m->turns[turn].entry].junction);
        bool is_followed = box.speed > 2.0f && (pass->comes_along || pass->from <= now(m));
        bool meets = seconds_to(m, pass->from) < through + 2.0f * BOX_MARGIN && seconds_to(m, box.stays) > arrival - BOX_MARGIN;
        bool is_behind = pass->obstacle == chaser && pass->from > now(m);
        if (meets && !is_followed && !is_behind && is_ahead(box, along)) return true;
    }
    int exit = m->turns[turn].exit;
    float box = standing_box(m, exit, kind.size, 0.0f);
    if (box == FAR) return false;
    float room = box - m->lanes[exit].clear - kind.length - QUEUE_GAP;
    for (int place = m->queues[exit].next - 1; room > 0.0f; place--) {
        Neighbour ahead = neighbour(m, motions, exit, place);
        if (ahead.tail > box) break;
        room -= ahead.length + QUEUE_GAP + STOP_SHORT;
    }
    return room <= 0.0f;
}
