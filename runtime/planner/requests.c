#include "planner/requests.h"

#include "base/error.h"

/// Drops the closed requests once they are the greater part, so that each is moved only a few times.
static void sweep(request_list *list) {
    uint32_t open_count = list->waiting_count + list->answered_count;
    if (list->requests.count <= 2 * open_count) return;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->requests.count; i++)
        if (list->requests.items[i].state != REQUEST_CLOSED)
            list->requests.items[kept++] = list->requests.items[i];
    ASSERT(kept == open_count);

    list->requests.count = kept;
    list->first_waiting = list->first_open = 0;
}

skulk_status requests_add(request_list *list, const skulk_allocator *memory, uint64_t id,
                          const plan_query *query, skulk_error *error) {
    ASSERT(id > list->last_id);
    if (list->waiting_count == MOST_WAITING_REQUESTS)
        return error_set(error, SKULK_LIMIT, "%d requests for paths are waiting already",
                         MOST_WAITING_REQUESTS);

    sweep(list);
    plan_request request = {
        .id = id, .waiter = NONE, .from = query->from, .to = query->to, .radius = query->radius};
    if (!array_reserve(memory, &list->requests, list->requests.count + 1)) return error_no_memory(error);
    if (!array_reserve(memory, &request.prices, query->price_count)) return error_no_memory(error);
    for (; request.prices.count < query->price_count; request.prices.count++)
        request.prices.items[request.prices.count] = query->prices[request.prices.count];

    list->requests.items[list->requests.count++] = request;
    list->waiting_count++;
    list->last_id = id;
    return SKULK_OK;
}

plan_request *requests_first_after(const request_list *list, uint64_t id) {
    uint32_t low = 0;
    uint32_t high = list->requests.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (list->requests.items[middle].id <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < list->requests.count ? &list->requests.items[low] : NULL;
}

plan_request *requests_find(const request_list *list, uint64_t id) {
    plan_request *request = requests_first_after(list, id - 1);
    return request && request->id == id && request->state != REQUEST_CLOSED ? request : NULL;
}

plan_request *requests_next(request_list *list) {
    if (list->waiting_count == 0) return NULL;

    while (list->requests.items[list->first_waiting].state != REQUEST_WAITING) list->first_waiting++;
    return &list->requests.items[list->first_waiting];
}

static void drop_oldest_answer(request_list *list, const skulk_allocator *memory) {
    while (list->requests.items[list->first_open].state == REQUEST_CLOSED) list->first_open++;
    requests_close(list, memory, &list->requests.items[list->first_open]);
}

bool requests_answer(request_list *list, const skulk_allocator *memory, plan_request *request,
                     const nav_path *path) {
    ASSERT(request->state == REQUEST_WAITING);
    nav_path copy = {.length = path->length, .cost = path->cost, .complete = path->complete};
    if (!array_reserve(memory, &copy.corners, path->corners.count)) return false;
    for (; copy.corners.count < path->corners.count; copy.corners.count++)
        copy.corners.items[copy.corners.count] = path->corners.items[copy.corners.count];

    array_free(memory, &request->prices);
    request->path = copy;
    request->state = REQUEST_ANSWERED;
    list->waiting_count--;
    list->answered_count++;

    if (list->answered_count > MOST_UNCOLLECTED_ANSWERS) drop_oldest_answer(list, memory);
    return true;
}

void requests_close(request_list *list, const skulk_allocator *memory, plan_request *request) {
    if (request->state == REQUEST_WAITING) list->waiting_count--;
    if (request->state == REQUEST_ANSWERED) list->answered_count--;

    array_free(memory, &request->prices);
    array_free(memory, &request->path.corners);
    request->state = REQUEST_CLOSED;
}

void requests_free(request_list *list, const skulk_allocator *memory) {
    for (uint32_t i = 0; i < list->requests.count; i++)
        requests_close(list, memory, &list->requests.items[i]);
    array_free(memory, &list->requests);
}
