// The LuaCATS annotations of Skulk's API, which the build embeds from bindings/lua/lib/annotations.lua.
#ifndef SKULK_CLI_ANNOTATIONS_H
#define SKULK_CLI_ANNOTATIONS_H

#include <stddef.h>

/// The text of an embedded Lua file. bindings/cmake/embed.sh generates this function.
const char *embedded_lua(const char *name, size_t *size);

/// The whole file, as a string that lasts for good.
static inline const char *annotations_text(void) { return embedded_lua("annotations", NULL); }

#endif
