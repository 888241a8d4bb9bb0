// Bellman-Ford over lanes. Costs are whole numbers, so every device finds the same routes.

// One work-item improves the costs of one lane for one size of vehicle. It reads `costs`, and writes only its own
// part of `improved`. The last destination is any way out.
kernel void relax(uint count, uint destinations, global const Lane *lanes, global const Turn *turns,
                  global const int *costs, global int *improved, global int *changed) {
    uint index = get_global_id(0);
    if (index >= count) return;
    Lane lane = lanes[index / 2];
    uint size = index % 2, width = destinations + 1;
    global const int *old = costs + (size_t)index * width;
    global int *own = improved + (size_t)index * width;
    for (uint d = 0; d < width; d++) own[d] = old[d];
    if (!(lane.sizes >> size & 1)) return;
    if (lane.destination >= 0) own[lane.destination] = own[destinations] = lane.cost;
    for (int t = lane.first_turn; t < lane.first_turn + lane.turns; t++) {
        if (!(turns[t].sizes >> size & 1)) continue;
        global const int *onward = costs + ((size_t)turns[t].exit * 2 + size) * width;
        int cost = lane.cost + turns[t].cost;
        for (uint d = 0; d < width; d++) own[d] = min(own[d], onward[d] + cost);
    }
    bool differs = false;
    for (uint d = 0; d < width; d++) differs |= own[d] != old[d];
    if (differs) atomic_or(changed, 1);
}
