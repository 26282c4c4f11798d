#ifndef SKULK_NAV_HUBS_H
#define SKULK_NAV_HUBS_H
#include "nav/search.h"
static inline void hub_table_destroy(hub_table *table) { (void)table; }
#endif
