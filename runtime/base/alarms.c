#include "base/alarms.h"

#include "base/maths.h"

#include <float.h>

bool alarms_reserve(const skulk_allocator *memory, alarm_set *alarms, uint32_t count) {
    uint32_t pages = (count + ALARM_FAN * ALARM_FAN - 1) / (ALARM_FAN * ALARM_FAN);
    if (!array_reserve(memory, &alarms->pages, pages) || !array_reserve(memory, &alarms->page_bound, pages))
        return false;
    while (alarms->pages.count < pages) {
        alarm_page *page = &alarms->pages.items[alarms->pages.count++];
        alarms->page_bound.items[alarms->page_bound.count++] = INFINITY;
        for (int row = 0; row < ALARM_FAN; row++) {
            page->row_bound[row] = INFINITY;
            for (int i = 0; i < ALARM_FAN; i++) page->at[row][i] = INFINITY;
        }
    }
    return true;
}

void alarms_free(const skulk_allocator *memory, alarm_set *alarms) {
    array_free(memory, &alarms->pages);
    array_free(memory, &alarms->page_bound);
}

static double earliest(const double *at) {
    double even = lesser(at[0], at[2]), odd = lesser(at[1], at[3]);
    for (int i = 4; i < ALARM_FAN; i += 4) {
        even = lesser(even, lesser(at[i], at[i + 2]));
        odd = lesser(odd, lesser(at[i + 1], at[i + 3]));
    }
    return lesser(even, odd);
}

// Lists the places in a row that are due. Which are due is past guessing, so it does not branch.
static uint32_t list_due(const double *at, double now, uint32_t *due) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < ALARM_FAN; i++) {
        due[count] = i;
        count += at[i] <= now;
    }
    return count;
}

uint32_t alarms_collect(alarm_set *alarms, double now, uint64_t *due) {
    uint32_t due_count = 0;
    // An alarm that is off must not go, however late it is.
    now = lesser(now, DBL_MAX);
    for (uint32_t index = 0; index < alarms->pages.count; index++) {
        if (alarms->page_bound.items[index] > now) continue;
        alarm_page *page = &alarms->pages.items[index];
        uint32_t rows[ALARM_FAN], places[ALARM_FAN];
        for (uint32_t r = 0, row_count = list_due(page->row_bound, now, rows); r < row_count; r++) {
            double *row = page->at[rows[r]];
            for (uint32_t i = 0, count = list_due(row, now, places); i < count; i++) {
                row[places[i]] = INFINITY;
                due[due_count++] = (index * ALARM_FAN + rows[r]) * ALARM_FAN + places[i];
            }
            page->row_bound[rows[r]] = earliest(row);
        }
        alarms->page_bound.items[index] = earliest(page->row_bound);
    }
    return due_count;
}
