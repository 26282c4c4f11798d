// Lua's API gives the lines of a function, but not those of the functions inside it. So this reads them from
// the file's bytecode, whose format is the same in every release of Lua 5.4.
#include "lua/debugger/code_lines.h"

#include "lua/guard/guard.h"
#include "platform/text.h"

#include <string.h>

enum { HAS_FILE_CODE = 1, HAS_FUNCTION_CODE = 2, STARTS_FUNCTION = 4 };

enum { COMPILER_MEMORY_LIMIT = 64 * MIB };

// The format. Its header ends with a sample of each kind of number, and a count of upvalues.
enum {
    HEADER_BYTES = 15 + sizeof(lua_Integer) + sizeof(lua_Number) + 1,
    INSTRUCTION_BYTES = 4,
    UPVALUE_BYTES = 3,
    TYPE_MASK = 0x0f,
    LAST_DIGIT = 0x80,
    DIGIT_BITS = 7,
    LINE_IS_ABSOLUTE = -0x80
};

typedef struct bytecode_reader {
    const uint8_t *at; // Lua has just written the bytes, so they need no checks.
    code_lines *lines;
} bytecode_reader;

static size_t read_size(bytecode_reader *reader) {
    size_t size = 0;
    uint8_t digit;
    do {
        digit = *reader->at++;
        size = size << DIGIT_BITS | (digit & (LAST_DIGIT - 1U));
    } while (!(digit & LAST_DIGIT));
    return size;
}

static void skip_list(bytecode_reader *reader, size_t item_bytes) {
    size_t count = read_size(reader);
    reader->at += count * item_bytes;
}

static void skip_string(bytecode_reader *reader) {
    size_t size = read_size(reader);
    if (size > 0) reader->at += size - 1;
}

static void skip_constants(bytecode_reader *reader) {
    for (size_t left = read_size(reader); left > 0; left--) {
        uint8_t tag = *reader->at++;
        if ((tag & TYPE_MASK) == LUA_TSTRING) skip_string(reader);
        if ((tag & TYPE_MASK) == LUA_TNUMBER)
            reader->at += tag == LUA_TNUMBER ? sizeof(lua_Integer) : sizeof(lua_Number);
    }
}

static void skip_names(bytecode_reader *reader) {
    for (size_t locals = read_size(reader); locals > 0; locals--) {
        skip_string(reader);
        read_size(reader);
        read_size(reader);
    }
    for (size_t upvalues = read_size(reader); upvalues > 0; upvalues--) skip_string(reader);
}

static void mark_line(const code_lines *lines, int line, uint8_t mark) {
    if (line > 0 && line < lines->count) lines->marks[line] |= mark;
}

// Each instruction has its line as a step from the one before, or else in a second list.
static void read_lines(bytecode_reader *reader, int first_line, bool has_varargs) {
    size_t count = read_size(reader);
    const int8_t *steps = (const int8_t *)reader->at;
    reader->at += count;
    read_size(reader);

    int line = first_line;
    for (size_t i = 0; i < count; i++) {
        if (steps[i] == LINE_IS_ABSOLUTE) {
            read_size(reader);
            line = (int)read_size(reader);
        } else {
            line += steps[i];
        }

        // No hook sees the instruction that gathers the varargs.
        if (i > 0 || !has_varargs)
            mark_line(reader->lines, line, first_line ? HAS_FUNCTION_CODE : HAS_FILE_CODE);
    }
}

static void read_function(bytecode_reader *reader) {
    skip_string(reader); // The file's name.
    int first_line = (int)read_size(reader);
    read_size(reader); // The last line.
    mark_line(reader->lines, first_line, STARTS_FUNCTION);

    // Three bytes: how many parameters, whether there are varargs, and how many registers.
    bool has_varargs = reader->at[1] != 0;
    reader->at += 3;

    skip_list(reader, INSTRUCTION_BYTES);
    skip_constants(reader);
    skip_list(reader, UPVALUE_BYTES);
    for (size_t inner = read_size(reader); inner > 0; inner--) read_function(reader);

    read_lines(reader, first_line, has_varargs);
    skip_names(reader);
}

static int add_bytecode(lua_State *L, const void *bytes, size_t size, void *bytecode) {
    (void)L;
    text_add_bytes(bytecode, bytes, size);
    return 0;
}

static bool compile(const skulk_allocator *memory, const char *text, size_t size, text_buffer *bytecode) {
    // A byte order mark is no Lua, nor is a first line such as "#!/usr/bin/lua".
    static const char order_mark[] = "\xef\xbb\xbf";
    const char *end = text + size;
    if (size >= strlen(order_mark) && memcmp(text, order_mark, strlen(order_mark)) == 0)
        text += strlen(order_mark);
    if (text < end && *text == '#')
        while (text < end && *text != '\n') text++;

    guard guard;
    bool is_compiled = guard_open(&guard, *memory, COMPILER_MEMORY_LIMIT, NULL) == SKULK_OK &&
                       luaL_loadbufferx(guard.L, text, (size_t)(end - text), "=", "t") == LUA_OK;
    if (is_compiled) lua_dump(guard.L, add_bytecode, bytecode, false);
    guard_close(&guard);
    return is_compiled && !bytecode->failed;
}

code_lines code_lines_read(const skulk_allocator *memory, const char *text, size_t size) {
    code_lines lines = {0};
    text_buffer bytecode = {.heap = *memory};

    if (size <= MOST_STRING_BYTES && compile(memory, text, size, &bytecode)) {
        // Lines count from 1, and the last needs no end.
        int count = 2;
        for (size_t i = 0; i < size; i++) count += text[i] == '\n' || text[i] == '\r';

        lines.marks = memory_zeroed(memory, (size_t)count, sizeof *lines.marks);
        lines.count = lines.marks ? count : 0;
        read_function(&(bytecode_reader){(const uint8_t *)bytecode.data + HEADER_BYTES, &lines});
    }

    text_free(&bytecode);
    return lines;
}

void code_lines_free(const skulk_allocator *memory, code_lines *lines) {
    memory_free(memory, lines->marks);
    *lines = (code_lines){0};
}

code_line code_lines_find(const code_lines *lines, int line) {
    if (!lines->marks) return (code_line){.line = line};

    bool is_in_function = false;
    for (; line < lines->count; line++) {
        uint8_t mark = lines->marks[line];
        if (mark & STARTS_FUNCTION) is_in_function = true;
        if (mark & HAS_FUNCTION_CODE) return (code_line){.line = line};
        if (mark & HAS_FILE_CODE && !is_in_function) return (code_line){.line = line, .is_file_level = true};
    }
    return (code_line){0};
}
