// The checks with which public calls begin: that the world may be called now, and that arguments are sound.
#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/calls.h"
#include "world/world.h"

skulk_status world_enter_idle(skulk_world *world, const char *verb) {
    TRY(world_enter(world));
    if (!brain_is_busy(world->brain)) return SKULK_OK;
    return error_set(&world->error, SKULK_BUSY,
                     "cannot %s a world from inside its own callback; do it after the step", verb);
}

skulk_status world_enter_agent(skulk_world *world, skulk_agent id, agent **out) {
    *out = NULL;
    TRY(world_enter(world));
    return agents_get(world->brain, id, out);
}

skulk_status world_enter_body(skulk_world *world, skulk_agent id, agent **out) {
    TRY(world_enter_agent(world, id, out));
    return bodies_require(world->brain, *out);
}

skulk_status world_enter_call(skulk_call *view, call **out) {
    if (!view) return SKULK_INVALID;
    TRY(world_enter(view->world));
    return calls_find(view->world->brain, view, out);
}

skulk_status world_read_point(skulk_world *world, const char *name, skulk_vec point, vec3 *out) {
    if (!vec3_is_finite(point))
        return error_set(&world->error, SKULK_INVALID, "\"%s\" holds NaN or infinity", name);

    *out = swap_axes(world->up, point);
    return SKULK_OK;
}

skulk_status world_check_not_negative(skulk_world *world, const char *name, double number) {
    if (isfinite(number) && number >= 0) return SKULK_OK;
    return error_set(&world->error, SKULK_INVALID, "\"%s\" is %s; expected a number from 0 up", name,
                     DECIMAL(number));
}

void skulk_move_init(skulk_move *move) {
    if (move) *move = (skulk_move){.size = sizeof *move};
}

skulk_status world_read_move(skulk_world *world, const skulk_move *move, skulk_move *out) {
    NEED(world, move);
    skulk_move_init(out);
    return options_read(out, sizeof *out, move, "skulk_move_init", &world->error);
}
