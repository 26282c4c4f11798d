// One alarm for each slot, on any scale that only rises, such as time or distance walked.
//
// The alarms form a tree of three levels: pages, rows and single alarms. Each page and row knows a bound on
// its earliest alarm. Setting an alarm takes constant time, and collecting skips a whole page of 256 slots
// where none is due.
#ifndef SKULK_BASE_ALARMS_H
#define SKULK_BASE_ALARMS_H

#include "base/array.h"

enum {
    ALARM_FAN = 16, ///< The rows in a page, and the alarms in a row.
    ALARMS_PER_PAGE = ALARM_FAN * ALARM_FAN,
};

typedef struct alarm_page {
    double at[ALARM_FAN][ALARM_FAN]; ///< By row and column. An alarm that is off is at INFINITY.
    double row_bound[ALARM_FAN];     ///< No alarm in the row is earlier.
} alarm_page;

/// A zeroed set is empty.
typedef struct alarm_set {
    ARRAY(alarm_page) pages;
    ARRAY(double) page_bound; ///< No alarm in the page is earlier.
} alarm_set;

/// Makes room for the slots below `count`. New slots have their alarms off. False if memory runs out.
bool alarms_reserve(const skulk_allocator *memory, alarm_set *alarms, uint32_t count);

/// Frees the set's memory, and leaves it empty.
void alarms_free(const skulk_allocator *memory, alarm_set *alarms);

/// Sets the alarm of a slot that has been reserved. INFINITY turns it off.
static inline void alarms_set(alarm_set *alarms, uint32_t slot, double at) {
    alarm_page *page = &array_at(&alarms->pages, slot / ALARMS_PER_PAGE);
    double *page_bound = &alarms->page_bound.items[slot / ALARMS_PER_PAGE];
    uint32_t row = slot / ALARM_FAN % ALARM_FAN;
    page->at[row][slot % ALARM_FAN] = at;

    // A bound may be too early. That costs one needless look, which then puts it right.
    if (at < page->row_bound[row]) page->row_bound[row] = at;
    if (at < *page_bound) *page_bound = at;
}

/// When the alarm of a reserved slot is due, or INFINITY if it is off.
static inline double alarms_get(const alarm_set *alarms, uint32_t slot) {
    const alarm_page *page = &array_at(&alarms->pages, slot / ALARMS_PER_PAGE);
    return page->at[slot / ALARM_FAN % ALARM_FAN][slot % ALARM_FAN];
}

/// Turns off the alarms that are due at `now`, lists their slots in rising order, and returns how many there
/// are. `due` must have room for every slot.
uint32_t alarms_collect(alarm_set *alarms, double now, uint64_t *due);

#endif
