// `skulk dap`: serves an editor's debugger on standard input and output.
#include "cli/commands.h"

static const char help[] =
    "Usage: skulk dap\n"
    "\n"
    "Speaks the Debug Adapter Protocol on standard input and output, for an editor to start.\n"
    "It takes `launch` with the `program` to play, a scene or a recording; and `attach` with the\n"
    "`address` that a game's world:listen() has given.\n";

#ifdef SKULK_WITH_CJSON

#include "cli/dap/attach.h"
#include "cli/dap/launch.h"
#include "platform/process.h"

static void serve_client(adapter *adapter) {
    // After a request that fails, the client may try another.
    for (cJSON *request; (request = adapter_await_debuggee(adapter)); cJSON_Delete(request)) {
        skulk_error error;
        bool is_launch = dap_member_is(request, "command", "launch");
        skulk_status status =
            is_launch ? dap_launch(adapter, request, &error) : dap_attach(adapter, request, &error);
        if (status != SKULK_OK) dap_stream_refuse(&adapter->stream, request, error.message);
    }
    adapter_announce_end(adapter);
}

static skulk_status serve(skulk_error *error) {
    // A trusted script can print, and that must not land among the messages.
    process_reserve_output();

    adapter adapter = {0};
    skulk_status status = adapter_open(&adapter, error);
    if (status == SKULK_OK) serve_client(&adapter);
    if (adapter.stream.problem)
        status = error_set(error, SKULK_BAD_DATA, "skulk dap: %s", adapter.stream.problem);

    adapter_close(&adapter);
    return status;
}

#else

static skulk_status serve(skulk_error *error) {
    return error_set(error, SKULK_UNSUPPORTED, "skulk dap needs cJSON, and this Skulk was built without it");
}

#endif

int command_dap(int count, char **words) {
    const usage_spec usage = {.program = "skulk dap", .help = help};
    int status = EXIT_OK;
    if (!arguments_parse(&usage, &count, words, &status)) return status;

    skulk_error error;
    return serve(&error) == SKULK_OK ? EXIT_OK : console_fault(error.message);
}
