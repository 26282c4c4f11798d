#include "brain/orders.h"

#include "brain/agents.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/tracks.h"

#include <inttypes.h>

const char *outcome_reason(outcome result) {
    static const char reasons[][12] = {"", "unreachable", "blocked", "gone", "replaced", "dropped"};
    return result == OUTCOME_DONE ? NULL : reasons[result];
}

// Takes an unfinished action off its actor.
static void detach(brain *mind, action *act) {
    if (!act->actor) return;
    action **link = &act->actor->actions;
    while (*link != act) link = &(*link)->next;
    *link = act->next;
    act->actor = NULL;
    map_remove(&mind->cast.actions, act->id);
}

void orders_free_action(brain *mind, action *act) {
    detach(mind, act);
    names_release(&mind->names, act->name);
    values_drop(mind, &act->result);
    memory_free(&mind->small.allocator, act);
}

void orders_free(brain *mind, agent *who) {
    while (who->actions) {
        action *act = who->actions;
        detach(mind, act);
        if (!act->owner) orders_free_action(mind, act);
    }
}

static void tell_cancelled(brain *mind, const action *act) {
    if (!act->actor) return;
    events_tell(
        mind, act->actor,
        (skulk_event){.kind = SKULK_EVENT_CANCELLED, .name = name_text(mind, act->name), .action = act->id});
}

void orders_cancel(brain *mind, action *act) {
    // Detached first: telling the host may overflow its queue, and drop this very action.
    action told = *act;
    detach(mind, act);
    tell_cancelled(mind, &told);
    orders_free_action(mind, act);
}

// Ends an unfinished action, for its track or for the body that waits at a link.
static void conclude(brain *mind, action *act, outcome result) {
    agent *actor = act->actor;
    detach(mind, act);
    if (act->owner) {
        tracks_resolve(mind, act->owner, result);
        return;
    }
    crowd_finish_link(mind->cast.bodies, actor->slot, result == OUTCOME_DONE && value_is_true(&act->result));
    orders_free_action(mind, act);
}

static void cut_short(brain *mind, action *act) {
    action told = *act;
    names_retain(&mind->names, told.name);
    conclude(mind, act, OUTCOME_GONE);
    tell_cancelled(mind, &told);
    names_release(&mind->names, told.name);
}

void orders_end_actions(brain *mind, agent *who) {
    while (who->actions) cut_short(mind, who->actions);
}

static action *link_action(const agent *who) {
    action *act = who->actions;
    while (act && act->owner) act = act->next;
    return act;
}

bool orders_at_link(const agent *who) { return link_action(who) != NULL; }

void orders_leave_link(brain *mind, agent *who) {
    action *crossing = link_action(who);
    if (crossing) cut_short(mind, crossing);
}

skulk_status orders_act(brain *mind, agent *who, const char *name, skulk_value data, track *owner,
                        action **out) {
    action *act = map_reserve(mind->memory, &mind->cast.actions, (size_t)mind->cast.actions.count + 1)
                      ? memory_take(&mind->small.allocator, 1, sizeof *act)
                      : NULL;
    if (!act) return error_no_memory(mind->error);
    *act = (action){.id = mind->last_action + 1, .owner = owner, .name = NONE};
    skulk_event request = {.kind = SKULK_EVENT_ACTION, .name = name, .data = data, .action = act->id};
    skulk_status status = names_hold(&mind->names, name, "the action's name", &act->name, mind->error);
    if (status == SKULK_OK) status = events_post(mind, who, request);
    if (status != SKULK_OK) {
        orders_free_action(mind, act);
        return status;
    }
    mind->last_action++;
    act->actor = who;
    act->next = who->actions;
    who->actions = act;
    map_put(mind->memory, &mind->cast.actions, act->id)->pointer = act;
    *out = act;
    return SKULK_OK;
}

skulk_status orders_finish(brain *mind, uint64_t id, const skulk_value *result) {
    if (id == 0 || id > mind->last_action)
        return error_set(mind->error, SKULK_INVALID, "no action has had the id %" PRIu64, id);
    const map_value *open = map_find(&mind->cast.actions, id);
    if (!open) return SKULK_OK;
    action *act = open->pointer;
    skulk_value given = result->kind == SKULK_NIL ? skulk_boolean(true) : *result;
    TRY(values_keep_plain(mind, &given, "the result", &act->result));
    conclude(mind, act, OUTCOME_DONE);
    return SKULK_OK;
}

void orders_drop_action(brain *mind, uint64_t id) {
    const map_value *open = map_find(&mind->cast.actions, id);
    if (open) conclude(mind, open->pointer, OUTCOME_DROPPED);
}

// Ends the scheduler's side of a move.
static void end_move(brain *mind, agent *who, outcome result) {
    if (who->mover) tracks_resolve(mind, who->mover, result);
    who->mover = NULL;
    who->move_is_orphan = false;
    agents_tie(mind, who, TIE_MOVE, NULL);
    orders_leave_link(mind, who);
}

void orders_stop(brain *mind, agent *who, outcome result) {
    end_move(mind, who, result);
    if (who->has_body)
        crowd_order(mind->cast.bodies, who->slot, &(order){.kind = ORDER_NONE, .target = NONE});
}

void orders_disown(brain *mind, agent *who, bool restarting) {
    who->mover = NULL;
    if (restarting)
        who->move_is_orphan = mind->cast.has_orphans = true;
    else
        orders_stop(mind, who, OUTCOME_REPLACED);
}

void orders_stop_orphans(brain *mind) {
    cast *all = &mind->cast;
    for (uint32_t slot = 0; all->has_orphans && slot < all->slots.count; slot++) {
        agent *who = all->slots.items[slot];
        if (who && who->move_is_orphan) orders_stop(mind, who, OUTCOME_REPLACED);
    }
    all->has_orphans = false;
}

skulk_status orders_check_authority(brain *mind, const agent *who) {
    if (!who->is_final || (mind->running && mind->running->who == who)) return SKULK_OK;
    return error_set(mind->error, SKULK_GONE, "agent #%" PRIu64 " is in a final state", who->serial);
}

static skulk_status find_goal(brain *mind, const agent *who, skulk_agent id, agent **out) {
    TRY(agents_get(mind, id, out));
    if (*out == who)
        return error_set(mind->error, SKULK_INVALID, "an agent cannot be the target of its own move");
    if ((*out)->is_final)
        return error_set(mind->error, SKULK_GONE, "agent #%" PRIu64 " is in a final state", id.serial);
    return agents_need_body(mind, *out);
}

static skulk_status translate(brain *mind, const skulk_move *move, bool has_goal, order *out) {
    static const order_kind kinds[] = {ORDER_GO_TO, ORDER_FOLLOW, ORDER_ESCORT, ORDER_FLEE, ORDER_WANDER};
    if ((size_t)move->kind >= COUNT_OF(kinds))
        return error_set(mind->error, SKULK_INVALID, "the move has no known kind");
    if (!vec3_is_finite(move->point))
        return error_set(mind->error, SKULK_INVALID, "the point holds NaN or infinity");
    if (!(isfinite(move->distance) && move->distance >= 0))
        return error_set(mind->error, SKULK_INVALID, "the distance is %g; expected a number from 0 up",
                         move->distance);
    *out = (order){kinds[move->kind], NONE, swap_axes(mind->up, move->point), move->distance};
    if (out->kind == ORDER_ESCORT) out->point = (vec3){move->point.x, move->point.y, 0};
    if (out->kind == ORDER_GO_TO && has_goal) out->kind = ORDER_APPROACH;
    if (!has_goal && (out->kind == ORDER_FOLLOW || out->kind == ORDER_ESCORT))
        return error_set(mind->error, SKULK_GONE, "the move has no target");
    return SKULK_OK;
}

skulk_status orders_move(brain *mind, agent *who, const skulk_move *move, track *owner) {
    agent *goal = NULL;
    order next;
    bool has_goal = move->target.serial != 0 && move->kind != SKULK_MOVE_WANDER;
    TRY(agents_need_body(mind, who));
    TRY(translate(mind, move, has_goal, &next));
    TRY(orders_check_authority(mind, who));
    if (has_goal) TRY(find_goal(mind, who, move->target, &goal));
    // A script can change its table of costs without the core's knowing.
    if (fields_get(mind, who, NAME_COSTS, NULL).kind == SKULK_OBJECT) TRY(fields_apply_costs(mind, who));
    end_move(mind, who, OUTCOME_REPLACED);
    if (goal) next.target = goal->slot;
    crowd_order(mind->cast.bodies, who->slot, &next);
    agents_tie(mind, who, TIE_MOVE, goal);
    who->mover = owner;
    return SKULK_OK;
}

static void ask_to_cross(brain *mind, agent *who, const crowd_report *report) {
    skulk_entry data[] = {
        {skulk_string("from"), fields_pose(mind, who, NAME_POSITION)},
        {skulk_string("to"), skulk_point(swap_axes(mind->up, report->link_end))},
        {skulk_string("link"), skulk_string(nav_link_name(mind->cast.nav, report->link))},
    };
    size_t count = data[2].value.kind == SKULK_NIL ? 2 : 3;
    action *act;
    if (orders_act(mind, who, nav_link_action(mind->cast.nav, report->link), skulk_table(data, count), NULL,
                   &act) != SKULK_OK)
        crowd_finish_link(mind->cast.bodies, who->slot, false);
}

void orders_collect(brain *mind) {
    static const outcome outcomes[] = {[REPORT_ARRIVED] = OUTCOME_DONE,
                                       [REPORT_UNREACHABLE] = OUTCOME_UNREACHABLE,
                                       [REPORT_BLOCKED] = OUTCOME_BLOCKED,
                                       [REPORT_GONE] = OUTCOME_GONE};
    uint32_t count;
    const crowd_report *reports = crowd_reports(mind->cast.bodies, &count);
    for (uint32_t i = 0; i < count; i++) {
        agent *who = mind->cast.slots.items[reports[i].body];
        if (reports[i].kind == REPORT_AT_LINK) {
            ask_to_cross(mind, who, &reports[i]);
            continue;
        }
        outcome result = outcomes[reports[i].kind];
        end_move(mind, who, result);
        if (result != OUTCOME_GONE)
            events_tell(mind, who,
                        (skulk_event){.kind = SKULK_EVENT_ARRIVED, .message = outcome_reason(result)});
    }
}
