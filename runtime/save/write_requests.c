// Writes the requests for paths as a v2_requests.
#include "planner/planner.h"
#include "save/write.h"

static void write_answer(writer *out, const nav_path *path) {
    write_u8(out, path->complete);
    write_f64(out, path->length);
    write_f64(out, path->cost);

    write_u32(out, path->corners.count);
    for (uint32_t i = 0; i < path->corners.count; i++) {
        write_vec3(out, path->corners.items[i].at);
        write_u32(out, path->corners.items[i].link);
    }
}

static void write_request(writer *out, const plan_request *request) {
    write_u64(out, request->id);
    write_vec3(out, request->from);
    write_vec3(out, request->to);
    write_f64(out, request->radius);

    write_u32(out, request->prices.count);
    for (uint32_t i = 0; i < request->prices.count; i++) {
        write_u32(out, request->prices.items[i].name);
        write_f64(out, request->prices.items[i].cost);
    }

    write_u8(out, request->state == REQUEST_ANSWERED);
    if (request->state == REQUEST_ANSWERED) write_answer(out, &request->path);
}

void write_requests(writer *out, const planner *planner) {
    const request_list *list = &planner->requests;
    write_u64(out, list->last_id);

    uint32_t count = 0;
    for (uint32_t i = 0; i < list->requests.count; i++) count += request_is_saved(&list->requests.items[i]);
    write_u32(out, count);

    for (uint32_t i = 0; i < list->requests.count; i++)
        if (request_is_saved(&list->requests.items[i])) write_request(out, &list->requests.items[i]);
}
