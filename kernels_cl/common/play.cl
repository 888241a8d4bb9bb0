// Plays a tape of calls on many copies of one simulation. compute/joining.py writes CALLS, and compute/copies.py the tape.

// A buffer is named by its place in the copy's memory, or with the top bit among the pages that all copies read.
#define BUFFER(word) (global void *)((word) >> 31 ? pages + ((word) & 0x7FFFFFFFu) : own + (word))
#define EACH_ITEM for (uint item = get_local_id(0); item < count; item += get_local_size(0))

// One work-group plays the tape from `start` to `end` on its own copy, which no other touches.
// Its work-items share out each call's, and wait for each other between calls, just as a queue waits between launches.
__attribute__((vec_type_hint(float4)))
kernel void play(uint end, uint start, global const uint *tape, global uint16 *pages, global uint16 *copies, uint stride) {
    global uint16 *own = copies + get_global_id(0) / get_local_size(0) * (size_t)stride;
    for (global const uint *call = tape + start; call < tape + end;) {
        uint count = call[1];
        switch (call[0]) { CALLS }
#if TEAMS
        barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    }
}
