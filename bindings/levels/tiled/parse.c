// Tells XML from JSON by a file's first character, whatever its extension says.
#include "levels/tiled/parse.h"

#include "levels/scanner.h"

#include <string.h>

// Whether the file starts with a byte order mark of UTF-16, and then with <.
static bool is_utf16_xml(source_file file) {
    enum { START_SIZE = 4 };
    if (file.size < START_SIZE) return false;

    bool is_little_endian = memcmp(file.text, "\xFF\xFE<\0", START_SIZE) == 0;
    bool is_big_endian = memcmp(file.text, "\xFE\xFF\0<", START_SIZE) == 0;
    return is_little_endian || is_big_endian;
}

skulk_status parse_file(tree_builder *builder, source_file file, const char *root_name,
                        const tree_element **out) {
    parse_input input = {
        .text = file.text, .size = file.size, .start = {file.path, 1}, .root_name = root_name};

    // An editor that saves as UTF-16 leaves the declaration saying UTF-8.
    if (is_utf16_xml(file)) {
        input.encoding = "UTF-16";
        return parse_xml(builder, input, out);
    }

    // XML allows nothing before its declaration, but a blank line there harms nobody.
    scanner scanner;
    TRY(scan_begin(&scanner, builder->reader, file));
    word first = scan_word(&scanner);
    if (first.length == 0) return scan_bad_data(&scanner, "the file is empty");
    input.text = first.text;
    input.size = (size_t)(scanner.end - first.text);
    input.start = scanner.where;

    if (first.text[0] == '<') return parse_xml(builder, input, out);
    if (first.text[0] == '{') return parse_json(builder, input, out);
    return scan_bad_data(&scanner, "found \"%.*s\" where a Tiled %s starts with < or {", WORD_SHOWN(first),
                         root_name);
}
