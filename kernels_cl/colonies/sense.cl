// What an ant smells and feels.

#define ANTENNA_AHEAD 2.0f
#define ANTENNA_ASIDE 1.2f
#define SLOT_BITS 22

// A square of two cells by two has a presence. It is the highest of a stamp for the tick, and a colony and slot that are shuffled anew in each. So of
// several ants in one, none is always the one that is seen. The same key undoes it, to leave the colony and the
// slot of an ant that was there, or higher bits too if none was.
INLINE uint presence_key(global const Tick *now, uint tick, uint who) { return (tick % REORDER_EVERY + 1) << 26 | (who ^ scramble(tick + now->seed) >> 6); }

INLINE int square_at(global const Tick *now, Flat point) { return ((int)point.y >> 1) * (now->width / 2) + ((int)point.x >> 1); }

// It feels for others to the right, ahead and to the left in turn.
INLINE int side_watched(global const Tick *now) { return (int)(now->tick % 3) - 1; }

#define SENSE_PARAMETERS global const uint *tiles, global const int *scents, global const uint *live, global const uint *presence
#define SENSE_ARGUMENTS tiles, scents, live, presence

// What an ant is about to read. Ants next to each other are on the same tile, so all of them skip what is not there.
INLINE Reach reach_of(global const Tick *now, SENSE_PARAMETERS, global const uint *stances, global const uint *minds, global const uint *traits, size_t slot) {
    STRIDE_OF(now);
    Stance stance = LOAD_Stance(stances, slot);
    Mind mind = LOAD_Mind(minds, slot);
    Flat point = {stance.x, stance.y}, ahead = {stance.east, stance.north}, aside = left_of(ahead);
    // Each keeps a little to its own side of a trail, so that they do not all walk in one line.
    uint agent = AT(traits, Traits, agent, slot);
    Flat nose = moved(moved(point, ahead, ANTENNA_AHEAD), aside, (int)(agent % 8 + agent / 8 % 8) * (ANTENNA_ASIDE / 7) - ANTENNA_ASIDE);
    Flat felt = moved(moved(point, ahead, side_watched(now) ? 0.7f : 1.2f), aside, side_watched(now));
    bool seeking = (mind.doing == SEARCHING) & (!WITH_JOBS || AT(traits, Traits, role, slot) >= FIRST_FORAGERS);
    int own = mind.colony * now->cells, cell = cell_at(now, point);
    bool planned = WITH_REPELLENT || WITH_ALARM || WITH_BLENDS || WITH_PRESENCE;
    uint sides = planned ? live[(int)((uint)(own + cell) / TILE_CELLS)] : 0;
    if (WITH_BLENDS && !seeking) sides &= ~(3u << 2 * PLANE_LASTING);
    bool meeting = WITH_PRESENCE && sides & MEETING_PLACE, bare = planned ? sides & NOTHING_THERE : tiles[(int)((uint)cell / TILE_CELLS)] & IS_BARE;
    return (Reach){
        .cell = bare ? -1 : cell, .left = own + cell_at(now, moved(nose, aside, ANTENNA_ASIDE)), .right = own + cell_at(now, moved(nose, aside, -ANTENNA_ASIDE)),
        .trail = seeking ? first_of_plane(now, PLANE_FOOD) : first_of_plane(now, PLANE_HOME), .sides = sides, .square = meeting ? square_at(now, felt) : -1,
    };
}

INLINE bool smells(global const Tick *now, Reach reach, int plane) { return plane >= 0 && reach.sides >> side_of(now, plane) & 1; }

INLINE float smell(global const int *scents, int first, int antenna) { return max(scents[first + antenna], 0) * (1.0f / SCENT_UNIT); }

#define SMELL(plane, antenna) smell(scents, first_of_plane(now, plane), reach.antenna)

INLINE Senses sense(global const Tick *now, SENSE_PARAMETERS, global const uint *cells, Reach reach) {
    Senses found = {reach.cell < 0 ? 0 : cells[reach.cell], smell(scents, reach.trail, reach.left), smell(scents, reach.trail, reach.right)};
    if (smells(now, reach, PLANE_LASTING)) {
        found.trail_left += (SMELL(PLANE_LASTING, left) + SMELL(PLANE_BRIEF, left)) * now->blends;
        found.trail_right += (SMELL(PLANE_LASTING, right) + SMELL(PLANE_BRIEF, right)) * now->blends;
    }
    if (smells(now, reach, PLANE_REPELLENT)) found.warning_left = SMELL(PLANE_REPELLENT, left), found.warning_right = SMELL(PLANE_REPELLENT, right);
    if (smells(now, reach, PLANE_ALARM)) found.alarm_left = SMELL(PLANE_ALARM, left), found.alarm_right = SMELL(PLANE_ALARM, right);
    found.meeting = reach.square >= 0;
    found.neighbour = found.meeting ? presence[reach.square] ^ presence_key(now, now->tick - 1, 0) : ~0u;
    return found;
}
