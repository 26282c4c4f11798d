// Puts each question to the world itself, or to a remote world's answers.
#include "cli/lens.h"

#include "base/error.h"
#include "cli/remote.h"

// A list is asked for in pages, so that scrolling does not make a new question in every frame.
enum { LIST_PAGE = 256 };

// Has the question asked again, and gives the records of its last answer.
static skulk_status ask(remote *remote, question question, reader *out) {
    cached_answer *answer = cache_ask(&remote->cache, question);
    if (!answer) return SKULK_NO_MEMORY;

    if (question.topic == TOPIC_STATES || question.topic == TOPIC_EDGES) answer->is_lasting = true;
    *out = cached_data(answer);
    return answer->status;
}

static question about(topic topic, skulk_agent agent) {
    return (question){.topic = topic, .serial = agent.serial};
}

// The world.

double lens_time(lens lens) { return lens.remote ? lens.remote->summary.time : skulk_world_time(lens.world); }

skulk_up lens_up(lens lens) { return lens.remote ? lens.remote->summary.up : skulk_world_up(lens.world); }

skulk_status lens_bounds(lens lens, skulk_vec *low, skulk_vec *high) {
    if (!lens.remote) return skulk_world_bounds(lens.world, low, high);

    *low = lens.remote->summary.low;
    *high = lens.remote->summary.high;
    return SKULK_OK;
}

skulk_status lens_positions(lens lens, skulk_agent *agents, skulk_vec *positions, size_t capacity,
                            size_t *count) {
    if (!lens.remote) return skulk_world_positions(lens.world, agents, positions, capacity, count);

    *count = lens.remote->ids.count;
    for (size_t i = 0; i < *count && i < capacity; i++) {
        if (agents) agents[i] = lens.remote->ids.items[i];
        if (positions) positions[i] = lens.remote->positions.items[i];
    }
    return SKULK_OK;
}

skulk_status lens_find(lens lens, skulk_agent *agents, size_t capacity, size_t *count) {
    if (!lens.remote) return skulk_world_find(lens.world, NULL, agents, capacity, count);

    // While a longer list is on its way, the count of bodies keeps a scroll bar in place.
    reader in = {0};
    uint32_t wanted = (uint32_t)(capacity / LIST_PAGE + 1) * LIST_PAGE;
    skulk_status status = ask(lens.remote, (question){.topic = TOPIC_AGENTS, .parts = wanted}, &in);
    *count = status == SKULK_OK ? read_u32(&in) : lens.remote->ids.count;

    for (size_t i = 0; i < *count && i < capacity; i++) agents[i] = wire_read_agent(&in);
    return status;
}

skulk_status lens_noises(lens lens, void (*visit)(void *user, const skulk_noise_view *noise), void *user) {
    if (!lens.remote) return skulk_inspect_noises(lens.world, visit, user);

    reader in;
    TRY(ask(lens.remote, (question){.topic = TOPIC_NOISES}, &in));
    for (skulk_noise_view view; wire_read_record(&in, RECORD_NOISE, &view, NULL);) visit(user, &view);
    return SKULK_OK;
}

skulk_status lens_timings(lens lens, void (*visit)(void *user, const skulk_timing_view *timing), void *user) {
    if (!lens.remote) return skulk_inspect_timings(lens.world, visit, user);

    reader in;
    TRY(ask(lens.remote, (question){.topic = TOPIC_TIMINGS}, &in));
    for (skulk_timing_view view; wire_read_record(&in, RECORD_TIMING, &view, NULL);) visit(user, &view);
    return SKULK_OK;
}

// Shapes.

// The same test as skulk_world_draw makes: the shape's bounds must touch the box. Any shape but a link counts
// as flat, at the mean height of its corners.
static bool is_in_box(skulk_up up, const skulk_draw_options *options, const wire_shape *shape) {
    vec3 least = swap_axes(up, shape->corners[0]);
    vec3 most = least;
    double height = least.z;
    for (uint32_t i = 1; i < shape->corner_count; i++) {
        vec3 corner = swap_axes(up, shape->corners[i]);
        least = (vec3){lesser(least.x, corner.x), lesser(least.y, corner.y), lesser(least.z, corner.z)};
        most = (vec3){greater(most.x, corner.x), greater(most.y, corner.y), greater(most.z, corner.z)};
        height += corner.z;
    }
    if (shape->mark.part != SKULK_PART_LINK) least.z = most.z = height / shape->corner_count;

    vec3 low = swap_axes(up, options->low);
    vec3 high = swap_axes(up, options->high);
    bool overlaps_in_x = most.x >= low.x && least.x <= high.x;
    bool overlaps_in_y = most.y >= low.y && least.y <= high.y;
    bool overlaps_in_z = most.z >= low.z && least.z <= high.z;
    return overlaps_in_x && overlaps_in_y && overlaps_in_z;
}

static void draw_shape(const remote *remote, const skulk_draw_options *options, const wire_shape *shape) {
    if (!(shape->mark.part & options->parts)) return;
    if (!options->agents && !is_in_box(remote->summary.up, options, shape)) return;

    if (shape->corner_count == 2 && options->line) options->line(options->user, shape->corners, &shape->mark);
    if (shape->corner_count == 3 && options->triangle)
        options->triangle(options->user, shape->corners, &shape->mark);
}

static void draw_answer(remote *remote, const skulk_draw_options *options, uint64_t serial, uint32_t parts) {
    reader in;
    question question = {.topic = TOPIC_SHAPES, .serial = serial, .parts = parts};
    if (parts == 0 || ask(remote, question, &in) != SKULK_OK) return;

    for (wire_shape shape; wire_read_shape(&in, &shape);) draw_shape(remote, options, &shape);
}

skulk_status lens_draw(lens lens, const skulk_draw_options *options) {
    remote *remote = lens.remote;
    if (!remote) return skulk_world_draw(lens.world, options);

    for (uint32_t i = 0; i < remote->level.count && (options->parts & SKULK_PARTS_OF_LEVEL); i++)
        draw_shape(remote, options, &remote->level.items[i]);
    if (!options->agents) draw_answer(remote, options, 0, options->parts & WORLD_PARTS);

    for (size_t i = 0; options->agents && i < options->agent_count; i++)
        draw_answer(remote, options, options->agents[i].serial,
                    options->parts & ~(uint32_t)SKULK_PARTS_OF_LEVEL);
    return SKULK_OK;
}

// An agent.

// NULL if it is not there, or not known yet.
static const agent_summary *summary_of(remote *remote, uint64_t serial) {
    const cached_answer *answer =
        cache_ask(&remote->cache, (question){.topic = TOPIC_AGENT, .serial = serial});
    return answer && answer->status == SKULK_OK ? &answer->agent : NULL;
}

bool lens_read(lens lens, uint64_t serial, skulk_agent_view *out) {
    skulk_agent_view_init(out);
    if (serial == 0) return false;

    skulk_agent agent;
    if (!lens.remote)
        return skulk_world_agent(lens.world, serial, &agent) == SKULK_OK &&
               skulk_agent_read(lens.world, agent, out) == SKULK_OK;

    const agent_summary *summary = summary_of(lens.remote, serial);
    if (!summary) return false;
    *out = summary->view;
    remote_position(lens.remote, out->id, &out->position);
    return true;
}

skulk_value lens_get(lens lens, skulk_agent agent, const char *name) {
    skulk_value value = skulk_nil();
    if (!lens.remote)
        return skulk_agent_get(lens.world, agent, name, &value) == SKULK_OK ? value : skulk_nil();

    // These two come with each agent's summary, and need no question of their own.
    bool is_health = strcmp(name, "health") == 0;
    if (is_health || strcmp(name, "colours") == 0) {
        const agent_summary *summary = summary_of(lens.remote, agent.serial);
        if (!summary) return value;
        return is_health ? summary->health : summary->colours;
    }

    question question = {.topic = TOPIC_FIELD, .serial = agent.serial, .name = name};
    cached_answer *answer = cache_ask(&lens.remote->cache, question);
    if (!answer || answer->status != SKULK_OK) return value;

    reader in = cached_data(answer);
    wire_tables_free(&answer->tables);
    return wire_read_value(&in, &answer->tables);
}

skulk_status lens_fields(lens lens, skulk_agent agent,
                         void (*visit)(void *user, const skulk_field_view *field), void *user) {
    if (!lens.remote) return skulk_inspect_fields(lens.world, agent, visit, user);

    reader in;
    wire_tables tables = {0};
    TRY(ask(lens.remote, about(TOPIC_FIELDS, agent), &in));
    for (skulk_field_view view; wire_read_record(&in, RECORD_FIELD, &view, &tables);) visit(user, &view);
    wire_tables_free(&tables);
    return SKULK_OK;
}

static bool is_range(skulk_when kind) {
    return kind == SKULK_WHEN_NEAR || kind == SKULK_WHEN_SEES || kind == SKULK_WHEN_WITHIN ||
           kind == SKULK_WHEN_BEYOND || kind == SKULK_WHEN_REACHES;
}

skulk_status lens_ranges(lens lens, skulk_agent agent,
                         void (*visit)(void *user, const skulk_range_view *range), void *user) {
    if (!lens.remote) return skulk_inspect_ranges(lens.world, agent, visit, user);

    reader in;
    TRY(ask(lens.remote, about(TOPIC_RANGES, agent), &in));
    for (skulk_range_view view; wire_read_record(&in, RECORD_RANGE, &view, NULL);)
        if (is_range(view.kind)) visit(user, &view);
    return SKULK_OK;
}

skulk_status lens_senses(lens lens, skulk_agent agent,
                         void (*visit)(void *user, const skulk_sense_view *sense), void *user) {
    if (!lens.remote) return skulk_inspect_senses(lens.world, agent, visit, user);

    reader in;
    TRY(ask(lens.remote, about(TOPIC_SENSES, agent), &in));
    for (skulk_sense_view view; wire_read_record(&in, RECORD_SENSE, &view, NULL);) visit(user, &view);
    return SKULK_OK;
}

skulk_status lens_explain(lens lens, skulk_agent agent,
                          void (*visit)(void *user, const skulk_verdict *verdict, bool has_parts),
                          void *user) {
    if (!lens.remote) {
        const skulk_verdict *verdicts;
        size_t count;
        TRY(skulk_agent_explain(lens.world, agent, &verdicts, &count));
        for (size_t i = 0; i < count; i++)
            visit(user, &verdicts[i], i + 1 < count && verdicts[i + 1].depth > verdicts[i].depth);
        return SKULK_OK;
    }

    reader in;
    TRY(ask(lens.remote, about(TOPIC_VERDICTS, agent), &in));
    skulk_verdict next;
    for (bool has_next = wire_read_record(&in, RECORD_VERDICT, &next, NULL); has_next;) {
        skulk_verdict verdict = next;
        has_next = wire_read_record(&in, RECORD_VERDICT, &next, NULL);
        visit(user, &verdict, has_next && next.depth > verdict.depth);
    }
    return SKULK_OK;
}

// A behaviour.

skulk_status lens_states(lens lens, const char *behaviour,
                         void (*visit)(void *user, const skulk_state_view *state), void *user) {
    if (!lens.remote) return skulk_inspect_states(lens.world, behaviour, visit, user);

    reader in;
    TRY(ask(lens.remote, (question){.topic = TOPIC_STATES, .name = behaviour}, &in));
    for (skulk_state_view view; wire_read_record(&in, RECORD_STATE, &view, NULL);) visit(user, &view);
    return SKULK_OK;
}

skulk_status lens_edges(lens lens, const char *behaviour,
                        void (*visit)(void *user, const skulk_edge_view *edge), void *user) {
    if (!lens.remote) return skulk_inspect_edges(lens.world, behaviour, visit, user);

    reader in;
    TRY(ask(lens.remote, (question){.topic = TOPIC_EDGES, .name = behaviour}, &in));
    for (skulk_edge_view view; wire_read_record(&in, RECORD_EDGE, &view, NULL);) visit(user, &view);
    return SKULK_OK;
}
