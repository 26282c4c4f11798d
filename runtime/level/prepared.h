// A level made ready for meshing: its shapes as segments on the lattice, and all else about it that never
// changes in play. It keeps no pointer into the skulk_level that it was made from.
//
// Positions are in lattice units. Heights stay in the level's own units.
#ifndef SKULK_LEVEL_PREPARED_H
#define SKULK_LEVEL_PREPARED_H

#include "geometry/box_tree.h"
#include "geometry/segments.h"
#include "level/added_names.h"

#include <skulk/level.h>

/// A plane that some floor lies in.
typedef struct surface {
    ipoint anchor;
    double height;           ///< At `anchor`.
    double slope_x, slope_y; ///< The rise for each lattice unit.
    double low, high;        ///< The lowest and highest points of that floor.
    double climb;            ///< The highest step by which it joins another surface.
    double size;             ///< Twice its floor's area. Of two that collide, the smaller is the floor.
    uint64_t patch;          ///< The id of the edit that has brought it, or 0.
} surface;

/// What a shape does to the positions inside it.
typedef enum shape_role {
    ROLE_FLOOR,
    ROLE_WALL,
    ROLE_PIT,
    ROLE_AREA,

    // Only meshes have shapes with these roles.
    ROLE_OBSTACLE,
    ROLE_FENCE,      ///< An obstacle that eyes see through.
    ROLE_FREE_SPACE, ///< Where it winds above zero, a body is clear of every wall.
    ROLE_WALL_MARGIN ///< A body inside it is too near one wall, on the surfaces that it lists.
} shape_role;

/// What the segments with one `shape` index have in common.
typedef struct prepared_shape {
    shape_role role;
    uint32_t index; ///< The surface of a floor, the surface that a pit has to itself, or the area of an area.
    range surfaces; ///< A wall margin's, in its mesh's `margin_surfaces`.

    /// A wall, pit, area or obstacle applies to the surfaces that come between these heights inside this box.
    ibox box;
    double low, high;

    uint32_t area;                   ///< That of a floor that has been read from another mesh.
    const struct level_patch *patch; ///< The edit that has brought it, or NULL.
} prepared_shape;

typedef ARRAY(prepared_shape) prepared_shape_array;

/// The area of the floor that no area shape covers. Where shapes overlap, the one with the higher area wins.
enum { PLAIN_FLOOR_AREA = 0 };

/// Area shapes that follow each other with the same name and cost are one area.
typedef struct prepared_area {
    uint32_t name; ///< In `names`, or NONE.
    double cost;
    ibox box;
} prepared_area;

typedef struct prepared_link {
    uint32_t name; ///< In `names`, or NONE.
    char *action;  ///< May be NULL.
    vec3 from, to; ///< In the level's units. They are moved onto the floor once there is a mesh.
    double cost;   ///< Below zero for its length.
    bool both_ways;
    bool is_vacant;    ///< It is a slot that no edit has, and is barred.
    uint32_t capacity; ///< 0 for no limit.
} prepared_link;

/// Link i has the ends 2i, where it starts, and 2i + 1. See link_index.h.
typedef struct indexed_link_end {
    ipoint at;
    uint32_t end;
} indexed_link_end;

/// A triangle that blocks sight, in the level's units.
typedef struct solid {
    vec3 a, b, c;
} solid;

/// A level is first prepared for its own floors alone. It is prepared again when an edit needs more.
typedef struct level_form {
    bool is_wide; ///< The lattice covers all of the level's `room`, and not only its `bounds`.
    bool is_deep; ///< It counts as having floors over one another.
} level_form;

#define NATURAL_FORM ((level_form){.is_wide = false})

static inline bool level_forms_are_equal(level_form a, level_form b) {
    return a.is_wide == b.is_wide && a.is_deep == b.is_deep;
}

/// The shapes of the floor and of the pits of a level's first grid.
enum { FIRST_GRID_FLOOR_SHAPE, FIRST_GRID_PIT_SHAPE };

typedef struct prepared_level {
    skulk_allocator memory;
    uint32_t users; ///< A reference count.
    uint64_t fingerprint;
    /// Saves that hold this one open too: see former.h. It is `fingerprint` if there is no former level.
    uint64_t former_fingerprint;

    lattice lattice;
    box3 bounds;         ///< Of the floors and of any declared room, in the level's units.
    box3 room;           ///< Edits may put floor here, as seen from above.
    ibox box;            ///< All that can have floor in this form, with a narrow border.
    double climb;        ///< The level's `max_climb`.
    bool flat;           ///< All floor is at one height, on surface 0.
    bool pits_are_floor; ///< It is a level for those who fly: see airborne.h.
    bool is_deep;        ///< It is `stacked`, whatever its own floors are.
    bool is_placed;      ///< It is a piece on another level's lattice, and its solids are kept elsewhere.

    double floor_diagonal;  ///< Of the box of its floors, in lattice units; 0 if it has none.
    double plane_tolerance; ///< A floor is plane if no point of it is further from its plane.

    segment_array segments;
    prepared_shape_array shapes;
    ARRAY(surface) surfaces;
    ARRAY(prepared_area) areas;
    ARRAY(prepared_link) links;
    ARRAY(indexed_link_end) link_ends; ///< In order of x. It is filled once the ends are on the floor.

    ARRAY(char *) names;    ///< The distinct names of areas and links.
    index_array name_slots; ///< A hash table of indices into `names`.
    /// The names that edits have brought, whose numbers follow those of `names`. NULL until the first edit.
    const added_names *added_names;

    ARRAY(solid) solids;
    box_tree solid_tree;

    // What the survey finds while the first mesh is built. A flat level needs no survey.
    bool surveyed;
    bool stacked;          ///< Some floor lies over another.
    sort_array collisions; ///< The sorted collision_key of each pair of surfaces that run into each other.
} prepared_level;

// Making one (prepare.c).

/// Prepares a level, and gives it one user. Fails with SKULK_BAD_DATA if the level has neither floor nor
/// room, and with SKULK_LIMIT if its shapes are too many or too tangled.
skulk_status prepared_level_create(const skulk_allocator *memory, const skulk_level *level, level_form form,
                                   prepared_level **out, skulk_error *error);

/// The same for a piece that is to lie on `host`, with its origin at `offset`. It needs no floor. Its links
/// stay in its own coordinates.
skulk_status prepared_level_create_on(const prepared_level *host, const skulk_level *level, vec3 offset,
                                      prepared_level **out, skulk_error *error);

// Its lifetime and its names (prepared.c).

/// Takes away one user, and frees the level if that was the last. Accepts NULL.
void prepared_level_release(prepared_level *prepared);

/// Makes the table for up to `most` names. Call it once, before any other call about names. False if memory
/// runs out.
bool prepared_reserve_names(prepared_level *prepared, uint32_t most);

/// Finds a name, or adds a copy of it. NULL gives NONE. False if memory runs out.
bool prepared_add_name(prepared_level *prepared, const char *name, uint32_t *id);

/// NONE for NULL, and if no area or link has that name.
uint32_t prepared_find_name(const prepared_level *prepared, const char *name);

/// NULL for NONE.
static inline const char *prepared_name(const prepared_level *prepared, uint32_t name) {
    if (name == NONE) return NULL;
    if (name < prepared->names.count) return prepared->names.items[name];
    return array_at(&prepared->added_names->texts, name - prepared->names.count);
}

static inline uint32_t prepared_name_count(const prepared_level *prepared) {
    return prepared->names.count + (prepared->added_names ? prepared->added_names->texts.count : 0);
}

// Heights (surfaces.c).

/// The height of a surface at a position. Beyond its floor, it never rises or falls past that floor's own
/// extremes.
static inline double surface_height(const surface *surface, vec2 at) {
    double on_plane = surface->height + surface->slope_x * (at.x - surface->anchor.x) +
                      surface->slope_y * (at.y - surface->anchor.y);
    return clamp(on_plane, surface->low, surface->high);
}

/// Adds a horizontal surface, and returns its index; or NONE if memory runs out. A flat level only ever has
/// one surface, so there every call gives that one.
uint32_t prepared_add_horizontal_surface(prepared_level *prepared, double height, double climb, double size);

/// The level's `max_climb`, with an allowance for rounding.
double prepared_step(const prepared_level *prepared);

/// Whether a body can step between two surfaces across the edge from `a` to `b`.
bool surfaces_join(const prepared_level *prepared, uint32_t one, uint32_t other, ipoint a, ipoint b);

/// Gives a range of heights for a surface. The ranges of any two surfaces that can join overlap.
void surface_reach(const prepared_level *prepared, uint32_t id, double *lowest, double *highest);

/// Whether two surfaces come within a step of each other anywhere over a triangle.
bool surfaces_collide(const prepared_level *prepared, uint32_t one, uint32_t other, const ipoint corners[3]);

/// Orders the surfaces, for when two compete: to be the floor where they collide, or to join a third. A later
/// edit's comes first, then the smaller, and then the higher. One that has no size comes last.
bool surface_outranks(const prepared_level *prepared, uint32_t one, uint32_t other);

/// Says that where two surfaces collide, `winner` is the floor.
static inline uint64_t collision_key(uint32_t winner, uint32_t loser) {
    return (uint64_t)winner << 32 | loser;
}

/// Whether the survey found that two surfaces run into each other, and that `winner` is the floor there.
bool surface_displaces(const prepared_level *prepared, uint32_t winner, uint32_t loser);

/// Describes a wall, pit, area or obstacle that has these points, and lies in `box`. Its `index` is 0.
prepared_shape prepared_shape_of(const prepared_level *prepared, shape_role role, const vec3 *points,
                                 size_t count, ibox box);

/// Whether a wall, pit, area or obstacle applies to a surface.
bool shape_reaches_surface(const prepared_shape *shape, const surface *surface);

#endif
