// What every ant does in every tick: following trails, reckoning its way home, heeding alarm and drifting in its role.
// There are no loops and no writes here, so that a CPU can run many ants in step.

#define KEENNESS 0.7f   // Radians a tick, when only one antenna smells the trail.
#define FAINT 0.15f     // Units of scent that it only half heeds.
#define SHUNNING 0.25f  // Radians a tick, away from repellent. Any more would shut it out of a marked passage.
#define WANDER 0.16f    // Radians a tick, as a standard deviation.
#define RECKONING 0.3f  // Radians a tick, toward where it reckons that home is.
#define FADING 120.0f   // Steps after which a fading mark is a quarter as strong.
#define DRIFT 0.004f    // Of the role in a tick, for an error of the whole colony.
#define DRIFT_EVERY 4   // Ticks.

// Within 6%, by straight lines between the powers of two.
INLINE float rough_exp(float x) { return as_float((int)(clamp(x, -80.0f, 80.0f) * (0x1p23f * 1.442695f)) + (127 << 23)); }

INLINE float fading(float steps) {
    float age = 1.0f + steps * (1.0f / FADING);
    return 1.0f / (age * age);
}

// Toward an offset that it has reckoned, unless a wall has lately shown it wrong.
INLINE void reckon(Ant *ant, Flat offset, float strength) { ant->turn += ant->mind.doubt ? 0.0f : RECKONING * strength * bearing(ant, offset); }

// Each job's share of the colony is held by a drift across the bounds on either side of it.
INLINE void drift_role(Ant *ant, global const Mood *mood) {
    float role = ant->own.role;
    int job = (role >= FIRST_WORKERS) + (role >= FIRST_FORAGERS) + (role >= FIRST_SCOUTS);
    float below = mood->surplus[job].value, above = mood->surplus[job + 1].value;
    // One that has just changed jobs settles in, or the slightest error would send all of them back at once.
    float low = job == 0 ? -1.0f : job == 1 ? FIRST_WORKERS : job == 2 ? FIRST_FORAGERS : FIRST_SCOUTS;
    float high = job == 0 ? FIRST_WORKERS : job == 1 ? FIRST_FORAGERS : job == 2 ? FIRST_SCOUTS : 2.0f, margin = 0.08f * ant->zeal;
    float settling = ((role - low < margin) & (below >= 0.0f)) - ((high - role < margin) & (above <= 0.0f));
    float pliancy = DRIFT * DRIFT_EVERY * ant->now->roles * (0.3f + ant->personality);
    ant->own.role = clamp(role + pliancy * (max(above, 0.0f) + min(below, 0.0f) + 0.3f * settling), 0.0f, 1.0f);
}

// The greater the colony's threat, the more of those that smell the alarm run toward it. The rest turn away.
INLINE void heed_alarm(Ant *ant, global const Mood *mood) {
    float sum = ant->senses.alarm_left + ant->senses.alarm_right;
    bool alarmed = sum >= ALARMING, willing = alarmed & ((role_of(ant) < FIRST_WORKERS) | (ant->zeal < mood->willing));
    if (willing & ((ant->mind.doing == SEARCHING) | (ant->mind.doing == RETURNING))) ant->mind.doing = DEFENDING;
    if (!willing & (ant->mind.doing == DEFENDING)) ant->mind.doing = SEARCHING;
    bool defending = ant->mind.doing == DEFENDING;
    if (alarmed) ant->turn += (defending ? 2.0f : -0.3f) * min(ant->now->alarm, 1.0f) * (ant->senses.alarm_left - ant->senses.alarm_right) / sum;
    if (defending) ant->pace = ant->cell & IS_THREAT ? 0.4f : 1.3f;
}

// A worker or a defender potters about its nest. Returns how much it heeds the way home.
INLINE float keep_house(Ant *ant) {
    Flat offset = way_to(ant, (Flat){NEST(ant, x), NEST(ant, y)});
    float reach = (NEST(ant, room) + 4.0f) * (role_of(ant) < FIRST_WORKERS ? 1.0f : 0.4f + 0.4f * ant->personality);
    float beyond = along(offset, offset) / (reach * reach);
    ant->pace = beyond > 4.0f ? 1.0f : 0.35f;
    reckon(ant, offset, beyond > 1.0f);
    return beyond > 1.0f ? 0.5f : 0.0f;
}

// Repellent masks the trail and turns the ant aside. Returns the share of the trail that it still heeds.
INLINE float shun(Ant *ant, float trail) {
    float left = ant->senses.warning_left * ant->now->repellent, right = ant->senses.warning_right * ant->now->repellent;
    float sum = left + right, masked = min(sum / (trail + FAINT), 1.0f);
    ant->turn -= SHUNNING * masked * (left - right) / (sum + FAINT);
    return 1.0f - masked;
}

INLINE bool raises_alarm(const Ant *ant) { return WITH_ALARM && (((ant->cell & IS_THREAT) != 0) | (ant->mind.doing == FIGHTING)); }

INLINE float mark_due(const Ant *ant) {
    global const Tick *now = ant->now;
    uint doing = ant->mind.doing;
    float steps = (int)ant->mind.steps, laden = WITH_DISTANCE ? 1.0f + now->distance : 1.0f;
    if (WITH_QUALITY) laden *= rough_exp(now->quality * 0.9f * ((int)ant->mind.quality * (1.0f / 255) - 0.5f));
    if (raises_alarm(ant)) return doing == FIGHTING ? 0.5f : (int)(ant->cell >> QUALITY_SHIFT & 255) * (6.0f / 25);
    float units = doing == CARRYING ? laden : doing == WARNING ? 3.0f : is_seeking(ant);
    return units * fading(steps * (doing == CARRYING ? (WITH_DISTANCE ? now->distance : 0.0f) : doing == WARNING ? 0.3f : 1.0f));
}

INLINE void steer(Ant *ant, global const Mood *moods) {
    global const Tick *now = ant->now;
    if (WITH_ROLES && now->tick % DRIFT_EVERY == 0) drift_role(ant, moods + ant->mind.colony);
    if (WITH_ALARM && ((ant->senses.alarm_left + ant->senses.alarm_right >= ALARMING) | (ant->mind.doing == DEFENDING))) heed_alarm(ant, moods + ant->mind.colony);
    bool seeking = is_seeking(ant), homeward = is_homeward(ant), scouting = role_of(ant) >= FIRST_SCOUTS;
    float heed = seeking ? (scouting ? 0.1f : 1.0f) : homeward;
    if (WITH_DOUBT && ((ant->mind.doing == RECRUITING) | ((ant->mind.doing == SEARCHING) & !seeking))) heed = keep_house(ant);
    float sum = ant->senses.trail_left + ant->senses.trail_right;
    if (WITH_REPELLENT && (seeking & (ant->senses.warning_left + ant->senses.warning_right > 0.0f))) heed *= shun(ant, sum);
    bool casting = WITH_NOISE && (seeking & (ant->mind.casting != 0));
    if (casting) heed *= max(1.0f - now->noise, 0.0f);

    // The turn is the difference between its antennae over their sum (Perna and others, 2012).
    float faint = WITH_THRESHOLDS ? FAINT * rough_exp(now->thresholds * 6.0f * (ant->personality - 0.5f)) : FAINT, share = heed / (sum + faint);
    ant->turn += KEENNESS * (ant->senses.trail_left - ant->senses.trail_right) * share;
    // Its reckoning is in plan, and would hold it over or under its nest.
    if (WITH_STOREYS) homeward &= abs((int)ant->point.y / (int)now->storey_rows - (int)NEST(ant, y) / (int)now->storey_rows) <= 1;
    if (WITH_HOMING) reckon(ant, (Flat){ant->own.home_x, ant->own.home_y}, homeward ? now->homing : 0.0f);

    // With adaptive noise it wanders more the less sure it is of a trail, and most where one has ended in nothing.
    float spread = WANDER * now->wander;
    if (WITH_NOISE) spread *= 1.0f + (seeking ? now->noise * (casting ? 1.2f : 0.3f) * (1.0f - sum * share) : 0.0f);
    ant->turn += spread * 2.449f * ((int)((ant->bits & 0xFFFF) + (ant->bits >> 16)) * 0x1p-16f - 1.0f);

    if (seeking & is_home(ant)) ant->mind.steps = 0;
    ant->mark = mark_due(ant);
    float patience = now->patience * (scouting ? 2.0f : 1.0f) * (0.75f + (ant->own.agent / 64 & 15) * (1.0f / 32));
    if (seeking & ((int)ant->mind.steps > patience)) begin(ant, RETURNING);
    ant->mind.casting = sub_sat(ant->mind.casting, 1u), ant->mind.doubt = sub_sat(ant->mind.doubt, 1u);
}

// Turns, and returns the length of its step across the plan.
INLINE float set_off(Ant *ant) {
    ant->ahead = turned(ant->ahead, min(max(ant->turn, -1.2f), 1.2f));
    float length = min(ant->now->speed * ant->pace, 0.95f);
    if (!WITH_HILLS) return length;
    global const float *own = ant->heights + in_rows(ant->now, ant->point);
    float east = own[ant->ahead.x < 0.0f ? -1 : 1], north = own[ant->ahead.y < 0.0f ? -(int)ant->now->width : (int)ant->now->width];
    float rise = (east < 0.0f ? 0.0f : east - *own) * fabs(ant->ahead.x) + (north < 0.0f ? 0.0f : north - *own) * fabs(ant->ahead.y);
    return length / sqrt(1.0f + min(rise * rise, 16.0f));
}
