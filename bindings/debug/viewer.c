// Serves one debugger's view of the world, within bounds of time and memory.
#include "debug/viewer.h"

#include "debug/commands.h"
#include "platform/system.h"

enum { MOST_EVENT_BYTES = 1 << 20, MOST_ALLOWED_STEPS = 3600 };

// A step spends this long on questions, and then finishes the one that it is at. The rest are asked again.
#define ANSWER_SECONDS 0.0004
#define ANSWER_SECONDS_WHEN_PAUSED 0.004

// In seconds. A debugger that hangs must not hold the game for ever.
#define LONGEST_SILENT_PAUSE 5.0

// A world with more bodies than this is a crowd. Replies about one take so many seconds a step on average,
// after a burst in which the debugger gets to know the agents.
enum { LARGEST_SMALL_WORLD = 2000 };
#define CROWD_SECONDS_PER_STEP 0.00007
#define BURST_SECONDS 0.03

// A reply that was interrupted by the system counts as no longer than this.
#define LARGEST_CHARGE 0.003

static void empty(writer *out) {
    out->bytes.count = 0;
    out->failed = false;
}

// The workspace.

reply_workspace workspace_open(skulk_world *world, const skulk_allocator *memory) {
    return (reply_workspace){
        .answerer = {.world = world, .memory = memory}, .refusals.memory = memory, .reply.memory = memory};
}

void workspace_free(reply_workspace *workspace) {
    workspace_time_steps(workspace, false);
    array_free(workspace->answerer.memory, &workspace->refusals.bytes);
    array_free(workspace->answerer.memory, &workspace->reply.bytes);
    answerer_free(&workspace->answerer);
}

static double read_clock(void *user) {
    (void)user;
    return system_seconds();
}

static void add_seconds(void *user, const skulk_timing_view *timing) { *(double *)user += timing->seconds; }

void workspace_time_steps(reply_workspace *workspace, bool is_timed) {
    skulk_world *world = workspace->answerer.world;
    if (is_timed == workspace->has_set_clock) return;

    // Only a world with a clock has steps that take time.
    double seconds = 0;
    if (is_timed) skulk_inspect_timings(world, add_seconds, &seconds);
    if (seconds > 0) return;

    skulk_inspect_set_clock(world, is_timed ? read_clock : NULL, NULL);
    workspace->has_set_clock = is_timed;
}

// One debugger.

void viewer_free(viewer *viewer) { array_free(viewer->events.memory, &viewer->events.bytes); }

void viewer_note_event(viewer *viewer, const skulk_event *event) {
    writer *events = &viewer->events;
    uint32_t before = events->bytes.count;
    if (before < MOST_EVENT_BYTES) wire_write_record(events, RECORD_EVENT, event);
    if (before < MOST_EVENT_BYTES && !events->failed) return;

    events->bytes.count = before;
    events->failed = false;
    viewer->lost_events++;
}

void viewer_begin_step(viewer *viewer) { viewer->debt = greater(viewer->debt - CROWD_SECONDS_PER_STEP, 0); }

bool viewer_is_due(const viewer *viewer) { return viewer->debt < BURST_SECONDS; }

void viewer_charge(viewer *viewer, const reply_workspace *workspace, double seconds) {
    bool is_crowd = workspace->answerer.body_count > LARGEST_SMALL_WORLD;
    if (is_crowd && !workspace->is_paused) viewer->debt += lesser(seconds, LARGEST_CHARGE);
}

bool viewer_pauses(const viewer *viewer) {
    return viewer->pauses && system_seconds() - viewer->request_time < LONGEST_SILENT_PAUSE;
}

bool viewer_spend_step(viewer *viewer) {
    if (viewer->allowed_steps == 0) return false;
    viewer->allowed_steps--;
    return true;
}

bool viewer_take_request(viewer *viewer, reply_workspace *workspace, reader *request) {
    viewer->is_watching = true;
    viewer->request_time = system_seconds();
    viewer->pauses = read_u8(request) != 0;
    viewer->is_timed = read_u8(request) != 0;
    uint64_t steps = (uint64_t)viewer->allowed_steps + read_u32(request);
    viewer->allowed_steps =
        viewer->pauses ? (uint32_t)(steps < MOST_ALLOWED_STEPS ? steps : MOST_ALLOWED_STEPS) : 0;

    reader commands = read_sized(request);
    empty(&workspace->refusals);
    for (int i = 0; i < MOST_COMMANDS && commands.left > 0 && !commands.failed; i++)
        commands_take_one(workspace->answerer.world, &commands, &workspace->refusals);
    return !commands.failed && commands.left == 0;
}

static void write_summary(const viewer *viewer, reply_workspace *workspace) {
    skulk_world *world = workspace->answerer.world;
    world_summary summary = {.time = skulk_world_time(world),
                             .up = skulk_world_up(world),
                             .level_version = skulk_inspect_level_version(world),
                             .lost_events = viewer->lost_events,
                             .is_paused = workspace->is_paused};
    skulk_world_bounds(world, &summary.low, &summary.high);
    wire_write_record(&workspace->reply, RECORD_WORLD, &summary);
}

static void write_section(writer *out, const writer *section) {
    uint32_t size = section->failed ? 0 : section->bytes.count;
    write_u32(out, size);
    write_raw(out, section->bytes.items, size);
}

static bool write_answers(reply_workspace *workspace, reader questions) {
    writer *out = &workspace->reply;
    double deadline = system_seconds() + (workspace->is_paused ? ANSWER_SECONDS_WHEN_PAUSED : ANSWER_SECONDS);

    uint32_t answers = write_begin_sized(out);
    for (bool has_time = true; has_time && questions.left > 0 && !out->failed;) {
        question question;
        if (!question_read(&questions, &question)) return false;

        answer_write(&workspace->answerer, &question, out);
        has_time = system_seconds() < deadline;
    }
    write_end_sized(out, answers);
    return !questions.failed;
}

bool viewer_write_reply(viewer *viewer, reply_workspace *workspace, reader *request) {
    writer *out = &workspace->reply;
    empty(out);
    write_summary(viewer, workspace);
    write_section(out, &workspace->refusals);
    write_section(out, &viewer->events);
    empty(&viewer->events);
    viewer->lost_events = 0;

    answer_write_bodies(&workspace->answerer, out);
    return write_answers(workspace, read_sized(request)) && !out->failed;
}
