// One work-item adds the last tick's move to the ground that its own slot's person has covered.
kernel void count_ground(uint count, global const Person *before, global const Person *after, global float *walked) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    float x = after[slot].x - before[slot].x, y = after[slot].y - before[slot].y;
    walked[slot] = before[slot].agent == after[slot].agent ? walked[slot] + sqrt(x * x + y * y) : 0.0f;
}

// One work-item writes one slot's row. The planted foot goes back along the body as fast as the body goes forward, so
// it stays where it is on the ground. The user's own `models` have their own gait, so they do not dip.
BRANCHY kernel void pose(uint count, GROUND_PARAMETERS, float fraction, global const Person *before, global const Person *after,
                         global const float *walked, uint models, global const float *share_ends, global Row *rows) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    Person from = before[slot], to = after[slot];
    if (from.agent < 0 || from.agent != to.agent) {
        rows[slot].agent = -1;
        return;
    }
    GATHER_GROUND;
    buffers.shift = to.shift;
    float2 moved = (float2)(to.x - from.x, to.y - from.y), point = (float2)(from.x, from.y) + moved * fraction;
    float size = to.radius / RADIUS, gone = to.phase - from.phase, phase = from.phase + (gone - floor(gone)) * fraction;
    float step = from.step + (to.step - from.step) * fraction, foot = step * (2.0f * fabs(phase - floor(phase) - 0.5f) - 0.5f);
    float hip = sqrt(fmax(LEG * LEG * size * size - foot * foot, 0.01f));
    float4 look = random4(setup->seed, STREAM_LOOK, to.agent, 0);
    uint kind = 0;
    while (kind + 1 < models && look.y >= share_ends[kind]) kind++;
#if HAS_HEROES
    if (models && slot >= direction->first_hero) kind = min((uint)heroes[slot - direction->first_hero].kind, models - 1);
#endif
    float distance = sqrt(along(moved, moved));
    rows[slot] = (Row){
        .x = point.x, .y = point.y, .z = ground_at(g, point).w, .agent = to.agent, .vx = moved.x / setup->dt, .vy = moved.y / setup->dt,
        .yaw = wrap_angle(from.yaw + wrap_angle(to.yaw - from.yaw) * fraction), .swing = exact_atan2(foot, hip), .dip = models ? 0.0f : LEG * size - hip,
        .lift = -0.11f * step * exact_sin(2.0f * PI * phase),
        .speed = to.speed, .radius = to.radius, .size = size, .tint = look.x, .kind = kind,
        .walked = walked[slot] - distance * (1.0f - fraction), .walked_rate = distance / setup->dt,
        .waiting = to.zone >= 0 && to.speed == 0.0f, .zone = to.zone, .cell = to.cell,
    };
}
