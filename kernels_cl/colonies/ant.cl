// An ant during its tick, one to a lane.

#define WITH_DOUBT (WITH_HOMING || WITH_TANDEM || WITH_JOBS)

// `stances` and `signs` are as the last tick left them. An ant alone uses its own slot of `minds` and `traits`.
#define ANT_PARAMETERS \
    global const uint *cells, global const float *heights, global const char4 *cliffs, global const uint *left, global const uint *stances, global const uint *signs, \
    global uint *minds, global uint *traits
#define ANT_ARGUMENTS cells, heights, cliffs, left, stances, signs, minds, traits
#define NEXT_PARAMETERS global uint *next_stances, global uint *next_signs, global uint *marks
#define NEXT_ARGUMENTS next_stances, next_signs, marks

typedef struct {
    global const Tick *now;
    global const uint *cells, *left, *stances, *signs;
    global const float *heights;
    global const char4 *cliffs;

    uint slot;  // Of the first lane.
    Bits bits, cell;
    Flat point, ahead;
    Mind mind;
    Traits own;
    Real personality, zeal;  // From 0 up to 1. Personality runs from follower to explorer.
    const Reach *reach;
    Senses senses;

    // What it will do.
    Real turn, pace;  // Radians to the left, and a share of the usual speed.
    Real mark;        // Units of the scent that goes with what it is doing.
    Real climbed;     // How much further its legs go than its step across the plan.
} Ant;

INLINE Bits scrambled(Bits bits) { return SCRAMBLE(bits); }

INLINE Real counted(Bits count) { return real(as_whole(count)); }

INLINE Bits slots_from(uint slot) { return slot + as_bits(LANE); }

INLINE Ant load_ant(global const Tick *now, ANT_PARAMETERS, SENSE_PARAMETERS, size_t slot, const Reach *reach) {
    STRIDE_OF(now);
    Senses senses = sense(now, SENSE_ARGUMENTS, cells, reach);
    Stance stance = LOAD_Stance(stances, slot);
    Ant ant = {
        now, cells, left, stances, signs, heights, cliffs, .slot = slot, .bits = scrambled(slots_from(slot) + now->salt), .cell = senses.cell, .point = {stance.x, stance.y},
        .ahead = {stance.east, stance.north}, .mind = LOAD_Mind(minds, slot), .own = LOAD_Traits(traits, slot), .reach = reach, .senses = senses, .pace = 1.0f,
    };
    Bits nature = scrambled(scramble(now->seed) + as_bits(ant.own.agent));
    ant.personality = counted(nature >> 16) * 0x1p-16f, ant.zeal = counted(nature & 0xFFFF) * 0x1p-16f;
    ant.mind.steps = min(ant.mind.steps + 1, 0xFFFFFFu);
    return ant;
}

// From 0 up to 1. The same in every run.
INLINE Real draw(Ant *ant) {
    ant->bits = scrambled(ant->bits + 0x9E3779B9u);
    return counted(ant->bits >> 8) * 0x1p-24f;
}

INLINE void begin(Ant *ant, uint doing) { ant->mind.doing = doing, ant->mind.steps = 0; }

INLINE void turn_back(Ant *ant, uint doing) { begin(ant, doing), ant->ahead = scaled(ant->ahead, -1.0f); }

// From -1 to 1: the sine of the angle to something, or the whole if it is behind.
INLINE Real bearing(const Ant *ant, Flat offset) {
    Real side = flat_along(left_of(ant->ahead), offset) / sqrt(flat_along(offset, offset) + 1e-6f);
    return flat_along(ant->ahead, offset) > 0.0f ? side : side < 0.0f ? (Real)-1.0f : 1.0f;
}

INLINE Flat way_to(const Ant *ant, Flat there) {
    return WITH_STOREYS ? offset_of(in_storey(ant->now, there), in_storey(ant->now, ant->point)) : offset_of(there, ant->point);
}

// How many storeys up the ground that it is on belongs.
INLINE Whole storeys_astray(const Ant *ant) {
    Real height = reals_at(ant->heights, in_rows(ant->now, ant->point));
    int last = ant->now->cells / ant->now->width / ant->now->storey_rows - 1;
    return height < 0.0f ? 0 : min(whole(height / ant->now->storey), last) - storey_of(ant->now, ant->point.y);
}

INLINE Whole is_by_cliff(const Ant *ant) { return words_at(ant->cliffs, in_rows(ant->now, ant->point)) >> 16 != 0; }

// A field of its nest, or of its colony's mood.
#define NEST(ant, field) shared_at(&places_of((ant)->now)->field, as_whole((ant)->own.nest) * (int)(sizeof(Place) / 4))
#define MOOD(ant, field) shared_at(&moods->field, as_whole((ant)->mind.colony) * (int)(sizeof(Mood) / 4))

INLINE Real role_of(const Ant *ant) { return WITH_JOBS ? ant->own.role : (Real)FIRST_FORAGERS; }

INLINE Whole is_on(const Ant *ant, uint flags) { return (ant->cell & flags) != 0; }

INLINE Whole is_homeward(const Ant *ant) { return (as_whole(ant->mind.doing) >= CARRYING) & (as_whole(ant->mind.doing) <= WARNING); }

INLINE Whole is_seeking(const Ant *ant) { return (ant->mind.doing == SEARCHING) & (role_of(ant) >= FIRST_FORAGERS); }

INLINE Whole is_abroad(const Ant *ant) { return (owner_of(ant->cell) != 0) & (owner_of(ant->cell) != ant->mind.colony + 1); }

INLINE Whole is_home(const Ant *ant) { return (ant->cell & (IS_NEST | OWNER_BITS)) == (IS_NEST | (ant->mind.colony + 1) << OWNER_SHIFT); }

INLINE Whole wants_food(const Ant *ant) {
    Bits doing = ant->mind.doing;
    return (role_of(ant) >= FIRST_FORAGERS) & (doing != CARRYING) & (doing != RECRUITING) & (doing != DEFENDING) & (doing != FIGHTING);
}

INLINE Whole had_food(Bits cell) { return (cell >> PLACE_SHIFT != 0) & ((cell & (IS_FOOD | IS_NEST | IS_THREAT | IS_OBSTACLE)) == 0); }
