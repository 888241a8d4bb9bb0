// A cell's word, from its lowest bit: six flags, the type of ground, the owner's number from 1, the food's quality
// or the threat's danger, and the number from 1 of the nest, food or threat on it. A cell that food has left keeps that number.

#define IS_FOOD 1u
#define IS_NEST 2u
#define IS_OBSTACLE 4u
#define IS_THREAT 8u
#define IS_VOID 16u  // There is no ground. It is an obstacle too.
#define BY_WALL 32u  // It is an obstacle, or touches one.
#define GROUND_SHIFT 6
#define OWNER_SHIFT 9
#define QUALITY_SHIFT 13
#define PLACE_SHIFT 21
#define GROUND_BITS (7u << GROUND_SHIFT)
#define OWNER_BITS (15u << OWNER_SHIFT)

// A tile's word is its type of ground if that is the same all over, and these flags.
#define HAS_WALLS 8u
#define IS_MIXED 16u
#define HAS_NEST 32u
#define IS_BARE 64u  // Its cells have no flags and no number, so ants need not read them.

#define STRIDE_OF(now) size_t stride = (now)->stride  // For the macros of compute/columns.py.
#define NOWHERE ((Stance){MARGIN, MARGIN, 1.0f})       // Where the dead are. It is off the ground, and safe to look round.

INLINE Bits owner_of(Bits cell) { return (cell & OWNER_BITS) >> OWNER_SHIFT; }

uint number_on(uint cell) { return (cell >> PLACE_SHIFT) - 1; }

global const Place *places_of(global const Tick *now) { return (global const Place *)(now + 1); }

global const Place *place_on(global const Tick *now, uint cell) { return places_of(now) + number_on(cell); }

// Storeys follow one another northward on the grid.
INLINE Whole storey_of(global const Tick *now, Real y) { return whole(y) / (int)now->storey_rows; }

// Where a point is in its own.
INLINE Flat in_storey(global const Tick *now, Flat point) { return (Flat){point.x, point.y - real(storey_of(now, point.y) * (int)now->storey_rows)}; }

INLINE Flat middle_of(global const Place *place) { return (Flat){place->x, place->y}; }

// Whether a step of less than a cell ends in a free one, and passes no other that is not.
INLINE Whole can_step(global const Tick *now, global const uint *cells, Flat from, Flat to) {
    Real east = fabs(real(max(whole(from.x), whole(to.x))) - from.x), north = fabs(real(max(whole(from.y), whole(to.y))) - from.y);
    Whole east_first = east * fabs(to.y - from.y) < north * fabs(to.x - from.x);
    Whole between = cell_at(now, (Flat){east_first ? to.x : from.x, east_first ? from.y : to.y});
    return ((words_at(cells, cell_at(now, to)) | words_at(cells, between)) & (int)IS_OBSTACLE) == 0;
}
