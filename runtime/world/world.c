// The public calls that make and destroy a world, give it a level, and read its settings.
#include "world/world.h"

#include "brain/edition.h"
#include "brain/spawn.h"
#include "brain/states.h"

const char *skulk_version(void) { return SKULK_VERSION; }

// Making and destroying.

void skulk_world_options_init_sized(skulk_world_options *options, size_t size) {
    const skulk_world_options defaults = {.edition = EDITION_1};
    options_init(options, size, &defaults, sizeof defaults);
}

void(skulk_world_options_init)(skulk_world_options *options) {
    skulk_world_options_init_sized(options, offsetof(skulk_world_options, edition));
}

bool world_ask_host_sight(void *user, vec3 from, vec3 to) {
    skulk_world *world = user;
    const skulk_world_options *options = &world->options;

    world->refuses_calls = true;
    bool is_clear = options->sight(options->sight_user, swap_axes(world->up, from), swap_axes(world->up, to));
    world->refuses_calls = false;
    return is_clear;
}

static bool ask_and_record_sight(void *user, vec3 from, vec3 to) {
    skulk_world *world = user;
    bool is_clear = world_ask_host_sight(world, from, to);
    if (world->recorder) recorder_note_sight(world, is_clear);
    return is_clear;
}

static skulk_status create_brain(skulk_world *world, const skulk_level *level) {
    const skulk_world_options *options = &world->options;
    brain_setup setup = {
        .world = world,
        .memory = &options->allocator,
        .error = &world->error,
        .level = level,
        .seed = options->seed,
        .edition = options->edition != 0 ? options->edition : EDITION_1,
        .jobs = options->jobs,
        .host_sight = {.is_clear = options->sight ? ask_and_record_sight : NULL, .user = world}};
    return brain_create(&setup, &world->brain);
}

static void free_world(skulk_world *world) {
    // The world holds its allocator, so the last free needs a copy.
    skulk_allocator memory = world->options.allocator;

    brain_destroy(world->brain);
    array_free(&memory, &world->found_path.corners);
    array_free(&memory, &world->path_points);
    array_free(&memory, &world->path_links);
    array_free(&memory, &world->path_obstacles);
    array_free(&memory, &world->path_breaches);
    array_free(&memory, &world->points);
    array_free(&memory, &world->sketches);
    explanation_free(&memory, &world->explanation);
    memory_free(&memory, world);
}

skulk_status skulk_world_create(const skulk_level *level, const skulk_world_options *options,
                                skulk_world **out, skulk_error *error) {
    if (!level) return error_set(error, SKULK_INVALID, "\"level\" is NULL");
    if (!out) return error_set(error, SKULK_INVALID, "\"out\" is NULL");
    *out = NULL;

    skulk_world_options chosen;
    skulk_world_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_world_options_init", error));
    TRY(edition_check(chosen.edition, error));

    skulk_world *world = memory_zeroed(&chosen.allocator, 1, sizeof *world);
    if (!world) return error_no_memory(error);
    world->options = chosen;
    world->up = skulk_level_up(level);

    skulk_status status = create_brain(world, level);
    if (status != SKULK_OK) {
        if (error) *error = world->error;
        free_world(world);
        return status;
    }

    *out = world;
    return SKULK_OK;
}

skulk_status skulk_world_destroy(skulk_world *world) {
    if (!world) return SKULK_OK;
    TRY(world_enter_unobserved(world, "destroy"));

    world_close_observer(world);
    recorder_close(world);
    free_world(world);
    return SKULK_OK;
}

// Levels.

skulk_status skulk_world_populate(skulk_world *world, const skulk_level *level) {
    RECORD(world, COMMAND_POPULATE, .level = level);
    TRY(world_enter(world));
    NEED(world, level);

    skulk_status status = spawn_from_level(world->brain, level);
    states_settle(world->brain);
    return status;
}

skulk_status skulk_world_set_level(skulk_world *world, const skulk_level *level) {
    RECORD(world, COMMAND_SET_LEVEL, .level = level);
    TRY(world_enter_idle(world, "change the level of"));
    NEED(world, level);
    if (skulk_level_up(level) != world->up)
        return error_set(&world->error, SKULK_INVALID, "the new level has another axis up than the world");

    TRY(brain_change_level(world->brain, level));
    world->level_replacements++;
    return SKULK_OK;
}

// Calls that cannot fail.

const char *skulk_world_error(const skulk_world *world) {
    return world ? world->error.message : "\"world\" is NULL";
}

double skulk_world_time(const skulk_world *world) { return world ? brain_time(world->brain) : 0; }

skulk_up skulk_world_up(const skulk_world *world) { return world ? world->up : SKULK_UP_Z; }

uint64_t skulk_world_seed(const skulk_world *world) { return world ? world->options.seed : 0; }

uint32_t skulk_world_edition(const skulk_world *world) { return world ? edition_of_world(world->brain) : 0; }

uint64_t skulk_world_random(skulk_world *world) {
    if (!world) return 0;
    if (!world->recorder || !recorder_intercepts(world)) return random_bits(brain_random(world->brain));

    uint64_t bits = 0;
    recorder_carry_out(world, &(command){COMMAND_RANDOM, .out = &bits});
    return bits;
}
