// Reads what Lua's compiler has arranged round a call, and matches the locals of two versions by their names.
#include "lua/keep/sites.h"

#include "lua/keep/digest.h"
#include "lua/keep/operands.h"

// Of the hidden locals of a generic `for`, this one is closed.
enum { CLOSING_STATE = 3 };

// The locals that are in scope at a call, by register.
typedef struct locals {
    const Proto *proto;
    int pc;
    const LocVar *items[MAXARG_A + 1];
    uint32_t count;
} locals;

static void find_locals(locals *out, const Proto *proto, int pc) {
    out->proto = proto;
    out->pc = pc;
    out->count = 0;
    for (int i = 0; i < proto->sizelocvars && proto->locvars[i].startpc <= pc; i++)
        if (pc < proto->locvars[i].endpc && out->count <= MAXARG_A)
            out->items[out->count++] = &proto->locvars[i];
}

static bool is_hidden(const LocVar *local) { return getstr(local->varname)[0] == '('; }

// For the state of a `for` it prepares the loop, and for a `<close>` variable it marks that.
static Instruction first_instruction(const locals *locals, uint32_t index) {
    return locals->proto->code[locals->items[index]->startpc];
}

// The variable of the `for` that a hidden local belongs to.
static const LocVar *loop_variable(const locals *locals, uint32_t index) {
    const LocVar *local = locals->items[index];
    const LocVar *last = &locals->proto->locvars[locals->proto->sizelocvars - 1];
    while (local < last && is_hidden(local)) local++;
    return local;
}

static site_local describe_local(const locals *locals, uint32_t index) {
    Instruction first = first_instruction(locals, index);
    uint32_t offset = index - (uint32_t)GETARG_A(first);
    if (!is_hidden(locals->items[index]))
        return (site_local){(uint32_t)digest_string(locals->items[index]->varname),
                            GET_OPCODE(first) == OP_TBC && offset == 0};

    bool is_generic = GET_OPCODE(first) == OP_TFORPREP;
    uint32_t loop = (uint32_t)digest_string(loop_variable(locals, index)->varname);
    return (site_local){digest_mix32(loop, 2 * (uint64_t)offset + is_generic),
                        is_generic && offset == CLOSING_STATE};
}

const site *sites_describe(region *region, const function_outline *function, const Proto *proto, int pc) {
    locals locals;
    find_locals(&locals, proto, pc);
    site_local *described = region_take(region, locals.count, sizeof *described);
    for (uint32_t i = 0; i < locals.count; i++) described[i] = describe_local(&locals, i);

    site *made = region_take(region, 1, sizeof *made);
    *made = (site){.line = (uint32_t)luaG_getfuncline(proto, pc),
                   .local_count = locals.count,
                   .value_count = (uint32_t)operands_callee(proto->code[pc]),
                   .locals = described};
    ASSERT(made->local_count <= made->value_count);
    if (function) {
        made->mark = outline_find_call(function, pc);
        made->temporaries = function->places[made->mark].temporaries;
    }
    return made;
}

const char *sites_local_name(const Proto *proto, int pc, uint32_t index) {
    locals locals;
    find_locals(&locals, proto, pc);
    return index < locals.count ? getstr(loop_variable(&locals, index)->varname) : NULL;
}

// What the code does with a register

static bool captures(const Proto *proto, int pc, uint32_t index) {
    if (GET_OPCODE(proto->code[pc]) != OP_CLOSURE) return false;

    const Proto *inner = proto->p[GETARG_Bx(proto->code[pc])];
    for (int i = 0; i < inner->sizeupvalues; i++)
        if (inner->upvalues[i].instack && inner->upvalues[i].idx == index) return true;
    return false;
}

static bool is_captured(const locals *locals, uint32_t index) {
    const Proto *proto = locals->proto;
    const LocVar *local = locals->items[index];

    // A `local function` is made just before its scope begins.
    int start = local->startpc;
    if (start > 0 && (uint32_t)GETARG_A(proto->code[start - 1]) == index) start--;

    for (int pc = start; pc < local->endpc; pc++)
        if (captures(proto, pc, index)) return true;
    return false;
}

// It errs toward true: any instruction counts that is later in the scope, or in a loop round the call.
static bool is_read_later(const locals *locals, uint32_t index) {
    const Proto *proto = locals->proto;
    const LocVar *local = locals->items[index];
    int start = locals->pc + 1;
    for (int pc = local->endpc - 1; pc >= start; pc--) {
        int loop_start = operands_loop_start(proto->code[pc], pc);
        if (loop_start >= local->startpc && loop_start < start) start = loop_start;
    }

    for (int pc = start; pc < local->endpc; pc++) {
        operand operands[OPERAND_COUNT];
        operands_read(proto->code[pc], operands);
        for (int i = 0; i < OPERAND_COUNT; i++)
            if (operands[i].role == OPERAND_REGISTER && (uint32_t)operands[i].value == index) return true;
        if (captures(proto, pc, index)) return true;
    }
    return false;
}

// A temporary is a table under construction if a list is stored in it before any new table is made there.
static void find_constructors(site_plan *plan, uint32_t local_count) {
    bool is_decided[MAXARG_A + 1] = {0};
    for (int pc = plan->pc + 1; pc < plan->proto->sizecode && local_count < plan->register_count; pc++) {
        Instruction instruction = plan->proto->code[pc];
        OpCode code = GET_OPCODE(instruction);
        uint32_t index = (uint32_t)GETARG_A(instruction);
        bool is_temporary = index >= local_count && index < plan->register_count;
        if ((code != OP_NEWTABLE && code != OP_SETLIST) || !is_temporary || is_decided[index]) continue;

        is_decided[index] = true;
        plan->registers[index].is_constructor = code == OP_SETLIST;
    }
}

// Plans

// Locals of one name, which shadow each other, correspond in order if there are still as many.
static uint16_t find_source(const site *old, const site *present, uint32_t index) {
    uint32_t name = present->locals[index].name;
    uint32_t ordinal = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < present->local_count; i++) {
        if (i == index) ordinal = count;
        count += present->locals[i].name == name;
    }

    uint16_t source = NO_SOURCE;
    uint32_t old_count = 0;
    for (uint32_t i = 0; i < old->local_count; i++)
        if (old->locals[i].name == name && old_count++ == ordinal) source = (uint16_t)i;
    return old_count == count ? source : NO_SOURCE;
}

// Gives the problem, if the frame cannot do without what this local lacks.
static const char *plan_local(region *region, site_plan *plan, const locals *locals, const site *present,
                              uint32_t index) {
    Instruction first = first_instruction(locals, index);
    bool is_loop_state = is_hidden(locals->items[index]);
    register_plan *planned = &plan->registers[index];
    *planned = (register_plan){.source = find_source(plan->site, present, index),
                               .name = getstr(loop_variable(locals, index)->varname),
                               .closes = present->locals[index].closes,
                               .is_captured = !is_loop_state && is_captured(locals, index),
                               .starts_counting = is_loop_state && GET_OPCODE(first) == OP_FORPREP &&
                                                  (uint32_t)GETARG_A(first) == index};
    planned->is_needed = is_loop_state || planned->closes || is_read_later(locals, index);

    if (planned->source != NO_SOURCE) {
        if (plan->site->locals[planned->source].closes == planned->closes) return NULL;
        return region_format(region, "the local \"%s\" has gained or lost its <close>", planned->name);
    }
    if (is_loop_state)
        return region_format(
            region, "its wait is now inside a new loop over \"%s\", or one whose variable had another name",
            planned->name);
    if (!planned->is_needed) return NULL;
    return region_format(region, "it has no value for the new local \"%s\", which is set before its wait",
                         planned->name);
}

static const char *plan_registers(region *region, site_plan *plan, const site *present) {
    const site *old = plan->site;
    uint32_t temporary_count = present->value_count - present->local_count;
    if (old->value_count - old->local_count != temporary_count || old->temporaries != present->temporaries)
        return "the expression that its wait is part of has changed";

    plan->register_count = present->value_count;
    plan->registers = region_take(region, plan->register_count, sizeof *plan->registers);
    for (uint32_t i = 0; i < temporary_count; i++)
        plan->registers[present->local_count + i] =
            (register_plan){.source = (uint16_t)(old->local_count + i), .is_needed = true};
    find_constructors(plan, present->local_count);

    locals locals;
    find_locals(&locals, plan->proto, plan->pc);
    for (uint32_t i = 0; i < locals.count; i++) {
        const char *problem = plan_local(region, plan, &locals, present, i);
        if (problem) return problem;
    }
    return NULL;
}

const site_plan *sites_plan_in_place(region *region, const site *site, Proto *proto, int pc) {
    site_plan *plan = region_take(region, 1, sizeof *plan);
    *plan = (site_plan){.site = site, .proto = proto, .pc = pc};
    plan->problem = plan_registers(region, plan, site);
    ASSERT(!plan->problem);
    return plan;
}

static const char *plan_site(region *region, site_plan *plan, matching *matching, uint32_t old_function) {
    const function_outline *function = matching_function(matching, old_function);
    if (!function || !function->is_restorable || function->denies_frames || !function->proto->lineinfo)
        return "the function that it waits in is gone";

    uint32_t mark = matching_call(region, matching, old_function, plan->site->mark);
    if (mark == MATCH_GONE) return "its wait is gone";
    if (mark == MATCH_UNSURE) return "several waits are now alike, and any could be its own";

    const function_outline *old = &matching->old->functions[old_function];
    if (old->marks[plan->site->mark].kind != function->marks[mark].kind)
        plan->renamed_callee = function->places[mark].callee_label;

    plan->label = function->label;
    plan->proto = function->proto;
    plan->pc = function->places[mark].pc;
    return plan_registers(region, plan, sites_describe(region, function, plan->proto, plan->pc));
}

const site_plan *sites_plan(region *region, const site *site, matching *matching, uint32_t old_function,
                            const char *file) {
    site_plan *plan = region_take(region, 1, sizeof *plan);
    plan->site = site;
    if (file) plan->place = region_format(region, "%s:%u", file, (unsigned)site->line);
    plan->problem = plan_site(region, plan, matching, old_function);
    return plan;
}
