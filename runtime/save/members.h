// The members that many sections of a save have. Each reader fails `in` on what the simulation does not have.
#ifndef SKULK_SAVE_MEMBERS_H
#define SKULK_SAVE_MEMBERS_H

#include "base/bytes.h"
#include "brain/types.h"
#include "nav/nav.h"
#include "save/version1.h"

/// A point is three f64. A price is a u32 name and an f64 cost.
enum { POINT_BYTES = 24, PRICE_BYTES = 12 };

/// Fails with SKULK_BAD_DATA if `in` has failed, or unless `holds`.
skulk_status check_section(brain *brain, reader *in, bool holds);

/// A finite f64 from `least` to `most`. After a failure it gives `least`.
double read_between(reader *in, double least, double most);

static inline vec3 point_from_v1(v1_point point) { return (vec3){point.x, point.y, point.z}; }

/// `prices` has room for MOST_PRICES. False if there are more, or one is for a name that the nav lacks.
bool restore_prices(const nav *nav, v1_list saved, nav_price *prices);

/// A u64 serial and a u32 slot.
void write_id(writer *out, skulk_agent id);

/// A u32: the slot of a living agent.
skulk_status read_living_agent(brain *brain, reader *in, agent **out);

/// The same in a list that goes by rising slot. `least_slot` starts at 0.
skulk_status read_next_agent(brain *brain, reader *in, uint32_t *least_slot, agent **out);

#endif
