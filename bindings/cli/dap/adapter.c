// Joins the stream to this process's debugger.
#ifdef SKULK_WITH_CJSON

#include "cli/dap/adapter.h"

#include <string.h>

static void send_to_client(void *user, const char *json, size_t length) {
    adapter *adapter = user;
    dap_stream_write(&adapter->stream, cJSON_ParseWithLength(json, length));
}

static bool wait_for_client(void *user) {
    adapter *adapter = user;
    adapter->has_stopped = true;
    adapter_serve(adapter, ADAPTER_POLL_SECONDS);
    return !adapter->stream.is_closed;
}

skulk_status adapter_open(adapter *adapter, skulk_error *error) {
    adapter->early_requests = cJSON_CreateArray();
    if (!adapter->early_requests) return error_no_memory(error);

    skulk_debugger_options options;
    skulk_debugger_options_init(&options);
    options.send = send_to_client;
    options.wait = wait_for_client;
    options.user = adapter;
    return skulk_debugger_create(&options, &adapter->debugger, error);
}

void adapter_close(adapter *adapter) {
    skulk_debugger_destroy(adapter->debugger);
    cJSON_Delete(adapter->early_requests);
    dap_stream_free(&adapter->stream);
}

bool adapter_is_over(const adapter *adapter) {
    return adapter->stream.is_closed || skulk_debugger_get_phase(adapter->debugger) == SKULK_DEBUGGER_ENDED;
}

void adapter_pass_on(adapter *adapter, const cJSON *request) {
    // A client's own responses and events need no answer.
    if (!dap_member_is(request, "type", "request")) return;

    char *json = cJSON_PrintUnformatted(request);
    if (json) skulk_debugger_receive(adapter->debugger, json, strlen(json));
    cJSON_free(json);
}

static bool is_launch_or_attach(const cJSON *request) {
    return dap_member_is(request, "command", "launch") || dap_member_is(request, "command", "attach");
}

cJSON *adapter_await_debuggee(adapter *adapter) {
    while (!adapter_is_over(adapter)) {
        cJSON *request = dap_stream_read(&adapter->stream, ADAPTER_POLL_SECONDS);
        if (!request) continue;
        if (is_launch_or_attach(request)) return request;

        adapter_pass_on(adapter, request);
        cJSON_AddItemToArray(adapter->early_requests, request);
    }
    return NULL;
}

void adapter_serve(adapter *adapter, double seconds) {
    // A request that resumes the world ends this turn, so that later ones see the world after it has moved.
    skulk_debugger_phase phase = skulk_debugger_get_phase(adapter->debugger);

    cJSON *request = dap_stream_read(&adapter->stream, seconds);
    for (; request; request = dap_stream_read(&adapter->stream, 0)) {
        if (is_launch_or_attach(request))
            dap_stream_refuse(&adapter->stream, request, "this session has its world already");
        else
            adapter_pass_on(adapter, request);

        cJSON_Delete(request);
        if (skulk_debugger_get_phase(adapter->debugger) != phase) return;
    }
}

void adapter_announce_end(adapter *adapter) {
    if (!adapter->has_terminated) dap_stream_send_event(&adapter->stream, "terminated", NULL);
    adapter->has_terminated = true;
}

#else

// ISO C allows no empty file.
typedef int adapter;

#endif
