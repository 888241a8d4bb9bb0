// What happens to an ant only now and then: at its nest, at food, and at a wall or a cliff.

#define ESCAPE_REACH 48

INLINE void come_home(Ant *ant, global const Mood *mood, global Tally *tally) {
    global const Place *nest = place_on(ant->now, ant->cell);
    bool laden = ant->mind.doing == CARRYING;
    if (WITH_DOUBT) ant->own.nest = number_on(ant->cell);
    ant->own.home_x = nest->x - ant->point.x, ant->own.home_y = nest->y - ant->point.y, ant->mind.doubt = 0;
    turn_back(ant, SEARCHING);
    if (laden) atomic_inc(&tally->collected);
    if (!WITH_TANDEM) return;
    // Leading is slow, so it is worth it only while little food is coming in.
    if (!laden) ant->mind.knows_food = false;
    else if (draw(ant) * (1.0f + mood->busy * mood->busy) < ant->now->tandem) begin(ant, RECRUITING), ant->own.partner = NOBODY;
}

// It stands still and claims a crumb, in each tick until it wins one.
INLINE void feed(Ant *ant, global uint *crumbs) {
    uint pile = number_on(ant->cell), offered = min(ant->left[pile], (uint)CRUMBS_A_TICK);
    if (!offered) return;
    claim(crumbs, pile * CRUMBS_A_TICK + ant->bits % offered, ant->bits >> 24, ant->slot);
    ant->mind.doing = FEEDING, ant->pace = 0.0f;
}

// Where food has been, it smells what is left of the pile, or finds that the trail has misled it.
INLINE void miss_food(Ant *ant) {
    global const Place *pile = place_on(ant->now, ant->cell);
    bool gone = ant->point.x < pile->west || ant->point.x > pile->east || ant->point.y < pile->south || ant->point.y > pile->north;
    if (!gone && pile->present && ant->left[number_on(ant->cell)]) ant->turn = bearing(ant, way_to(ant, middle_of(pile)));
    else if (ant->senses.trail_left + ant->senses.trail_right <= FAINT) return;
    else if (WITH_NOISE && (!WITH_REPELLENT || ant->personality > 0.7f)) ant->mind.casting = 8 * SECOND;
    else if (WITH_REPELLENT) turn_back(ant, WARNING);
}

// How far across the plan a walk of this length over the surface goes. Its tries start small, so that it skips no thin ridge.
INLINE float climb(global const Tick *now, global const float *heights, global const char4 *cliffs, Flat from, Flat way, float length) {
    Spot reached = surface_at(now, heights, cliffs, true, from);
    float across = 0.0f, left = length, further = length * (1.0f / 64);
    for (int i = 0; i < 40 && left > length * (1.0f / 32) && across < length; i++) {
        float tried = min(across + further, length);
        Spot next = surface_at(now, heights, cliffs, true, moved(from, way, tried)), step = less(next, reached);
        float chord = sqrt(along(step, step));
        if (chord > left) further *= 0.25f;
        else across = tried, reached = next, left -= chord, further *= 2.0f;
    }
    return across;
}

// An obstacle has come down on it, so it runs for the nearest free ground. Returns the length of its step.
INLINE float escape(Ant *ant) {
    global const Tick *now = ant->now;
    Flat ahead = ant->ahead;
    for (int reach = 1; reach <= ESCAPE_REACH; reach++) {
        for (int way = 0; way < 16; way++, ahead = turned(ahead, 0.41421f)) {
            Flat out = moved(ant->point, ahead, reach);
            if (out.x < 0.0f || out.y < 0.0f || out.x >= now->width || out.y >= now->cells / now->width || ant->cells[cell_at(now, out)] & IS_OBSTACLE) continue;
            if (ant->cells[cell_at(now, moved(ant->point, ahead, 0.95f))] & IS_VOID) continue;
            ant->ahead = ahead;
            return 0.95f;
        }
    }
    return 0.0f;
}

// Returns the length of its step. At a wall it turns as little as will let it go on.
INLINE float find_way(Ant *ant, float length) {
    if (!(WITH_STOREYS || ant->cell & BY_WALL) || can_step(ant->now, ant->cells, ant->point, moved(ant->point, ant->ahead, length))) return length;
    ant->mind.doubt = 2 * SECOND + min(ant->mind.steps / 4, 30u * SECOND) * draw(ant);
    Flat way = ant->ahead, other = ant->ahead;
    for (int i = 0; i < 12; i++) {
        Flat next = turned(other, (i % 2 == (ant->turn < 0.0f) ? 1.0f : -1.0f) * 0.57735f);
        other = way, way = next;
        if (!can_step(ant->now, ant->cells, ant->point, moved(ant->point, way, length))) continue;
        ant->ahead = way;
        return length;
    }
    return 0.0f;
}

// Returns the length of its step across the plan. On a cliff it turns and marks only by the share of its stride that crosses
// the plan, or it would lose its way there and heap its scent in one cell.
INLINE float advance(Ant *ant) {
    if (ant->cell & IS_OBSTACLE) return escape(ant);
    float stride = stride_of(ant);
    if (!(WITH_CLIFFS && is_by_cliff(ant) && stride > 0.0f)) return find_way(ant, set_off(ant));
    float share = climb(ant->now, ant->heights, ant->cliffs, ant->point, ant->ahead, stride) / stride;
    ant->turn *= share, ant->mark *= share;
    set_off(ant);
    stride = find_way(ant, stride);
    float length = climb(ant->now, ant->heights, ant->cliffs, ant->point, ant->ahead, stride);
    ant->climbed = stride - length;
    return length;
}
