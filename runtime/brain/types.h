// The scheduler's types, as the layers above it see them: opaque. internal.h has their members.
//
// A function of the scheduler that fails leaves its message in the error that brain_create was given.
// Values, events and the public structs are in the level's axes. A `vec3` is in the core's.
#ifndef SKULK_BRAIN_TYPES_H
#define SKULK_BRAIN_TYPES_H

#include "base/error.h"
#include "base/maths.h"

#include <skulk/engine.h>

/// The scheduler of one world.
typedef struct brain brain;

/// The record of a living agent, or the tombstone of a removed one. A pointer to it lasts until the scheduler
/// next settles or steps.
typedef struct agent agent;

/// A call of a behaviour's code that is under way.
typedef struct call call;

typedef struct track track;
typedef struct action action;
typedef struct message message;

/// How a move or an action ended.
typedef enum outcome {
    OUTCOME_DONE,
    OUTCOME_UNREACHABLE,
    OUTCOME_BLOCKED,
    OUTCOME_GONE,
    OUTCOME_REPLACED,
    OUTCOME_DROPPED,
    OUTCOME_WALL,
    OUTCOME_BODY,
    OUTCOME_OBSTACLE,
    OUTCOME_UNGROUNDED
} outcome;

/// The reason as scripts spell it. NULL for OUTCOME_DONE.
static inline const char *outcome_reason(outcome outcome) {
    switch (outcome) {
    case OUTCOME_DONE: return NULL;
    case OUTCOME_UNREACHABLE: return "unreachable";
    case OUTCOME_BLOCKED: return "blocked";
    case OUTCOME_GONE: return "gone";
    case OUTCOME_REPLACED: return "replaced";
    case OUTCOME_DROPPED: return "dropped";
    case OUTCOME_WALL: return "wall";
    case OUTCOME_BODY: return "body";
    case OUTCOME_OBSTACLE: return "obstacle";
    case OUTCOME_UNGROUNDED: return "ungrounded";
    }
    return NULL;
}

#endif
