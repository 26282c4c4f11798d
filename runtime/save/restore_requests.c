// Restores the requests for paths from a v2_requests.
#include "brain/core_fields.h"
#include "planner/planner.h"
#include "save/file.h"
#include "save/members.h"
#include "save/restore.h"

static skulk_status error_damaged_requests(skulk_error *error) {
    return error_set(error, SKULK_BAD_DATA, "the save's requests for paths are damaged");
}

static skulk_status read_corners(const planner *planner, v1_list corners, nav_path *path,
                                 skulk_error *error) {
    for (v2_corner saved; v2_next_corner(&corners, &saved);) {
        if (saved.link != V1_NONE && saved.link >= nav_link_count(planner->nav))
            return error_damaged_requests(error);

        nav_corner corner = {point_from_v1(saved.position), saved.link};
        if (!array_push(planner->memory, &path->corners, corner)) return error_no_memory(error);
    }
    return SKULK_OK;
}

static skulk_status restore_answer(planner *planner, const v2_request *saved, skulk_error *error) {
    request_list *list = &planner->requests;
    nav_path path = {.length = saved->length, .cost = saved->cost, .complete = saved->is_complete};

    skulk_status status = read_corners(planner, saved->corners, &path, error);
    if (status == SKULK_OK && !requests_answer(list, planner->memory, requests_find(list, saved->id), &path))
        status = error_no_memory(error);

    array_free(planner->memory, &path.corners);
    return status;
}

static skulk_status restore_request(planner *planner, const v2_request *saved, skulk_error *error) {
    nav_price prices[MOST_PRICES];
    plan_query query = {.from = point_from_v1(saved->from),
                        .to = point_from_v1(saved->to),
                        .radius = saved->radius,
                        .prices = prices,
                        .price_count = saved->prices.count};
    if (!restore_prices(planner->nav, saved->prices, prices)) return error_damaged_requests(error);

    // Requests are answered in the order of asking.
    if (saved->is_answered && planner->requests.waiting_count > 0) return error_damaged_requests(error);
    if (planner->requests.waiting_count == MOST_WAITING_REQUESTS) return error_damaged_requests(error);

    TRY(requests_add(&planner->requests, planner->memory, saved->id, &query, error));
    return saved->is_answered ? restore_answer(planner, saved, error) : SKULK_OK;
}

skulk_status restore_requests(planner *planner, const v2_requests *saved, skulk_error *error) {
    v1_list requests = saved->requests;
    for (v2_request request; v2_next_request(&requests, &request);)
        TRY(restore_request(planner, &request, error));

    planner->requests.last_id = saved->last_id;
    return SKULK_OK;
}
