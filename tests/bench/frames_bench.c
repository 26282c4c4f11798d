// The worst frame of a game in which things happen, beside Y: DetourCrowd's ordinary step with 1,000 walkers.
//
// A frame is the host's calls and the step, in processor time. Runs repeat, so each frame counts with its
// least time over the rounds, which takes the machine's noise out. Making the world and preparing its paths
// are loading, and are not counted.
//
// Arguments pick stages and scenarios by name; without any of a kind, all of that kind are played.
// "rounds=N" sets the rounds, "Y=MS" saves measuring Y, and "unjudged" leaves out the round that judges.
#include "frames.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTES_PER_MEGABYTE 1e6

typedef enum stage_kind { SHARED_MAP, GENERATED_ROOMS, TILED_MAP, TERRAIN } stage_kind;

typedef struct stage_source {
    const char *name;
    stage_kind kind;
    const char *file;
} stage_source;

static const stage_source STAGES[] = {{"AR0011SR", SHARED_MAP, "AR0011SR.map"},
                                      {"Aurora", SHARED_MAP, "Aurora.map"},
                                      {"brc202d", SHARED_MAP, "brc202d.map"},
                                      {"den520d", SHARED_MAP, "den520d.map"},
                                      {"dr_dungeon", SHARED_MAP, "dr_dungeon.map"},
                                      {"ht_0_hightown", SHARED_MAP, "ht_0_hightown.map"},
                                      {"iron-harvest", SHARED_MAP, "iron-harvest.mesh"},
                                      {"lak303d", SHARED_MAP, "lak303d.map"},
                                      {"ost003d", SHARED_MAP, "ost003d.map"},
                                      {"rooms", GENERATED_ROOMS, NULL},
                                      {"tiled", TILED_MAP, "Aurora.map"},
                                      {"terrain", TERRAIN, NULL},
                                      {0}};

typedef struct settings {
    char **words;
    int word_count;
    bool names_stages;
    bool names_scenarios;
    bool is_judged;
    long rounds;
    double peer_ms; ///< Y; NaN without the peers.
} settings;

/// The worst of all that has been played.
typedef struct summary {
    double frame_ms;
    double median_ms;
    char frame_where[128];
    char median_where[128];
} summary;

// Arguments

static bool is_stage_name(const char *word) {
    for (const stage_source *source = STAGES; source->name; source++)
        if (strcmp(word, source->name) == 0) return true;
    return false;
}

static bool is_scenario_name(const char *word) {
    for (const scenario *scenario = MAP_SCENARIOS; scenario->name; scenario++)
        if (strcmp(word, scenario->name) == 0) return true;
    return false;
}

static bool has_word(const settings *settings, const char *word) {
    for (int i = 0; i < settings->word_count; i++)
        if (strcmp(settings->words[i], word) == 0) return true;
    return false;
}

// Gives what follows `prefix` in `word`, or NULL.
static const char *after_prefix(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static void fail_on_word(const char *word) {
    (void)fprintf(stderr, "\"%s\" is not rounds=N, Y=MS or unjudged, nor one of these:\n ", word);
    for (const stage_source *source = STAGES; source->name; source++)
        (void)fprintf(stderr, " %s", source->name);
    (void)fprintf(stderr, "\n ");
    for (const scenario *scenario = MAP_SCENARIOS; scenario->name; scenario++)
        (void)fprintf(stderr, " %s", scenario->name);
    (void)fprintf(stderr, "\n");
    exit(1);
}

static settings read_settings(int argc, char **argv) {
    settings settings = {
        .words = argv + 1, .word_count = argc - 1, .is_judged = true, .rounds = 2, .peer_ms = NAN};
    for (int i = 0; i < settings.word_count; i++) {
        const char *word = settings.words[i];
        const char *rounds = after_prefix(word, "rounds=");
        const char *peer_ms = after_prefix(word, "Y=");
        if (rounds)
            settings.rounds = strtol(rounds, NULL, 10);
        else if (peer_ms)
            settings.peer_ms = strtod(peer_ms, NULL);
        else if (strcmp(word, "unjudged") == 0)
            settings.is_judged = false;
        else if (is_stage_name(word))
            settings.names_stages = true;
        else if (is_scenario_name(word))
            settings.names_scenarios = true;
        else
            fail_on_word(word);
    }
    return settings;
}

// The memory of many radii is given beside that of one, so the one brings the other with it.
static bool wants_scenario(const settings *settings, const char *name) {
    if (!settings->names_scenarios || has_word(settings, name)) return true;
    return strcmp(name, "radius") == 0 && has_word(settings, "radii");
}

// Printing

static int compare_numbers(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median_frame(const phase_result *result, int frames) {
    double sorted[MOST_FRAMES];
    memcpy(sorted, result->frame_ms, sizeof sorted);
    qsort(sorted, (size_t)frames, sizeof *sorted, compare_numbers);
    return sorted[frames / 2];
}

static int find_worst_frame(const phase_result *result, int frames) {
    int worst = 0;
    for (int frame = 1; frame < frames; frame++)
        if (result->frame_ms[frame] > result->frame_ms[worst]) worst = frame;
    return worst;
}

static void print_time(const settings *settings, double ms) {
    if (isnan(settings->peer_ms))
        printf(" %9.3f %8s", ms, "");
    else
        printf(" %9.3f %6.2f Y", ms, ms / settings->peer_ms);
}

static void print_tally(tally tally) {
    if (tally.judged > 0)
        printf(" %5.1f%% of %-4d", 100.0 * tally.passed / tally.judged, tally.judged);
    else
        printf(" %-14s", "     -");
}

static void print_phase(const settings *settings, const stage *stage, const phase *phase,
                        const phase_result *result, summary *summary) {
    double median_ms = median_frame(result, phase->frames);
    int worst = find_worst_frame(result, phase->frames);
    double worst_ms = result->frame_ms[worst];

    printf("  %-28s", phase->name);
    print_time(settings, median_ms);
    print_time(settings, worst_ms);
    printf(" %5d %8.3f", worst, result->calls_ms[worst]);
    print_tally(result->under_way);
    print_tally(result->on_shortest);
    printf(" %6.1f\n", (double)result->bytes / BYTES_PER_MEGABYTE);
    if (phase->is_loading) return;

    if (worst_ms > summary->frame_ms) {
        summary->frame_ms = worst_ms;
        (void)snprintf(summary->frame_where, sizeof summary->frame_where, "%s: %s", stage->name, phase->name);
    }
    if (median_ms > summary->median_ms) {
        summary->median_ms = median_ms;
        (void)snprintf(summary->median_where, sizeof summary->median_where, "%s: %s", stage->name,
                       phase->name);
    }
}

// Playing

// Gives the bytes that the world holds at the end.
static size_t play_scenario(const settings *settings, const stage *stage, const scenario *scenario,
                            summary *summary) {
    phase_result results[MOST_PHASES] = {0};
    for (long round = 0; round < settings->rounds; round++) game_time(stage, scenario, results);
    if (settings->is_judged) game_judge(stage, scenario, results);

    size_t bytes = 0;
    for (int i = 0; scenario->phases[i].frames > 0; i++) {
        if (scenario->phases[i].name)
            print_phase(settings, stage, &scenario->phases[i], &results[i], summary);
        bytes = results[i].bytes;
    }
    return bytes;
}

// NULL if it needs the shared maps, and they are not there.
static skulk_level *make_level(const stage_source *source) {
    enum { ROOMS_SIDE = 384, TILES_ACROSS = 3 };
    switch (source->kind) {
    case SHARED_MAP: return maps_read(source->file);
    case GENERATED_ROOMS: return maps_generate(ROOMS_SIDE);
    case TILED_MAP: return stage_tiled_level(source->file, TILES_ACROSS);
    case TERRAIN: return stage_terrain_level();
    }
    return NULL;
}

static void play_stage(const settings *settings, const stage_source *source, summary *summary) {
    // The two huge stages play the ordinary events alone.
    bool is_huge = source->kind == TILED_MAP || source->kind == TERRAIN;
    if (is_huge && !wants_scenario(settings, "ordinary")) return;
    skulk_level *level = make_level(source);
    if (!level) {
        printf("Skipped: %s, since %s%s is not there.\n", source->name, MAPS, source->file);
        return;
    }

    stage *stage = stage_create(source->name, level, !is_huge);
    printf("\n%-30s %9s %8s %9s %8s %5s %8s %-14s %-14s %6s\n", stage->name, "median ms", "", "worst ms", "",
           "frame", "calls ms", "under way, 1 s", "shortest, 5 s", "MB");

    size_t one_radius_bytes = 0;
    const scenario *scenarios = source->kind == TERRAIN ? TERRAIN_SCENARIOS : MAP_SCENARIOS;
    for (const scenario *scenario = scenarios; scenario->name; scenario++) {
        if (!wants_scenario(settings, scenario->name)) continue;
        size_t bytes = play_scenario(settings, stage, scenario, summary);
        if (is_huge) break;

        if (strcmp(scenario->name, "door") == 0)
            printf("    (%.0f%% of routes pass that door)\n", 100 * stage->door_share);
        if (strcmp(scenario->name, "radius") == 0) one_radius_bytes = bytes;
        if (strcmp(scenario->name, "radii") == 0)
            printf("    (%.2f times the memory of one radius)\n", (double)bytes / (double)one_radius_bytes);
    }
    stage_destroy(stage);
}

int main(int argc, char **argv) {
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    settings settings = read_settings(argc, argv);
    if (isnan(settings.peer_ms)) settings.peer_ms = maps_measure_y(settings.rounds);
    if (isnan(settings.peer_ms))
        printf("Skipped: Y, since DetourCrowd's program is not there.\n");
    else
        printf("Y, DetourCrowd's mean step with 1,000 walkers on AR0011SR, is %.3f ms.\n", settings.peer_ms);
    printf(
        "\"frame\" is the number of the worst, and \"calls\" the part of it that the host's calls took.\n");

    summary summary = {0};
    for (const stage_source *source = STAGES; source->name; source++)
        if (!settings.names_stages || has_word(&settings, source->name))
            play_stage(&settings, source, &summary);

    printf("\nThe worst frame ");
    print_time(&settings, summary.frame_ms);
    printf("  %s\nThe worst median", summary.frame_where);
    print_time(&settings, summary.median_ms);
    printf("  %s\n", summary.median_where);
    return 0;
}
