// Signals and gaps: whether a driver may take a ticket now. Safety never rests on these rules; it comes from tickets.

#define USUAL_ACCELERATION 1.4f  // What a driver expects of others.
#define PATIENCE 40.0f           // Seconds after which a driver pushes in, and the stream with priority lets it.
#define LAST_CHANCE 5.0f         // Seconds before red at which one who has found no gap pulls into the junction.
#define ROLLING_IN 2.2f          // Seconds that a driver will spend creeping forward while the last one passes.
#define LOOK_BACK 3              // Vehicles watched in each lane.

// Seconds until the turn has red. Zero if it has red now.
float open_for(Map m, int junction, int phases, uint tick) {
    if (phases == 0) return FAR;
    if (is_held_by_keys(m, junction)) return keyed_open_for(m, junction, phases);
    global const Junction *signal = m->junctions + junction;
    int time = (tick * m->setup->tick_ms + signal->lead) % signal->cycle, phase = 0;
    while (time >= signal->green[phase].value + signal->amber + signal->all_red) {
        time -= signal->green[phase++].value + signal->amber + signal->all_red;
    }
    int left = -time;
    for (int i = 0; phases >> (phase + i) % signal->phases & 1; i++) {
        if (i == signal->phases) return FAR;
        left += signal->green[(phase + i) % signal->phases].value + signal->amber + signal->all_red;
    }
    return fmax((float)(left - signal->all_red), 0.0f) * 0.001f;
}

// A driver at the head of a lane, weighing up a turn.
typedef struct {
    int slot, turn, size, junction;
    float along;  // Its nose, from the start of the turn.
    float speed, acceleration, limit;
    float arrival;  // Seconds to the stop line.
    uint waited;    // Ticks for a gap.
    float blocked;  // Seconds for room.
    float open;     // Seconds until it has red.
} Asker;

float time_for_asker(const Asker *asker, float place) {
    return time_to(place - asker->along, asker->speed, asker->acceleration, asker->limit);
}

// The longest that it would be held up inside the junction by those who have tickets, and when the last is past.
float2 ticket_delay(Map m, global const Motion *motions, const Asker *asker) {
    float2 worst = 0.0f;
    global const Ticket *ticket = m->tickets + m->junctions[asker->junction].first_ticket;
    for (int i = m->ticket_counts[asker->junction].value; i > 0; i--, ticket++) {
        Conflict conflict = conflict_between(m, asker->turn, asker->size, ticket->column, ticket->size);
        float left = fmin(conflict.clear, conflict.enter - conflict.shift) - ticket_tail(ticket, motions);
        if (left <= 0.0f || m->turns[ticket->turn].entry == m->turns[asker->turn].entry) continue;
        float past = time_to(left, motions[ticket->slot].speed, USUAL_ACCELERATION, turn_track(m, ticket->turn)->slowest);
        float mine = time_for_asker(asker, conflict.enter);
        worst = fmax(worst, (float2)(past - mine, past - fmax(mine - asker->arrival - 2.5f, 0.0f)));
    }
    return worst;
}

// How the asker stands with those who have no ticket yet: COMING if it must wait for a gap in a higher class, or else
// NEXT. `is_first` is cleared if someone of its own class, whose turn conflicts, came earlier. Those who enter a roundabout
// take no turns: each gives way only to who is on it.
int weigh_rivals(Map m, global const Motion *motions, const Asker *asker, float setting_off, bool *is_first) {
    global const Turn *own = m->turns + asker->turn;
    global const Junction *junction = m->junctions + asker->junction;
    for (int a = 0; a < junction->approaches; a++) {
        int lane = m->approaches[junction->first_approach + a].value;
        if (lane == own->entry) continue;
        int head = m->queues[lane].served, end = min(m->queues[lane].next, head + LOOK_BACK);
        for (int place = head; place < end; place++) {
            Occupant who = *occupant(m, lane, place);
            global const Motion *rival = motions + who.slot;
            if (rival->state == HELD) break;
            if (rival->wish < 0) continue;
            global const Turn *theirs = m->turns + rival->wish;
            // Nobody comes from behind one who stands waiting for a gap, or two such queues would wait for each other.
            if (theirs->rank != PRIORITY && rival->waited > 0 && rival->speed < 1.0f) end = place;
            if (theirs->rank > own->rank || theirs->entry != lane) continue;
            Conflict mine = conflict_between(m, asker->turn, asker->size, theirs->column, 0);
            if (mine.clear < -0.5f * FAR) continue;
            if (theirs->rank == own->rank) {
                bool earlier = rival->waited > asker->waited || (rival->waited == asker->waited && who.slot < asker->slot);
                if (rival->state == NEXT && earlier && !(own->enters_ring && theirs->enters_ring)) *is_first = false;
                continue;
            }
            float nose = metres(who.start, rival->odometer) - m->tracks[lane].length;
            float distance = conflict_between(m, rival->wish, 0, own->column, asker->size).enter - nose;
            float due = time_to(distance, rival->speed, USUAL_ACCELERATION, turn_track(m, rival->wish)->slowest);
            float start = setting_off + fmax(time_for_asker(asker, mine.enter) - asker->arrival - 2.5f, 0.0f);
            if (due - start < own->critical_gap) return COMING;
        }
    }
    return NEXT;
}

// Whether a driver on a yield or stop turn may go. Also gives the state that others should see.
bool takes_gap(Map m, global const Motion *motions, const Asker *asker, uint tick, int *state) {
    global const Turn *turn = m->turns + asker->turn;
    *state = NEXT;
    if ((float)asker->waited * m->setup->dt + asker->blocked > PATIENCE) return true;
    if (asker->open < LAST_CHANCE && asker->speed < 1.0f && asker->arrival < 1.5f) return true;
    float2 delay = ticket_delay(m, motions, asker);
    bool is_first = true;
    *state = weigh_rivals(m, motions, asker, fmax(asker->arrival, delay.y - 0.7f), &is_first);
    bool at_speed = turn->follow_up == 0.0f;  // Merging falls in behind, and does not wait for the way to be clear.
    float since_last = (float)as_int(tick * m->setup->tick_ms - m->queues[turn->entry].free_at) * 0.001f;
    return *state == NEXT && is_first && (at_speed || (delay.x < ROLLING_IN && since_last + asker->arrival >= 0.0f));
}
