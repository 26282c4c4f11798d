// The calls of skulk/senses.h, with wrong arguments.
#include "embed/misuse.h"

static const char *const *some_tags(void) {
    static const char *const tags[] = {"Player", "Ally"}, *const with_null[] = {"Player", NULL};
    return spoil("a null tag") ? with_null : NEEDED(tags);
}

static size_t a_tag_count(void) { return spoil("too many tags") ? 65 : 2; }

static const skulk_sense *a_sense(void) {
    static skulk_sense sense;
    skulk_sense_init(&sense);
    sense.name = NEEDED("eyes");
    sense.tags = some_tags();
    sense.tag_count = spoil("no tags") ? 0 : a_tag_count();
    sense.hears_count = spoil("null noises");
    sense.sight.number = spoil("NaN") ? NAN : 5;
    sense.fade.number = spoil("a time below zero") ? -1 : INFINITY;
    sense.scale = spoil("an empty name") ? "" : "light";
    return SIZED(&sense);
}

static skulk_condition a_condition(void) {
    static skulk_condition_options options;
    skulk_condition_options_init(&options);
    options.condition = (skulk_condition){.kind = SKULK_WHEN_SEES, .amount.number = an_amount(3)};
    options.tags = some_tags();
    options.tag_count = a_tag_count();
    options.into = spoil("a read-only field") ? "position" : "threat";
    options.condition.claim = spoil("a claim that goes into a field");
    if (spoil("an option of another kind")) options.of = "threat";
    if (spoil("options inside options")) options.condition = skulk_condition_with(&options);
    if (spoil("a sense that does not exist"))
        options = (skulk_condition_options){.condition = {.kind = SKULK_WHEN_AWARE, .name = "ears"}};
    return skulk_condition_with(spoil("null options") ? NULL : SIZED(&options));
}

static const skulk_behaviour *a_watcher(void) {
    static skulk_behaviour behaviour;
    static skulk_rule rule;
    static skulk_state idle;
    static skulk_entry speed;
    static skulk_state_params params;
    rule = (skulk_rule){.when = a_condition(), .go = "Idle"};
    idle = (skulk_state){.name = "Idle", .rules = &rule, .rule_count = 1};
    speed = (skulk_entry){skulk_string("speed"), skulk_number(an_amount(1))};
    params = (skulk_state_params){spoil("an unknown state") ? "Idel" : NEEDED("Idle"), NEEDED(&speed), 1};

    skulk_behaviour_init(&behaviour);
    behaviour.root = (skulk_state){.name = "watcher", .states = &idle, .state_count = 1, .start = "Idle"};
    behaviour.edition = spoil("an edition to come") ? 3 : 2;
    behaviour.senses = spoil("null senses") ? NULL : a_sense();
    behaviour.sense_count = 1;
    behaviour.state_params = NEEDED(&params);
    behaviour.state_params_count = 1;
    return &behaviour;
}

static void definitions_refuse_wrong_arguments(void **state) {
    MISUSE(skulk_world_define(WORLD, a_watcher(), 1));
}

// Gives the stage's guard a sense, and then gives the stage's world or, in its turn, NULL.
static skulk_world *world_with_eyes(void) {
    skulk_sense sense;
    skulk_sense_init(&sense);
    sense.name = "eyes";
    sense.tags = (const char *[]){"Player"};
    sense.tag_count = 1;

    skulk_behaviour guard;
    skulk_behaviour_init(&guard);
    guard.root = (skulk_state){
        .name = "guard", .states = &(skulk_state){.name = "Idle"}, .state_count = 1, .start = "Idle"};
    guard.senses = &sense;
    guard.sense_count = 1;
    assert_int_equal(skulk_world_define(set.world, &guard, 1), SKULK_OK);
    return WORLD;
}

static const char *a_sense_name(void) { return spoil("an unknown sense") ? "ears" : NEEDED("eyes"); }

static const skulk_audience *an_audience(bool is_one_agent) {
    static skulk_audience audience;
    skulk_audience_init(&audience);
    audience.radius = spoil("NaN") ? NAN : 5;
    if (is_one_agent) {
        audience.agent = spoil("another world's agent") ? set.foreign : set.hero;
    } else {
        audience.tags = some_tags();
        audience.tag_count = a_tag_count();
    }
    return spoil("a null audience") ? NULL : SIZED(&audience);
}

static const skulk_noise_options *noise_options(bool by_path) {
    static skulk_noise_options options;
    skulk_noise_options_init(&options);
    options.from = spoil("another world's agent") ? set.foreign : set.hero;
    options.data = a_value();
    options.by_path = by_path;
    return SIZED(&options);
}

static void see_sense(void *user, const skulk_sense_view *sense) {}
static void see_memory(void *user, const skulk_memory *memory) {}
static void see_noise(void *user, const skulk_noise_view *noise) {}

static void senses_refuse_wrong_arguments(void **state) {
    skulk_memory memory;
    skulk_heard heard;
    skulk_memory_init(&memory);
    skulk_heard_init(&heard);
    skulk_agent found;
    size_t count;
    bool answer;

    MISUSE(
        skulk_agent_recall(world_with_eyes(), GUARD, a_sense_name(), spoil("null") ? NULL : SIZED(&memory)));
    MISUSE(skulk_agent_tell(world_with_eyes(), GUARD, an_audience(true), a_sense_name(), NULL));
    MISUSE(skulk_agent_tell(world_with_eyes(), GUARD, an_audience(false), a_sense_name(), &answer));
    MISUSE(skulk_agent_can_see_point(WORLD, GUARD, a_point(5, 5), NEEDED(&answer)));
    MISUSE(skulk_agent_heard(WORLD, GUARD, spoil("null") ? NULL : SIZED(&heard)));
    MISUSE(skulk_world_noise_with(WORLD, NEEDED("bang"), a_point(1, 1), an_amount(50), noise_options(false)));
    MISUSE(skulk_world_noise_with(WORLD, NEEDED("bang"), a_point(1, 1), an_amount(50), noise_options(true)));
    MISUSE(skulk_world_find_any(WORLD, some_tags(), a_tag_count(), &found, 1, NEEDED(&count)));
    MISUSE(skulk_world_within_any(WORLD, a_point(1, 1), an_amount(5), some_tags(), a_tag_count(), &found, 1,
                                  NEEDED(&count)));
    MISUSE(skulk_inspect_senses(WORLD, GUARD, NEEDED(see_sense), NULL));
    MISUSE(skulk_inspect_memories(WORLD, GUARD, NEEDED(see_memory), NULL));
    MISUSE(skulk_inspect_noises(WORLD, NEEDED(see_noise), NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        misuse_test(definitions_refuse_wrong_arguments),
        misuse_test(senses_refuse_wrong_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
