// Places along lanes and turns.

float3 position(global const Point *point) { return (float3)(point->x, point->y, point->z); }

// The point `along` a track, on a Catmull-Rom curve through its points. Beyond an end it goes straight on.
float3 on_track(global const Track *track, global const Point *points, float along) {
    float steps = track->steps, at = along / track->length * steps;
    float whole = clamp(floor(at), 0.0f, steps - 1.0f), t = clamp(at - whole, 0.0f, 1.0f);
    global const Point *point = points + track->first + (int)whole;
    float3 origin = position(point);
    float3 chord = position(point + 1) - origin;
    float3 leaving = (chord - (position(point - 1) - origin)) * 0.5f, arriving = (position(point + 2) - origin) * 0.5f;
    float3 curve = t * (leaving + t * (3.0f * chord - 2.0f * leaving - arriving + t * (leaving + arriving - 2.0f * chord)));
    return origin + (curve + (at - whole - t) * (t > 0.0f ? arriving : leaving));
}

// The fastest speed from which every bend ahead on this track can be taken.
float bend_speed(global const Track *track, global const Point *points, float along) {
    float steps = track->steps, at = clamp(along / track->length * steps, 0.0f, steps);
    float whole = fmin(floor(at), steps - 1.0f);
    global const Point *point = points + track->first + (int)whole;
    return point[0].speed + (point[1].speed - point[0].speed) * (at - whole);
}

float plan_length(float3 vector) { return sqrt(vector.x * vector.x + vector.y * vector.y); }
