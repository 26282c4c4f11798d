// The meshes and tables of a nav's level with its edits. An edit can open a way that the bare level lacks, so
// the bare level's tables count for nothing then, and these take their place until the next edit.
//
// All of it is a cache. table_schedule.h says when it is built, and from when on a run may depend on it.
#ifndef SKULK_NAV_EDITED_TABLES_H
#define SKULK_NAV_EDITED_TABLES_H

#include "nav/edited_mesh.h"
#include "nav/nav.h"

/// For one list of edits. A nav shares it with its successor, so a load that has the same edits builds
/// nothing.
typedef struct edited_tables edited_tables;

/// These two accept NULL. The last release frees it.
edited_tables *edited_tables_retain(edited_tables *tables);
void edited_tables_release(edited_tables *tables);

/// The mesh for a radius with today's edits, however far it has been built; or NULL.
edited_mesh *edited_tables_find(nav *nav, double radius);

/// Finds or begins the mesh for a radius, and builds it as edited_mesh_build does. A radius above 0 first
/// gets all the faces of radius 0. NULL if memory runs out. The mesh lasts until the next edit if its radius
/// is on the schedule, and otherwise until the next call.
edited_mesh *edited_tables_build(nav *nav, double radius, edited_part part, int64_t until);

/// The table for a radius if that is ready, and else that for radius 0; or NULL.
guide *edited_tables_best_guide(nav *nav, double radius);

/// Frees one of the meshes that were built for earlier edits. False if there was none.
bool edited_tables_free_stale_mesh(nav *nav);

#endif
