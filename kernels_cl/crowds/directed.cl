// What all the ways of directing a crowd share.

#define STRIDE 0.25f  // Of a trace along a field.

// Sets the time, and what goes by it. `now` is in seconds from the first frame, at the start of the tick.
void take_cue(Buffers *g, uint tick) {
    g->now = (float)((int)tick - g->direction->first_tick) * g->setup->dt - g->direction->lag;
    g->sample = max((int)floor(g->now * (float)RATE), 0);
    g->cue = g->cues[min(g->sample, g->direction->cues - 1)];
    g->ways += (size_t)g->cue.layout * g->direction->fields * g->setup->squares;
}

// A step toward a goal, onto another storey if that is the way. Gives the square that it ends in.
int trace(Buffers *g, int goal, int square, float2 *point) {
    *point += way_to(g, goal, square).xy * STRIDE;
    square = square_at(g, *point);
    if (!g->setup->has_storeys) return square;
    g->shift = g->twins[square].shift;
    return g->twins[square].best;
}

// A square that is partly wall has no way of its own.
int open_square(Ground g, float2 point) {
    int square = square_at(g, point);
    return g->squares[square].clearance < THIN ? square_at(g, point + unit(ground_at(g, point).yz) * CELL) : square;
}

bool is_on_route(Ground g, const Person *person) { return person->goal >= g->direction->first_stop; }
