#include "replays.h"

#include "counters.h"
#include "lock.h"
#include "segment.h"
#include "workloads.h"

#include <stdlib.h>

/* A row replayed after more different keys than this has no pattern to show, and each key takes room from rows. */
enum { MOST_SUCCESSIONS = 16 };

struct succession {
    struct succession *next;
    struct succession_record *record;
};

static struct incidents_record *_Atomic incidents;

uint32_t ttci_last_key_on(uint32_t device) {
    /* If an unrecorded descriptor came later than every recorded one, it may be the true predecessor. */
    uint64_t latest = load_relaxed(&ttci_last_loss_nanos);
    uint32_t key = 0;
    for (struct track *track = load_acquire(&ttci_tracks); track != NULL; track = track->next) {
        uint64_t end = load_relaxed(&track->last_end_nanos);
        if (track->device == device && end > latest) {
            latest = end;
            key = load_relaxed(&track->last_key);
        }
    }
    return key;
}

static struct succession_record *succession_of(struct entry *entry, uint32_t after) {
    int known = 0;
    for (const struct succession *succession = entry->successions; succession != NULL;
         succession = succession->next, known++) {
        if (succession->record->after == after) {
            return succession->record;
        }
    }
    if (known == MOST_SUCCESSIONS || ttci_is_full(share_of(entry))) {
        return NULL;
    }
    ttci_lock();
    struct succession *succession = malloc(sizeof *succession);
    enum record_kind kind = ttci_kind_beside(ttci_kind_beside(KIND_SUCCESSION, entry->clean->key), after);
    struct succession_record *record = succession == NULL ? NULL : ttci_append(share_of(entry), kind, sizeof *record);
    if (record == NULL) {
        free(succession);
    } else {
        record->workload = entry->clean->workload;
        record->key = entry->clean->key;
        record->after = after;
        ttci_publish();
        *succession = (struct succession){entry->successions, record};
        entry->successions = succession;
    }
    ttci_unlock();
    return record;
}

static void add_incident(const struct entry *entry, uint64_t nanos, uint64_t rearms, bool failed, uint32_t after) {
    if (load_acquire(&incidents) == NULL && !ttci_is_full(NULL)) {
        ttci_lock();
        if (load_relaxed(&incidents) == NULL) {
            store_release(&incidents, ttci_append(NULL, KIND_INCIDENTS, sizeof(struct incidents_record)));
            ttci_publish();
        }
        ttci_unlock();
    }
    struct incidents_record *record = load_acquire(&incidents);
    if (record == NULL) {
        return;
    }
    uint64_t ticket = add_shared(&record->tickets, 1) + 1;
    struct incident *incident = &record->ring[ticket % INCIDENTS];
    /* A slow thread may still be writing this slot from the ring's previous round. Then this incident is skipped. */
    if (ticket > INCIDENTS && atomic_exchange(&incident->ticket, 0) == 0) {
        return;
    }
    atomic_thread_fence(memory_order_release);
    store_relaxed(&incident->unix_nanos, nanos_on(CLOCK_REALTIME));
    store_relaxed(&incident->subject, entry->subject);
    store_relaxed(&incident->outcome, (uint64_t)failed << 32 | after);
    store_relaxed(&incident->nanos, nanos);
    store_relaxed(&incident->rearms, rearms);
    store_release(&incident->ticket, ticket);
}

bool ttci_add_trouble(struct entry *entry, femtos time, uint64_t rearms, bool failed, uint32_t after) {
    entry = entry->plain;
    if (entry->trouble == NULL && !ttci_is_full(share_of(entry))) {
        ttci_lock();
        entry->trouble = ttci_append_cell(share_of(entry), KIND_TROUBLE, entry->subject);
        ttci_unlock();
    }
    if (entry->trouble == NULL) {
        return false;
    }
    struct update update = begin_update(entry->trouble);
    add_word(update, TROUBLE_RECOVERED, !failed);
    set_time(update.to, TROUBLE_TIME_LOW, time_in(update.from, TROUBLE_TIME_LOW) + (failed ? 0 : time));
    add_word(update, TROUBLE_REARMS, rearms);
    add_word(update, TROUBLE_FAILED, failed);
    commit(update);

    struct succession_record *succession = failed || after == 0 ? NULL : succession_of(entry, after);
    if (succession != NULL) {
        store_release(&succession->count, load_relaxed(&succession->count) + 1);
    }
    add_incident(entry, ceil_nanos(time), rearms, failed, after);
    return true;
}

void ttci_forget_incidents(void) {
    store_relaxed(&incidents, NULL);
}
