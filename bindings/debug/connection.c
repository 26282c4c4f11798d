// Cuts a stream into messages, and keeps what the other end is not ready for.
#include "debug/connection.h"

enum { SIZE_BYTES = 4, RECEIVE_BYTES = 1 << 16 };

// How many messages of the largest size may be fed and not yet read.
enum { MOST_MESSAGES_FED = 4 };

static reader queue_contents(const byte_queue *queue) {
    uint32_t left = queue->buffer.bytes.count - queue->start;
    return (reader){.at = left > 0 ? queue->buffer.bytes.items + queue->start : NULL, .left = left};
}

// Reuses the room of what has been dealt with, once that is no more work than it took to fill.
static void queue_compact(byte_queue *queue) {
    reader rest = queue_contents(queue);
    if (queue->start < rest.left) return;

    if (rest.left > 0) memmove(queue->buffer.bytes.items, rest.at, rest.left);
    queue->buffer.bytes.count = (uint32_t)rest.left;
    queue->start = 0;
}

connection connection_open(const skulk_allocator *memory, loopback_socket socket, uint32_t largest_message) {
    return (connection){.socket = socket,
                        .inbox.buffer.memory = memory,
                        .outbox.buffer.memory = memory,
                        .largest_message = largest_message};
}

void connection_close(connection *connection) {
    socket_close(&connection->socket);
    array_free(connection->inbox.buffer.memory, &connection->inbox.buffer.bytes);
    array_free(connection->outbox.buffer.memory, &connection->outbox.buffer.bytes);
    *connection = (struct connection){.is_broken = true};
}

// Receiving.

void connection_receive(connection *connection) {
    writer *buffer = &connection->inbox.buffer;
    if (!connection->socket.is_open) return;
    queue_compact(&connection->inbox);

    while (!connection->is_broken &&
           queue_contents(&connection->inbox).left <= SIZE_BYTES + (size_t)connection->largest_message) {
        size_t received = 0;
        connection->is_broken =
            !array_reserve(buffer->memory, &buffer->bytes, buffer->bytes.count + RECEIVE_BYTES) ||
            !socket_receive(connection->socket, buffer->bytes.items + buffer->bytes.count, RECEIVE_BYTES,
                            &received);
        buffer->bytes.count += (uint32_t)received;
        if (received < RECEIVE_BYTES) return;
    }
}

void connection_feed(connection *connection, const void *data, size_t size) {
    queue_compact(&connection->inbox);

    size_t room = (size_t)MOST_MESSAGES_FED * LARGEST_TO_GAME;
    size_t waiting = queue_contents(&connection->inbox).left;
    if (size > room || waiting > room - size) connection->is_broken = true;
    if (connection->is_broken) return;

    write_raw(&connection->inbox.buffer, data, size);
    connection->is_broken = connection->inbox.buffer.failed;
}

bool connection_peek(connection *connection, channel *channel, reader *message) {
    reader in = queue_contents(&connection->inbox);
    uint32_t size = read_u32(&in);
    if (in.failed) return false;

    bool is_sound =
        size > 0 && size <= connection->largest_message && (in.left == 0 || *in.at < CHANNEL_COUNT);
    if (!is_sound) connection->is_broken = true;
    if (!is_sound || size > in.left) return false;

    *channel = (enum channel)read_u8(&in);
    *message = (reader){.at = in.at, .left = size - 1};
    return true;
}

void connection_pop(connection *connection) {
    reader in = queue_contents(&connection->inbox);
    uint32_t size = read_u32(&in);
    ASSERT(!in.failed && size <= in.left);
    connection->inbox.start += SIZE_BYTES + size;
}

// Sending.

void connection_send(connection *connection, channel channel, const void *data, size_t size) {
    bool is_too_much = size >= LARGEST_FROM_GAME || connection_unsent(connection) > LARGEST_FROM_GAME;
    if (is_too_much) connection->is_broken = true;
    if (connection->is_broken) return;

    writer *out = &connection->outbox.buffer;
    queue_compact(&connection->outbox);
    write_u32(out, (uint32_t)size + 1);
    write_u8(out, (uint8_t)channel);
    write_raw(out, data, size);
    connection->is_broken = out->failed;
}

void connection_flush(connection *connection) {
    reader unsent = queue_contents(&connection->outbox);
    if (!connection->socket.is_open || connection->is_broken || unsent.left == 0) return;

    size_t sent = 0;
    connection->is_broken = !socket_send(connection->socket, unsent.at, unsent.left, &sent);
    connection->outbox.start += (uint32_t)sent;
}

reader connection_drain(connection *connection) {
    reader unsent = queue_contents(&connection->outbox);
    connection->outbox.start = connection->outbox.buffer.bytes.count;
    return unsent;
}
