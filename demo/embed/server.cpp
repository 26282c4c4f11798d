// A server that plays many matches on a few threads. Worlds share nothing but the level, which they only
// read, so there are no locks. Matches with equal seeds end with equal hashes. Run it in this folder.
#include <skulk/skulk.h>

#include <array>
#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <string>
#include <thread>

namespace {

constexpr size_t THREADS = 4, MATCHES = 12, SEEDS = 3, BRUTES = 8, STEPS = 240;

struct Result {
    int hits = 0;
    uint64_t hash = 0;
    std::string error;
};

bool spawn_anywhere(skulk_world *world, const char *behaviour, const char *tag) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.behaviour = behaviour;
    spawn.tag = tag;
    return skulk_world_random_point(world, 0.5, &spawn.at) == SKULK_OK &&
           skulk_agent_spawn(world, &spawn, nullptr) == SKULK_OK;
}

bool play(skulk_world *world, Result &result) {
    if (skulk_scripts_open(world, ".", nullptr, nullptr) || !spawn_anywhere(world, nullptr, "Player"))
        return false;
    for (size_t i = 0; i < BRUTES; i++)
        if (!spawn_anywhere(world, "brute", nullptr)) return false;
    for (size_t step = 0; step < STEPS; step++) {
        if (skulk_world_step(world, 1.0 / 30)) return false;
        while (const skulk_event *event = skulk_world_next_event(world)) {
            // A server draws nothing, so an animation is over at once.
            if (event->kind == SKULK_EVENT_ACTION) skulk_world_finish(world, event->action, skulk_nil());
            if (event->kind == SKULK_EVENT_MESSAGE) result.hits++;
            if (event->kind == SKULK_EVENT_ERROR) result.error = event->message;
        }
    }
    return skulk_world_hash(world, &result.hash) == SKULK_OK;
}

Result run_match(const skulk_level *level, uint64_t seed) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.edition = 2;
    options.seed = seed;
    skulk_world *world = nullptr;
    skulk_error error;
    Result result;
    if (skulk_world_create(level, &options, &world, &error) != SKULK_OK)
        result.error = error.message;
    else if (skulk_world_prepare_paths(world, 0) != SKULK_OK || !play(world, result))
        result.error = skulk_world_error(world);
    skulk_world_destroy(world);
    return result;
}

} // namespace

int main() {
    skulk_level *level = nullptr;
    skulk_error error;
    if (skulk_level_read("yard.map", nullptr, &level, &error) != SKULK_OK) {
        std::fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    std::array<Result, MATCHES> results;
    std::array<std::thread, THREADS> threads;
    std::atomic<size_t> next{0};
    for (std::thread &thread : threads)
        thread = std::thread([&] {
            for (size_t match = next++; match < MATCHES; match = next++)
                results[match] = run_match(level, match % SEEDS);
        });
    for (std::thread &thread : threads) thread.join();
    skulk_level_destroy(level);

    bool failed = false;
    for (size_t match = 0; match < MATCHES; match++) {
        const Result &result = results[match];
        std::printf("seed %zu: %d hits, hash %016" PRIx64 " %s\n", match % SEEDS, result.hits, result.hash,
                    result.error.c_str());
        failed |= !result.error.empty();
    }
    return failed;
}
