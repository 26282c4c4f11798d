#include "fuzz/reading.h"

#include "base/bytes.h"
#include "session/game_replay.h"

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

/// Anybody can give a forgery the right checksum.
static void seal(skulk_bytes file) {
    uint8_t *bytes = file.data;
    size_t checked = file.size - sizeof(uint64_t);
    uint64_t checksum = hash_bytes(bytes, checked);
    for (size_t i = 0; i < sizeof checksum; i++) bytes[checked + i] = (uint8_t)(checksum >> 8 * i);
}

/// It plays, asks why, goes back to a snapshot and plays again, as the sandbox may.
static void play_game(skulk_bytes file) {
    seal(file);
    session play = {.listener = {ignore}, .takes_snapshots = true};
    skulk_status status = session_open_recording(&play, "a.skrec", file, NULL);
    for (int round = 0; round < 2 && status == SKULK_OK; round++) {
        while (status == SKULK_OK && play.step < MOST_STEPS) status = session_step(&play, NULL);

        const skulk_verdict *verdicts;
        size_t count;
        skulk_agent_explain(play.world, session_agent(&play, 1), &verdicts, &count);
        if (round == 0 && play.step > 0) status = session_approach(&play, 0, NULL);
    }
    session_close(&play);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memory_copy_span(NULL, (const char *)data, size);
    skulk_bytes file = {.data = text, .size = size};
    if (game_replay_is_in(file)) {
        play_game(file);
        return 0;
    }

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
