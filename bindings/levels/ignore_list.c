// Keeps track of which names of `ignore_layers` have been used.
#include "levels/ignore_list.h"

#include "platform/text.h"

enum { MOST_TRACKED = 64 };

bool ignore_list_has(ignore_list *list, const level_reader *reader, const char *name) {
    if (!reader_ignores(reader, name)) return false;

    for (size_t i = 0; i < reader->options.ignore_layer_count && i < MOST_TRACKED; i++)
        if (text_same_any_case(name, reader->options.ignore_layers[i])) list->used |= (uint64_t)1 << i;
    return true;
}

void ignore_list_warn_of_unused(ignore_list list, const level_reader *reader, const char *path,
                                const char *things) {
    for (size_t i = 0; i < reader->options.ignore_layer_count && i < MOST_TRACKED; i++)
        if (!(list.used >> i & 1))
            reader_warn(reader, whole_file(path), "ignore_layers names \"%.100s\", which leaves out no %s",
                        reader->options.ignore_layers[i], things);
}
