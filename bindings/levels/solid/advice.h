// Works out which option would find a floor in a scene that has none, by trying them.
#ifndef SKULK_LEVELS_ADVICE_H
#define SKULK_LEVELS_ADVICE_H

#include "base/phrase.h"

#include <skulk/readers.h>

typedef bool floor_test(const void *user, const skulk_read_options *options);

/// The end of a message, such as `; up = "z" would find some`. It is empty if nothing that was tried did.
/// `size` is the scene's longer side, as seen from above.
phrase advise_on_floor(const skulk_read_options *options, double size, floor_test *finds_floor,
                       const void *user);

#endif
