// Begins the waits that a running track asks for. resume.h ends them.
//
// Each function does what the skulk_call_ function of its kind promises. It fails with SKULK_INVALID unless
// the call is of a track that has not yet asked to wait.
#ifndef SKULK_BRAIN_WAITS_H
#define SKULK_BRAIN_WAITS_H

#include "brain/moves.h"
#include "brain/point_requests.h"
#include "brain/track.h"
#include "planner/requests.h"

enum { MOST_BRANCHES = 1024, MOST_BRANCH_NESTING = 64 };

/// Makes a condition for a track to wait for, whose timers do not run. The caller sets when it began.
skulk_status waits_compile_condition(brain *brain, const skulk_condition *source, awaited_condition **out);

skulk_status waits_for_time(brain *brain, call *call, double seconds);

skulk_status waits_for_condition(brain *brain, call *call, const skulk_condition *source, double timeout);

/// With these two, an agent that is gone is no error: the wait ends a step later, with OUTCOME_GONE.
skulk_status waits_for_move(brain *brain, call *call, skulk_agent mover, const move_request *move);
skulk_status waits_for_action(brain *brain, call *call, skulk_agent actor, const char *name,
                              skulk_value data);

/// The same holds here, and a zeroed `owner` counts as gone.
skulk_status waits_for_slot(brain *brain, call *call, skulk_agent occupant, skulk_agent owner,
                            const char *name, double capacity);

skulk_status waits_for_path(brain *brain, call *call, const plan_query *query);

/// Finds the answered request that the call resumes from. Fails with SKULK_INVALID if it resumes from another
/// wait, and with SKULK_GONE if the answer has been dropped.
skulk_status waits_get_answer(brain *brain, const call *call, const plan_request **out);

skulk_status waits_for_point(brain *brain, call *call, skulk_agent seeker,
                             const skulk_point_options *options);

/// The same for a search for a point.
skulk_status waits_get_points(brain *brain, const call *call, const point_request **out);

/// Waits for all of the branches if `waits_for_all`, and else for the first to end.
skulk_status waits_for_branches(brain *brain, call *call, const skulk_code *codes, size_t count,
                                bool waits_for_all);

#endif
