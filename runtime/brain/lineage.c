#include "brain/lineage.h"

id_standing lineage_judge(const lineage *line, const generation *now, uint64_t serial, uint32_t mark) {
    if (serial == 0) return ID_FOREIGN;
    if (mark == now->mark) return serial < now->next_serial ? ID_GOOD : ID_FOREIGN;
    uint32_t age = mark - line->first_mark;
    if (age > now->mark - line->first_mark) return ID_FOREIGN;
    uint32_t low = 0, high = line->cuts.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (line->cuts.items[middle].age < age)
            low = middle + 1;
        else
            high = middle;
    }
    bool was_cut = low < line->cuts.count && serial >= line->cuts.items[low].kept;
    return was_cut || serial >= now->first_serial ? ID_LOST : ID_GOOD;
}

void lineage_commit(lineage *line, const generation *now) {
    while (line->cuts.count > 0 && line->cuts.items[line->cuts.count - 1].kept >= now->first_serial)
        line->cuts.count--;
    line->cuts.items[line->cuts.count++] = (lineage_cut){now->mark - 1 - line->first_mark, now->first_serial};
}
