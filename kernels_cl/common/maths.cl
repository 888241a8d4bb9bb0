// sin, cos, exp, cbrt and atan2 from + - * / alone, which round alike on every device. The built-in ones do not.

#define PI 3.14159265358979f

// These hold for a number or for lanes of them. A quarter turn is in three parts, of which the first two are short, so their products are exact.
#define LESS_QUARTERS(angle, quarters) (((angle - quarters * 0x1.92p0f) - quarters * 0x1.fb4p-12f) - quarters * 0x1.4442d2p-24f)
#define SMALL_SIN(r, q) (r + r * q * (-1.0f / 6 + q * (1.0f / 120 + q * (-1.0f / 5040 + q * (1.0f / 362880)))))
#define SMALL_COS(q) (1.0f + q * (-0.5f + q * (1.0f / 24 + q * (-1.0f / 720 + q * (1.0f / 40320 + q * (-1.0f / 3628800))))))
#define SMALL_ATAN(t, q) (t + t * q * (-1.0f / 3 + q * (1.0f / 5 + q * (-1.0f / 7 + q * (1.0f / 9 + q * (-1.0f / 11 + q * (1.0f / 13 + q * (-1.0f / 15))))))))
#define WRAPPED(angle) (angle - 2 * PI * rint(angle * (0.5f / PI)))

// Returns (cos, sin), within 2e-7 for |angle| up to 10,000.
float2 exact_cos_sin(float angle) {
    float quarters = rint(angle * (2.0f / PI));
    float r = LESS_QUARTERS(angle, quarters), q = r * r, s = SMALL_SIN(r, q), c = SMALL_COS(q);
    int quadrant = (int)quarters;
    float2 turned = quadrant & 1 ? (float2)(-s, c) : (float2)(c, s);
    return quadrant & 2 ? -turned : turned;
}

float exact_sin(float angle) { return exact_cos_sin(angle).y; }

float exact_cos(float angle) { return exact_cos_sin(angle).x; }

// Within 3e-7 of the result. Gives 0 below -87, short of the subnormals that some devices flush, and infinity above 88.
float exact_exp(float x) {
    if (x < -87.0f) return 0.0f;
    if (x > 88.0f) return INFINITY;
    float doublings = rint(x * 1.44269504089f);
    float r = (x - doublings * 0x1.62e4p-1f) - doublings * 0x1.7f7d1cp-20f;
    float tail = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)));
    return (1.0f + r * (1.0f + r * (0.5f + r * (1.0f / 6 + r * tail)))) * as_float(((int)doublings + 127) << 23);
}

// Within 2e-7 of the result, for 0 and from 1e-30 to 1e30.
float exact_cbrt(float x) {
    if (x <= 0.0f) return 0.0f;
    float root = as_float(as_int(x) / 3 + 0x2A510000);  // A third of the exponent.
    for (int round = 0; round < 3; round++) root += (x / (root * root) - root) * (1.0f / 3);
    return root;
}

// Within 5e-7. Gives 0 for (0, 0).
float exact_atan2(float y, float x) {
    float across = fabs(x), up = fabs(y);
    if (across == 0.0f && up == 0.0f) return 0.0f;
    float t = fmin(across, up) / fmax(across, up);
    bool shifted = t > 0.41421356f;
    if (shifted) t = (t - 1.0f) / (t + 1.0f);
    float q = t * t, angle = SMALL_ATAN(t, q);
    if (shifted) angle += PI / 4;
    if (up > across) angle = PI / 2 - angle;
    if (x < 0.0f) angle = PI - angle;
    return y < 0.0f ? -angle : angle;
}

// The same direction, in [-pi, pi].
float wrap_angle(float angle) { return WRAPPED(angle); }
