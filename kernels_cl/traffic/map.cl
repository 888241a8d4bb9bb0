// What every traffic kernel is given, and small questions about it.

#define MAP_PARAMETERS                                                                                            \
    global const Setup *setup, global const Track *tracks, global const Point *points,                            \
        global const Junction *junctions, global const Conflict *conflicts, global const Entry *entries,          \
        global const Kind *kinds, global const float *appeal, global const Lane *lanes, global const Turn *turns, \
        global const int *costs, global Vehicle *vehicles, global Queue *queues, global Ticket *tickets,          \
        global int *ticket_counts
#define MAP                                                                                                       \
    setup, tracks, points, junctions, conflicts, entries, kinds, appeal, lanes, turns, costs, vehicles, queues, \
        tickets, ticket_counts

#define HEADWAY 1.1f        // Seconds behind the vehicle ahead.
#define STOP_SHORT 0.3f     // Metres short of a stop line.
#define FAR 1e9f

enum { STREAM_PLACE, STREAM_ENTER, STREAM_DRIVER, STREAM_TRIP, STREAM_TURN };

// From one odometer reading to another. Readings wrap, and their difference does not.
float metres(uint from, uint to) { return (float)as_int(to - from) * (1.0f / UNITS); }

uint counts(float distance) { return (uint)(distance * UNITS); }

global const Track *turn_track(MAP_PARAMETERS, int turn) { return tracks + setup->lanes + turn; }

global const int *costs_from(MAP_PARAMETERS, int lane, int size) {
    return costs + ((size_t)lane * 2 + size) * (setup->destinations + 1);
}

// What queueing vehicles have booked of a lane. Those already let into the next junction are sure to leave it.
int booked(MAP_PARAMETERS, int lane) {
    return lanes[lane].junction < 0 ? 0 : as_int(queues[lane].booked - queues[lane].released);
}

bool has_room(MAP_PARAMETERS, int lane, int need) { return booked(MAP, lane) + need <= lanes[lane].storage; }

// How far along its turn the holder's tail is, or FAR if it has left the map.
float ticket_tail(Ticket ticket, Motion holder) {
    return holder.agent == ticket.agent ? metres(ticket.start, holder.odometer) - holder.length : FAR;
}

Conflict conflict_with(MAP_PARAMETERS, int turn, int size, Ticket earlier) {
    return conflicts[(size_t)(turns[turn].row + earlier.column) * 4 + size * 2 + earlier.size];
}
