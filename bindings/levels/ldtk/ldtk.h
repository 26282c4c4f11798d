// Projects of the LDtk editor, read by its "JSON format" reference. Lengths are in pixels, and y points down.
//
// This header has the state of reading one project, and the steps that share it. Each file calls only those
// that are listed above it, and project.c calls them all. A call that fails has reported the file and line.
#ifndef SKULK_LEVELS_LDTK_H
#define SKULK_LEVELS_LDTK_H

#include "base/arena.h"
#include "base/maths.h"
#include "base/phrase.h"
#include "levels/json_document.h"
#include "levels/roles.h"

#ifdef SKULK_WITH_CJSON

// These limits are listed in docs/limits.md.
enum {
    LDTK_MAX_JSON_VALUES = 1 << 24,
    LDTK_MAX_LEVELS = 1 << 14,
    LDTK_MAX_LAYERS = 256,
    LDTK_MAX_VALUES = 1024
};

/// Something in a file, with the path of that file. `json` may be NULL, and then has no members.
typedef struct ldtk_item {
    const cJSON *json;
    const char *path;
} ldtk_item;

/// What the cells that hold one value of an IntGrid layer become.
typedef struct grid_value {
    int64_t number;
    const char *name; ///< Its own, or else its layer's.
    level_role role;
    const char *reason; ///< Why it has that role, as the end of a sentence.
    const char *area_name;
    double area_cost;
    int64_t cell_count; ///< In the levels that have been read so far.
    location where;
} grid_value;

typedef struct layer_definition {
    int64_t uid;
    const char *name;
    location where;
    bool is_ignored;
    bool is_int_grid;
    bool blocks;        ///< Some of its values are walls or pits.
    grid_value *values; ///< By rising number.
    size_t value_count;
    grid_value other; ///< It stands for each value that is not listed, and for each tile.
} layer_definition;

/// A layer of one level.
typedef struct ldtk_layer {
    ldtk_item item;
    layer_definition *definition;
    vec2 origin; ///< In the world.
    double cell_size;

    /// Which of its cells are walls or pits, row by row. It is NULL unless they have become boxes.
    bool *is_blocked;
    int64_t columns, rows;
} ldtk_layer;

typedef struct ldtk_level {
    ldtk_item item;
    vec2 origin, size; ///< In the world.

    ldtk_layer *layers; ///< From the top down, but for those that are ignored.
    size_t layer_count;

    /// Its floor, one skulk_cell for each cell. It is NULL where no layer's cells fit the level.
    uint8_t *cells;
    int64_t columns, rows;
    double cell_size;
} ldtk_level;

typedef struct ldtk_project {
    const level_reader *reader;
    arena arena; ///< It holds the definitions, the levels' layers and cells, and the paths of files.
    ldtk_item root;

    ARRAY(cJSON *) documents; ///< Of all files that have been read.
    size_t bytes_read;

    layer_definition *definitions;
    size_t definition_count;
    ARRAY(ldtk_level) levels; ///< Those that were asked for.
    int64_t cell_count;       ///< Of all layers so far.
    bool has_walls;
} ldtk_project;

// items.c

/// Goes through the items of the list that is the member `key` of `owner`. Anything else has none.
#define FOR_EACH_ITEM(item, owner, key) \
    for (ldtk_item item = ldtk_first((owner), (key)); (item).json; (item).json = (item).json->next)

ldtk_item ldtk_first(ldtk_item owner, const char *key);
size_t ldtk_count(ldtk_item owner, const char *key);
ldtk_item ldtk_member(ldtk_item owner, const char *key);
location ldtk_where(ldtk_item item);

/// A member that is a string, or else "".
const char *ldtk_text(ldtk_item owner, const char *key);

/// Reads a member as a whole number of 32 bits, from `least` up. It fails if there is none.
skulk_status ldtk_integer(const level_reader *reader, ldtk_item owner, const char *key, int64_t least,
                          int64_t *out);

/// The same for a list of two finite numbers.
skulk_status ldtk_pair(const level_reader *reader, ldtk_item owner, const char *key, vec2 *out);

/// Parses a file, whose document then lasts as long as the project.
skulk_status ldtk_parse(ldtk_project *project, source_file file, ldtk_item *out);

/// Reads and parses the file that `from` calls `name`.
skulk_status ldtk_load(ldtk_project *project, location from, const char *name, ldtk_item *out);

// definitions.c

/// Reads the layers' definitions, and works out what each of their values means.
skulk_status ldtk_read_definitions(ldtk_project *project);

/// The role that LDtk's names for layers, values and entities have.
level_role ldtk_role_of_name(const char *name);

/// Fills in a level's layers.
skulk_status ldtk_list_layers(ldtk_project *project, ldtk_level *level);

/// The meaning of a number in a layer's cells.
grid_value *ldtk_find_value(layer_definition *definition, int64_t number);

/// Gives the host its notes on the values, and fails if nothing was a wall.
skulk_status ldtk_report_values(const ldtk_project *project);

// cells.c

/// Adds a level's floor, with the walls, pits and areas of its layers.
skulk_status ldtk_add_cells(ldtk_project *project, ldtk_level *level);

/// Adds the box between two corners as a wall, a pit or an area, as `value` says.
skulk_status ldtk_add_box(ldtk_project *project, location where, const grid_value *value, vec2 low,
                          vec2 high);

/// Whether a point of the world is in the level, and not in one of its cells of wall or pit.
bool ldtk_is_on_floor(const ldtk_level *level, vec2 point);

// entities.c

/// Adds the entities of all the levels.
skulk_status ldtk_add_entities(ldtk_project *project);

#endif
#endif
