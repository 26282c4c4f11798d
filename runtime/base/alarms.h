// One alarm for each slot, on any scale that only rises. Setting one takes constant time, and collecting
// skips 256 slots at a stride where none is due. A zeroed set is empty.
#ifndef SKULK_BASE_ALARMS_H
#define SKULK_BASE_ALARMS_H

#include "base/array.h"

enum { ALARM_FAN = 16 };

typedef struct alarm_page {
    double at[ALARM_FAN][ALARM_FAN];
    double row_bound[ALARM_FAN]; ///< No alarm in the row is earlier.
} alarm_page;

typedef struct alarm_set {
    ARRAY(alarm_page) pages;
    ARRAY(double) page_bound;
} alarm_set;

/// Makes room for slots below `count`, with their alarms off.
bool alarms_reserve(const skulk_allocator *memory, alarm_set *alarms, uint32_t count);
void alarms_free(const skulk_allocator *memory, alarm_set *alarms);

/// INFINITY turns an alarm off.
static inline void alarms_set(alarm_set *alarms, uint32_t slot, double at) {
    uint32_t index = slot / (ALARM_FAN * ALARM_FAN), row = slot / ALARM_FAN % ALARM_FAN;
    alarm_page *page = &alarms->pages.items[index];
    page->at[row][slot % ALARM_FAN] = at;
    if (at < page->row_bound[row]) page->row_bound[row] = at;
    if (at < alarms->page_bound.items[index]) alarms->page_bound.items[index] = at;
}

/// Turns off the alarms that are due at `now`, and lists their slots in `due`, which has room for every slot.
/// Returns how many.
uint32_t alarms_collect(alarm_set *alarms, double now, uint64_t *due);

static inline double alarms_get(const alarm_set *alarms, uint32_t slot) {
    return alarms->pages.items[slot / (ALARM_FAN * ALARM_FAN)]
        .at[slot / ALARM_FAN % ALARM_FAN][slot % ALARM_FAN];
}

#endif
