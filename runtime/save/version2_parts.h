// What the files of the reader of version 2 share. Each v2_read function decodes and checks one section, and
// fails `in` if that is damaged.
#ifndef SKULK_SAVE_VERSION2_PARTS_H
#define SKULK_SAVE_VERSION2_PARTS_H

#include "save/version1_parts.h"
#include "save/version2.h"

void v2_read_crowd(reader *in, uint32_t slot_count, v2_crowd *out);
void v2_read_requests(reader *in, v2_requests *out);

/// Migrates one body.
v2_body v2_body_from_version1(const v1_body *body);

#endif
