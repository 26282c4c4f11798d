// Keeps the records of retreats, and the bodies' tickets.
#include "crowd/retreat.h"

#include "crowd/state.h"

/// Tickets count time in ticks, which wrap round after half a year. Only their differences are used.
enum { TICKS_PER_SECOND = 256 };
/// A body leads for so many ticks after another last yielded to it, and keeps its ticket for the second
/// number.
enum { LEADING_TICKS = TICKS_PER_SECOND * 3 / 10, KEEPING_TICKS = 15 * TICKS_PER_SECOND };

retreat *retreat_of(const crowd *crowd, const body *body) {
    ASSERT(body->yielding.retreat <= crowd->retreats.count);
    return body->yielding.retreat ? &crowd->retreats.items[body->yielding.retreat - 1] : NULL;
}

retreat *retreat_add(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (body->yielding.retreat) return retreat_of(crowd, body);
    if (crowd->retreats.count == MOST_RETREATS) return NULL;
    if (!array_push(crowd->memory, &crowd->retreats, (retreat){.body = slot})) return NULL;

    body->yielding.retreat = (uint16_t)crowd->retreats.count;
    return retreat_of(crowd, body);
}

void retreat_remove(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    retreat *retreat = retreat_of(crowd, body);
    if (!retreat) return;

    *retreat = crowd->retreats.items[--crowd->retreats.count];
    crowd->bodies[retreat->body].yielding.retreat = body->yielding.retreat;
    body->yielding.retreat = 0;
}

static uint32_t ticks_now(const crowd *crowd) {
    return (uint32_t)(uint64_t)clamp(crowd->time * TICKS_PER_SECOND, 0, VAST);
}

static bool has_ticket(const crowd *crowd, const body *body) {
    return body->yielding.has_ticket && ticks_now(crowd) - body->yielding.renewed_at < KEEPING_TICKS;
}

void ticket_renew(const crowd *crowd, body *body, bool leads) {
    uint32_t now = ticks_now(crowd);
    if (!has_ticket(crowd, body)) body->yielding.ticket = now;
    body->yielding.has_ticket = true;
    body->yielding.renewed_at = leads ? now : now - LEADING_TICKS;
}

void ticket_jump_ahead(const crowd *crowd, body *body, const struct body *other) {
    bool is_older = ticket_age(crowd, body) > ticket_age(crowd, other);
    ticket_renew(crowd, body, true);
    if (!is_older && has_ticket(crowd, other)) body->yielding.ticket = other->yielding.ticket - 1;
}

double ticket_age(const crowd *crowd, const body *body) {
    if (!has_ticket(crowd, body)) return 0;
    return (1.0 + (ticks_now(crowd) - body->yielding.ticket)) / TICKS_PER_SECOND;
}

bool ticket_leads(const crowd *crowd, const body *body) {
    return body->yielding.has_ticket && ticks_now(crowd) - body->yielding.renewed_at < LEADING_TICKS;
}

double retreat_precedence(const crowd *crowd, const body *body) {
    const retreat *retreat = retreat_of(crowd, body);
    if (retreat) return ticket_age(crowd, &crowd->bodies[retreat->leader]);
    return ticket_leads(crowd, body) ? ticket_age(crowd, body) : 0;
}
