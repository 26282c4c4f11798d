// The calls of sockets.h. Berkeley sockets and Winsock differ only in the few functions at the top.
#ifdef _WIN32
#define _CRT_RAND_S
#elif !defined(__APPLE__)
#define _XOPEN_SOURCE 700
#endif

#include "platform/sockets.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

bool system_random_bytes(void *out, size_t size) {
#ifdef _WIN32
    for (size_t i = 0; i < size; i++) {
        unsigned value = 0;
        if (rand_s(&value) != 0) return false;
        ((unsigned char *)out)[i] = (unsigned char)value;
    }
    return true;
#else
    FILE *source = fopen("/dev/urandom", "rb");
    if (!source) return false;

    bool is_filled = fread(out, 1, size, source) == size;
    fclose(source);
    return is_filled;
#endif
}

#if defined(SKULK_NO_LISTEN) || defined(__EMSCRIPTEN__)

static skulk_status refuse(loopback_socket *out, skulk_error *error) {
    *out = (loopback_socket){0};
    return error_set(error, SKULK_UNSUPPORTED, "this build of Skulk has no sockets");
}

skulk_status socket_listen(uint32_t *port, loopback_socket *out, skulk_error *error) {
    (void)port;
    return refuse(out, error);
}

skulk_status socket_connect(uint32_t port, loopback_socket *out, skulk_error *error) {
    (void)port;
    return refuse(out, error);
}

loopback_socket socket_accept(loopback_socket listener) { return listener; }

bool socket_send(loopback_socket socket, const void *data, size_t size, size_t *sent) {
    (void)socket, (void)data, (void)size;
    *sent = 0;
    return false;
}

bool socket_receive(loopback_socket socket, void *data, size_t capacity, size_t *received) {
    return socket_send(socket, data, capacity, received);
}

void socket_wait(loopback_socket socket, double seconds) { (void)socket, (void)seconds; }

void socket_close(loopback_socket *socket) { socket->is_open = false; }

#else

enum { BACKLOG = 16, CONNECT_MILLISECONDS = 1000, LONGEST_WAIT_SECONDS = 60, LARGEST_TRANSFER = 1 << 30 };

#ifdef _WIN32

#include <winsock2.h>
#include <ws2tcpip.h>

#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif

typedef SOCKET native_socket;
typedef WSAPOLLFD poll_request;
typedef int transfer_size;
#define poll WSAPoll
#define SEND_FLAGS 0

// With this, no other program can take the port over.
#define OWN_THE_ADDRESS SO_EXCLUSIVEADDRUSE

static native_socket open_native(void) {
    WSADATA data;
    if (WSAStartup(MAKEWORD(2, 2), &data) != 0) return INVALID_SOCKET;
    return socket(AF_INET, SOCK_STREAM, 0);
}

static bool prepare_native(native_socket native) {
    u_long on = 1;
    SetHandleInformation((HANDLE)native, HANDLE_FLAG_INHERIT, 0);
    return ioctlsocket(native, (long)FIONBIO, &on) == 0;
}

static void close_native(native_socket native) { closesocket(native); }

static bool must_try_later(void) { return WSAGetLastError() == WSAEWOULDBLOCK; }

#else

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

typedef int native_socket;
typedef struct pollfd poll_request;
typedef size_t transfer_size;
#define INVALID_SOCKET (-1)

// Writing to a debugger that has gone must not kill the game. Where this flag is missing, an option serves.
#ifdef MSG_NOSIGNAL
#define SEND_FLAGS MSG_NOSIGNAL
#else
#define SEND_FLAGS 0
#endif

// With this, a game that is started again gets its port at once.
#define OWN_THE_ADDRESS SO_REUSEADDR

static native_socket open_native(void) { return socket(AF_INET, SOCK_STREAM, 0); }

static bool prepare_native(native_socket native) {
#ifdef SO_NOSIGPIPE
    const int on = 1;
    setsockopt(native, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
    return fcntl(native, F_SETFD, FD_CLOEXEC) == 0 && fcntl(native, F_SETFL, O_NONBLOCK) == 0;
}

static void close_native(native_socket native) { close(native); }

static bool must_try_later(void) { return errno == EAGAIN || errno == EINTR || errno == EINPROGRESS; }

#endif

static native_socket native_of(loopback_socket socket) { return (native_socket)socket.handle; }

static void turn_on(native_socket native, int level, int option) {
    const int on = 1;
    setsockopt(native, level, option, (const char *)&on, sizeof on);
}

// Takes over a new socket, which may be invalid, and makes it one that never blocks or delays.
static loopback_socket adopt(native_socket native) {
    if (native == INVALID_SOCKET) return (loopback_socket){0};
    if (!prepare_native(native)) {
        close_native(native);
        return (loopback_socket){0};
    }

    turn_on(native, IPPROTO_TCP, TCP_NODELAY);
    return (loopback_socket){.is_open = true, .handle = (intptr_t)native};
}

static struct sockaddr_in loopback_address(uint32_t port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
}

static bool start_listening(native_socket native, uint32_t *port) {
    turn_on(native, SOL_SOCKET, OWN_THE_ADDRESS);

    struct sockaddr_in address = loopback_address(*port);
    socklen_t size = sizeof address;
    if (bind(native, (struct sockaddr *)&address, size) != 0 || listen(native, BACKLOG) != 0) return false;
    if (getsockname(native, (struct sockaddr *)&address, &size) != 0) return false;

    *port = ntohs(address.sin_port);
    return true;
}

skulk_status socket_listen(uint32_t *port, loopback_socket *out, skulk_error *error) {
    *out = adopt(open_native());
    if (out->is_open && start_listening(native_of(*out), port)) return SKULK_OK;

    socket_close(out);
    return error_set(error, SKULK_IO,
                     "cannot listen on port %u; it may be taken, and port 0 picks a free one",
                     (unsigned)*port);
}

loopback_socket socket_accept(loopback_socket listener) {
    // An accept that finds nobody costs far more than this does.
    poll_request watched = {.fd = native_of(listener), .events = POLLIN};
    if (poll(&watched, 1, 0) != 1) return (loopback_socket){0};

    return adopt(accept(native_of(listener), NULL, NULL));
}

static bool reach(native_socket native, uint32_t port) {
    struct sockaddr_in address = loopback_address(port);
    if (connect(native, (struct sockaddr *)&address, sizeof address) == 0) return true;
    if (!must_try_later()) return false;

    poll_request watched = {.fd = native, .events = POLLOUT};
    return poll(&watched, 1, CONNECT_MILLISECONDS) == 1 && !(watched.revents & (POLLERR | POLLHUP));
}

skulk_status socket_connect(uint32_t port, loopback_socket *out, skulk_error *error) {
    *out = adopt(open_native());
    if (out->is_open && reach(native_of(*out), port)) return SKULK_OK;

    socket_close(out);
    return error_set(error, SKULK_IO, "no game listens on port %u", (unsigned)port);
}

static transfer_size limit_transfer(size_t size) {
    return (transfer_size)(size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER);
}

bool socket_send(loopback_socket socket, const void *data, size_t size, size_t *sent) {
    intptr_t count = send(native_of(socket), data, limit_transfer(size), SEND_FLAGS);
    *sent = count > 0 ? (size_t)count : 0;
    return count >= 0 || must_try_later();
}

bool socket_receive(loopback_socket socket, void *data, size_t capacity, size_t *received) {
    intptr_t count = recv(native_of(socket), data, limit_transfer(capacity), 0);
    *received = count > 0 ? (size_t)count : 0;
    return count > 0 || (count < 0 && must_try_later());
}

void socket_wait(loopback_socket socket, double seconds) {
    if (!socket.is_open || !(seconds > 0)) return;

    int milliseconds =
        seconds < LONGEST_WAIT_SECONDS ? (int)(seconds * 1000) + 1 : LONGEST_WAIT_SECONDS * 1000;
    poll_request watched = {.fd = native_of(socket), .events = POLLIN};
    poll(&watched, 1, milliseconds);
}

void socket_close(loopback_socket *socket) {
    if (socket->is_open) close_native(native_of(*socket));
    *socket = (loopback_socket){0};
}

#endif
