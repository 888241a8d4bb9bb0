// Where vehicles are between two ticks, and what an artist needs to animate them.

#define INDICATE_AHEAD 35.0f
#define GRAVITY 9.81f

// The point `ahead` of an odometer reading, on the path that the vehicle holds.
float3 on_route(Map m, global const Vehicle *vehicle, uint odometer, float ahead) {
    if (vehicle->driveway >= 0) {
        global const Track *track = driveway_track(m, vehicle->driveway);
        float along = metres(vehicle->driveway_start, odometer) + ahead;
        if (m->driveways[vehicle->driveway].outward ? along < track->length : along > 0.0f) return on_track(track, m->points, along);
    }
    float along;
    int track = track_under(m, vehicle, odometer + counts(ahead), &along);
    float3 point = on_track(m->tracks + track, m->points, along);
    Leg old = vehicle->leaving[0];
    if (old.lane < 0) return point;
    float across = clamp((metres(vehicle->change_start, odometer) + ahead) / vehicle->change_length, 0.0f, 1.0f);
    float3 from = on_track(m->tracks + old.lane, m->points, metres(old.start, odometer) + ahead);
    return from + (point - from) * (across * across * (3.0f - 2.0f * across));
}

// From one direction to another, positive to the left.
float angle_between(float3 a, float3 b) { return exact_atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y); }

// 1 for left and -1 for right: before and through a turn, a lane change or a driveway.
int indicator(Map m, global const Vehicle *vehicle, Motion motion, float3 axis) {
    Leg last = vehicle->leg[vehicle->legs - 1], old = vehicle->leaving[0];
    if (old.lane >= 0) {
        float3 from = on_track(m->tracks + old.lane, m->points, metres(old.start, motion.odometer));
        float3 to = on_track(m->tracks + last.lane, m->points, metres(last.start, motion.odometer));
        return angle_between(axis, to - from) > 0.0f ? 1 : -1;
    }
    if (vehicle->driveway >= 0 && metres(vehicle->driveway_start, motion.odometer) > -INDICATE_AHEAD) {
        global const Track *track = driveway_track(m, vehicle->driveway);
        global const Point *first = m->points + track->first, *end = first + track->steps;
        return angle_between(position(first + 1) - position(first), position(end) - position(end - 1)) > 0.0f ? 1 : -1;
    }
    for (int i = 1; i < vehicle->legs; i++) {
        float left = -metres(vehicle->leg[i].start, motion.odometer);
        int turn = vehicle->leg[i].turn;
        if (left > 0.0f && left < turn_track(m, turn)->length + INDICATE_AHEAD && m->turns[turn].side) return m->turns[turn].side;
    }
    bool near = m->tracks[last.lane].length - metres(last.start, motion.odometer) < INDICATE_AHEAD;
    return motion.wish >= 0 && near ? m->turns[motion.wish].side : 0;
}

// One work-item writes one slot's row. Both axles are on the path, and the body lies between them.
BRANCHY kernel void pose(uint count, MAP_PARAMETERS, float time, float fraction, global const Motion *before,
                 global const Motion *after, global Row *rows) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    Motion from = before[slot], to = after[slot];
    if (from.agent < 0 || from.agent != to.agent) {
        rows[slot].agent = -1;
        return;
    }
    GATHER_MAP;
    global const Vehicle *vehicle = vehicles + slot;
    Kind kind = kinds[vehicle->kind];
    float distance = metres(from.odometer, to.odometer);
    float bulge = clamp(from.speed * setup->dt - distance, -distance, distance);  // Steady acceleration.
    float gone = fraction * (distance + bulge * (1.0f - fraction)), middle = gone - 0.5f * kind.length;
    float axle = AXLE * kind.length;
    float3 front = on_route(m, vehicle, from.odometer, middle + axle), rear = on_route(m, vehicle, from.odometer, middle - axle);
    float3 axis = front - rear, centre = rear + axis * 0.5f;
    float wheelbase = plan_length(axis), speed = from.speed + (to.speed - from.speed) * fraction;
    float3 velocity = axis * (speed / wheelbase);
    float3 heading = on_route(m, vehicle, from.odometer, middle + axle + 0.5f) - on_route(m, vehicle, from.odometer, middle + axle - 0.5f);
    float lean = 0.0f;
    if (kind.leans) {
        float3 here = on_route(m, vehicle, from.odometer, middle + 2.0f);
        float3 behind = here - on_route(m, vehicle, from.odometer, middle - 0.9f);
        float bend = angle_between(behind, on_route(m, vehicle, from.odometer, middle + 4.9f) - here) / 2.9f;
        lean = exact_atan2(speed * speed * bend, GRAVITY);
    }
    float4 look = random4(setup->seed, STREAM_LOOK, from.agent, 0);
    float blink = 1.5f * (time + fraction * setup->dt) + look.y;
    int side = indicator(m, vehicle, to, axis);
    rows[slot] = (Row){
        .x = centre.x, .y = centre.y, .z = centre.z, .agent = from.agent,
        .vx = velocity.x, .vy = velocity.y, .vz = velocity.z,
        .yaw = exact_atan2(axis.y, axis.x), .pitch = exact_atan2(axis.z, wheelbase), .lean = lean,
        .wheel = (metres(0, from.odometer) + gone) / kind.wheel_radius, .wheel_rate = speed / kind.wheel_radius,
        .steering = angle_between(axis, heading), .speed = speed,
        .braking = to.speed < 0.1f ? 1.0f : clamp((from.speed - to.speed) / setup->dt - 0.3f, 0.0f, 1.0f),
        .indicator = side, .blinker = blink - floor(blink) < 0.5f ? side : 0,
        .length = kind.length, .width = kind.width, .kind = kind.index, .tint = look.x, .zone = -1, .cell = -1,
    };
}
