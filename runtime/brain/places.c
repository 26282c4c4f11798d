// Checks the places in a search's options, and follows those that are agents.
#include "brain/places.h"

#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/internal.h"

body_axis places_look_at(const brain *brain, place *place) {
    const agent *agent = place->agent.serial != 0 ? agents_find(brain, place->agent) : NULL;
    if (agent && agent->has_body) place->last = senses_body_axis(&brain->sim.senses, agent->slot);
    return place->last;
}

/// `name` is the option's.
static skulk_status read_place(brain *brain, const skulk_place *given, const char *name, double height,
                               place *out) {
    skulk_vec point = given->point;
    if (given->agent.serial != 0) {
        agent *agent;
        skulk_status status = agents_get(brain, given->agent, &agent);
        if (!agent) return status;

        skulk_value position = bodies_pose(brain, agent, NAME_POSITION);
        if (position.kind != SKULK_POINT)
            return error_set(brain->error, SKULK_INVALID, "\"%s\" names an agent that has no body", name);
        point = position.as.point;
    }

    if (!vec3_is_finite(point))
        return error_set(brain->error, SKULK_INVALID, "\"%s\" has a point with NaN or infinity", name);
    *out = (place){given->agent, {swap_axes(brain->up, point), height, 0}};
    places_look_at(brain, out);
    return SKULK_OK;
}

static skulk_status read_watchers(brain *brain, const skulk_place *given, size_t count, const char *name,
                                  double height, place *out) {
    if (count > MOST_WATCHERS)
        return error_set(brain->error, SKULK_LIMIT, "\"%s\" lists %zu; the limit is %d", name, count,
                         MOST_WATCHERS);
    if (count > 0 && !given) return error_set(brain->error, SKULK_INVALID, "\"%s\" is NULL", name);

    for (size_t i = 0; i < count; i++) TRY(read_place(brain, &given[i], name, height, &out[i]));
    return SKULK_OK;
}

static skulk_status check_distances(brain *brain, const skulk_point_options *options) {
    if (!(isfinite(options->beyond) && options->beyond >= 0))
        return error_set(brain->error, SKULK_INVALID, "\"beyond\" is %s; expected a distance from 0 up",
                         DECIMAL(options->beyond));
    if (isnan(options->within)) return error_set(brain->error, SKULK_INVALID, "\"within\" is NaN");
    if (options->within >= 0 && options->within < options->beyond)
        return error_set(brain->error, SKULK_INVALID, "\"within\" is %s, which is less than \"beyond\", %s",
                         DECIMAL(options->within), DECIMAL(options->beyond));
    return SKULK_OK;
}

skulk_status places_read_terms(brain *brain, const skulk_point_options *options, double height,
                               point_terms *terms, place watchers[2 * MOST_WATCHERS]) {
    TRY(check_distances(brain, options));
    *terms = (point_terms){
        .has_origin = options->around != NULL, .beyond = options->beyond, .within = options->within};
    if (options->around) TRY(read_place(brain, options->around, "around", height, &terms->around));

    TRY(read_watchers(brain, options->hidden_from, options->hidden_from_count, "hidden_from", height,
                      watchers));
    terms->hidden_count = (uint32_t)options->hidden_from_count;
    TRY(read_watchers(brain, options->seen_from, options->seen_from_count, "seen_from", height,
                      watchers + terms->hidden_count));
    terms->seen_count = (uint32_t)options->seen_from_count;
    return SKULK_OK;
}

static bool is_clear(const void *senses, body_axis from, body_axis to) {
    return senses_is_clear_between(senses, from, to);
}

void places_aim_query(const brain *brain, const point_terms *terms, place *watchers, point_query *query) {
    query->sight = (sight_test){is_clear, &brain->sim.senses};
    query->hidden_from.count = terms->hidden_count;
    query->seen_from.count = terms->seen_count;
    for (uint32_t i = 0; i < terms->hidden_count; i++)
        query->hidden_from.items[i] = places_look_at(brain, &watchers[i]);
    for (uint32_t i = 0; i < terms->seen_count; i++)
        query->seen_from.items[i] = places_look_at(brain, &watchers[terms->hidden_count + i]);
}
