// What the saves of every version share: their first bytes, and the errors for one that is damaged.
#ifndef SKULK_SAVE_FILE_H
#define SKULK_SAVE_FILE_H

#include "base/error.h"

#define SAVE_MAGIC "SKULKSAV"

#define error_damaged_save(error) \
    error_set((error), SKULK_BAD_DATA, "the save is damaged: it holds what Skulk never writes")
#define error_damaged_nav(error) \
    error_set((error), SKULK_BAD_DATA, "the save's obstacles, costs or radii are damaged")
#define error_damaged_bodies(error) error_set((error), SKULK_BAD_DATA, "the save's bodies are damaged")

#endif
