// Keeps sketches as lines and texts, and draws them.
#include "world/sketches.h"

#include "world/world.h"

#include <string.h>

#define DEFAULT_COLOUR 0xF1F4FAFFU

// Half the width of the cross of an agent that has no radius to go by.
#define PLAIN_CROSS 0.25

// Sums of steps are not exact, so a stroke with this little left has run out.
#define AGE_TOLERANCE 1e-9

void skulk_sketch_init(skulk_sketch *sketch) {
    if (sketch) *sketch = (skulk_sketch){.size = sizeof *sketch, .colour = DEFAULT_COLOUR};
}

uint32_t skulk_colour(const char *name) {
    enum { RGB_DIGITS = 6, RGBA_DIGITS = 8 };
    static const struct {
        char name[8];
        uint32_t colour;
    } NAMED[] = {{"blue", 0x5AA9F5FFU},  {"yellow", 0xF2CB57FFU}, {"red", 0xF0645AFFU},
                 {"green", 0x62CE8BFFU}, {"orange", 0xF59A4AFFU}, {"purple", 0xB48EF0FFU},
                 {"grey", 0x7C869BFFU},  {"gray", 0x7C869BFFU},   {"white", DEFAULT_COLOUR}};
    if (!name) return 0;

    for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        if (strcmp(name, NAMED[i].name) == 0) return NAMED[i].colour;
    if (*name != '#') return 0;

    size_t digits = strspn(name + 1, "0123456789abcdefABCDEF");
    if (name[1 + digits] != '\0' || (digits != RGB_DIGITS && digits != RGBA_DIGITS)) return 0;

    uint32_t value = 0;
    for (const char *digit = name + 1; *digit; digit++)
        value = value << 4 | (uint32_t)(*digit <= '9' ? *digit - '0' : (*digit | 0x20) - 'a' + 10);
    return digits == RGB_DIGITS ? value << 8 | 0xFF : value;
}

// Adding.

// A pen makes the strokes of one sketch.
typedef struct pen {
    skulk_world *world;
    skulk_agent_view owner;
    sketch_stroke stroke;
} pen;

// Gives a point in the core's axes. One on the ground is drawn at the height of the agent's feet.
static vec3 core_point_of(const pen *pen, skulk_vec point) {
    vec3 core_point = swap_axes(pen->world->up, point);
    if (is_ground(core_point.z)) core_point.z = swap_axes(pen->world->up, pen->owner.position).z;
    return core_point;
}

// Running out of room must not make a script fail, for that would change the run.
static void add_stroke(pen *pen, vec3 from, vec3 to) {
    skulk_world *world = pen->world;
    pen->stroke.ends[0] = swap_axes(world->up, from);
    pen->stroke.ends[1] = swap_axes(world->up, to);
    if (world->sketches.count < MOST_SKETCH_STROKES)
        (void)array_push(&world->options.allocator, &world->sketches, pen->stroke);
}

static void add_cross(pen *pen, vec3 at) {
    double arm = pen->owner.radius > 0 ? pen->owner.radius / 2 : PLAIN_CROSS;
    add_stroke(pen, (vec3){at.x - arm, at.y - arm, at.z}, (vec3){at.x + arm, at.y + arm, at.z});
    add_stroke(pen, (vec3){at.x - arm, at.y + arm, at.z}, (vec3){at.x + arm, at.y - arm, at.z});
}

static void add_outline(pen *pen, const skulk_vec *points, size_t count) {
    size_t sides = count == 2 ? 1 : count;
    for (size_t i = 0; i < sides; i++)
        add_stroke(pen, core_point_of(pen, points[i]), core_point_of(pen, points[(i + 1) % count]));
}

static void add_text(pen *pen, const skulk_sketch *sketch) {
    // A text is cut between two characters, and not before a byte that continues one.
    size_t length = strlen(sketch->text);
    if (length >= SKETCH_TEXT_SIZE) length = SKETCH_TEXT_SIZE - 1;
    while (length > 0 && (sketch->text[length] & 0xC0) == 0x80) length--;
    if (length == 0) return;

    memcpy(pen->stroke.text, sketch->text, length);
    pen->stroke.follows_agent = sketch->point_count == 0;
    vec3 at = core_point_of(pen, sketch->point_count > 0 ? sketch->points[0] : pen->owner.position);
    add_stroke(pen, at, at);
}

static skulk_status read_sketch(skulk_world *world, const skulk_sketch *sketch, skulk_sketch *out) {
    NEED(world, sketch);
    skulk_sketch_init(out);
    TRY(options_read(out, sizeof *out, sketch, "skulk_sketch_init", &world->error));
    TRY(world_check_not_negative(world, "seconds", out->seconds));
    if (out->point_count > 0) NEED(world, out->points);

    vec3 unused;
    for (size_t i = 0; i < out->point_count; i++)
        TRY(world_read_point(world, "points", out->points[i], &unused));
    return SKULK_OK;
}

skulk_status skulk_agent_draw(skulk_world *world, skulk_agent id, const skulk_sketch *given) {
    agent *agent;
    skulk_sketch sketch;
    TRY(world_enter_agent(world, id, &agent));
    TRY(read_sketch(world, given, &sketch));

    pen pen = {.world = world,
               .stroke = {.agent = id, .colour = sketch.colour, .seconds_left = sketch.seconds}};
    skulk_agent_view_init(&pen.owner);
    TRY(skulk_agent_read(world, id, &pen.owner));

    if (sketch.point_count > 1) add_outline(&pen, sketch.points, sketch.point_count);
    if (sketch.point_count == 1 && !sketch.text) add_cross(&pen, core_point_of(&pen, sketch.points[0]));
    if (sketch.text) add_text(&pen, &sketch);
    return SKULK_OK;
}

// Ageing and drawing.

void sketches_age(sketch_list *sketches, double dt) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sketches->count; i++) {
        sketches->items[i].seconds_left -= dt;
        if (sketches->items[i].seconds_left > AGE_TOLERANCE) sketches->items[kept++] = sketches->items[i];
    }
    sketches->count = kept;
}

static bool is_wanted(const skulk_draw_options *options, const sketch_stroke *stroke) {
    for (size_t i = 0; options->agents && i < options->agent_count; i++)
        if (options->agents[i].serial == stroke->agent.serial) return true;
    if (options->agents) return false;

    return box3_meets_bounds_of((box3){options->low, options->high}, stroke->ends[0], stroke->ends[1]);
}

static void catch_up_with_agent(skulk_world *world, sketch_stroke *stroke) {
    skulk_agent_view owner;
    skulk_agent_view_init(&owner);
    if (skulk_agent_exists(world, stroke->agent) &&
        skulk_agent_read(world, stroke->agent, &owner) == SKULK_OK)
        stroke->ends[0] = stroke->ends[1] = owner.position;
}

void sketches_draw(skulk_world *world, const skulk_draw_options *options) {
    for (uint32_t i = 0; i < world->sketches.count && options->line; i++) {
        sketch_stroke *stroke = &world->sketches.items[i];
        skulk_mark mark = {.part = *stroke->text ? SKULK_PART_TEXT : SKULK_PART_SKETCH,
                           .colour = stroke->colour,
                           .agent = stroke->agent,
                           .name = *stroke->text ? stroke->text : NULL};
        if (!(options->parts & mark.part)) continue;
        if (stroke->follows_agent) catch_up_with_agent(world, stroke);
        if (!is_wanted(options, stroke)) continue;

        world->refuses_calls = true;
        options->line(options->user, stroke->ends, &mark);
        world->refuses_calls = false;
    }
}
