/* The names that samples count under, and the samples that each has lost. */
#pragma once

#include "compiler.h"
#include "layout.h"
#include "segment.h"

enum { MAX_WORKLOAD_NAME_BYTES = 255 };

/* What a workload holds in this process's segment. A forked child starts it afresh. */
struct holdings {
    struct share share;
    atomic_bool has_overflowed; /* a row of it has been refused */
    uint32_t row_count;
    void **usages; /* by the id of a key or a row */
    uint32_t capacity;
    struct row_usage *_Atomic rows;
    struct entry *_Atomic entries;
    struct lane_rows *_Atomic lanes;
    struct step_log *log;
    atomic_bool is_logging; /* a thread is ending a step */
};

struct workload {
    struct workload *_Atomic next;
    enum clock_kind clock;
    struct workload_record *_Atomic record;
    struct counts_record *_Atomic step_durations;
    struct counts_record *_Atomic open_steps;
    word steps_since_nanos;     /* its steps have accounted for the time from here ... */
    word steps_until_nanos;     /* ... to here */
    atomic_bool has_late_ops;   /* recorded through ttc_record_into, and so perhaps after their step */
    atomic_bool has_late_steps; /* begun through it, and so logged by ttc_record_late_step alone */
    bool is_secondary;          /* a decode's prefill or other ops, which must leave it room */
    struct holdings holds;
    char name[MAX_WORKLOAD_NAME_BYTES + 1];
};

INTERNAL extern struct workload *_Atomic ttci_workload;
INTERNAL extern __thread struct workload *ttci_thread_workload; /* from ttc_record_into, or NULL */
INTERNAL extern word ttci_last_loss_nanos;                      /* when a descriptor last went unrecorded or untimed */
INTERNAL extern word ttci_last_step_nanos; /* when the last marked step of any workload ended, or 0 */
INTERNAL void ttci_start_workloads(const char *name);
INTERNAL struct workload_record *ttci_workload_record(struct workload *workload); /* NULL when the probe is off */
INTERNAL enum clock_kind ttci_clock_named(const char *clock);                     /* CLOCK_KINDS for an unknown name */
INTERNAL struct workload *ttci_workload_named(const char *name,
                                              enum clock_kind clock); /* NULL when there are too many */
INTERNAL uint32_t ttci_workload_offset(struct workload *workload);    /* of a record that exists */
INTERNAL enum loss ttci_loss_named(const char *reason);               /* LOSS_SOURCE_LOST for an unknown name */
INTERNAL void ttci_lose(struct workload *workload, enum loss reason, uint64_t count, uint64_t nanos);
INTERNAL void ttci_forget_workloads(void);

/* The workload of every call but a bracket and ttc_step. */
static inline struct workload *recording_workload(void) {
    return ttci_thread_workload != NULL ? ttci_thread_workload : load_acquire(&ttci_workload);
}
