// TCP on the loopback address, for debuggers. No call blocks, unless it takes a time. WebAssembly has no
// sockets, nor has a build with SKULK_NO_LISTEN: listening and connecting then fail with SKULK_UNSUPPORTED.
#ifndef SKULK_PLATFORM_SOCKETS_H
#define SKULK_PLATFORM_SOCKETS_H

#include <skulk/types.h>

/// A zeroed one is closed.
typedef struct loopback_socket {
    bool is_open;
    intptr_t handle;
} loopback_socket;

enum { MOST_PORT = 65535 };

/// Listens on `*port` or, if that is 0, on a free port, which it then gets.
skulk_status socket_listen(uint32_t *port, loopback_socket *out, skulk_error *error);

/// Gives a closed socket if nobody is waiting.
loopback_socket socket_accept(loopback_socket listener);

/// Waits up to a second for a listener that is slow to take it.
skulk_status socket_connect(uint32_t port, loopback_socket *out, skulk_error *error);

/// These two move as many bytes as can be moved now, which may be none. False if the other end has gone.
bool socket_send(loopback_socket socket, const void *data, size_t size, size_t *sent);
bool socket_receive(loopback_socket socket, void *data, size_t capacity, size_t *received);

/// Returns when there is something to receive, or after `seconds`.
void socket_wait(loopback_socket socket, double seconds);

/// It may be closed already.
void socket_close(loopback_socket *socket);

/// Fills `out` from the system's cryptographic random generator. False if there is none.
bool system_random_bytes(void *out, size_t size);

#endif
