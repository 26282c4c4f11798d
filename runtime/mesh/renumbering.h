// How the numbers of some shapes, surfaces or areas of one version of a level correspond to those of the
// next.
#ifndef SKULK_MESH_RENUMBERING_H
#define SKULK_MESH_RENUMBERING_H

#include "geometry/arrays.h"

/// Each item has a former number for its key, and the new one for its index. A zeroed one is empty.
typedef sort_array renumbering;

/// False if memory runs out.
bool renumbering_add(const skulk_allocator *memory, renumbering *numbers, uint32_t former, uint32_t now);

/// Call it after the last pair has been added. False unless the pairs are one to one, and keep the order of
/// the numbers; or if memory runs out.
bool renumbering_finish(const skulk_allocator *memory, renumbering *numbers);

/// The new number for a former one, and the other way round. NONE if there is no such pair.
uint32_t renumbering_forward(const renumbering *numbers, uint32_t former);
uint32_t renumbering_backward(const renumbering *numbers, uint32_t now);

#endif
