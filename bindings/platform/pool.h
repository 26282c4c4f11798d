// Threads behind a skulk_jobs, for hosts that have no job system of their own.
#ifndef SKULK_PLATFORM_POOL_H
#define SKULK_PLATFORM_POOL_H

#include <skulk/types.h>

enum { THREAD_POOL_LIMIT = 64 };

/// Fills `out` to run jobs on `threads` threads, of which the caller's is one. With 0 or 1 it starts none,
/// and zeroes `out`. A pool serves one caller at a time. Fails with SKULK_LIMIT past THREAD_POOL_LIMIT,
/// and with SKULK_NO_MEMORY if a thread cannot be started.
skulk_status thread_pool_start(const skulk_allocator *memory, uint32_t threads, skulk_jobs *out,
                               skulk_error *error);

/// Ends the threads, frees the pool, and zeroes `jobs`, which may be zeroed already.
void thread_pool_stop(skulk_jobs *jobs);

#endif
