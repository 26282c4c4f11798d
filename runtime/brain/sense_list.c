// Checks and compiles the senses of a behaviour.
#include "brain/sense_list.h"

#include "brain/internal.h"
#include "brain/name_lists.h"

#include <string.h>

enum { AGENTS_OWN_FOV = -1 };

const char *sense_number_name(sense_number number) {
    static const char NAMES[SENSE_NUMBERS][6] = {
        [SENSE_SIGHT] = "sight", [SENSE_FOV] = "fov", [SENSE_FILL] = "fill", [SENSE_FADE] = "fade"};
    return NAMES[number];
}

void skulk_sense_init(skulk_sense *sense) {
    if (!sense) return;
    *sense = (skulk_sense){
        .size = sizeof *sense, .fov.number = AGENTS_OWN_FOV, .fill.number = 1, .fade.number = 5};
}

const sense *sense_list_find(const sense_list *list, uint32_t name) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].name == name) return &list->items[i];
    return NULL;
}

void sense_list_explain_missing(const brain *brain, const sense_list *list, const char *name, phrase *words) {
    guess guess = {.name = name};
    for (uint32_t i = 0; i < list->count; i++) guess_offer(&guess, name_text(brain, list->items[i].name));

    phrase_add(words, "there is no sense \"%.*s\"", NAME_MOST_BYTES, name);
    phrase_add_guess(words, &guess);
    if (list->count == 0) phrase_add(words, "; give the behaviour one in \"senses\"");
    for (uint32_t i = 0; i < list->count; i++)
        phrase_add(words, "%s%s", i == 0 ? "; the senses are " : ", ", name_text(brain, list->items[i].name));
}

// Compiling.

static skulk_status compile_amount(brain *brain, const skulk_amount *source, sense_number number,
                                   sense *sense) {
    sense_amount *amount = &sense->amounts[number];
    if (source->field)
        return names_hold(&brain->names, source->field, "the field in a sense", &amount->field, brain->error);

    amount->number = source->number;
    if (source->number >= 0) return SKULK_OK;
    return error_set(brain->error, SKULK_INVALID,
                     "\"%s\" of the sense \"%s\" is %s; expected a number from 0 up",
                     sense_number_name(number), name_text(brain, sense->name), DECIMAL(source->number));
}

static skulk_status compile_sense(brain *brain, const skulk_sense *source, sense *sense) {
    name_table *names = &brain->names;
    skulk_error *error = brain->error;
    TRY(names_pin(names, source->name, "a sense's name", &sense->name, error));
    sense->where = memory_copy_text(brain_pool(brain), source->where ? source->where : "");
    if (!sense->where) return error_no_memory(error);

    if (source->tag_count == 0)
        return error_set(error, SKULK_INVALID, "the sense \"%s\" has no \"tags\" to look for", source->name);
    TRY(name_list_hold(names, source->tags, source->tag_count, "\"tags\"", &sense->tags, error));
    TRY(name_list_hold(names, source->hears, source->hears_count, "\"hears\"", &sense->hears, error));

    skulk_amount fov = source->fov;
    if (!fov.field && fov.number == AGENTS_OWN_FOV) fov.field = "fov";

    TRY(compile_amount(brain, &source->sight, SENSE_SIGHT, sense));
    TRY(compile_amount(brain, &fov, SENSE_FOV, sense));
    TRY(compile_amount(brain, &source->fill, SENSE_FILL, sense));
    TRY(compile_amount(brain, &source->fade, SENSE_FADE, sense));
    return source->scale ? names_hold(names, source->scale, "\"scale\"", &sense->scale, error) : SKULK_OK;
}

// The host's senses may be from an older header, and so lie closer together than today's.
static skulk_status read_source(const skulk_sense *sources, size_t index, skulk_sense *out,
                                skulk_error *error) {
    const char *item = (const char *)sources + index * sources->size;
    skulk_sense_init(out);
    return options_read(out, sizeof *out, item, "skulk_sense_init", error);
}

static void add_watches(const brain *brain, const sense *sense, sense_list *list) {
    for (uint32_t i = 0; i < sense->tags.count; i++)
        list->watched_tags |= name_bit(brain, sense->tags.items[i]);

    for (int number = 0; number < SENSE_NUMBERS; number++) {
        uint32_t field = sense->amounts[number].field;
        if (field != NONE) list->watched_fields |= name_bit(brain, field);
    }
}

skulk_status sense_list_compile(brain *brain, const skulk_sense *sources, size_t count, sense_list *list,
                                const char **where) {
    if (count == 0) return SKULK_OK;
    if (!sources) return error_set(brain->error, SKULK_INVALID, "the list of senses is NULL");
    if (count > MOST_SENSES)
        return error_set(brain->error, SKULK_LIMIT, "a behaviour has at most %d senses", MOST_SENSES);

    list->items = memory_take(brain_pool(brain), count, sizeof *list->items);
    if (!list->items) return error_no_memory(brain->error);

    for (size_t i = 0; i < count; i++) {
        skulk_sense source;
        TRY(read_source(sources, i, &source, brain->error));
        if (source.where) *where = source.where;
        if (source.name && sense_list_find(list, names_find(&brain->names, source.name)))
            return error_set(brain->error, SKULK_BAD_DATA, "two senses are named \"%s\"", source.name);

        // It counts before it is compiled, so that it is freed after a failure.
        sense *sense = &list->items[list->count++];
        *sense = (struct sense){.name = NONE, .scale = NONE};
        for (int number = 0; number < SENSE_NUMBERS; number++) sense->amounts[number].field = NONE;

        TRY(compile_sense(brain, &source, sense));
        add_watches(brain, sense, list);
    }
    return SKULK_OK;
}

void sense_list_free(brain *brain, sense_list *list) {
    name_table *names = &brain->names;
    for (uint32_t i = 0; i < list->count; i++) {
        sense *sense = &list->items[i];
        name_list_release(names, &sense->tags);
        name_list_release(names, &sense->hears);
        names_release(names, sense->scale);
        for (int number = 0; number < SENSE_NUMBERS; number++)
            names_release(names, sense->amounts[number].field);
        memory_free(brain_pool(brain), sense->where);
    }

    memory_free(brain_pool(brain), list->items);
    *list = (sense_list){0};
}
