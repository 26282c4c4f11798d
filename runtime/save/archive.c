#include "save/archive.h"

#include "save/version1_parts.h"

void archive_cost(archive *archive, double *value) {
    if (archive->in)
        *value = read_f64(archive->in);
    else
        write_f64(archive->out, *value);
    archive_check(archive, *value >= 0);
}

void archive_vec2(archive *archive, vec2 *value) {
    archive_double(archive, &value->x);
    archive_double(archive, &value->y);
}

void archive_vec3(archive *archive, vec3 *value) {
    archive_double(archive, &value->x);
    archive_double(archive, &value->y);
    archive_double(archive, &value->z);
}

void archive_point(archive *archive, vec3 *value) {
    if (!archive->in) {
        write_vec3(archive->out, *value);
        return;
    }

    v1_point point = v1_read_point(archive->in);
    *value = (vec3){point.x, point.y, point.z};
}

void archive_count(archive *archive, uint32_t *count, size_t item_size) {
    if (archive->in)
        *count = read_count(archive->in, item_size);
    else
        write_u32(archive->out, *count);
}
