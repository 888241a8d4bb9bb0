// A hero's goal is its next stop: a point of its route, or a mark.

#define STROLL 0.45f      // Metres a second. Rather than go slower, it stands until it can walk at twice that.
#define IN_SIGHT 1.25f    // Metres from a stop, within which it heads straight there.
#define LOOK_FAR 400      // Strides of the way ahead that it measures. Past them it goes by the fields' distances.
#define ELBOW_ROOM 0.65f  // Metres between middles, that others leave it.
#define LAST_STRETCH 2.5f // Seconds before a mark, in which it lets nobody hold it up.

Stop stop_of(Ground g, int goal) { return g->stops[goal - g->direction->first_stop]; }

// Goes on to the next stop when this one is done with, and after the last to an ordinary goal.
void pass_stops(Ground g, Person *person, uint tick) {
    float2 point = (float2)(person->x, person->y);
    int square = open_square(g, point);
    while (is_on_route(g, person) && person->zone < 0 && g->now >= 0.0f) {
        Stop stop = stop_of(g, person->goal);
        float2 to = (float2)(stop.x, stop.y) - point;
        // If others keep it from the very place, it does not turn back for it.
        bool is_kept_off = person->blocked > 0.1f || along(to, (float2)(person->ex, person->ey)) < 0.5f * sqrt(along(to, to));
        float within = is_kept_off ? 0.8f : g->now < stop.leaves + g->setup->dt ? 0.5f : 0.25f;
        if (g->now < stop.leaves - 0.5f * g->setup->dt || along(to, to) > within * within || way_to(g, person->goal, square).z > 3.0f) return;
        person->goal = stop.is_last ? draw_goal(g, person->agent, -1, square, tick) : person->goal + 1;
    }
}

// The metres to a stop, through those before it, and the seconds to keep in hand for the crossings on the way.
float2 way_ahead(Ground g, const Person *person, int last) {
    Buffers own = *g;
    float2 point = (float2)(person->x, person->y), total = 0.0f;
    int square = open_square(g, point), crossing = g->squares[square].crossing, strides = 0;
    for (int goal = person->goal; goal <= last; goal++) {
        for (; strides < LOOK_FAR && way_to(g, goal, square).z > IN_SIGHT; strides++) {
            square = trace(&own, goal, square, &point);
            total.x += STRIDE;
            int next = g->squares[square].crossing;
            if (next >= 0 && next != crossing && g->setup->has_traffic) {
                total.y += g->crossings[next].phases ? 90.0f : g->crossings[next].zebra ? 5.0f : 15.0f;
            }
            crossing = next;
        }
        Stop stop = stop_of(g, goal);
        float2 to = (float2)(stop.x, stop.y) - point;
        float mapped = way_to(g, goal, square).z;
        total.x += mapped > IN_SIGHT ? fmin(mapped, 1e4f) : sqrt(along(to, to));
        point = (float2)(stop.x, stop.y), square = stop.square, own.shift = stop.shift;
    }
    return total;
}

// The speed that meets its next mark. It keeps a little ahead of time, so that a hold-up can be made good.
Wish keep_time(Ground g, Person *person, Wish wish) {
    if (g->now < -0.5f * g->setup->dt) return (Wish){wish.direction, 0.0f, -1};
    if (person->zone >= 0 || wish.haste < 1.0f) return wish;  // It is waiting to cross.
    Stop stop = stop_of(g, person->goal);
    float2 point = (float2)(person->x, person->y), to = (float2)(stop.x, stop.y) - point, heading = (float2)(person->ex, person->ey);
    float distance = sqrt(along(to, to));
    bool in_sight = person->distance < 2.0f * IN_SIGHT && distance < IN_SIGHT;
    if (in_sight) wish.direction = distance > 0.2f || person->idle ? unit(to) : heading;
    if (in_sight && distance < 0.3f && stop.waits && (person->idle || along(to, wish.direction) < 0.05f)) return (Wish){heading, 0.0f, -1};
    if (stop.timed < 0) return wish;

    Stop mark = stop_of(g, stop.timed);
    float2 ahead = in_sight && stop.timed == person->goal ? (float2)(fmax(along(to, wish.direction), 0.0f), 0.0f) : way_ahead(g, person, stop.timed);
    float left = mark.due - g->now, speed = ahead.x / fmax(left - ahead.y - clamp(0.3f * (left - 1.0f), 0.0f, 0.8f + 0.05f * fabs(left)), g->setup->dt);
    bool on_road = g->squares[square_at(g, point)].crossing >= 0 && !in_sight;
    if (!mark.is_punctual || on_road || left < 0.0f) speed = fmax(speed, person->pace);
    else if (left > 1.0f && speed < (person->idle ? 2.0f : 1.0f) * STROLL) return (Wish){wish.direction, 0.0f, -1};
    speed = fmin(speed, fmax(JOG, person->pace));
    if (in_sight && stop.waits) speed = fmin(speed, 0.4f + 4.0f * distance);
    wish.haste = fmax(speed, 0.01f) / person->pace;
    wish.urgency = left < LAST_STRETCH ? 1.0f : clamp(2.0f * (speed - fmin(person->speed, person->pace)), 0.0f, 1.0f);
    return wish;
}

// Others step aside for a hero whom they would meet within two seconds, or hang back if they would cut across it.
Wish make_way(Ground g, const Person *person, Wish wish, global const Person *people) {
    float2 point = (float2)(person->x, person->y), own = wish.direction * (person->pace * wish.haste), aside = 0.0f;
    for (int slot = g->direction->first_hero; slot < g->setup->slots; slot++) {
        global const Person *hero = people + slot;
        float2 from = point - (float2)(hero->x, hero->y), heading = (float2)(hero->ex, hero->ey);
        if (along(from, from) > 36.0f || along(from, heading) < 0.0f) continue;
        if (hero->agent < 0 || hero->goal < g->direction->first_stop || hero->idle || fabs(hero->z - person->z) > OTHER_STOREY) continue;
        float2 closing = own - heading * fmax(hero->speed + 0.3f, 0.7f);
        float when = clamp(-along(from, closing) / fmax(along(closing, closing), 1e-3f), 0.0f, 2.0f);
        float2 miss = from + closing * when;
        float gap = sqrt(along(miss, miss));
        if (gap > ELBOW_ROOM || when == 0.0f) continue;
        float side = when > 1.0f ? across(heading, miss) : across(heading, from);
        aside += (float2)(-heading.y, heading.x) * ((side >= 0.0f ? 1.0f : -1.0f) * fmin(2.0f * (ELBOW_ROOM - gap) / fmax(when, 0.4f), 1.3f));
    }
    if (aside.x == 0.0f && aside.y == 0.0f) return wish;
    own += aside;
    wish.direction = unit(own), wish.haste = fmin(sqrt(along(own, own)) / person->pace, 1.0f), wish.urgency = 0.5f;
    return wish;
}

// One work-item writes where its own hero is before and after a tick, in its own places.
kernel void note_heroes(uint count, GROUND_PARAMETERS, uint row, global const Person *before, global const Person *after, global float2 *trail) {
    uint hero = get_global_id(0);
    if (hero >= count) return;
    int slot = direction->first_hero + hero;
    trail[row * count + hero] = before[slot].agent < 0 ? (float2)(FAR, FAR) : (float2)(before[slot].x, before[slot].y);
    trail[(row + 1) * count + hero] = after[slot].agent < 0 ? (float2)(FAR, FAR) : (float2)(after[slot].x, after[slot].y);
}
