// The sums behind the results, sampled once a second.

#define LEAST_FLOW 0.02f
#define QUEUEING 2.0f  // Metres a second.
#define MEMORY 60.0f   // Samples. The tiny amount added keeps the mean clear of subnormals, which some devices flush.

// One work-item adds one vehicle to the track under it. Sums of whole numbers do not depend on their order.
BRANCHY kernel void tally(uint count, MAP_PARAMETERS, uint off_map, global const Motion *motions) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    GATHER_MAP;
    Motion motion = motions[slot];
    if (motion.agent < 0) {
        if (!setup->by_flow && is_wanted(m, slot)) add_wide(&tallies[off_map].samples, 1);
        return;
    }
    if (vehicles[slot].off_road) return;
    if (motion.phase != OUTSIDE) atomic_inc(&zone_states[visits[slot].zone].inside);
    if (motion.phase == PARKED) return;
    float along;
    int track = track_under(m, vehicles + slot, motion.odometer, &along);
    float wanted = vehicles[slot].pace * tracks[track].speed_limit;
    if (motion.speed > 0.0f && tracks[track].slowest < wanted) wanted = fmin(wanted, bend_speed(tracks + track, points, along));
    uint decimetres = 10.0f * motion.speed + 0.5f, delay = 100.0f * fmax(1.0f - motion.speed / wanted, 0.0f) + 0.5f;
    add_wide(&tallies[track].samples, 1);
    add_wide(&tallies[track].decimetres, decimetres);
    add_wide(&tallies[track].delay, delay);
    if (motion.speed < QUEUEING) atomic_inc(&tallies[track].now);
}

// One work-item folds its own track's present queue into that track's sums, and its lane's delay.
BRANCHY kernel void note_queues(uint count, uint lanes, global Tally *tallies, global Queue *queues) {
    uint track = get_global_id(0);
    if (track >= count) return;
    if (track < lanes) {
        global Queue *queue = queues + track;
        queue->standing += ((float)tallies[track].now - queue->standing) * (1.0f / MEMORY) + 1e-6f;
        queue->flow += ((float)(queue->served - queue->counted) - queue->flow) * (1.0f / MEMORY) + 1e-6f;
        queue->counted = queue->served;
        queue->delay = (int)(queue->standing / (queue->flow + LEAST_FLOW) * COST_PER_SECOND);  // Little's law.
    }
    if (!tallies[track].now) return;
    tallies[track].queued += tallies[track].now;
    tallies[track].most = max(tallies[track].most, tallies[track].now);
    tallies[track].now = 0;
}
