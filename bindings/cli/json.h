// Writes values and events as JSON. Each function appends to `out`, which notes it if memory runs out.
#ifndef SKULK_CLI_JSON_H
#define SKULK_CLI_JSON_H

#include "platform/text.h"

#include <skulk/world.h>

/// A string in double quotes.
void json_string(text_buffer *out, const char *text, size_t length);
/// A number that reads back exactly. One that is not finite is null.
void json_number(text_buffer *out, double number);
/// An array of three numbers. A height of SKULK_GROUND is null.
void json_point(text_buffer *out, skulk_vec point);
/// An object whose keys are those of an event in Lua.
void json_event(text_buffer *out, const skulk_event *event);

/// Whether the table's keys are 1, 2, 3 and so on. An empty one is no list.
bool json_is_list(skulk_value table);

#endif
