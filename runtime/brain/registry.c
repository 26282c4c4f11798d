// Finds behaviours by name, and has the engine load those that are missing.
#include "brain/registry.h"

#include "brain/internal.h"

static uint32_t find_in(const behaviour_array *behaviours, uint32_t name) {
    for (uint32_t i = 0; i < behaviours->count; i++)
        if (behaviours->items[i]->name == name) return i;
    return NONE;
}

uint32_t registry_find(const brain *brain, uint32_t name) { return find_in(&brain->behaviours, name); }

// The engine answers by defining the behaviour.
static skulk_status ask_engine_to_load(brain *brain, const char *name) {
    brain->busy_depth++;
    skulk_status status = brain->engine.load(brain->engine.user, name, brain->error);
    brain->busy_depth--;
    return status;
}

static skulk_status fail_as_missing(brain *brain, const char *name) {
    guess guess = {.name = name};
    for (uint32_t i = 0; i < brain->behaviours.count; i++)
        guess_offer(&guess, name_text(brain, brain->behaviours.items[i]->name));

    phrase hint = {0};
    phrase_add_guess(&hint, &guess);
    if (!brain->engine.load && brain->behaviours.count == 0)
        phrase_add(&hint, ", since the world has no scripts open");
    return error_set(brain->error, SKULK_NOT_FOUND, "there is no behaviour \"%s\"%s", name, hint.text);
}

static skulk_status require_in(brain *brain, const behaviour_array *behaviours, const char *name,
                               uint32_t *index) {
    *index = find_in(behaviours, names_find(&brain->names, name));
    if (*index == NONE && brain->engine.load) {
        TRY(ask_engine_to_load(brain, name));
        *index = find_in(behaviours, names_find(&brain->names, name));
    }
    return *index == NONE ? fail_as_missing(brain, name) : SKULK_OK;
}

skulk_status registry_require(brain *brain, const char *name, uint32_t *index) {
    return require_in(brain, &brain->behaviours, name, index);
}

void registry_free(brain *brain) {
    ASSERT(brain->staged.count == 0);
    for (uint32_t i = 0; i < brain->behaviours.count; i++)
        behaviour_destroy(brain, brain->behaviours.items[i]);
    array_free(brain->memory, &brain->behaviours);
}

// Staging.

skulk_status registry_begin_staging(brain *brain) {
    ASSERT(brain->staged.count == 0);

    for (uint32_t i = 0; i < brain->behaviours.count; i++) {
        behaviour *behaviour = brain->behaviours.items[i];
        bool is_made_afresh = brain->engine.before_load && behaviour->anchor.kind == SKULK_OBJECT;
        if (is_made_afresh) continue;
        if (!array_push(brain->memory, &brain->staged, behaviour)) return error_no_memory(brain->error);
    }
    return SKULK_OK;
}

skulk_status registry_require_staged(brain *brain, const char *name) {
    uint32_t index;
    brain->is_staging = true;
    skulk_status status = require_in(brain, &brain->staged, name, &index);
    brain->is_staging = false;
    return status;
}

skulk_status registry_stage(brain *brain, const skulk_behaviour *sources, size_t count) {
    behaviour_array *staged = &brain->staged;
    if (!array_reserve(brain->memory, staged, staged->count + count)) return error_no_memory(brain->error);

    for (size_t i = 0; i < count; i++) {
        behaviour *behaviour;
        TRY(behaviour_create(brain, &sources[i], &behaviour));
        if (find_in(staged, behaviour->name) == NONE)
            staged->items[staged->count++] = behaviour;
        else
            behaviour_destroy(brain, behaviour);
    }
    return SKULK_OK;
}

void registry_swap_staged(brain *brain) {
    behaviour_array in_use = brain->behaviours;
    brain->behaviours = brain->staged;
    brain->staged = in_use;
}

void registry_end_staging(brain *brain) {
    for (uint32_t i = 0; i < brain->staged.count; i++) {
        behaviour *behaviour = brain->staged.items[i];
        uint32_t index = registry_find(brain, behaviour->name);
        bool is_in_use = index != NONE && brain->behaviours.items[index] == behaviour;
        if (!is_in_use) behaviour_destroy(brain, behaviour);
    }
    array_free(brain->memory, &brain->staged);
}
