// What is keyframed: demand, signals, closed roads and the camera's view. Times are milliseconds from the first frame.

int now(Map m) { return m->clock->now; }

float seconds_to(Map m, int time) { return (float)(time - now(m)) * 0.001f; }

// The last of some rows that has begun, or the first. Each row's first word is when it begins.
int row_now(Map m, global const int *rows, int words, Rows range) {
    int first = range.first, last = range.first + range.count - 1;
    while (first < last) {
        int middle = (first + last + 1) / 2;
        if (rows[(size_t)middle * words] <= now(m)) first = middle;
        else last = middle - 1;
    }
    return first;
}
#define ROW_NOW(m, table, range) ((table) + row_now(m, (global const int *)(table), sizeof(*(table)) / 4, range))

float value_now(Map m, Rows keys, float otherwise) { return keys.count ? ROW_NOW(m, m->keys, keys)->value : otherwise; }

// Whether demand has a use for this slot.
bool is_wanted(Map m, int slot) { return slot < m->clock->wanted; }

float arrival_rate(Map m, int entry) { return value_now(m, m->entry_rates[entry], 1.0f); }

bool is_held_by_keys(Map m, int junction) { return m->junction_stages[junction].count > 0; }

float keyed_open_for(Map m, int junction, int phases) {
    Rows own = m->junction_stages[junction];
    global const Stage *stage = ROW_NOW(m, m->stages, own), *last = m->stages + own.first + own.count - 1;
    if (!(stage->phase & phases)) return 0.0f;
    for (; stage < last && seconds_to(m, stage->red) < SIGNAL_SIGHT; stage++) {
        if (!(stage[1].phase & phases)) return fmax(seconds_to(m, stage->red), 0.0f);
    }
    return FAR;
}

// What it takes to get away by this turn, or from this lane without changing: zero unless closures are in the way.
int toll(Map m, int track, int access) { return m->tolls[track].cost[access].value; }

float share_of(Map m, int turn) { return toll(m, m->setup->lanes + turn, 0) ? 0.0f : m->turns[turn].share; }

// The one work-item sets the clock.
kernel void cue(uint count, MAP_PARAMETERS, uint tick) {
    if (get_global_id(0) >= count) return;
    GATHER_MAP;
    clock->now = (int)(tick * setup->tick_ms) - script->first_frame;
    clock->stamp = tick + 1;
    clock->wanted = (int)value_now(m, script->count, script->first_hero);
}

// The tolls have changed, so one work-item has its own slot's driver think again. It writes that slot alone.
BRANCHY kernel void replan(uint count, MAP_PARAMETERS, uint tick, global Motion *motions) {
    uint slot = get_global_id(0);
    if (slot >= count || motions[slot].agent < 0) return;
    GATHER_MAP;
    global Vehicle *vehicle = vehicles + slot;
    int lane = vehicle->leg[vehicle->legs - 1].lane, access = kinds[vehicle->kind].access, wish = motions[slot].wish;
    if (route_cost(m, lane, access, vehicle->destination) >= UNREACHABLE && vehicle->destination != setup->destinations) {
        vehicle->destination = draw_destination(m, lane, access, motions[slot].agent, tick);
    } else if (wish < 0 || !toll(m, setup->lanes + wish, access)) {
        return;
    }
    motions[slot].wish = vehicle->movement = -1;
}
