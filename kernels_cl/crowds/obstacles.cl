// The user's moving boxes. Those that stand still are in the distance fields. For the rest, a person who would be
// touched in the next few seconds tries a fan of other velocities against their real tracks, and takes the best.

#define BERTH 0.45f  // Metres that people like to keep from what moves.
#define PATIENCE 4.0f  // Seconds.
#define FAN 12
#define MOST_BOXES 8

Box box_at(Ground g, int obstacle, int sample) {
    Obstacle own = g->obstacles[obstacle];
    return g->boxes[own.first + min(sample, own.samples - 1)];
}

bool may_come_near(Ground g, int obstacle, float2 point, float within) {
    Obstacle own = g->obstacles[obstacle];
    global const Box *box = g->boxes + own.first + min(g->sample, own.samples - 1);
    float2 to = (float2)(box->x, box->y) - point;
    return box->reach >= 0.0f && along(to, to) < (box->reach + within) * (box->reach + within);
}

float2 in_box(Box box, float2 vector) { return (float2)(along((float2)(box.ux, box.uy), vector), across((float2)(box.ux, box.uy), vector)); }

// The part of a box that is between the feet and the head of one who stands at height z, so many seconds from now: its
// middle, and its half sides, of which the first is negative if there is no such part.
float4 part_in_the_way(Ground g, Box box, int sample, float seconds, float z) {
    float gap = z + BODY_MIDDLE - box.z, room = box.half_height + BODY_HALF, low = -box.half_length, high = box.half_length;
    if (box.state == ABSENT || (box.slope == 0.0f && fabs(gap) > room)) return (float4)(0.0f, 0.0f, -1.0f, 0.0f);
    if (box.slope != 0.0f) low = fmax(low, gap / box.slope - room / fabs(box.slope)), high = fmin(high, gap / box.slope + room / fabs(box.slope));
    float2 middle = (float2)(box.x, box.y) + (float2)(box.vx, box.vy) * (fmax(g->now + seconds, 0.0f) - (float)sample / (float)RATE);
    return (float4)(middle + (float2)(box.ux, box.uy) * (0.5f * (low + high)), 0.5f * (high - low), box.half_width);
}

// How bad it is to go in a straight line from `from` to `to`, in the frame of a rectangle with these half sides.
float intrusion(float2 from, float2 to, float2 half_sides) {
    float2 step = to - from;
    step = copysign(fmax(fabs(step), 1e-4f), step);
    float2 a = (-half_sides - from) / step, b = (half_sides - from) / step, first = fmin(a, b), last = fmax(a, b);
    float enters = fmax(fmax(first.x, first.y), 0.0f), leaves = fmin(fmin(last.x, last.y), 1.0f);
    if (enters >= leaves) return 0.0f;
    float2 depth = half_sides - fabs(from + step * (0.5f * (enters + leaves)));
    return 0.2f + (leaves - enters) * 0.2f + 2.0f * fmin(fmin(depth.x, depth.y), 1.5f);
}

// Of going at a velocity for `room` metres at most. What is sooner counts for more.
float danger(Ground g, const int *near, int found, float2 point, float z, float radius, float2 velocity, float room, bool of_standing) {
    float total = 0.0f, stretch = (float)STRETCH / (float)RATE, walks_for = room / fmax(sqrt(along(velocity, velocity)), 1e-3f);
    for (int i = 0; i < found; i++) {
        bool stands = box_at(g, near[i], g->sample).state == STANDING;
        for (int k = 0; k < STRETCHES; k++) {
            float begins = (float)k * stretch, ends = begins + stretch;
            int sample = max((int)floor((g->now + begins + 0.5f * stretch) * (float)RATE), 0);
            Box box = box_at(g, near[i], sample);
            float4 first = part_in_the_way(g, box, sample, begins, z), last = part_in_the_way(g, box, sample, ends, z);
            if (first.z < 0.0f) continue;
            float2 from = in_box(box, point + velocity * fmin(begins, walks_for) - first.xy);
            float2 to = in_box(box, point + velocity * fmin(ends, walks_for) - last.xy);
            bool is_mapped = stands && box.state == STANDING;
            if (is_mapped && !of_standing && (k > 0 || any(fabs(from) > first.zw))) continue;
            total += intrusion(from, to, first.zw + (is_mapped ? 0.0f : radius + BERTH)) * (float)(STRETCHES + 1 - k);
        }
    }
    return total;
}

// How far a person can go in a straight line, up to a limit.
float room_toward(Ground g, global const CrossingState *states, float2 point, float2 direction, float most) {
    int own = g->squares[square_at(g, point)].crossing;
    float gone = 0.0f;
    for (; gone < most; gone += CELL) {
        Square square = g->squares[square_at(g, point + direction * (gone + CELL))];
        if (square.clearance < 0.05f || (square.crossing >= 0 && square.crossing != own && !is_open(g, states, square.crossing))) break;
    }
    return gone;
}

Wish dodge(Ground g, global const CrossingState *states, Person *person, Wish wish) {
    float2 point = (float2)(person->x, person->y);
    float horizon = (float)(STRETCH * STRETCHES) / (float)RATE, speed = person->pace * wish.haste;
    int near[MOST_BOXES], found = 0;
    float z = g->squares[square_at(g, point)].z, risk = 0.0f, room = -1.0f;
    // Those that threaten it come first, in case there are too many.
    for (int pass = 0; pass < 2; pass++) {
        for (int obstacle = 0; obstacle < g->direction->obstacles && found < MOST_BOXES; obstacle++) {
            if (!may_come_near(g, obstacle, point, speed * horizon + 1.0f)) continue;
            if (room < 0.0f) room = room_toward(g, states, point, wish.direction, speed * horizon);
            float own = danger(g, &obstacle, 1, point, z, person->radius, wish.direction * speed, room, false);
            if ((own > 0.0f) == (pass == 0)) near[found++] = obstacle, risk += own;
            if (pass == 0 && own == 0.0f && person->blocked > STUCK && box_at(g, obstacle, g->sample).state == STANDING) {
                wish.queues |= danger(g, &obstacle, 1, point, z, person->radius, wish.direction * speed, room, true) > 0.0f;
            }
        }
        if (risk == 0.0f) return wish;
    }
    float2 wanted = wish.direction * speed, was = (float2)(person->ex, person->ey) * person->speed;
    float2 ahead = along(wish.direction, wish.direction) > 0.5f ? wish.direction : (float2)(1.0f, 0.0f);
    float staying = danger(g, near, found, point, z, person->radius, 0.0f, 0.0f, true);
    float least = staying + 1.3f * speed + 0.3f * person->speed;
    wish.haste = 0.0f;
    for (int i = 0; i < 2 * FAN; i++) {  // More finely near the way that it wants, and to the right first.
        float share = (float)(i / 2 + i % 2) / (float)FAN;
        float2 turn = exact_cos_sin((i % 2 ? -PI : PI) * share * (0.5f + 0.5f * share));
        float2 direction = (float2)(ahead.x * turn.x - ahead.y * turn.y, ahead.x * turn.y + ahead.y * turn.x);
        if ((room = room_toward(g, states, point, direction, JOG * 2.0f)) == 0.0f) continue;
        for (int gait = 0; gait < 3; gait++) {
            float own = gait == 0 ? fmax(speed, person->pace) : gait == 1 ? 0.5f * person->pace : fmax(JOG, person->pace);
            float2 off = direction * own - wanted, change = direction * own - was;
            float cost = sqrt(along(off, off)) + 0.3f * sqrt(along(change, change)) + (gait == 2) + (room < 1.0f ? 1.0f - room : 0.0f);
            if (cost >= least) continue;
            cost += danger(g, near, found, point, z, person->radius, direction * own, room < JOG * 2.0f ? room : FAR, true);
            if (cost < least) least = cost, wish.direction = direction, wish.haste = own / person->pace;
        }
    }
    if (staying > (float)STRETCHES) wish.urgency = 1.0f;
    wish.flees = true;
    return wish;
}

// A step that does not end against a box. One who is inside already is left to walk out.
float2 keep_clear(Ground g, Person *person, float2 point, float2 step, uint tick) {
    float z = g->squares[square_at(g, point)].z, dt = g->setup->dt;
    for (int obstacle = 0; obstacle < g->direction->obstacles; obstacle++) {
        if (!may_come_near(g, obstacle, point, 1.0f)) continue;
        int sample = max((int)floor((g->now + dt) * (float)RATE), 0);
        Box box = box_at(g, obstacle, sample);
        float4 part = part_in_the_way(g, box, sample, dt, z);
        float2 at = in_box(box, point - part.xy), out = copysign(fmax(fabs(at) - part.zw, 0.0f), at);
        float distance = sqrt(along(out, out));
        if (part.z < 0.0f || distance < 1e-3f || distance > 1.0f) continue;
        float2 away = (float2)(box.ux * out.x - box.uy * out.y, box.uy * out.x + box.ux * out.y) / distance;
        // It slows as it comes up to the box, as it would to a person.
        float gap = distance - person->radius - 0.05f, least = gap > 0.0f ? -gap * fmin(dt / 0.3f, 1.0f) : fmin(-gap, JOG * dt);
        step += away * fmax(least - along(step, away), 0.0f);
        // An errand may be under the box, or behind it for good.
        if (person->blocked > PATIENCE && person->zone < 0 && person->goal < g->setup->goals && g->goals[person->goal].near > CELL) {
            person->goal = draw_goal(g, person->agent, person->goal, open_square(g, point), tick);
            person->blocked = 0.0f;
        }
    }
    float size = sqrt(along(step, step)), most = fmax(JOG, person->pace) * dt;
    return size > most ? step * (most / size) : step;
}

// Whether somebody who came in here would be in the way of a box within a second or so.
bool is_in_the_way(Ground g, float2 point) {
    float z = g->squares[square_at(g, point)].z;
    for (int obstacle = 0; obstacle < g->direction->obstacles; obstacle++) {
        if (may_come_near(g, obstacle, point, 1.0f) && danger(g, &obstacle, 1, point, z, RADIUS, 0.0f, 0.0f, true) > 0.0f) return true;
    }
    return false;
}
