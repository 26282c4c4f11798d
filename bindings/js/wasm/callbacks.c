// The functions by which the library calls JavaScript. C can take the address of an import, and JavaScript
// cannot, so each comes with a call that gives its address. src/callbacks.ts defines them.
#include "js/wasm/glue.h"

#define CALLBACK(result, name, ...)                      \
    FROM_JAVASCRIPT(name) result js_##name(__VA_ARGS__); \
    TO_JAVASCRIPT(address_of_##name) uintptr_t address_of_##name(void) { return (uintptr_t)js_##name; }

CALLBACK(skulk_status, read_file, void *user, const char *path, skulk_bytes *out)
CALLBACK(uint64_t, stamp_file, void *user, const char *path)
CALLBACK(void, call_host, skulk_host_call *call)
CALLBACK(skulk_piece *, find_piece, void *user, const char *name)
CALLBACK(bool, sight, void *user, skulk_vec from, skulk_vec to)
CALLBACK(void, progress, void *user, double done)
CALLBACK(void, note, void *user, skulk_note_kind kind, const char *message)
CALLBACK(void, draw_line, void *user, const skulk_vec ends[2], const skulk_mark *mark)
CALLBACK(void, draw_triangle, void *user, const skulk_vec corners[3], const skulk_mark *mark)
CALLBACK(void, visit, void *user, const void *item)
