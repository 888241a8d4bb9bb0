// Answering many queries in no order on a CPU. Points wait at their bricks until there are enough to fill the lanes.

#define BATCH_PARAMETERS FIELD_PARAMETERS, global const Vec *points, global float *values

void answer(BATCH_PARAMETERS, uint brick, global const uint *batch) {
    float x[LANES], y[LANES], z[LANES], value[LANES];
    for (uint i = 0; i < LANES; i++) x[i] = points[batch[i]].x, y[i] = points[batch[i]].y, z[i] = points[batch[i]].z, value[i] = values[batch[i]];
    Sample found = sample(FIELD, bricks + brick, (Spot){vload16(0, x), vload16(0, y), vload16(0, z)});
    vstore16(carved_rock(vload16(0, value), found.cut, found.added), 0, value);
    for (uint i = 0; i < LANES; i++) values[batch[i]] = value[i];
}

// One work-item in each `stride`, so one to a core, answers for its own run of points. It has its own batch and its own
// count of those waiting, which starts at zero, for each brick. No answer depends on what else is in its batch.
BRANCHY kernel void query_batches(uint count, uint stride, uint point_count, uint brick_count, BATCH_PARAMETERS, global uint *batches, global uchar *waiting) {
    uint run = get_global_id(0) / stride, length = (point_count - 1) / (count / stride) + 1;
    if (get_global_id(0) >= count || get_global_id(0) % stride) return;
    batches += (size_t)run * brick_count * LANES, waiting += run * brick_count;
    for (uint own = run * length; own < min((run + 1) * length, point_count); own++) {
        int brick = brick_at(mask, index, bricks, voxel, get(points + own));
        if (brick < 0) continue;
        batches[brick * LANES + waiting[brick]] = own;
        waiting[brick] = (waiting[brick] + 1) % LANES;
        if (!waiting[brick]) answer(FIELD, points, values, brick, batches + brick * LANES);
    }
    for (uint brick = 0; brick < brick_count; brick++) {
        if (!waiting[brick]) continue;
        for (uint i = waiting[brick]; i < LANES; i++) batches[brick * LANES + i] = batches[brick * LANES];
        answer(FIELD, points, values, brick, batches + brick * LANES);
    }
}
