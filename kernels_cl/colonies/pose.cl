#define PACE 0.9f  // Lengths in a cycle of the legs.
#define LEG 0.4f
#define OWN(reals) REAL_IN_LANE(reals, lane)
#define SURFACE(point) surface_at(now, heights, cliffs, with_cliffs, point)

// One work-item writes the rows of LANES slots' ants, which no other has. Three legs go back as fast as the body goes forward, while the others return.
BRANCHY kernel void pose(uint count, NOW_PARAMETERS, float fraction, float corner_x, float corner_y, float corner_z, float size, global const float *heights,
                         global const char4 *cliffs, uint with_cliffs, global const uint *before, global const uint *after, global const uint *minds,
                         global const uint *traits, global const int *numbers, global Row *rows) {
    uint slot = get_global_id(0) * LANES;
    if (get_global_id(0) >= count) return;
    NOW;
    STRIDE_OF(now);
    Mind mind = LOAD_Mind(minds, slot);
    Traits own = LOAD_Traits(traits, slot);
    for (uint lane = 0; lane < LANES; lane++) FETCH_TO_WRITE(rows + IN_LANE(own.agent, lane) % now->slots);
    Stance to = LOAD_Stance(after, slot), from = LOAD_Stance(before, slot);
    Whole born = from.y == NOWHERE.y;
    from = (Stance){born ? to.x : from.x, born ? to.y : from.y, born ? to.east : from.east, born ? to.north : from.north, born ? to.walked : from.walked};
    from.y += rint((to.y - from.y) / (float)now->storey_rows) * (float)now->storey_rows;
    Flat step = {to.x - from.x, to.y - from.y}, point = moved((Flat){from.x, from.y}, step, mind.doing == DEAD ? (Real)1.0f : fraction);
    Real yaw = angle_of((Flat){from.east, from.north}), turn = angle_of((Flat){to.east, to.north}) - yaw;
    yaw += WRAPPED(turn) * fraction, yaw = WRAPPED(yaw);
    Flat ahead = heading(yaw), side = left_of(ahead);
    Spot feet = SURFACE(point);
    Real rise = SURFACE(moved(point, ahead, LEG)).z - SURFACE(moved(point, ahead, -LEG)).z, bank = SURFACE(moved(point, side, -LEG)).z - SURFACE(moved(point, side, LEG)).z;
    Real pitch = angle_of((Flat){2.0f * LEG, rise}), lean = angle_of((Flat){sqrt(4.0f * LEG * LEG + rise * rise), bank});
    Real phase = (from.walked + (to.walked - from.walked) * fraction) / PACE;
    phase -= floor(phase);
    Real lift = -0.04f * heading(2.0f * PI * phase).y;
    feet.y = in_storey(now, (Flat){feet.x, feet.y}).y;
    for (uint lane = 0; lane < min(now->slots - slot, (uint)LANES); lane++) {
        uint doing = IN_LANE(mind.doing, lane), colony = numbers[IN_LANE(mind.colony, lane)];
        bool carrying = doing == CARRYING || doing == LOADED;
        global Row *row = rows + IN_LANE(own.agent, lane) % now->slots;
        if (doing == DEAD) {
            row->agent = -1;
            continue;
        }
        *row = (Row){
            .x = corner_x + OWN(feet.x) * size, .y = corner_y + OWN(feet.y) * size, .z = corner_z + OWN(feet.z) * size, .agent = IN_LANE(own.agent, lane),
            .vx = OWN(step.x) * size * SECOND, .vy = OWN(step.y) * size * SECOND, .yaw = OWN(yaw), .pitch = OWN(pitch), .lean = OWN(lean),
            .swing = (fabs(OWN(phase) - 0.5f) - 0.25f) * (PACE / LEG * 0.8f), .lift = OWN(lift), .size = size, .role = OWN(own.role), .tint = (colony - 0.5f) / 15.0f,
            .quality = carrying ? IN_LANE(mind.quality, lane) / 255.0f : 0.0f, .colony = colony, .carrying = carrying, .doing = doing,
        };
    }
}
