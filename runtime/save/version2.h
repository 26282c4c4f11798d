// Version 2 of the save format, and its reader. As with version 1, nothing here refers to the live state.
//
// A file is SAVE_MAGIC, a u32 version, its sections, and a u64 checksum. A section is four letters that name
// it, a u32 size, and that many bytes. Three rules let the format grow without a new version:
// - A reader skips a section whose name it does not know.
// - A section that is absent is empty, and one that is empty is not written. Only the world's must be there.
// - A reader ignores what follows the members that it knows, in a section and in a body.
//
// | Name | Holds                                                                                    |
// |------|------------------------------------------------------------------------------------------|
// | WRLD | The members of v2_save from `level_fingerprint` to `slot_count`.                         |
// | EDTN | The world's edition, as a u32. It is absent for edition 1.                               |
// | CODE | The behaviours, as in version 1.                                                         |
// | OBJS | The engine's objects, as in version 1.                                                   |
// | NAVI | A v1_nav.                                                                                |
// | OBST | What NAVI does not say of obstacles: see obstacle_traits.h.                              |
// | EDIT | Edits of the level, and changed cells: see edits.h.                                      |
// | BODY | A v2_crowd.                                                                              |
// | STER | A u32 layout, and the state of steering and planning in that layout.                     |
// | GRID | The layout of the crowd's grid: see body_grid.h. A hash leaves it out.                   |
// | FACE | The faces of bodies that stand on an edge: see faces_underfoot.h. A hash leaves it out.  |
// | ASKS | A v2_requests.                                                                           |
// | AGNT | The agents, as in version 1.                                                             |
// | MAIL | The messages, as in version 1.                                                           |
// | SENS | What senses remember and have been told: see perception.h.                               |
// | HEAR | What MAIL does not say of noises: see perception.h.                                      |
// | SLOT | Named slots: see tactics_slots.c.                                                        |
// | GAIT | The options of moves. This and the next three are in tactics_moves.c.                    |
// | PTRL | Patrols.                                                                                 |
// | STND | Standoffs.                                                                               |
// | SLID | Pushes and dashes.                                                                       |
// | PACE | Paces. This and the next two are in tactics_agents.c.                                    |
// | GAZE | Gazes.                                                                                   |
// | PNTS | Kept points: see tactics_points.c.                                                       |
// | KEPT | The engine's objects and threads, with `keep_tracks`. This and the next three: kept.h.   |
// | TRAK | What tracks wait for.                                                                    |
// | WAKE | When each agent next has a turn. A hash leaves it out.                                   |
// | UNRD | Events that the host has not read. A hash leaves it out.                                 |
// | NOTE | The last step's length, and the errors of faulted agents. A hash leaves it out.          |
// | USER | The host's value of each agent: see user_data.h. A hash leaves it out.                   |
//
// The state of steering lets bodies play on exactly as they would have. It mirrors the live state, as GRID
// and FACE do, so a Skulk with another layout drops all three, and its bodies plan their routes afresh.
//
// Members are stored as version1.h says.
#ifndef SKULK_SAVE_VERSION2_H
#define SKULK_SAVE_VERSION2_H

#include "save/version1.h"

enum { V2_VERSION = 2, V2_SECTION_NAME_SIZE = 4 };

#define V2_SECTION_WORLD "WRLD"
#define V2_SECTION_EDITION "EDTN"
#define V2_SECTION_BEHAVIOURS "CODE"
#define V2_SECTION_OBJECTS "OBJS"
#define V2_SECTION_NAV "NAVI"
#define V2_SECTION_OBSTACLES "OBST"
#define V2_SECTION_EDITS "EDIT"
#define V2_SECTION_BODIES "BODY"
#define V2_SECTION_STEERING "STER"
#define V2_SECTION_GRID "GRID"
#define V2_SECTION_FACES "FACE"
#define V2_SECTION_REQUESTS "ASKS"
#define V2_SECTION_AGENTS "AGNT"
#define V2_SECTION_MESSAGES "MAIL"
#define V2_SECTION_SENSES "SENS"
#define V2_SECTION_HEARING "HEAR"
#define V2_SECTION_SLOTS "SLOT"
#define V2_SECTION_GAITS "GAIT"
#define V2_SECTION_PATROLS "PTRL"
#define V2_SECTION_STANDOFFS "STND"
#define V2_SECTION_SLIDES "SLID"
#define V2_SECTION_PACES "PACE"
#define V2_SECTION_GAZES "GAZE"
#define V2_SECTION_POINTS "PNTS"
#define V2_SECTION_NOTES "NOTE"
#define V2_SECTION_KEPT "KEPT"
#define V2_SECTION_TRACKS "TRAK"
#define V2_SECTION_ALARMS "WAKE"
#define V2_SECTION_UNREAD "UNRD"
#define V2_SECTION_USER_DATA "USER"

// Bodies.

enum v2_body_flag {
    V2_BODY_RETIRED = 1 << 0, ///< It still stands, as a corpse does, but is gone as the target of an order.
    V2_BODY_ARRIVED = 1 << 1, ///< It stands where a walk to the order's `point` ended.
    V2_BODY_TURNING = 1 << 2, ///< It has been told to turn to `turn_to`.
    V2_BODY_VELOCITY_GIVEN = 1 << 3, ///< The host gave this driven body's velocity.
    V2_BODY_POINT_CHOSEN = 1 << 4,   ///< It wanders, and has chosen the order's `point`.
    V2_BODY_PASSES = 1 << 5,         ///< It does not brake for its goal.
    V2_BODY_FROZEN = 1 << 6,
    V2_BODY_FLYING = 1 << 7
};

enum v2_crossing {
    V2_CROSSING_NONE = 0,
    V2_CROSSING_WALKED = 1, ///< It is walking along a link, off the mesh.
    V2_CROSSING_PLAYED = 2  ///< It stands at the start of a link while the host plays that.
};

/// What a body is, whatever steers it. It is stored after a u32 that gives its size in bytes.
typedef struct v2_body {
    uint32_t slot;    ///< Its agent's.
    v1_traits traits; ///< V1_TRAIT_ROUNDED means nothing.
    v1_order order;
    uint8_t flags;     ///< Of v2_body_flag.
    v1_point position; ///< A driven body's need not be on the floor.
    v1_vector velocity;
    float vertical_velocity;
    v1_vector facing;
    v1_vector turn_to;

    double driven_time; ///< When the host last placed it. Stored only for a driven body.

    uint8_t crossing;  ///< A v2_crossing. The next two are stored only if it is on a link.
    uint32_t link;     ///< An index into the level's links, or V1_NONE if that is not known.
    v1_point link_end; ///< Where it will land.
} v2_body;

/// Bodies that have been checked, and wait for v2_next_body.
typedef struct v2_body_list {
    v1_list records;
    bool is_version1; ///< The records are those of a migrated save.
} v2_body_list;

typedef struct v2_crowd {
    uint64_t random_state;
    double time;
    v2_body_list bodies; ///< A u32 count, and that many.
} v2_crowd;

/// Bytes that only a Skulk with the same layout can read. It checks them itself.
typedef struct v2_steering {
    uint32_t layout; ///< 0 if there is none.
    reader state;
} v2_steering;

// Requests for paths.

typedef struct v2_corner {
    v1_point position;
    uint32_t link; ///< The link that leads from it to the next corner, or V1_NONE.
} v2_corner;

typedef struct v2_request {
    uint64_t id;
    v1_point from, to;
    double radius;
    v1_list prices; ///< Of v1_price.

    bool is_answered; ///< The rest is stored only if it is.
    bool is_complete;
    double length, cost;
    v1_list corners; ///< Of v2_corner. It is empty if no floor is wide enough.
} v2_request;

typedef struct v2_requests {
    uint64_t last_id;
    v1_list requests; ///< Of v2_request, by rising id.
} v2_requests;

// Tactics.

/// The contents of the sections that save/tactics.h reads. They are checked as they are restored.
typedef struct v2_tactics {
    reader slots, gaits, patrols, standoffs, slides, paces, gazes, points, notes;
} v2_tactics;

// The whole.

typedef struct v2_save {
    uint64_t level_fingerprint;
    uint64_t seed;
    uint64_t last_action_id;
    v1_counters counters;
    uint32_t edition; ///< 0 if the save names none.

    v1_list behaviours;
    v1_objects objects;
    bool has_nav; ///< Without it, the level has no obstacles and its own costs.
    v1_nav nav;
    reader obstacle_traits; ///< They are checked as they are restored.
    reader edits;           ///< It is checked as it is restored.
    v2_crowd crowd;
    v2_steering steering;
    reader body_grid, faces_underfoot; ///< They are checked as they are restored.
    v2_requests requests;
    v1_list agents;
    v1_list messages;
    reader senses, hearing; ///< They are checked as they are restored.
    v2_tactics tactics;
    reader kept, tracks, alarms, unread; ///< The same.
    reader user_data;
} v2_save;

/// Reads all that follows the version in a file, as v1_read_save does.
skulk_status v2_read_save(reader *in, v2_save *out, skulk_error *error);

/// Migrates a save of version 1. It keeps all but the state of steering.
v2_save v2_from_version1(const v1_save *save);

/// Each takes the first record off a list of its kind, and gives false if there is none.
bool v2_next_body(v2_body_list *list, v2_body *out);
bool v2_next_request(v1_list *list, v2_request *out);
bool v2_next_corner(v1_list *list, v2_corner *out);

#endif
