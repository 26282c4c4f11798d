// Notes the events that show as shots and blasts. stage/effects.c draws them.
#include "effects.h"

#include <math.h>

#define SHOT_SECONDS 0.2
#define BLAST_SECONDS 0.45

/// Fills in where the effect is aimed. False if `at` names no place.
static bool read_aim(lens lens, skulk_value at, effect *effect) {
    if (at.kind == SKULK_POINT) effect->to = at.as.point;
    if (at.kind != SKULK_AGENT) return at.kind == SKULK_POINT;

    skulk_agent_view target;
    if (!lens_read(lens, at.as.agent.serial, &target) || !target.has_body) return false;
    effect->target = target.id;
    effect->to = target.position;
    return true;
}

static void add_effect(effect_list *effects, lens lens, const skulk_event *event) {
    effect effect = {
        .from = event->position, .to = event->position, .actor = event->agent, .start = event->time};
    double radius = skulk_value_number(skulk_value_get(event->data, "radius"), 0);
    if (radius > 0 && isfinite(radius)) effect.radius = radius;

    bool is_aimed = read_aim(lens, skulk_value_get(event->data, "at"), &effect);
    bool has_places = effect.radius > 0 ? is_aimed || event->has_position : is_aimed && event->has_position;
    if (!has_places) return;
    if (!is_aimed) effect.target = event->agent;

    double seconds = effect.radius > 0 ? BLAST_SECONDS : SHOT_SECONDS;
    if (event->kind == SKULK_EVENT_ACTION) {
        effect.action = event->action;
        seconds = skulk_value_number(skulk_value_get(event->data, "seconds"), seconds);
    }
    effect.end = effect.start + seconds;

    effects->items[effects->next] = effect;
    effects->next = (effects->next + 1) % KEPT_EFFECTS;
}

void effects_take_event(effect_list *effects, lens lens, const skulk_event *event) {
    if (event->kind == SKULK_EVENT_EMIT || event->kind == SKULK_EVENT_ACTION)
        add_effect(effects, lens, event);
    if (event->kind != SKULK_EVENT_CANCELLED) return;

    for (uint32_t i = 0; i < KEPT_EFFECTS; i++)
        if (effects->items[i].action == event->action) effects->items[i].end = event->time;
}
