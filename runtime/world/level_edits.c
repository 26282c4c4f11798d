// The public calls that edit the level during play. Each edit of one shape or link becomes a piece that holds
// just that, so that all of them take the same way through the core.
#include "brain/core_fields.h"
#include "brain/edits.h"
#include "brain/obstacles.h"
#include "brain/states.h"
#include "nav/planning.h"
#include "world/world.h"

static const char *const KIND_NAMES[] = {
    [SKULK_EDIT_FLOOR] = "a floor", [SKULK_EDIT_PIT] = "a pit",     [SKULK_EDIT_AREA] = "an area",
    [SKULK_EDIT_LINK] = "a link",   [SKULK_EDIT_PIECE] = "a piece",
};

static nav *nav_of(const skulk_world *world) { return brain_nav(world->brain); }

static skulk_status change_level(skulk_world *world, const level_change *change) {
    TRY(edits_change_level(world->brain, change));
    states_settle(world->brain);
    return SKULK_OK;
}

// Edits of one shape or link.

/// What such an edit is made of, in the host's axes.
typedef struct simple_edit {
    skulk_edit_kind kind;
    skulk_shape shape;
    const char *name; ///< An area's, as is the cost.
    double cost;
    skulk_link link;
} simple_edit;

/// A floor needs a real height at every point.
static skulk_status add_floor_to(skulk_world *world, skulk_level *level, skulk_shape shape) {
    TRY(skulk_level_add_floor(level, shape, &world->error));

    double height = nav_bounds(nav_of(world)).low.z;
    for (uint32_t i = 0; i < level->points.count; i++)
        if (is_ground(swap_axes(world->up, shape.points[i]).z)) level->points.items[i].z = height;
    return SKULK_OK;
}

static skulk_status add_link_to(skulk_world *world, skulk_level *level, const skulk_link *link) {
    TRY(skulk_level_add_link(level, link, &world->error));

    const nav_mesh *ground = nav_ground_mesh(nav_of(world));
    level_link *added = &level->links.items[0];
    nav_spot spot;
    if (nav_snap(ground, added->from, &spot)) added->from = spot.at;
    if (nav_snap(ground, added->to, &spot)) added->to = spot.at;
    return SKULK_OK;
}

static skulk_status fill_level(skulk_world *world, skulk_level *level, const simple_edit *edit) {
    if (edit->kind == SKULK_EDIT_FLOOR) return add_floor_to(world, level, edit->shape);
    if (edit->kind == SKULK_EDIT_LINK) return add_link_to(world, level, &edit->link);
    if (edit->kind == SKULK_EDIT_PIT) return skulk_level_add_pit(level, edit->shape, &world->error);
    return skulk_level_add_area(level, edit->name, edit->shape, edit->cost, &world->error);
}

static skulk_status make_piece(skulk_world *world, const simple_edit *edit, skulk_piece **out) {
    skulk_level_options options;
    skulk_level_options_init(&options);
    options.allocator = world->options.allocator;
    options.up = world->up;
    options.max_climb = nav_bare_mesh(nav_of(world))->level->climb;

    skulk_level *level;
    TRY(skulk_level_create(&options, &level, &world->error));
    skulk_status status = fill_level(world, level, edit);
    if (status == SKULK_OK) return piece_adopt(level, NULL, out, &world->error);

    skulk_level_destroy(level);
    return status;
}

/// Adds the edit with this id, or replaces it if it is there.
static skulk_status put_simple(skulk_world *world, uint64_t id, const simple_edit *edit) {
    level_change change = {.plan = {.id = id, .kind = edit->kind}};
    TRY(make_piece(world, edit, &change.plan.piece));

    skulk_status status = change_level(world, &change);
    skulk_piece_destroy(change.plan.piece);
    return status;
}

// Adding.

static void issue_id(skulk_world *world, uint64_t serial, skulk_edit *out) {
    skulk_obstacle id = obstacles_issue_id(world->brain, serial);
    if (out) *out = (skulk_edit){id.serial, id.world};
}

static skulk_status add_simple(skulk_world *world, const simple_edit *edit, skulk_edit *out) {
    uint64_t id = nav_next_edit_id(nav_of(world));
    TRY(put_simple(world, id, edit));
    issue_id(world, id, out);
    return SKULK_OK;
}

skulk_status skulk_world_add_floor(skulk_world *world, skulk_shape shape, skulk_edit *out) {
    RECORD(world, COMMAND_ADD_FLOOR, .shape = shape, .out = out);
    TRY(world_enter(world));
    return add_simple(world, &(simple_edit){.kind = SKULK_EDIT_FLOOR, .shape = shape}, out);
}

skulk_status skulk_world_add_pit(skulk_world *world, skulk_shape shape, skulk_edit *out) {
    RECORD(world, COMMAND_ADD_PIT, .shape = shape, .out = out);
    TRY(world_enter(world));
    return add_simple(world, &(simple_edit){.kind = SKULK_EDIT_PIT, .shape = shape}, out);
}

skulk_status skulk_world_add_area(skulk_world *world, const char *name, skulk_shape shape, double cost,
                                  skulk_edit *out) {
    RECORD(world, COMMAND_ADD_AREA, .name = name, .shape = shape, .number = cost, .out = out);
    TRY(world_enter(world));
    simple_edit area = {.kind = SKULK_EDIT_AREA, .shape = shape, .name = name, .cost = cost};
    return add_simple(world, &area, out);
}

skulk_status skulk_world_add_link(skulk_world *world, const skulk_link *link, skulk_edit *out) {
    RECORD(world, COMMAND_ADD_LINK, .options = link, .out = out);
    TRY(world_enter(world));
    NEED(world, link);

    simple_edit edit = {.kind = SKULK_EDIT_LINK};
    skulk_link_init(&edit.link);
    TRY(options_read(&edit.link, sizeof edit.link, link, "skulk_link_init", &world->error));
    return add_simple(world, &edit, out);
}

static skulk_status put_piece(skulk_world *world, uint64_t id, skulk_piece *piece, skulk_vec offset) {
    level_change change = {.plan = {.id = id, .kind = SKULK_EDIT_PIECE, .piece = piece}};
    vec3 *at = &change.plan.offset;
    *at = swap_axes(world->up, offset);
    TRY(check_level_point(*at, "offset", 1, &world->error));

    if (is_ground(at->z)) at->z = 0;
    return change_level(world, &change);
}

skulk_status skulk_world_add_piece(skulk_world *world, skulk_piece *piece, skulk_vec offset,
                                   skulk_edit *out) {
    RECORD(world, COMMAND_ADD_PIECE, .piece = piece, .point = offset, .out = out);
    TRY(world_enter(world));
    NEED(world, piece);
    if (piece->level->up != world->up)
        return error_set(&world->error, SKULK_INVALID, "the piece has another axis up than the world");

    uint64_t id = nav_next_edit_id(nav_of(world));
    TRY(put_piece(world, id, piece, offset));
    issue_id(world, id, out);
    return SKULK_OK;
}

static skulk_piece *ask_host_for_piece(void *user, const char *name) {
    skulk_world *world = user;
    world->refuses_calls = true;
    skulk_piece *piece = world->piece_source(world->piece_source_user, name);
    world->refuses_calls = false;

    if (world->recorder) recorder_note_piece(world, piece);
    return piece;
}

skulk_status skulk_world_set_piece_source(skulk_world *world, skulk_piece_source source, void *user) {
    RECORD(world, COMMAND_SET_PIECE_SOURCE, .piece_source = source, .user = user);
    TRY(world_enter_idle(world, "set the source of pieces for"));
    world->piece_source = source;
    world->piece_source_user = user;
    nav_set_piece_source(nav_of(world), (piece_source){source ? ask_host_for_piece : NULL, world});
    return SKULK_OK;
}

// Moving and removing.

static skulk_status enter_edit(skulk_world *world, skulk_edit edit, const patch_plan **out) {
    TRY(world_enter(world));
    skulk_status status = obstacles_check_id(world->brain, (skulk_obstacle){edit.serial, edit.world});
    if (status == SKULK_GONE) return error_set(&world->error, status, "the edit was not in the save");
    if (status != SKULK_OK) return error_set(&world->error, status, "the edit's id is not from this world");
    return nav_find_edit(nav_of(world), edit.serial, out, &world->error);
}

static skulk_status refuse_move(skulk_world *world, const patch_plan *plan, const char *given) {
    return error_set(&world->error, SKULK_INVALID, "the edit is %s, and cannot be moved to %s",
                     KIND_NAMES[plan->kind], given);
}

skulk_status skulk_edit_move(skulk_world *world, skulk_edit edit, skulk_shape shape) {
    RECORD(world, COMMAND_MOVE_EDIT, .serial = edit.serial, .stamp = edit.world, .shape = shape);
    const patch_plan *plan;
    TRY(enter_edit(world, edit, &plan));
    if (plan->kind == SKULK_EDIT_LINK || plan->kind == SKULK_EDIT_PIECE)
        return refuse_move(world, plan, "a shape");

    const level_shape *old = &plan->piece->level->shapes.items[0];
    simple_edit moved = {.kind = plan->kind, .shape = shape, .name = old->name, .cost = old->cost};
    return put_simple(world, edit.serial, &moved);
}

skulk_status skulk_edit_move_link(skulk_world *world, skulk_edit edit, skulk_vec from, skulk_vec to) {
    RECORD(world, COMMAND_MOVE_LINK, .serial = edit.serial, .stamp = edit.world, .point = from,
           .second_point = to);
    const patch_plan *plan;
    TRY(enter_edit(world, edit, &plan));
    if (plan->kind != SKULK_EDIT_LINK) return refuse_move(world, plan, "two ends");

    const level_link *old = &plan->piece->level->links.items[0];
    skulk_link link = {
        .size = sizeof link,
        .name = old->name,
        .from = from,
        .to = to,
        .cost = old->cost,
        .both_ways = old->both_ways,
        .action = old->action,
        .capacity = old->capacity,
    };
    return put_simple(world, edit.serial, &(simple_edit){.kind = SKULK_EDIT_LINK, .link = link});
}

skulk_status skulk_edit_move_piece(skulk_world *world, skulk_edit edit, skulk_vec offset) {
    RECORD(world, COMMAND_MOVE_PIECE, .serial = edit.serial, .stamp = edit.world, .point = offset);
    const patch_plan *plan;
    TRY(enter_edit(world, edit, &plan));
    if (plan->kind != SKULK_EDIT_PIECE) return refuse_move(world, plan, "an offset");
    return put_piece(world, edit.serial, plan->piece, offset);
}

skulk_status skulk_edit_remove(skulk_world *world, skulk_edit edit) {
    RECORD(world, COMMAND_REMOVE_EDIT, .serial = edit.serial, .stamp = edit.world);
    const patch_plan *plan;
    TRY(enter_edit(world, edit, &plan));
    return change_level(world, &(level_change){.plan.id = edit.serial, .is_removal = true});
}

skulk_status skulk_edit_get_kind(skulk_world *world, skulk_edit edit, skulk_edit_kind *out) {
    const patch_plan *plan;
    TRY(enter_edit(world, edit, &plan));
    NEED(world, out);

    *out = plan->kind;
    return SKULK_OK;
}

skulk_status skulk_world_edit(skulk_world *world, uint64_t serial, skulk_edit *out) {
    TRY(world_enter(world));
    NEED(world, out);

    skulk_obstacle id;
    if (obstacles_id_of_serial(world->brain, serial, &id) != SKULK_OK)
        return error_set(&world->error, SKULK_NOT_FOUND, "the world has had no edit #%llu",
                         (unsigned long long)serial);

    *out = (skulk_edit){id.serial, id.world};
    return SKULK_OK;
}

// Cells.

skulk_status skulk_world_set_cell(skulk_world *world, int32_t x, int32_t y, skulk_cell cell) {
    RECORD(world, COMMAND_SET_CELL, .x = x, .y = y, .integer = cell);
    TRY(world_enter(world));
    if ((unsigned)cell > SKULK_CELL_PIT)
        return error_set(&world->error, SKULK_INVALID, "\"cell\" is %d, which is no skulk_cell", (int)cell);

    level_change change;
    TRY(nav_change_for_cell(nav_of(world), (ipoint){x, y}, cell, &change, &world->error));
    return change_level(world, &change);
}

skulk_status skulk_world_cell(skulk_world *world, int32_t x, int32_t y, skulk_cell *out) {
    TRY(world_enter(world));
    NEED(world, out);
    return nav_cell(nav_of(world), (ipoint){x, y}, out, &world->error);
}

// Costs.

skulk_status skulk_world_set_cost(skulk_world *world, const char *name, skulk_value cost) {
    RECORD(world, COMMAND_SET_COST, .name = name, .value = cost);
    double price;
    TRY(world_enter(world));
    NEED(world, name);
    TRY(core_fields_read_cost(world->brain, name, &cost, &price));

    nav *nav = nav_of(world);
    uint32_t name_id = nav_find_name(nav, name);
    if (name_id == NONE)
        return error_set(&world->error, SKULK_NOT_FOUND, "the level has no area or link named \"%s\"", name);

    TRY(nav_set_cost(nav, name_id, price, &world->error));
    crowd_notice_changes(brain_crowd(world->brain));
    return SKULK_OK;
}
