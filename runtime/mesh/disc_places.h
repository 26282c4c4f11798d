// Finds the places nearest to a point where a disc fits, on the mesh of radius 0.
#ifndef SKULK_MESH_DISC_PLACES_H
#define SKULK_MESH_DISC_PLACES_H

#include "mesh/disc_contact.h"

typedef struct disc_candidate disc_candidate;

/// Gives places in rising distance from a point, with heights counted as mesh_locate counts them. They are
/// the point itself, on each floor where the disc fits there, and the nearest point of each straight piece of
/// the boundary of the space in which the centre is free. So each connected part of that space gets its
/// nearest place. Round corners are polygons, as on an inflated mesh. A place may come more than once.
///
/// The point itself fits if no wall is nearer than the probe's `least`. Every other place is at least the
/// probe's `clearance` from the walls. The mesh must not change during a search.
typedef struct disc_places {
    const skulk_allocator *memory;
    disc_probe probe;
    face_filter filter;
    vec3 point;
    vec2 target;   ///< The point in lattice units.
    double height; ///< The height that places are compared with, or the ground if none matters.
    /// The search ends at this distance, in the level's units. It starts infinite, and the caller may lower
    /// it.
    double furthest;
    enum { PLACES_NEW, PLACES_LOCATED, PLACES_SEARCHING } stage;
    mesh_point first;           ///< The point itself, if that was given first. Else its face is NONE.
    ARRAY(disc_candidate) heap; ///< What is left to look at, the nearest first.
} disc_places;

typedef struct disc_place {
    mesh_point where;
    nav_spot spot;   ///< The same place. It has the very numbers of the point, if it is the point.
    double distance; ///< From the point, in the level's units.
} disc_place;

typedef enum disc_places_result {
    DISC_PLACE_FOUND,
    DISC_PLACES_PENDING, ///< Nothing yet: call again.
    DISC_PLACES_DONE,    ///< There are no more.
    DISC_PLACES_NO_MEMORY
} disc_places_result;

/// Starts a search, without allocating. With a `filter`, which is copied, the centre must be in a face that
/// it allows, and the borders of the others are boundary too. End the search with disc_places_end.
void disc_places_begin(disc_places *places, const skulk_allocator *memory, const nav_mesh *mesh,
                       double radius, vec3 point, const face_filter *filter);

/// Starts another search in place of one that has not been ended, and keeps its memory. `places` may be
/// zeroed.
void disc_places_restart(disc_places *places, const skulk_allocator *memory, const nav_mesh *mesh,
                         double radius, vec3 point, const face_filter *filter);

/// Takes one step, and adds its work to `work`, in about nanoseconds. A step looks at one leaf, one face or
/// the faces along one wall. It allocates nothing if it gives the point itself first. After
/// DISC_PLACES_NO_MEMORY the search can only be ended.
disc_places_result disc_places_next(disc_places *places, disc_place *out, uint64_t *work);

/// Frees what the search holds. It may be called on a zeroed search, and twice.
void disc_places_end(disc_places *places);

/// The first place of a search, at once. Never returns DISC_PLACES_PENDING, and writes `out` only if it finds
/// a place.
disc_places_result disc_nearest_place(const skulk_allocator *memory, const nav_mesh *mesh, double radius,
                                      vec3 point, const face_filter *filter, nav_spot *out);

#endif
