// What an ant smells and feels.

#define ANTENNA_AHEAD 2.0f
#define ANTENNA_ASIDE 1.2f
#define SLOT_BITS 22

// Where it is about to sense. A spot is a place among all colonies' cells.
typedef struct {
    Whole cell;         // Or -1 if it is bare.
    Whole spot;         // Its own,
    Whole left, right;  // and its antennae's.
    Whole trail;        // The start of the plane that it follows.
    Whole sides;        // Those that it may smell.
    Whole square;       // Of a presence, or -1.
} Reach;

typedef struct {
    Bits cell;
    Real trail_left, trail_right, warning_left, warning_right, alarm_left, alarm_right;
    Bits neighbour;
} Senses;

// A square of two cells by two has a presence. It is the highest of a stamp for the tick, and a colony and slot that are shuffled anew in each. So of
// several ants in one, none is always the one that is seen. The same key undoes it, to leave the colony and the
// slot of an ant that was there, or higher bits too if none was.
INLINE Bits presence_key(global const Tick *now, uint tick, Bits who) { return (tick % REORDER_EVERY + 1) << 26 | (who ^ scramble(tick + now->seed) >> 6); }

INLINE Whole square_at(global const Tick *now, Flat point) { return (whole(point.y) >> 1) * (int)(now->width / 2) + (whole(point.x) >> 1); }

// It feels for others to the right, ahead and to the left in turn.
INLINE int side_watched(global const Tick *now) { return (int)(now->tick % 3) - 1; }

#define SENSE_PARAMETERS global const uint *tiles, global const int *scents, global const uint *live, global const uint *presence
#define SENSE_ARGUMENTS tiles, scents, live, presence

INLINE Whole tile_of(Whole spot) { return as_whole(as_bits(spot) / TILE_CELLS); }

// Ants next to each other are on the same tile, so all of them skip what is not there.
INLINE Reach reach_of(global const Tick *now, SENSE_PARAMETERS, global const uint *stances, global const uint *minds, global const uint *traits, size_t slot) {
    STRIDE_OF(now);
    Stance stance = LOAD_Stance(stances, slot);
    Mind mind = LOAD_Mind(minds, slot);
    Flat point = {stance.x, stance.y}, ahead = {stance.east, stance.north}, aside = left_of(ahead);
    // Each keeps a little to its own side of a trail, so that they do not all walk in one line.
    Whole agent = AT(traits, Traits, agent, slot);
    Flat nose = moved(moved(point, ahead, ANTENNA_AHEAD), aside, real((agent & 7) + (agent >> 3 & 7)) * (ANTENNA_ASIDE / 7) - ANTENNA_ASIDE);
    Whole seeking = (mind.doing == SEARCHING) & ((WITH_JOBS ? AT(traits, Traits, role, slot) : (Real)FIRST_FORAGERS) >= FIRST_FORAGERS);
    Whole own = as_whole(mind.colony * now->cells), cell = cell_at(now, point), square = -1;
    bool planned = WITH_REPELLENT || WITH_ALARM || WITH_BLENDS || WITH_PRESENCE;
    Whole sides = planned ? words_at(live, tile_of(own + cell)) : (Whole)0;
    if (WITH_BLENDS) sides = seeking ? sides : sides & ~(3 << 2 * PLANE_LASTING);
    Whole meeting = (sides & (int)MEETING_PLACE) != 0, bare = planned ? sides & (int)NOTHING_THERE : words_at(tiles, tile_of(cell)) & (int)IS_BARE;
    if (WITH_PRESENCE && ANY(meeting)) square = meeting ? square_at(now, moved(moved(point, ahead, side_watched(now) ? 0.7f : 1.2f), aside, (float)side_watched(now))) : -1;
    return (Reach){
        .cell = bare != 0 ? -1 : cell, .spot = own + cell, .left = own + cell_at(now, moved(nose, aside, ANTENNA_ASIDE)), .right = own + cell_at(now, moved(nose, aside, -ANTENNA_ASIDE)),
        .trail = seeking ? (Whole)first_of_plane(now, PLANE_FOOD) : first_of_plane(now, PLANE_HOME), .sides = sides, .square = square,
    };
}

INLINE Whole smells(global const Tick *now, const Reach *reach, int plane) { return (reach->sides & (plane < 0 ? 0 : 1 << side_of(now, plane))) != 0; }

INLINE Real smell(global const int *plane, Whole spot) { return real(max(words_at(plane, spot), 0)) * (1.0f / SCENT_UNIT); }

// In the lanes that have `wanted` it.
#define SMELL(plane, antenna) (wanted ? smell(scents + first_of_plane(now, plane), wanted ? reach->antenna : 0) : 0.0f)

INLINE Senses sense(global const Tick *now, SENSE_PARAMETERS, global const uint *cells, const Reach *reach) {
    Senses found = {.trail_left = smell(scents, reach->trail + reach->left), .trail_right = smell(scents, reach->trail + reach->right), .neighbour = ~0u};
    Whole wanted;
    if (ANY(wanted = reach->cell >= 0)) found.cell = wanted ? as_bits(words_at(cells, max(reach->cell, 0))) : 0;
    if (ANY(wanted = smells(now, reach, PLANE_LASTING))) {
        found.trail_left += (SMELL(PLANE_LASTING, left) + SMELL(PLANE_BRIEF, left)) * now->blends;
        found.trail_right += (SMELL(PLANE_LASTING, right) + SMELL(PLANE_BRIEF, right)) * now->blends;
    }
    if (ANY(wanted = smells(now, reach, PLANE_REPELLENT))) found.warning_left = SMELL(PLANE_REPELLENT, left), found.warning_right = SMELL(PLANE_REPELLENT, right);
    if (ANY(wanted = smells(now, reach, PLANE_ALARM))) found.alarm_left = SMELL(PLANE_ALARM, left), found.alarm_right = SMELL(PLANE_ALARM, right);
    if (WITH_PRESENCE && ANY(wanted = reach->square >= 0))
        found.neighbour = wanted ? as_bits(words_at(presence, max(reach->square, 0))) ^ presence_key(now, now->tick - 1, 0) : ~0u;
    return found;
}
