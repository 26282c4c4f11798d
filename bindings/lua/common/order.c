// Compares and sorts values.
#include "lua/common/order.h"

#include "base/heap_sort.h"

#include <string.h>

// Integers and floats share the first rank, so that they sort among each other.
static int rank_of(skulk_kind kind) {
    static const int ranks[] = {[SKULK_STRING] = 1, [SKULK_BOOLEAN] = 2, [SKULK_AGENT] = 3, [SKULK_POINT] = 4,
                                [SKULK_HANDLE] = 5, [SKULK_TABLE] = 6,   [SKULK_OBJECT] = 6};
    return ranks[kind];
}

static bool point_is_before(skulk_vec a, skulk_vec b) {
    if (a.x != b.x) return a.x < b.x;
    if (a.y != b.y) return a.y < b.y;
    return a.z < b.z;
}

// Compares bytes, so that no locale has a say.
static bool string_is_before(const skulk_value *a, const skulk_value *b) {
    size_t a_length = a->as.string.length;
    size_t b_length = b->as.string.length;
    int order = memcmp(a->as.string.text, b->as.string.text, a_length < b_length ? a_length : b_length);
    return order != 0 ? order < 0 : a_length < b_length;
}

static bool handle_is_before(const skulk_value *a, const skulk_value *b) {
    int order = strcmp(a->as.handle.type, b->as.handle.type);
    return order != 0 ? order < 0 : a->as.handle.id < b->as.handle.id;
}

static bool number_is_before(const skulk_value *a, const skulk_value *b) {
    if (a->kind == SKULK_INTEGER && b->kind == SKULK_INTEGER) return a->as.integer < b->as.integer;

    // An integer can round to a float that is another key. That float is 2^63, and so is the greater.
    double a_number = skulk_value_number(*a, 0);
    double b_number = skulk_value_number(*b, 0);
    return a_number != b_number ? a_number < b_number : a->kind < b->kind;
}

bool order_is_before(const skulk_value *a, const skulk_value *b) {
    if (rank_of(a->kind) != rank_of(b->kind)) return rank_of(a->kind) < rank_of(b->kind);

    switch (a->kind) {
    case SKULK_BOOLEAN: return a->as.boolean < b->as.boolean;
    case SKULK_AGENT: return a->as.agent.serial < b->as.agent.serial;
    case SKULK_OBJECT: return a->as.integer < b->as.integer;
    case SKULK_POINT: return point_is_before(a->as.point, b->as.point);
    case SKULK_HANDLE: return handle_is_before(a, b);
    case SKULK_STRING: return string_is_before(a, b);
    default: return number_is_before(a, b);
    }
}

static bool entry_is_before(const skulk_entry *a, const skulk_entry *b) {
    if (order_is_before(&a->key, &b->key)) return true;

    bool are_equal_points = a->key.kind == SKULK_POINT && !order_is_before(&b->key, &a->key);
    return are_equal_points && order_is_before(&a->value, &b->value);
}

DEFINE_HEAP_SORT(heap_sort_entries, skulk_entry, entry_is_before)

void order_sort(skulk_entry *entries, size_t count) { heap_sort_entries(entries, count); }
