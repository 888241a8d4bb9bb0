// Putting the rules together.

// The vehicle's motion at the end of the tick.
Motion moved(Map m, global const Motion *motions, int slot) {
    global Vehicle *vehicle = m->vehicles + slot;
    Motion motion = motions[slot];
    bool visiting = motion.phase != OUTSIDE, beside = is_beside_lane(motion.phase);
    float along;
    Driver driver = driver_of(m, vehicle, motion.speed, m->tracks[track_under(m, vehicle, motion.odometer, &along)].speed_limit);
    mind_direction(m, &driver, motions, slot);
    if (m->setup->crossings) mind_crossings(m, &driver, vehicle, motion);
    if (motion.speed == 0.0f && !vehicle->off_road && !visiting) {  // Much of a city's traffic stands in queues, and needs no more thought.
        Leg leg = vehicle->leg[vehicle->legs - 1];
        float gap = neighbour(m, motions, leg.lane, leg.place - 1).tail - metres(leg.start, motion.odometer);
        if (vehicle->legs == 1 && gap <= QUEUE_GAP) {
            vehicle->pull = 0.0f;
            return motion;
        }
    }
    if (visiting) mind_visit(m, &driver, motions, slot);
    if (vehicle->driveway >= 0) {
        mind_bends(m, &driver, driveway_track(m, vehicle->driveway), metres(vehicle->driveway_start, motion.odometer));
    }
    if (vehicle->off_road) driver.allowed = fmin(driver.allowed, driveway_track(m, vehicle->driveway)->speed_limit);
    if (vehicle->leaving[0].lane >= 0) {
        mind_leader(m, &driver, motions, slot, vehicle->leaving[0]);
        driver.allowed = fmin(driver.allowed, vehicle->change_length / QUICKEST_CHANGE);
    }
    // A driver who needs the next lane and finds no gap drops back to look for one.
    if (vehicle->urge >= 0 && vehicle->legs == 1 && vehicle->leaving[0].lane < 0) {
        float slowest = DROP_BACK_TO * m->tracks[vehicle->urge].speed_limit;
        driver.allowed = fmin(driver.allowed, fmax(driver.speed - DROP_BACK * driver.dt, slowest));
    }
    for (int i = 0; i < vehicle->legs && !vehicle->off_road && !beside; i++) {
        Leg leg = vehicle->leg[i];
        along = metres(leg.start, motion.odometer);
        mind_leader(m, &driver, motions, slot, leg);
        mind_boundary(m, &driver, slot, leg, along);
        if (vehicle->legs == 1 && !visiting) mind_guest(m, &driver, motions, leg.lane, along);
        mind_bends(m, &driver, m->tracks + leg.lane, along);
        if (i > 0) {
            global const Track *turn = turn_track(m, leg.turn);
            mind_bends(m, &driver, turn, along + turn->length);
            mind_tickets(m, &driver, motions, slot, leg, m->kinds[vehicle->kind].size, along + turn->length);
        }
        if (i == vehicle->legs - 1 && m->lanes[leg.lane].junction >= 0) {
            float to_line = stop_line(m, slot, leg.lane) - along;
            driver.allowed = fmin(driver.allowed, approaching(&driver, to_line - STOP_SHORT, 0.0f));
            driver.room = fmin(driver.room, to_line);
        }
    }

    // Brakes bite at once, but a driver takes a moment to get back on the throttle. That is how jams start.
    float wanted = (driver.allowed - driver.speed) / driver.dt, pull = fmax(vehicle->pull, driver.speed > 0.0f ? -1.0f : 0.0f);
    vehicle->pull = fmin(wanted, pull + (wanted - pull) * fmin(driver.dt / THROTTLE_LAG, 1.0f));
    if (vehicle->pull < wanted) driver.allowed = driver.speed + vehicle->pull * driver.dt;
    if (fabs(vehicle->pull) < 1e-6f) vehicle->pull = 0.0f;  // Short of the subnormals that some devices flush.
    motion.speed = fmax(fmax(driver.allowed, driver.speed - HARDEST_BRAKING * driver.dt), 0.0f);
    float distance = 0.5f * (driver.speed + motion.speed) * driver.dt;
    if (distance > driver.room) {
        distance = fmax(driver.room, 0.0f);
        motion.speed = fmin(motion.speed, distance / driver.dt);
    }
    motion.odometer += counts(distance);
    return motion;
}
