// Lists the verdicts of skulk_agent_explain. explain_conditions.h judges each condition.
#ifndef SKULK_BRAIN_EXPLAIN_H
#define SKULK_BRAIN_EXPLAIN_H

#include "base/array.h"
#include "brain/types.h"
#include "sense/senses.h"

#include <skulk/debug.h>

/// Where a verdict's texts start among the explanation's, which move as they grow.
typedef struct verdict_texts {
    uint32_t text, why, where;
} verdict_texts;

/// A zeroed one is empty. It keeps its memory from one use to the next.
typedef struct explanation {
    ARRAY(skulk_verdict) verdicts;
    ARRAY(verdict_texts) offsets; ///< One for each verdict.
    ARRAY(char) texts;
} explanation;

/// Replaces the contents of `out`. `sight` stands in for the host's ray cast, so that the caller can tell
/// these looks from those of the run. Fails with SKULK_BUSY from inside a callback.
skulk_status explain_agent(const brain *brain, const agent *agent, host_sight sight, explanation *out);

void explanation_free(const skulk_allocator *memory, explanation *explanation);

#endif
