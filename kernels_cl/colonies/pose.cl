#define PACE 0.9f  // Lengths in a cycle of the legs.
#define LEG 0.4f
#define SURFACE(point) surface_at(now, heights, cliffs, with_cliffs, point)

// One work-item writes the row of one slot's ant, which no other has. Three legs go back as fast as the body goes forward, while the others return.
BRANCHY kernel void pose(uint count, NOW_PARAMETERS, float fraction, float corner_x, float corner_y, float corner_z, float size, global const float *heights,
                         global const char4 *cliffs, uint with_cliffs, global const uint *before, global const uint *after, global const uint *minds,
                         global const uint *traits, global const int *numbers, global Row *rows) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    NOW;
    STRIDE_OF(now);
    Mind mind = LOAD_Mind(minds, slot);
    int agent = AT(traits, Traits, agent, slot);
    if (mind.doing == DEAD) {
        rows[agent % count].agent = -1;
        return;
    }
    Stance to = LOAD_Stance(after, slot), from = AT(before, Stance, y, slot) == NOWHERE.y ? to : LOAD_Stance(before, slot);
    from.y += rint((to.y - from.y) / now->storey_rows) * now->storey_rows;
    Flat step = {to.x - from.x, to.y - from.y}, point = moved((Flat){from.x, from.y}, step, fraction);
    float yaw = exact_atan2(from.north, from.east);
    yaw = wrap_angle(yaw + wrap_angle(exact_atan2(to.north, to.east) - yaw) * fraction);
    Flat ahead = heading(yaw), side = left_of(ahead);
    float3 feet = SURFACE(point);
    float rise = SURFACE(moved(point, ahead, LEG)).z - SURFACE(moved(point, ahead, -LEG)).z, bank = SURFACE(moved(point, side, -LEG)).z - SURFACE(moved(point, side, LEG)).z;
    float phase = (from.walked + (to.walked - from.walked) * fraction) / PACE;
    phase -= floor(phase);
    bool carrying = mind.doing == CARRYING || mind.doing == LOADED;
    rows[agent % count] = (Row){
        .x = corner_x + feet.x * size, .y = corner_y + in_storey(now, (Flat){feet.x, feet.y}).y * size, .z = corner_z + feet.z * size, .agent = agent,
        .vx = step.x * size * SECOND, .vy = step.y * size * SECOND, .yaw = yaw, .pitch = exact_atan2(rise, 2.0f * LEG),
        .lean = exact_atan2(bank, sqrt(4.0f * LEG * LEG + rise * rise)), .swing = (fabs(phase - 0.5f) - 0.25f) * (PACE / LEG * 0.8f),
        .lift = -0.04f * exact_sin(2.0f * PI * phase), .size = size, .role = AT(traits, Traits, role, slot), .tint = (numbers[mind.colony] - 0.5f) / 15.0f,
        .quality = carrying ? mind.quality / 255.0f : 0.0f, .colony = numbers[mind.colony], .carrying = carrying, .doing = mind.doing,
    };
}
