// Low ceilings. The floor under one is an area with a name such as "headroom 1.4", which a taller body may
// not enter. So one mesh serves bodies of every height, as it does those with different `costs`.
#include "nav/state.h"

#include <string.h>

#define HEADROOM_PREFIX "headroom "

/// A body fits under a ceiling that is lower than itself by no more than rounding.
#define ROUNDING_SHARE 1e-6

/// The headroom that a name gives, or infinity. The number is read here because strtod follows the locale.
static double headroom_of(const char *name) {
    if (strncmp(name, HEADROOM_PREFIX, strlen(HEADROOM_PREFIX)) != 0) return INFINITY;
    const char *digits = name + strlen(HEADROOM_PREFIX);

    double number = 0;
    double divisor = 1;
    bool is_past_point = false;
    for (const char *at = digits; *at; at++) {
        if (*at == '.' && !is_past_point) {
            is_past_point = true;
            continue;
        }
        if (*at < '0' || *at > '9') return INFINITY;
        number = 10 * number + (*at - '0');
        if (is_past_point) divisor *= 10;
    }
    return *digits ? number / divisor : INFINITY;
}

static bool has_price(const nav_price *prices, uint32_t count, uint32_t name) {
    for (uint32_t i = 0; i < count; i++)
        if (prices[i].name == name) return true;
    return false;
}

void nav_bar_low_ceilings(const nav *nav, double height, nav_price *prices, uint32_t *count, uint32_t most) {
    for (uint32_t name = 0; name < nav_name_count(nav) && *count < most; name++) {
        bool is_too_low = headroom_of(nav_name(nav, name)) < height * (1 - ROUNDING_SHARE);
        if (is_too_low && !has_price(prices, *count, name))
            prices[(*count)++] = (nav_price){.name = name, .cost = INFINITY};
    }
}
