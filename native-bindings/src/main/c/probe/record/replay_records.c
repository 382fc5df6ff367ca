#include "record/replay_records.h"

#include "base/lock.h"
#include "record/counters.h"

struct events_record *_Atomic ttci_events;
struct successions_record *_Atomic ttci_successions;

static void *append(struct quota *quota, enum record_kind kind, size_t bytes) {
    return quota == NULL ? ttci_append_for_replays(kind, bytes) : ttci_append(quota, kind, bytes);
}

void ttci_make_replay_records(struct entry *entry, struct quota *quota) {
    ttci_lock();
    if (entry->unclean == NULL) {
        struct counter_block *block = append(quota, KIND_UNCLEAN, block_bytes(UNCLEAN_COUNTERS));
        if (block != NULL) {
            block->workload = entry->clean->workload;
            block->key = entry->clean->key;
            entry->unclean = block;
        }
    }
    if (load_relaxed(&ttci_events) == NULL) {
        store_release(&ttci_events, append(quota, KIND_EVENTS, sizeof(struct events_record)));
    }
    if (load_relaxed(&ttci_successions) == NULL) {
        store_release(&ttci_successions, append(quota, KIND_SUCCESSIONS, sizeof(struct successions_record)));
    }
    ttci_publish();
    ttci_unlock();
}

void ttci_forget_replays(void) {
    store_relaxed(&ttci_events, NULL);
    store_relaxed(&ttci_successions, NULL);
}
