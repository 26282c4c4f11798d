// Fills and fades awareness by sight, hearing and being told, and puts senses to sleep.
#include "brain/awareness.h"

#include "base/value.h"
#include "brain/agents.h"
#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "brain/turn.h"

// Awareness fills at its full rate within this share of the range, and at EDGE_RATE of that at the edge.
#define CLOSE_SHARE 0.5
#define EDGE_RATE 0.25

// A noise raises awareness to at least this.
#define HEARD_AWARENESS 0.5

// Fills awareness in any step at all. It is finite, so that a step of no length adds nothing.
#define INSTANT_RATE 1e30

// Waking.

bool awareness_reserve(brain *brain, uint32_t count) {
    sense_alarms *alarms = &brain->sim.sense_alarms;
    return alarms_reserve(brain->memory, &alarms->time, count) &&
           alarms_reserve(brain->memory, &alarms->odometer, count);
}

void awareness_free(brain *brain) {
    alarms_free(brain->memory, &brain->sim.sense_alarms.time);
    alarms_free(brain->memory, &brain->sim.sense_alarms.odometer);
}

// NULL unless the agent, which may be NULL, exists and has senses.
static const sense_list *senses_of(const brain *brain, const agent *agent) {
    if (!agent || !agent->exists || !agent_has_behaviour(agent)) return NULL;

    const sense_list *senses = &agent_behaviour(brain, agent)->senses;
    return senses->count > 0 ? senses : NULL;
}

void awareness_wake(brain *brain, const agent *agent) {
    if (senses_of(brain, agent)) alarms_set(&brain->sim.sense_alarms.time, agent->slot, NEXT_STEP);
}

void awareness_notice_field(brain *brain, const agent *agent, uint32_t name) {
    const sense_list *senses = senses_of(brain, agent);
    if (senses && (senses->watched_fields & name_bit(brain, name))) awareness_wake(brain, agent);
}

// Numbers.

double awareness_number(const brain *brain, const agent *agent, const sense *sense, sense_number number) {
    const sense_amount *amount = &sense->amounts[number];
    if (amount->field == NONE) return amount->number;

    double value = skulk_value_number(fields_get(brain, agent, amount->field, NULL), NAN);
    return value < 0 ? 0 : value;
}

static void fault_for_number(brain *brain, agent *agent, const sense *sense, sense_number number) {
    phrase words = {0};
    phrase_add_where(&words, sense->where);
    phrase_add(&words, "\"%s\" of the sense \"%s\"", sense_number_name(number),
               name_text(brain, sense->name));
    fields_explain_kind(brain, agent, sense->amounts[number].field, "a number", &words);
    lifecycle_fault(brain, agent, words.text);
}

// One run of one agent's senses.
typedef struct sensing {
    brain *brain;
    agent *agent;
    bool looks_now;
    double fill_seconds, fade_seconds; // How long the step has been filling and fading.

    const sense *sense; // The one that it has come to.
    double numbers[SENSE_NUMBERS];

    double slack;      // How far two bodies may move, together, before anybody could be in range.
    bool is_unsettled; // A number changes without being assigned, so it cannot sleep.
} sensing;

// False if that has faulted the agent.
static bool read_numbers(sensing *sensing) {
    for (sense_number number = 0; number < SENSE_NUMBERS; number++) {
        sensing->numbers[number] = awareness_number(sensing->brain, sensing->agent, sensing->sense, number);
        if (!isnan(sensing->numbers[number])) continue;

        fault_for_number(sensing->brain, sensing->agent, sensing->sense, number);
        return false;
    }

    if (name_is_read_only(sensing->sense->amounts[SENSE_SIGHT].field)) sensing->is_unsettled = true;
    return true;
}

// Sight.

// What a second of looking at `other` adds to awareness.
static double fill_rate(const sensing *sensing, const agent *other) {
    const brain *brain = sensing->brain;
    double scale = 1;
    if (sensing->sense->scale != NONE)
        scale = skulk_value_number(fields_get(brain, other, sensing->sense->scale, NULL), 1);

    const senses *senses = &brain->sim.senses;
    double distance =
        range_between(senses_body_axis(senses, sensing->agent->slot), senses_body_axis(senses, other->slot));
    double share = distance / sensing->numbers[SENSE_SIGHT];
    double falloff = 1 - (1 - EDGE_RATE) * clamp((share - CLOSE_SHARE) / (1 - CLOSE_SHARE), 0, 1);

    double fill = sensing->numbers[SENSE_FILL];
    if (scale <= 0 || isinf(fill)) return 0;
    return fill > 0 ? lesser(scale * falloff / fill, INSTANT_RATE) : INSTANT_RATE;
}

// False if `other` cannot be made out, as in the dark.
static bool notice(const sensing *sensing, const agent *other) {
    brain *brain = sensing->brain;
    double rate = fill_rate(sensing, other);
    sense_memory *memory =
        rate > 0 ? memories_obtain(brain, sensing->agent, sensing->sense->name, other) : NULL;
    if (!memory) return false;

    memory->fill_rate = rate;
    memory->time = brain->sim.time;
    memory->position = crowd_position(brain->sim.crowd, other->slot);
    memory->velocity = crowd_velocity(brain->sim.crowd, other->slot);
    memory->by = SKULK_BY_SIGHT;
    return true;
}

static void lose_sight_of_all(const sensing *sensing) {
    memory_list *memories = &sensing->agent->machine->memories;
    for (uint32_t i = 0; i < memories->count; i++)
        if (memories->items[i].sense == sensing->sense->name) memories->items[i].fill_rate = 0;
}

static void look(sensing *sensing) {
    brain *brain = sensing->brain;
    const agent *agent = sensing->agent;
    const sense *sense = sensing->sense;
    senses *senses = &brain->sim.senses;

    lose_sight_of_all(sensing);
    if (!agent->has_body || sensing->numbers[SENSE_SIGHT] == 0) return;

    // If memory runs out, it sees nobody and tries again.
    nearest_query query = {.slot = agent->slot,
                           .tags = {sense->tags.items, sense->tags.count},
                           .range = sensing->numbers[SENSE_SIGHT]};
    double slack = 0;
    bool is_listed = senses_list_in_range(senses, &query, &slack);
    sensing->slack = lesser(sensing->slack, slack);
    slot_list in_range = senses_found(senses);
    if (!is_listed || in_range.count == 0) return;

    bool has_own_fov = sense->amounts[SENSE_FOV].field != NAME_FOV;
    double fov_cosine = has_own_fov ? senses_fov_cosine(sensing->numbers[SENSE_FOV]) : agent->fov_cosine;

    uint32_t seen_count = 0;
    for (uint32_t i = 0; i < in_range.count && seen_count < MOST_IN_SIGHT; i++) {
        uint32_t slot = in_range.items[i].index;
        if (!senses_can_see(senses, agent->slot, fov_cosine, slot)) continue;
        if (notice(sensing, agent_in_slot(brain, slot))) seen_count++;
    }
}

// Filling and fading.

static double next_awareness(const sensing *sensing, const sense_memory *memory) {
    if (memory_is_in_sight(memory)) {
        double filled = memory->awareness + memory->fill_rate * sensing->fill_seconds;
        return filled < 1 - AWARENESS_TOLERANCE ? filled : 1;
    }
    if (sensing->fade_seconds == 0) return memory->awareness;

    double fade = sensing->numbers[SENSE_FADE];
    double faded = fade > 0 ? memory->awareness - sensing->fade_seconds / fade : 0;
    return faded > AWARENESS_TOLERANCE ? faded : 0;
}

static void fill_and_fade(const sensing *sensing) {
    memory_list *memories = &sensing->agent->machine->memories;
    for (uint32_t i = 0; i < memories->count; i++) {
        sense_memory *memory = &memories->items[i];
        if (memory->sense != sensing->sense->name) continue;

        double before = memory->awareness;
        memory->awareness = next_awareness(sensing, memory);
        if (memory->awareness != before) memories_notify(sensing->brain, sensing->agent, memory->sense);
    }
}

// A run.

static void set_alarms(const sensing *sensing, double next_look) {
    simulation *sim = &sensing->brain->sim;
    const agent *agent = sensing->agent;

    double wake_time = INFINITY;
    if (!sensing->looks_now || sensing->slack == 0 || sensing->is_unsettled) wake_time = next_look;
    if (agent->machine->memories.count > 0) wake_time = NEXT_STEP;
    alarms_set(&sim->sense_alarms.time, agent->slot, wake_time);

    double reading = wake_time == INFINITY ? turn_odometer_alarm(sim->crowd, sensing->slack) : INFINITY;
    alarms_set(&sim->sense_alarms.odometer, agent->slot, reading);
}

static void run_senses(brain *brain, agent *agent, bool fades) {
    // An agent's first turn starts its senses, and a change of state or a reload wakes those that stop here.
    const sense_list *senses = senses_of(brain, agent);
    if (!senses || agent->depth == 0 || agent->is_faulted || agent->is_final) return;

    simulation *sim = &brain->sim;
    sim->sense_alarms.watched_tags |= senses->watched_tags;
    sensing_times times = turn_sensing_times(agent, sim->previous_time, sim->time);
    double seconds = sim->time - sim->previous_time;
    sensing sensing = {.brain = brain,
                       .agent = agent,
                       .looks_now = times.is_now,
                       .fill_seconds = seconds,
                       .fade_seconds = fades ? seconds : 0,
                       .slack = INFINITY};

    for (uint32_t i = 0; i < senses->count; i++) {
        sensing.sense = &senses->items[i];
        if (!read_numbers(&sensing)) return;
        if (sensing.looks_now) look(&sensing);
        fill_and_fade(&sensing);
    }

    memories_prune(brain, agent);
    set_alarms(&sensing, times.next);
}

// What it has heard or been told in this step comes after fading, as for anybody else.
void awareness_start(brain *brain, agent *agent) { run_senses(brain, agent, false); }

static void wake_for_new_tags(brain *brain) {
    const simulation *sim = &brain->sim;
    uint32_t tags = sim->new_tags & sim->sense_alarms.watched_tags;
    if (tags == 0) return;

    for (uint32_t slot = 0; slot < sim->slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        const sense_list *senses = senses_of(brain, agent);
        if (senses && (senses->watched_tags & tags)) awareness_wake(brain, agent);
    }
}

void awareness_step(brain *brain) {
    simulation *sim = &brain->sim;
    sense_alarms *alarms = &sim->sense_alarms;
    wake_for_new_tags(brain);

    // No turn is under way, so the list of due turns has room to lend.
    uint64_t *slots = sim->due.items;
    uint32_t count = alarms_collect(&alarms->odometer, crowd_odometer(sim->crowd), slots);
    for (uint32_t i = 0; i < count; i++) alarms_set(&alarms->time, (uint32_t)slots[i], NEXT_STEP);

    count = alarms_collect(&alarms->time, sim->time + TIME_TOLERANCE, slots);
    for (uint32_t i = 0; i < count; i++) run_senses(brain, agent_in_slot(brain, (uint32_t)slots[i]), true);
}

// Hearing, and being told.

static bool can_notice(const brain *brain, const agent *agent, const struct agent *other) {
    if (!senses_of(brain, agent) || agent->is_final) return false;
    return agent_is_in_play(other) && other != agent;
}

static void hear(brain *brain, sense_memory *memory, vec3 position, double loudness) {
    memory->awareness = greater(memory->awareness, HEARD_AWARENESS);

    // The eyes know better than the ears, and a loud noise drowns a faint one.
    bool was_heard_now = memory->time == brain->sim.time && memory->by == SKULK_BY_HEARING;
    if (memory_is_in_sight(memory) || (was_heard_now && memory->loudness >= loudness)) return;

    memory->time = brain->sim.time;
    memory->position = position;
    memory->velocity = (vec3){0};
    memory->by = SKULK_BY_HEARING;
    memory->loudness = loudness;
}

void awareness_hear(brain *brain, agent *agent, uint32_t name, const struct agent *from, vec3 position,
                    double loudness) {
    if (!can_notice(brain, agent, from)) return;

    const sense_list *senses = senses_of(brain, agent);
    for (const sense *sense = senses->items; sense < senses->items + senses->count; sense++) {
        if (!index_array_has(&sense->hears, name) || !index_array_has(&sense->tags, from->tag)) continue;

        sense_memory *memory = memories_obtain(brain, agent, sense->name, from);
        if (!memory) continue;

        hear(brain, memory, position, loudness);
        memories_notify(brain, agent, sense->name);
        awareness_wake(brain, agent);
    }
}

void awareness_learn(brain *brain, agent *agent, const sense_memory *told) {
    const struct agent *subject = memories_subject(brain, told);
    if (told->awareness <= 0 || !can_notice(brain, agent, subject)) return;
    if (!sense_list_find(senses_of(brain, agent), told->sense)) return;

    sense_memory *own = memories_obtain(brain, agent, told->sense, subject);
    if (!own) return;

    // It keeps the best of both: the greater awareness, and the later news.
    bool is_stronger = told->awareness > own->awareness;
    bool is_fresher = told->time > own->time;
    bool is_better_news = is_stronger && told->time == own->time && !memory_is_in_sight(own);
    if (is_stronger) own->awareness = told->awareness;
    if (is_fresher || is_better_news) {
        own->time = told->time;
        own->position = told->position;
        own->velocity = told->velocity;
        own->by = SKULK_BY_TOLD;
    }

    memories_notify(brain, agent, told->sense);
    awareness_wake(brain, agent);
}
