// The Debug Adapter Protocol's messages on standard input and output. Each has a header, as in HTTP, that
// gives its length.
#ifndef SKULK_CLI_DAP_STREAM_H
#define SKULK_CLI_DAP_STREAM_H

#include "platform/text.h"

#include <cJSON.h>

/// A zeroed one is ready for use.
typedef struct dap_stream {
    text_buffer input;   ///< What has been read and not yet taken.
    int last_sequence;   ///< The number of the last message that was sent.
    bool is_closed;      ///< The input has ended, or a write has failed.
    const char *problem; ///< Set if the input is not of this protocol, which closes the stream too.
} dap_stream;

void dap_stream_free(dap_stream *stream);

/// The next message, for the caller to delete. It waits up to `seconds` for bytes, and gives NULL if they do
/// not complete one.
cJSON *dap_stream_read(dap_stream *stream, double seconds);

/// Numbers a message and sends it. It takes over `message`, which may be NULL.
void dap_stream_write(dap_stream *stream, cJSON *message);

/// Sends an event, and takes over its `body`, which may be NULL.
void dap_stream_send_event(dap_stream *stream, const char *name, cJSON *body);
/// Shows text in the client's console.
void dap_stream_print(dap_stream *stream, const char *category, const char *text);
/// Says that a request has failed, with a message that the client shows.
void dap_stream_refuse(dap_stream *stream, const cJSON *request, const char *message);

/// A member of an object, which may be NULL.
const cJSON *dap_member(const cJSON *object, const char *name);
/// Whether that member is this text.
bool dap_member_is(const cJSON *object, const char *name, const char *text);

#endif
