// The sections of gaits, patrols, standoffs and slides. Each is a u32 count of records, by rising slot, and a
// record starts with that slot, as a u32. A flag is a u8.
//
// - GAIT: f64 speed and stop distance; flags for whether it passes, and whether its move is over.
// - PTRL: a u32 count of points, and those; f64 pause; a flag for back and forth; u32 next point; flags for
//   whether it is returning, and pausing; f64 pause left.
// - STND: u32 other agent; f64 least, most and speed; u8 circle, plus 1; u8 phase; f64 time until review.
// - SLID: a flag for whether the body is held; the push's velocity and seconds; a flag for a dash, and if
//   that is set its direction, distance, speed, last position and idle seconds. All those are f64.
#include "brain/agents.h"
#include "brain/core_fields.h"
#include "brain/gait.h"
#include "brain/internal.h"
#include "brain/pace.h"
#include "brain/patrol.h"
#include "brain/standoff.h"
#include "crowd/slides.h"
#include "save/tactics.h"

/// No length or time of a slide is larger.
#define LARGEST_IN_SLIDE 2e30

static skulk_status read_mover(brain *brain, reader *in, uint32_t *least_slot, agent **out) {
    TRY(read_next_agent(brain, in, least_slot, out));
    return check_section(brain, in, (*out)->has_body);
}

// Gaits.

void write_gaits(writer *out, const brain *brain) {
    const side_table *gaits = &brain->sim.tactics.gaits;
    if (gaits->count == 0) return;

    write_u32(out, gaits->count);
    for (uint32_t i = 0; i < gaits->count; i++) {
        const gait *gait = gaits->items[i].record;
        write_u32(out, gaits->items[i].slot);
        write_f64(out, gait->speed);
        write_f64(out, gait->stop_distance);
        write_u8(out, gait->passes);
        write_u8(out, gait->is_over);
    }
}

skulk_status restore_gaits(brain *brain, reader *in) {
    tactics *tactics = &brain->sim.tactics;
    uint32_t least_slot = 0;
    for (uint32_t left = read_count(in, sizeof(uint32_t)); left > 0; left--) {
        agent *agent;
        TRY(read_mover(brain, in, &least_slot, &agent));
        gait *gait = side_table_obtain(brain_pool(brain), &tactics->gaits, agent->slot, sizeof *gait);
        if (!gait) return error_no_memory(brain->error);

        gait->speed = read_between(in, 0, LARGEST_NUMBER);
        gait->stop_distance = read_between(in, -1, LARGEST_NUMBER);
        gait->passes = read_u8(in) != 0;
        gait->is_over = read_u8(in) != 0;
        tactics->has_ended_gaits |= gait->is_over;
    }
    return check_section(brain, in, true);
}

// Patrols.

static void write_patrol(writer *out, const patrol *patrol) {
    write_u32(out, patrol->points.count);
    for (uint32_t i = 0; i < patrol->points.count; i++) write_vec3(out, patrol->points.items[i]);
    write_f64(out, patrol->pause);
    write_u8(out, patrol->goes_back_and_forth);

    write_u32(out, patrol->next);
    write_u8(out, patrol->is_returning);
    write_u8(out, patrol->is_pausing);
    write_f64(out, patrol->pause_left);
}

void write_patrols(writer *out, const brain *brain) {
    const side_table *patrols = &brain->sim.tactics.patrols;
    uint32_t count = 0;
    for (uint32_t i = 0; i < patrols->count; i++)
        count += ((const patrol *)patrols->items[i].record)->is_active;
    if (count == 0) return;

    write_u32(out, count);
    for (uint32_t i = 0; i < patrols->count; i++) {
        const patrol *patrol = patrols->items[i].record;
        if (!patrol->is_active) continue;
        write_u32(out, patrols->items[i].slot);
        write_patrol(out, patrol);
    }
}

static skulk_status restore_patrol(brain *brain, reader *in, const agent *agent) {
    uint32_t count = read_count(in, POINT_BYTES);
    TRY(check_section(brain, in, count <= MOST_PATROL_POINTS));

    patrol *patrol;
    TRY(patrol_reserve(brain, agent, count, &patrol));
    for (; patrol->points.count < count; patrol->points.count++)
        patrol->points.items[patrol->points.count] = read_vec3(in);
    patrol->pause = read_between(in, 0, INFINITY);
    patrol->goes_back_and_forth = read_u8(in) != 0;

    patrol->next = read_u32(in);
    patrol->is_returning = read_u8(in) != 0;
    patrol->is_pausing = read_u8(in) != 0;
    patrol->pause_left = read_finite(in);
    patrol->is_active = true;
    return check_section(brain, in, count == 0 || patrol->next < count);
}

skulk_status restore_patrols(brain *brain, reader *in) {
    uint32_t least_slot = 0;
    for (uint32_t left = read_count(in, sizeof(uint32_t)); left > 0; left--) {
        agent *agent;
        TRY(read_mover(brain, in, &least_slot, &agent));
        TRY(restore_patrol(brain, in, agent));
    }
    return check_section(brain, in, true);
}

// Standoffs.

void write_standoffs(writer *out, const brain *brain) {
    const side_table *standoffs = &brain->sim.tactics.standoffs;
    uint32_t count = 0;
    for (uint32_t i = 0; i < standoffs->count; i++)
        count += ((const standoff *)standoffs->items[i].record)->is_active;
    if (count == 0) return;

    write_u32(out, count);
    for (uint32_t i = 0; i < standoffs->count; i++) {
        const standoff *standoff = standoffs->items[i].record;
        if (!standoff->is_active) continue;

        const agent *agent = agent_in_slot(brain, standoffs->items[i].slot);
        write_u32(out, agent->slot);
        write_u32(out, agent->references[REFERENCE_MOVE_GOAL].to);
        write_f64(out, standoff->least);
        write_f64(out, standoff->most);
        write_f64(out, standoff->speed);
        write_u8(out, (uint8_t)(standoff->circle + 1));
        write_u8(out, (uint8_t)standoff->phase);
        write_f64(out, standoff->until_review);
    }
}

static skulk_status restore_standoff(brain *brain, reader *in, agent *agent) {
    struct agent *other;
    TRY(read_living_agent(brain, in, &other));

    standoff saved = {.is_active = true};
    saved.least = read_between(in, 0, LARGEST_NUMBER);
    saved.most = read_between(in, saved.least, LARGEST_NUMBER);
    saved.speed = read_between(in, 0, LARGEST_NUMBER);
    saved.circle = read_u8(in) - 1;
    uint8_t phase = read_u8(in);
    saved.until_review = read_finite(in);

    // The body's order may name no other target, since that becomes the agent's goal too.
    uint32_t target = crowd_current_order(brain->sim.crowd, agent->slot).target;
    bool is_good_goal = other != agent && other->has_body && (target == NONE || target == other->slot);
    TRY(check_section(brain, in, is_good_goal && saved.circle <= 1 && phase < STANDOFF_PHASES));
    saved.phase = (standoff_phase)phase;

    standoff *standoff;
    TRY(standoff_reserve(brain, agent, &standoff));
    *standoff = saved;
    agents_refer_to_move_goal(brain, agent, other);
    return SKULK_OK;
}

skulk_status restore_standoffs(brain *brain, reader *in) {
    uint32_t least_slot = 0;
    for (uint32_t left = read_count(in, sizeof(uint32_t)); left > 0; left--) {
        agent *agent;
        TRY(read_mover(brain, in, &least_slot, &agent));
        TRY(restore_standoff(brain, in, agent));
    }
    return check_section(brain, in, true);
}

// Slides.

static void write_vec2(writer *out, vec2 vector) {
    write_f64(out, vector.x);
    write_f64(out, vector.y);
}

static vec2 read_vec2(reader *in, double most) {
    double x = read_between(in, -most, most);
    return (vec2){x, read_between(in, -most, most)};
}

static void write_slide(writer *out, const crowd *crowd, const slide *slide) {
    write_u32(out, slide->slot);
    write_u8(out, slides_is_held(crowd, slide->slot));
    write_vec2(out, slide->push.velocity);
    write_f64(out, slide->push.seconds_left);

    const dash *dash = &slide->dash;
    write_u8(out, dash->is_under_way);
    if (!dash->is_under_way) return;
    write_vec2(out, dash->direction);
    write_f64(out, dash->distance_left);
    write_f64(out, dash->speed);
    write_vec2(out, dash->last_position);
    write_f64(out, dash->idle_seconds);
}

void write_slides(writer *out, const brain *brain) {
    const slide_array *slides = slides_all(brain->sim.crowd);
    if (slides->count == 0) return;

    write_u32(out, slides->count);
    for (uint32_t i = 0; i < slides->count; i++) write_slide(out, brain->sim.crowd, &slides->items[i]);
}

static void read_dash(reader *in, dash *dash) {
    dash->is_under_way = read_u8(in) != 0;
    if (!dash->is_under_way) return;

    dash->direction = read_vec2(in, 2);
    read_check(in, fabs(vec2_length(dash->direction) - 1) < 1e-6);
    dash->distance_left = read_between(in, 0, LARGEST_IN_SLIDE);
    dash->speed = read_between(in, 0, LARGEST_NUMBER);
    dash->last_position = read_vec2(in, LARGEST_IN_SLIDE);
    dash->idle_seconds = read_between(in, 0, LARGEST_IN_SLIDE);
}

skulk_status restore_slides(brain *brain, reader *in) {
    uint32_t least_slot = 0;
    for (uint32_t left = read_count(in, sizeof(uint32_t)); left > 0; left--) {
        agent *agent;
        TRY(read_mover(brain, in, &least_slot, &agent));

        slide slide = {.slot = agent->slot, .pace = pace_of(brain, agent)};
        bool is_held = read_u8(in) != 0;
        slide.push.velocity = read_vec2(in, FASTEST_PUSH);
        slide.push.seconds_left = read_between(in, 0, LARGEST_IN_SLIDE);
        read_dash(in, &slide.dash);

        TRY(check_section(brain, in, true));
        if (!slides_restore(brain->sim.crowd, &slide, is_held)) return error_no_memory(brain->error);
    }
    return check_section(brain, in, true);
}
