// The public calls that need no world. They stand apart from the rest of this folder, which the command and
// the sandbox link beside the library, where a second copy of a public name would clash.
#include "base/memory.h"
#include "base/phrase.h"

#include <skulk/engine.h>

void skulk_bytes_free(skulk_bytes *bytes) {
    if (!bytes) return;

    memory_free(&bytes->allocator, bytes->data);
    *bytes = (skulk_bytes){0};
}

const char *skulk_suggest(const char *name, const char *const *names, size_t count) {
    if (!name || !names) return NULL;

    guess search = {.name = name};
    for (size_t i = 0; i < count; i++) guess_offer(&search, names[i]);
    return search.best;
}
