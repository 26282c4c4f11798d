// Makes a call again and again, each time with one argument wrong in one way, and at last with none wrong.
// A wrong one must fail with a message and leave the world's hash as it was; the last must succeed.
#ifndef SKULK_TESTS_MISUSE_H
#define SKULK_TESTS_MISUSE_H

#include "support/test.h"

#include <skulk/skulk.h>

/// Made afresh for each call.
typedef struct stage {
    skulk_level *level;
    skulk_world *world, *other_world;
    skulk_scripts *scripts;
    skulk_agent guard, hero, removed, foreign; ///< The guard has the behaviour "guard"; the hero is driven.
    skulk_obstacle crate, removed_crate, foreign_crate;
    skulk_request request, cancelled_request, foreign_request;
    skulk_bytes save;
    uint64_t hash; ///< What a refused call must leave.
    skulk_error error;
} stage;

extern stage set;

#define MISUSE(call)   \
    do misuse_begin(); \
    while (misuse_judge((call), #call, __LINE__))

/// As cmocka_unit_test. The test reports all that it found, not only the first.
#define misuse_test(name) cmocka_unit_test_teardown(name, misuse_end)

void misuse_begin(void);
bool misuse_judge(skulk_status status, const char *call, int line);
int misuse_end(void **state);
/// Spawns an agent that starts in `first`, and may go to "Done". Plays one step.
void misuse_play(skulk_state first);

/// True in the one call that is to have this wrong, which `how` describes.
bool spoil(const char *how);

// Each gives a good argument, or in its turn a wrong one.
#define NEEDED(pointer) (spoil("a null " #pointer) ? NULL : (pointer))
#define WORLD NEEDED(set.world)
#define LEVEL NEEDED(set.level)
#define GUARD an_agent(set.guard)
#define HERO an_agent(set.hero)
/// A struct that begins with its size.
#define SIZED(pointer) ((pointer)->size = a_size(sizeof *(pointer)), (pointer))

skulk_agent an_agent(skulk_agent good);
skulk_obstacle an_obstacle(void);
skulk_request a_request(void);
double a_number(double good);
/// A number that may not be negative.
double an_amount(double good);
skulk_vec a_point(double x, double y);
skulk_shape a_shape(void);
skulk_value a_value(void);
size_t a_size(size_t good);

#endif
