// Bellman-Ford over lanes. Costs are whole numbers, so every device finds the same routes.

// One work-item works out the costs of one carriageway's lanes for one class of vehicle, from those of the lanes
// beyond. It reads `costs`, and writes only its own part of `improved`. The last destination is any way off the roads.
kernel void relax(uint count, uint destinations, uint classes, global const Lane *lanes, global const Carriageway *carriageways,
                  global const Turn *turns, global const Queue *queues, global const int *costs, global int *improved,
                  global int *changed) {
    uint index = get_global_id(0);
    if (index >= count) return;
    Carriageway way = carriageways[index / classes];
    int access = index % classes, width = destinations + 1, stride = classes * width;
    size_t first = ((size_t)way.first_lane * classes + access) * width;
    for (int i = 0; i < way.lanes; i++) {
        Lane lane = lanes[way.first_lane + i];
        global int *own = improved + first + i * stride;
        for (int d = 0; d < width; d++) own[d] = UNREACHABLE;
        if (!(lane.classes >> access & 1)) continue;
        if (lane.destination >= 0) own[lane.destination] = own[destinations] = lane.cost;
        for (int t = lane.first_turn; t < lane.first_turn + lane.turns; t++) {
            if (!(turns[t].classes >> access & 1)) continue;
            global const int *onward = costs + ((size_t)turns[t].exit * classes + access) * width;
            int cost = lane.cost + queues[way.first_lane + i].delay + turns[t].cost;
            for (int d = 0; d < width; d++) own[d] = min(own[d], onward[d] + cost);
        }
        if (lane.district >= 0 && access == 0) own[lane.district] = lane.cost / 2;
    }
    // Changing lane: one sweep away from the kerb, and one back.
    for (int step = 1; way.roomy && step < 2 * way.lanes - 1; step++) {
        int i = step < way.lanes ? step : 2 * way.lanes - 2 - step;
        global int *own = improved + first + i * stride, *beside = own + (step < way.lanes ? -stride : stride);
        if (!(lanes[way.first_lane + i].classes >> access & 1)) continue;
        for (int d = 0; d < width; d++) own[d] = min(own[d], beside[d] + CHANGE_COST);
    }
    int differs = 0;
    for (int i = 0; i < way.lanes; i++) {
        for (int d = 0; d < width; d++) differs |= improved[first + i * stride + d] ^ costs[first + i * stride + d];
    }
    if (differs) atomic_or(changed, 1);
}
