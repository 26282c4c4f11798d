// Makes builds, finds them again by a hash of their traits, and counts their users.
#include "crowd/build.h"

#include "base/error.h"
#include "crowd/flat.h"
#include "nav/airspace.h"

#include <string.h>

/// Where each of the traits that is a number lies.
static const size_t NUMBERS[] = {offsetof(body_traits, radius),     offsetof(body_traits, height),
                                 offsetof(body_traits, speed),      offsetof(body_traits, acceleration),
                                 offsetof(body_traits, turn_rate),  offsetof(body_traits, stop_distance),
                                 offsetof(body_traits, priority),   offsetof(body_traits, separation),
                                 offsetof(body_traits, cohesion),   offsetof(body_traits, alignment),
                                 offsetof(body_traits, swarm_range)};

/// A body without a radius takes its size from how far it walks in this many seconds.
static const double SIZE_SECONDS = 0.1;
static const double USUAL_SWARM_SIZES = 8;

static double number_of(const body_traits *traits, size_t index) {
    double number;
    memcpy(&number, (const char *)traits + NUMBERS[index], sizeof number);
    return number;
}

static uint32_t flags_of(const body_traits *traits) {
    return (uint32_t)(traits->driven | traits->passes << 1 | traits->frozen << 2 | traits->flying << 3);
}

static uint32_t shelf_place(const build_shelf *shelf, const body_traits *traits, uint32_t price_count) {
    uint64_t hash = (uint64_t)traits->swarm << 32 | price_count << 4 | flags_of(traits);
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        uint64_t bits;
        memcpy(&bits, (const char *)traits + NUMBERS[i], sizeof bits);
        hash = random_mix(hash + bits);
    }
    return (uint32_t)(hash % COUNT_OF(shelf->recent));
}

bool build_is_alike(const body_build *build, const body_traits *traits, const nav_price *prices,
                    uint32_t price_count) {
    if (build->traits.swarm != traits->swarm || flags_of(&build->traits) != flags_of(traits) ||
        build->price_count != price_count)
        return false;
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
        if (number_of(&build->traits, i) != number_of(traits, i)) return false;
    for (uint32_t i = 0; i < price_count; i++)
        if (build->prices[i].name != prices[i].name || build->prices[i].cost != prices[i].cost) return false;
    return true;
}

static void derive_figures(body_build *build) {
    const body_traits *traits = &build->traits;
    build->radius = lesser(traits->radius, VAST);
    build->speed = lesser(traits->speed, VAST / 4);
    build->acceleration = clamp(traits->acceleration, 1 / VAST, VAST);
    build->priority = narrow(traits->priority);

    build->size = greater(build->radius > 0 ? build->radius : build->speed * SIZE_SECONDS, 1 / VAST);
    build->headroom = traits->height > 0 ? traits->height / 2 : build->size;
    if (build->radius > 0) build->headroom = lesser(build->headroom, 2 * build->radius);

    if (traits->separation > 0 || traits->cohesion > 0 || traits->alignment > 0)
        build->swarm_range =
            lesser(traits->swarm_range > 0 ? traits->swarm_range : USUAL_SWARM_SIZES * build->size, VAST);
}

static skulk_status make_build(build_shelf *shelf, const body_traits *traits, const nav_price *prices,
                               uint32_t price_count, body_build **out, skulk_error *error) {
    if (!shelf->spare) shelf->spare = memory_take(shelf->memory, 1, sizeof *shelf->spare);
    if (!shelf->spare) return error_no_memory(error);

    body_build made = {.traits = *traits, .price_count = price_count};
    derive_figures(&made);
    made.nav = shelf->nav;
    if (traits->flying) TRY(nav_open_airspace(shelf->nav, &made.nav, error));

    if (price_count > 0) {
        made.prices = memory_take(shelf->memory, price_count, sizeof *prices);
        if (!made.prices) return error_no_memory(error);
        memcpy(made.prices, prices, price_count * sizeof *prices);
    }

    skulk_status status = nav_mesh_acquire(made.nav, 0, &made.mesh, error);
    if (status != SKULK_OK) {
        memory_free(shelf->memory, made.prices);
        return status;
    }

    made.disc = (disc){made.mesh, made.radius, made.prices, price_count};
    *shelf->spare = made;
    *out = shelf->spare;
    shelf->spare = NULL;
    return SKULK_OK;
}

skulk_status build_acquire(build_shelf *shelf, const body_traits *traits, const nav_price *prices,
                           uint32_t price_count, body_build **out, skulk_error *error) {
    if (!radius_counts_add(shelf->memory, &shelf->radii, traits->radius)) return error_no_memory(error);

    uint32_t place = shelf_place(shelf, traits, price_count);
    body_build *build = shelf->recent[place];
    if (!build || !build_is_alike(build, traits, prices, price_count)) {
        skulk_status status = make_build(shelf, traits, prices, price_count, &build, error);
        if (status != SKULK_OK) {
            radius_counts_remove(&shelf->radii, traits->radius);
            return status;
        }
        build->shelf_place = place;
        shelf->recent[place] = build;
    }

    build->users++;
    *out = build;
    return SKULK_OK;
}

void build_release(build_shelf *shelf, body_build *build) {
    if (!build) return;
    radius_counts_remove(&shelf->radii, build->traits.radius);
    if (--build->users > 0) return;

    if (shelf->recent[build->shelf_place] == build) shelf->recent[build->shelf_place] = NULL;
    nav_mesh_release(build->nav, build->mesh);
    memory_free(shelf->memory, build->prices);
    memory_free(shelf->memory, shelf->spare);
    shelf->spare = build;
}

void build_shelf_free(build_shelf *shelf) {
    memory_free(shelf->memory, shelf->spare);
    shelf->spare = NULL;
    radius_counts_free(shelf->memory, &shelf->radii);
}
