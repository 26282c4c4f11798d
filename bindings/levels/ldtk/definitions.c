// The layers that a project defines for all of its levels, and what the values in their cells mean.
#include "levels/ldtk/ldtk.h"

#ifdef SKULK_WITH_CJSON

#include "levels/ignore_list.h"
#include "platform/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

level_role ldtk_role_of_name(const char *name) {
    if (text_same_any_case(name, "solid") || text_same_any_case(name, "solids")) return AS_WALL;
    if (text_same_any_case(name, "hole") || text_same_any_case(name, "holes")) return AS_PIT;

    level_role role = role_of_name(name, READ_LATEST_EDITION);
    return role_blocks(role) ? role : AS_NOTHING;
}

// Values.

static bool host_says_wall(const level_reader *reader, const char *name) {
    return *name && name_is_among(name, reader->options.wall_layers, reader->options.wall_layer_count);
}

static void offer_role(grid_value *value, level_role role, const char *reason) {
    if (value->role != AS_NOTHING) return;
    value->role = role;
    value->reason = reason;
}

// The host's word on the value goes first, then its own name, then its group's, and then its layer's. The
// names may be "".
static grid_value make_value(const level_reader *reader, const layer_definition *layer, const char *name,
                             const char *group) {
    grid_value value = {.name = *name ? name : layer->name, .area_cost = 1, .where = layer->where};
    value.area_name = value.name;

    const skulk_material_area *area = reader_find_material(reader, value.name);
    if (area) {
        offer_role(&value, AS_AREA, "areas_by_material names it");
        value.area_name = area->name ? area->name : area->material;
        value.area_cost = area->cost;
    }
    if (host_says_wall(reader, name)) offer_role(&value, AS_WALL, "wall_layers names it");
    offer_role(&value, ldtk_role_of_name(name), "of its name");
    offer_role(&value, ldtk_role_of_name(group), "of its group's name");
    if (text_same_any_case(name, "floor")) return value;

    if (host_says_wall(reader, layer->name)) offer_role(&value, AS_WALL, "wall_layers names the layer");
    offer_role(&value, ldtk_role_of_name(layer->name), "of the layer's name");
    offer_role(&value, AS_AREA, "nothing says otherwise");
    return value;
}

static const char *group_name(ldtk_item layer, ldtk_item value) {
    const cJSON *uid = json_member(value.json, "groupUid");
    FOR_EACH_ITEM(group, layer, "intGridValuesGroups") {
        const cJSON *own = json_member(group.json, "uid");
        bool are_numbers = cJSON_IsNumber(uid) && cJSON_IsNumber(own);
        if (are_numbers && uid->valuedouble == own->valuedouble) return ldtk_text(group, "identifier");
    }
    return "";
}

static int compare_values(const void *a, const void *b) {
    const grid_value *first = a;
    const grid_value *second = b;
    return (first->number > second->number) - (first->number < second->number);
}

static skulk_status read_values(ldtk_project *project, ldtk_item item, layer_definition *layer) {
    const level_reader *reader = project->reader;
    size_t count = ldtk_count(item, "intGridValues");
    if (count > LDTK_MAX_VALUES || ldtk_count(item, "intGridValuesGroups") > LDTK_MAX_VALUES)
        return past_limit(reader, layer->where, "past the limit of %d values in a layer", LDTK_MAX_VALUES);
    layer->values = arena_take(&project->arena, count, sizeof *layer->values);
    if (!layer->values) return no_memory_at(reader, layer->where);

    FOR_EACH_ITEM(given, item, "intGridValues") {
        grid_value value = make_value(reader, layer, ldtk_text(given, "identifier"), group_name(item, given));
        value.where = ldtk_where(given);

        // Before LDtk 0.9, a value's number was its place in the list.
        value.number = (int64_t)layer->value_count + 1;
        if (json_member(given.json, "value")) TRY(ldtk_integer(reader, given, "value", 1, &value.number));
        layer->values[layer->value_count++] = value;
        layer->blocks |= role_blocks(value.role);
    }

    qsort(layer->values, count, sizeof *layer->values, compare_values);
    for (size_t i = 1; i < count; i++)
        if (layer->values[i].number == layer->values[i - 1].number)
            return bad_data(reader, layer->where, "layer \"%.100s\" has the value %" PRId64 " twice",
                            layer->name, layer->values[i].number);
    return SKULK_OK;
}

grid_value *ldtk_find_value(layer_definition *definition, int64_t number) {
    grid_value key = {.number = number};
    grid_value *listed =
        bsearch(&key, definition->values, definition->value_count, sizeof key, compare_values);
    return listed ? listed : &definition->other;
}

// Layers.

static skulk_status read_definition(ldtk_project *project, ldtk_item item, layer_definition *layer) {
    const level_reader *reader = project->reader;
    layer->name = ldtk_text(item, "identifier");
    layer->where = ldtk_where(item);
    layer->is_ignored = reader_ignores(reader, layer->name);
    layer->is_int_grid = strcmp(ldtk_text(item, "__type"), "IntGrid") == 0;
    TRY(ldtk_integer(reader, item, "uid", 0, &layer->uid));

    // Tiles are art, whatever their layer is called, unless the host says that they are not.
    layer->other = make_value(reader, layer, "", "");
    if (!layer->is_int_grid && !host_says_wall(reader, layer->name)) layer->other.role = AS_NOTHING;
    layer->blocks = role_blocks(layer->other.role);
    TRY(read_values(project, item, layer));

    // A host that leaves out the only wall layer knows that the levels are then open.
    if (layer->blocks) project->has_walls = true;
    return SKULK_OK;
}

static phrase list_layers(const ldtk_project *project) {
    phrase names = {0};
    for (size_t i = 0; i < project->definition_count; i++)
        phrase_add(&names, "%s%.30s", i > 0 ? ", " : "", project->definitions[i].name);
    if (names.length == 0) phrase_add(&names, "none");
    return names;
}

static bool has_layer_or_value(const ldtk_project *project, const char *name) {
    for (size_t i = 0; i < project->definition_count; i++) {
        const layer_definition *layer = &project->definitions[i];
        if (text_same_any_case(layer->name, name)) return true;
        for (size_t k = 0; k < layer->value_count; k++)
            if (text_same_any_case(layer->values[k].name, name)) return true;
    }
    return false;
}

// One list of options may serve many projects, so a name that is missing from this one is no failure.
static void warn_of_unknown_names(const ldtk_project *project, ldtk_item defs) {
    const level_reader *reader = project->reader;
    ignore_list ignored = {0};
    FOR_EACH_ITEM(layer, defs, "layers") {
        ignore_list_has(&ignored, reader, ldtk_text(layer, "identifier"));
    }
    FOR_EACH_ITEM(entity, defs, "entities") {
        ignore_list_has(&ignored, reader, ldtk_text(entity, "identifier"));
    }
    ignore_list_warn_of_unused(ignored, reader, project->root.path, "layer or entity");

    for (size_t i = 0; i < reader->options.material_count; i++) {
        const char *name = reader->options.areas_by_material[i].material;
        if (!has_layer_or_value(project, name))
            reader_warn(reader, whole_file(project->root.path),
                        "areas_by_material names \"%.100s\", which is no layer or value of this project",
                        name);
    }
}

skulk_status ldtk_read_definitions(ldtk_project *project) {
    const level_reader *reader = project->reader;
    location where = whole_file(project->root.path);
    ldtk_item defs = ldtk_member(project->root, "defs");
    if (!cJSON_IsObject(defs.json))
        return bad_data(reader, where, "the file has no \"defs\", as a project of LDtk's has");

    size_t count = ldtk_count(defs, "layers");
    if (count > LDTK_MAX_LAYERS)
        return past_limit(reader, where, "past the limit of %d layers", LDTK_MAX_LAYERS);
    project->definitions = arena_take(&project->arena, count, sizeof *project->definitions);
    if (!project->definitions) return no_memory_at(reader, where);

    FOR_EACH_ITEM(item, defs, "layers") {
        TRY(read_definition(project, item, &project->definitions[project->definition_count++]));
    }

    warn_of_unknown_names(project, defs);
    const skulk_read_options *options = &reader->options;
    for (size_t i = 0; i < options->wall_layer_count; i++)
        if (!has_layer_or_value(project, options->wall_layers[i]))
            return fail_at(
                reader, where, SKULK_NOT_FOUND,
                "wall_layers names \"%.100s\", which is no layer or value of this project (layers: %s)",
                options->wall_layers[i], list_layers(project).text);
    return SKULK_OK;
}

static skulk_status read_layer(ldtk_project *project, const ldtk_level *level, ldtk_item item,
                               ldtk_layer *out) {
    const level_reader *reader = project->reader;
    int64_t uid, cell_size, x, y;
    TRY(ldtk_integer(reader, item, "layerDefUid", 0, &uid));
    TRY(ldtk_integer(reader, item, "__gridSize", 1, &cell_size));
    TRY(ldtk_integer(reader, item, "__pxTotalOffsetX", INT32_MIN, &x));
    TRY(ldtk_integer(reader, item, "__pxTotalOffsetY", INT32_MIN, &y));

    for (size_t i = 0; i < project->definition_count; i++) {
        if (project->definitions[i].uid != uid) continue;

        vec2 origin = vec2_add(level->origin, (vec2){(double)x, (double)y});
        *out = (ldtk_layer){item, &project->definitions[i], origin, .cell_size = (double)cell_size};
        return SKULK_OK;
    }
    return bad_data(reader, ldtk_where(item), "layer \"%.100s\" has no definition in the project",
                    ldtk_text(item, "__identifier"));
}

skulk_status ldtk_list_layers(ldtk_project *project, ldtk_level *level) {
    level->layers =
        arena_take(&project->arena, ldtk_count(level->item, "layerInstances"), sizeof *level->layers);
    if (!level->layers) return no_memory_at(project->reader, ldtk_where(level->item));

    FOR_EACH_ITEM(item, level->item, "layerInstances") {
        ldtk_layer layer;
        TRY(read_layer(project, level, item, &layer));
        if (!layer.definition->is_ignored) level->layers[level->layer_count++] = layer;
    }
    return SKULK_OK;
}

// Notes.

static void report_value(const level_reader *reader, const layer_definition *layer, const grid_value *value) {
    if (value->cell_count == 0) return;
    if (value->role != AS_NOTHING)
        reader_explain(reader, value->where,
                       "layer \"%.100s\": \"%.100s\" makes %ss, because %s; cells: %" PRId64, layer->name,
                       value->name, role_word(value->role), value->reason, value->cell_count);

    bool looks_solid = name_suggests_collision(value->name) || name_suggests_collision(layer->name) ||
                       (layer->is_int_grid && name_contains(value->name, "wall"));
    bool is_meant = reader_find_material(reader, value->name) || text_same_any_case(value->name, "floor");
    if (looks_solid && !role_blocks(value->role) && !is_meant)
        reader_warn(reader, value->where,
                    "layer \"%.100s\": \"%.100s\" blocks nothing; name it in wall_layers, or the layer in "
                    "ignore_layers",
                    layer->name, value->name);
}

skulk_status ldtk_report_values(const ldtk_project *project) {
    const level_reader *reader = project->reader;
    for (size_t i = 0; i < project->definition_count; i++) {
        const layer_definition *layer = &project->definitions[i];
        for (size_t k = 0; k < layer->value_count; k++) report_value(reader, layer, &layer->values[k]);
        report_value(reader, layer, &layer->other);
    }

    // A project without walls most likely marks them in some other way. A host that passes `wall_layers`
    // knows better.
    if (project->has_walls || reader->options.wall_layers) return SKULK_OK;
    return bad_data(
        reader, whole_file(project->root.path),
        "no walls found; name an IntGrid layer or one of its values \"walls\", or pass wall_layers "
        "(layers: %s)",
        list_layers(project).text);
}

#endif
