// Builds the labels of a hub table, a small step at a time.
#ifndef SKULK_PATH_HUB_BUILDER_H
#define SKULK_PATH_HUB_BUILDER_H

#include "path/hub_chains.h"

typedef struct hub_builder hub_builder;

/// The builder gives labels to `table`, which has its chains. All three must outlive it. NULL if memory runs
/// out.
hub_builder *hub_builder_create(const graph *graph, const arc_list *arcs, hub_table *table);
/// Accepts NULL.
void hub_builder_destroy(hub_builder *builder);

/// Takes one step, which is one search at the most, and adds its cost in nanoseconds or so to `*work`. Call
/// it again only after BUILD_GOING_ON.
build_status hub_builder_step(hub_builder *builder, int64_t *work);

/// About how much has been done, from 0 to 1.
double hub_builder_progress(const hub_builder *builder);

#endif
