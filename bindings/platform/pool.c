// A pool of threads that runs one batch of jobs at a time. Jobs are claimed with atomics, and the lock is
// only for going to sleep and waking.
#include "platform/pool.h"

#include "base/error.h"
#include "base/memory.h"
#include "platform/system.h"

#include <stdatomic.h>

// A step hands out several batches, and waking a thread takes as long as a small one. So a worker spins for
// this long before it sleeps, and gives way to other threads now and then.
#define SPIN_SECONDS 0.0005
enum { SPINS_BETWEEN_YIELDS = 2000 };

typedef struct thread_pool {
    // The batch. It does not change while any job is unfinished, so whoever has claimed one may read it.
    void (*job)(void *context, uint32_t index);
    void *context;
    uint32_t job_count;

    atomic_uint unclaimed;  // Jobs that no thread has begun.
    atomic_uint unfinished; // Jobs that no thread has ended.
    atomic_uint sleepers;
    atomic_bool stopping;

    system_monitor *monitor;
    system_thread *workers[THREAD_POOL_LIMIT];
    uint32_t worker_count;
    skulk_allocator memory;
} thread_pool;

// Claims and runs jobs until none is unclaimed.
static void run_jobs(thread_pool *pool) {
    unsigned unclaimed = atomic_load(&pool->unclaimed);
    while (unclaimed > 0) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &unclaimed, unclaimed - 1)) continue;

        ASSERT(unclaimed <= pool->job_count);
        pool->job(pool->context, pool->job_count - unclaimed);
        atomic_fetch_sub(&pool->unfinished, 1);
        unclaimed = atomic_load(&pool->unclaimed);
    }
}

static bool worker_is_needed(thread_pool *pool) {
    return atomic_load(&pool->unclaimed) > 0 || atomic_load(&pool->stopping);
}

static void wait_until_needed(thread_pool *pool) {
    double deadline = system_seconds() + SPIN_SECONDS;
    do {
        for (int spin = 0; spin < SPINS_BETWEEN_YIELDS; spin++)
            if (worker_is_needed(pool)) return;
        system_thread_yield();
    } while (system_seconds() < deadline);

    // The sleeper is counted before its last look. So either it sees a new batch, or the caller sees it.
    system_monitor_lock(pool->monitor);
    atomic_fetch_add(&pool->sleepers, 1);
    if (!worker_is_needed(pool)) system_monitor_wait(pool->monitor);
    atomic_fetch_sub(&pool->sleepers, 1);
    system_monitor_unlock(pool->monitor);
}

static void worker_main(void *context) {
    thread_pool *pool = context;
    while (!atomic_load(&pool->stopping)) {
        run_jobs(pool);
        wait_until_needed(pool);
    }
}

static void wake_sleepers(thread_pool *pool) {
    if (atomic_load(&pool->sleepers) == 0) return;

    system_monitor_lock(pool->monitor);
    system_monitor_wake_all(pool->monitor);
    system_monitor_unlock(pool->monitor);
}

static void run_batch(void *user, void (*job)(void *context, uint32_t index), void *context, uint32_t count) {
    thread_pool *pool = user;
    ASSERT(atomic_load(&pool->unfinished) == 0);

    // Setting `unclaimed` publishes the batch, so it comes last.
    pool->job = job;
    pool->context = context;
    pool->job_count = count;
    atomic_store(&pool->unfinished, count);
    atomic_store(&pool->unclaimed, count);
    wake_sleepers(pool);

    // The caller takes jobs too, so it never waits for a worker that has yet to wake.
    run_jobs(pool);
    for (unsigned spin = 1; atomic_load(&pool->unfinished) > 0; spin++)
        if (spin % SPINS_BETWEEN_YIELDS == 0) system_thread_yield();
}

// On failure, the workers that did start are left for thread_pool_stop.
static bool start_workers(thread_pool *pool, uint32_t count) {
    pool->monitor = system_monitor_create(&pool->memory);
    if (!pool->monitor) return false;

    while (pool->worker_count < count) {
        system_thread *worker = system_thread_start(&pool->memory, worker_main, pool);
        if (!worker) return false;
        pool->workers[pool->worker_count++] = worker;
    }
    return true;
}

skulk_status thread_pool_start(const skulk_allocator *memory, uint32_t threads, skulk_jobs *out,
                               skulk_error *error) {
    *out = (skulk_jobs){0};
    if (threads <= 1) return SKULK_OK;
    if (threads > THREAD_POOL_LIMIT)
        return error_set(error, SKULK_LIMIT, "threads is %lu, and the limit is %d", (unsigned long)threads,
                         THREAD_POOL_LIMIT);

    thread_pool *pool = memory_zeroed(memory, 1, sizeof *pool);
    if (!pool) return error_no_memory(error);
    if (memory) pool->memory = *memory;
    *out = (skulk_jobs){.run = run_batch, .user = pool, .threads = threads};

    // Where the system has no threads, the caller takes every job.
    if (!SYSTEM_HAS_THREADS) return SKULK_OK;
    if (start_workers(pool, threads - 1)) return SKULK_OK;

    thread_pool_stop(out);
    return error_set(error, SKULK_NO_MEMORY, "out of memory for %lu threads", (unsigned long)threads);
}

void thread_pool_stop(skulk_jobs *jobs) {
    thread_pool *pool = jobs->user;
    *jobs = (skulk_jobs){0};
    if (!pool) return;

    skulk_allocator memory = pool->memory;
    atomic_store(&pool->stopping, true);
    wake_sleepers(pool);
    for (uint32_t i = 0; i < pool->worker_count; i++) system_thread_join(&memory, pool->workers[i]);

    if (pool->monitor) system_monitor_destroy(&memory, pool->monitor);
    memory_free(&memory, pool);
}
