// Assertions of what must stay true. The tests' sanitizer and fuzzing builds define SKULK_ASSERTIONS. Any
// other build leaves the conditions unevaluated, so a game that embeds Skulk never aborts.
//
// An assertion is about Skulk's own code. Input from a host, a script or a file gets an error instead.
#ifndef SKULK_BASE_ASSERT_H
#define SKULK_BASE_ASSERT_H

#ifdef SKULK_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
