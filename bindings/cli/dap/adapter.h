// `skulk dap` between its client and a world. The library's debugger answers nearly every request; the
// adapter carries the messages, and plays the part of the game or finds it.
#ifndef SKULK_CLI_DAP_ADAPTER_H
#define SKULK_CLI_DAP_ADAPTER_H

#include "cli/dap/stream.h"

#include <skulk/debugger.h>

/// How long any wait for the client lasts, before the adapter checks whether the session is over.
#define ADAPTER_POLL_SECONDS 0.1

typedef struct adapter {
    dap_stream stream;
    skulk_debugger *debugger; ///< This process's. A game that is attached to has its own.
    cJSON *early_requests;    ///< A list of those that came before `launch` or `attach`.
    bool has_stopped;         ///< The debugger has held the world since this was last cleared.
    bool has_terminated;      ///< The client has been told so.
} adapter;

/// Opens a zeroed adapter, which must then stay where it is. Close it also on failure.
skulk_status adapter_open(adapter *adapter, skulk_error *error);
void adapter_close(adapter *adapter);

/// Whether the client has gone, or said that it is going.
bool adapter_is_over(const adapter *adapter);

/// Has the debugger answer requests until one is `launch` or `attach`, which is for the caller to answer and
/// to delete. NULL if the session ends first.
cJSON *adapter_await_debuggee(adapter *adapter);

/// Has the debugger answer one request.
void adapter_pass_on(adapter *adapter, const cJSON *request);
/// Has it answer the requests that have come, and waits up to `seconds` for the first.
void adapter_serve(adapter *adapter, double seconds);

/// Tells the client, once, that there is nothing left to debug.
void adapter_announce_end(adapter *adapter);

#endif
