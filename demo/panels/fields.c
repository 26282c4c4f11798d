// The chosen agent's fields, to read and to type over.
#include "panels/panels.h"

#include "cli/describe.h"
#include "cli/point.h"
#include "platform/number.h"

#include <stdio.h>
#include <string.h>

#define ROW 25.0F
#define VALUE_WIDTH 62.0F
#define GUTTER 16.0F

/// Fields come in this order: two to a row, then one to a row, then the core's untouched ones.
typedef enum field_group { GROUP_NARROW, GROUP_WIDE, GROUP_DEFAULTS, GROUPS } field_group;

typedef struct field_grid {
    sandbox *app;
    box area;
    field_group group;
    size_t cells; ///< Two to a row.
    char *edited; ///< The field that Return was pressed in.
} field_grid;

static void draw_field(void *user, const skulk_field_view *field) {
    field_grid *grid = user;
    widgets *ui = &grid->app->ui;
    skulk_kind kind = field->value.kind;
    float half = (grid->area.width - GUTTER) / 2,
          name_width = canvas_text_width(&ui->paint, FONT_SMALL, NO_LIMIT, field->name) + 3;
    bool is_long = kind == SKULK_STRING || kind == SKULK_POINT || kind == SKULK_TABLE || kind == SKULK_OBJECT;
    bool is_wide = is_long || name_width > half - VALUE_WIDTH,
         is_default = field->origin == SKULK_FROM_DEFAULT;
    if (grid->group != (is_default ? GROUP_DEFAULTS : is_wide ? GROUP_WIDE : GROUP_NARROW)) return;

    grid->cells += is_wide ? grid->cells % 2 : 0;
    size_t row = grid->cells / 2;
    float width = is_wide ? grid->area.width : half;
    float value_width = is_long ? width - SDL_clamp(name_width + 6, half - VALUE_WIDTH, half) : VALUE_WIDTH;
    box cell = {grid->area.x + (grid->cells % 2 ? half + GUTTER : 0), grid->area.y + (float)row * ROW,
                width - value_width, ROW - 4};
    grid->cells += is_wide ? 2 : 1;
    if (cell.y + ROW < ui->clip.y || cell.y > ui->clip.y + ui->clip.height) return;

    uint32_t colour = field->origin == SKULK_FROM_OWN ? COLOUR_YELLOW : is_default ? INK_DIM : INK;
    ui_text(ui, FONT_SMALL, (point){cell.x, box_centre(cell).y}, cell.width, is_default ? INK_FAINT : INK_DIM,
            field->name);
    text_buffer text = {0};
    describe_value(&text, grid->app->view.up, field->value);
    box value = {cell.x + cell.width, cell.y, value_width, cell.height};
    char name[LABEL_SIZE];
    snprintf(name, sizeof name, "field %s", field->name);
    if (kind == SKULK_TABLE || kind == SKULK_OBJECT || kind == SKULK_HANDLE)
        ui_text_right(ui, FONT_SMALL, (point){value.x + value.width - 7, box_centre(value).y},
                      value.width - 7, colour, text_string(&text));
    else if (ui_field(ui, name, value, text_string(&text), colour) && !grid->edited)
        grid->edited = memory_copy_text(NULL, field->name);
    text_free(&text);
}

/// Takes values as the inspector shows them. A string must be quoted, so that a slip in a number is caught.
static bool parse_value(sandbox *app, char *text, input *out) {
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ') text[--length] = '\0';
    int64_t integer = 0;
    double number = 0;
    if (length == 0 || strcmp(text, "nil") == 0) {
        out->value = skulk_nil();
    } else if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        out->value = skulk_boolean(*text == 't');
    } else if (number_parse_integer(text, length, &integer)) {
        out->value = skulk_integer(integer);
    } else if (number_parse(text, length, &number)) {
        out->value = skulk_number(number);
    } else if (length >= 2 && strchr("\"'", *text) && text[length - 1] == *text) {
        text[length - 1] = '\0';
        out->value = skulk_string(text + 1);
    } else if (*text == '#' && number_parse_integer(text + 1, length - 1, &integer) && integer > 0) {
        out->value = skulk_agent_value((skulk_agent){.serial = (uint64_t)integer});
    } else if (length >= 2 && strchr("({", *text) && strchr(")}", text[length - 1])) {
        text[length - 1] = '\0';
        out->value = (skulk_value){.kind = SKULK_POINT};
        return point_parse(text + 1, app->view.up, &out->value.as.point);
    } else {
        return false;
    }
    return true;
}

float panel_fields(sandbox *app, const skulk_agent_view *agent, box area) {
    field_grid grid = {.app = app, .area = area};
    for (; grid.group < GROUPS; grid.group++) lens_fields(app_lens(app), agent->id, draw_field, &grid);

    input change = {.kind = INPUT_SET, .subject = agent->id.serial, .name = grid.edited};
    char typed[TYPED_SIZE];
    memcpy(typed, app->ui.typed, sizeof typed);
    if (grid.edited && parse_value(app, typed, &change))
        app_do(app, change);
    else if (grid.edited)
        journal_say(&app->log, MESSAGE_REFUSAL,
                    "%s is no value for %s; write 1.5, true, \"text\", (3, 4), #2 for an agent, or nil",
                    app->ui.typed, grid.edited);
    memory_free(NULL, grid.edited);
    size_t rows = (grid.cells + 1) / 2;
    return (float)rows * ROW;
}
