#include "save/archive.h"

#include "save/version1_parts.h"

/// No number in a crowd is larger. The largest is the height that stands for "on the ground", -1e30.
static const double LARGEST_NUMBER = 2e30;

bool archive_check(archive *archive, bool holds) {
    if (archive->in) return read_check(archive->in, holds);

    ASSERT(holds);
    return !archive->out->failed;
}

void archive_bool(archive *archive, bool *value) {
    if (archive->in)
        *value = read_u8(archive->in) != 0;
    else
        write_u8(archive->out, *value);
}

void archive_u8(archive *archive, uint8_t *value) {
    if (archive->in)
        *value = read_u8(archive->in);
    else
        write_u8(archive->out, *value);
}

void archive_u16(archive *archive, uint16_t *value) {
    if (archive->in)
        *value = read_u16(archive->in);
    else
        write_u16(archive->out, *value);
}

void archive_i16(archive *archive, int16_t *value) { archive_u16(archive, (uint16_t *)value); }

void archive_u32(archive *archive, uint32_t *value) {
    if (archive->in)
        *value = read_u32(archive->in);
    else
        write_u32(archive->out, *value);
}

void archive_u64(archive *archive, uint64_t *value) {
    if (archive->in)
        *value = read_u64(archive->in);
    else
        write_u64(archive->out, *value);
}

/// Gives 0 for a number that fails. NaN fails the comparison too.
static double checked(reader *in, double number) {
    return read_check(in, fabs(number) <= LARGEST_NUMBER) ? number : 0;
}

void archive_float(archive *archive, float *value) {
    if (archive->in)
        *value = (float)checked(archive->in, read_f32(archive->in));
    else
        write_f32(archive->out, *value);
}

void archive_double(archive *archive, double *value) {
    if (archive->in)
        *value = checked(archive->in, read_f64(archive->in));
    else
        write_f64(archive->out, *value);
}

void archive_cost(archive *archive, double *value) {
    if (archive->in)
        *value = read_f64(archive->in);
    else
        write_f64(archive->out, *value);
    archive_check(archive, *value >= 0);
}

void archive_vec2f(archive *archive, vec2f *value) {
    archive_float(archive, &value->x);
    archive_float(archive, &value->y);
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
