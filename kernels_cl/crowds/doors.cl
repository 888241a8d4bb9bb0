// Coming and going unseen: out of view, at a door or at the map's edge.

#define LONGEST_TRACE 4000
#define MOST_SCATTER 7.0f  // Spots, so that one corner need not let everybody in.

bool may_come_or_go(Ground g, float2 point, int square) {
    if (!g->direction->views || g->sheltered[square].value) return true;
    float z = g->squares[square].z + MIDDLE_HEIGHT;
    int last = g->direction->views - 1;
    for (int sample = clamp(g->sample - UNSEEN_FOR, 0, last); sample <= min(g->sample + 1 + UNSEEN_FOR, last); sample++) {
        bool seen = true;
        for (int side = 0; side < SIDES; side++) {
            Side own = g->sides[sample * SIDES + side];
            seen &= own.x * point.x + own.y * point.y + own.z * z + own.offset > -UNSEEN_BY;
        }
        if (seen) return false;
    }
    return true;
}

// The middle of the nearest of every other square each way, which are where people may be put.
float2 nearest_spot(Ground g, float2 point) {
    float2 at = rint((in_squares(g, point) - 0.5f) * 0.5f) * 2.0f + 0.5f;
    return at * CELL + (float2)(g->setup->west - g->shift, g->setup->south);
}

bool is_way_in(Ground g, float2 spot) {
    int square = square_at(g, spot);
    return g->squares[square].clearance > SPOT_ROOM && g->squares[square].crossing < 0 && may_come_or_go(g, spot, square);
}

// Moves a point in the open to the nearest place where one may come in, if there is any.
bool find_way_in(Buffers *g, float2 *point, float2 draws) {
    int square = square_at(g, *point);
    for (int i = 0; !is_way_in(g, nearest_spot(g, *point)); i++) {
        float distance = way_to(g, g->cue.way_out, square).z;
        if (i == LONGEST_TRACE || distance == FAR || distance == 0.0f) return false;
        square = trace(g, g->cue.way_out, square, point);
    }
    *point = nearest_spot(g, *point);
    float2 aside = rint(exact_cos_sin(2.0f * PI * draws.x)) * CELL;
    for (int i = (int)(draws.y * MOST_SCATTER); i > 0; i--) {
        if (g->squares[square_at(g, *point + aside)].clearance < THIN || !is_way_in(g, *point + 2.0f * aside)) break;
        *point += 2.0f * aside;
    }
    return true;
}

// One who came in away from its source walks there first. One who is done goes when it can't be seen to.
void come_or_go(Ground g, Person *person, int slot, uint tick) {
    if (person->zone >= 0) return;
    float2 point = (float2)(person->x, person->y);
    int square = open_square(g, point), goal = person->goal;
    bool is_there = way_to(g, goal, square).z < g->goals[goal].near, is_spare = slot >= g->cue.wanted && slot < g->direction->first_hero;
    if (is_spare || (goal >= g->setup->goals && goal < g->direction->first_home) || (is_there && g->goals[goal].leaves)) {
        if (may_come_or_go(g, point, square)) person->agent = -1;
        else if (way_to(g, g->cue.way_out, square).z < FAR) person->goal = g->cue.way_out;
    } else if (is_there && goal >= g->direction->first_home) {
        person->goal = draw_goal(g, person->agent, -1, square, 0);
    }
}
