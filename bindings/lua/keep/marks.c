// Goes once through a function's instructions, with a digest in each register in place of its value.
#include "lua/keep/marks.h"

#include "lua/keep/digest.h"
#include "lua/keep/operands.h"

// These go into digests, so they keep their numbers.
enum { NUMBER = 1, STRING, COMPUTED, TABLE, FUNCTION, ASSIGNMENT, STORE, TEST, LOOP, LOOP_END, RETURN, CALL };

typedef struct expression {
    uint32_t kind, shape, detail; // As in a mark.
    bool is_string;
    bool is_constructor;
    int first_function, end_function; // The inner functions that it holds.
} expression;

typedef struct mark_reader {
    region *region;
    const Proto *proto;
    mark_list *list;
    uint32_t *labels;
    int pc;

    expression registers[MAXARG_A + 1];
    int local_ends[MAXARG_A + 1];
    int local_count;
    int next_local; // Among the function's, the first that has yet to begin.
    int open_end;   // Just past the last call or `...` that gives all its values.
} mark_reader;

// Expressions

static expression of_kind(uint32_t kind) { return (expression){kind, kind, kind, false, false, 0, 0}; }

static expression of_name(const TString *name) { return of_kind((uint32_t)digest_string(name)); }

static expression of_number(uint64_t digest) {
    expression number = of_kind(NUMBER);
    number.detail = digest_mix32(NUMBER, digest);
    return number;
}

static expression of_constant(const TValue *constant) {
    if (ttisnumber(constant)) return of_number(digest_scalar(constant));

    expression scalar = of_kind((uint32_t)digest_scalar(constant));
    scalar.is_string = ttisstring(constant);
    return scalar;
}

static expression of_operand(const mark_reader *reader, operand operand) {
    switch (operand.role) {
    case OPERAND_REGISTER: return reader->registers[operand.value];
    case OPERAND_CONSTANT: return of_constant(&reader->proto->k[operand.value]);
    case OPERAND_UPVALUE: return of_name(reader->proto->upvalues[operand.value].name);
    case OPERAND_NUMBER: return of_number((uint64_t)operand.value);
    default: return of_kind(0);
    }
}

static void add_part(expression *whole, expression part) {
    whole->shape = digest_mix32(whole->shape, part.shape);
    whole->detail = digest_mix32(whole->detail, part.detail);
    if (part.first_function == part.end_function) return;

    if (whole->first_function == whole->end_function) whole->first_function = part.first_function;
    whole->end_function = part.end_function;
}

static void add_registers(const mark_reader *reader, expression *whole, int first, int end) {
    for (int i = first; i < end && i <= MAXARG_A; i++) add_part(whole, reader->registers[i]);
}

// `count` is 0 for all up to the last call or `...`.
static int end_of_range(const mark_reader *reader, int first, int count) {
    return count > 0 ? first + count : reader->open_end;
}

static void label_functions(const mark_reader *reader, expression holder, uint32_t name) {
    for (int i = holder.first_function; i < holder.end_function; i++)
        reader->labels[i] = digest_mix32(reader->labels[i], name);
}

// Marks

static void add_mark(const mark_reader *reader, expression done, mark_place place) {
    place.pc = reader->pc;
    region_push(reader->region, &reader->list->marks,
                (mark){done.kind, (uint16_t)done.shape, (uint16_t)done.detail});
    region_push(reader->region, &reader->list->places, place);
}

static void add_assignment(const mark_reader *reader, uint32_t kind, uint32_t name, expression value) {
    expression assignment = of_kind(digest_mix32(kind, name));
    add_part(&assignment, value);
    label_functions(reader, value, name);
    add_mark(reader, assignment, (mark_place){0});
}

// The register of a local always stands for the local's name.
static void set_register(mark_reader *reader, int index, expression value) {
    if (index < reader->local_count)
        add_assignment(reader, ASSIGNMENT, reader->registers[index].kind, value);
    else if (index <= MAXARG_A)
        reader->registers[index] = value;
}

static void set_registers(mark_reader *reader, int first, int count, expression value) {
    set_register(reader, first, value);
    value.first_function = value.end_function;
    for (int i = 1; i < count; i++) set_register(reader, first + i, value);
}

static void update_locals(mark_reader *reader) {
    const Proto *proto = reader->proto;
    while (reader->local_count > 0 && reader->local_ends[reader->local_count - 1] <= reader->pc)
        reader->local_count--;

    for (; reader->next_local < proto->sizelocvars; reader->next_local++) {
        const LocVar *local = &proto->locvars[reader->next_local];
        if (local->startpc > reader->pc) break;
        if (local->endpc <= reader->pc || reader->local_count > MAXARG_A) continue;

        expression name = of_name(local->varname);
        label_functions(reader, reader->registers[reader->local_count], name.kind);
        reader->registers[reader->local_count] = name;
        reader->local_ends[reader->local_count++] = local->endpc;
    }
}

// Instructions

static void add_call(const mark_reader *reader, expression call, int callee) {
    expression around = of_kind(0);
    add_registers(reader, &around, reader->local_count, callee);
    uint32_t callee_label = callee <= MAXARG_A ? digest_mix32(0, reader->registers[callee].kind) : 0;
    add_mark(reader, call,
             (mark_place){.is_call = true, .temporaries = around.shape, .callee_label = callee_label});
}

static void read_call(mark_reader *reader, Instruction instruction) {
    int callee = GETARG_A(instruction);
    int end = end_of_range(reader, callee, GETARG_B(instruction));
    uint32_t name = reader->registers[callee].kind;
    expression call = of_kind(digest_mix32(CALL, name));

    // An action of another name is another wait.
    int action = callee + 2;
    bool names_action = name == (uint32_t)digest_text("act") && action < end && action <= MAXARG_A;
    if (names_action && reader->registers[action].is_string)
        call.kind = digest_mix32(call.kind, reader->registers[action].kind);

    add_registers(reader, &call, callee + 1, end);
    label_functions(reader, call, name);
    add_call(reader, call, callee);

    set_registers(reader, callee, GETARG_C(instruction) - 1, call);
    reader->open_end = callee + 1;
}

static void read_store(mark_reader *reader, const operand operands[OPERAND_COUNT]) {
    expression key = of_operand(reader, operands[1]);
    expression value = of_operand(reader, operands[2]);
    expression *table = &reader->registers[operands[0].value];
    if (operands[0].role != OPERAND_REGISTER || !table->is_constructor) {
        add_assignment(reader, STORE, key.kind, value);
        return;
    }

    label_functions(reader, value, key.kind);
    add_part(table, key);
    add_part(table, value);
}

static void read_computation(mark_reader *reader, OpCode code, const operand operands[OPERAND_COUNT]) {
    expression left = of_operand(reader, operands[1]);
    expression right = of_operand(reader, operands[2]);

    // Which opcode adds a number depends on the number, so the opcode is only a detail.
    expression result = of_kind(COMPUTED);
    result.detail = digest_mix32(COMPUTED, code);
    add_part(&result, left);
    add_part(&result, right);

    // `skulk.wait` is of the same kind as a local that is called `wait`.
    if (right.is_string) result.kind = right.kind;
    set_register(reader, operands[0].value, result);
    if (code == OP_SELF) set_register(reader, operands[0].value + 1, left);
}

static void read_other(mark_reader *reader, OpCode code, const operand operands[OPERAND_COUNT]) {
    if (operands[0].role == OPERAND_RESULT) {
        read_computation(reader, code, operands);
    } else if (testTMode(code)) {
        expression test = of_kind(TEST);
        add_part(&test, of_operand(reader, operands[0]));
        add_part(&test, of_operand(reader, operands[1]));
        add_mark(reader, test, (mark_place){0});
    } else if (operands_loop_start(reader->proto->code[reader->pc], reader->pc) >= 0) {
        add_mark(reader, of_kind(LOOP_END), (mark_place){0});
    }
}

static void read_return(mark_reader *reader, int first, int end) {
    expression returned = of_kind(RETURN);
    add_registers(reader, &returned, first, end);
    if (end > first) add_mark(reader, returned, (mark_place){0});
}

static void read_instruction(mark_reader *reader, Instruction instruction) {
    OpCode code = GET_OPCODE(instruction);
    int a = GETARG_A(instruction);
    int b = getarg(instruction, POS_B, SIZE_B);
    operand operands[OPERAND_COUNT];
    operands_read(instruction, operands);
    expression made = of_kind(COMPUTED);

    switch (code) {
    case OP_MOVE:
    case OP_LOADI:
    case OP_LOADF:
    case OP_LOADK:
    case OP_GETUPVAL: set_register(reader, a, of_operand(reader, operands[1])); break;
    case OP_LOADNIL: set_registers(reader, a, b + 1, made); break;
    case OP_VARARG:
        set_registers(reader, a, GETARG_C(instruction) - 1, made);
        reader->open_end = a + 1;
        break;
    case OP_CONCAT:
        add_registers(reader, &made, a, a + b);
        set_register(reader, a, made);
        break;
    case OP_CLOSURE:
        made = of_kind(FUNCTION);
        made.first_function = GETARG_Bx(instruction);
        made.end_function = made.first_function + 1;
        set_register(reader, a, made);
        break;

    case OP_NEWTABLE:
        made = of_kind(TABLE);
        made.is_constructor = true;
        set_register(reader, a, made);
        break;
    case OP_SETLIST:
        add_registers(reader, &reader->registers[a], a + 1, end_of_range(reader, a + 1, b));
        break;
    case OP_SETTABUP:
    case OP_SETTABLE:
    case OP_SETI:
    case OP_SETFIELD: read_store(reader, operands); break;
    case OP_SETUPVAL:
        add_assignment(reader, ASSIGNMENT, of_operand(reader, operands[1]).kind, reader->registers[a]);
        break;

    case OP_CALL:
    case OP_TAILCALL: read_call(reader, instruction); break;
    case OP_TFORCALL: add_call(reader, of_kind(CALL), operands_callee(instruction)); break;
    case OP_FORPREP:
    case OP_TFORPREP: add_mark(reader, of_kind(LOOP), (mark_place){0}); break;
    case OP_RETURN1: read_return(reader, a, a + 1); break;
    case OP_RETURN: read_return(reader, a, b > 0 ? a + b - 1 : reader->open_end); break;
    default: read_other(reader, code, operands);
    }
}

void marks_read(region *region, const Proto *proto, mark_list *list, uint32_t *labels) {
    mark_reader reader = {.region = region, .proto = proto, .list = list};
    reader.labels = labels;
    for (; reader.pc < proto->sizecode; reader.pc++) {
        update_locals(&reader);
        read_instruction(&reader, proto->code[reader.pc]);
    }
}
