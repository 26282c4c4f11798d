// One end of a stream of messages, with what waits to be read and to be sent. Without a socket, its owner
// carries the bytes.
#ifndef SKULK_DEBUG_CONNECTION_H
#define SKULK_DEBUG_CONNECTION_H

#include "base/bytes.h"
#include "debug/protocol.h"
#include "platform/sockets.h"

/// Bytes, of which those before `start` have been dealt with.
typedef struct byte_queue {
    writer buffer;
    uint32_t start;
} byte_queue;

typedef struct connection {
    loopback_socket socket;
    byte_queue inbox, outbox;
    uint32_t largest_message; ///< Of those that come in.
    bool is_broken;           ///< The other end has gone or sent rubbish, or memory has run out.
} connection;

/// It takes over the socket, which may be a closed one. `memory` must outlive it.
connection connection_open(const skulk_allocator *memory, loopback_socket socket, uint32_t largest_message);
void connection_close(connection *connection);

/// Reads what the socket has, but stops once more than a whole message is waiting.
void connection_receive(connection *connection);
/// Adds bytes that have come some other way.
void connection_feed(connection *connection, const void *data, size_t size);

/// Shows the oldest whole message, which lasts until more is received. False if there is none.
bool connection_peek(connection *connection, channel *channel, reader *message);
/// Drops the message that was just shown.
void connection_pop(connection *connection);

/// Queues a message.
void connection_send(connection *connection, channel channel, const void *data, size_t size);
/// Gives the socket as much as it takes now.
void connection_flush(connection *connection);
/// Takes all the queued bytes, for sending some other way. They last until the next message is queued.
reader connection_drain(connection *connection);

static inline size_t connection_unsent(const connection *connection) {
    return connection->outbox.buffer.bytes.count - connection->outbox.start;
}

#endif
