// The public calls by which a script engine takes part in recordings and replays.
#include "base/random.h"
#include "brain/recording.h"
#include "world/replay.h"
#include "world/world.h"

skulk_status skulk_engine_set_recordable(skulk_world *world, const skulk_recordable *recordable) {
    TRY(world_enter_idle(world, "change the engine of"));
    NEED(world, recordable);

    skulk_recordable chosen = {.size = sizeof chosen};
    TRY(options_read(&chosen, sizeof chosen, recordable, "setting its size", &world->error));
    if (!chosen.describe || !chosen.end_restore || !chosen.redo)
        return error_set(&world->error, SKULK_INVALID, "a skulk_recordable needs all of its functions");
    if (!recording_has_engine(world->brain) || world->recordable.describe)
        return error_set(&world->error, SKULK_INVALID,
                         "the world has no engine, or that is recordable already");

    world->recordable = chosen;
    if (world->recorder) recorder_note_engine(world);
    return SKULK_OK;
}

bool skulk_engine_begin_input(skulk_world *world, skulk_value input) {
    return world && world->recorder && recorder_begin_input(world, input);
}

void skulk_engine_end_input(skulk_world *world, bool is_out_of_memory) {
    if (world && world->recorder) recorder_end_input(world, is_out_of_memory);
}

// It takes in what is quick to read, and the same in any world. Recordings hold its results.
static uint32_t digest_of_question(const char *name, const skulk_value *arguments, size_t count) {
    uint64_t digest = name ? hash_bytes(name, strlen(name)) : 0;
    for (size_t i = 0; arguments && i < count; i++) {
        const skulk_value *argument = &arguments[i];
        uint64_t bits = argument->kind == SKULK_AGENT ? argument->as.agent.serial : 0;
        double number = skulk_value_number(*argument, 0);
        if (number != 0 && !isnan(number)) memcpy(&bits, &number, sizeof bits);
        digest = random_mix(digest ^ bits) + argument->kind;
    }
    return (uint32_t)digest;
}

skulk_answer skulk_engine_ask(skulk_world *world, const char *name, const skulk_value *arguments,
                              size_t count, void (*ask)(void *user, skulk_answer *answer), void *user) {
    if (!world || !ask) return (skulk_answer){.error = "\"world\" or \"ask\" is NULL"};
    if (world->replay) return replay_ask(world->replay, digest_of_question(name, arguments, count));
    if (world->recorder) return recorder_ask(world, digest_of_question(name, arguments, count), ask, user);

    skulk_answer answer = {0};
    ask(user, &answer);
    return answer;
}

void skulk_engine_set_looking(skulk_world *world, bool is_looking) {
    if (world) world->is_looking = is_looking;
}
