// The one way to share something scarce. In one pass, whoever wants a resource claims it; in the next, the
// resource's owner takes the winner. The minimum of a set does not depend on the order of the claims.

#define UNCLAIMED 0xFFFFFFFFu
#define LAST_PRIORITY 255u

// The lowest priority wins, and then the lowest slot. Slots are below 2^24 - 1.
void claim(global uint *claims, uint resource, uint priority, uint slot) {
    atomic_min(claims + resource, min(priority, LAST_PRIORITY) << 24 | slot);
}

// The winning slot, or -1. Clears the claim, so only one work-item may call it for a resource.
int take_winner(global uint *claims, uint resource) {
    uint key = claims[resource];
    if (key == UNCLAIMED) return -1;
    claims[resource] = UNCLAIMED;
    return key & 0xFFFFFFu;
}
