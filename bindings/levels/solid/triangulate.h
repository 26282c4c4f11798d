// Cutting faces into triangles.
#ifndef SKULK_LEVELS_TRIANGULATE_H
#define SKULK_LEVELS_TRIANGULATE_H

#include "levels/face_list.h"
#include "levels/reader.h"

/// Appends the triangles of every face, concave ones too, to `out->indices`, wound as the face is. They index
/// the vertices of `geometry`. Fails with SKULK_LIMIT or SKULK_NO_MEMORY, reported at `where`.
skulk_status triangulate_faces(const level_reader *reader, location where, const skulk_faces *geometry,
                               face_list *out);

#endif
