// Each colony has its own plane of whole numbers for each channel in use. A channel that is off has plane -1. A plane
// has two sides, and is spread from one to the other in the ticks when it is due. `live` has a word for each colony and
// tile, with a bit for each side of each plane that may hold scent there.

#define ALARMING 0.05f  // Units of alarm that make a cell count toward the threat.
#define ALL_SIDES 0xFFFu
#define MEETING_PLACE 0x8000u  // In `live`: there is a nest on the tile, or another colony has been there.
#define NOTHING_THERE 0x4000u  // In `live`: the tile is bare, and no meeting place.

// The side of a plane that is current once this tick has spread it, as a number among all planes' sides.
INLINE uint side_of(global const Tick *now, uint plane) { return 2 * plane + (now->sides >> (2 * plane + 1) & 1); }

// A side holds every colony's cells, one colony after another. A spot is a place among those.
INLINE int first_of_side(global const Tick *now, uint side) { return side * now->colonies * now->cells; }

INLINE int first_of_plane(global const Tick *now, uint plane) { return first_of_side(now, side_of(now, plane)); }
