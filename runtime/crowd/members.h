// Saves the members of a struct from one table, so that writing and reading cannot drift apart.
#ifndef SKULK_CROWD_MEMBERS_H
#define SKULK_CROWD_MEMBERS_H

#include "base/bytes.h"

typedef enum member_kind { MEMBER_DOUBLES, MEMBER_FLOATS, MEMBER_SHORTS, MEMBER_INTEGER } member_kind;

typedef struct member {
    member_kind kind;
    size_t offset, size;
} member;

#define MEMBER(kind, type, name) \
    { (kind), offsetof(type, name), sizeof(((type *)NULL)->name) }
/// A member that is one double or a vector of them; the same of floats; the same of int16_t; an integer of up
/// to 32 bits.
#define DOUBLES(type, name) MEMBER(MEMBER_DOUBLES, type, name)
#define FLOATS(type, name) MEMBER(MEMBER_FLOATS, type, name)
#define SHORTS(type, name) MEMBER(MEMBER_SHORTS, type, name)
#define INTEGER(type, name) MEMBER(MEMBER_INTEGER, type, name)

void members_write(const void *record, const member *members, size_t count, writer *out);
/// Fails `in` on a number that is not finite, or is far larger than any that a crowd holds.
void members_read(void *record, const member *members, size_t count, reader *in);

#endif
