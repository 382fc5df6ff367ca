#include "counters.h"

struct cell_record *ttci_append_cell(struct share *share, enum record_kind kind, uint64_t subject) {
    struct cell_record *cell = ttci_append(share, ttci_kind_beside(kind, (uint32_t)subject), sizeof *cell);
    if (cell != NULL) {
        cell->workload = (uint32_t)(subject >> 32);
        cell->key = (uint32_t)subject;
        ttci_publish();
    }
    return cell;
}

struct counts_record *ttci_append_counts(struct share *share, enum record_kind kind, uint32_t workload, uint32_t family,
                                         int buckets) {
    struct counts_record *record = ttci_append(share, kind, sizeof *record + buckets * sizeof(word));
    if (record != NULL) {
        record->workload = workload;
        record->family = family;
        ttci_publish();
    }
    return record;
}
