// Drawing vehicles in their cells. The simulation never reads what this writes.

float eased(float along, float start, float length) {
    float t = clamp((along - start) / length, 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

// How far to the left of its lane a visitor's path is.
float offset_at(Map m, global const Visit *visit, float along) {
    global const Zone *zone = m->zones + visit->zone;
    global const Cell *cell = cell_of(m, visit);
    float left = visit->origin * eased(along, zone->reach, zone->feeder_blend);
    left += (visit->left - visit->origin) * eased(along, visit->in_start, visit->in_length);
    return left - visit->left * eased(along, cell->out_start, cell->out_length);
}

float3 scattered(Map m, global const Vehicle *vehicle, global const Visit *visit, uint odometer, float ahead) {
    float3 direction = on_route(m, vehicle, odometer, ahead + 0.5f) - on_route(m, vehicle, odometer, ahead - 0.5f);
    float left = offset_at(m, visit, metres(visit->start, odometer) + ahead) / plan_length(direction);
    return on_route(m, vehicle, odometer, ahead) + (float3)(-direction.y * left, direction.x * left, 0.0f);
}

// One work-item moves its own slot's row from the lane to its way through a zone, with both axles on that way.
BRANCHY kernel void scatter(uint count, MAP_PARAMETERS, float fraction, global const Motion *before, global const Motion *after, global Row *rows) {
    uint slot = get_global_id(0);
    if (slot >= count || rows[slot].agent < 0 || visits[slot].phase == OUTSIDE) return;
    GATHER_MAP;
    global const Visit *visit = visits + slot;
    global Row *row = rows + slot;
    float middle = gone_by(m, before[slot], after[slot], fraction) - 0.5f * row->length;
    float3 path[PATH_POINTS];
    for (int i = 0; i < PATH_POINTS; i++) path[i] = scattered(m, vehicles + slot, visit, before[slot].odometer, middle + path_place(i, row->length));
    place_body(row, path, kinds[vehicles[slot].kind].leans);
    float along = metres(visit->start, before[slot].odometer) + middle;
    if (along >= zones[visit->zone].start && along <= zones[visit->zone].end) {
        row->zone = visit->zone;
        row->cell = visit->cell;
    }
}
