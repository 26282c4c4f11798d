// Growing a set of alarms, and collecting those that are due.
#include "base/alarms.h"

#include "base/maths.h"

#include <float.h>

static void turn_page_off(alarm_page *page) {
    for (int row = 0; row < ALARM_FAN; row++) {
        page->row_bound[row] = INFINITY;
        for (int column = 0; column < ALARM_FAN; column++) page->at[row][column] = INFINITY;
    }
}

bool alarms_reserve(const skulk_allocator *memory, alarm_set *alarms, uint32_t count) {
    uint32_t page_count = (count + ALARMS_PER_PAGE - 1) / ALARMS_PER_PAGE;
    if (!array_reserve(memory, &alarms->pages, page_count)) return false;
    if (!array_reserve(memory, &alarms->page_bound, page_count)) return false;

    while (alarms->pages.count < page_count) {
        turn_page_off(&alarms->pages.items[alarms->pages.count++]);
        alarms->page_bound.items[alarms->page_bound.count++] = INFINITY;
    }
    return true;
}

void alarms_free(const skulk_allocator *memory, alarm_set *alarms) {
    array_free(memory, &alarms->pages);
    array_free(memory, &alarms->page_bound);
}

// The least of the values. Two running minimums let the processor compare several at once.
static double earliest(const double at[ALARM_FAN]) {
    _Static_assert(ALARM_FAN % 4 == 0, "the loop takes four values at a time");

    double even = lesser(at[0], at[2]);
    double odd = lesser(at[1], at[3]);
    for (int i = 4; i < ALARM_FAN; i += 4) {
        even = lesser(even, lesser(at[i], at[i + 2]));
        odd = lesser(odd, lesser(at[i + 1], at[i + 3]));
    }
    return lesser(even, odd);
}

// Lists the indices of the values that are due, and returns how many there are. It does not branch, because
// the processor could not predict which are due.
static uint32_t list_due(const double at[ALARM_FAN], double now, uint32_t due[ALARM_FAN]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < ALARM_FAN; i++) {
        due[count] = i;
        count += at[i] <= now;
    }
    return count;
}

// Does the work of alarms_collect for the page that starts at `first_slot`.
static uint32_t collect_page(alarm_page *page, uint32_t first_slot, double now, uint64_t *due) {
    uint32_t due_count = 0;
    uint32_t rows[ALARM_FAN];
    uint32_t row_count = list_due(page->row_bound, now, rows);

    for (uint32_t i = 0; i < row_count; i++) {
        uint32_t row = rows[i];
        uint32_t columns[ALARM_FAN];
        uint32_t column_count = list_due(page->at[row], now, columns);

        for (uint32_t k = 0; k < column_count; k++) {
            page->at[row][columns[k]] = INFINITY;
            due[due_count++] = first_slot + row * ALARM_FAN + columns[k];
        }
        page->row_bound[row] = earliest(page->at[row]);
    }
    return due_count;
}

uint32_t alarms_collect(alarm_set *alarms, double now, uint64_t *due) {
    ASSERT(alarms->page_bound.count == alarms->pages.count);

    // An alarm that is off must not come due, however late it is.
    now = lesser(now, DBL_MAX);

    uint32_t due_count = 0;
    for (uint32_t i = 0; i < alarms->pages.count; i++) {
        if (alarms->page_bound.items[i] > now) continue;

        alarm_page *page = &alarms->pages.items[i];
        due_count += collect_page(page, i * ALARMS_PER_PAGE, now, due + due_count);
        alarms->page_bound.items[i] = earliest(page->row_bound);
    }
    return due_count;
}
