// How fast a vehicle may go before and in a zone.

#define ZONE_GAP 0.35f      // Metres behind the one ahead, standing,
#define ZONE_HEADWAY 0.5f   // and seconds, moving.
#define FILTER_SPEED 5.0f

void stop_at(Driver *driver, float distance) {
    driver->allowed = fmin(driver->allowed, approaching(driver, distance - 0.05f, 0.0f));
    driver->room = fmin(driver->room, distance);
}

// Each earlier visitor is followed, unless it stands aside in an earlier cell. Then this one may go as far as its own.
void mind_visitors(Map m, Driver *driver, global const Motion *motions, global const Visit *visit, float along, float to_cell) {
    global const Zone *zone = m->zones + visit->zone;
    Driver close = *driver;
    close.headway = ZONE_HEADWAY;
    for (int slot = visitor_before(m, visit); slot >= 0; slot = visitor_before(m, m->visits + slot)) {
        global const Visit *other = m->visits + slot;
        float tail = visitor_tail(m, motions, slot), room = tail - along - 0.5f * CLOSEST;
        bool aside = zone->shared || (other->cell < visit->cell && fabs(other->left - visit->left) >= zone->width);
        bool in_front = other->cell < visit->cell && room >= to_cell;
        float allowed = driver->speed + following(&close, tail - along, motions[slot].speed, ZONE_GAP) * driver->dt;
        if ((aside || in_front) && tail >= zone->fanned - 0.1f) {
            allowed = fmax(allowed, approaching(driver, to_cell, 0.0f));
            room = fmax(room, to_cell);
        }
        driver->allowed = fmin(driver->allowed, allowed);
        driver->room = fmin(driver->room, room);
    }
}

void mind_visit(Map m, Driver *driver, global const Motion *motions, int slot) {
    global const Visit *visit = m->visits + slot;
    global const Zone *zone = m->zones + visit->zone;
    float along = metres(visit->start, motions[slot].odometer);
    float to_cell = cell_of(m, visit)->along + 0.5f * motions[slot].length - along;
    float slow_from = visit->phase == FEEDING ? zone->reach : visit->in_start;
    driver->allowed = fmin(driver->allowed, approaching(driver, slow_from - along, zone->speed_cap));
    if (visit->phase == FILTERING) {
        driver->allowed = fmin(driver->allowed, fmax(FILTER_SPEED, zone->speed_cap));
        stop_at(driver, zone->hold - along);
    }
    if (visit->phase != LEAVING) stop_at(driver, to_cell);
    bool is_parked = visit->phase != LEAVING && driver->speed == 0.0f && to_cell < 0.1f;
    if (is_parked) driver->room = 0.0f;
    else mind_visitors(m, driver, motions, visit, along, to_cell);
}

// A vehicle that uses a zone waits at its boundary until it has a cell.
void mind_boundary(Map m, Driver *driver, int slot, Leg leg, float along) {
    int z = zone_ahead(m, leg.lane, m->vehicles[slot].kind, along);
    if (z < 0 || m->zones[z].at_line || (m->visits[slot].phase != OUTSIDE && m->visits[slot].zone == z)) return;
    stop_at(driver, m->zones[z].hold - 0.01f - along);
}
