#include "levels/tiled/tree.h"

#ifdef SKULK_WITH_EXPAT

#include "platform/text.h"

#include <expat.h>
#include <limits.h>
#include <string.h>

typedef struct xml_file {
    forest *trees;
    XML_Parser parser;
    tree_source source;
    skulk_status status;
    element *root, *open[TREE_MAX_DEPTH];
    size_t depth;
    bool in_cell;     ///< Within a <tile> of a layer's data.
    text_buffer text; ///< Of the innermost element.
} xml_file;

// Expat's memory hooks take no context.
static _Thread_local const skulk_allocator *expat_heap;

static void *expat_resize(void *block, size_t size) { return heap_resize(expat_heap, block, size, 1); }
static void *expat_take(size_t size) { return expat_resize(NULL, size); }
static void expat_free(void *block) { heap_free(expat_heap, block); }

static place here(const xml_file *xml) {
    return (place){xml->source.start.path,
                   xml->source.start.line + (size_t)XML_GetCurrentLineNumber(xml->parser) - 1};
}

static void stop_on_failure(xml_file *xml, skulk_status status) {
    xml->status = status;
    if (status != SKULK_OK) XML_StopParser(xml->parser, XML_FALSE);
}

static bool holds_cells(const element *node) { return element_is(node, "data") || element_is(node, "chunk"); }

static skulk_status open_element(xml_file *xml, const char *name, const char **attributes) {
    element *parent = xml->depth ? xml->open[xml->depth - 1] : NULL;
    if (xml->in_cell)
        return bad_data(xml->trees->reading, here(xml), "a layer's <tile> has <%.40s> in it", name);
    // An element for each cell would take much memory, so they become comma-separated text.
    if (holds_cells(parent) && strcmp(name, "tile") == 0) {
        while (*attributes && strcmp(*attributes, "gid") != 0) attributes += 2;
        text_add(&xml->text, *attributes ? attributes[1] : "0");
        text_add(&xml->text, ",");
        xml->in_cell = true;
        return SKULK_OK;
    }
    if (xml->depth == TREE_MAX_DEPTH)
        return fail_at(xml->trees->reading, here(xml), SKULK_LIMIT, "nested past the limit of %d",
                       TREE_MAX_DEPTH);
    element *node;
    TRY(tree_add_element(xml->trees, parent, name, here(xml), &node));
    for (; *attributes; attributes += 2)
        TRY(tree_add_attribute(xml->trees, node, attributes[0], attributes[1]));
    if (!parent) xml->root = node;
    xml->open[xml->depth++] = node;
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
    if (xml->status != SKULK_OK || xml->in_cell) {
        xml->in_cell = false;
        return;
    }
    element *node = xml->open[--xml->depth];
    const char *text = "";
    if (xml->text.length > 0) text = arena_copy_text(&xml->trees->memory, xml->text.data, xml->text.length);
    if (!text || xml->text.failed)
        stop_on_failure(xml, no_memory_at(xml->trees->reading, node->where));
    else
        node->text = text;
    text_cut(&xml->text, 0);
}

static void on_text(void *user, const char *text, int length) {
    xml_file *xml = user;
    const element *node = xml->depth ? xml->open[xml->depth - 1] : NULL;
    if (holds_cells(node) || element_is(node, "property") || element_is(node, "item"))
        text_add_bytes(&xml->text, text, (size_t)length);
}

// Old maps name a DTD, which is never fetched. Entities of a file's own could make a small one huge.
static void on_doctype(void *user, const char *name, const char *system, const char *public_id,
                       int has_subset) {
    (void)name;
    (void)system;
    (void)public_id;
    xml_file *xml = user;
    if (has_subset)
        stop_on_failure(xml, bad_data(xml->trees->reading, here(xml),
                                      "the DOCTYPE declares entities or the like, which Tiled never writes"));
}

// Notepad's "ANSI" is Windows-1252, which has its accented letters where Latin-1 does.
static int on_encoding(void *user, const char *name, XML_Encoding *encoding) {
    (void)user;
    for (int i = 0; i < 256; i++) encoding->map[i] = i >= 0x80 && i < 0xA0 ? -1 : i;
    encoding->data = NULL;
    encoding->convert = NULL;
    encoding->release = NULL;
    return text_same_any_case(name, "windows-1252") ? XML_STATUS_OK : XML_STATUS_ERROR;
}

static skulk_status explain(const xml_file *xml) {
    const reader *reading = xml->trees->reading;
    enum XML_Error code = XML_GetErrorCode(xml->parser);
    if (code == XML_ERROR_NO_MEMORY) return no_memory_at(reading, here(xml));
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN || code == XML_ERROR_PARTIAL_CHAR ||
        code == XML_ERROR_UNCLOSED_CDATA_SECTION)
        return bad_data(reading, here(xml), "the file is cut off: it ends inside <%.40s>",
                        xml->depth ? xml->open[xml->depth - 1]->name : "...");
    size_t at = (size_t)XML_GetCurrentByteIndex(xml->parser);
    if (code == XML_ERROR_INVALID_TOKEN && at < xml->source.size &&
        (unsigned char)xml->source.text[at] >= 0x80)
        return bad_data(reading, here(xml), "a character is not UTF-8; save the file as UTF-8");
    return bad_data(reading, here(xml), "the XML is wrong: %s", XML_ErrorString(code));
}

static skulk_status parse(xml_file *xml) {
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    XML_SetUnknownEncodingHandler(xml->parser, on_encoding, NULL);
    // In one piece, since expat reads a long token again from its start for each piece more.
    _Static_assert(READ_MAX_FILE_BYTES <= INT_MAX / 2, "expat doubles an int to size its buffer");
    enum XML_Status result = XML_Parse(xml->parser, xml->source.text, (int)xml->source.size, XML_TRUE);
    return result == XML_STATUS_OK || xml->status != SKULK_OK ? xml->status : explain(xml);
}

skulk_status tree_from_xml(forest *trees, tree_source source, const element **out) {
    static const XML_Memory_Handling_Suite memory = {expat_take, expat_resize, expat_free};
    xml_file xml = {.trees = trees, .source = source, .text.heap = *trees->reading->heap};
    expat_heap = trees->reading->heap;
    xml.parser = XML_ParserCreate_MM(source.encoding, &memory, NULL);
    if (!xml.parser) return no_memory_at(trees->reading, source.start);
    skulk_status status = parse(&xml);
    XML_ParserFree(xml.parser);
    text_free(&xml.text);
    *out = xml.root;
    if (status != SKULK_OK || element_is(xml.root, source.root_name)) return status;
    return bad_data(trees->reading, source.start, "found <%.40s> where a Tiled %s starts with <%s>",
                    xml.root ? xml.root->name : "", source.root_name, source.root_name);
}

#else

skulk_status tree_from_xml(forest *trees, tree_source source, const element **out) {
    (void)out;
    return left_out(trees->reading, ((place){source.start.path, 0}), "Tiled's XML format", "expat");
}

#endif
