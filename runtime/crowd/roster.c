#include "crowd/roster.h"

uint32_t bits_list(uint64_t word, uint32_t first_slot, uint32_t *slots, uint32_t count) {
    // Multiplying a de Bruijn sequence by one bit leaves a different number in its top six for each.
    static const uint8_t POSITIONS[64] = {0,  1,  2,  7,  3,  13, 8,  19, 4,  25, 14, 28, 9,  34, 20, 40,
                                          5,  17, 26, 38, 15, 46, 29, 48, 10, 31, 35, 54, 21, 50, 41, 57,
                                          63, 6,  12, 18, 24, 27, 33, 39, 16, 37, 45, 47, 30, 53, 49, 56,
                                          62, 11, 23, 32, 36, 44, 52, 55, 61, 22, 43, 51, 60, 42, 59, 58};
    for (; word != 0; word &= word - 1)
        slots[count++] = first_slot + POSITIONS[(word & (~word + 1)) * 0x0218a392cd3d5dbfU >> 58];
    return count;
}

void roster_update(roster *roster, uint32_t capacity) {
    if (!roster->is_stale) return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < roster->count; i++) {
        roster->slots[count] = roster->slots[i];
        count += bits_has(roster->awake, roster->slots[i]);
    }
    for (uint32_t word = 0; word < capacity / 64; word++) {
        count = bits_list(roster->awake[word] & ~roster->listed[word], word * 64, roster->slots, count);
        roster->listed[word] = roster->awake[word];
    }
    roster->count = count;
    roster->is_stale = false;
}

/// A radix sort: into `spare` by the key's low byte, and back by its high one.
void roster_sort(roster *roster, uint32_t (*key_of)(const void *user, uint32_t slot), const void *user,
                 uint32_t *spare) {
    uint32_t low[257] = {0}, high[257] = {0};
    for (uint32_t i = 0; i < roster->count; i++) {
        uint32_t key = key_of(user, roster->slots[i]);
        low[key % 256 + 1]++;
        high[key / 256 + 1]++;
    }
    for (int i = 1; i < 256; i++) low[i] += low[i - 1], high[i] += high[i - 1];
    for (uint32_t i = 0; i < roster->count; i++) {
        uint32_t key = key_of(user, roster->slots[i]), *pair = &spare[2 * (size_t)low[key % 256]++];
        pair[0] = key / 256;
        pair[1] = roster->slots[i];
    }
    for (size_t i = 0; i < roster->count; i++) roster->slots[high[spare[2 * i]]++] = spare[2 * i + 1];
}
