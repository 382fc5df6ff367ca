#include "record/counters.h"

struct counter_block *ttci_append_counters(struct quota *quota, enum record_kind kind, uint64_t ids, int counters) {
    struct counter_block *block = ttci_append(quota, kind, block_bytes(counters));
    if (block != NULL) {
        block->workload = (uint32_t)(ids >> 32);
        block->key = (uint32_t)ids;
        ttci_publish();
    }
    return block;
}

struct counts_record *ttci_append_counts(struct quota *quota, enum record_kind kind, uint32_t workload, uint32_t family,
                                         int buckets) {
    struct counts_record *record = ttci_append(quota, kind, sizeof *record + buckets * sizeof(word));
    if (record != NULL) {
        record->workload = workload;
        record->family = family;
        ttci_publish();
    }
    return record;
}
