// What every crowd kernel is given, and questions about the ground.

typedef struct {
    GROUND_MEMBERS;
    float shift;  // Of the storey that questions are about.
#if IS_DIRECTED
    float now;
    int sample;
    Cue cue;
#endif
} Buffers;
typedef const Buffers *Ground;
#define GATHER_GROUND                           \
    Buffers buffers = {GROUND_ARGUMENTS};       \
    Ground g = &buffers

#define FAR 1e9f
#define NEIGHBOURHOOD 1.6f  // The side of a cell of the neighbour grid, and so how far people heed each other.

enum { STREAM_PERSON = 64, STREAM_GOAL, STREAM_BIRTH, STREAM_LOOK, STREAM_DWELL };

float along(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }

float across(float2 a, float2 b) { return a.x * b.y - a.y * b.x; }

float2 unit(float2 vector) { return vector / fmax(sqrt(along(vector, vector)), 1e-6f); }

// Too small to matter, and short of the subnormals that some devices flush.
float tidy(float value) { return fabs(value) < 1e-6f ? 0.0f : value; }

float2 in_squares(Ground g, float2 point) { return (point - (float2)(g->setup->west - g->shift, g->setup->south)) * (1.0f / CELL); }

// People keep to the ground, and tiles reach past its edge, so every square that is asked for exists.
int square_number(Ground g, uint x, uint y) {
    return max(g->tiles[y / TILE * g->setup->columns + x / TILE].value, 0) * TILE * TILE + y % TILE * TILE + x % TILE;
}

int square_at(Ground g, float2 point) {
    float2 at = in_squares(g, point);
    return square_number(g, (uint)at.x, (uint)at.y);
}

// The clearance, its slope in X and Y, and the height.
float4 ground_at(Ground g, float2 point) {
    float2 at = in_squares(g, point) - 0.5f, t = at - floor(at), corner[4];
    for (int i = 0; i < 4; i++) {
        global const Square *square = g->squares + square_number(g, (uint)at.x + (i & 1), (uint)at.y + (i >> 1));
        corner[i] = (float2)(square->clearance, square->z);
    }
    float2 south = corner[0] + (corner[1] - corner[0]) * t.x, north = corner[2] + (corner[3] - corner[2]) * t.x;
    float2 here = south + (north - south) * t.y;
    float east = (corner[1].x - corner[0].x) * (1.0f - t.y) + (corner[3].x - corner[2].x) * t.y;
    return (float4)(here.x, east * (1.0f / CELL), (north.x - south.x) * (1.0f / CELL), here.y);
}

// The direction to a goal and the distance, which is FAR if there is no way.
float3 way_to(Ground g, int goal, int square) {
    uint way = g->ways[(size_t)goal * g->setup->squares + square].value;
    return (float3)((float)(char)way / 127.0f, (float)(char)(way >> 8) / 127.0f, way >> 16 == UNREACHABLE ? FAR : (float)(way >> 16) * 0.125f);
}

uint bucket_at(float2 point, int east, int north) {
    return grid_bucket((int)floor(point.x * (1.0f / NEIGHBOURHOOD)) + east, (int)floor(point.y * (1.0f / NEIGHBOURHOOD)) + north, 0);
}
