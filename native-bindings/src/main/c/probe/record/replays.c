#include "record/replays.h"

#include "base/lock.h"
#include "record/counters.h"
#include "record/workloads.h"
#include "segment/segment.h"

/* A row replayed after more different keys than this has no pattern to show, and each one takes space that rows need.
 */
enum { MAX_PREDECESSORS = 16 };

static struct events_record *_Atomic events;

uint32_t ttci_last_key_on(uint32_t device) {
    /* If an unrecorded descriptor came later than every recorded one, it may be the true predecessor. */
    uint64_t latest = load_relaxed(&ttci_last_loss_nanos);
    uint32_t key = 0;
    for (struct chip_activity *chip = load_acquire(&ttci_chips); chip != NULL; chip = chip->next) {
        uint64_t end = load_relaxed(&chip->last_end_nanos);
        if (chip->device == device && end > latest) {
            latest = end;
            key = load_relaxed(&chip->last_key);
        }
    }
    return key;
}

static struct predecessor_record *predecessor_of(struct entry *entry, uint32_t after) {
    int known = 0;
    for (uint32_t at = entry->predecessors; at != 0; known++) {
        struct predecessor_record *record = ttci_at(at);
        if (record->after == after) {
            return record;
        }
        at = record->previous;
    }
    struct references keys = {entry->clean->workload, entry->clean->key, after};
    struct predecessor_record *record =
        known == MAX_PREDECESSORS ? NULL : ttci_add_record(quota_of(entry), KIND_PREDECESSOR, sizeof *record, keys);
    if (record != NULL) {
        record->previous = entry->predecessors;
        entry->predecessors = ttci_offset(record);
    }
    return record;
}

static void add_event(const struct entry *entry, uint64_t nanos, uint64_t rearms, bool failed, uint32_t after) {
    if (load_acquire(&events) == NULL && !ttci_is_full(NULL)) {
        ttci_lock();
        if (load_relaxed(&events) == NULL) {
            store_release(&events,
                          ttci_add_record(NULL, KIND_EVENTS, sizeof(struct events_record), (struct references){0}));
        }
        ttci_unlock();
    }
    struct events_record *record = load_acquire(&events);
    if (record == NULL) {
        return;
    }
    uint64_t sequence = add_shared(&record->count, 1) + 1;
    struct event *event = &record->ring[sequence % EVENTS];
    /* A slow thread may still be writing this slot from the ring's previous lap. This event is then skipped. */
    if (sequence > EVENTS && atomic_exchange(&event->sequence, 0) == 0) {
        return;
    }
    atomic_thread_fence(memory_order_release);
    store_relaxed(&event->unix_nanos, nanos_on(CLOCK_REALTIME));
    store_relaxed(&event->ids, entry->ids);
    store_relaxed(&event->outcome, (uint64_t)failed << 32 | after);
    store_relaxed(&event->nanos, nanos);
    store_relaxed(&event->rearms, rearms);
    store_release(&event->sequence, sequence);
}

bool ttci_add_unclean(struct entry *entry, femtos time, uint64_t rearms, bool failed, uint32_t after) {
    entry = entry->plain;
    if (entry->unclean == NULL) {
        entry->unclean = ttci_add_record(quota_of(entry), KIND_UNCLEAN, block_bytes(UNCLEAN_COUNTERS),
                                         (struct references){entry->clean->workload, entry->clean->key, 0});
    }
    if (entry->unclean == NULL) {
        return false;
    }
    struct update update = begin_update(entry->unclean, UNCLEAN_COUNTERS);
    add_word(update, UNCLEAN_RECOVERED, !failed);
    set_time(update.to, UNCLEAN_TIME_LOW, time_in(update.from, UNCLEAN_TIME_LOW) + (failed ? 0 : time));
    add_word(update, UNCLEAN_REARMS, rearms);
    add_word(update, UNCLEAN_FAILED, failed);
    add_word(update, UNCLEAN_FAILED_NANOS, failed ? ceil_nanos(time) : 0);
    commit(update);

    struct predecessor_record *predecessor = failed || after == 0 ? NULL : predecessor_of(entry, after);
    if (predecessor != NULL) {
        store_release(&predecessor->count, load_relaxed(&predecessor->count) + 1);
    }
    add_event(entry, ceil_nanos(time), rearms, failed, after);
    return true;
}

void ttci_forget_events(void) {
    store_relaxed(&events, NULL);
}
