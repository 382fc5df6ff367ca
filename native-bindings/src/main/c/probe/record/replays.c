#include "record/replays.h"

#include "record/counters.h"
#include "record/replay_records.h"
#include "record/workloads.h"
#include "segment/segment.h"

/* A succession that finds no free slot among this many is not counted. */
enum { MAX_PROBES = 32 };

uint32_t ttci_key_before(const struct entry *entry) {
    /* Replays are compared with the clean descriptors of timelines, and a stream's timeline has only its own ops. */
    bool is_stream = load_relaxed(&entry->rows->workload->state.has_streams);
    /* If an unrecorded descriptor came later than every recorded one, it may be the true predecessor. */
    uint64_t latest = load_relaxed(&ttci_last_loss_nanos);
    uint32_t key = 0;
    for (struct chip_activity *chip = load_acquire(&ttci_chips); chip != NULL; chip = chip->next) {
        uint64_t end = load_relaxed(&chip->last_end_nanos);
        if (chip->device == entry->chip->device && end > latest &&
            (!is_stream || chip->rows->thread == entry->thread)) {
            latest = end;
            key = load_relaxed(&chip->last_key);
        }
    }
    return key;
}

static void add_succession(const struct entry *entry, uint32_t after) {
    struct successions_record *record = load_acquire(&ttci_successions);
    uint64_t ids = (uint64_t)entry->clean_offset << 32 | after;
    uint64_t hash = ids * 0x9E3779B97F4A7C15ULL >> 48;
    for (uint64_t probe = 0; record != NULL && probe < MAX_PROBES; probe++) {
        struct succession *slot = &record->slots[(hash + probe) % SUCCESSIONS];
        uint64_t held = 0;
        if (atomic_compare_exchange_strong(&slot->ids, &held, ids) || held == ids) {
            add_shared(&slot->count, 1);
            return;
        }
    }
}

static void add_event(const struct entry *entry, uint64_t nanos, uint64_t rearms, bool failed, uint32_t after) {
    struct events_record *record = load_acquire(&ttci_events);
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
    if (entry->unclean == NULL && !ttci_is_full(quota_of(entry))) {
        ttci_make_replay_records(entry, quota_of(entry));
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

    if (!failed && after != 0) {
        add_succession(entry, after);
    }
    add_event(entry, ceil_nanos(time), rearms, failed, after);
    return true;
}
