#include "brain/values.h"

#include "base/value.h"
#include "brain/agents.h"

static skulk_status check_agents(brain *mind, const skulk_value *value, const char *what) {
    if (value->kind == SKULK_AGENT && agents_judge(mind, value->as.agent) == ID_FOREIGN)
        return error_set(mind->error, SKULK_INVALID, "%s holds an agent that is not from this world", what);
    for (size_t i = 0; value->kind == SKULK_TABLE && i < value->as.table.count; i++) {
        TRY(check_agents(mind, &value->as.table.entries[i].key, what));
        TRY(check_agents(mind, &value->as.table.entries[i].value, what));
    }
    return SKULK_OK;
}

static skulk_status refuse_object(brain *mind, const char *what) {
    return error_set(mind->error, SKULK_INVALID, "%s is a script's object, but the world has no scripts",
                     what);
}

skulk_status values_keep(brain *mind, const skulk_value *value, const char *what, skulk_value *out) {
    if (value->kind == SKULK_OBJECT) {
        if (!mind->engine.retain) return refuse_object(mind, what);
        mind->engine.retain(mind->engine.user, value->as.object);
    }
    TRY(value_copy(&mind->small.allocator, value, what, out, mind->error));
    skulk_status status = check_agents(mind, out, what);
    if (status != SKULK_OK) values_drop(mind, out);
    return status;
}

skulk_status values_view(brain *mind, const skulk_value *value, const char *what, skulk_value *out) {
    if (value->kind != SKULK_OBJECT) {
        *out = *value;
        return SKULK_OK;
    }
    if (!mind->engine.copy_out) return refuse_object(mind, what);
    uint64_t entries = 0;
    skulk_status status =
        mind->engine.copy_out(mind->engine.user, value->as.object, out, &entries, mind->error);
    return status == SKULK_OK ? SKULK_OK
                              : error_set(mind->error, status, "%s: %s", what, mind->error->message);
}

skulk_status values_keep_plain(brain *mind, const skulk_value *value, const char *what, skulk_value *out) {
    skulk_value plain;
    TRY(values_view(mind, value, what, &plain));
    return values_keep(mind, &plain, what, out);
}

void values_drop(brain *mind, skulk_value *kept) {
    if (kept->kind == SKULK_OBJECT && mind->engine.release)
        mind->engine.release(mind->engine.user, kept->as.object);
    value_free(&mind->small.allocator, kept);
}
