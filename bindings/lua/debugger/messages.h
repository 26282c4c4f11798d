// Reads the members of requests, and sends responses and events. cJSON takes NULL for any object, so a lack
// of memory leaves a member out, and needs no check.
#ifndef SKULK_LUA_DEBUGGER_MESSAGES_H
#define SKULK_LUA_DEBUGGER_MESSAGES_H

#include "base/error.h"

#include <skulk/debugger.h>

#ifdef SKULK_WITH_CJSON
#include <cJSON.h>
#else
typedef struct cJSON cJSON;
#endif

/// Carries out a request, and fills the `body` of its response. `arguments` may be NULL.
typedef skulk_status request_handler(skulk_debugger *debugger, const cJSON *arguments, cJSON *body,
                                     skulk_error *error);

// Each gives NULL, 0 or false if the member is missing or of another type. An empty text counts as missing.

const cJSON *message_member(const cJSON *object, const char *name);
const char *message_text(const cJSON *object, const char *name);
/// Only whole numbers from 0 to INT32_MAX count, as in the protocol.
int message_integer(const cJSON *object, const char *name);
bool message_flag(const cJSON *object, const char *name);

/// Adds an empty object to a list, and gives it.
cJSON *message_add_item(cJSON *list);
/// Adds a text, with a question mark for each byte that is not UTF-8.
void message_add_text(cJSON *object, const char *name, const char *text);

/// These two take over `body`, which may be NULL. A `failure` is the message of a request that has failed.
void message_respond(skulk_debugger *debugger, const cJSON *request, cJSON *body, const char *failure);
void message_send_event(skulk_debugger *debugger, const char *name, cJSON *body);

/// Shows a line in the client's console.
void message_print(skulk_debugger *debugger, const char *category, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
