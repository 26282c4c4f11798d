// What the operands of Lua's instructions are.
#ifndef SKULK_LUA_KEEP_OPERANDS_H
#define SKULK_LUA_KEEP_OPERANDS_H

#include "lua/keep/inner.h"

typedef enum operand_role {
    OPERAND_NONE,
    OPERAND_RESULT,   ///< A register that is written.
    OPERAND_REGISTER, ///< One that is read.
    OPERAND_CONSTANT,
    OPERAND_UPVALUE,
    OPERAND_NUMBER
} operand_role;

typedef struct operand {
    operand_role role;
    int value;
} operand;

/// A, B and C.
enum { OPERAND_COUNT = 3 };

/// Of a range of registers, such as a call's, it gives only the first. The others are never locals.
void operands_read(Instruction instruction, operand operands[OPERAND_COUNT]);

/// Where the instruction at `pc` jumps back to; -1 if it does not.
int operands_loop_start(Instruction instruction, int pc);

/// The register in which the instruction puts the function that it calls; -1 if it is no call.
int operands_callee(Instruction instruction);

#endif
