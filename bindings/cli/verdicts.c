// Writes verdicts as an indented list for people, and as a tree in JSON.
#include "cli/verdicts.h"

#include "cli/describe.h"
#include "cli/escape.h"
#include "cli/json.h"

#include <inttypes.h>
#include <string.h>

enum { MARGIN = 10, INDENT = 2 };

static const char *answer_of(const skulk_verdict *verdict) {
    if (verdict->holds) return "yes";
    return verdict->is_known ? "no" : "?";
}

static void describe_verdict(text_buffer *out, const skulk_verdict *verdict, const char *outer_where) {
    text_format(out, "%*s%-9s %*s", MARGIN, "", answer_of(verdict), (int)verdict->depth * INDENT, "");
    escape_text(out, ESCAPE_LINE, verdict->text);
    if (verdict->go) {
        text_add(out, " -> ");
        escape_text(out, ESCAPE_LINE, verdict->go);
    }

    text_add(out, ": ");
    escape_text(out, ESCAPE_LINE, verdict->why);
    if (*verdict->where && strcmp(verdict->where, outer_where) != 0) {
        text_add(out, "  ");
        escape_text(out, ESCAPE_LINE, verdict->where);
    }
    text_add(out, "\n");
}

skulk_status verdicts_describe(text_buffer *out, skulk_world *world, skulk_agent agent) {
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    const skulk_verdict *verdicts;
    size_t count;
    TRY(skulk_agent_read(world, agent, &view));
    TRY(skulk_agent_explain(world, agent, &verdicts, &count));

    text_format(out, "%8.3f  explain   ", skulk_world_time(world));
    describe_agent(out, &view);
    if (view.state) {
        text_add(out, "  in ");
        escape_text(out, ESCAPE_LINE, view.state);
    }
    if (view.target.serial)
        text_format(out, ", target #%" PRIu64 "\n", view.target.serial);
    else
        text_add(out, ", no target\n");

    // A part shows its place only if that is not its rule's.
    const char *outer_where = "";
    for (size_t i = 0; i < count; i++) {
        describe_verdict(out, &verdicts[i], verdicts[i].depth > 0 ? outer_where : "");
        if (verdicts[i].depth == 0) outer_where = verdicts[i].where;
    }
    return SKULK_OK;
}

static void add_member(text_buffer *out, const char *key, const char *text) {
    if (!text) return;
    text_format(out, "\"%s\":", key);
    json_string(out, text, strlen(text));
    text_add(out, ",");
}

// Adds the array of the verdicts of this depth that start at `next`, and gives the index after them.
static size_t add_array(text_buffer *out, const skulk_verdict *verdicts, size_t count, size_t next,
                        uint32_t depth) {
    text_add(out, "[");
    for (size_t first = next; next < count && verdicts[next].depth >= depth;) {
        const skulk_verdict *verdict = &verdicts[next];
        text_add(out, next == first ? "{" : ",{");
        add_member(out, "text", verdict->text);
        add_member(out, "why", verdict->why);
        add_member(out, "where", verdict->where);
        add_member(out, "state", verdict->state);
        add_member(out, "go", verdict->go);

        text_format(out, "\"holds\":%s,\"known\":%s,\"parts\":", verdict->holds ? "true" : "false",
                    verdict->is_known ? "true" : "false");
        next = add_array(out, verdicts, count, next + 1, depth + 1);
        text_add(out, "}");
    }
    text_add(out, "]");
    return next;
}

skulk_status verdicts_as_json(text_buffer *out, skulk_world *world, skulk_agent agent) {
    const skulk_verdict *verdicts;
    size_t count;
    TRY(skulk_agent_explain(world, agent, &verdicts, &count));

    text_format(out, "{\"time\":%.6f,\"kind\":\"explain\",\"agent\":%" PRIu64 ",\"verdicts\":",
                skulk_world_time(world), agent.serial);
    add_array(out, verdicts, count, 0, 0);
    text_add(out, "}\n");
    return SKULK_OK;
}
