// Digests of names and of code. Saves hold their results, so they are the same on every platform, and must
// never change.
#ifndef SKULK_LUA_KEEP_DIGEST_H
#define SKULK_LUA_KEEP_DIGEST_H

#include "lua/keep/inner.h"

static inline uint64_t digest_mix(uint64_t digest, uint64_t more) {
    digest = (digest * 0x9e3779b97f4a7c15U + more + 1) * 0xbf58476d1ce4e5b9U;
    return digest ^ (digest >> 31);
}

static inline uint32_t digest_mix32(uint32_t digest, uint64_t more) {
    return (uint32_t)(digest_mix(digest, more) >> 32);
}

/// It is FNV-1a, stirred once more.
static inline uint64_t digest_bytes(const char *bytes, size_t size) {
    uint64_t digest = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++) digest = (digest ^ (unsigned char)bytes[i]) * 0x100000001b3U;
    return digest_mix(digest, size);
}

static inline uint64_t digest_text(const char *text) { return digest_bytes(text, strlen(text)); }

/// `string` may be NULL, as the names in stripped bytecode are.
static inline uint64_t digest_string(const TString *string) {
    return string ? digest_bytes(getstr(string), tsslen(string)) : 0;
}

/// Of nil, a boolean, a number or a string.
static inline uint64_t digest_scalar(const TValue *value) {
    if (ttisstring(value)) return digest_string(tsvalue(value));
    if (ttisinteger(value)) return digest_mix(1, (uint64_t)ivalue(value));
    if (!ttisfloat(value)) return digest_mix(2, ttisnil(value) ? 0 : ttistrue(value) ? 1 : 2);

    uint64_t bits;
    double number = fltvalue(value);
    memcpy(&bits, &number, sizeof bits);
    return digest_mix(3, bits);
}

/// A digest as the key of a map, which cannot be 0.
static inline uint64_t digest_key(uint64_t digest) { return digest ? digest : 1; }

#endif
