// What the planner's work is counted in. A unit is about a nanosecond of a desktop processor of 2025. Work is
// counted and never timed, and no count depends on a cache, so every run spends its budget in the same way.
#ifndef SKULK_PLANNER_WORK_H
#define SKULK_PLANNER_WORK_H

enum {
    WORK_PER_MICROSECOND = 1000,
    WORK_PER_MILLISECOND = 1000 * WORK_PER_MICROSECOND,

    WORK_PER_JOB = 1500,
    WORK_PER_STEP = 8,
    WORK_PER_PRICE = 4,
    WORK_PER_CORNER_WRITTEN = 40,

    WORK_PER_SCANNED_CONE = 12,
    WORK_PER_SCANNED_EDGE = 6,
    WORK_PER_SEEN_VERTEX = 20,
    WORK_PER_NEAR_POINT = 4,
    WORK_PER_TANGENT = 20,
    WORK_PER_POLYGON = 150,
    WORK_PER_OFFER = 80,
    WORK_PER_POP = 80,
    WORK_PER_TRACED_FACE = 25,
    WORK_PER_FLOODED_FACE = 50
};

#endif
