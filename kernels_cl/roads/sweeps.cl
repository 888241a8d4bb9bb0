// The ground that vehicles sweep along each track, and where two sweeps touch.

#define DISC_MARGIN 0.05f  // For the notches between discs.
#define FAR 1e9f

// `along` may run back into a turn's entry lane, or on into its exit lane.
float3 on_sweep(global const Track *tracks, global const Point *points, Sweep sweep, int track, float along) {
    if (sweep.entry >= 0 && along < 0.0f) {
        track = sweep.entry;
        along += tracks[track].length;
    } else if (sweep.exit >= 0 && along > tracks[track].length) {
        along -= tracks[track].length;
        track = sweep.exit;
    }
    return on_track(tracks + track, points, along);
}

// How far from `here` a vehicle's side can be when its nose, middle or tail is `along` the track.
float reach(global const Track *tracks, global const Point *points, Sweep sweep, int track, float along, float3 here,
            Size size) {
    float swing = 0.0f;
    for (int part = -1; part <= 1; part++) {
        float ahead = 0.5f * part * size.length, middle = along - ahead;
        float3 front = on_sweep(tracks, points, sweep, track, middle + AXLE * size.length) - here;
        float3 rear = on_sweep(tracks, points, sweep, track, middle - AXLE * size.length) - here;
        float3 body = (front + rear) * 0.5f + (front - rear) * (ahead / fmax(plan_length(front - rear), 0.01f));
        swing = fmax(swing, plan_length(body));
    }
    return 0.5f * size.width + swing + DISC_MARGIN;
}

// One work-item writes the discs of its own track, and the widest of them.
kernel void sweep(uint count, global const Track *tracks, global const Point *points, global const Size *sizes,
                  global const Sweep *sweeps, global Disc *discs, global float *widest) {
    uint track = get_global_id(0);
    if (track >= count) return;
    Sweep own = sweeps[track];
    float most = 0.0f;
    for (int i = 0; i < own.count; i++) {
        float along = own.start + i * own.step;
        float3 here = on_sweep(tracks, points, own, track, along);
        float small = reach(tracks, points, own, track, along, here, sizes[0]);
        float large = fmax(small, reach(tracks, points, own, track, along, here, sizes[1]));
        discs[own.first + i] = (Disc){here.x, here.y, here.z, small, large};
        most = fmax(most, large);
    }
    widest[track] = most;
}

// One work-item compares the discs of one pair of tracks, and writes that pair's four contacts.
kernel void touch(uint count, global const Pair *pairs, global const Track *tracks, global const Sweep *sweeps,
                  global const Disc *discs, global const float *widest, global Contact *contacts) {
    uint index = get_global_id(0);
    if (index >= count) return;
    Pair pair = pairs[index];
    Sweep a = sweeps[pair.a], b = sweeps[pair.b];
    float most = widest[pair.a] + widest[pair.b];
    Contact found[4];
    for (int k = 0; k < 4; k++) found[k] = (Contact){FAR, -FAR, FAR, -FAR, FAR, -FAR};
    for (int i = 0; i < a.count; i++) {
        Disc own = discs[a.first + i];
        float along_a = a.start + i * a.step;
        if (pair.core_only && (along_a < 0.0f || along_a > tracks[pair.a].length)) continue;
        for (int j = 0; j < b.count; j++) {
            Disc other = discs[b.first + j];
            float along_b = b.start + j * b.step, apart = plan_length((float3)(own.x - other.x, own.y - other.y, 0.0f));
            if (apart > most) {
                j += (int)(0.95f * (apart - most) / b.step);  // None of these can be near enough either.
                continue;
            }
            if (fabs(own.z - other.z) > HEADROOM) continue;
            if (pair.core_only && (along_b < 0.0f || along_b > tracks[pair.b].length)) continue;
            for (int k = 0; k < 4; k++) {
                if (apart >= (k & 2 ? own.large : own.small) + (k & 1 ? other.large : other.small)) continue;
                Contact c = found[k];
                float lead = along_a - along_b;
                found[k] = (Contact){fmin(c.a_first, along_a), fmax(c.a_last, along_a), fmin(c.b_first, along_b),
                                     fmax(c.b_last, along_b),  fmin(c.least_lead, lead), fmax(c.most_lead, lead)};
            }
        }
    }
    for (int k = 0; k < 4; k++) contacts[4 * (size_t)index + k] = found[k];
}
