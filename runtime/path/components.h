// The connected components of a graph's floor, and which of them links lead to. With these, a goal that is
// out of reach costs no search.
#ifndef SKULK_PATH_COMPONENTS_H
#define SKULK_PATH_COMPONENTS_H

#include "path/graph.h"

/// A zeroed one knows nothing yet.
typedef struct components {
    bool are_known;             ///< Clear it when the graph changes.
    index_array of_face;        ///< NONE for a face that cannot be walked.
    index_array first_link_end; ///< For each component, a list of the link ends that can be entered in it.
    index_array next_link_end;
    index_array stack;

    uint32_t origin; ///< The component that components_flood_from was last given.
    uint32_t stamp;
    index_array reached; ///< For each component, `stamp` if the origin reaches it.

    vec3 last_goal;          ///< What components_nearest was last asked, from this origin.
    mesh_point last_nearest; ///< Its answer. It has no face if there was none.
} components;

void components_free(const skulk_allocator *memory, components *components);

/// Finds the components, with a pass over the whole mesh, unless they are known. False if memory runs out.
bool components_find(components *components, const graph *graph);

/// Works out what can be reached from an open face. False if memory runs out.
bool components_flood_from(components *components, const graph *graph, uint32_t face);

/// These two follow components_flood_from.
bool components_reach(const components *components, uint32_t face);
/// The place nearest to `goal` that can be reached from `start`, which is where the flood began.
mesh_point components_nearest(components *components, const graph *graph, mesh_point start, vec3 goal);

#endif
