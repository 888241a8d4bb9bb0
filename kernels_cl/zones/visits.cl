// A vehicle's visit to a zone. Visits and zones change only in the splice pass, so anyone may read them while driving.
// Vehicles leave a zone in the order that they came, and each visit names the one before it.

// Visit.phase. FEEDING is moving across to the feeder, and FILTERING is on it. While FILTERING or PARKED, a vehicle is
// beside its lane and not in that lane's list.
enum { OUTSIDE, FEEDING, FILTERING, PARKED, INSIDE, LEAVING };

bool is_beside_lane(int phase) { return phase == FILTERING || phase == PARKED; }

global const Cell *cell_of(Map m, global const Visit *visit) { return m->cells + m->zones[visit->zone].first_cell + visit->cell; }

// `slot` if its vehicle is still in the zone from before `order`, and otherwise -1.
int still_in(Map m, int slot, int zone, uint order) {
    return slot >= 0 && m->visits[slot].phase != OUTSIDE && m->visits[slot].zone == zone && m->visits[slot].order < order ? slot : -1;
}

int visitor_before(Map m, global const Visit *visit) { return still_in(m, visit->previous, visit->zone, visit->order); }

float visitor_tail(Map m, global const Motion *motions, int slot) {
    return metres(m->visits[slot].start, motions[slot].odometer) - motions[slot].length;
}

// The next zone on a lane that a vehicle of this kind uses and has yet to reach, or -1.
int zone_ahead(Map m, int lane, int kind, float along) {
    if (!m->lanes[lane].zone_users || !(m->lanes[lane].zone_users & m->kinds[kind].group)) return -1;
    for (int z = m->lanes[lane].first_zone, i = 0; i < m->lanes[lane].zones; i++, z++) {
        if (m->zones[z].users & m->kinds[kind].group && along <= m->zones[z].hold) return z;
    }
    return -1;
}

// Where a vehicle with no ticket must stop. Those with no cell stay behind a box.
float stop_line(Map m, int slot, int lane) {
    bool in_box = m->lanes[lane].hold < m->lanes[lane].stop && m->visits[slot].phase >= INSIDE && m->zones[m->visits[slot].zone].lane == lane;
    return in_box ? m->lanes[lane].stop : m->lanes[lane].hold;
}

// Whether a stretch of a lane is free of zones that would get in the way of a lane change by this kind of vehicle.
bool is_clear_of_zones(Map m, int lane, int kind, float from, float to) {
    for (int z = m->lanes[lane].first_zone, i = 0; i < m->lanes[lane].zones; i++, z++) {
        global const Zone *zone = m->zones + z;
        if ((zone->users & m->kinds[kind].group || !zone->off_lane) && from < zone->exit && to > zone->reach) return false;
    }
    return true;
}

void flip(global ZoneState *state, int cell) { state->mask[cell >> 5].value ^= (int)(1u << (cell & 31)); }

// The first free cell that is not ahead of `before`, the last to come, while that one still waits. -1 if there is none.
// `column` is the one that it must be in, or -1. In a shared zone it is the first of the least filled.
int free_cell(Map m, int z, int before, int column) {
    global const Zone *zone = m->zones + z;
    if (zone->shared) {
        global const Word *fills = m->fills + zone->first_cell;
        int least = 0;
        for (int c = 1; c < zone->cells; c++) least = fills[c].value < fills[least].value ? c : least;
        return least;
    }
    for (int c = before >= 0 && m->visits[before].phase != LEAVING ? m->visits[before].cell + 1 : 0; c < zone->cells; c++) {
        if (!is_held(m->zone_states + z, c) && (column < 0 || m->cells[zone->first_cell + c].column == column)) return c;
    }
    return -1;
}
