/// Debug shapes for any renderer: the level and its agents as lines and triangles, in the level's own axes.
/// Drawing never changes a run.
#ifndef SKULK_DRAW_H
#define SKULK_DRAW_H

#include <skulk/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What a shape stands for. Join them with `|` to say what to draw.
typedef enum skulk_part {
    SKULK_PART_FLOOR = 1 << 0,     ///< Triangles, outside every area.
    SKULK_PART_AREA = 1 << 1,      ///< Triangles; `name` is the area's.
    SKULK_PART_PIT = 1 << 2,       ///< Triangles.
    SKULK_PART_OBSTACLE = 1 << 3,  ///< Triangles.
    SKULK_PART_MESH = 1 << 4,      ///< Lines between the convex faces that paths are searched on.
    SKULK_PART_WALL = 1 << 5,      ///< Lines where the floor ends.
    SKULK_PART_LINK = 1 << 6,      ///< A line from `from` to `to`; `name` is the link's.
    SKULK_PART_SIGHT = 1 << 7,     ///< Triangles: what a sense or a `when.sees` covers, cut short by walls.
    SKULK_PART_RANGE = 1 << 8,     ///< Lines: a ring for each other live range; `name` is its rule's state.
    SKULK_PART_PATH = 1 << 9,      ///< Lines, from the agent on.
    SKULK_PART_CLAIM = 1 << 10,    ///< A line from the holder to the claimed.
    SKULK_PART_VELOCITY = 1 << 11, ///< A line: where the agent will be in half a second.
    SKULK_PART_BODY = 1 << 12,     ///< Lines: the outline and the facing; `name` is the state.
    SKULK_PARTS_OF_LEVEL = (1 << 7) - 1,
    SKULK_PARTS_OF_AGENTS = (1 << 13) - (1 << 7), ///< Those from sight to body.

    SKULK_PART_SLOT = 1 << 13, ///< Lines from a slot's owner to each occupant; `name` is the slot's.
    SKULK_PART_QUEUE =
        1 << 14, ///< Lines from the owner through those who wait for that slot, in their order.

    /// Lines: an arc round the body for each sense, which closes as its awareness fills. `name` is the
    /// sense's.
    SKULK_PART_AWARENESS = 1 << 15,
    /// Lines: a diamond where a sense remembers somebody whom it does not see, and a line to that from the
    /// agent.
    SKULK_PART_MEMORY = 1 << 16,
    /// Lines: a ring that fades at the radius of each noise of the last second, and a cross where it sounded.
    /// `name` is the noise's. A noise is nobody's, so it is left out if `agents` is given.
    SKULK_PART_NOISE = 1 << 17,

    /// Lines: a ring at the point that the agent has found and not yet left, and a line to that.
    SKULK_PART_POINT = 1 << 18,
    /// Lines: a cross at each point that the agent's search has just weighed. `name` is "fits", or why not:
    /// "exposed", "unseen", "taken", "out of range", "out of reach" or "cramped".
    SKULK_PART_WEIGHED = 1 << 19,

    /// Lines round each obstacle that has options, on the ground. `name` is the first that applies of
    /// "smoke", "fence", "breakable", "low" and "owned". Smoke that is convex has triangles too.
    SKULK_PART_OUTLINE = 1 << 20,

    SKULK_PART_SKETCH = 1 << 21, ///< Lines that a script or the host has drawn: see skulk_agent_draw.
    SKULK_PART_TEXT = 1 << 22    ///< The same for a text, which is the `name` of a line of no length.
} skulk_part;

/// What comes with each shape. It lasts for that call.
typedef struct skulk_mark {
    skulk_part part;
    uint32_t colour;   ///< A suggestion, as 0xRRGGBBAA.
    skulk_agent agent; ///< Zeroed for a part of the level.
    const char *name;  ///< May be NULL.
} skulk_mark;

/// Fill it with skulk_draw_options_init, which asks for everything.
typedef struct skulk_draw_options {
    size_t size;
    uint32_t parts;

    /// Leaves out faces and links that miss this box, and agents that stand outside it. A face counts as
    /// lying at the mean height of its corners, so boxes that are stacked pick floors.
    skulk_vec low, high;
    /// Draws the floor that the centre of a body of this radius can be on; 0 by default.
    double radius;
    /// Draws only these agents, wherever they stand. NULL, the default, means all in the box.
    const skulk_agent *agents;
    size_t agent_count;

    /// Either may be NULL. They must not call Skulk on this world: that gets SKULK_BUSY.
    void (*line)(void *user, const skulk_vec ends[2], const skulk_mark *mark);
    void (*triangle)(void *user, const skulk_vec corners[3], const skulk_mark *mark);
    void *user;
} skulk_draw_options;

SKULK_API void skulk_draw_options_init(skulk_draw_options *options);

/// Gives the level's triangles, then its lines, then noises and sketches, then each agent's shapes: painting
/// in that order works. Agents that have been removed, or have no body, are passed over.
SKULK_API skulk_status skulk_world_draw(skulk_world *world, const skulk_draw_options *options);

#ifdef __cplusplus
}
#endif
#endif
