/* The names that samples count under, and the samples that each has lost. */
#pragma once

#include "base/compiler.h"
#include "segment/layout.h"
#include "segment/segment.h"

enum { MAX_WORKLOAD_NAME_BYTES = 255, REMEMBERED_WAITS = 16 };

/* Set in ttci_step_clock when it is only the earliest moment at which the next step can have begun. */
static const uint64_t STEP_CLOCK_RESTARTED = 1ULL << 63;

/* What a workload holds in this process's segment. A forked child starts it afresh. */
struct workload_state {
    struct quota quota;
    word unwritten_losses[LOSSES];                        /* counted while it had no record */
    struct thread_state *_Atomic step_owners[OPEN_STEPS]; /* the threads that began its open steps */
    atomic_bool has_overflowed;                           /* it has had to drop a new row */
    uint32_t row_count;
    void **rows_by_id; /* a row under a row's id, and a chip_row under a key's */
    uint32_t capacity;
    struct row *_Atomic rows;
    struct entry *_Atomic entries;
    struct thread_rows *_Atomic threads;
    void **first_samples; /* by the id of a key */
    uint32_t first_capacity;
    struct step_log *_Atomic log;
    struct users *_Atomic users; /* NULL until the program says who waits */
    word last_step_nanos;
    atomic_bool has_streams;
    struct {
        word end_nanos;
        word nanos;
    } waits[REMEMBERED_WAITS]; /* the latest long waits for a CPU */
    word wait_count;
};

struct workload {
    struct workload *_Atomic next;
    enum clock_kind clock;
    struct workload_record *_Atomic record;
    struct counts_record *_Atomic step_durations;
    struct counts_record *_Atomic open_steps;
    word steps_since_nanos;     /* marked steps have counted the time from here ... */
    word steps_until_nanos;     /* ... to here */
    atomic_bool has_late_ops;   /* ops were recorded through ttc_record_into, so they may arrive after their step */
    atomic_bool has_late_steps; /* steps began through ttc_record_into, so only ttc_record_late_step logs them */
    bool is_secondary;          /* its role is prefill or other ops, so it must leave space for the decode */
    bool is_prefill;
    struct workload_state state;
    char name[MAX_WORKLOAD_NAME_BYTES + 1];
};

INTERNAL extern struct workload *_Atomic ttci_workload;
INTERNAL extern __thread struct workload *ttci_thread_workload; /* from ttc_record_into, or NULL */
INTERNAL extern word ttci_last_loss_nanos;                      /* when a descriptor last went unrecorded or untimed */
INTERNAL extern word ttci_last_step_nanos; /* when the last marked step of any workload ended, or 0 */
INTERNAL extern word ttci_step_clock;      /* when ttc_step or ttc_record_step was last called */
INTERNAL extern word ttci_restarted_nanos; /* when the process last chose a workload */
INTERNAL void ttci_restart_step_clock(void);
INTERNAL void ttci_start_workloads(const char *name);
INTERNAL struct workload_record *
ttci_workload_record(struct workload *workload);              /* NULL when the probe is off, or cannot make one now */
INTERNAL enum clock_kind ttci_clock_named(const char *clock); /* CLOCK_KINDS for an unknown name */
/* When there are too many, the result has no record, and its samples count as dropped under the last one that has. */
INTERNAL struct workload *ttci_workload_named(const char *name, enum clock_kind clock);
/* A decode workload itself, or the one that a prefill belongs to, which is added if need be. Otherwise NULL. */
INTERNAL struct workload *ttci_decode_of(struct workload *workload, bool add);
INTERNAL bool ttci_is_beyond_limit(const struct workload *workload);
INTERNAL uint32_t ttci_workload_offset(struct workload *workload); /* of a record that exists */
INTERNAL enum loss ttci_loss_named(const char *reason);            /* LOSS_SOURCE_LOST for an unknown name */
INTERNAL void ttci_lose(struct workload *workload, enum loss reason, uint64_t count, uint64_t nanos);
INTERNAL void ttci_forget_workloads(void);

/* The workload that every call uses, except brackets and ttc_step. */
static inline struct workload *recording_workload(void) {
    return ttci_thread_workload != NULL ? ttci_thread_workload : load_acquire(&ttci_workload);
}
