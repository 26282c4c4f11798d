// The section of a save that holds what NAVI does not say of obstacles. It lists those that are not plain, by
// rising id, to the section's end:
//
// | u64 | The obstacle's id.                                        |
// | u8  | What it blocks: 0 feet and eyes, 1 feet, 2 eyes.          |
// | f64 | Its height; infinite for none.                            |
// | f64 | Its cost; infinite for none.                              |
// | u64 | The serial of its owner, who may have been removed; or 0. |
#ifndef SKULK_SAVE_OBSTACLE_TRAITS_H
#define SKULK_SAVE_OBSTACLE_TRAITS_H

#include "nav/nav.h"

/// All of a row but the id. The reader fails `in` on traits that no obstacle can have.
void write_obstacle_traits(writer *out, obstacle_traits traits);
obstacle_traits read_obstacle_traits(reader *in);

void write_obstacle_section(writer *out, const nav *nav);

/// The traits of obstacle `id`. Ask for each saved obstacle in turn: if that leaves any of the section, it is
/// damaged.
obstacle_traits read_traits_of_obstacle(reader *section, uint64_t id);

#endif
