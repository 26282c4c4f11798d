// Threads behind a skulk_jobs, for hosts that have no job system of their own.
#ifndef SKULK_PLATFORM_POOL_H
#define SKULK_PLATFORM_POOL_H

#include <skulk/types.h>

enum { THREAD_POOL_LIMIT = 64 };

/// Fills `out` to run jobs on `threads` threads, of which the caller's is one. With 0 or 1 it starts none,
/// and zeroes `out`. A pool serves one caller at a time.
skulk_status thread_pool_start(const skulk_allocator *heap, uint32_t threads, skulk_jobs *out,
                               skulk_error *error);
/// Ends the threads, and zeroes `jobs`. A zeroed one is allowed.
void thread_pool_stop(skulk_jobs *jobs);

#endif
