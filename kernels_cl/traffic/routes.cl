// Bellman-Ford over lanes. Costs are whole numbers, so every device finds the same routes.

// One work-item works out the costs of one carriageway's lanes, for one class of vehicle and LANES destinations, from
// those of the lanes beyond. It reads `costs`, and writes only its own part of `improved`. The destination numbered
// `any` is any way off the roads, and `width` is the work-items to a class.
BRANCHY kernel void relax(uint count, uint any_way, uint classes, uint width, global const Lane *lanes, global const Carriageway *carriageways,
                          global const Turn *turns, global const Queue *queues, global const Whole *costs, global Whole *improved, global int *changed) {
    uint index = get_global_id(0), stride = classes * width, part = index % stride, access = part / width;
    if (index >= count) return;
    int first = carriageways[index / stride].first_lane, ways = carriageways[index / stride].lanes, aim = carriageways[index / stride].aim;
    Whole destination = (int)(part % width * LANES) + LANE, own[MAX_LANES], differs = 0;
    for (int i = 0; i < ways; i++) {
        global const Lane *lane = lanes + first + i;
        Whole least = UNREACHABLE;
        if (lane->classes >> access & 1) {
            if (lane->destination >= 0) least = (destination == lane->destination) | (destination == (int)any_way) ? lane->cost : least;
            for (global const Turn *turn = turns + lane->first_turn; turn < turns + lane->first_turn + lane->turns; turn++)
                if (turn->classes >> access & 1) least = min(least, costs[(size_t)turn->exit * stride + part] + (lane->cost + queues[first + i].delay + turn->cost));
            if (access == 0) least = destination == lane->district ? lane->cost / 2 : least;
            if (aim) least = destination == aim ? 0 : least;
        }
        own[i] = least;
    }
    // Changing lane: one sweep away from the kerb, and one back.
    for (int step = 1; carriageways[index / stride].roomy && step < 2 * ways - 1; step++) {
        int i = step < ways ? step : 2 * ways - 2 - step;
        if (lanes[first + i].classes >> access & 1) own[i] = min(own[i], own[step < ways ? i - 1 : i + 1] + CHANGE_COST);
    }
    for (int i = 0; i < ways; i++) {
        size_t place = (size_t)(first + i) * stride + part;
        differs |= own[i] ^ costs[place], improved[place] = own[i];
    }
    if (ANY(differs != 0) && !*changed) atomic_or(changed, 1);
}
