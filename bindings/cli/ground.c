#include "cli/ground.h"

#include "platform/number.h"

#include <string.h>

bool ground_parse_point(const char *text, skulk_up up, skulk_vec *out) {
    double axes[3];
    int count = 0;
    do {
        text += count > 0;
        text += strspn(text, " ");
        size_t length = strcspn(text, ", ");
        if (count == 3 || !number_parse(text, length, &axes[count++])) return false;
        text += length + strspn(text + length, " ");
    } while (*text == ',');
    if (*text || count < 2) return false;
    *out = count == 3 ? (skulk_vec){axes[0], axes[1], axes[2]}
                      : from_above(up, (skulk_vec){axes[0], axes[1], SKULK_GROUND});
    return true;
}
