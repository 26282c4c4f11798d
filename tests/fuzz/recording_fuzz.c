#include "fuzz/reading.h"

#include "session/session.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 40 };

static void ignore(void *user, const skulk_event *event) {}

/// What was read must come back the same from its written form.
static void write_and_read_again(const recording *recorded) {
    text_buffer first = {0}, second = {0};
    recording again = {0};
    recording_write(recorded, &first);
    char *copy = memory_copy_span(NULL, first.data, first.length);
    if (recording_parse(&again, "b.skrec", copy, first.length, NULL) != SKULK_OK) abort();
    recording_write(&again, &second);
    if (strcmp(first.data, second.data) != 0) abort();
    recording_free(&again);
    memory_free(NULL, copy);
    text_free(&first);
    text_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memory_copy_span(NULL, (const char *)data, size);
    session play = {.listener = {ignore}, .is_replay = true};
    if (recording_parse(&play.recording, "a.skrec", text, size, NULL) == SKULK_OK) {
        write_and_read_again(&play.recording);
        skulk_status status = session_restart(&play, NULL);
        while (status == SKULK_OK && play.step < MOST_STEPS) status = session_step(&play, NULL);
    }
    session_close(&play);
    memory_free(NULL, text);
    return 0;
}
