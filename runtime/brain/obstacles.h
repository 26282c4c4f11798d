// The ids of obstacles, which stay true across loads as those of agents do. The nav gives out their serials.
#ifndef SKULK_BRAIN_OBSTACLES_H
#define SKULK_BRAIN_OBSTACLES_H

#include "brain/types.h"

#include <skulk/query.h>

/// Records that the nav has given out `serial`, and returns the new obstacle's id.
skulk_obstacle obstacles_issue_id(brain *brain, uint64_t serial);

/// Fails with SKULK_NOT_FOUND if no obstacle has had the serial.
skulk_status obstacles_id_of_serial(brain *brain, uint64_t serial, skulk_obstacle *out);

/// Fails with SKULK_GONE if a load has undone the obstacle, and with SKULK_INVALID if the id is not from this
/// world. Whether it has been removed is for the nav to say.
skulk_status obstacles_check_id(brain *brain, skulk_obstacle id);

#endif
