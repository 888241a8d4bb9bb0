// The collision-free speed model (Tordeux, Chraibi and Seyfried, 2016). Neighbours and walls bend the direction that a
// person wants, and the spacing to the nearest one in that direction sets its speed.
//
// The model alone can lock in a narrow place. So one who makes no headway squeezes by: wholly past those who stand
// waiting or face it, and a little past those who are further from the same goal.

#define REPULSION 2.2f
#define RANGE 0.1f          // Metres in which the repulsion falls to 1/e.
#define FROM_BEHIND 0.3f    // The share of it that comes from those behind.
#define WALL_REPULSION 3.0f
#define WALL_RANGE 0.04f
#define KEEP_RIGHT 0.5f     // The sidestep for someone who comes the other way.
#define OVERTAKING 0.4f
#define FEW 3
#define TURNING_TIME 0.2f   // Seconds.
#define STUCK 1.5f          // Seconds.
#define OTHER_STOREY 1.7f   // Metres up or down.
#define MOST_NEAR 40
#define RESOLVE 4.0f        // How much harder to deflect such a one is.
#define BRUSHING 0.25f      // How much nearer to others one comes who is late for a mark, or in danger.

typedef struct {
    float2 direction;
    float speed;
} Move;

// Of a few directions about the one that it wants, that in which it gets furthest before it meets anybody.
float2 widest_gap(const float4 *near, int found, float2 wanted, float2 was) {
    float2 best = wanted;
    float most = 0.0f;
    for (int turn = -4; turn <= 4; turn++) {
        float2 direction = unit(wanted + (float2)(-wanted.y, wanted.x) * (0.1f * (float)(turn * (1 + (int)abs(turn)))));
        float clear = 1.2f;
        for (int i = 0; i < found; i++) {
            float ahead = along(near[i].xy, direction), aside = fabs(across(direction, near[i].xy));
            if (ahead > 0.0f && aside < fmin(near[i].w + 0.05f, 0.85f * near[i].z)) clear = fmin(clear, near[i].z - near[i].w);
        }
        float gain = (fmax(clear, 0.0f) + 0.2f) * along(direction, wanted) * (2.0f + along(direction, was));
        if (gain > most) most = gain, best = direction;
    }
    return best;
}

Move avoid(Ground g, const Person *person, int slot, Wish wish, float4 ground, global const uint *starts, global const Body *bodies) {
    float2 point = (float2)(person->x, person->y), push = wish.direction, was = (float2)(person->ex, person->ey);
    float squeeze = clamp(0.5f * (person->blocked - STUCK), 0.0f, 1.0f);
#if HAS_OBSTACLES
    if (wish.queues) squeeze = 0.0f;
#endif
    float4 near[MOST_NEAR];  // Where each is, how far, and the least spacing.
    int found = 0;
    for (int i = 0; i < 9; i++) {
        uint bucket = bucket_at(point, (i + 1) % 3 - 1, (i / 3 + 1) % 3 - 1);
        for (uint b = starts[bucket], end = starts[bucket + 1]; b < end; b++) {
            float2 to = (float2)(bodies[b].x, bodies[b].y) - point;
            float square = along(to, to), ahead = along(to, wish.direction);
            if (square > NEIGHBOURHOOD * NEIGHBOURHOOD || (square > 0.64f && (ahead < 0.0f || fabs(across(wish.direction, to)) > 0.8f))) continue;
            Body other = bodies[b];
            if (other.slot == slot || fabs(other.z - person->z) > OTHER_STOREY) continue;
            float distance = sqrt(fmax(square, 1e-6f)), least = person->radius + other.radius;
            float facing = along((float2)(other.ex, other.ey), wish.direction);
            if (squeeze > 0.0f) least *= 1.0f - squeeze * (facing < 0.01f ? 1.0f : other.distance >= person->distance ? 0.4f : 0.0f);
#if HAS_HEROES || HAS_OBSTACLES
            least *= 1.0f - wish.urgency * (BRUSHING + (wish.flees ? fmin(2.0f * person->blocked, 0.25f) : 0.0f));
#endif
            if (least <= 0.0f) continue;
            if (distance - least < 5.0f * RANGE) {
                push -= to * ((ahead > 0.0f ? 1.0f : FROM_BEHIND) * REPULSION * exact_exp(fmin(least - distance, 0.0f) * (1.0f / RANGE)) / distance);
            }
            float aside = across(wish.direction, to);
            if (facing < 0.01f && ahead > 0.0f && fabs(aside) < least + 0.1f) {
                float side = aside > -0.1f ? 1.0f : -1.0f;
                push += (float2)(wish.direction.y, -wish.direction.x) * (side * KEEP_RIGHT * (1.0f - distance * (1.0f / NEIGHBOURHOOD)));
            }
            if (found < MOST_NEAR) near[found++] = (float4)(to, distance, least);
        }
    }
#if HAS_HEROES || HAS_OBSTACLES
    if (wish.urgency > 0.0f) push += (wish.flees ? wish.direction : widest_gap(near, found, wish.direction, was)) * (RESOLVE * wish.urgency);
#endif
    for (int i = 0; found <= FEW && ground.x > 0.45f && i < found; i++) {  // With room to spare, it steps out to pass.
        float aside = across(wish.direction, near[i].xy);
        if (along(near[i].xy, wish.direction) <= 0.0f || fabs(aside) > near[i].w + 0.05f) continue;
        push += (float2)(wish.direction.y, -wish.direction.x) * ((aside > 0.0f ? OVERTAKING : -OVERTAKING) * (1.0f - near[i].z * (1.0f / NEIGHBOURHOOD)));
    }
    if (ground.x < 0.5f) push += ground.yz * ((1.0f - squeeze) * WALL_REPULSION * exact_exp(fmin(person->radius - ground.x, 0.0f) * (1.0f / WALL_RANGE)));
    push = unit(push);
    // Nobody is pushed backwards.
    float backward = fmin(along(push, wish.direction), 0.0f);
    push -= wish.direction * backward;
    if (along(was, wish.direction) < -0.5f) was = wish.direction;  // It turns on the spot.
    Move move = {unit(was + (push - was) * fmin(g->setup->dt / TURNING_TIME, 1.0f)), person->pace * wish.haste * (1.0f + backward)};
    // It slows to turn sharply.
    move.speed *= clamp(1.0f + 3.0f * along(move.direction, wish.direction), 0.0f, 1.0f);
    move.speed *= clamp(4.0f * along(move.direction, (float2)(person->ex, person->ey)) - 2.8f, 0.0f, 1.0f);
    for (int i = 0; i < found; i++) {
        if (along(near[i].xy, move.direction) <= 0.0f || fabs(across(move.direction, near[i].xy)) >= near[i].w) continue;
        float most = fmax(near[i].z - near[i].w, 0.0f) / g->setup->time_gap;
#if HAS_HEROES || HAS_OBSTACLES
        if (wish.urgency > 0.0f) {  // It limits only how fast it closes on the other, so that it can slip past.
            float closing = fmax(near[i].z - 0.8f * near[i].w, 0.0f) / 0.1f;
            most += (closing * near[i].z / fmax(along(near[i].xy, move.direction), 0.01f) - most) * wish.urgency * wish.urgency;
        }
#endif
        move.speed = fmin(move.speed, most);
    }
    return move;
}
