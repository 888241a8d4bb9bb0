// Bringing vehicles onto the map: spread over the lanes at first, and then at its edges and from buildings.

#define LEAST_WILLING 0.002f  // So that the number is kept even when every way in is jammed.
#define FEW_ENTRIES 16

// One of the kinds whose class is among `classes`, by their shares.
int draw_kind(Map m, int classes, float draw) {
    float total = 0.0f;
    for (int k = 0; k < m->setup->kinds; k++) total += classes >> m->kinds[k].access & 1 ? m->kinds[k].share : 0.0f;
    float left = total * draw;
    int chosen = 0;
    for (int k = 0; k < m->setup->kinds && left >= 0.0f; k++) {
        if (!(classes >> m->kinds[k].access & 1)) continue;
        chosen = k;
        left -= m->kinds[k].share;
    }
    return chosen;
}

// A new vehicle of the slot's kind, with its nose `along` a lane, as fast as is comfortable there.
Motion create(Map m, global const Motion *motions, int slot, int agent, int lane, int place, float along) {
    global Vehicle *vehicle = m->vehicles + slot;
    global const Lane *own = m->lanes + lane;
    Kind kind = m->kinds[vehicle->kind];
    float4 character = random4(m->setup->seed, STREAM_DRIVER, agent, 0) * m->setup->variety;
    vehicle->pace = 1.0f - 0.3f * character.x;
    vehicle->headway = m->setup->headway * (1.0f + 0.6f * (character.y - 0.5f * m->setup->variety));
    vehicle->acceleration = kind.acceleration * (1.0f + 0.6f * (character.z - 0.5f * m->setup->variety));
    vehicle->destination = draw_destination(m, lane, kind.access, agent, 0);
    bool has_aims = m->carriageways[own->carriageway].aims;
    vehicle->movement = has_aims ? draw_aim(m, lane, kind.access, agent, 0) : draw_movement(m, own->first_turn, own->turns, agent, 0);
    vehicle->driveway = vehicle->urge = vehicle->leaving[0].lane = -1;
    vehicle->blocked = vehicle->off_road = vehicle->yielded = 0;
    vehicle->booking = kind.need;
    vehicle->pull = 0.0f;
    for (int i = 0; i < HISTORY; i++) vehicle->history[i].value = -1;

    Neighbour ahead = neighbour(m, motions, lane, place - 1);
    float spare = fmax(ahead.tail - along - QUEUE_GAP, 0.0f);
    float speed = fmin(vehicle->pace * bend_speed(m->tracks + lane, m->points, along), spare / vehicle->headway);
    speed = fmin(speed, sqrt(ahead.speed * ahead.speed + spare));
    if (own->junction >= 0) speed = fmin(speed, sqrt(BRAKING * fmax(own->hold - STOP_SHORT - along, 0.0f)));
    int zone = zone_ahead(m, lane, vehicle->kind, along);
    if (zone >= 0) speed = fmin(speed, sqrt(BRAKING * (m->zones[zone].hold - along)));
    if (m->setup->crossings && m->first_spans[lane].value < m->first_spans[lane + 1].value) {
        speed = fmin(speed, sqrt(BRAKING * fmax(first_crossing(m, lane, along - kind.length) - along, 0.0f)));
    }
    speed = fmin(speed, first_speed(m, lane, kind.size, along));
    vehicle->legs = 1;
    vehicle->leg[0] = enlist(m, lane, place, (Occupant){slot, agent, 0}, -1, kind.need);
    return (Motion){agent, counts(along), speed, kind.length, -1, COMING, 0, OUTSIDE};
}

// Where on its lane a vehicle at an entry has its nose. On a driveway, that is as far before the join as it has to go.
float entry_nose(Map m, Entry entry, float length) {
    return length + (entry.driveway < 0 ? 0.0f : m->driveways[entry.driveway].along - driveway_track(m, entry.driveway)->length);
}

// Its place in the lane's list, or -1 if a vehicle of this kind can't come in now.
int place_at_entry(Map m, global const Motion *motions, Entry entry, Kind kind) {
    float nose = entry_nose(m, entry, kind.length);
    int place = entry.driveway < 0 ? m->queues[entry.lane].next : place_for(m, motions, entry.lane, nose);
    Neighbour ahead = neighbour(m, motions, entry.lane, place - 1);
    bool clear = ahead.tail - nose >= 1.5f * QUEUE_GAP + m->setup->headway * ahead.speed;
    if (!clear || !has_room(m, entry.lane, kind.need, -1) || !can_list(m, motions, entry.lane)) return -1;
    if (!may_come_in(m, motions, entry, kind, nose)) return -1;
    if (m->setup->crossings && !are_free_between(m, entry.lane, nose - kind.length, nose + 1.0f)) return -1;
    if (entry.driveway < 0) return place;
    if (m->setup->crossings && !are_free_between(m, m->driveways[entry.driveway].track, 0.0f, kind.length + 1.0f)) return -1;
    bool can_finish = sure_reach(m, motions, entry.lane, place) > m->driveways[entry.driveway].along + kind.length;
    bool unhurried = imposed_on(m, motions, entry.lane, place, nose - kind.length, 0.0f) > -0.5f;
    return place >= m->queues[entry.lane].served && can_finish && unhurried ? place : -1;
}

// With demand by flow, most slots are empty and usually nobody is waiting. Looking at a few gates is quicker than a draw.
bool may_be_waiting(Map m) {
    if (!m->setup->by_flow || m->setup->entries > FEW_ENTRIES) return true;
    uint waiting = 0;
    for (int entry = 0; entry < m->setup->entries; entry++) waiting |= m->gates[entry].waiting;
    return waiting;
}

// An empty slot draws an entry and a kind of vehicle, and claims that carriageway if the vehicle could come in now.
void ask_to_appear(Map m, global const Motion *motions, int slot, uint tick, global uint *claims) {
    if (m->setup->entries == 0 || !may_be_waiting(m) || !is_wanted(m, slot)) return;
    float4 draws = random4(m->setup->seed, STREAM_ENTER, slot, tick);
    int first = 0, last = m->setup->entries - 1;
    float odds = draws.x * m->entries[last].odds;
    while (first < last) {
        int middle = (first + last) / 2;
        if (odds < m->entries[middle].odds) last = middle;
        else first = middle + 1;
    }
    if (m->setup->by_flow && m->gates[first].waiting == 0) return;
    Entry entry = m->entries[first];
    global Vehicle *vehicle = m->vehicles + slot;
    vehicle->kind = draw_kind(m, entry.driveway < 0 ? m->lanes[entry.lane].classes : 1, draws.y);
    Kind kind = m->kinds[vehicle->kind];
    if (!m->setup->by_flow && draws.w > willingness(m, entry.lane, kind.access, m->setup->destinations) + LEAST_WILLING) return;
    // Judged as nearly the longest small vehicle at least, or the shortest kinds would take most of the gaps.
    if (entry.driveway < 0) kind.length = fmax(kind.length, metres(0, m->setup->small_need) - QUEUE_GAP - 1.0f);
    if (place_at_entry(m, motions, entry, kind) < 0) return;
    vehicle->request = APPEAR;
    vehicle->target = first;
    claim(claims, m->lanes[entry.lane].carriageway, 1 + (uint)(draws.z * 200.0f), slot);
}

void appear(Map m, global Motion *motions, int slot) {
    global Vehicle *vehicle = m->vehicles + slot;
    Entry entry = m->entries[vehicle->target];
    Kind kind = m->kinds[vehicle->kind];
    int place = place_at_entry(m, motions, entry, kind);
    if (place < 0) return;
    global Gate *gate = m->gates + vehicle->target;
    int agent = m->setup->slots + gate->entered++ * m->setup->entries + vehicle->target;
    gate->waiting -= m->setup->by_flow;
    Motion motion = create(m, motions, slot, agent, entry.lane, place, entry_nose(m, entry, kind.length));
    if (entry.driveway >= 0) {
        vehicle->driveway = entry.driveway;
        vehicle->driveway_start = motion.odometer - counts(kind.length);
        motion.speed = 0.0f;
    }
    motions[slot] = motion;
}

// One work-item fills one lane, front to back. It writes that lane's list, and slots given to that lane alone.
kernel void place(uint count, MAP_PARAMETERS, global const Start *starts, global Motion *motions) {
    uint lane = get_global_id(0);
    if (lane >= count) return;
    GATHER_MAP;
    Start start = starts[lane];
    int spare = lanes[lane].storage - start.vehicles * setup->small_need;
    float nose = lanes[lane].hold - STOP_SHORT, behind_heroes = place_heroes(m, motions, lane);
    for (int i = 0; i < start.vehicles; i++) {
        int slot = start.first_slot + i;
        float4 draws = random4(setup->seed, STREAM_PLACE, slot, 0);
        int kind = draw_kind(m, lanes[lane].classes, draws.x);
        if (kinds[kind].need - setup->small_need > spare) kind = draw_kind(m, 1, draws.y);
        spare -= kinds[kind].need - setup->small_need;
        int extra = (int)((float)spare * (0.25f + 1.5f * draws.z) / (float)(start.vehicles - i + 1));
        spare -= extra;
        nose -= metres(0, extra);
        vehicles[slot].kind = kind;
        if (nose < behind_heroes && may_start_at(m, lane, kinds[kind], nose)) motions[slot] = create(m, motions, slot, slot, lane, queues[lane].next, nose);
        nose -= metres(0, kinds[kind].need);
    }
}
