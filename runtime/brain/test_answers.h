// What an agent's `test` conditions last said, so that explaining need not ask them again. It is not saved.
#ifndef SKULK_BRAIN_TEST_ANSWERS_H
#define SKULK_BRAIN_TEST_ANSWERS_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_KEPT_ANSWERS = 32 };

/// Each has a bit for a test, by the index of that test's timer.
typedef struct test_answers {
    uint32_t asked, passed;
} test_answers;

static inline uint32_t test_answers_bit(uint32_t timer) {
    return timer < MOST_KEPT_ANSWERS ? 1U << timer : 0;
}

static inline void test_answers_note(test_answers *answers, uint32_t timer, bool has_passed) {
    uint32_t bit = test_answers_bit(timer);
    answers->asked |= bit;
    answers->passed = has_passed ? answers->passed | bit : answers->passed & ~bit;
}

#endif
