// Writes a state diagram in the languages of drawing tools. Each function appends to `out`, which notes it
// if memory runs out.
#ifndef SKULK_CLI_DIAGRAM_TEXT_H
#define SKULK_CLI_DIAGRAM_TEXT_H

#include "cli/palette.h"
#include "platform/text.h"

/// Writes Graphviz's DOT, with each state in its colour.
void diagram_write_dot(text_buffer *out, const colour_scheme *scheme);
/// Writes a Mermaid state diagram.
void diagram_write_mermaid(text_buffer *out, const diagram *diagram);

#endif
