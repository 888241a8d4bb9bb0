// One ant during its tick.

#define WITH_DOUBT (WITH_HOMING || WITH_TANDEM || WITH_JOBS)

// `stances` and `signs` are as the last tick left them. An ant alone uses its own slot of `minds` and `traits`.
#define ANT_PARAMETERS \
    global const uint *cells, global const float *heights, global const uint *left, global const uint *stances, global const uint *signs, global uint *minds, global uint *traits
#define ANT_ARGUMENTS cells, heights, left, stances, signs, minds, traits
#define NEXT_PARAMETERS global uint *next_stances, global uint *next_signs, global uint *marks
#define NEXT_ARGUMENTS next_stances, next_signs, marks

typedef struct {
    global const Tick *now;
    global const uint *cells, *left, *stances, *signs;
    global const float *heights;

    uint slot, bits, cell;
    Flat point, ahead;
    Mind mind;
    Traits own;
    float personality, zeal;  // From 0 up to 1. Personality runs from follower to explorer.
    Senses senses;

    // What it will do.
    float turn, pace;  // Radians to the left, and a share of the usual speed.
    float mark;        // Units of the scent that goes with what it is doing.
} Ant;

INLINE Ant load_ant(global const Tick *now, ANT_PARAMETERS, size_t slot, Senses senses) {
    STRIDE_OF(now);
    Stance stance = LOAD_Stance(stances, slot);
    Ant ant = {
        now, cells, left, stances, signs, heights, .slot = slot, .bits = scramble((uint)slot + now->salt), .cell = senses.cell, .point = {stance.x, stance.y},
        .ahead = {stance.east, stance.north}, .mind = LOAD_Mind(minds, slot), .own = LOAD_Traits(traits, slot), .senses = senses, .pace = 1.0f,
    };
    uint nature = scramble(scramble(now->seed) + ant.own.agent);
    ant.personality = (int)(nature >> 16) * 0x1p-16f, ant.zeal = (int)(nature & 0xFFFF) * 0x1p-16f;
    ant.mind.steps = min(ant.mind.steps + 1, 0xFFFFFFu);
    return ant;
}

// From 0 up to 1. The same in every run.
INLINE float draw(Ant *ant) {
    ant->bits = scramble(ant->bits + 0x9E3779B9u);
    return (int)(ant->bits >> 8) * 0x1p-24f;
}

INLINE void begin(Ant *ant, uint doing) { ant->mind.doing = doing, ant->mind.steps = 0; }

INLINE void turn_back(Ant *ant, uint doing) { begin(ant, doing), ant->ahead = scaled(ant->ahead, -1.0f); }

// From -1 to 1: the sine of the angle to something, or the whole if it is behind.
INLINE float bearing(const Ant *ant, Flat offset) {
    float side = along(left_of(ant->ahead), offset) / sqrt(along(offset, offset) + 1e-6f);
    return along(ant->ahead, offset) > 0.0f ? side : side < 0.0f ? -1.0f : 1.0f;
}

INLINE Flat way_to(const Ant *ant, Flat there) {
    return WITH_STOREYS ? offset_of(in_storey(ant->now, there), in_storey(ant->now, ant->point)) : offset_of(there, ant->point);
}

// How many storeys up the ground that it is on belongs.
INLINE int storeys_astray(const Ant *ant) {
    float height = ant->heights[in_rows(ant->now, ant->point)];
    int last = ant->now->cells / ant->now->width / ant->now->storey_rows - 1;
    return height < 0.0f ? 0 : min((int)(height / ant->now->storey), last) - (int)ant->point.y / (int)ant->now->storey_rows;
}

// A field of its nest. With an index of 32 bits, a CPU reads sixteen ants' at once.
#define NEST(ant, field) (&places_of((ant)->now)->field)[(int)((ant)->own.nest * (sizeof(Place) / 4))]

INLINE float role_of(const Ant *ant) { return WITH_JOBS ? ant->own.role : FIRST_FORAGERS; }

INLINE bool is_homeward(const Ant *ant) { return ant->mind.doing - CARRYING <= WARNING - CARRYING; }

INLINE bool is_seeking(const Ant *ant) { return (ant->mind.doing == SEARCHING) & (role_of(ant) >= FIRST_FORAGERS); }

INLINE bool is_abroad(const Ant *ant) { return (owner_of(ant->cell) != 0) & (owner_of(ant->cell) != ant->mind.colony + 1); }

INLINE bool is_home(const Ant *ant) { return (ant->cell & (IS_NEST | OWNER_BITS)) == (IS_NEST | (ant->mind.colony + 1) << OWNER_SHIFT); }
