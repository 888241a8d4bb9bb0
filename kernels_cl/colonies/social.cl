// What ants do about each other. They read one another only as they were in the last tick.

#define TANDEM_GAP 1.6f

// What `shown_by` has put in a word.
typedef struct {
    uint doing, partner;
    float role;
} Sign;

INLINE Sign sign_of(const Ant *ant, uint other) {
    uint word = ant->signs[other];
    return (Sign){word & 15, word >> PARTNER_SHIFT, (word >> 4 & 31) / 20.0f};
}

INLINE Flat offset_to(const Ant *ant, uint other) {
    STRIDE_OF(ant->now);
    return way_to(ant, (Flat){AT(ant->stances, Stance, x, other), AT(ant->stances, Stance, y, other)});
}

// A forager back at the nest offers itself to one naive ant in a tick, and that one takes the lowest offer.
INLINE void pair_up(Ant *ant, global uint *offers) {
    uint leader = offer_to(ant->now, offers, ant->slot);
    if (leader != NOBODY && ant->mind.doing == SEARCHING && !ant->mind.knows_food) ant->mind.doing = FOLLOWING, ant->own.partner = leader;
    if (ant->mind.doing != RECRUITING) return;
    if (ant->own.partner != NOBODY && offer_to(ant->now, offers, ant->own.partner) == ant->slot) {
        begin(ant, LEADING);
        return;
    }
    ant->own.partner = NOBODY;
    if (ant->mind.steps > 8 * SECOND) begin(ant, SEARCHING);
    if (ant->mind.doing != RECRUITING || ant->senses.neighbour >> SLOT_BITS != ant->mind.colony) return;
    uint other = ant->senses.neighbour % (1 << SLOT_BITS);
    Sign sign = sign_of(ant, other);
    if (sign.doing == SEARCHING && sign.partner == NOBODY && sign.role >= FIRST_FORAGERS)
        claim(offers_in(ant->now, offers, ant->now->tick), ant->own.partner = other, offer_priority(ant->now->tick), ant->slot);
}

// The leader goes on only while its follower is close. The follower keeps stopping to look about.
INLINE void run_in_tandem(Ant *ant) {
    Sign partner = sign_of(ant, ant->own.partner);
    Flat offset = offset_to(ant, ant->own.partner), food = way_to(ant, (Flat){ant->own.food_x, ant->own.food_y});
    float square = flat_along(offset, offset);
    bool leading = ant->mind.doing == LEADING, just_met = leading ? ant->mind.steps == 0 : partner.doing == RECRUITING;
    bool together = partner.partner == ant->slot && partner.doing == (leading ? FOLLOWING : LEADING);
    if (!(together || just_met) || square > 64.0f || (leading && (flat_along(food, food) < 1.0f || ant->mind.steps > 4.0f * ant->now->patience))) {
        ant->mind.doing = SEARCHING;
    } else if (leading) {
        reckon(ant, food, 1.5f);
        ant->pace = square > TANDEM_GAP * TANDEM_GAP ? 0.0f : 0.5f;
        if (ant->pace == 0.0f) ant->turn = 0.0f;
    } else {
        ant->turn += bearing(ant, offset);
        ant->pace = square > 1.1f && (ant->now->tick + ant->own.agent) % 16 < 6 ? 1.0f : 0.0f;
    }
    ant->mark = ant->pace * fading(0.25f * ant->mind.steps);
}

// A stranger is fought by the zealous, above all on their own ground, and avoided by the rest, as is its ground.
INLINE void meet_strangers(Ant *ant) {
    global const Tick *now = ant->now;
    if (ant->mind.doing == FIGHTING) {
        Flat offset = offset_to(ant, ant->own.partner);
        bool locked = sign_of(ant, ant->own.partner).doing == FIGHTING;
        ant->turn += bearing(ant, offset) + draw(ant) - 0.5f;
        ant->pace = flat_along(offset, offset) > 0.8f ? 0.6f : 0.0f;
        if (locked && draw(ant) < now->recognition * (is_abroad(ant) ? 0.012f : 0.005f)) begin(ant, DEAD);
        else if (flat_along(offset, offset) > 16.0f || ant->mind.steps > (locked ? 12 * SECOND : SECOND)) begin(ant, RETURNING);
        return;
    }
    uint other = stranger_met(ant);
    if (other != NOBODY) {
        bool attacked = sign_of(ant, other).doing == FIGHTING && sign_of(ant, other).partner == ant->slot;
        if ((is_fierce(ant) || attacked) && ant->mind.doing != CARRYING) begin(ant, FIGHTING), ant->own.partner = other;
        else ant->turn += min(now->recognition, 1.0f) * (side_watched(now) > 0 ? -1.0f : 1.0f);
    } else if (loses_heart(ant)) {
        turn_back(ant, RETURNING);
    }
}
