// The kernels that a device must run correctly to be offered. See compute/trial.py.

// One work-item iterates on one value, and writes only its own result.
kernel void iterate(uint count, uint rounds, global const float *values, global float *results) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float value = values[i], x = 1.0f;
    for (uint round = 0; round < rounds; round++) x = sqrt(x + value) / 3.0f + 1.0f;
    results[i] = x;
}

// One work-item writes only its own results. A fused multiply-add, or a rough quotient or root, changes their last bits.
kernel void round_off(uint count, global const float4 *operands, global float4 *results) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float4 v = operands[i];
    results[i] = (float4)(v.x * v.y + v.z, v.w - v.y * v.z, v.x / v.w, sqrt(v.y));
}

// One work-item applies each atomic that Throng uses to the tally that it shares with many others. No order changes the outcome.
kernel void contend(uint count, uint tallies, global const uint *values, volatile global uint *words) {
    uint i = get_global_id(0);
    if (i >= count) return;
    uint value = values[i], bit = 1u << value % 31;
    words += i % tallies;
    atomic_min(words, value);
    atomic_max(words + tallies, value);
    atomic_add(words + 2 * tallies, value);
    atomic_inc(words + 3 * tallies);
    atomic_dec(words + 4 * tallies);
    atomic_or(words + 5 * tallies, bit);
    atomic_and(words + 6 * tallies, ~bit);
    for (uint seen = words[7 * tallies]; value < seen;) {
        uint found = atomic_cmpxchg(words + 7 * tallies, seen, value);
        if (found == seen) break;
        seen = found;
    }
}

// One work-item scrambles only its own word, as often as a long search goes round its loop.
kernel void scramble(uint count, uint rounds, global uint *words) {
    uint i = get_global_id(0);
    if (i >= count) return;
    uint word = words[i];
    for (uint round = 0; round < rounds; round++) word = (word ^ word >> 15) * 0x9E3779B9u;
    words[i] = word;
}
