// What the host asks about agents. Nothing here changes a run.
#ifndef SKULK_BRAIN_QUERIES_H
#define SKULK_BRAIN_QUERIES_H

#include "brain/types.h"
#include "sense/senses.h"

/// All of an agent's view but its `size`. The agent may be a tombstone. A view's strings last as long as the
/// world, so from now on its tag does.
skulk_agent_view queries_agent_view(brain *brain, const agent *agent);

/// Where the agent stands, or last stood. False if it never had a body.
bool queries_body_axis(const brain *brain, const agent *agent, body_axis *out);

/// Copies the ids and positions of up to `capacity` bodies, and returns how many bodies there are. Either
/// array may be NULL, and so may `tag`, which then matches everybody.
size_t queries_positions(const brain *brain, const char *tag, skulk_agent *ids, skulk_vec *positions,
                         size_t capacity);

// Lists. A list lasts until the next is made.

/// The host's tags, of which an agent must have one.
typedef struct tag_texts {
    const char *const *items;
    size_t count;
} tag_texts;

/// The agents that match, in the order of spawning. NULL for `tags` matches everybody.
skulk_status queries_tagged(brain *brain, const tag_texts *tags, slot_list *out);

/// The same for the bodies within `radius` of `point`, nearest first.
skulk_status queries_within(brain *brain, vec3 point, double radius, const tag_texts *tags, slot_list *out);

/// Copies the ids of up to `capacity` of the listed agents. `ids` may be NULL.
void queries_copy_ids(const brain *brain, slot_list list, skulk_agent *ids, size_t capacity);

#endif
