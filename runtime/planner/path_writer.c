#include "planner/path_writer.h"

#include "planner/rebates.h"
#include "planner/work.h"

/// Builds a path from its end back to its start.
typedef struct path_writer {
    disc_search *search;
    nav_path *path;
    mesh_point last, before_last; ///< The last two corners written.
    double tolls;
} path_writer;

/// Whether a corner between two others turns only by rounding.
static bool is_on_line(ipoint before, ipoint at, ipoint after) {
    ipoint in = ipoint_sub(at, before);
    ipoint out = ipoint_sub(after, at);
    return dot(in, out) >= 0 && fabs((double)cross(in, out)) <= ROUNDING * ipoint_distance(before, after);
}

/// Adds the corner before those written so far. `link` leads from it to the one written last, or is NONE.
static bool add_corner(path_writer *writer, mesh_point place, uint32_t link) {
    search_space *space = writer->search->space;
    nav_path *path = writer->path;
    uint32_t count = path->corners.count;
    space->work += WORK_PER_CORNER_WRITTEN;

    if (count > 0 && link == NONE) writer->tolls += space_leg_toll(space, place, writer->last);
    if (count > 0 && link != NONE) writer->tolls += space_landing_toll(space, place, writer->last);

    // The corner written last gives way to this one if the path does not turn there.
    bool is_walked = count > 0 && link == NONE;
    bool repeats = is_walked && same_point(place.at, writer->last.at);
    if (repeats) return true;

    bool may_drop_last = is_walked && count > 1 && path->corners.items[count - 1].link == NONE;
    if (may_drop_last && is_on_line(place.at, writer->last.at, writer->before_last.at))
        path->corners.count--;
    else
        writer->before_last = writer->last;

    writer->last = place;
    return array_push(space->memory, &path->corners,
                      (nav_corner){mesh_point_position(space->mesh, place), link});
}

/// Adds the vertices of a node's pivot, from the one where the path leaves it back to the one where it came.
static bool add_node(path_writer *writer, const search_node *node, int departure, uint32_t link) {
    disc_search *search = writer->search;
    for (int vertex = departure;; vertex -= node->turn) {
        mesh_point place = pivots_place_vertex(&search->pivots, search->space, node->pivot, vertex);
        ASSERT(place.face != NONE);
        if (!add_corner(writer, place, link)) return false;
        if (vertex == node->vertex) return true;
    }
}

static void reverse_corners(nav_path *path) {
    nav_corner *corners = path->corners.items;
    for (uint32_t low = 0, high = path->corners.count - 1; low < high; low++, high--) {
        nav_corner swapped = corners[low];
        corners[low] = corners[high];
        corners[high] = swapped;
    }
}

bool path_write(disc_search *search, nav_path *path) {
    path_writer writer = {.search = search, .path = path};
    const search_node *best = &search->nodes.items[search->best];
    path->corners.count = 0;

    if (!add_node(&writer, best, best->vertex, NONE)) return false;
    for (const search_node *child = best; child->parent != NONE;
         child = &search->nodes.items[child->parent]) {
        uint32_t link = child->is_by_link ? search->pivots.pivots.items[child->pivot].link_end / 2 : NONE;
        if (!add_node(&writer, &search->nodes.items[child->parent], child->departure, link)) return false;

        search_node copy = *child;
        if (copy.has_broken) writer.tolls += rebates_net_toll(search, &copy);
    }

    reverse_corners(path);
    path->cost = (best->cost - writer.tolls) / search->space->mesh->level->lattice.scale;
    return true;
}

void path_reverse(nav_path *path) {
    reverse_corners(path);

    // Each link led to the corner that is now before its own.
    nav_corner *corners = path->corners.items;
    for (uint32_t i = 0; i < path->corners.count; i++)
        corners[i].link = i + 1 < path->corners.count ? corners[i + 1].link : NONE;
}

void path_merge_tiny_bends(nav_path *path, double radius) {
    nav_corner *corners = path->corners.items;
    uint32_t count = path->corners.count;
    uint32_t kept = 0;
    for (uint32_t first = 0; first < count;) {
        uint32_t last = first;
        while (last + 1 < count && corners[last].link == NONE &&
               vec2_distance(plan(corners[first].at), plan(corners[last + 1].at)) <= 2 * radius)
            last++;

        // The ends of the path stay as they are. The middle of a bend is clear of both its walls.
        uint32_t chosen = (first + last) / 2;
        if (first == 0) chosen = first;
        if (last + 1 == count) chosen = last;
        corners[kept++] = (nav_corner){corners[chosen].at, corners[last].link};
        first = last + 1;
    }
    path->corners.count = kept;
}

void path_measure(nav_path *path) {
    const nav_corner *corners = path->corners.items;
    path->length = 0;
    for (uint32_t i = 1; i < path->corners.count; i++)
        path->length += vec2_distance(plan(corners[i - 1].at), plan(corners[i].at));
}
