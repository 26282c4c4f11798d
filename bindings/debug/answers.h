// Answers a debugger's questions about the world. No answer changes a run.
#ifndef SKULK_DEBUG_ANSWERS_H
#define SKULK_DEBUG_ANSWERS_H

#include "debug/wire.h"

/// Zero it, and set the first two members.
typedef struct answerer {
    skulk_world *world;
    const skulk_allocator *memory;
    ARRAY(skulk_agent) ids;
    ARRAY(skulk_vec) positions;
    size_t body_count; ///< In the last reply.
} answerer;

void answerer_free(answerer *answerer);

/// Each of these two writes one sized part of a reply, and fails the writer if memory runs out.
void answer_write(answerer *answerer, const question *question, writer *out);
void answer_write_bodies(answerer *answerer, writer *out);

#endif
