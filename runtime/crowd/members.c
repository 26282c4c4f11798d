#include "crowd/members.h"

#include <string.h>

static const double LARGEST = -2 * SKULK_GROUND;

static size_t part_size(const member *member) {
    if (member->kind == MEMBER_INTEGER) return member->size;
    if (member->kind == MEMBER_SHORTS) return sizeof(int16_t);
    return member->kind == MEMBER_DOUBLES ? sizeof(double) : sizeof(float);
}

static void write_part(const uint8_t *part, size_t size, writer *out) {
    uint64_t wide = 0;
    uint32_t word = 0;
    if (size == sizeof wide) {
        memcpy(&wide, part, size);
        write_u64(out, wide);
    } else if (size == sizeof word) {
        memcpy(&word, part, size);
        write_u32(out, word);
    } else if (size == sizeof(uint16_t)) {
        uint16_t half;
        memcpy(&half, part, size);
        write_u8(out, (uint8_t)half);
        write_u8(out, (uint8_t)(half >> 8));
    } else {
        write_u8(out, *part);
    }
}

static void read_part(uint8_t *part, member_kind kind, size_t size, reader *in) {
    if (kind == MEMBER_DOUBLES) {
        double number = read_finite(in);
        read_check(in, fabs(number) <= LARGEST);
        memcpy(part, &number, size);
    } else if (size == sizeof(uint32_t)) {
        uint32_t word = read_u32(in);
        float number;
        memcpy(&number, &word, size);
        read_check(in, kind == MEMBER_INTEGER || fabsf(number) <= LARGEST);
        memcpy(part, &word, size);
    } else if (size == sizeof(uint16_t)) {
        uint16_t half = read_u8(in);
        half = (uint16_t)(half | read_u8(in) << 8);
        memcpy(part, &half, size);
    } else {
        *part = read_u8(in);
    }
}

void members_write(const void *record, const member *members, size_t count, writer *out) {
    for (const member *member = members; member < members + count; member++)
        for (size_t at = 0, size = part_size(member); at < member->size; at += size)
            write_part((const uint8_t *)record + member->offset + at, size, out);
}

void members_read(void *record, const member *members, size_t count, reader *in) {
    for (const member *member = members; member < members + count; member++)
        for (size_t at = 0, size = part_size(member); at < member->size; at += size)
            read_part((uint8_t *)record + member->offset + at, member->kind, size, in);
}
