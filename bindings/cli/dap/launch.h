// The request `launch`: plays a scene or a recording under the debugger, as `skulk run` would without.
#ifndef SKULK_CLI_DAP_LAUNCH_H
#define SKULK_CLI_DAP_LAUNCH_H

#include "cli/dap/adapter.h"

/// Answers the request, and serves the client until it leaves. If the program cannot be opened, this fails
/// without an answer.
skulk_status dap_launch(adapter *adapter, const cJSON *request, skulk_error *error);

#endif
