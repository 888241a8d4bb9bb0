// What every ant does in every tick: following trails, reckoning its way home, heeding alarm and drifting in its role.

#define KEENNESS 0.7f   // Radians a tick, when only one antenna smells the trail.
#define FAINT 0.15f     // Units of scent that it only half heeds.
#define SHUNNING 0.25f  // Radians a tick, away from repellent. Any more would shut it out of a marked passage.
#define WANDER 0.16f    // Radians a tick, as a standard deviation.
#define RECKONING 0.3f  // Radians a tick, toward where it reckons that home is.
#define FADING 120.0f   // Steps after which a fading mark is a quarter as strong.
#define DRIFT 0.004f    // Of the role in a tick, for an error of the whole colony.
#define DRIFT_EVERY 4   // Ticks.

// Within 6%, by straight lines between the powers of two.
INLINE Real rough_exp(Real x) { return WIDE(as_float)(whole(least(most(x, -80.0f), 80.0f) * (0x1p23f * 1.442695f)) + (127 << 23)); }

INLINE Real fading(Real steps) {
    Real age = 1.0f + steps * (1.0f / FADING);
    return 1.0f / (age * age);
}

// Toward an offset that it has reckoned, unless a wall has lately shown it wrong.
INLINE void reckon(Ant *ant, Flat offset, Real strength) { ant->turn += ant->mind.doubt != 0 ? 0.0f : RECKONING * strength * bearing(ant, offset); }

// Each job's share of the colony is held by a drift across the bounds on either side of it.
INLINE void drift_role(Ant *ant, global const Mood *moods) {
    Real role = ant->own.role, below = 0.0f, above = 0.0f, low = -1.0f, high = 2.0f;
    const float bounds[] = {FIRST_WORKERS, FIRST_FORAGERS, FIRST_SCOUTS};
#pragma unroll
    for (int i = 0; i < 3; i++) {
        below = role >= bounds[i] ? MOOD(ant, surplus[i].value) : below, low = role >= bounds[i] ? bounds[i] : low;
        above = role < bounds[2 - i] ? MOOD(ant, surplus[2 - i].value) : above, high = role < bounds[2 - i] ? bounds[2 - i] : high;
    }
    // One that has just changed jobs settles in, or the slightest error would send all of them back at once.
    Real margin = 0.08f * ant->zeal, settling = one_if((role - low < margin) & (below >= 0.0f)) - one_if((high - role < margin) & (above <= 0.0f));
    Real pliancy = DRIFT * DRIFT_EVERY * ant->now->roles * (0.3f + ant->personality);
    ant->own.role = saturated(role + pliancy * (most(above, 0.0f) + least(below, 0.0f) + 0.3f * settling));
}

// The greater the colony's threat, the more of those that smell the alarm run toward it. The rest turn away.
INLINE void heed_alarm(Ant *ant, global const Mood *moods) {
    Real sum = ant->senses.alarm_left + ant->senses.alarm_right;
    Bits doing = ant->mind.doing;
    if (!ANY((sum >= ALARMING) | (doing == DEFENDING))) return;
    Whole willing = (sum >= ALARMING) & ((role_of(ant) < FIRST_WORKERS) | (ant->zeal < MOOD(ant, willing)));
    Whole defending = willing & ((doing == SEARCHING) | (doing == RETURNING) | (doing == DEFENDING));
    ant->mind.doing = defending ? DEFENDING : doing == DEFENDING ? SEARCHING : doing;
    ant->turn += sum >= ALARMING ? (defending ? (Real)2.0f : -0.3f) * min(ant->now->alarm, 1.0f) * (ant->senses.alarm_left - ant->senses.alarm_right) / sum : 0.0f;
    ant->pace = defending ? (is_on(ant, IS_THREAT) ? (Real)0.4f : 1.3f) : ant->pace;
}

// A worker or a defender potters about its nest. Returns how much it heeds the way home.
INLINE Real keep_house(Ant *ant, Whole keeping) {
    Flat offset = way_to(ant, (Flat){NEST(ant, x), NEST(ant, y)});
    Real reach = (NEST(ant, room) + 4.0f) * (role_of(ant) < FIRST_WORKERS ? 1.0f : 0.4f + 0.4f * ant->personality);
    Real beyond = flat_along(offset, offset) / (reach * reach), strayed = one_if(keeping & (beyond > 1.0f));
    ant->pace = keeping ? (beyond > 4.0f ? (Real)1.0f : 0.35f) : ant->pace;
    reckon(ant, offset, strayed);
    return 0.5f * strayed;
}

// Repellent masks the trail and turns the ant aside. Returns the share of the trail that it still heeds.
INLINE Real shun(Ant *ant, Real trail, Real strength) {
    Real left = ant->senses.warning_left * strength, right = ant->senses.warning_right * strength;
    Real sum = left + right, masked = least(sum / (trail + FAINT), 1.0f);
    ant->turn -= SHUNNING * masked * (left - right) / (sum + FAINT);
    return 1.0f - masked;
}

INLINE Whole is_warned(const Ant *ant) { return ant->senses.warning_left + ant->senses.warning_right > 0.0f; }

INLINE Whole raises_alarm(const Ant *ant) { return WITH_ALARM ? is_on(ant, IS_THREAT) | (ant->mind.doing == FIGHTING) : (Whole)0; }

INLINE Real mark_due(const Ant *ant) {
    global const Tick *now = ant->now;
    Bits doing = ant->mind.doing;
    Real laden = WITH_DISTANCE ? 1.0f + now->distance : 1.0f;
    if (WITH_QUALITY) laden *= rough_exp(now->quality * 0.9f * (counted(ant->mind.quality) * (1.0f / 255) - 0.5f));
    Real units = doing == CARRYING ? laden : doing == WARNING ? 3.0f : one_if(is_seeking(ant));
    units *= fading(counted(ant->mind.steps) * (doing == CARRYING ? (WITH_DISTANCE ? now->distance : 0.0f) : doing == WARNING ? (Real)0.3f : 1.0f));
    return raises_alarm(ant) ? (doing == FIGHTING ? 0.5f : counted(ant->cell >> QUALITY_SHIFT & 255) * (6.0f / 25)) : units;
}

INLINE void steer(Ant *ant, global const Mood *moods) {
    global const Tick *now = ant->now;
    if (WITH_ROLES && now->tick % DRIFT_EVERY == 0) drift_role(ant, moods);
    if (WITH_ALARM) heed_alarm(ant, moods);
    Whole seeking = is_seeking(ant), homeward = is_homeward(ant), scouting = role_of(ant) >= FIRST_SCOUTS;
    Whole keeping = (ant->mind.doing == RECRUITING) | ((ant->mind.doing == SEARCHING) & !seeking);
    Real heed = seeking ? (scouting ? (Real)0.1f : 1.0f) : one_if(homeward), sum = ant->senses.trail_left + ant->senses.trail_right;
    if (WITH_DOUBT && ANY(keeping)) heed += keep_house(ant, keeping);
    if (WITH_REPELLENT && ANY(seeking & is_warned(ant))) heed *= shun(ant, sum, seeking ? (Real)now->repellent : 0.0f);
    Whole casting = seeking & (ant->mind.casting != 0);
    if (WITH_NOISE) heed = casting ? heed * max(1.0f - now->noise, 0.0f) : heed;

    // The turn is the difference between its antennae over their sum (Perna and others, 2012).
    Real faint = WITH_THRESHOLDS ? FAINT * rough_exp(now->thresholds * 6.0f * (ant->personality - 0.5f)) : (Real)FAINT, share = heed / (sum + faint);
    ant->turn += KEENNESS * (ant->senses.trail_left - ant->senses.trail_right) * share;
    // Its reckoning is in plan, and would hold it over or under its nest.
    if (WITH_STOREYS && WITH_HOMING) homeward &= abs(storey_of(now, ant->point.y) - storey_of(now, NEST(ant, y))) <= 1;
    if (WITH_HOMING && ANY(homeward)) reckon(ant, (Flat){ant->own.home_x, ant->own.home_y}, homeward ? (Real)now->homing : 0.0f);

    // With adaptive noise it wanders more the less sure it is of a trail, and most where one has ended in nothing.
    Real spread = WANDER * now->wander;
    if (WITH_NOISE) spread *= 1.0f + (seeking ? now->noise * (casting ? (Real)1.2f : 0.3f) * (1.0f - sum * share) : 0.0f);
    ant->turn += spread * 2.449f * (counted((ant->bits & 0xFFFF) + (ant->bits >> 16)) * 0x1p-16f - 1.0f);

    ant->mind.steps = seeking & is_home(ant) ? 0 : ant->mind.steps;
    ant->mark = mark_due(ant);
    Real patience = now->patience * (scouting ? (Real)2.0f : 1.0f) * (0.75f + real(ant->own.agent >> 6 & 15) * (1.0f / 32));
    Whole weary = seeking & (counted(ant->mind.steps) > patience);
    ant->mind.doing = weary ? RETURNING : ant->mind.doing, ant->mind.steps = weary ? 0 : ant->mind.steps;
    ant->mind.casting = max(ant->mind.casting, 1u) - 1, ant->mind.doubt = max(ant->mind.doubt, 1u) - 1;
}

INLINE Real stride_of(const Ant *ant) { return least(ant->now->speed * ant->pace, 0.95f); }

// Turns, and returns the length of its step across the plan.
INLINE Real set_off(Ant *ant) {
    ant->ahead = turned(ant->ahead, least(most(ant->turn, -1.2f), 1.2f));
    Real length = stride_of(ant);
    if (!WITH_HILLS) return length;
    Whole at = in_rows(ant->now, ant->point), row = (int)ant->now->width;
    Real own = reals_at(ant->heights, at), east = reals_at(ant->heights, ant->ahead.x < 0.0f ? at - 1 : at + 1);
    Real north = reals_at(ant->heights, ant->ahead.y < 0.0f ? at - row : at + row);
    Real rise = (east < 0.0f ? 0.0f : east - own) * fabs(ant->ahead.x) + (north < 0.0f ? 0.0f : north - own) * fabs(ant->ahead.y);
    return length / sqrt(1.0f + least(rise * rise, 16.0f));
}
