// Reads instructions by a table of their opcodes.
#include "lua/keep/operands.h"

// A letter for each of A, B and C: a register that is (w)ritten or (r)ead, a (c)onstant, (e)ither of the last
// two, an (u)pvalue, or a (n)umber. The instructions that call an operator's metamethod repeat the operands
// of the one before them, and so have none here.
static const char ROLES[NUM_OPCODES][OPERAND_COUNT + 1] = {
    [OP_MOVE] = "wr",      [OP_LOADI] = "wn",    [OP_LOADF] = "wn",     [OP_LOADK] = "wc",
    [OP_LOADKX] = "w",     [OP_LOADFALSE] = "w", [OP_LFALSESKIP] = "w", [OP_LOADTRUE] = "w",
    [OP_LOADNIL] = "w",    [OP_GETUPVAL] = "wu", [OP_SETUPVAL] = "ru",  [OP_GETTABUP] = "wuc",
    [OP_GETTABLE] = "wrr", [OP_GETI] = "wrn",    [OP_GETFIELD] = "wrc", [OP_SETTABUP] = "uce",
    [OP_SETTABLE] = "rre", [OP_SETI] = "rne",    [OP_SETFIELD] = "rce", [OP_NEWTABLE] = "w",
    [OP_SELF] = "wre",     [OP_ADDI] = "wrn",    [OP_ADDK] = "wrc",     [OP_SUBK] = "wrc",
    [OP_MULK] = "wrc",     [OP_MODK] = "wrc",    [OP_POWK] = "wrc",     [OP_DIVK] = "wrc",
    [OP_IDIVK] = "wrc",    [OP_BANDK] = "wrc",   [OP_BORK] = "wrc",     [OP_BXORK] = "wrc",
    [OP_SHRI] = "wrn",     [OP_SHLI] = "wrn",    [OP_ADD] = "wrr",      [OP_SUB] = "wrr",
    [OP_MUL] = "wrr",      [OP_MOD] = "wrr",     [OP_POW] = "wrr",      [OP_DIV] = "wrr",
    [OP_IDIV] = "wrr",     [OP_BAND] = "wrr",    [OP_BOR] = "wrr",      [OP_BXOR] = "wrr",
    [OP_SHL] = "wrr",      [OP_SHR] = "wrr",     [OP_UNM] = "wr",       [OP_BNOT] = "wr",
    [OP_NOT] = "wr",       [OP_LEN] = "wr",      [OP_CONCAT] = "r",     [OP_TBC] = "r",
    [OP_EQ] = "rr",        [OP_LT] = "rr",       [OP_LE] = "rr",        [OP_EQK] = "rc",
    [OP_EQI] = "rn",       [OP_LTI] = "rn",      [OP_LEI] = "rn",       [OP_GTI] = "rn",
    [OP_GEI] = "rn",       [OP_TEST] = "r",      [OP_TESTSET] = "wr",   [OP_CALL] = "r",
    [OP_TAILCALL] = "r",   [OP_RETURN] = "r",    [OP_RETURN1] = "r",    [OP_SETLIST] = "r",
    [OP_CLOSURE] = "w",    [OP_VARARG] = "w",
};

static operand_role role_of(char letter, Instruction instruction) {
    switch (letter) {
    case 'w': return OPERAND_RESULT;
    case 'r': return OPERAND_REGISTER;
    case 'c': return OPERAND_CONSTANT;
    case 'e': return TESTARG_k(instruction) ? OPERAND_CONSTANT : OPERAND_REGISTER;
    case 'u': return OPERAND_UPVALUE;
    case 'n': return OPERAND_NUMBER;
    default: return OPERAND_NONE;
    }
}

void operands_read(Instruction instruction, operand operands[OPERAND_COUNT]) {
    OpCode code = GET_OPCODE(instruction);
    bool has_long_b = code == OP_LOADI || code == OP_LOADF || code == OP_LOADK;
    int values[OPERAND_COUNT] = {GETARG_A(instruction),
                                 has_long_b ? getarg(instruction, POS_Bx, SIZE_Bx)
                                            : getarg(instruction, POS_B, SIZE_B),
                                 getarg(instruction, POS_C, SIZE_C)};
    for (int i = 0; i < OPERAND_COUNT; i++)
        operands[i] = (operand){role_of(ROLES[code][i], instruction), values[i]};

    bool returns_nothing = code == OP_RETURN && values[1] == 1;
    if (returns_nothing) operands[0].role = OPERAND_NONE;
}

int operands_loop_start(Instruction instruction, int pc) {
    OpCode code = GET_OPCODE(instruction);
    if (code == OP_FORLOOP || code == OP_TFORLOOP) return pc + 1 - GETARG_Bx(instruction);
    return code == OP_JMP && GETARG_sJ(instruction) < 0 ? pc + 1 + GETARG_sJ(instruction) : -1;
}

int operands_callee(Instruction instruction) {
    enum { GENERIC_FOR_STATE_COUNT = 4 };
    OpCode code = GET_OPCODE(instruction);
    if (code == OP_TFORCALL) return GETARG_A(instruction) + GENERIC_FOR_STATE_COUNT;
    return code == OP_CALL || code == OP_TAILCALL ? GETARG_A(instruction) : -1;
}
