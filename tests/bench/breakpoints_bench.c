// What a breakpoint that is never hit costs: in the horde, and in scripts that do nothing but compute.
#include "platform/system.h"
#include "platform/text.h"

#include <skulk/debugger.h>
#include <skulk/skulk.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_STEPS = 300 };

// As in horde_bench.lua.
static const char HORDE[] =
    "local skulk = require 'skulk'\n"
    "local walls, agents = {}, { { at = { 175, 175 }, tag = 'Player', priority = 1, health = 1e9 } }\n"
    "for x = 15, 330, 30 do for y = 15, 330, 30 do walls[#walls + 1] = skulk.box(x, y, x + 8, y + 8) end "
    "end\n"
    "while #agents <= 10000 do\n"
    "  local x, y = 1 + math.random() * 348, 1 + math.random() * 348\n"
    "  if (x - 14) % 30 > 10 or (y - 14) % 30 > 10 then\n"
    "    agents[#agents + 1] = { at = { x, y }, behaviour = 'zombie', radius = 0.4, notice = 1e4, lose = 1e4 "
    "}\n"
    "  end\n"
    "end\n"
    "return { scripts = 'scripts', agents = agents,\n"
    "  level = { floors = { skulk.box(0, 0, 350, 350) }, walls = walls } }\n";

static const char THINKERS[] = "local agents = {}\n"
                               "for i = 1, 200 do agents[i] = { behaviour = 'thinker' } end\n"
                               "return { scripts = 'scripts', agents = agents,\n"
                               "  level = { floors = { require 'skulk'.box(0, 0, 9, 9) } } }\n";

static const char THINKER[] =
    "local skulk = require 'skulk'\n"
    "local function weigh(self, option)\n"
    "  local score = 0\n"
    "  for i = 1, 8 do\n"
    "    score = score + i * option % 7\n"
    "  end\n"
    "  return score * self.speed\n"
    "end\n"
    "local function run(self)\n"
    "  while true do\n"
    "    local best = 0\n"
    "    for option = 1, 20 do best = math.max(best, weigh(self, option)) end\n"
    "    if best < 0 then\n"
    "      print 'never'\n"
    "    end\n"
    "    skulk.wait()\n"
    "  end\n"
    "end\n"
    "return skulk.behaviour { start = 'Think', states = { Think = { run = run } } }\n";

typedef struct setting {
    const char *name;
    bool has_debugger;
    const char *file; ///< NULL for no breakpoint.
    int line;
    const char *condition;
} setting;

typedef struct trial {
    skulk_scene *scene;
    skulk_debugger *debugger;
    double seconds[MOST_STEPS];
} trial;

static void require(bool is_true, const char *what) {
    if (is_true) return;
    fprintf(stderr, "%s\n", what);
    exit(1);
}

static skulk_status read_file(void *scene_text, const char *path, skulk_bytes *out) {
    const char *text = strstr(path, "thinker.lua") ? THINKER : NULL;
    if (strcmp(path, "scene.lua") == 0) text = scene_text;
    if (!text) return system_read_file(NULL, path, 1 << 20, out, NULL);

    *out = (skulk_bytes){.data = strdup(text), .size = strlen(text)};
    return SKULK_OK;
}

static void check_message(void *user, const char *json, size_t length) {
    (void)user;
    (void)length;
    require(!strstr(json, "\"success\":false") && !strstr(json, "\"verified\":false"), json);
}

static bool refuse_stop(void *user) {
    (void)user;
    require(false, "a breakpoint has been hit");
    return false;
}

static void open_trial(trial *trial, const char *scene_text, const setting *setting) {
    skulk_error error;
    skulk_scene_options scene_options;
    skulk_scene_options_init(&scene_options);
    scene_options.files = (skulk_files){read_file, (void *)scene_text};
    scene_options.watch = 0;
    require(skulk_scene_open("scene.lua", &scene_options, &trial->scene, &error) == SKULK_OK, error.message);
    if (!setting->has_debugger) return;

    skulk_debugger_options options;
    skulk_debugger_options_init(&options);
    options.send = check_message;
    options.wait = refuse_stop;
    require(skulk_debugger_create(&options, &trial->debugger, &error) == SKULK_OK, error.message);
    require(skulk_debugger_watch(trial->debugger, skulk_scene_world(trial->scene), false, &error) == SKULK_OK,
            error.message);

    const char start[] = "{\"command\":\"configurationDone\"}";
    skulk_debugger_receive(trial->debugger, start, strlen(start));
    if (!setting->file) return;

    text_buffer request = {0};
    text_format(&request,
                "{\"command\":\"setBreakpoints\",\"arguments\":{\"source\":{\"path\":\"scripts/%s\"},"
                "\"breakpoints\":[{\"line\":%d,\"condition\":\"%s\"}]}}",
                setting->file, setting->line, setting->condition ? setting->condition : "");
    skulk_debugger_receive(trial->debugger, request.data, request.length);
    text_free(&request);
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare);
    return values[count / 2];
}

// The worlds take their steps in turn, so that a busy machine slows all alike. The first has no debugger.
static void measure(const char *title, const char *scene_text, const setting *settings, int count) {
    trial *trials = calloc((size_t)count, sizeof *trials);
    for (int i = 0; i < count; i++) open_trial(&trials[i], scene_text, &settings[i]);

    for (int step = 0; step < MOST_STEPS; step++) {
        for (int i = 0; i < count; i++) {
            skulk_world *world = skulk_scene_world(trials[i].scene);
            clock_t start = clock();
            skulk_world_step(world, 1.0 / 60);
            trials[i].seconds[step] = (double)(clock() - start) / CLOCKS_PER_SEC;
            while (skulk_world_next_event(world)) continue;
        }
    }

    printf("%s\n", title);
    for (int i = count; i-- > 0;) {
        double ratios[MOST_STEPS];
        for (int step = 0; step < MOST_STEPS; step++)
            ratios[step] = trials[i].seconds[step] / trials[0].seconds[step];
        double ratio = median(ratios, MOST_STEPS);
        printf("  %-52s %7.2f ms a step, %+6.1f%%\n", settings[i].name,
               median(trials[i].seconds, MOST_STEPS) * 1000, (ratio - 1) * 100);

        skulk_debugger_destroy(trials[i].debugger);
        skulk_scene_close(trials[i].scene);
    }
    free(trials);
}

// The first line of a sample's file that holds `part`.
static int line_of(const char *path, const char *part) {
    skulk_bytes file;
    require(system_read_file(NULL, path, 1 << 20, &file, NULL) == SKULK_OK, path);
    const char *found = strstr(file.data, part);
    require(found, part);

    int line = 1;
    for (const char *at = file.data; at < found; at++) line += *at == '\n';
    skulk_bytes_free(&file);
    return line;
}

int main(void) {
    const setting horde[] = {
        {"no debugger"},
        {"a breakpoint in another file", true, "elsewhere.lua", 5},
        {"one in the zombie's file", true, "zombie.lua", line_of("scripts/zombie.lua", "self:remove()")},
    };
    measure("10,000 zombies after one hero", HORDE, horde, 3);

    const setting thinkers[] = {
        {"no debugger"},
        {"a debugger with no breakpoint", true},
        {"a breakpoint in another file", true, "elsewhere.lua", 5},
        {"one in the function that runs", true, "thinker.lua", 14},
        {"one whose condition fails in each agent's every step", true, "thinker.lua", 16, "self.id == 0"},
    };
    measure("200 agents without bodies, whose steps are all Lua", THINKERS, thinkers, 5);
    return 0;
}
