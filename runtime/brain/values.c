// Copies and frees values, and counts the scheduler's uses of the engine's objects.
#include "brain/values.h"

#include "base/value.h"
#include "brain/agents.h"
#include "brain/internal.h"

// Fails if the value names an agent of another world, at any depth.
static skulk_status check_agent_ids(brain *brain, const skulk_value *value, const char *what) {
    if (value->kind == SKULK_AGENT && agents_check_id(brain, value->as.agent) == ID_FOREIGN)
        return error_set(brain->error, SKULK_INVALID, "%s holds an agent that is not from this world", what);
    if (value->kind != SKULK_TABLE) return SKULK_OK;

    for (size_t i = 0; i < value->as.table.count; i++) {
        TRY(check_agent_ids(brain, &value->as.table.entries[i].key, what));
        TRY(check_agent_ids(brain, &value->as.table.entries[i].value, what));
    }
    return SKULK_OK;
}

static skulk_status refuse_object(brain *brain, const char *what) {
    return error_set(brain->error, SKULK_INVALID, "%s is a script's object, but the world has no scripts",
                     what);
}

skulk_status values_keep(brain *brain, const skulk_value *value, const char *what, skulk_value *out) {
    if (value->kind == SKULK_OBJECT) {
        if (!brain->engine.retain) return refuse_object(brain, what);
        brain->engine.retain(brain->engine.user, value->as.object);
    }

    // The copy comes first, since it checks that the value is safe to walk.
    TRY(value_copy(brain_pool(brain), value, what, out, brain->error));
    skulk_status status = check_agent_ids(brain, out, what);
    if (status != SKULK_OK) values_release(brain, out);
    return status;
}

skulk_status values_view_plain(brain *brain, const skulk_value *value, const char *what, skulk_value *out) {
    if (value->kind != SKULK_OBJECT) {
        *out = *value;
        return SKULK_OK;
    }

    const skulk_engine *engine = &brain->engine;
    if (!engine->copy_out) return refuse_object(brain, what);

    uint64_t entry_count = 0;
    skulk_status status = engine->copy_out(engine->user, value->as.object, out, &entry_count, brain->error);
    if (status != SKULK_OK) return error_set(brain->error, status, "%s: %s", what, brain->error->message);
    return SKULK_OK;
}

skulk_status values_keep_plain(brain *brain, const skulk_value *value, const char *what, skulk_value *out) {
    skulk_value plain;
    TRY(values_view_plain(brain, value, what, &plain));
    return values_keep(brain, &plain, what, out);
}

void values_release(brain *brain, skulk_value *kept) {
    if (kept->kind == SKULK_OBJECT && brain->engine.release)
        brain->engine.release(brain->engine.user, kept->as.object);
    value_free(brain_pool(brain), kept);
}

bool values_are_surely_same(const skulk_value *value, const skulk_value *other) {
    if (value->kind != other->kind) return false;

    switch (value->kind) {
    case SKULK_BOOLEAN: return value->as.boolean == other->as.boolean;
    case SKULK_INTEGER: return value->as.integer == other->as.integer;
    case SKULK_NUMBER:
        return value->as.number == other->as.number &&
               !signbit(value->as.number) == !signbit(other->as.number);
    case SKULK_STRING:
        return value->as.string.length == other->as.string.length &&
               memcmp(value->as.string.text, other->as.string.text, value->as.string.length) == 0;
    default: return false;
    }
}
