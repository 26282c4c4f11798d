#include "session/recording.h"

#include "platform/files.h"

#include <string.h>

static void free_input(input *dropped) {
    memory_free(NULL, dropped->name);
    if (dropped->value.kind == SKULK_STRING) memory_free(NULL, dropped->value.as.string.text);
}

void recording_free(recording *tape) {
    for (size_t i = 0; i < tape->files.count; i++) memory_free(NULL, tape->files.items[i].path);
    for (size_t i = 0; i < tape->versions.count; i++) memory_free(NULL, tape->versions.items[i].data);
    recording_drop(tape, 0, false);
    memory_free(NULL, tape->files.items);
    memory_free(NULL, tape->versions.items);
    memory_free(NULL, tape->inputs.items);
    memory_free(NULL, tape->maker);
    memory_free(NULL, tape->scene);
    *tape = (recording){0};
}

bool recording_add_version(recording *tape, char *data, size_t size) {
    if (array_push(NULL, &tape->versions, (file_version){data, size})) return true;
    memory_free(NULL, data);
    return false;
}

bool recording_add_file(recording *tape, const char *path, size_t version) {
    recorded_file file = {memory_copy_text(NULL, path), version, version, {0}, {0}};
    if (file.path && array_push(NULL, &tape->files, file)) return true;
    memory_free(NULL, file.path);
    return false;
}

bool recording_insert(recording *tape, size_t index, const input *added) {
    input copy = *added;
    const char *name = added->name ? added->name : "";
    bool is_text = copy.value.kind == SKULK_STRING;
    copy.name = memory_copy_text(NULL, name);
    if (is_text)
        copy.value.as.string.text =
            memory_copy_span(NULL, copy.value.as.string.text, copy.value.as.string.length);
    if (!copy.name || (is_text && !copy.value.as.string.text) || !array_push(NULL, &tape->inputs, copy)) {
        free_input(&copy);
        return false;
    }
    input *place = &tape->inputs.items[index];
    memmove(place + 1, place, (tape->inputs.count - 1 - index) * sizeof *place);
    *place = copy;
    return true;
}

void recording_drop(recording *tape, size_t index, bool only_edits) {
    size_t kept = index;
    for (size_t i = index; i < tape->inputs.count; i++) {
        input *item = &tape->inputs.items[i];
        if (only_edits && item->kind != INPUT_FILE && item->kind != INPUT_RELOAD)
            tape->inputs.items[kept++] = *item;
        else
            free_input(item);
    }
    tape->inputs.count = (uint32_t)kept;
}

bool recording_is_named(const char *path) {
    return text_same_any_case(file_extension(path), RECORDING_EXTENSION);
}

skulk_status recording_read(recording *tape, const char *path, skulk_error *error) {
    skulk_bytes bytes;
    TRY(file_read(NULL, NULL, path, MOST_RECORDING_BYTES, &bytes, error));
    skulk_status status = recording_parse(tape, path, bytes.data, bytes.size, error);
    skulk_bytes_free(&bytes);
    return status;
}
