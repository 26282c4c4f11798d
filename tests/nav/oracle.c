#include "nav/oracle.h"

#include <stdlib.h>

#define HALF_TURN 3.14159265358979323846
#define TINY 1e-10
#define OFFSET 1e-6
enum { MOST_CUTS = MOST_POLYGONS * MOST_SIDES * 2 + 2 };

static double side(skulk_vec a, skulk_vec b, skulk_vec c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}
static skulk_vec mix(skulk_vec a, skulk_vec b, double t) {
    return AT(a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t);
}
static skulk_vec beside(skulk_vec a, double angle, double by) {
    return AT(a.x + by * cos(angle), a.y + by * sin(angle));
}
static segment side_of(const polygon *outline, size_t i) {
    return (segment){outline->points[i], outline->points[(i + 1) % outline->count]};
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double distance_to(segment line, skulk_vec at) {
    double dx = line.to.x - line.from.x, dy = line.to.y - line.from.y, whole = dx * dx + dy * dy;
    double t = whole > 0 ? ((at.x - line.from.x) * dx + (at.y - line.from.y) * dy) / whole : 0;
    return distance(at, mix(line.from, line.to, fmin(fmax(t, 0), 1)));
}

/// Whether two sides run along each other. Such a line has no area, yet a body keeps its radius from it.
static bool has_spike(const polygon *outline) {
    for (size_t i = 0; i < outline->count; i++)
        for (size_t k = 0; k < outline->count; k++) {
            segment a = side_of(outline, i), b = side_of(outline, k);
            double same_way =
                (a.to.x - a.from.x) * (b.to.x - b.from.x) + (a.to.y - a.from.y) * (b.to.y - b.from.y);
            if (same_way < 0 && side(a.from, a.to, b.from) == 0 && side(a.from, a.to, b.to) == 0) return true;
        }
    return false;
}

polygon random_polygon(random_stream *random, double size, bool whole_numbers) {
    for (;;) {
        polygon made = {.count = 3 + random_bits(random) % 4};
        skulk_vec middle = AT(random_between(random, 0, SCENE_SIZE), random_between(random, 0, SCENE_SIZE));
        uint64_t style = random_bits(random) % 4;
        double start = style == 0 ? HALF_TURN / 4 : random_between(random, 0, HALF_TURN),
               reach = random_between(random, 0.4, 1) * size;
        if (style == 0) made.count = 4;
        for (size_t i = 0; i < made.count; i++) {
            double share = style == 1 ? random_unit(random) : (double)i / (double)made.count;
            made.points[i] = beside(middle, start + 2 * HALF_TURN * share,
                                    style == 0 ? reach : random_between(random, 0.3, 1) * size);
            if (whole_numbers) made.points[i] = AT(round(made.points[i].x), round(made.points[i].y));
        }
        if (fabs(side(made.points[0], made.points[1], made.points[2])) > 0.01 && !has_spike(&made))
            return made;
    }
}

static bool holds(const polygon *outline, skulk_vec at) {
    int winding = 0;
    for (size_t i = 0; i < outline->count; i++) {
        segment edge = side_of(outline, i);
        if (edge.from.y <= at.y && edge.to.y > at.y && side(edge.from, edge.to, at) > 0) winding++;
        if (edge.to.y <= at.y && edge.from.y > at.y && side(edge.from, edge.to, at) < 0) winding--;
    }
    return winding != 0;
}

bool scene_is_free(const scene *plan, skulk_vec at) {
    for (size_t i = plan->count; i-- > 0;)
        if (holds(&plan->polygons[i], at)) return i < plan->floor_count;
    return false;
}

/// The sorted shares at which a line meets the edges of the scene, with 0 and 1.
static size_t find_cuts(const scene *plan, segment line, double cuts[MOST_CUTS]) {
    size_t count = 2;
    cuts[0] = 0;
    cuts[1] = 1;
    for (size_t p = 0; p < plan->count; p++)
        for (size_t i = 0; i < plan->polygons[p].count; i++) {
            segment edge = side_of(&plan->polygons[p], i);
            double a = side(edge.from, edge.to, line.from), b = side(edge.from, edge.to, line.to);
            if (a * b < 0 && side(line.from, line.to, edge.from) * side(line.from, line.to, edge.to) <= 0)
                cuts[count++] = a / (a - b);
        }
    qsort(cuts, count, sizeof *cuts, by_size);
    return count;
}

bool scene_is_clear(const scene *plan, skulk_vec from, skulk_vec to) {
    double cuts[MOST_CUTS];
    for (size_t i = 1, count = find_cuts(plan, (segment){from, to}, cuts); i < count; i++)
        if (cuts[i] - cuts[i - 1] > TINY / 100 &&
            !scene_is_free(plan, mix(from, to, (cuts[i - 1] + cuts[i]) / 2)))
            return false;
    return true;
}

/// The sorted angles of the borders that leave a point.
static size_t find_spokes(const scene *plan, skulk_vec at, double angles[MOST_CUTS]) {
    size_t count = 0;
    for (size_t i = 0; i < plan->border_count; i++) {
        segment edge = plan->borders[i];
        if (distance_to(edge, at) > 10 * TINY) continue;
        double angle = atan2(edge.to.y - edge.from.y, edge.to.x - edge.from.x);
        if (distance(edge.to, at) > 10 * TINY) angles[count++] = angle;
        if (distance(edge.from, at) > 10 * TINY)
            angles[count++] = angle > 0 ? angle - HALF_TURN : angle + HALF_TURN;
    }
    qsort(angles, count, sizeof *angles, by_size);
    return count;
}

/// A node stands a little off its corner, and askew, so that no line between nodes runs just through a
/// corner.
static void add_node(scene *plan, skulk_vec corner, random_stream *random) {
    for (size_t i = 0; i < plan->node_count; i++)
        if (distance(plan->nodes[i], corner) < 2 * OFFSET) return;
    double angles[MOST_CUTS];
    for (size_t i = 0, count = find_spokes(plan, corner, angles); i < count; i++) {
        double start = angles[i], end = i + 1 < count ? angles[i + 1] : angles[0] + 2 * HALF_TURN;
        double share = random_between(random, 0.3, 0.7);
        skulk_vec node =
            beside(corner, (end - HALF_TURN) * share + (start + HALF_TURN) * (1 - share), OFFSET);
        if (end - start < HALF_TURN + 1e-7 || !scene_is_free(plan, node)) continue;
        assert_true(plan->node_count < MOST_NODES);
        plan->nodes[plan->node_count++] = node;
    }
}

static void add_borders(scene *plan, segment edge) {
    double cuts[MOST_CUTS], normal = atan2(edge.to.x - edge.from.x, edge.from.y - edge.to.y);
    for (size_t i = 1, count = find_cuts(plan, edge, cuts); i < count; i++) {
        skulk_vec middle = mix(edge.from, edge.to, (cuts[i - 1] + cuts[i]) / 2);
        if ((cuts[i] - cuts[i - 1]) * distance(edge.from, edge.to) < TINY ||
            scene_is_free(plan, beside(middle, normal, TINY)) ==
                scene_is_free(plan, beside(middle, normal, -TINY)))
            continue;
        assert_true(plan->border_count < MOST_BORDERS);
        plan->borders[plan->border_count++] =
            (segment){mix(edge.from, edge.to, cuts[i - 1]), mix(edge.from, edge.to, cuts[i])};
    }
}

void random_scene(scene *out, random_stream *random, size_t walls, bool whole_numbers) {
    out->floor_count = 2 + random_bits(random) % 5;
    out->count = out->floor_count + walls;
    for (size_t i = 0; i < out->count; i++)
        out->polygons[i] = random_polygon(random, i < out->floor_count ? 9 : 2, whole_numbers);
    out->border_count = out->node_count = 0;
    for (size_t p = 0; p < out->count; p++)
        for (size_t i = 0; i < out->polygons[p].count; i++) add_borders(out, side_of(&out->polygons[p], i));
    for (size_t i = 0; i < out->border_count; i++) {
        add_node(out, out->borders[i].from, random);
        add_node(out, out->borders[i].to, random);
    }
    for (size_t i = 0; i < out->node_count; i++)
        for (size_t k = 0; k <= i; k++)
            out->between[i][k] = out->between[k][i] = scene_is_clear(out, out->nodes[i], out->nodes[k])
                                                          ? distance(out->nodes[i], out->nodes[k])
                                                          : INFINITY;
}

skulk_level *scene_level(const scene *plan, size_t count) {
    skulk_level *level = new_level();
    for (size_t i = 0; i < count; i++)
        (i < plan->floor_count ? add_floor : add_wall)(level, shape_of(&plan->polygons[i]));
    return level;
}

double scene_shortest(const scene *plan, skulk_vec from, skulk_vec to) {
    if (scene_is_clear(plan, from, to)) return distance(from, to);
    double reach[MOST_NODES], best = INFINITY;
    bool done[MOST_NODES] = {false};
    for (size_t i = 0; i < plan->node_count; i++)
        reach[i] = scene_is_clear(plan, from, plan->nodes[i]) ? distance(from, plan->nodes[i]) : INFINITY;
    for (;;) {
        size_t next = MOST_NODES;
        for (size_t i = 0; i < plan->node_count; i++)
            if (!done[i] && reach[i] < best && (next == MOST_NODES || reach[i] < reach[next])) next = i;
        if (next == MOST_NODES) return best;
        done[next] = true;
        if (scene_is_clear(plan, plan->nodes[next], to))
            best = fmin(best, reach[next] + distance(plan->nodes[next], to));
        for (size_t i = 0; i < plan->node_count; i++)
            reach[i] = fmin(reach[i], reach[next] + plan->between[next][i]);
    }
}

double scene_clearance(const scene *plan, skulk_vec from, skulk_vec to) {
    double least = INFINITY;
    for (size_t i = 0; i < plan->border_count; i++) {
        segment wall = plan->borders[i], line = {from, to};
        if (side(from, to, wall.from) * side(from, to, wall.to) < 0 &&
            side(wall.from, wall.to, from) * side(wall.from, wall.to, to) < 0)
            return 0;
        least = fmin(least, fmin(fmin(distance_to(wall, from), distance_to(wall, to)),
                                 fmin(distance_to(line, wall.from), distance_to(line, wall.to))));
    }
    return least;
}

skulk_level *busy_level(uint64_t seed, bool stacked) {
    random_stream random = {seed};
    skulk_level *level = new_level();
    add_floor(level, BOX(-2, -2, SCENE_SIZE + 2, SCENE_SIZE + 2));
    for (int i = 0; i < 30; i++) {
        polygon shape = random_polygon(&random, 1.2, seed % 2);
        if (i < 3 && seed % 3 == 0)
            add_area(level, "mud", shape_of(&shape), 2);
        else
            add_wall(level, shape_of(&shape));
    }
    if (seed % 4 < 2) add_link(level, "jump", AT(0, 0), AT(9, 11), 3, seed % 8 < 4);
    if (stacked) add_floor(level, RAMP(-1, 4, 0, 3, 7, 3));
    if (stacked) add_floor(level, SLAB(3, 1, 11, 10, 3));
    return level;
}
