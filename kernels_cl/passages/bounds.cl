// What a segment's features can come to in a box, which goes `half_size` each way from its middle. Every bound is conservative.

// The least and the most that its carve can be. The offset from the chord changes no faster than the point does, and the curve is within its bulge of the chord.
INLINE Real least_carve(global const Segment *s, Spot middle, float3 half_size, Real *greatest) {
    Real t = on_chord(s, middle), value = gauge(s, less(middle, gone(SPOT(s->curve), spot(get(&s->end) - get(s->curve)), t))) - BLEND(s, radius, t);
    float radius = magnitude(half_size), slack = (radius + s->bulge) * max(s->per_height, 1.0f) + fabs(s->radius1 - s->radius0) * min(radius * s->per_length, 1.0f);
    *greatest = s->flags & (SQUARE_START | SQUARE_END) ? (Real)NONE : value + slack;
    return value - slack;
}

// Whether it may own a point that is within `aside` of its line, and from `low` to `high` over its floor.
INLINE Whole may_stand_in(global const Segment *s, Spot middle, float3 half_size, uint starts, uint ends, float aside, float low, float high) {
    Real start = past_start(s, middle), end = past_end(s, middle);
    float2 slack = fabs((float2)(s->east0, s->east1)) * half_size.x + fabs((float2)(s->north0, s->north1)) * half_size.y;
    Whole owns = (start >= (s->flags & starts ? -NONE : -slack.x)) & ((end < (s->flags & ends ? NONE : slack.y)) | (start < (s->flags & starts ? slack.x : -NONE)));
    float3 chord = (float3)((get(&s->end) - get(s->curve)).xy, 0.0f);
    Spot offset = {middle.x - s->curve->x, middle.y - s->curve->y, 0.0f};
    offset = gone(offset, spot(chord), -saturated(along(offset, spot(chord)) * (1.0f / inner(chord, chord))));
    float2 floors = (float2)(s->curve->z - s->drop0, s->end.z - s->drop1);
    float play = half_size.z + s->bulge + MOST_BLEND, reach = aside + magnitude((float3)(half_size.xy, 0.0f)) + s->bulge;
    return owns & (along(offset, offset) <= reach * reach) & (middle.z >= min(floors.x, floors.y) + low - play) & (middle.z <= max(floors.x, floors.y) + high + play);
}

// Whether each feature may be within the band there.
INLINE Whole may_tread(global const Segment *s, Spot middle, float3 half_size, float band) {
    return may_stand_in(s, middle, half_size, OPEN_START, OPEN_END, max(s->width0, s->width1) + FLOOR_MARGIN + band, -max(s->depth0, s->depth1) - band, band);
}

INLINE Whole may_clear(global const Segment *s, Spot middle, float3 half_size, float voxel, float band) {
    float reach = s->capsule_radius + CLEARANCE_MARGIN + band;
    return may_stand_in(s, middle, half_size, OPEN_START, OPEN_END, s->capsule_play + reach, -band, s->capsule_radius + 2.0f * s->capsule_half + reach);
}

INLINE Whole may_deck(global const Segment *s, Spot middle, float3 half_size, float band) {
    return may_stand_in(s, middle, half_size, DECK_START, DECK_END, max(s->width0, s->width1) + band, -DECK_DEPTH - band, DECK_RISE + band);
}
