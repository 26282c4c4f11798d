// Makes the outline of compiled code.
#include "lua/keep/outline.h"

#include "lua/keep/digest.h"
#include "lua/keep/operands.h"

// What is known of a function before the outline has its memory.
typedef struct draft {
    Proto *proto;
    uint32_t parent, label;
    uint32_t first_child;
    uint32_t first_mark, end_mark;
} draft;

typedef struct outliner {
    region *region;
    ARRAY(draft) drafts; // Breadth first, so the children of each are together.
    mark_list list;
    size_t upvalue_count;
} outliner;

static void draft_functions(outliner *outliner, Proto *file) {
    region *region = outliner->region;
    region_push(region, &outliner->drafts, (draft){.proto = file});

    for (uint32_t index = 0; index < outliner->drafts.count; index++) {
        draft *current = &outliner->drafts.items[index];
        const Proto *proto = current->proto;
        uint32_t *labels = region_take(region, (size_t)proto->sizep, sizeof *labels);

        current->first_child = outliner->drafts.count;
        current->first_mark = outliner->list.marks.count;
        marks_read(region, proto, &outliner->list, labels);
        current->end_mark = outliner->list.marks.count;
        outliner->upvalue_count += (size_t)proto->sizeupvalues;

        for (int i = 0; i < proto->sizep; i++)
            region_push(region, &outliner->drafts,
                        (draft){.proto = proto->p[i], .parent = index, .label = labels[i]});
    }
}

// Variables

// The locals of a function that are in scope, by register, as its instructions are gone through.
typedef struct scope {
    int locals[MAXARG_A + 1];
    int count;
    int next_local;
} scope;

// A local that begins just after `pc` counts too, since a `local function` can refer to itself.
static void advance_scope(scope *scope, const Proto *proto, int pc) {
    while (scope->count > 0 && proto->locvars[scope->locals[scope->count - 1]].endpc <= pc) scope->count--;

    for (; scope->next_local < proto->sizelocvars; scope->next_local++) {
        const LocVar *local = &proto->locvars[scope->next_local];
        if (local->startpc > pc + 1) break;
        if (local->endpc > pc && scope->count <= MAXARG_A) scope->locals[scope->count++] = scope->next_local;
    }
}

// Gives a variable for each of the function's locals.
static variable *name_locals(region *region, const function_outline *function) {
    const Proto *proto = function->proto;

    // Count the loops round each instruction.
    int *loop_counts = region_take(region, (size_t)proto->sizecode + 1, sizeof *loop_counts);
    for (int pc = 0; pc < proto->sizecode; pc++) {
        int start = operands_loop_start(proto->code[pc], pc);
        if (start < 0) continue;
        loop_counts[start]++;
        loop_counts[pc + 1]--;
    }
    for (int pc = 0; pc < proto->sizecode; pc++) loop_counts[pc + 1] += loop_counts[pc];

    map name_counts = {0};
    variable *variables = region_take(region, (size_t)proto->sizelocvars, sizeof *variables);
    for (int i = 0; i < proto->sizelocvars; i++) {
        const LocVar *local = &proto->locvars[i];
        uint64_t name =
            digest_mix(digest_mix(function->outline->name, function->label), digest_string(local->varname));
        bool is_in_loop = local->startpc > 0 && loop_counts[local->startpc - 1] > 0;
        bool is_of_file = outline_index(function) == 0;

        // The variables of a `for` begin with its body.
        OpCode before = local->startpc > 0 ? GET_OPCODE(proto->code[local->startpc - 1]) : OP_MOVE;
        is_in_loop = is_in_loop || before == OP_FORPREP || before == OP_TFORPREP;

        uint32_t ordinal = region_put(region, &name_counts, digest_key(name))->number++;
        variables[i] = (variable){digest_key(digest_mix(name, ordinal)), is_of_file && !is_in_loop};
    }
    return variables;
}

// Fills in the variables of the functions that are written inside this one.
static void resolve_children(region *region, const function_outline *function,
                             variable *const *child_variables) {
    const Proto *proto = function->proto;
    const variable *locals = name_locals(region, function);
    scope scope = {0};

    for (int pc = 0; pc < proto->sizecode; pc++) {
        if (GET_OPCODE(proto->code[pc]) != OP_CLOSURE) continue;
        advance_scope(&scope, proto, pc);

        int child = GETARG_Bx(proto->code[pc]);
        for (int i = 0; i < proto->p[child]->sizeupvalues; i++) {
            // Stripped bytecode has no locals.
            const Upvaldesc *upvalue = &proto->p[child]->upvalues[i];
            if (!upvalue->instack)
                child_variables[child][i] = function->variables[upvalue->idx];
            else if (upvalue->idx < scope.count)
                child_variables[child][i] = locals[scope.locals[upvalue->idx]];
        }
    }
}

// The whole

static void *take_part(char **unused, size_t count, size_t item_size) {
    void *part = *unused;
    *unused += count * item_size;
    return part;
}

static void summarize_marks(function_outline *function) {
    function->shape = function->detail = function->proto->numparams;
    for (uint32_t i = 0; i < function->mark_count; i++) {
        const mark *mark = &function->marks[i];
        function->shape = digest_mix32(function->shape, (uint64_t)mark->kind << 16 | mark->shape);
        function->detail = digest_mix32(function->detail, (uint64_t)mark->kind << 16 | mark->detail);
    }
}

outline *outline_push(region *region, int chunk, uint64_t name, bool is_library) {
    lua_State *L = region->L;
    chunk = lua_absindex(L, chunk);
    outliner outliner = {.region = region};
    draft_functions(&outliner, clLvalue(inner_at(L, chunk))->p);

    // One block holds all its arrays, by falling alignment.
    uint32_t count = outliner.drafts.count;
    uint32_t mark_count = outliner.list.marks.count;
    size_t size = sizeof(outline) + count * (sizeof(function_outline) + sizeof(sort_item)) +
                  outliner.upvalue_count * sizeof(variable) +
                  mark_count * (sizeof(mark) + sizeof(mark_place));
    char *unused = memset(lua_newuserdatauv(L, size, 1), 0, size);
    lua_pushvalue(L, chunk);
    lua_setiuservalue(L, -2, 1);

    outline *made = take_part(&unused, 1, sizeof *made);
    sort_item *by_address = take_part(&unused, count, sizeof *by_address);
    variable *variables = take_part(&unused, outliner.upvalue_count, sizeof *variables);
    function_outline *functions = take_part(&unused, count, sizeof *functions);
    mark *marks = take_part(&unused, mark_count, sizeof *marks);
    mark_place *places = take_part(&unused, mark_count, sizeof *places);
    *made = (outline){name, is_library, functions, count, by_address};
    if (mark_count > 0) {
        memcpy(marks, outliner.list.marks.items, mark_count * sizeof *marks);
        memcpy(places, outliner.list.places.items, mark_count * sizeof *places);
    }

    variable **variables_of = region_take(region, count, sizeof *variables_of);
    for (uint32_t i = 0; i < count; i++) {
        const draft *draft = &outliner.drafts.items[i];
        functions[i] = (function_outline){.parent = draft->parent,
                                          .label = draft->label,
                                          .marks = marks + draft->first_mark,
                                          .mark_count = draft->end_mark - draft->first_mark,
                                          .outline = made,
                                          .proto = draft->proto,
                                          .places = places + draft->first_mark,
                                          .variables = variables,
                                          .is_restorable = !is_library && i > 0};
        summarize_marks(&functions[i]);
        by_address[i] = (sort_item){(uintptr_t)draft->proto, i};
        variables_of[i] = variables;
        variables += draft->proto->sizeupvalues;
    }
    region_sort(region, by_address, count);

    // The file's one upvalue is its _ENV.
    if (functions[0].proto->sizeupvalues > 0)
        variables_of[0][0] = (variable){digest_key(digest_mix(name, 0)), true};
    for (uint32_t i = 0; i < count; i++) {
        if (functions[i].proto->sizep > 0)
            resolve_children(region, &functions[i], variables_of + outliner.drafts.items[i].first_child);
    }
    return made;
}

function_outline *outline_find(const outline *outline, const Proto *proto) {
    uint32_t low = 0;
    for (uint32_t high = outline->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (outline->by_address[middle].key < (uintptr_t)proto)
            low = middle + 1;
        else
            high = middle;
    }

    bool is_found = low < outline->count && outline->by_address[low].key == (uintptr_t)proto;
    return is_found ? &outline->functions[outline->by_address[low].index] : NULL;
}

uint32_t outline_find_call(const function_outline *function, int pc) {
    uint32_t low = 0;
    for (uint32_t high = function->mark_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (function->places[middle].pc < pc)
            low = middle + 1;
        else
            high = middle;
    }

    ASSERT(low < function->mark_count && function->places[low].pc == pc && function->places[low].is_call);
    return low;
}
