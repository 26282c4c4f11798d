// Takes the tables that a baked level carries.
#ifndef SKULK_NAV_STORED_TABLES_H
#define SKULK_NAV_STORED_TABLES_H

#include "nav/bare_level.h"

/// Finishes a guide from each of the level's tables that fits, and ignores the others. False if memory runs
/// out.
bool stored_tables_load(bare_level *bare, const skulk_level *level);

#endif
