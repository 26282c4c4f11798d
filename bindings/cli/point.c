// Reads points as users type them.
#include "cli/point.h"

#include "base/maths.h"
#include "platform/number.h"

#include <string.h>

static const char *skip_spaces(const char *text) { return text + strspn(text, " "); }

bool point_parse(const char *text, skulk_up up, skulk_vec *out) {
    double axes[3];
    int count = 0;
    for (;;) {
        text = skip_spaces(text);
        size_t length = strcspn(text, ", ");
        if (count == 3 || !number_parse(text, length, &axes[count])) return false;
        count++;

        text = skip_spaces(text + length);
        if (*text != ',') break;
        text++;
    }
    if (*text != '\0' || count < 2) return false;

    if (count == 3)
        *out = (skulk_vec){axes[0], axes[1], axes[2]};
    else
        *out = swap_axes(up, (skulk_vec){axes[0], axes[1], SKULK_GROUND});
    return true;
}
