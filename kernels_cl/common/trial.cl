// The kernel that a device must run correctly to be offered.

// One work-item iterates on one value, and writes only its own result.
kernel void trial(uint count, global const float *values, global float *results) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float value = values[i], x = 1.0f;
    for (int round = 0; round < ROUNDS; round++) x = sqrt(x + value) / 3.0f + 1.0f;
    results[i] = x;
}
