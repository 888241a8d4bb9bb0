// Each lane lists its occupants, front to back, in a ring. A vehicle joins when it gets its ticket for the junction
// before, so the list runs back through that junction. Those that have left stay until they are overwritten.

// Somebody in a lane. With nobody there, `tail` is FAR.
typedef struct {
    float tail, length, speed;
} Neighbour;

global Occupant *occupant(Map m, int lane, int place) {
    return m->occupants + m->lanes[lane].first_occupant + (place & (m->lanes[lane].ring - 1));
}

Neighbour neighbour(Map m, global const Motion *motions, int lane, int place) {
    Neighbour nobody = {FAR, 0.0f, 0.0f};
    if (place < m->queues[lane].oldest) return nobody;
    Occupant who = *occupant(m, lane, place);
    global const Motion *motion = motions + who.slot;
    if (motion->agent != who.agent) return nobody;
    float tail = metres(who.start, motion->odometer) - motion->length;
    return tail > m->tracks[lane].length ? nobody : (Neighbour){tail, motion->length, motion->speed};
}

// What queueing vehicles have booked of a lane. Those with a ticket for the next junction are sure to leave it.
int booked(Map m, int lane) {
    return m->lanes[lane].junction < 0 ? 0 : as_int(m->queues[lane].booked - m->queues[lane].released);
}

bool has_room(Map m, int lane, int need, int slot) {
    if (is_kept_clear(m, lane, slot)) return false;
    int promised = (m->queues[lane].promised_to == slot && slot >= 0) || has_way(m, slot) ? 0 : m->queues[lane].promised;
    return booked(m, lane) + promised + need <= m->lanes[lane].storage + m->lanes[lane].overhang;
}

bool can_list(Map m, global const Motion *motions, int lane) {
    global const Queue *queue = m->queues + lane;
    return (uint)(queue->next - queue->oldest) < m->lanes[lane].ring || neighbour(m, motions, lane, queue->oldest).tail == FAR;
}

// Where a vehicle with its nose `along` the lane would go in the list.
int place_for(Map m, global const Motion *motions, int lane, float along) {
    for (int place = m->queues[lane].next;; place--) {
        Neighbour ahead = neighbour(m, motions, lane, place - 1);
        if (ahead.tail + ahead.length > along) return place;
    }
}

// A vehicle that has gone round the block may still be listed from the time before, with another start.
bool is_listed_at(Map m, Leg leg, int agent, int place) {
    global const Occupant *who = occupant(m, leg.lane, place);
    return place >= m->queues[leg.lane].oldest && place < m->queues[leg.lane].next && who->agent == agent && who->start == leg.start;
}

// A vehicle's place now. One splice a tick moves it by one at most.
int own_place(Map m, Leg leg, int agent) {
    if (is_listed_at(m, leg, agent, leg.place)) return leg.place;
    return is_listed_at(m, leg, agent, leg.place - 1) ? leg.place - 1 : leg.place + 1;
}

// How far along the lane a vehicle at this place is sure to get, even if all those ahead have to queue.
float sure_reach(Map m, global const Motion *motions, int lane, int place) {
    float reach = m->lanes[lane].hold - STOP_SHORT;
    if (m->lanes[lane].junction < 0) return reach;
    for (int ahead = m->queues[lane].served; ahead < place; ahead++) {
        reach -= motions[occupant(m, lane, ahead)->slot].length + QUEUE_GAP + STOP_SHORT;
    }
    return reach;
}

// Only the lane's owner in the current pass may call this or `delist`.
Leg enlist(Map m, int lane, int place, Occupant who, int turn, int need) {
    global Queue *queue = m->queues + lane;
    for (int i = queue->next++; i > place; i--) *occupant(m, lane, i) = *occupant(m, lane, i - 1);
    *occupant(m, lane, place) = who;
    queue->oldest = max(queue->oldest, queue->next - (int)m->lanes[lane].ring);
    queue->booked += need;
    return (Leg){turn, lane, who.start, place};
}

void delist(Map m, Leg leg, int need) {
    global Queue *queue = m->queues + leg.lane;
    queue->next--;
    for (int i = leg.place; i < queue->next; i++) *occupant(m, leg.lane, i) = *occupant(m, leg.lane, i + 1);
    queue->booked -= need;
}
