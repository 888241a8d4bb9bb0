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
    float3 point = on_track(m->tracks + track, m->points, along + (ahead - metres(0, counts(ahead))));
    Leg old = vehicle->leaving[0];
    if (old.lane < 0) return point;
    float across = clamp((metres(vehicle->change_start, odometer) + ahead) / vehicle->change_length, 0.0f, 1.0f);
    float3 from = on_track(m->tracks + old.lane, m->points, metres(old.start, odometer) + ahead);
    return from + (point - from) * (across * across * (3.0f - 2.0f * across));
}

// From one direction to another, positive to the left.
float angle_between(float3 a, float3 b) { return exact_atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y); }

// 1 for left and -1 for right: before and through a turn, a lane change, a bay or a driveway.
int indicator(Map m, int slot, Motion motion, float3 axis) {
    global const Vehicle *vehicle = m->vehicles + slot;
    global const Visit *visit = m->visits + slot;
    if (visit->phase >= INSIDE && m->zones[visit->zone].off_lane) return (visit->left > 0.0f) == (visit->phase == INSIDE) ? 1 : -1;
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

// How far a vehicle has gone, this far through a tick of steady acceleration.
float gone_by(Map m, Motion from, Motion to, float fraction) {
    float distance = metres(from.odometer, to.odometer);
    return fraction * (distance + clamp(from.speed * m->setup->dt - distance, -distance, distance) * (1.0f - fraction));
}

// The points of its path that a body is posed from: the axles, either side of the front one, and three for the lean.
enum { REAR, FRONT, BEFORE_FRONT, PAST_FRONT, BEND_START, BEND_MIDDLE, BEND_END, PATH_POINTS };

// From the vehicle's middle.
float path_place(int point, float length) {
    if (point >= BEND_START) return 2.9f * (float)(point - BEND_MIDDLE) + 2.0f;
    return point == REAR ? -AXLE * length : AXLE * length + (point == FRONT ? 0.0f : point == PAST_FRONT ? 0.5f : -0.5f);
}

// Both axles are on the path, and the body lies between them. The row already has its speed.
void place_body(global Row *row, const float3 *path, bool leans) {
    float3 axis = path[FRONT] - path[REAR], centre = path[REAR] + axis * 0.5f;
    float wheelbase = plan_length(axis);
    float3 velocity = axis * (row->speed / wheelbase);
    row->x = centre.x, row->y = centre.y, row->z = centre.z;
    row->vx = velocity.x, row->vy = velocity.y, row->vz = velocity.z;
    row->yaw = exact_atan2(axis.y, axis.x);
    row->pitch = exact_atan2(axis.z, wheelbase);
    row->steering = angle_between(axis, path[PAST_FRONT] - path[BEFORE_FRONT]);
    if (!leans) return;
    float bend = angle_between(path[BEND_MIDDLE] - path[BEND_START], path[BEND_END] - path[BEND_MIDDLE]) / 2.9f;
    row->lean = exact_atan2(row->speed * row->speed * bend, GRAVITY);
}

// One work-item writes one slot's row, as if it kept to its lane.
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
    float gone = gone_by(m, from, to, fraction), speed = from.speed + (to.speed - from.speed) * fraction;
    float3 path[PATH_POINTS];
    for (int i = 0; i < (kind.leans ? PATH_POINTS : BEND_START); i++) {
        path[i] = on_route(m, vehicle, from.odometer, gone - 0.5f * kind.length + path_place(i, kind.length));
    }
    float4 look = random4(setup->seed, STREAM_LOOK, from.agent, 0);
    float blink = 1.5f * (time + fraction * setup->dt) + look.y;
    int side = indicator(m, slot, to, path[FRONT] - path[REAR]);
    rows[slot] = (Row){
        .agent = from.agent, .speed = speed,
        .wheel = (metres(0, from.odometer) + gone) / kind.wheel_radius, .wheel_rate = speed / kind.wheel_radius,
        .braking = to.speed < 0.1f ? 1.0f : clamp((from.speed - to.speed) / setup->dt - 0.3f, 0.0f, 1.0f),
        .indicator = side, .blinker = blink - floor(blink) < 0.5f ? side : 0,
        .length = kind.length, .width = kind.width, .kind = kind.index, .tint = look.x, .zone = -1, .cell = -1,
    };
    place_body(rows + slot, path, kind.leans);
}
