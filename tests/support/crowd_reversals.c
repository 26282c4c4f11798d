// Counts how often the bodies of a dense mixed crowd turn back.
#include "support/crowds.h"

#include <math.h>

enum { MILLERS = 200, MILLING_SECONDS = 30, RATE = 60 };

static skulk_vec random_goal(uint64_t *random) {
    double x = 1 + 22 * crowd_random(random);
    return (skulk_vec){x, 1 + 22 * crowd_random(random), 0};
}

crowd_reversals crowd_count_reversals(uint64_t seed) {
    crowd_scene scene = crowd_scene_blank("", 24, 24);
    crowd_scene_fill(&scene, 0, 0, 24, 24, SKULK_CELL_FLOOR);
    skulk_world *world = crowd_scene_world(&scene, &(crowd_rules){0});
    uint64_t random = seed;
    skulk_agent agents[MILLERS];
    for (int i = 0; i < MILLERS; i++) {
        int row = i / 16;
        trip trip = {.from = {1 + i % 16 * 1.45, 1 + row * 1.7, 0}, .to = random_goal(&random)};
        trip.radius = 0.3 + 0.24 * crowd_random(&random);
        trip.speed = 1.5 + 4.5 * crowd_random(&random);
        agents[i] = crowd_scene_spawn(world, &trip, 1);
        skulk_agent_set(world, agents[i], "priority", skulk_number(i % 3));
    }

    skulk_vec last[MILLERS] = {0};
    int reversals[MILLERS] = {0};
    int most = 0;
    int all = 0;
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    for (int step = 0; step < MILLING_SECONDS * RATE; step++) {
        skulk_world_step(world, 1.0 / RATE);
        for (const skulk_event *event; (event = skulk_world_next_event(world));)
            if (event->kind == SKULK_EVENT_ARRIVED)
                skulk_agent_set_destination(world, event->agent, random_goal(&random));

        for (int i = 0; i < MILLERS; i++) {
            skulk_agent_read(world, agents[i], &view);
            if (hypot(view.velocity.x, view.velocity.y) < 0.1) continue;
            bool reverses = view.velocity.x * last[i].x + view.velocity.y * last[i].y < 0;
            last[i] = view.velocity;
            all += reverses;
            reversals[i] += reverses;
            if (reversals[i] > most) most = reversals[i];
        }
    }

    skulk_world_destroy(world);
    crowd_scene_free(&scene);
    return (crowd_reversals){(double)most / MILLING_SECONDS, (double)all / MILLERS / MILLING_SECONDS};
}
