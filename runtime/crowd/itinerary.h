// The corners of a path that lie beyond the end of a body's route. They are kept for a path that took a
// search to find, so that each further route can be cut from them. Their memory comes in chunks from a shared
// pool.
#ifndef SKULK_CROWD_ITINERARY_H
#define SKULK_CROWD_ITINERARY_H

#include "path/query.h"

enum { ITINERARY_CHUNK_CORNERS = 7, LAST_ITINERARY_CHUNK = (1 << 29) - 1 };

/// Chunks are named by one more than their index, so that 0 is none.
typedef struct itinerary_chunk {
    nav_corner corners[ITINERARY_CHUNK_CORNERS];
    uint32_t next;
} itinerary_chunk;

/// A zeroed one is empty.
typedef struct itinerary_pool {
    ARRAY(itinerary_chunk) chunks;
    uint32_t first_unused;
    uint32_t unused_count;
} itinerary_pool;

/// A zeroed one is empty. A copy serves as a cursor.
typedef struct itinerary {
    uint32_t chunk : 29; ///< The one that holds its first corner.
    uint32_t place : 3;  ///< Of the first corner in that chunk.
    uint32_t count;
} itinerary;

/// Makes sure that an itinerary of `count` corners can be set. False if memory runs out.
bool itinerary_reserve(const skulk_allocator *memory, itinerary_pool *pool, uint32_t count);
/// Replaces an itinerary, for which there must be room.
void itinerary_set(itinerary_pool *pool, itinerary *itinerary, const nav_corner *corners, uint32_t count);
/// Takes away its first `count` corners.
void itinerary_skip(itinerary_pool *pool, itinerary *itinerary, uint32_t count);

static inline void itinerary_clear(itinerary_pool *pool, itinerary *itinerary) {
    itinerary_skip(pool, itinerary, itinerary->count);
}

/// Gives the first corner of a copy of an itinerary, and moves the copy on. NULL at the end.
static inline const nav_corner *itinerary_next(const itinerary_pool *pool, itinerary *cursor) {
    if (cursor->count == 0) return NULL;

    const itinerary_chunk *chunk = &pool->chunks.items[cursor->chunk - 1];
    const nav_corner *corner = &chunk->corners[cursor->place];
    cursor->count--;
    cursor->place++;
    if (cursor->place == ITINERARY_CHUNK_CORNERS || cursor->count == 0) {
        cursor->chunk = chunk->next & LAST_ITINERARY_CHUNK;
        cursor->place = 0;
    }
    return corner;
}

#endif
