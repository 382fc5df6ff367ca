#include "record/workloads.h"

#include "base/clocks.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/settings.h"
#include "base/text.h"
#include "base/warning.h"
#include "segment/gate.h"
#include "segment/segment.h"

#include <string.h>

static const char *const CLOCK_NAMES[CLOCK_KINDS] = {"host", "kernel", "realtime"};

static const char PREFILL[] = "-prefill";

static const char *const LOSS_NAMES[LOSSES] = {
    [LOSS_ZERO_TILES] = "zero_tiles",   [LOSS_NOT_FINITE] = "not_finite",   [LOSS_NEGATIVE] = "negative",
    [LOSS_NO_REARM] = "no_rearm",       [LOSS_TOO_LONG] = "too_long",       [LOSS_TOO_WIDE] = "too_wide",
    [LOSS_NO_DURATION] = "no_duration", [LOSS_STALE_CLOCK] = "stale_clock", [LOSS_TABLE_FULL] = "table_full",
    [LOSS_SOURCE_LOST] = "source_lost", [LOSS_UNJOINED] = "unjoined",       [LOSS_FILTERED] = "filtered",
};

static struct workload first;
static struct workload *_Atomic newest = &first;
static struct workload beyond_limit;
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

/* WorkloadId.java defines the roles. */
static void set_name(struct workload *workload, const char *name) {
    ttci_shorten(name, workload->name, sizeof workload->name);
    workload->is_prefill = ends_with(name, PREFILL);
    workload->is_secondary = workload->is_prefill || ends_with(name, "-other");
}

void ttci_restart_step_clock(void) {
    uint64_t now = now_nanos();
    store_relaxed(&ttci_restarted_nanos, now);
    store_relaxed(&ttci_step_clock, now | STEP_CLOCK_RESTARTED);
}

void ttci_start_workloads(const char *name) {
    set_name(&first, name);
}

static void add_record(struct workload *workload) {
    uint32_t name = ttci_append_essential_text(workload->name);
    struct workload_record *record = name == 0 ? NULL : ttci_append_essential(KIND_WORKLOAD, sizeof *record);
    if (record != NULL) {
        record->name = name;
        record->clock = workload->clock;
        ttci_publish();
        atomic_store(&workload->record, record);
    }
}

static void write_losses(struct workload *workload) {
    struct workload_record *record = atomic_load(&workload->record);
    for (int reason = 0; record != NULL && reason < LOSSES; reason++) {
        add_shared(&record->lost[reason], atomic_exchange(&workload->state.unwritten_losses[reason], 0));
    }
}

static bool has_unwritten_losses(const struct workload *workload) {
    bool has_any = false;
    for (int reason = 0; reason < LOSSES; reason++) {
        has_any |= load_relaxed(&workload->state.unwritten_losses[reason]) > 0;
    }
    return has_any;
}

/* Gives a record to `wanted`, and to each workload that lost samples while there was no segment. */
static void add_records(const struct workload *wanted) {
    for (struct workload *workload = &first; workload != NULL; workload = load_acquire(&workload->next)) {
        if (load_relaxed(&workload->record) == NULL && (workload == wanted || has_unwritten_losses(workload))) {
            ttci_lock();
            bool is_open = ttci_open_segment();
            if (is_open && load_relaxed(&workload->record) == NULL) {
                add_record(workload);
                write_losses(workload);
            }
            ttci_unlock();
            if (!is_open) {
                return;
            }
        }
    }
}

/* The program may end before the next attempt is due. */
static __attribute__((destructor)) void write_last_losses(void) {
    add_records(NULL);
}

struct workload_record *ttci_workload_record(struct workload *workload) {
    if (load_acquire(&workload->record) == NULL && workload != &beyond_limit && ttci_may_open_segment()) {
        add_records(workload);
    }
    return load_acquire(&workload->record);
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
        struct workload *added = adds ? ttci_allocate(sizeof *added) : NULL;
        if (added != NULL) {
            added->clock = clock;
            set_name(added, name);
            store_release(&workload->next, added);
            store_release(&newest, added);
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
        if (workload == NULL && !ttci_settings.disabled && !atomic_exchange(&beyond_limit.state.has_overflowed, true)) {
            ttci_warn("a process can have %d workloads, so the samples of any more are dropped. They are counted under "
                      "\"%s\"",
                      MAX_WORKLOADS, load_relaxed(&newest)->name);
        }
        ttci_unlock();
    }
    workload = workload == NULL ? &beyond_limit : workload;
    ttci_workload_record(workload);
    return workload;
}

struct workload *ttci_decode_of(struct workload *workload, bool add) {
    if (!workload->is_prefill || !ends_with(workload->name, PREFILL)) {
        return workload->is_secondary ? NULL : workload;
    }
    char name[sizeof workload->name] = "";
    memcpy(name, workload->name, strlen(workload->name) - strlen(PREFILL));
    return add && name[0] != '\0' ? ttci_workload_named(name, workload->clock) : find(name, workload->clock, false);
}

bool ttci_is_beyond_limit(const struct workload *workload) {
    return workload == &beyond_limit;
}

enum clock_kind ttci_clock_named(const char *clock) {
    return clock == NULL ? CLOCK_KIND_HOST : index_of(clock, CLOCK_NAMES, CLOCK_KINDS);
}

enum loss ttci_loss_named(const char *reason) {
    int loss = reason == NULL ? LOSSES : index_of(reason, LOSS_NAMES, LOSSES);
    return loss == LOSSES ? LOSS_SOURCE_LOST : loss;
}

void ttci_lose(struct workload *workload, enum loss reason, uint64_t count, uint64_t nanos) {
    if (ttci_settings.disabled) {
        return;
    }
    if (workload == &beyond_limit) {
        workload = load_acquire(&newest);
        reason = reason == LOSS_SOURCE_LOST ? LOSS_TABLE_FULL : reason;
    }
    struct workload_record *record = ttci_workload_record(workload);
    if (record == NULL) {
        atomic_fetch_add(&workload->state.unwritten_losses[reason], count);
        write_losses(workload); /* another thread may have just made the record */
    } else {
        pass_gate();
        add_shared(&record->lost[reason], count);
        add_shared(&record->dropped_nanos, reason == LOSS_TABLE_FULL ? nanos : 0);
    }
    if (count > 0) {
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
