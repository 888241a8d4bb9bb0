// Giving each of a CPU's threads the same chunks of work in every launch, so that their data stay in its cache. Between cores that
// share no cache, moving them takes longer than the work. Who has which chunk changes no result. See compute/rota.py.

#define ROTA_PARAMETERS uint launch, global Seat *seats
#define ROTA_ARGUMENTS launch, seats
#define CHUNKS (SEATS * TURNS)

// Each of a launch's CHUNKS work-items gets another of as many chunks: the next of its thread's seat, or else of another's.
INLINE uint take_chunk(ROTA_PARAMETERS) {
    // OpenCL does not name a thread, but each has its own stack. One with no seat takes over the first that it finds idle.
    uint thread = (size_t)&thread >> 16, own = SEATS, start = launch << 16;
    for (uint seat = 0; seat < SEATS; seat++) own = abs((int)(seats[seat].thread - thread)) < 8 ? seat : own;
    for (uint i = 0;; i++) {
        global Seat *seat = seats + (own + i) % SEATS;
        global uint *taken = &seat[SEATS].taken;
        atomic_max(taken, start);
        uint turn = atomic_inc(taken) - start;
        if (own == SEATS && turn == 0) seat->thread = thread;
        if (turn < TURNS) return (own + i) % SEATS * TURNS + turn;
    }
}
