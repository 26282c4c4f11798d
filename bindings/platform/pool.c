#include "platform/pool.h"

#include "platform/fail.h"
#include "platform/heap.h"
#include "platform/system.h"

#include <stdatomic.h>

// A step hands out several batches, and waking a thread takes as long as a small one. So a worker keeps
// looking for this long before it sleeps, and gives way to other threads between looks.
#define AWAKE_SECONDS 0.0005
enum { LOOKS_BETWEEN_YIELDS = 2000 };

typedef struct thread_pool {
    // The batch. It holds still while any job is unfinished, so whoever has claimed one may read it.
    void (*job)(void *context, uint32_t index);
    void *context;
    uint32_t count;
    atomic_uint unclaimed, unfinished;

    atomic_uint sleepers;
    atomic_bool stopping;
    system_monitor *monitor;
    system_thread *workers[THREAD_POOL_LIMIT];
    uint32_t worker_count;
    skulk_allocator heap;
} thread_pool;

static void take_jobs(thread_pool *pool) {
    unsigned left = atomic_load(&pool->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) continue;
        pool->job(pool->context, pool->count - left);
        atomic_fetch_sub(&pool->unfinished, 1);
        left = atomic_load(&pool->unclaimed);
    }
}

static bool is_wanted(thread_pool *pool) {
    return atomic_load(&pool->unclaimed) > 0 || atomic_load(&pool->stopping);
}

static void wait_until_wanted(thread_pool *pool) {
    double bedtime = system_seconds() + AWAKE_SECONDS;
    do {
        for (int look = 0; look < LOOKS_BETWEEN_YIELDS; look++)
            if (is_wanted(pool)) return;
        system_thread_yield();
    } while (system_seconds() < bedtime);

    // Either this thread sees the new batch, or the caller sees a sleeper.
    system_monitor_lock(pool->monitor);
    atomic_fetch_add(&pool->sleepers, 1);
    if (!is_wanted(pool)) system_monitor_wait(pool->monitor);
    atomic_fetch_sub(&pool->sleepers, 1);
    system_monitor_unlock(pool->monitor);
}

static void work(void *context) {
    thread_pool *pool = context;
    while (!atomic_load(&pool->stopping)) {
        take_jobs(pool);
        wait_until_wanted(pool);
    }
}

static void wake_sleepers(thread_pool *pool) {
    if (atomic_load(&pool->sleepers) == 0) return;
    system_monitor_lock(pool->monitor);
    system_monitor_wake_all(pool->monitor);
    system_monitor_unlock(pool->monitor);
}

// The caller takes jobs too, so it never waits for a worker that has yet to wake.
static void run_batch(void *user, void (*job)(void *context, uint32_t index), void *context, uint32_t count) {
    thread_pool *pool = user;
    pool->job = job;
    pool->context = context;
    pool->count = count;
    atomic_store(&pool->unfinished, count);
    atomic_store(&pool->unclaimed, count);
    wake_sleepers(pool);
    take_jobs(pool);
    for (unsigned look = 1; atomic_load(&pool->unfinished) > 0; look++)
        if (look % LOOKS_BETWEEN_YIELDS == 0) system_thread_yield();
}

skulk_status thread_pool_start(const skulk_allocator *heap, uint32_t threads, skulk_jobs *out,
                               skulk_error *error) {
    *out = (skulk_jobs){0};
    if (threads <= 1) return SKULK_OK;
    if (threads > THREAD_POOL_LIMIT)
        return fail_with(error, SKULK_LIMIT, "threads is %lu, and the limit is %d", (unsigned long)threads,
                         THREAD_POOL_LIMIT);
    thread_pool *pool = heap_take(heap, 1, sizeof *pool);
    if (!pool) return fail_no_memory(error);
    if (heap) pool->heap = *heap;
    *out = (skulk_jobs){.run = run_batch, .user = pool, .threads = threads};
    if (!SYSTEM_HAS_THREADS) return SKULK_OK; // The caller then takes every job.
    pool->monitor = system_monitor_create(heap);
    while (pool->monitor && pool->worker_count + 1 < threads) {
        system_thread *worker = system_thread_start(heap, work, pool);
        if (!worker) break;
        pool->workers[pool->worker_count++] = worker;
    }
    if (pool->worker_count + 1 == threads) return SKULK_OK;
    thread_pool_stop(out);
    return fail_with(error, SKULK_NO_MEMORY, "out of memory for %lu threads", (unsigned long)threads);
}

void thread_pool_stop(skulk_jobs *jobs) {
    thread_pool *pool = jobs->user;
    *jobs = (skulk_jobs){0};
    if (!pool) return;
    skulk_allocator heap = pool->heap;
    atomic_store(&pool->stopping, true);
    wake_sleepers(pool);
    for (uint32_t i = 0; i < pool->worker_count; i++) system_thread_join(&heap, pool->workers[i]);
    if (pool->monitor) system_monitor_destroy(&heap, pool->monitor);
    heap_free(&heap, pool);
}
