// The public calls that find, keep and pick points.
#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/point_requests.h"
#include "brain/waits.h"
#include "world/world.h"

#include <skulk/points.h>

void skulk_point_options_init(skulk_point_options *options) {
    if (options) *options = (skulk_point_options){.size = sizeof *options, .within = -1};
}

static skulk_status read_options(skulk_world *world, const skulk_point_options *given,
                                 skulk_point_options *out) {
    skulk_point_options_init(out);
    return options_read(out, sizeof *out, given, "skulk_point_options_init", &world->error);
}

skulk_status skulk_call_find_point(skulk_call *view, skulk_agent agent, const skulk_point_options *options) {
    call *call;
    TRY(world_enter_call(view, &call));

    skulk_point_options chosen;
    TRY(read_options(view->world, options, &chosen));
    return waits_for_point(view->world->brain, call, agent, &chosen);
}

skulk_status skulk_call_points(skulk_call *view, const skulk_vec **points, size_t *count) {
    call *call;
    TRY(world_enter_call(view, &call));
    NEED(view->world, points);
    NEED(view->world, count);

    const point_request *request;
    TRY(waits_get_points(view->world->brain, call, &request));
    *points = request->answer.items;
    *count = request->answer.count;
    return SKULK_OK;
}

skulk_status skulk_agent_keep_point(skulk_world *world, skulk_agent id, skulk_vec point, double apart,
                                    bool *kept) {
    RECORD(world, COMMAND_KEEP_POINT, .agent = id, .point = point, .number = apart, .out = kept);
    TRY(world_enter(world));
    NEED(world, kept);
    *kept = false;

    agent *agent;
    kept_point chosen = {.is_reached = false};
    TRY(agents_get(world->brain, id, &agent));
    TRY(agents_check_not_final(world->brain, agent));
    TRY(bodies_require(world->brain, agent));
    TRY(world_read_point(world, "point", point, &chosen.at));
    TRY(world_check_not_negative(world, "apart", apart));
    if (kept_points_is_taken(world->brain, agent, chosen.at, apart)) return SKULK_OK;

    TRY(kept_points_keep(world->brain, agent, chosen));
    *kept = true;
    return SKULK_OK;
}

skulk_status skulk_world_random_point_with(skulk_world *world, const skulk_point_options *options,
                                           skulk_vec *point, bool *found) {
    RECORD(world, COMMAND_RANDOM_POINT_WITH, .options = options, .out = point, .second_out = found);
    TRY(world_enter(world));
    NEED(world, point);
    NEED(world, found);
    *found = false;

    vec3 picked;
    skulk_point_options chosen;
    TRY(read_options(world, options, &chosen));
    TRY(world_check_not_negative(world, "radius", chosen.radius));
    TRY(point_requests_pick(world->brain, &chosen, &picked, found));
    if (*found) *point = swap_axes(world->up, picked);
    return SKULK_OK;
}
