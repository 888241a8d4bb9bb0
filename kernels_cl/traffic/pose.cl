// Where vehicles are between two ticks.

// The point `ahead` of an odometer reading, on the lanes and turns that the vehicle holds.
float3 on_route(MAP_PARAMETERS, global const Vehicle *vehicle, uint odometer, float ahead) {
    for (int i = vehicle->legs - 1;; i--) {
        Leg leg = vehicle->leg[i];
        float along = metres(leg.start, odometer) + ahead;
        if (along >= 0.0f || i == 0) return on_track(tracks + leg.lane, points, along);
        global const Track *turn = turn_track(MAP, leg.turn);
        if (along >= -turn->length) return on_track(turn, points, along + turn->length);
    }
}

// One work-item writes one slot's row. Both axles are on the path, and the body lies between them.
kernel void pose(uint count, MAP_PARAMETERS, float fraction, global const Motion *before, global const Motion *after,
                 global Row *rows) {
    uint slot = get_global_id(0);
    if (slot >= count) return;
    Motion from = before[slot], to = after[slot];
    if (from.agent < 0 || from.agent != to.agent) {
        rows[slot].agent = -1;
        return;
    }
    float distance = metres(from.odometer, to.odometer);
    float bulge = clamp(from.speed * setup->dt - distance, -distance, distance);  // Steady acceleration.
    float middle = fraction * (distance + bulge * (1.0f - fraction)) - 0.5f * from.length;
    float3 front = on_route(MAP, vehicles + slot, from.odometer, middle + AXLE * from.length);
    float3 rear = on_route(MAP, vehicles + slot, from.odometer, middle - AXLE * from.length);
    float3 axis = front - rear, centre = rear + axis * 0.5f;
    float wheelbase = plan_length(axis), speed = from.speed + (to.speed - from.speed) * fraction;
    float3 velocity = axis * (speed / wheelbase);
    Kind kind = kinds[vehicles[slot].kind];
    rows[slot] = (Row){
        .x = centre.x, .y = centre.y, .z = centre.z, .agent = from.agent,
        .vx = velocity.x, .vy = velocity.y, .vz = velocity.z,
        .yaw = exact_atan2(axis.y, axis.x), .pitch = exact_atan2(axis.z, wheelbase), .speed = speed,
        .length = kind.length, .width = kind.width, .kind = kind.index,
        .tint = random4(setup->seed, STREAM_DRIVER, from.agent, 0).y, .zone = -1, .cell = -1,
    };
}
