// Stores itineraries as linked chunks in a pool.
#include "crowd/itinerary.h"

static itinerary_chunk *chunk_named(const itinerary_pool *pool, uint32_t name) {
    ASSERT(name > 0 && name <= pool->chunks.count);
    return &pool->chunks.items[name - 1];
}

static uint32_t chunks_for(uint32_t count) {
    return (count + ITINERARY_CHUNK_CORNERS - 1) / ITINERARY_CHUNK_CORNERS;
}

bool itinerary_reserve(const skulk_allocator *memory, itinerary_pool *pool, uint32_t count) {
    uint32_t needed = chunks_for(count);
    if (needed <= pool->unused_count) return true;

    uint32_t total = pool->chunks.count + needed - pool->unused_count;
    return total <= LAST_ITINERARY_CHUNK && array_reserve(memory, &pool->chunks, total);
}

static uint32_t take_chunk(itinerary_pool *pool) {
    if (pool->unused_count == 0) {
        ASSERT(pool->chunks.count < pool->chunks.capacity);
        return ++pool->chunks.count;
    }

    uint32_t name = pool->first_unused;
    pool->first_unused = chunk_named(pool, name)->next;
    pool->unused_count--;
    return name;
}

static void give_back_chunk(itinerary_pool *pool, uint32_t name) {
    chunk_named(pool, name)->next = pool->first_unused;
    pool->first_unused = name;
    pool->unused_count++;
}

void itinerary_set(itinerary_pool *pool, itinerary *itinerary, const nav_corner *corners, uint32_t count) {
    itinerary_clear(pool, itinerary);

    // The chunks are filled from the last, so that each knows the one after it.
    uint32_t next = 0;
    for (uint32_t index = chunks_for(count); index-- > 0;) {
        uint32_t name = take_chunk(pool);
        itinerary_chunk *chunk = chunk_named(pool, name);
        uint32_t first = index * ITINERARY_CHUNK_CORNERS;
        for (uint32_t i = 0; i < ITINERARY_CHUNK_CORNERS && first + i < count; i++)
            chunk->corners[i] = corners[first + i];
        chunk->next = next;
        next = name;
    }
    *itinerary = (struct itinerary){.chunk = next & LAST_ITINERARY_CHUNK, .count = count};
}

void itinerary_skip(itinerary_pool *pool, itinerary *itinerary, uint32_t count) {
    ASSERT(count <= itinerary->count);
    for (; count > 0; count--) {
        uint32_t name = itinerary->chunk;
        itinerary_next(pool, itinerary);
        if (itinerary->chunk != name) give_back_chunk(pool, name);
    }
}
