// The reader of LDtk's projects, from the top: which levels to read, where they lie, and then their cells and
// their entities.
#include "levels/formats.h"
#include "levels/ldtk/ldtk.h"

#ifdef SKULK_WITH_CJSON

#include "platform/paths.h"
#include "platform/text.h"

#include <string.h>

// Choosing levels.

static bool is_called(ldtk_item item, const char *name) {
    return text_same_any_case(ldtk_text(item, "identifier"), name) ||
           strcmp(ldtk_text(item, "iid"), name) == 0;
}

// Sets a level's size and origin. In a linear layout, levels follow each other from `*next_origin` on.
static skulk_status place_level(const level_reader *reader, ldtk_item world, vec2 *next_origin,
                                ldtk_level *level) {
    int64_t width, height;
    TRY(ldtk_integer(reader, level->item, "pxWid", 1, &width));
    TRY(ldtk_integer(reader, level->item, "pxHei", 1, &height));
    level->size = (vec2){(double)width, (double)height};
    level->origin = *next_origin;

    const char *layout = ldtk_text(world, "worldLayout");
    if (strcmp(layout, "LinearHorizontal") == 0) {
        next_origin->x += level->size.x;
    } else if (strcmp(layout, "LinearVertical") == 0) {
        next_origin->y += level->size.y;
    } else {
        int64_t x, y;
        TRY(ldtk_integer(reader, level->item, "worldX", INT32_MIN, &x));
        TRY(ldtk_integer(reader, level->item, "worldY", INT32_MIN, &y));
        level->origin = (vec2){(double)x, (double)y};
    }
    return SKULK_OK;
}

static double depth_of(ldtk_item level) {
    const cJSON *depth = json_member(level.json, "worldDepth");
    return cJSON_IsNumber(depth) ? depth->valuedouble : 0;
}

// Levels at different depths lie over one another, and cannot be one floor. Those nearest to 0 are taken.
static double main_depth(ldtk_item world) {
    double nearest = INFINITY;
    FOR_EACH_ITEM(level, world, "levels") {
        if (fabs(depth_of(level)) < fabs(nearest)) nearest = depth_of(level);
    }
    return nearest;
}

// Lists the world's level that is called `only` or, if that is NULL, all at its main depth.
static skulk_status choose_in_world(ldtk_project *project, ldtk_item world, const char *only) {
    const level_reader *reader = project->reader;
    if (ldtk_count(world, "levels") > LDTK_MAX_LEVELS)
        return past_limit(reader, ldtk_where(world), "past the limit of %d levels in a world",
                          LDTK_MAX_LEVELS);

    double depth = main_depth(world);
    vec2 next_origin = {0};
    FOR_EACH_ITEM(item, world, "levels") {
        ldtk_level level = {.item = item};
        TRY(place_level(reader, world, &next_origin, &level));

        if (only ? is_called(item, only) : depth_of(item) == depth)
            TRY(reader_push(reader, ldtk_where(item), &project->levels, level));
        else if (!only)
            reader_warn(reader, ldtk_where(item),
                        "level \"%.100s\" is at another depth, and is left out; read it with part",
                        ldtk_text(item, "identifier"));
    }
    return SKULK_OK;
}

static void list_names(phrase *names, ldtk_item owner, const char *key) {
    FOR_EACH_ITEM(item, owner, key) {
        phrase_add(names, "%s%.40s", names->length > 0 ? ", " : "", ldtk_text(item, "identifier"));
    }
}

static skulk_status choose_part(ldtk_project *project, const char *part) {
    TRY(choose_in_world(project, project->root, part));
    FOR_EACH_ITEM(world, project->root, "worlds") {
        if (project->levels.count > 0) break;
        TRY(choose_in_world(project, world, is_called(world, part) ? NULL : part));
    }
    if (project->levels.count > 0) return SKULK_OK;

    phrase names = {0};
    list_names(&names, project->root, "levels");
    list_names(&names, project->root, "worlds");
    FOR_EACH_ITEM(world, project->root, "worlds") list_names(&names, world, "levels");
    return fail_at(project->reader, whole_file(project->root.path), SKULK_NOT_FOUND,
                   "part is \"%.100s\", which is no level or world of this project (it has: %s)", part,
                   names.text);
}

// A project either has its levels itself, or has several worlds that do.
static skulk_status choose_first_world(ldtk_project *project) {
    TRY(choose_in_world(project, project->root, NULL));
    FOR_EACH_ITEM(world, project->root, "worlds") {
        if (project->levels.count == 0)
            TRY(choose_in_world(project, world, NULL));
        else
            reader_warn(project->reader, ldtk_where(world), "world \"%.100s\" is left out; read it with part",
                        ldtk_text(world, "identifier"));
    }

    if (project->levels.count > 0) return SKULK_OK;
    return bad_data(project->reader, whole_file(project->root.path), "the project has no levels");
}

// Reading them.

static skulk_status read_level(ldtk_project *project, ldtk_level *level) {
    const char *own_file = ldtk_text(level->item, "externalRelPath");
    if (*own_file) TRY(ldtk_load(project, ldtk_where(level->item), own_file, &level->item));
    if (!cJSON_IsArray(json_member(level->item.json, "layerInstances")))
        return bad_data(project->reader, ldtk_where(level->item),
                        "level \"%.100s\" has no list of layerInstances",
                        ldtk_text(level->item, "identifier"));

    TRY(ldtk_list_layers(project, level));
    return ldtk_add_cells(project, level);
}

static skulk_status read_chosen_levels(ldtk_project *project) {
    for (uint32_t i = 0; i < project->levels.count; i++) TRY(read_level(project, &project->levels.items[i]));
    TRY(ldtk_add_entities(project));
    return ldtk_report_values(project);
}

static skulk_status read_project(ldtk_project *project, source_file file) {
    TRY(ldtk_parse(project, file, &project->root));
    TRY(ldtk_read_definitions(project));

    const char *part = project->reader->options.part;
    TRY(part ? choose_part(project, part) : choose_first_world(project));
    return read_chosen_levels(project);
}

// Only the project says what a level's values mean, and where it lies. LDtk keeps the levels of "Game.ldtk"
// in the folder "Game" beside it.
static skulk_status load_project_of(ldtk_project *project, const char *level_path) {
    const level_reader *reader = project->reader;
    char *folder = file_folder(reader->memory, level_path);
    if (!folder) return no_memory_at(reader, whole_file(level_path));

    phrase name = {0};
    phrase_add(&name, "../%s.ldtk", file_name(folder));
    bool has_name = strspn(file_name(folder), ".") < strlen(file_name(folder));
    memory_free(reader->memory, folder);

    if (has_name) return ldtk_load(project, whole_file(level_path), name.text, &project->root);
    return fail_at(
        reader, whole_file(level_path), SKULK_NOT_FOUND,
        "the project is found by the name of the level's folder; put that in the path, or name the "
        "project and pass part");
}

static skulk_status read_lone_level(ldtk_project *project, source_file file) {
    ldtk_item level;
    TRY(ldtk_parse(project, file, &level));
    TRY(load_project_of(project, file.path));
    TRY(ldtk_read_definitions(project));

    const char *iid = ldtk_text(level, "iid");
    TRY(choose_part(project, *iid ? iid : ldtk_text(level, "identifier")));
    project->levels.count = 1;
    project->levels.items[0].item = level;
    return read_chosen_levels(project);
}

static skulk_status read_with(const level_reader *reader, source_file file,
                              skulk_status (*read)(ldtk_project *project, source_file file)) {
    ldtk_project project = {.reader = reader, .arena.memory = reader->memory};
    skulk_status status = read(&project, file);

    for (uint32_t i = 0; i < project.documents.count; i++) cJSON_Delete(project.documents.items[i]);
    array_free(reader->memory, &project.documents);
    array_free(reader->memory, &project.levels);
    arena_free(&project.arena);
    return status;
}

skulk_status read_ldtk_file(level_reader *reader, source_file file) {
    return read_with(reader, file, read_project);
}

skulk_status read_ldtk_level_file(level_reader *reader, source_file file) {
    return read_with(reader, file, read_lone_level);
}

#else

skulk_status read_ldtk_file(level_reader *reader, source_file file) {
    return missing_library(reader, whole_file(file.path), "LDtk's format", "cJSON");
}

skulk_status read_ldtk_level_file(level_reader *reader, source_file file) {
    return read_ldtk_file(reader, file);
}

#endif
