// Carries the scripts' state over a reload, in place. All that refers to what the old files made comes to
// refer to its counterpart, and each suspended thread is built again in the new code.
#ifndef SKULK_LUA_KEEP_CARRY_H
#define SKULK_LUA_KEEP_CARRY_H

#include <skulk/keeping.h>

/// The skulk_keeper's `carry_over`. It takes the modules that are being replaced from `native.outgoing`.
skulk_status carry_over(void *user, skulk_keeping *keeping, skulk_error *error);

#endif
