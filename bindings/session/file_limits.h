// The sizes of the largest files that the library takes. It can apply its own limits only to bytes that it
// has been given, so whoever reads files for it applies them first.
#ifndef SKULK_SESSION_FILE_LIMITS_H
#define SKULK_SESSION_FILE_LIMITS_H

enum { MOST_SCRIPT_BYTES = 16 << 20, MOST_LEVEL_BYTES = 512 << 20 };

#endif
