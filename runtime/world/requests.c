// The public calls that ask for a path now, and collect it later.
#include "brain/core_fields.h"
#include "brain/path_requests.h"
#include "brain/waits.h"
#include "world/world.h"

// A query, with the room for the prices that it points to.
typedef struct priced_query {
    plan_query query;
    nav_price prices[MOST_PRICES];
} priced_query;

static skulk_status read_query(skulk_world *world, skulk_vec from, skulk_vec to,
                               const skulk_path_options *options, priced_query *out) {
    skulk_path_options chosen;
    skulk_path_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_path_options_init", &world->error));

    plan_query *query = &out->query;
    *query = (plan_query){.radius = chosen.radius, .prices = out->prices};
    TRY(world_read_point(world, "from", from, &query->from));
    TRY(world_read_point(world, "to", to, &query->to));
    TRY(world_check_not_negative(world, "radius", chosen.radius));
    return world_read_path_prices(world, &chosen, out->prices, &query->price_count);
}

static skulk_status hand_out_answer(skulk_world *world, const plan_request *request, const skulk_path **out) {
    ASSERT(request->state == REQUEST_ANSWERED);
    if (request->path.corners.count == 0) return world_fail_for_no_floor(world, request->radius);
    return world_hand_out_path(world, &request->path, request->radius, out);
}

// The host's requests.

skulk_status skulk_world_request_path(skulk_world *world, skulk_vec from, skulk_vec to,
                                      const skulk_path_options *options, skulk_request *out) {
    RECORD(world, COMMAND_REQUEST_PATH, .point = from, .second_point = to, .options = options, .out = out);
    TRY(world_enter(world));
    NEED(world, out);

    priced_query asked;
    TRY(read_query(world, from, to, options, &asked));
    return path_requests_open(world->brain, &asked.query, NONE, out);
}

skulk_status skulk_request_poll(skulk_world *world, skulk_request id, const skulk_path **out) {
    RECORD(world, COMMAND_POLL_REQUEST, .serial = id.serial, .stamp = id.world, .out = out);
    if (out) *out = NULL;
    TRY(world_enter(world));
    NEED(world, out);

    plan_request *request;
    TRY(path_requests_get(world->brain, id, &request));
    if (request->state == REQUEST_WAITING) return SKULK_OK;

    // If memory runs out, the answer stays for the next poll.
    skulk_status status = hand_out_answer(world, request, out);
    if (status != SKULK_NO_MEMORY) path_requests_close(world->brain, id.serial);
    return status;
}

skulk_status skulk_request_cancel(skulk_world *world, skulk_request id) {
    RECORD(world, COMMAND_CANCEL_REQUEST, .serial = id.serial, .stamp = id.world);
    TRY(world_enter(world));

    plan_request *request;
    TRY(path_requests_get(world->brain, id, &request));
    path_requests_close(world->brain, id.serial);
    return SKULK_OK;
}

skulk_status skulk_world_request(skulk_world *world, uint64_t serial, skulk_request *out) {
    TRY(world_enter(world));
    NEED(world, out);
    return path_requests_id_of_serial(world->brain, serial, out);
}

// Tracks' requests.

skulk_status skulk_call_request_path(skulk_call *view, skulk_vec from, skulk_vec to,
                                     const skulk_path_options *options) {
    call *call;
    TRY(world_enter_call(view, &call));

    priced_query asked;
    TRY(read_query(view->world, from, to, options, &asked));
    return waits_for_path(view->world->brain, call, &asked.query);
}

skulk_status skulk_call_path(skulk_call *view, const skulk_path **out) {
    call *call;
    TRY(world_enter_call(view, &call));
    NEED(view->world, out);

    const plan_request *request;
    TRY(waits_get_answer(view->world->brain, call, &request));
    return hand_out_answer(view->world, request, out);
}
