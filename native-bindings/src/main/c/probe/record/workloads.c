#include "record/workloads.h"

#include "base/clocks.h"
#include "base/lock.h"
#include "base/text.h"
#include "segment/segment.h"

#include <stdlib.h>
#include <string.h>

static const char *const CLOCK_NAMES[CLOCK_KINDS] = {"host", "kernel", "realtime"};

static const char *const LOSS_NAMES[LOSSES] = {
    [LOSS_ZERO_TILES] = "zero_tiles",   [LOSS_NOT_FINITE] = "not_finite",   [LOSS_NEGATIVE] = "negative",
    [LOSS_NO_REARM] = "no_rearm",       [LOSS_TOO_LONG] = "too_long",       [LOSS_TOO_WIDE] = "too_wide",
    [LOSS_NO_DURATION] = "no_duration", [LOSS_STALE_CLOCK] = "stale_clock", [LOSS_TABLE_FULL] = "table_full",
    [LOSS_SOURCE_LOST] = "source_lost", [LOSS_UNJOINED] = "unjoined",       [LOSS_FILTERED] = "filtered",
};

static struct workload first;
struct workload *_Atomic ttci_workload = &first;
__thread struct workload *ttci_thread_workload;
word ttci_last_loss_nanos;
word ttci_last_step_nanos;
word ttci_step_clock;
word ttci_restarted_nanos;

/* Returns `count` when the name is not among them. */
static int index_of(const char *name, const char *const *names, int count) {
    int index = 0;
    while (index < count && strcmp(name, names[index]) != 0) {
        index++;
    }
    return index;
}

static bool ends_with(const char *name, const char *ending) {
    size_t length = strlen(name);
    return length >= strlen(ending) && strcmp(name + length - strlen(ending), ending) == 0;
}

/* The only place in the probe that looks inside a name. WorkloadId.java defines the roles. */
static void set_name(struct workload *workload, const char *name) {
    ttci_shorten(name, workload->name, sizeof workload->name);
    workload->is_secondary = ends_with(name, "-prefill") || ends_with(name, "-other");
}

void ttci_restart_step_clock(void) {
    uint64_t now = now_nanos();
    store_relaxed(&ttci_restarted_nanos, now);
    store_relaxed(&ttci_step_clock, now | STEP_CLOCK_RESTARTED);
}

void ttci_start_workloads(const char *name) {
    set_name(&first, name);
}

struct workload_record *ttci_workload_record(struct workload *workload) {
    struct workload_record *record = load_acquire(&workload->record);
    if (record != NULL || ttci_is_off()) {
        return record;
    }
    ttci_lock();
    record = load_relaxed(&workload->record);
    if (record == NULL && ttci_open_segment()) {
        uint32_t name = ttci_append_essential_text(workload->name);
        record = name == 0 ? NULL : ttci_append_essential(KIND_WORKLOAD, sizeof *record);
        if (record != NULL) {
            record->name = name;
            record->clock = workload->clock;
            ttci_publish();
            store_release(&workload->record, record);
        }
    }
    ttci_unlock();
    return record;
}

/* Adding needs the lock. */
static struct workload *find(const char *name, enum clock_kind clock, bool add) {
    char shortened[sizeof first.name];
    ttci_shorten(name, shortened, sizeof shortened);
    struct workload *workload = &first;
    for (int count = 1; workload != NULL; count++, workload = load_acquire(&workload->next)) {
        if (workload->clock == clock && strcmp(workload->name, shortened) == 0) {
            return workload;
        }
        bool adds = add && load_relaxed(&workload->next) == NULL && count < MAX_WORKLOADS;
        struct workload *added = adds ? calloc(1, sizeof *added) : NULL;
        if (added != NULL) {
            added->clock = clock;
            set_name(added, name);
            store_release(&workload->next, added);
        }
    }
    return NULL;
}

uint32_t ttci_workload_offset(struct workload *workload) {
    return ttci_offset(load_relaxed(&workload->record));
}

struct workload *ttci_workload_named(const char *name, enum clock_kind clock) {
    struct workload *workload = find(name, clock, false);
    if (workload == NULL) {
        ttci_lock();
        workload = find(name, clock, true);
        ttci_unlock();
    }
    if (workload != NULL) {
        ttci_workload_record(workload);
    }
    return workload;
}

enum clock_kind ttci_clock_named(const char *clock) {
    return clock == NULL ? CLOCK_KIND_HOST : index_of(clock, CLOCK_NAMES, CLOCK_KINDS);
}

enum loss ttci_loss_named(const char *reason) {
    int loss = reason == NULL ? LOSSES : index_of(reason, LOSS_NAMES, LOSSES);
    return loss == LOSSES ? LOSS_SOURCE_LOST : loss;
}

void ttci_lose(struct workload *workload, enum loss reason, uint64_t count, uint64_t nanos) {
    struct workload_record *record = ttci_workload_record(workload);
    if (record != NULL && count > 0) {
        add_shared(&record->lost[reason], count);
        if (reason == LOSS_TABLE_FULL) {
            add_shared(&record->dropped_nanos, nanos);
        }
        store_relaxed(&ttci_last_loss_nanos, now_nanos());
    }
}

void ttci_forget_workloads(void) {
    store_relaxed(&ttci_last_step_nanos, 0);
    for (struct workload *workload = &first; workload != NULL; workload = workload->next) {
        store_relaxed(&workload->record, NULL);
        store_relaxed(&workload->step_durations, NULL);
        store_relaxed(&workload->open_steps, NULL);
        store_relaxed(&workload->steps_until_nanos, 0);
        workload->state = (struct workload_state){0};
    }
}
