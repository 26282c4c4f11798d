// The settings of an Expat that is built into Skulk.
#define BYTEORDER 1234
#define XML_CONTEXT_BYTES 1024
#define XML_DTD 1
#define XML_GE 1
#define XML_NS 1

// Expat salts its hashes from the system. On Windows it knows how by itself.
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L
#define XML_DEV_URANDOM 1
#endif
