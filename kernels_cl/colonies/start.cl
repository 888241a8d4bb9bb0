// A new ant.

#define STREAM_NATURE 0
#define STREAM_START 1
#define UNBORN 0xFFFFFFu  // The steps of one that waits, as if dead, for its nest to be there.

// The shares of the colony that should be at most a defender, a worker and a forager.
float3 wanted_shares(global const Tick *now, float more_defenders) {
    float defenders = now->defenders + more_defenders, scale = 1.0f / fmax(defenders + now->workers + now->scouts, 1.0f);
    return (float3)(defenders * scale, (defenders + now->workers) * scale, 1.0f - now->scouts * scale);
}

float first_role(global const Tick *now, float rank) {
    float3 shares = wanted_shares(now, 0.0f);
    if (rank < shares.x) return FIRST_WORKERS * rank / shares.x;
    if (rank < shares.y) return FIRST_WORKERS + (FIRST_FORAGERS - FIRST_WORKERS) * (rank - shares.x) / (shares.y - shares.x);
    if (rank < shares.z) return FIRST_FORAGERS + 0.999f * (FIRST_SCOUTS - FIRST_FORAGERS) * (rank - shares.y) / (shares.z - shares.y);
    return FIRST_SCOUTS + (1.0f - FIRST_SCOUTS) * (rank - shares.z) / (1.0f - shares.z);
}

// It comes out of a free cell of its nest, and has walked up to `room` from there. False if the nest has none.
bool hatch(global const Tick *now, global const uint *cells, uint nest, int agent, float room, Stance *stance, Mind *mind, Traits *traits) {
    global const Place *place = places_of(now) + nest;
    if (!place->present) return false;
    float4 nature = random4(now->seed, STREAM_NATURE, agent, 0), draws = random4(now->seed, STREAM_START, agent, 0);
    int2 size = (int2)(now->width, now->cells / now->width);
    int2 low = clamp(convert_int2_sat((float2)(place->west, place->south)), (int2)0, size - 1);
    int2 span = clamp(convert_int2_sat((float2)(place->east, place->north)), low, size - 1) - low + 1;
    // Steps of a large prime visit every cell of its box once, in no order.
    uint all = span.x * span.y, spot = draws.x * all, tries = 0;
    Flat point;
    for (;; tries++) {
        if (tries == all) return false;
        spot = (spot + 100000007u) % all;
        point = (Flat){low.x + spot % span.x + 0.05f + 0.9f * draws.z, low.y + spot / span.x + 0.05f + 0.9f * draws.w};
        uint cell = cells[cell_at(now, point)];
        if (!(cell & IS_OBSTACLE) && (cell & IS_NEST ? place_on(now, cell)->colony == place->colony : cell & IS_THREAT)) break;
    }
    Flat ahead = heading(2.0f * PI * nature.w);
    uint steps = 2.0f * room * sqrt(draws.y);
    for (uint step = 1; step <= steps; step++) {
        if (can_step(now, cells, point, moved(point, ahead, 0.5f))) point = moved(point, ahead, 0.5f);
        else ahead = heading(2.0f * PI * random4(now->seed, STREAM_START, agent, step).x);
    }
    ahead = heading(2.0f * PI * random4(now->seed, STREAM_START, agent, 0).z);
    *stance = (Stance){point.x, point.y, ahead.x, ahead.y, draws.y};
    *mind = (Mind){SEARCHING, place->colony, steps};
    *traits = (Traits){agent, nest, first_role(now, nature.z), place->x - point.x, place->y - point.y};
    return true;
}
