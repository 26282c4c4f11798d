// The request `attach`: joins the client to the debugger of a game that listens.
#ifndef SKULK_CLI_DAP_ATTACH_H
#define SKULK_CLI_DAP_ATTACH_H

#include "cli/dap/adapter.h"

/// Answers the request, and carries messages until the client or the game leaves. If the game cannot be
/// reached, or refuses, this fails without an answer.
skulk_status dap_attach(adapter *adapter, const cJSON *request, skulk_error *error);

#endif
