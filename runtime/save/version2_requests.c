// Reads the requests for paths in a save of version 2.
#include "save/version2_parts.h"

enum { STORED_CORNER_SIZE = 28, LEAST_REQUEST_SIZE = 69 };

static void read_corner(reader *in, v2_corner *corner) {
    corner->position = v1_read_position(in);
    corner->link = read_u32(in);
}

static void read_answer(reader *in, v2_request *request) {
    request->is_complete = read_u8(in) != 0;
    request->length = v1_read_magnitude(in);
    request->cost = read_finite(in);

    request->corners = v1_begin_list(in, STORED_CORNER_SIZE);
    for (uint32_t i = 0; i < request->corners.count; i++) {
        v2_corner corner;
        read_corner(in, &corner);
    }
}

static void read_request(reader *in, v2_request *request) {
    *request = (v2_request){.id = read_u64(in)};
    request->from = v1_read_point(in);
    request->to = v1_read_point(in);
    request->radius = v1_read_magnitude(in);
    v1_read_prices(in, &request->prices);

    request->is_answered = read_u8(in) != 0;
    if (request->is_answered) read_answer(in, request);
}

void v2_read_requests(reader *in, v2_requests *out) {
    out->last_id = v1_read_last_id(in);
    out->requests = v1_begin_list(in, LEAST_REQUEST_SIZE);

    uint64_t previous_id = 0;
    for (uint32_t i = 0; i < out->requests.count && !in->failed; i++) {
        v2_request request;
        read_request(in, &request);
        read_check(in, request.id > previous_id && request.id <= out->last_id);
        previous_id = request.id;
    }
}

bool v2_next_request(v1_list *list, v2_request *out) {
    if (!v1_take_record(list)) return false;
    read_request(&list->records, out);
    return true;
}

bool v2_next_corner(v1_list *list, v2_corner *out) {
    if (!v1_take_record(list)) return false;
    read_corner(&list->records, out);
    return true;
}
