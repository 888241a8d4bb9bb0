// A tick of a crowd: gather, walk, and then give out cells and places to appear.

#define ACCELERATION 2.5f
#define TURN_RATE 3.5f  // Radians a second.
#define MOST_ASIDE 1.0f  // Radians from the way it wants. Past that it steps sideways.
#define LEAST_CLEARANCE 0.12f

// One work-item puts its own slot's person at its start.
BRANCHY kernel void place(uint count, GROUND_PARAMETERS, global const Spot *spots, global Person *people, global uint *buckets) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    GATHER_GROUND;
    float2 point = (float2)(spots[slot].x, spots[slot].y) + (random4(setup->seed, STREAM_BIRTH, slot, UINT_MAX).xy - 0.5f) * 0.1f;
    buffers.shift = spots[slot].shift;
    people[slot] = create(g, slot, 0, point);
    buckets[slot] = bucket_at(point, 0, 0);
#if IS_DIRECTED
    if (slot >= direction->first_hero) {
        Hero hero = heroes[slot - direction->first_hero];
        Person person = create(g, slot, 0, point = (float2)(spots[slot].x, spots[slot].y));
        float2 way = way_to(g, hero.faces, square_at(g, point)).xy;
        person.goal = hero.first_stop, person.pace = setup->speed, person.ex = way.x, person.ey = way.y, person.yaw = exact_atan2(way.y, way.x);
        people[slot] = person;
        buckets[slot] = bucket_at(point, 0, 0);
    } else if (slot >= cues[0].wanted) {
        people[slot].agent = -1;
        buckets[slot] = NO_BUCKET;
    }
#endif
}

// One work-item copies what others see of one person to its own place in the grid's order.
BRANCHY kernel void gather(uint count, global const uint *starts, global const uint *order, global const Person *people, global Body *bodies) {
    uint index = get_global_id(0);
    if (index >= min(count, starts[GRID_BUCKETS])) return;
    global const Person *person = people + order[index];
    float moving = person->idle || person->zone >= 0 ? 0.0f : 1.0f;
    bodies[index] = (Body){person->x, person->y, person->z, moving * person->ex, moving * person->ey, person->radius, person->distance, order[index]};
}

// An empty slot draws a place in a source, and claims it if nobody is near. Where places may be moved out of view, it
// keeps the place and the way to the source in `person`, and the claim is on a hash of the square.
void ask_to_appear(Buffers *g, Person *person, int slot, uint tick, global const uint *starts, global const Body *bodies, global uint *claims) {
    float4 draws = random4(g->setup->seed, STREAM_BIRTH, slot, tick);
    int birth = min((int)(draws.x * (float)g->setup->births), g->setup->births - 1);
    float2 point = (float2)(g->births[birth].x, g->births[birth].y);
#if IS_DIRECTED
    if (slot >= g->cue.wanted) return;
    g->shift = g->births[birth].shift;
#endif
#if HAS_DOORS
    bool is_seen = !may_come_or_go(g, point, square_at(g, point));
    if (is_seen && !find_way_in(g, &point, draws.zw)) return;
    person->x = point.x, person->y = point.y, person->shift = g->shift, person->goal = is_seen ? g->homes[birth].value : -1;
    birth = scramble(square_at(g, point)) % DOOR_CLAIMS;
#endif
#if HAS_OBSTACLES
    if (is_in_the_way(g, point)) return;
#endif
    for (int i = 0; i < 9; i++) {
        uint bucket = bucket_at(point, i % 3 - 1, i / 3 - 1);
        for (uint b = starts[bucket]; b < starts[bucket + 1]; b++) {
            float2 to = (float2)(bodies[b].x, bodies[b].y) - point;
            if (along(to, to) < 0.5f) return;
        }
    }
    claim(claims, birth, (uint)(draws.y * 255.0f), slot);
}

// Whether a person may put its middle here: off the walls, and not newly onto a crossing that is not open.
bool may_stand(Ground g, global const CrossingState *states, float2 point, int own_crossing, float clearance) {
    int crossing = g->squares[square_at(g, point)].crossing;
    if (crossing >= 0 && crossing != own_crossing && !is_open(g, states, crossing)) return false;
    return clearance > 2.0f * CELL || ground_at(g, point).x >= fmin(clearance, LEAST_CLEARANCE);
}

// The body turns to the way it is going, or in a cell to that cell's heading. Its stride goes with the ground covered.
void animate(Ground g, Person *person, float2 moved, float2 wanted) {
    float dt = g->setup->dt, turn = 0.0f;
    if (person->speed > 0.15f) {
        float aside = clamp(exact_atan2(across(wanted, moved), along(wanted, moved)), -MOST_ASIDE, MOST_ASIDE);
        turn = (aside - wrap_angle(person->yaw - exact_atan2(wanted.y, wanted.x))) * fmin(6.0f * person->speed, 6.0f);
    } else if (person->idle && person->zone >= 0) {
        turn = wrap_angle(g->cells[g->zones[person->zone].first_cell + person->cell].heading - person->yaw) * 2.0f;
    }
    person->yaw = tidy(wrap_angle(person->yaw + clamp(turn, -TURN_RATE, TURN_RATE) * dt));
    float step = person->speed < 0.02f ? 0.0f : (0.2f + 0.35f * person->speed) * person->radius / RADIUS;
    person->step = tidy(person->step + (step - person->step) * fmin(4.0f * dt, 1.0f));
    person->phase += person->speed * dt / (2.0f * fmax(person->step, 0.15f));
    person->phase -= floor(person->phase);
}

// One work-item moves one slot's person and makes its claims. It sees others only in `bodies`, which nobody writes in
// this pass, and writes only its own part of `after` and `buckets`, besides sums and maxima.
BRANCHY kernel void walk(uint count, GROUND_PARAMETERS, uint tick, global const CrossingState *states, global const Person *before,
                         global Person *after, global const uint *starts, global const Body *bodies, global uint *buckets,
                         global uint *zone_claims, global uint *birth_claims) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    GATHER_GROUND;
    Person person = before[slot];
    buffers.shift = person.shift;
    if (person.agent >= 0 && setup->has_storeys) {
        int square = square_at(g, (float2)(person.x, person.y));
        person.z = squares[square].z, buffers.shift = person.shift = twins[square].shift;
    }
    Wish wish;
#if IS_DIRECTED
    take_cue(&buffers, tick);
#endif
#if HAS_HEROES
    if (person.agent >= 0) pass_stops(g, &person, tick);
#endif
#if HAS_DOORS
    if (person.agent >= 0) come_or_go(g, &person, slot, tick);
#endif
    if (person.agent >= 0) wish = think(g, states, &person, slot, tick);
    if (person.agent < 0) {
        if (setup->births) ask_to_appear(&buffers, &person, slot, tick, starts, bodies, birth_claims);
        after[slot] = person;
        buckets[slot] = NO_BUCKET;
        return;
    }
#if HAS_HEROES
    wish = is_on_route(g, &person) ? keep_time(g, &person, wish) : make_way(g, &person, wish, before);
#endif
#if HAS_OBSTACLES
    wish = dodge(g, states, &person, wish);
#endif
    if (wish.zone >= 0) claim(zone_claims, wish.zone, (uint)(fmin(person.distance, 2.5f) * 100.0f), slot);
    float2 from = (float2)(person.x, person.y), point = from;
    int crossing = squares[square_at(g, from)].crossing;
    if (wish.haste > 0.0f) {
        float4 ground = ground_at(g, from);
        Move move = avoid(g, &person, slot, wish, ground, starts, bodies);
        float acceleration = ACCELERATION;
#if HAS_HEROES || HAS_OBSTACLES
        acceleration *= 1.0f + wish.urgency;
#endif
        float2 step = move.direction * (fmin(move.speed, person.speed + acceleration * setup->dt) * setup->dt);
#if HAS_OBSTACLES
        step = keep_clear(g, &person, from, step, tick);
#endif
        if (ground.x < (person.blocked > STUCK ? LEAST_CLEARANCE : person.radius) + 0.02f) step -= unit(ground.yz) * fmin(along(step, unit(ground.yz)), 0.0f);
        if (may_stand(g, states, from + step, crossing, ground.x)) point += step;
        else if (may_stand(g, states, from + (float2)(step.x, 0.0f), crossing, ground.x)) point.x += step.x;
        else if (may_stand(g, states, from + (float2)(0.0f, step.y), crossing, ground.x)) point.y += step.y;
        person.ex = tidy(move.direction.x), person.ey = tidy(move.direction.y);
        bool no_headway = along(point - from, wish.direction) < 0.08f * setup->dt;
        person.blocked = clamp(person.blocked + (no_headway ? setup->dt : -0.7f * setup->dt), 0.0f, STUCK + 3.0f);
    }
    person.x = tidy(point.x), person.y = tidy(point.y);
    person.speed = tidy(sqrt(tidy(along(point - from, point - from) / (setup->dt * setup->dt))));
    person.idle = wish.haste == 0.0f;
    animate(g, &person, point - from, wish.direction);

    int now_on = squares[square_at(g, (float2)(person.x, person.y))].crossing;
    if (now_on >= 0) atomic_inc(&calls[now_on].on_it);
    if (now_on >= 0 && now_on != crossing) {
        atomic_inc(&crossing_tallies[now_on].crossed);
        atomic_add(&crossing_tallies[now_on].ticks, person.waited);
        if (person.zone >= 0) leave_cell(g, &person);
        person.waited = 0;
        person.crossing = -1;
    }
    after[slot] = person;
    buckets[slot] = bucket_at(point, 0, 0);
}

// One work-item gives a cell of its own zone to the winner of its claim, who claimed nothing else. It is the first
// free one, or in a shared zone the first of the least filled.
BRANCHY kernel void give_cells(uint count, GROUND_PARAMETERS, global Person *people, global uint *claims) {
    uint z = get_global_id(0);
    if (z >= count) return;
    int slot = take_winner(claims, z), cell = 0;
    if (slot < 0) return;
    global Word *own = fills + zones[z].first_cell;
    for (int c = 1; c < zones[z].cells; c++) cell = own[c].value < own[cell].value ? c : cell;
    if (!zones[z].shared && is_held(zone_states + z, cell)) return;
    zone_states[z].mask[cell >> 5].value |= (int)(1u << (cell & 31));
    zone_states[z].inside++;
    people[slot].zone = z;
    people[slot].cell = cell;
    people[slot].sharers = own[cell].value++;
    people[slot].blocked = 0.0f;
}

// One work-item brings in the winner of its own place, who claimed nothing else.
BRANCHY kernel void give_births(uint count, GROUND_PARAMETERS, global Person *people, global uint *buckets, global uint *claims) {
    uint birth = get_global_id(0);
    if (birth >= count) return;
    int slot = take_winner(claims, birth);
    if (slot < 0) return;
    GATHER_GROUND;
#if HAS_DOORS
    float2 point = (float2)(people[slot].x, people[slot].y);
    buffers.shift = people[slot].shift;
    Person person = create(g, slot, people[slot].births + 1, point);
    if (people[slot].goal >= 0) {
        float2 way = way_to(g, person.goal = people[slot].goal, square_at(g, point)).xy;
        person.ex = way.x, person.ey = way.y, person.yaw = exact_atan2(way.y, way.x);
    }
    people[slot] = person;
#else
    float2 point = (float2)(births[birth].x, births[birth].y);
    buffers.shift = births[birth].shift;
    people[slot] = create(g, slot, people[slot].births + 1, point);
#endif
    buckets[slot] = bucket_at(point, 0, 0);
}
