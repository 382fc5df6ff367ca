/* Replays and failures: their counts, what came before them, and the latest few in full. */
#include "probe.h"

#include <stdlib.h>

/* More different predecessors than this explain nothing, and would crowd rows out of the pool. */
enum { MOST_CAUSES = 16 };

struct cause {
    struct cause *next;
    struct cause_record *record;
};

static struct incidents_record *_Atomic incidents;

uint32_t ttci_last_key_on(uint32_t device) {
    /* If an unrecorded descriptor came later than every recorded one, it may be the true predecessor. */
    uint64_t latest = peek(&ttci_last_loss_nanos);
    uint32_t key = 0;
    for (struct track *track = acquire(&ttci_tracks); track != NULL; track = track->next) {
        uint64_t end = peek(&track->last_end_nanos);
        if (track->device == device && end > latest) {
            latest = end;
            key = peek(&track->last_key);
        }
    }
    return key;
}

static struct cause_record *cause_of(struct entry *entry, uint32_t after) {
    int known = 0;
    for (const struct cause *cause = entry->causes; cause != NULL; cause = cause->next, known++) {
        if (cause->record->after == after) {
            return cause->record;
        }
    }
    if (known == MOST_CAUSES || ttci_is_full()) {
        return NULL;
    }
    ttci_lock();
    struct cause *cause = malloc(sizeof *cause);
    struct cause_record *record = cause == NULL ? NULL : ttci_append(KIND_CAUSE, sizeof *record);
    if (record == NULL) {
        free(cause);
    } else {
        record->workload = entry->clean->workload;
        record->key = entry->clean->key;
        record->after = after;
        ttci_publish();
        *cause = (struct cause){entry->causes, record};
        entry->causes = cause;
    }
    ttci_unlock();
    return record;
}

static void add_incident(const struct entry *entry, uint64_t nanos, uint64_t rearms, bool failed, uint32_t after) {
    if (acquire(&incidents) == NULL && !ttci_is_full()) {
        ttci_lock();
        if (peek(&incidents) == NULL) {
            release(&incidents, ttci_append(KIND_INCIDENTS, sizeof(struct incidents_record)));
            ttci_publish();
        }
        ttci_unlock();
    }
    struct incidents_record *record = acquire(&incidents);
    if (record == NULL) {
        return;
    }
    uint64_t ticket = add_shared(&record->tickets, 1) + 1;
    struct incident *incident = &record->ring[ticket % INCIDENTS];
    /* A thread that has been lapped may still be writing here, and then the slot stays its own. */
    if (ticket > INCIDENTS && atomic_exchange(&incident->ticket, 0) == 0) {
        return;
    }
    atomic_thread_fence(memory_order_release);
    poke(&incident->unix_nanos, nanos_on(CLOCK_REALTIME));
    poke(&incident->subject, entry->subject);
    poke(&incident->outcome, (uint64_t)failed << 32 | after);
    poke(&incident->nanos, nanos);
    poke(&incident->rearms, rearms);
    release(&incident->ticket, ticket);
}

bool ttci_add_trouble(struct entry *entry, femtos time, uint64_t rearms, bool failed, uint32_t after) {
    if (entry->trouble == NULL && !ttci_is_full()) {
        ttci_lock();
        entry->trouble = ttci_append_cell(KIND_TROUBLE, entry->subject);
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

    struct cause_record *cause = failed || after == 0 ? NULL : cause_of(entry, after);
    if (cause != NULL) {
        release(&cause->count, peek(&cause->count) + 1);
    }
    add_incident(entry, ceil_nanos(time), rearms, failed, after);
    return true;
}

void ttci_forget_incidents(void) {
    poke(&incidents, NULL);
}
