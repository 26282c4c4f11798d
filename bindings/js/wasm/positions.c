// Lays out the bodies' positions so that JavaScript can look at them as one array of numbers.
#include "js/wasm/glue.h"

typedef struct numbered_position {
    double id;
    skulk_vec position;
} numbered_position;

/// As skulk_world_tagged_positions. `out` has room for `capacity` bodies, and after them for as many agents'
/// ids and as many vectors, which serve as scratch. It is filled only if all the bodies fit.
TO_JAVASCRIPT(pack_positions)
skulk_status pack_positions(skulk_world *world, const char *tag, numbered_position *out, size_t capacity,
                            size_t *count) {
    skulk_agent *agents = (skulk_agent *)(out + capacity);
    skulk_vec *positions = (skulk_vec *)(agents + capacity);
    skulk_status status = skulk_world_tagged_positions(world, tag, agents, positions, capacity, count);
    if (status != SKULK_OK || *count > capacity) return status;

    for (size_t i = 0; i < *count; i++) out[i] = (numbered_position){(double)agents[i].serial, positions[i]};
    return SKULK_OK;
}
