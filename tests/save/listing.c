// The labels are the names that the members had in the live structs of Skulk 0.1.0.
#include "save/listing.h"

#include "base/random.h"
#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>

/// So many digits tell any two floats apart, and any two doubles.
enum { FLOAT_DIGITS = 9, DOUBLE_DIGITS = 17 };

// Words.

__attribute__((format(printf, 2, 3))) static void append(listing *listing, const char *format, ...) {
    enum { LONGEST_WORD = 256 };
    assert_true(array_reserve(NULL, &listing->text, listing->text.count + LONGEST_WORD));

    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(listing->text.items + listing->text.count, LONGEST_WORD, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, LONGEST_WORD - 1);
    listing->text.count += (uint32_t)length;
}

static void begin_line(listing *listing, const char *record) {
    append(listing, "%s%s", listing->text.count > 0 ? "\n" : "", record);
    listing->record = record;
    listing->line++;
}

static member_history *find_history(listing *listing, const char *name, const char *axis) {
    member_history wanted = {.record = listing->record};
    snprintf(wanted.name, sizeof wanted.name, "%s%s", name, axis);
    for (uint32_t i = 0; i < listing->members.count; i++) {
        member_history *member = &listing->members.items[i];
        if (strcmp(member->record, wanted.record) == 0 && strcmp(member->name, wanted.name) == 0)
            return member;
    }

    assert_true(array_push(NULL, &listing->members, wanted));
    return &listing->members.items[listing->members.count - 1];
}

/// Adds a value, given as its bytes, to a member's history. No bytes stand for 0.
static member_history *note(listing *listing, const char *name, const char *axis, const void *value,
                            size_t size) {
    member_history *member = find_history(listing, name, axis);
    member->was_set |= size > 0;
    member->was_clear |= size == 0;
    if (size > 0) member->digest += random_mix(listing->line + hash_bytes(value, size));
    return member;
}

static member_history *note_number(listing *listing, const char *name, const char *axis, double number) {
    return note(listing, name, axis, &number, number != 0 ? sizeof number : 0);
}

static void put_numbers(listing *listing, const char *name, int digits, int count, const double *numbers) {
    static const char *const AXES[] = {".x", ".y", ".z"};
    bool is_zero = true;
    for (int i = 0; i < count; i++) {
        note_number(listing, name, count > 1 ? AXES[i] : "", numbers[i]);
        is_zero &= numbers[i] == 0 && !signbit(numbers[i]);
    }
    if (is_zero) return;

    append(listing, " %s=", name);
    for (int i = 0; i < count; i++) append(listing, "%s%.*g", i > 0 ? "," : "", digits, numbers[i]);
}

static void put_float(listing *listing, const char *name, float number) {
    put_numbers(listing, name, FLOAT_DIGITS, 1, (double[]){number});
}

static void put_double(listing *listing, const char *name, double number) {
    put_numbers(listing, name, DOUBLE_DIGITS, 1, &number);
}

static void put_vector(listing *listing, const char *name, v1_vector vector) {
    put_numbers(listing, name, FLOAT_DIGITS, 2, (double[]){vector.x, vector.y});
}

static void put_point(listing *listing, const char *name, v1_point point) {
    put_numbers(listing, name, DOUBLE_DIGITS, 3, (double[]){point.x, point.y, point.z});
}

static void put_integer(listing *listing, const char *name, uint64_t number) {
    note_number(listing, name, "", (double)number);
    if (number != 0) append(listing, " %s=%" PRIu64, name, number);
}

static void put_index(listing *listing, const char *name, uint32_t index) {
    if (index == V1_NONE)
        append(listing, " %s=none", name);
    else
        put_integer(listing, name, index);
}

static void put_flag(listing *listing, const char *name, bool is_set) {
    note_number(listing, name, "", is_set)->is_flag = true;
    if (is_set) append(listing, " %s", name);
}

static void put_text(listing *listing, const char *name, const char *text) {
    note(listing, name, "", text, text ? strlen(text) : 0);
    if (text) append(listing, " %s=%s", name, text);
}

static void append_value(listing *listing, const skulk_value *value) {
    switch (value->kind) {
    case SKULK_NIL: append(listing, "nil"); break;
    case SKULK_BOOLEAN: append(listing, "%s", value->as.boolean ? "true" : "false"); break;
    case SKULK_INTEGER: append(listing, "integer(%" PRId64 ")", value->as.integer); break;
    case SKULK_NUMBER: append(listing, "number(%.17g)", value->as.number); break;
    case SKULK_STRING: append(listing, "string(%s)", value->as.string.text); break;
    case SKULK_OBJECT: append(listing, "object(%" PRIu32 ")", value->as.object); break;
    case SKULK_POINT:
        append(listing, "point(%.17g,%.17g,%.17g)", value->as.point.x, value->as.point.y, value->as.point.z);
        break;
    case SKULK_AGENT:
        append(listing, "agent(%" PRIu64 ",%" PRIu32 ")", value->as.agent.serial, value->as.agent.slot);
        break;
    case SKULK_HANDLE:
        append(listing, "handle(%s,%" PRIu64 ")", value->as.handle.type, value->as.handle.id);
        break;
    case SKULK_TABLE:
        append(listing, "table(");
        for (size_t i = 0; i < value->as.table.count; i++) {
            append_value(listing, &value->as.table.entries[i].key);
            append(listing, ":");
            append_value(listing, &value->as.table.entries[i].value);
            append(listing, ";");
        }
        append(listing, ")");
        break;
    }
}

static void put_value(listing *listing, const char *name, encoded_value encoded) {
    skulk_value value;
    assert_true(value_decode(NULL, &encoded, 0, &value));
    append(listing, " %s=", name);
    append_value(listing, &value);
    value_free(NULL, &value);
}

// Records.

static void list_nav(listing *listing, v1_nav nav) {
    begin_line(listing, "nav");
    put_integer(listing, "last_obstacle", nav.last_obstacle_id);

    for (v1_obstacle obstacle; v1_next_obstacle(&nav.obstacles, &obstacle);) {
        begin_line(listing, "obstacle");
        put_integer(listing, "id", obstacle.id);
        for (v1_point point; v1_next_point(&obstacle.outline, &point);) {
            begin_line(listing, "  point");
            put_point(listing, "at", point);
        }
    }

    for (double cost; v1_next_cost(&nav.costs, &cost);) {
        begin_line(listing, "name_cost");
        put_double(listing, "cost", cost);
    }

    for (int i = 0; i < nav.lease_count; i++) {
        begin_line(listing, "radius_claim");
        put_double(listing, "radius", nav.leases[i].radius);
        put_double(listing, "seconds_left", nav.leases[i].seconds_left);
    }
}

static void list_body_flags(listing *listing, uint32_t flags) {
    begin_line(listing, "  flags");
    put_flag(listing, "WANTS_ROUTE", flags & V1_BODY_WANTS_ROUTE);
    put_flag(listing, "WANTS_DETOUR", flags & V1_BODY_WANTS_DETOUR);
    put_flag(listing, "HAS_ROUTE", flags & V1_BODY_HAS_ROUTE);
    put_flag(listing, "ROUTE_COMPLETE", flags & V1_BODY_ROUTE_COMPLETE);
    put_flag(listing, "ROUTE_OUTDATED", flags & V1_BODY_ROUTE_OUTDATED);
    put_flag(listing, "ON_DETOUR", flags & V1_BODY_ON_DETOUR);
    put_flag(listing, "POINT_CHOSEN", flags & V1_BODY_WANDER_POINT_CHOSEN);
    put_flag(listing, "DIRECT", flags & V1_BODY_DIRECT);
    put_flag(listing, "STRAYED", flags & V1_BODY_STRAYED);
    put_flag(listing, "REJOINING", flags & V1_BODY_REJOINING);
    put_flag(listing, "ON_LINK", flags & V1_BODY_ON_LINK);
    put_flag(listing, "AT_LINK", flags & V1_BODY_AT_LINK);
    put_flag(listing, "BERTHING", flags & V1_BODY_SEEKING_PLACE);
    put_flag(listing, "WEDGING", flags & V1_BODY_WEDGING);
    put_flag(listing, "SETTLED", flags & V1_BODY_SETTLED);
    put_flag(listing, "LOOK_NOW", flags & V1_BODY_LOOK_NOW);
    put_flag(listing, "NEWCOMER", flags & V1_BODY_NEWCOMER);
    put_flag(listing, "CROWDED", flags & V1_BODY_CROWDED);
    put_flag(listing, "MET_FIXED", flags & V1_BODY_MET_FIXED);
    put_flag(listing, "MET_STANDING", flags & V1_BODY_MET_STANDING);
    put_flag(listing, "MET_MATE", flags & V1_BODY_MET_MATE);
    put_flag(listing, "MET_TRAFFIC", flags & V1_BODY_MET_TRAFFIC);
    put_flag(listing, "TURNING", flags & V1_BODY_TURNING);
    put_flag(listing, "TOLD_VELOCITY", flags & V1_BODY_VELOCITY_GIVEN);
    put_flag(listing, "ROUTE_PRICED", flags & V1_BODY_ROUTE_PRICED);
    put_flag(listing, "HAS_RESTED", flags & V1_BODY_HAS_RESTED);
    put_flag(listing, "HAS_HOME", flags & V1_BODY_HAS_HOME);
    put_flag(listing, "RETURNING", flags & V1_BODY_RETURNING);
    put_flag(listing, "SEEKS_EXACTLY", flags & V1_BODY_SEEKS_EXACTLY);
    put_flag(listing, "BUMPED", flags & V1_BODY_BUMPED);
    put_flag(listing, "LOOKED_LONG", flags & V1_BODY_LOOKED_LONG);
}

static void list_traits(listing *listing, v1_traits traits) {
    begin_line(listing, "  traits");
    put_double(listing, "radius", traits.radius);
    put_double(listing, "height", traits.height);
    put_double(listing, "speed", traits.speed);
    put_double(listing, "acceleration", traits.acceleration);
    put_double(listing, "turn_rate", traits.turn_rate);
    put_double(listing, "stop_distance", traits.stop_distance);
    put_double(listing, "priority", traits.priority);
    put_double(listing, "separation", traits.separation);
    put_double(listing, "cohesion", traits.cohesion);
    put_double(listing, "alignment", traits.alignment);
    put_double(listing, "swarm_range", traits.swarm_range);
    put_integer(listing, "swarm", traits.swarm);
    put_flag(listing, "driven", traits.flags & V1_TRAIT_DRIVEN);
    put_flag(listing, "is_rounded", traits.flags & V1_TRAIT_ROUNDED);

    for (v1_price price; v1_next_price(&traits.prices, &price);) {
        begin_line(listing, "  price");
        put_integer(listing, "name", price.name);
        put_double(listing, "cost", price.cost);
    }
}

static void list_order(listing *listing, const v1_order *order) {
    begin_line(listing, "  order");
    put_flag(listing, "ORDER_NONE", order->kind == V1_ORDER_NONE);
    put_flag(listing, "ORDER_GO_TO", order->kind == V1_ORDER_GO_TO);
    put_flag(listing, "ORDER_APPROACH", order->kind == V1_ORDER_APPROACH);
    put_flag(listing, "ORDER_FOLLOW", order->kind == V1_ORDER_FOLLOW);
    put_flag(listing, "ORDER_ESCORT", order->kind == V1_ORDER_ESCORT);
    put_flag(listing, "ORDER_FLEE", order->kind == V1_ORDER_FLEE);
    put_flag(listing, "ORDER_WANDER", order->kind == V1_ORDER_WANDER);
    put_point(listing, "point", order->point);
    put_double(listing, "distance", order->distance);
    put_index(listing, "target", order->target);
    put_flag(listing, "has_lost_target", order->has_lost_target);
}

static void list_route(listing *listing, const v1_route *route) {
    begin_line(listing, "  route");
    put_integer(listing, "left", route->corners_left);
    put_point(listing, "end", route->end);
    put_vector(listing, "aim", route->next_corner);
    put_vector(listing, "behind", route->last_corner);
    put_vector(listing, "past", route->turn_normal);
    put_float(listing, "beyond", route->length_after_corner);
    put_float(listing, "turn_speed", route->turn_speed);
    put_float(listing, "rest", route->length_after_end);
    put_flag(listing, "is_part", route->is_partial);
    if (route->corners_left == 0) return;

    begin_line(listing, "  block");
    put_integer(listing, "link_at", route->corners.link_corner);
    put_float(listing, "height_unit", route->corners.height_unit);
    put_index(listing, "link", route->corners.link);
    for (int i = 0; i < V1_ROUTE_CORNERS; i++) {
        char name[24];
        snprintf(name, sizeof name, "corners[%d]", i);
        put_vector(listing, name, route->corners.offsets[i]);
        snprintf(name, sizeof name, "heights[%d]", i);
        put_float(listing, name, route->corners.heights[i]);
    }
}

static void list_steering(listing *listing, const v1_steering *steering) {
    begin_line(listing, "  steering");
    put_vector(listing, "aim", steering->chosen_velocity);
    put_float(listing, "decide_at", steering->decide_at);
    put_float(listing, "span", steering->since_decision);
    put_integer(listing, "touching", steering->contacts);
    put_integer(listing, "looks", steering->look_count);
    put_vector(listing, "drive", steering->free_velocity);
    put_vector(listing, "bend", steering->bend);
    put_float(listing, "traffic", steering->traffic);
    put_float(listing, "deferring", steering->defer_for);
    put_float(listing, "deferred", steering->deferred_time);
    put_vector(listing, "swerve", steering->swerve);
    put_vector(listing, "waypoint", steering->waypoint);
    put_vector(listing, "sought", steering->planned_goal);
    put_vector(listing, "escort.bearing", steering->escort_bearing);
    put_vector(listing, "escort.post", steering->escort_offset);
    put_vector(listing, "single.blocked_at", steering->detour_start);
    put_vector(listing, "single.drift", steering->swarm_pull);
    put_float(listing, "escort.lift", steering->escort_height);
    put_float(listing, "sight", steering->look_share);
    put_float(listing, "nearest", steering->least_remaining);
    put_float(listing, "stalled", steering->stalled_time);
    put_float(listing, "hindered", steering->hindered_time);
    put_float(listing, "rank.priority", steering->rank.priority);
    put_float(listing, "rank.claim", steering->rank.seniority);
    put_float(listing, "waited", steering->waited_time);
    put_float(listing, "calm", steering->calm_time);
    put_float(listing, "cornered", steering->cornered_time);
    put_vector(listing, "own.escape", steering->escape_direction);
    put_float(listing, "own.escape_for", steering->escape_for);
    put_float(listing, "own.pace_until", steering->wait_for_escort_until);
}

static void list_presence(listing *listing, const v1_presence *presence) {
    begin_line(listing, "  presence");
    put_numbers(listing, "at", DOUBLE_DIGITS, 2, (double[]){presence->x, presence->y});
    put_float(listing, "z", presence->z);
    put_vector(listing, "velocity", presence->velocity);
    put_float(listing, "pace", presence->free_speed);
    put_float(listing, "course_x", presence->course_x);
    put_float(listing, "course_y", presence->course_y);
    put_vector(listing, "intent", presence->intent);
    put_float(listing, "rank.priority", presence->rank.priority);
    put_float(listing, "rank.claim", presence->rank.seniority);
    put_integer(listing, "hops", presence->rank_hops);
    put_integer(listing, "traffic", presence->traffic);

    put_flag(listing, "SOLID", presence->flags & V1_PRESENCE_SOLID);
    put_flag(listing, "FIXED", presence->flags & V1_PRESENCE_FIXED);
    put_flag(listing, "DRIVEN", presence->flags & V1_PRESENCE_DRIVEN);
    put_flag(listing, "WALKING", presence->flags & V1_PRESENCE_WALKING);
    put_flag(listing, "FORCED", presence->flags & V1_PRESENCE_MAKING_WAY);
    put_flag(listing, "ASLEEP", presence->flags & V1_PRESENCE_ASLEEP);
    put_flag(listing, "IN_LANE", presence->flags & V1_PRESENCE_IN_LANE);
    put_flag(listing, "NEAR_GOAL", presence->flags & V1_PRESENCE_NEAR_GOAL);
    put_flag(listing, "SHUFFLING", presence->flags & V1_PRESENCE_SHUFFLING);
    put_flag(listing, "AWAY", presence->flags & V1_PRESENCE_AWAY);
    put_flag(listing, "ESCAPING", presence->flags & V1_PRESENCE_ESCAPING);
    put_flag(listing, "INSISTING", presence->flags & V1_PRESENCE_INSISTING);
}

static void list_body(listing *listing, const v1_body *body) {
    begin_line(listing, "body");
    put_integer(listing, "slot", body->slot);
    put_point(listing, "spot.at", body->position);
    put_vector(listing, "velocity", body->velocity);
    put_float(listing, "climb", body->vertical_velocity);
    put_vector(listing, "facing", body->facing);
    put_vector(listing, "turn_to", body->turn_to);
    put_flag(listing, "retired", body->is_retired);
    put_flag(listing, "gathered", body->has_arrived);
    put_integer(listing, "detours", body->detours);
    put_float(listing, "look_in", body->look_in);
    put_double(listing, "driven.time", body->driven_time);
    put_double(listing, "driven.z", body->driven_z);

    list_body_flags(listing, body->flags);
    list_traits(listing, body->traits);
    list_order(listing, &body->order);
    list_route(listing, &body->route);
    list_steering(listing, &body->steering);
    list_presence(listing, &body->presence);
    if (body->neighbour_count == 0) return;

    begin_line(listing, "  close");
    put_integer(listing, "close_count", body->neighbour_count);
    for (int i = 0; i < body->neighbour_count; i++) {
        char name[16];
        snprintf(name, sizeof name, "[%d]", i);
        put_index(listing, name, body->neighbours[i]);
    }
}

static void list_queue(listing *listing, const char *name, v1_list queue) {
    for (uint32_t slot; v1_next_slot(&queue, &slot);) {
        begin_line(listing, name);
        put_integer(listing, "slot", slot);
    }
}

static void list_crowd(listing *listing, v1_crowd crowd) {
    begin_line(listing, "crowd");
    put_integer(listing, "random.state", crowd.random_state);
    put_double(listing, "work_credit", crowd.planning_credit);
    put_double(listing, "time", crowd.time);

    for (int i = 0; i < V1_SHARED_GOALS; i++) {
        begin_line(listing, "beacon");
        put_point(listing, "at", crowd.shared_goals[i].position);
        put_index(listing, "target", crowd.shared_goals[i].target);
    }

    for (v1_body body; v1_next_body(&crowd.bodies, &body);) list_body(listing, &body);
    list_queue(listing, "QUEUE_URGENT", crowd.urgent_queue);
    list_queue(listing, "QUEUE_LATER", crowd.later_queue);
}

static void list_agent(listing *listing, v1_agent *agent) {
    begin_line(listing, "agent");
    put_integer(listing, "serial", agent->id.serial);
    put_integer(listing, "slot", agent->id.slot);
    put_text(listing, "behaviour", agent->behaviour);
    put_text(listing, "state", agent->innermost_state);
    put_text(listing, "tag", agent->tag);
    put_integer(listing, "target.serial", agent->target.serial);
    put_integer(listing, "target.slot", agent->target.slot);
    put_flag(listing, "exists", agent->flags & V1_AGENT_EXISTS);
    put_flag(listing, "is_final", agent->flags & V1_AGENT_FINAL);
    put_flag(listing, "is_faulted", agent->flags & V1_AGENT_FAULTED);
    put_flag(listing, "has_claim", agent->flags & V1_AGENT_CLAIMS_TARGET);
    put_flag(listing, "target_was_seen", agent->flags & V1_AGENT_TARGET_SEEN);
    put_flag(listing, "has_mover", agent->flags & V1_AGENT_TRACK_MOVE);
    put_flag(listing, "at_link", agent->flags & V1_AGENT_AT_LINK);

    for (int i = 0; i < agent->state_count; i++) {
        begin_line(listing, "  active");
        put_text(listing, "name", agent->states[i].name);
        put_text(listing, "previous", agent->states[i].previous);
        put_double(listing, "since", agent->states[i].since);
    }

    for (v1_field field; v1_next_field(&agent->fields, &field);) {
        begin_line(listing, "  field");
        put_text(listing, "name", field.name);
        put_flag(listing, "from_spawn", field.is_from_spawn);
        put_value(listing, "value", field.value);
    }
}

static void list_message(listing *listing, const v1_message *message) {
    begin_line(listing, "message");
    put_integer(listing, "to.serial", message->to.serial);
    put_integer(listing, "to.slot", message->to.slot);
    put_integer(listing, "from.serial", message->from.serial);
    put_integer(listing, "from.slot", message->from.slot);
    put_flag(listing, "is_noise", message->is_noise);
    put_text(listing, "name", message->name);
    put_value(listing, "data", message->data);
}

void listing_of_save(listing *listing, const v1_save *save) {
    listing->text.count = 0;
    begin_line(listing, "world");
    put_integer(listing, "fingerprint", save->level_fingerprint);
    put_integer(listing, "seed", save->seed);
    put_integer(listing, "last_action", save->last_action_id);
    put_double(listing, "time", save->counters.time);
    put_double(listing, "time_error", save->counters.time_error);
    put_integer(listing, "random.state", save->counters.random_state);
    put_integer(listing, "agent_ids.next_serial", save->counters.next_agent_serial);
    put_integer(listing, "obstacle_ids.next_serial", save->counters.next_obstacle_serial);
    put_integer(listing, "slots", save->counters.slot_count);

    begin_line(listing, "objects");
    put_integer(listing, "count", save->objects.count);
    put_integer(listing, "size", save->objects.size);
    if (save->objects.count > 0)
        put_integer(listing, "hash", hash_bytes(save->objects.bytes, save->objects.size));

    v1_list behaviours = save->behaviours;
    for (v1_behaviour behaviour; v1_next_behaviour(&behaviours, &behaviour);) {
        begin_line(listing, "behaviour");
        put_text(listing, "name", behaviour.name);
        put_flag(listing, "exists", behaviour.has_living_agent);
    }

    list_nav(listing, save->nav);
    list_crowd(listing, save->crowd);

    v1_list agents = save->agents;
    for (v1_agent agent; v1_next_agent(&agents, &agent);) list_agent(listing, &agent);

    v1_list messages = save->messages;
    for (v1_message message; v1_next_message(&messages, &message);) list_message(listing, &message);
    append(listing, "\n");
}

void listing_free(listing *listing) {
    array_free(NULL, &listing->text);
    array_free(NULL, &listing->members);
}
