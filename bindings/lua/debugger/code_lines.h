// Finds the lines of a Lua file that have code, so that a breakpoint on any other can move to the next.
#ifndef SKULK_LUA_DEBUGGER_CODE_LINES_H
#define SKULK_LUA_DEBUGGER_CODE_LINES_H

#include "base/array.h"

/// A zeroed one knows nothing of its file.
typedef struct code_lines {
    uint8_t *marks; ///< By line.
    int count;
} code_lines;

typedef struct code_line {
    int line;           ///< 0 if there is none.
    bool is_file_level; ///< It is outside every function.
} code_line;

/// Compiles the text, and runs none of it. Gives a zeroed result if it has an error, or if memory runs out.
code_lines code_lines_read(const skulk_allocator *memory, const char *text, size_t size);
void code_lines_free(const skulk_allocator *memory, code_lines *lines);

/// The first line with code from `line` on. The line on which a function starts stands for its first.
code_line code_lines_find(const code_lines *lines, int line);

#endif
