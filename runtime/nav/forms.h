// Works out which form of a level a patch needs.
#ifndef SKULK_NAV_FORMS_H
#define SKULK_NAV_FORMS_H

#include "mesh/patch.h"
#include "nav/bare_level.h"

/// Widens and deepens `form` as far as a plan needs. `natural` is the level in its natural form. Fails with
/// SKULK_LIMIT if the plan has floor beyond its room.
skulk_status form_grow_for(const bare_level *natural, const patch_plan *plan, level_form *form,
                           skulk_error *error);

#endif
