// Finds the sections of a save of version 2, and reads each. version2.h has the format.
#include "save/file.h"
#include "save/version2_parts.h"

#include <string.h>

typedef enum section_kind {
    WORLD,
    EDITION,
    BEHAVIOURS,
    OBJECTS,
    NAV,
    OBSTACLES,
    EDITS,
    BODIES,
    STEERING,
    REQUESTS,
    AGENTS,
    MESSAGES,
    SENSES,
    HEARING,
    SLOTS,
    GAITS,
    PATROLS,
    STANDOFFS,
    SLIDES,
    PACES,
    GAZES,
    POINTS,
    NOTES,
    USER_DATA,
    GRID,
    FACES,
    KEPT,
    TRACKS,
    ALARMS,
    UNREAD,
    SECTION_KINDS
} section_kind;

static const char *const SECTION_NAMES[SECTION_KINDS] = {
    [WORLD] = V2_SECTION_WORLD,         [BEHAVIOURS] = V2_SECTION_BEHAVIOURS,
    [OBJECTS] = V2_SECTION_OBJECTS,     [NAV] = V2_SECTION_NAV,
    [BODIES] = V2_SECTION_BODIES,       [STEERING] = V2_SECTION_STEERING,
    [REQUESTS] = V2_SECTION_REQUESTS,   [AGENTS] = V2_SECTION_AGENTS,
    [MESSAGES] = V2_SECTION_MESSAGES,   [EDITION] = V2_SECTION_EDITION,
    [SENSES] = V2_SECTION_SENSES,       [HEARING] = V2_SECTION_HEARING,
    [SLOTS] = V2_SECTION_SLOTS,         [GAITS] = V2_SECTION_GAITS,
    [PATROLS] = V2_SECTION_PATROLS,     [STANDOFFS] = V2_SECTION_STANDOFFS,
    [SLIDES] = V2_SECTION_SLIDES,       [PACES] = V2_SECTION_PACES,
    [GAZES] = V2_SECTION_GAZES,         [NOTES] = V2_SECTION_NOTES,
    [KEPT] = V2_SECTION_KEPT,           [TRACKS] = V2_SECTION_TRACKS,
    [ALARMS] = V2_SECTION_ALARMS,       [UNREAD] = V2_SECTION_UNREAD,
    [EDITS] = V2_SECTION_EDITS,         [POINTS] = V2_SECTION_POINTS,
    [USER_DATA] = V2_SECTION_USER_DATA, [OBSTACLES] = V2_SECTION_OBSTACLES,
    [FACES] = V2_SECTION_FACES,         [GRID] = V2_SECTION_GRID,
};

/// A reader for each section. One that is absent has no bytes, and points nowhere.
typedef struct section_table {
    reader readers[SECTION_KINDS];
} section_table;

static section_table find_sections(reader *in) {
    section_table table = {0};
    while (in->left > 0 && !in->failed) {
        const char *name = read_raw(in, V2_SECTION_NAME_SIZE);
        reader contents = read_sized(in);

        for (int kind = 0; kind < SECTION_KINDS && !in->failed; kind++) {
            if (memcmp(name, SECTION_NAMES[kind], V2_SECTION_NAME_SIZE) != 0) continue;
            read_check(in, table.readers[kind].at == NULL);
            table.readers[kind] = contents;
        }
    }
    return table;
}

static void read_world(reader *in, v2_save *save) {
    save->level_fingerprint = read_u64(in);
    save->seed = read_u64(in);
    save->last_action_id = v1_read_last_id(in);
    v1_read_counters(in, &save->counters);
}

static void read_steering(reader *in, v2_steering *steering) {
    steering->layout = read_u32(in);
    steering->state = *in;
}

skulk_status v2_read_save(reader *in, v2_save *out, skulk_error *error) {
    *out = (v2_save){0};
    section_table table = find_sections(in);
    reader *sections = table.readers;

    read_world(&sections[WORLD], out);
    if (in->failed || sections[WORLD].failed) return error_damaged_save(error);

    if (sections[EDITION].left > 0) out->edition = read_u32(&sections[EDITION]);

    out->has_nav = sections[NAV].left > 0;
    if (out->has_nav) v1_read_nav(&sections[NAV], &out->nav);
    if (sections[NAV].failed) return error_damaged_nav(error);
    out->obstacle_traits = sections[OBSTACLES];

    if (sections[BODIES].left > 0) v2_read_crowd(&sections[BODIES], out->counters.slot_count, &out->crowd);
    if (sections[STEERING].left > 0) read_steering(&sections[STEERING], &out->steering);
    if (sections[BODIES].failed || sections[STEERING].failed) return error_damaged_bodies(error);

    if (sections[BEHAVIOURS].left > 0) v1_read_behaviours(&sections[BEHAVIOURS], &out->behaviours);
    if (sections[OBJECTS].left > 0) v1_read_objects(&sections[OBJECTS], &out->objects);
    if (sections[REQUESTS].left > 0) v2_read_requests(&sections[REQUESTS], &out->requests);
    if (sections[AGENTS].left > 0) v1_read_agents(&sections[AGENTS], &out->counters, &out->agents);
    if (sections[MESSAGES].left > 0) v1_read_messages(&sections[MESSAGES], &out->counters, &out->messages);
    out->edits = sections[EDITS];
    out->kept = sections[KEPT];
    out->tracks = sections[TRACKS];
    out->alarms = sections[ALARMS];
    out->unread = sections[UNREAD];
    out->senses = sections[SENSES];
    out->hearing = sections[HEARING];
    out->body_grid = sections[GRID];
    out->faces_underfoot = sections[FACES];
    out->user_data = sections[USER_DATA];
    out->tactics = (v2_tactics){.slots = sections[SLOTS],
                                .gaits = sections[GAITS],
                                .patrols = sections[PATROLS],
                                .standoffs = sections[STANDOFFS],
                                .slides = sections[SLIDES],
                                .paces = sections[PACES],
                                .gazes = sections[GAZES],
                                .points = sections[POINTS],
                                .notes = sections[NOTES]};

    for (int kind = 0; kind < SECTION_KINDS; kind++)
        if (sections[kind].failed) return error_damaged_save(error);
    return SKULK_OK;
}
