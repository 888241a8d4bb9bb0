// Bringing vehicles onto the map and into lanes.

int draw_kind(MAP_PARAMETERS, bool large_fits, float draw) {
    int last = (large_fits ? setup->kinds : setup->small_kinds) - 1, kind = 0;
    while (kind < last && draw * kinds[last].odds >= kinds[kind].odds) kind++;
    return kind;
}

// One of the destinations that can be reached from a lane, or "any way out" if none can.
int draw_destination(MAP_PARAMETERS, int lane, int size, int agent, uint when) {
    global const int *from_here = costs_from(MAP, lane, size);
    float total = 0.0f;
    for (int d = 0; d < setup->destinations; d++) total += from_here[d] < UNREACHABLE ? appeal[d] : 0.0f;
    float left = total * random4(setup->seed, STREAM_TRIP, agent, when).x;
    int chosen = setup->destinations;
    for (int d = 0; d < setup->destinations && left >= 0.0f; d++) {
        if (from_here[d] >= UNREACHABLE) continue;
        chosen = d;
        left -= appeal[d];
    }
    return chosen;
}

// Put a vehicle at the back of a lane's queue. Only the owner of the lane's start may call this.
void admit(MAP_PARAMETERS, int slot, int agent, int turn, int lane, uint start) {
    global Vehicle *vehicle = vehicles + slot;
    global Queue *queue = queues + lane;
    int leader = queue->admitted ? queue->last : -1;
    vehicle->leg[vehicle->legs++] = (Leg){turn, lane, start, queue->admitted, leader, queue->last_agent, queue->last_start};
    vehicle->waited = 0;
    queue->admitted++;
    queue->booked += kinds[vehicle->kind].need;
    queue->last = slot;
    queue->last_agent = agent;
    queue->last_start = start;
}

// A new vehicle with its nose `along` a lane, `gap` behind one moving at `ahead`, as fast as is comfortable there.
Motion create(MAP_PARAMETERS, int slot, int agent, int lane, float along, float gap, float ahead) {
    global Vehicle *vehicle = vehicles + slot;
    vehicle->pace = 0.85f + 0.15f * random4(setup->seed, STREAM_DRIVER, agent, 0).x;
    vehicle->destination = draw_destination(MAP, lane, kinds[vehicle->kind].size, agent, 0);
    vehicle->legs = 0;
    admit(MAP, slot, agent, -1, lane, 0);
    float spare = fmax(gap - QUEUE_GAP, 0.0f);
    float speed = fmin(vehicle->pace * bend_speed(tracks + lane, points, along), spare / HEADWAY);
    speed = fmin(speed, sqrt(ahead * ahead + spare));
    if (lanes[lane].junction >= 0) speed = fmin(speed, sqrt(BRAKING * fmax(lanes[lane].stop - STOP_SHORT - along, 0.0f)));
    return (Motion){agent, counts(along), speed, kinds[vehicle->kind].length};
}

// The gap behind the last vehicle on an entry lane for a newcomer this long, and that vehicle's speed.
float2 entry_gap(MAP_PARAMETERS, global const Motion *motions, int lane, float length) {
    Queue queue = queues[lane];
    if (!queue.admitted || motions[queue.last].agent != queue.last_agent) return (float2)(FAR, 0.0f);
    Motion last = motions[queue.last];
    return (float2)(metres(queue.last_start, last.odometer) - last.length - length, last.speed);
}

// One work-item fills one lane, front to back. It writes that lane's queue, and slots given to that lane alone.
kernel void place(uint count, MAP_PARAMETERS, global const Start *starts, global Motion *motions) {
    uint lane = get_global_id(0);
    if (lane >= count) return;
    Start start = starts[lane];
    int spare = lanes[lane].storage - start.vehicles * setup->small_need;
    float nose = lanes[lane].stop - STOP_SHORT, gap = FAR, ahead = 0.0f;
    for (int i = 0; i < start.vehicles; i++) {
        int slot = start.first_slot + i;
        float4 draws = random4(setup->seed, STREAM_PLACE, slot, 0);
        int kind = draw_kind(MAP, lanes[lane].sizes & 2, draws.x);
        if (kinds[kind].need - setup->small_need > spare) kind = draw_kind(MAP, false, draws.y);
        spare -= kinds[kind].need - setup->small_need;
        int extra = (int)((float)spare * (0.25f + 1.5f * draws.z) / (float)(start.vehicles - i + 1));
        spare -= extra;
        nose -= metres(0, extra);
        vehicles[slot].kind = kind;
        Motion motion = create(MAP, slot, slot, lane, nose, gap + metres(0, extra), ahead);
        motions[slot] = motion;
        nose -= metres(0, kinds[kind].need);
        gap = metres(0, kinds[kind].need) - motion.length;
        ahead = motion.speed;
    }
}
