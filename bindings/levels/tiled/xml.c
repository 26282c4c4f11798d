// Tiled's XML, parsed by expat.
#include "levels/tiled/parse.h"

#ifdef SKULK_WITH_EXPAT

#include "platform/text.h"

#include <expat.h>
#include <limits.h>
#include <string.h>

typedef struct xml_file {
    tree_builder *builder;
    parse_input input;
    XML_Parser parser;
    skulk_status status; // The first failure of a handler. Expat may call others after it.

    tree_element *root;
    tree_element *open_elements[TREE_MAX_DEPTH];
    size_t depth;
    bool in_cell;     // The parser is within a <tile> of a layer's data.
    text_buffer text; // Of the innermost open element.
} xml_file;

// Expat's memory hooks take no context.
static _Thread_local const skulk_allocator *expat_memory;

static void *expat_resize(void *block, size_t size) { return memory_resize(expat_memory, block, size, 1); }
static void *expat_take(size_t size) { return expat_resize(NULL, size); }
static void expat_free(void *block) { memory_free(expat_memory, block); }

static location current_line(const xml_file *xml) {
    location where = xml->input.start;
    where.line += (size_t)XML_GetCurrentLineNumber(xml->parser) - 1;
    return where;
}

// NULL outside the root.
static tree_element *innermost_element(const xml_file *xml) {
    return xml->depth > 0 ? xml->open_elements[xml->depth - 1] : NULL;
}

static void stop_on_failure(xml_file *xml, skulk_status status) {
    xml->status = status;
    if (status != SKULK_OK) XML_StopParser(xml->parser, XML_FALSE);
}

static bool holds_cells(const tree_element *element) {
    return element_is(element, "data") || element_is(element, "chunk");
}

static bool keeps_text(const tree_element *element) {
    return holds_cells(element) || element_is(element, "property") || element_is(element, "item");
}

// An element for each cell would take much memory, so a layer's <tile>s become comma-separated text. Expat
// lists attributes as a name and a value in turn.
static void open_cell(xml_file *xml, const char **attributes) {
    while (attributes[0] && strcmp(attributes[0], "gid") != 0) attributes += 2;

    text_add(&xml->text, attributes[0] ? attributes[1] : "0");
    text_add(&xml->text, ",");
    xml->in_cell = true;
}

static skulk_status open_element(xml_file *xml, const char *name, const char **attributes) {
    const level_reader *reader = xml->builder->reader;
    if (xml->in_cell) return bad_data(reader, current_line(xml), "a layer's <tile> has <%.40s> in it", name);

    tree_element *parent = innermost_element(xml);
    if (holds_cells(parent) && strcmp(name, "tile") == 0) {
        open_cell(xml, attributes);
        return SKULK_OK;
    }
    if (xml->depth == TREE_MAX_DEPTH)
        return past_limit(reader, current_line(xml), "nested past the limit of %d", TREE_MAX_DEPTH);

    tree_element *element;
    TRY(tree_add_element(xml->builder, parent, name, current_line(xml), &element));
    for (; attributes[0]; attributes += 2)
        TRY(tree_add_attribute(xml->builder, element, attributes[0], attributes[1]));

    if (!parent) xml->root = element;
    xml->open_elements[xml->depth++] = element;
    text_cut(&xml->text, 0);
    return SKULK_OK;
}

static skulk_status close_element(xml_file *xml) {
    if (xml->in_cell) {
        xml->in_cell = false;
        return SKULK_OK;
    }

    ASSERT(xml->depth > 0);
    tree_element *element = xml->open_elements[--xml->depth];
    if (xml->text.failed) return no_memory_at(xml->builder->reader, element->where);

    TRY(tree_set_text(xml->builder, element, xml->text.data, xml->text.length));
    text_cut(&xml->text, 0);
    return SKULK_OK;
}

static void on_start(void *user, const char *name, const char **attributes) {
    xml_file *xml = user;
    if (xml->status == SKULK_OK) stop_on_failure(xml, open_element(xml, name, attributes));
}

static void on_end(void *user, const char *name) {
    (void)name;
    xml_file *xml = user;
    if (xml->status == SKULK_OK) stop_on_failure(xml, close_element(xml));
}

static void on_text(void *user, const char *text, int length) {
    xml_file *xml = user;
    if (keeps_text(innermost_element(xml))) text_add_bytes(&xml->text, text, (size_t)length);
}

// Old maps name a DTD, which is never fetched. Entities of a file's own could make a small one huge.
static void on_doctype(void *user, const char *name, const char *system_id, const char *public_id,
                       int has_subset) {
    (void)name;
    (void)system_id;
    (void)public_id;
    xml_file *xml = user;
    if (!has_subset) return;

    skulk_status status = bad_data(xml->builder->reader, current_line(xml),
                                   "the DOCTYPE declares entities or the like, which Tiled never writes");
    stop_on_failure(xml, status);
}

// Notepad's "ANSI" is Windows-1252, which has its accented letters where Latin-1 does. The bytes in which the
// two differ are refused.
static int on_unknown_encoding(void *user, const char *name, XML_Encoding *encoding) {
    (void)user;
    if (!text_same_any_case(name, "windows-1252")) return XML_STATUS_ERROR;

    for (int byte = 0; byte <= UCHAR_MAX; byte++) {
        bool differs_from_latin_1 = byte >= 0x80 && byte < 0xA0;
        encoding->map[byte] = differs_from_latin_1 ? -1 : byte;
    }
    encoding->data = NULL;
    encoding->convert = NULL;
    encoding->release = NULL;
    return XML_STATUS_OK;
}

static bool stopped_outside_ascii(const xml_file *xml) {
    size_t at = (size_t)XML_GetCurrentByteIndex(xml->parser);
    return at < xml->input.size && (unsigned char)xml->input.text[at] > SCHAR_MAX;
}

static skulk_status report_expat_error(const xml_file *xml) {
    const level_reader *reader = xml->builder->reader;
    const tree_element *element = innermost_element(xml);
    location where = current_line(xml);

    enum XML_Error code = XML_GetErrorCode(xml->parser);
    switch (code) {
    case XML_ERROR_NO_MEMORY: return no_memory_at(reader, where);
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
    case XML_ERROR_PARTIAL_CHAR:
    case XML_ERROR_UNCLOSED_CDATA_SECTION:
        return bad_data(reader, where, "the file is cut off: it ends inside <%.40s>",
                        element ? element->name : "...");
    default: break;
    }

    if (code == XML_ERROR_INVALID_TOKEN && stopped_outside_ascii(xml))
        return bad_data(reader, where, "a character is not UTF-8; save the file as UTF-8");
    return bad_data(reader, where, "the XML is wrong: %s", XML_ErrorString(code));
}

static skulk_status run_parser(xml_file *xml) {
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    XML_SetUnknownEncodingHandler(xml->parser, on_unknown_encoding, NULL);

    // The text goes in as one piece, since expat reads a long token again from its start for each piece more.
    _Static_assert(READ_MAX_FILE_BYTES <= INT_MAX / 2, "expat doubles an int to size its buffer");
    ASSERT(xml->input.size <= READ_MAX_FILE_BYTES);
    enum XML_Status result = XML_Parse(xml->parser, xml->input.text, (int)xml->input.size, XML_TRUE);

    TRY(xml->status);
    return result == XML_STATUS_OK ? SKULK_OK : report_expat_error(xml);
}

skulk_status parse_xml(tree_builder *builder, parse_input input, const tree_element **out) {
    static const XML_Memory_Handling_Suite hooks = {expat_take, expat_resize, expat_free};
    const level_reader *reader = builder->reader;
    expat_memory = reader->memory;

    xml_file xml = {.builder = builder, .input = input, .text.heap = *reader->memory};
    xml.parser = XML_ParserCreate_MM(input.encoding, &hooks, NULL);
    if (!xml.parser) return no_memory_at(reader, input.start);

    skulk_status status = run_parser(&xml);
    XML_ParserFree(xml.parser);
    text_free(&xml.text);
    TRY(status);

    if (!element_is(xml.root, input.root_name))
        return bad_data(reader, input.start, "found <%.40s> where a Tiled %s starts with <%s>",
                        xml.root ? xml.root->name : "", input.root_name, input.root_name);
    *out = xml.root;
    return SKULK_OK;
}

#else

skulk_status parse_xml(tree_builder *builder, parse_input input, const tree_element **out) {
    (void)out;
    return missing_library(builder->reader, whole_file(input.start.path), "Tiled's XML format", "expat");
}

#endif
