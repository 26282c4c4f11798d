// Keeps the files, versions and inputs of a recording in memory.
#include "session/recording.h"

#include <string.h>

static void free_input(input *input) {
    memory_free(NULL, input->name);
    if (input->value.kind == SKULK_STRING) memory_free(NULL, input->value.as.string.text);
}

void recording_free(recording *recording) {
    for (size_t i = 0; i < recording->files.count; i++) memory_free(NULL, recording->files.items[i].path);
    array_free(NULL, &recording->files);

    while (recording->versions.count > 0) recording_drop_last_version(recording);
    array_free(NULL, &recording->versions);

    recording_drop_inputs(recording, 0);
    array_free(NULL, &recording->inputs);

    memory_free(NULL, recording->skulk_version);
    memory_free(NULL, recording->start.data);
    memory_free(NULL, recording->scene);
    *recording = (struct recording){0};
}

bool recording_add_version(recording *recording, char *data, size_t size) {
    if (array_push(NULL, &recording->versions, (file_version){data, size})) return true;
    memory_free(NULL, data);
    return false;
}

void recording_drop_last_version(recording *recording) {
    ASSERT(recording->versions.count > 0);
    recording->versions.count--;
    memory_free(NULL, recording->versions.items[recording->versions.count].data);
}

bool recording_add_file(recording *recording, const char *path, size_t version) {
    ASSERT(version < recording->versions.count);
    recorded_file file = {.first_version = version, .current_version = version};
    file.path = memory_copy_text(NULL, path);
    if (!file.path) return false;

    if (array_push(NULL, &recording->files, file)) return true;
    memory_free(NULL, file.path);
    return false;
}

const recorded_file *recording_find_file(const recording *recording, const char *path) {
    for (size_t i = 0; i < recording->files.count; i++)
        if (strcmp(recording->files.items[i].path, path) == 0) return &recording->files.items[i];
    return NULL;
}

void recording_apply_edit(recording *recording, const input *edit) {
    ASSERT(edit->kind == INPUT_EDIT_FILE && edit->value.kind == SKULK_INTEGER);
    size_t version = (size_t)edit->value.as.integer;
    ASSERT(edit->subject < recording->files.count && version < recording->versions.count);
    recording->files.items[edit->subject].current_version = version;
}

void recording_seek_files(recording *recording, size_t index) {
    ASSERT(index <= recording->inputs.count);
    for (size_t i = 0; i < recording->files.count; i++) {
        recorded_file *file = &recording->files.items[i];
        file->current_version = file->first_version;
    }

    for (size_t i = 0; i < index; i++) {
        const input *input = &recording->inputs.items[i];
        if (input->kind == INPUT_EDIT_FILE) recording_apply_edit(recording, input);
    }
}

/// False if memory ran out. Free `copy` even then.
static bool copy_input(input *copy, const input *original) {
    *copy = *original;
    copy->name = memory_copy_text(NULL, original->name ? original->name : "");
    if (original->value.kind != SKULK_STRING) return copy->name != NULL;

    copy->value.as.string.text =
        memory_copy_span(NULL, original->value.as.string.text, original->value.as.string.length);
    return copy->name && copy->value.as.string.text;
}

bool recording_insert_input(recording *recording, size_t index, const input *added) {
    size_t count = recording->inputs.count;
    ASSERT(index <= count);
    ASSERT(index == 0 || recording->inputs.items[index - 1].step <= added->step);
    ASSERT(index == count || added->step <= recording->inputs.items[index].step);

    input copy;
    if (!copy_input(&copy, added) || !array_reserve(NULL, &recording->inputs, count + 1)) {
        free_input(&copy);
        return false;
    }

    input *place = &recording->inputs.items[index];
    memmove(place + 1, place, (count - index) * sizeof *place);
    *place = copy;
    recording->inputs.count++;
    return true;
}

void recording_drop_inputs(recording *recording, size_t first) {
    ASSERT(first <= recording->inputs.count);
    for (size_t i = first; i < recording->inputs.count; i++) free_input(&recording->inputs.items[i]);
    recording->inputs.count = (uint32_t)first;
}

void recording_drop_edits(recording *recording, size_t first) {
    ASSERT(first <= recording->inputs.count);
    size_t kept = first;
    for (size_t i = first; i < recording->inputs.count; i++) {
        input *input = &recording->inputs.items[i];
        if (input->kind == INPUT_EDIT_FILE || input->kind == INPUT_RELOAD)
            free_input(input);
        else
            recording->inputs.items[kept++] = *input;
    }
    recording->inputs.count = (uint32_t)kept;
}
