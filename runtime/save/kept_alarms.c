// The section WAKE: when each agent next has a turn. A turn that nothing calls for is not harmless, since the
// agent would notice at once what another has done earlier in the step, and not a step later.
//
// It has a u32 that tells how names are hashed into masks; the crowd's odometer and its last reading, as f64;
// the u32 masks of new tags, of all that rules watch, and of all that senses do; and the u64 id of the last
// request that was answered. Then each living agent has a u8 of the flags below, and what those call for, in
// their order.
#include "brain/agents.h"
#include "brain/core_fields.h"
#include "brain/internal.h"
#include "crowd/state.h"
#include "save/kept.h"
#include "save/members.h"

// Each of these is an f64 that is stored unless it is infinite.
enum { TIME_ALARM, ODOMETER_ALARM, SENSES_TIME_ALARM, SENSES_ODOMETER_ALARM, RULES_DUE, ALARM_COUNT };

enum {
    HAS_MASKS =
        1 << ALARM_COUNT, ///< The u32 masks of the tags and the fields that it watches, and IS_WATCHED.
    RULES_ARE_DIRTY = HAS_MASKS << 1,
    HAS_MOVED = HAS_MASKS << 2 ///< The f64 of its body's own odometer, which is ahead of the last reading.
};
enum { IS_WATCHED = 1 << 0 };

// A crowd would have to walk for longer than any game runs.
static const double MOST_DISTANCE = 1e30;

typedef struct agent_alarms {
    double alarms[ALARM_COUNT];
    uint32_t watched_tags, watched_fields;
    bool is_watched, rules_are_dirty;
    double odometer_mark;
} agent_alarms;

static uint32_t sample_hash(const brain *brain) { return brain->names.entries.items[NAME_COSTS].hash; }

static agent_alarms alarms_of(const brain *brain, const agent *agent) {
    const simulation *sim = &brain->sim;
    const machine *machine = agent_has_behaviour(agent) ? agent->machine : NULL;
    uint32_t slot = agent->slot;
    return (agent_alarms){
        .alarms = {alarms_get(&sim->time_alarms, slot), alarms_get(&sim->odometer_alarms, slot),
                   alarms_get(&sim->sense_alarms.time, slot), alarms_get(&sim->sense_alarms.odometer, slot),
                   machine ? machine->rules_due : INFINITY},
        .watched_tags = sim->watched_tags.items[slot],
        .watched_fields = machine ? machine->watched_fields : 0,
        .is_watched = agent->is_watched,
        .rules_are_dirty = machine && machine->rules_are_dirty,
        .odometer_mark = agent->has_body ? sim->crowd->bodies[slot].odometer_mark : 0};
}

static void write_agent(writer *out, const agent_alarms *saved, double last_reading) {
    unsigned flags = (saved->rules_are_dirty ? RULES_ARE_DIRTY : 0) |
                     (saved->odometer_mark > last_reading ? HAS_MOVED : 0);
    if (saved->watched_tags || saved->watched_fields || saved->is_watched) flags |= HAS_MASKS;
    for (int i = 0; i < ALARM_COUNT; i++)
        if (saved->alarms[i] < INFINITY) flags |= 1U << i;

    write_u8(out, (uint8_t)flags);
    for (int i = 0; i < ALARM_COUNT; i++)
        if (flags & 1U << i) write_f64(out, saved->alarms[i]);
    if (flags & HAS_MASKS) {
        write_u64(out, saved->watched_tags | (uint64_t)saved->watched_fields << 32);
        write_u8(out, saved->is_watched ? IS_WATCHED : 0);
    }
    if (flags & HAS_MOVED) write_f64(out, saved->odometer_mark);
}

void write_alarms(writer *out, const brain *brain) {
    const simulation *sim = &brain->sim;
    write_u32(out, sample_hash(brain));
    write_f64(out, sim->crowd->odometer);
    write_f64(out, sim->crowd->odometer_read);
    write_u32(out, sim->new_tags);
    write_u32(out, sim->any_watched_tags);
    write_u32(out, sim->sense_alarms.watched_tags);
    write_u64(out, sim->last_answered_request);

    for (uint32_t slot = 0; slot < sim->slots.count; slot++) {
        if (!sim->slots.items[slot]) continue;
        agent_alarms saved = alarms_of(brain, sim->slots.items[slot]);
        write_agent(out, &saved, sim->crowd->odometer_read);
    }
}

static agent_alarms read_agent(reader *in, double odometer) {
    agent_alarms saved = {0};
    uint8_t flags = read_u8(in);
    for (int i = 0; i < ALARM_COUNT; i++) {
        saved.alarms[i] = flags & 1U << i ? read_f64(in) : INFINITY;
        read_check(in, !isnan(saved.alarms[i]));
    }

    if (flags & HAS_MASKS) {
        saved.watched_tags = read_u32(in);
        saved.watched_fields = read_u32(in);
        saved.is_watched = read_u8(in) & IS_WATCHED;
    }
    saved.rules_are_dirty = flags & RULES_ARE_DIRTY;
    if (flags & HAS_MOVED) saved.odometer_mark = read_between(in, 0, odometer);
    return saved;
}

// An agent whose tracks have been restarted stays awake.
static void set_alarms(brain *brain, agent *agent, const agent_alarms *saved) {
    simulation *sim = &brain->sim;
    uint32_t slot = agent->slot;
    agent->is_watched = saved->is_watched;
    if (agent->has_body) sim->crowd->bodies[slot].odometer_mark = saved->odometer_mark;
    if (!handover_covers(agent_behaviour(brain, agent))) return;

    alarms_set(&sim->time_alarms, slot, saved->alarms[TIME_ALARM]);
    alarms_set(&sim->odometer_alarms, slot, saved->alarms[ODOMETER_ALARM]);
    alarms_set(&sim->sense_alarms.time, slot, saved->alarms[SENSES_TIME_ALARM]);
    alarms_set(&sim->sense_alarms.odometer, slot, saved->alarms[SENSES_ODOMETER_ALARM]);
    sim->watched_tags.items[slot] = saved->watched_tags;
    agent->machine->rules_due = saved->alarms[RULES_DUE];
    agent->machine->watched_fields = saved->watched_fields;
    agent->machine->rules_are_dirty = saved->rules_are_dirty;
}

void restore_alarms(brain *brain, reader in) {
    simulation *sim = &brain->sim;
    read_check(&in, read_u32(&in) == sample_hash(brain));
    double odometer = read_between(&in, 0, MOST_DISTANCE);
    double last_reading = read_between(&in, 0, odometer);
    uint32_t new_tags = read_u32(&in);
    uint32_t any_watched_tags = read_u32(&in);
    uint32_t sensed_tags = read_u32(&in);
    uint64_t last_answered_request = read_u64(&in);
    if (in.failed) return;

    sim->crowd->odometer = odometer;
    sim->crowd->odometer_read = last_reading;
    sim->new_tags = new_tags;
    sim->any_watched_tags = any_watched_tags;
    sim->sense_alarms.watched_tags = sensed_tags;
    sim->last_answered_request = last_answered_request;

    for (uint32_t slot = 0; slot < sim->slots.count; slot++) {
        if (!sim->slots.items[slot]) continue;
        agent_alarms saved = read_agent(&in, odometer);
        if (in.failed) return;
        set_alarms(brain, sim->slots.items[slot], &saved);
    }
}
