// Where the user's direction has a say in the ordinary rules. In a scene with none, each of these is a constant.

struct Driver;

#if DIRECTED
// cues.cl
bool is_wanted(Map m, int slot);
float arrival_rate(Map m, int entry);
bool is_held_by_keys(Map m, int junction);
float keyed_open_for(Map m, int junction, int phases);
float share_of(Map m, int turn);
// heroes.cl
bool has_way(Map m, int slot);
bool is_for_hero(Map m, int track);
bool is_kept_clear(Map m, int track, int slot);
int routed_turn(Map m, int slot, int lane);
// rules.cl
float toll_of(Map m, int turn, int access);
float haste_of(const struct Driver *driver);
void mind_direction(Map m, struct Driver *driver, global const Motion *motions, int slot);
bool is_held_back(Map m, global const Motion *motions, int slot, int turn, float arrival, float open);
float room_to_change(Map m, global const Motion *motions, int slot, int lane, float along);
bool has_detour(Map m, global const Motion *motions, int slot, int *request);
void note_guest(Map m, int lane, int guest);
bool is_guest_stranded(Map m, int lane);
bool may_come_in(Map m, global const Motion *motions, Entry entry, Kind kind, float nose);
float first_speed(Map m, int lane, int size, float along);
float place_heroes(Map m, global Motion *motions, int lane);
bool may_start_at(Map m, int lane, Kind kind, float nose);
#else
#define is_wanted(m, slot) true
#define arrival_rate(m, entry) 1.0f
#define is_held_by_keys(m, junction) false
#define keyed_open_for(m, junction, phases) 0.0f
#define share_of(m, turn) (m)->turns[turn].share
#define has_way(m, slot) false
#define is_for_hero(m, track) false
#define is_kept_clear(m, track, slot) false
#define routed_turn(m, slot, lane) -1
#define toll_of(m, turn, access) -0.0f
#define haste_of(driver) 1.0f
#define mind_direction(m, driver, motions, slot)
#define is_held_back(m, motions, slot, turn, arrival, open) false
#define room_to_change(m, motions, slot, lane, along) FAR
#define has_detour(m, motions, slot, request) false
#define note_guest(m, lane, guest)
#define is_guest_stranded(m, lane) false
#define may_come_in(m, motions, entry, kind, nose) true
#define first_speed(m, lane, size, along) FAR
#define place_heroes(m, motions, lane) FAR
#define may_start_at(m, lane, kind, nose) true
#endif
