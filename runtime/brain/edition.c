// Says whose edition counts, and has the read-only names that edition 2 adds to agents.
#include "brain/edition.h"

#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/status.h"

#include <inttypes.h>
#include <string.h>

skulk_status edition_check(uint32_t edition, skulk_error *error) {
    if (edition <= LATEST_EDITION) return SKULK_OK;
    return error_set(error, SKULK_INVALID, "\"edition\" is %" PRIu32 "; expected 1 or 2", edition);
}

uint32_t edition_of_world(const brain *brain) { return brain->edition; }

uint32_t edition_of_agent(const brain *brain, const agent *agent) {
    const behaviour *behaviour = agent ? agent_behaviour(brain, agent) : NULL;
    return behaviour && behaviour->edition != 0 ? behaviour->edition : brain->edition;
}

uint32_t edition_of_running_code(const brain *brain) {
    return edition_of_agent(brain, brain->running ? brain->running->agent : NULL);
}

uint32_t edition_for_host(const brain *brain, const agent *agent) {
    uint32_t own = edition_of_agent(brain, agent);
    return own > brain->edition ? own : brain->edition;
}

// The read-only names of edition 2. They are not reserved: a field of the same name hides one.
static const struct {
    const char *name;
    skulk_value (*get)(const brain *brain, const agent *agent);
} NEW_NAMES[] = {
    {"destination", status_destination},
    {"remaining", status_remaining},
    {"link", status_link},
    {"fault", status_fault},
    {"current_pace", status_pace},
    {"is_flying", status_flying},
    {NULL, NULL},
};

bool edition_is_new_name(const char *name) {
    for (size_t i = 0; NEW_NAMES[i].name; i++)
        if (strcmp(name, NEW_NAMES[i].name) == 0) return true;
    return false;
}

skulk_value edition_read(const brain *brain, uint32_t edition, const agent *agent, const char *name) {
    skulk_value value = fields_get_by_text(brain, agent, name);
    if (value.kind != SKULK_NIL || edition < EDITION_2) return value;

    for (size_t i = 0; NEW_NAMES[i].name; i++)
        if (strcmp(name, NEW_NAMES[i].name) == 0) return NEW_NAMES[i].get(brain, agent);
    return value;
}
