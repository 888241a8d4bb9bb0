// What a person wants: a goal, a crossing on the way to it, and a cell to wait in.

#define LOOK_AHEAD 7        // Steps of 0.4 m, in which it notices a crossing.
#define HESITATION 0.8f     // Seconds that it walks on toward a closed crossing before looking for a cell.
#define BOUNDARY 0.9f       // Metres from a zone's cells at which it waits for one.

typedef struct {
    float2 direction;
    float haste;  // The share of its pace that it wants.
    int zone;     // Where it wants a cell, or -1.
#if HAS_HEROES || HAS_OBSTACLES
    float urgency;  // From 0 to 1: how far it presses past others.
    int queues;     // It is waiting for a box to move, so squeezing by would gain nothing.
    int flees;      // From a box, so it does not make for the gap that others have left in front of that.
#endif
} Wish;

// Any that it can reach, other than the last. A share of trips go to a zone, but none from one zone to another.
int draw_goal(Ground g, int agent, int last, int square, uint when) {
    int chosen = max(last, 0);
    float best = 0.0f;
    bool stops = (last < 0 || g->goals[last].zone < 0) && random4(g->setup->seed, STREAM_GOAL, agent, when * 64).y < g->setup->stop_share;
    for (int goal = 0; goal < g->setup->goals; goal++) {
        float distance = way_to(g, goal, square).z;
        if (goal == last || distance == FAR || (last >= 0 && distance < g->goals[goal].near)) continue;
        float draw = random4(g->setup->seed, STREAM_GOAL, agent, when * 64 + goal).x + (stops == (g->goals[goal].zone >= 0));
        if (draw > best) best = draw, chosen = goal;
    }
    return chosen;
}

Person create(Ground g, int slot, int births, float2 point) {
    int agent = slot + births * g->setup->slots, square = square_at(g, point), goal = draw_goal(g, agent, -1, square, 0);
    float4 draws = random4(g->setup->seed, STREAM_PERSON, agent, 0);
    float3 way = way_to(g, goal, square);
    return (Person){
        .agent = agent, .births = births, .x = point.x, .y = point.y, .z = g->setup->has_storeys ? g->squares[square].z : 0.0f, .shift = g->shift,
        .ex = way.x, .ey = way.y, .yaw = exact_atan2(way.y, way.x),
        .pace = g->setup->speed * (1.0f + 0.6f * g->setup->variety * (draws.x + draws.y - 1.0f)),
        .radius = RADIUS * (1.0f + 0.36f * g->setup->variety * (draws.z - 0.5f)), .phase = draws.w,
        .goal = goal, .distance = way.z, .crossing = -1, .zone = -1, .cell = -1,
    };
}

bool is_open(Ground g, global const CrossingState *states, int crossing) { return !g->setup->has_traffic || states[crossing].state == OPEN; }

int crossing_ahead(Ground g, float2 point, int goal, int square) {
    int own = g->squares[square].crossing;
    for (int i = 0; i < LOOK_AHEAD; i++) {
        point += way_to(g, goal, square).xy * 0.4f;
        square = square_at(g, point);
        if (g->squares[square].crossing >= 0 && g->squares[square].crossing != own) return g->squares[square].crossing;
    }
    return -1;
}

// The shortest way would put everyone in one file along a crossing's edge. So each goes straight over, in its own
// line, toward the right. `way` is kept for one who only skirts the crossing.
float2 way_over(Ground g, const Person *person, int crossing, float2 way) {
    Crossing c = g->crossings[crossing];
    float2 middle = (float2)(c.x, c.y), axis = (float2)(c.dx, c.dy), to = (float2)(person->x, person->y) - middle;
    float2 ends = (float2)(way_to(g, person->goal, square_at(g, middle - axis * (0.5f * c.half_length))).z,
                           way_to(g, person->goal, square_at(g, middle + axis * (0.5f * c.half_length))).z);
    if (ends.x < ends.y) axis = -axis;
    float gone = along(to, axis), left = across(axis, to);
    if (fmin(ends.x, ends.y) > person->distance + (gone > 0.0f ? 3.0f * gone : 0.0f) || gone > c.half_length - 0.8f || fabs(left) > 2.5f) return way;
    float line = (c.half_width - 0.45f) * (1.5f * random4(g->setup->seed, STREAM_LOOK, person->agent, 0).y - 1.0f);
    float2 straight = unit(axis * clamp(-gone - c.half_length, 1.5f, 3.0f) + (float2)(-axis.y, axis.x) * clamp(line - left, -2.5f, 2.5f));
    bool gains = along(straight, way) > 0.35f;  // Or it could go to and fro for ever.
    return !gains || person->blocked > 1.0f || ground_at(g, middle + to + straight * 0.5f).x < 0.2f ? way : straight;
}

// Those who share a cell stand round it.
float2 own_place(Ground g, const Person *person) {
    global const Cell *cell = g->cells + g->zones[person->zone].first_cell + person->cell;
    return (float2)(cell->x, cell->y) + exact_cos_sin(2.4f * (float)person->sharers) * (0.33f * sqrt((float)person->sharers));
}

// Counts and bits come to the same whatever their order, and nobody reads them in this pass.
void leave_cell(Ground g, Person *person) {
    atomic_dec(&g->fills[g->zones[person->zone].first_cell + person->cell].value);
    atomic_and(&g->zone_states[person->zone].mask[person->cell >> 5].value, ~(int)(1u << (person->cell & 31)));
    atomic_dec(&g->zone_states[person->zone].inside);
    atomic_inc(&g->zone_states[person->zone].visits);
    person->zone = person->cell = -1;
}

// The zone at the nearer end of a crossing, or -1.
int kerb_zone(Ground g, int crossing, float2 point) {
    int best = -1;
    float least = 25.0f;
    for (int side = 0; side < 2; side++) {
        int zone = side ? g->kerbs[crossing].far : g->kerbs[crossing].near;
        if (zone < 0) continue;
        global const Cell *cell = g->cells + g->zones[zone].first_cell + g->zones[zone].cells / 2;
        float2 to = (float2)(cell->x, cell->y) - point;
        if (along(to, to) < least) least = along(to, to), best = zone;
    }
    return best;
}

// A person who leaves the scene is given the agent -1.
Wish think(Ground g, global const CrossingState *states, Person *person, int slot, uint tick) {
    float2 point = (float2)(person->x, person->y);
    int square = square_at(g, point);
    // A square that is partly wall has no way of its own.
    float3 way = way_to(g, person->goal, g->squares[square].clearance < THIN ? square_at(g, point + unit(ground_at(g, point).yz) * CELL) : square);
    Goal goal = g->goals[person->goal];
    Wish wish = {way.xy, 1.0f, -1};
    person->distance = way.z;
    if (g->setup->has_traffic && person->zone < 0 && (tick + slot) % 4 == 0) {
        person->crossing = crossing_ahead(g, point, person->goal, square);
        if (person->crossing < 0) person->waited = 0;
    }
    bool must_wait = person->crossing >= 0 && !is_open(g, states, person->crossing);
    if (person->crossing >= 0) atomic_max(&g->calls[person->crossing].waited, 1 + (uint)((float)person->waited * g->setup->dt * 1000.0f));
    person->waited += must_wait;
    int crossing = g->squares[square].crossing >= 0 ? g->squares[square].crossing : person->crossing;
    if (crossing >= 0 && g->kerbs[crossing].near >= 0) wish.direction = way_over(g, person, crossing, way.xy);

    if (person->zone >= 0) {
        float2 to = own_place(g, person) - point;
        float distance = sqrt(along(to, to)), dwell = g->zones[person->zone].dwell;
        bool is_there = distance < (person->speed > 0.0f ? 0.08f : 0.3f) || person->blocked > 1.0f;
        if (person->crossing < 0) {
            person->waited += is_there;
            dwell *= 1.0f + g->setup->variety * (random4(g->setup->seed, STREAM_DWELL, person->agent, person->zone).x - 0.5f);
            must_wait = (float)person->waited * g->setup->dt < dwell;
        }
        if (must_wait) return (Wish){unit(to), is_there ? 0.0f : fmin(0.2f + 0.6f * distance, 1.0f), -1};
        leave_cell(g, person);
        if (person->crossing < 0) person->goal = draw_goal(g, person->agent, person->goal, square, tick);
        person->blocked = 0.0f;
    } else if (must_wait && g->squares[square].crossing < 0) {
        float seconds = (float)person->waited * g->setup->dt;
        wish.haste = seconds < HESITATION ? 0.8f : seconds < 2.0f * HESITATION ? 0.4f : 0.0f;
        if (seconds > HESITATION) wish.zone = kerb_zone(g, person->crossing, point);
    } else if (way.z < goal.near && goal.zone >= 0) {
        person->crossing = -1;
        person->waited = 0;
        wish.haste = clamp(way.z - BOUNDARY, 0.0f, 1.0f);
        wish.zone = goal.zone;
    } else if (way.z < goal.near && goal.leaves && !HAS_DOORS) {
        person->agent = -1;
    } else if (way.z < goal.near || way.z == FAR) {
        person->goal = draw_goal(g, person->agent, person->goal, square, tick);
        wish.haste = 0.0f;
    }
    return wish;
}
