// When a level is replaced by a new version of itself, the tiles that have not changed are copied from the
// mesh of the former version. They come out just as they would if they were built.
//
// A change elsewhere may give a tile's shapes, surfaces and areas other numbers. That is no change of the
// tile, so long as their order stays.
#ifndef SKULK_MESH_REUSE_H
#define SKULK_MESH_REUSE_H

#include "mesh/cell.h"

/// The tile of the builder's `former` mesh that was built from just what a cell holds; or NONE.
uint32_t reuse_find_tile(mesh_builder *builder, const kd_cell *cell);

/// Fills a node with a copy of the tile that has just been found. False if memory or work runs out.
bool reuse_tile(mesh_builder *builder, uint32_t id, uint32_t tile);

#endif
