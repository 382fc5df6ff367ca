/*
 * Each thread writes only to its own state and records, so recording needs no lock. Nothing here is freed: when a
 * thread exits, its state passes to a later thread.
 */
#pragma once

#include "base/compiler.h"
#include "base/stopwatch.h"
#include "record/entry.h"
#include "segment/layout.h"

/* A ring buffer of ops starts short, and is replaced by a long one for a thread whose steps need that. */
enum { SHORT_RING = 8192, LONG_RING = 65536 };

/* `entry` is an address, with HAS_DETAILS added when the thread's `details` at the same index belong to this op. */
struct ring_op {
    word nanos;
    word end_nanos;
    _Atomic uintptr_t entry;
};

enum { HAS_DETAILS = 1 };
static const uint64_t NO_START = UINT64_MAX;

/* Kept apart from the ring buffer, because few ops have any. */
struct op_details {
    uint64_t start_nanos; /* as the program stated it, from the step's; or NO_START */
    uint32_t rearms;
    bool failed;
};

struct thread_state {
    struct thread_state *next;
    struct thread_state *next_idle;
    uint32_t generation;
    uint32_t number; /* from 1 */
    struct thread_rows *first_rows;
    struct bracket *brackets;
    struct stopwatch stopwatch;
    uint64_t taken_nanos; /* when its present thread took it */
    uint64_t last_step_nanos;
    atomic_bool is_writing; /* see gate.h */
    word ring_head;
    word ring_mask; /* its length minus 1. Load it before the next two, which are then at least that long. */
    struct ring_op *_Atomic ring; /* the latest ops, for a step's timeline and busy time */
    struct op_details *_Atomic details;
    word ring_start; /* the head when its length was set */
};

/* One thread's use of one chip under one workload. */
struct chip_activity {
    struct chip_activity *next;
    struct thread_rows *rows;
    uint32_t device;
    _Atomic uint32_t last_key;
    word last_end_nanos;
    word busy_nanos;
    word busy_nanos_at_step;
    struct chip_activity *next_of_thread;
    struct chip_steps_record *steps; /* NULL when the segment had no space for it */
    uint64_t counted_until_nanos;
};

/* The last time that the kernel was asked for a thread's CPU wait. */
struct cpu_reading {
    bool is_known;
    uint64_t at_nanos;
    uint64_t wait_nanos;
    uint64_t step_nanos; /* of the steps that have ended since */
};

struct family_histogram {
    struct family_histogram *next;
    uint32_t family;
    word *counts;
};

/* One thread's rows under one workload, by key id. */
struct thread_rows {
    struct workload *workload;
    void **entries;
    uint32_t capacity;
    struct thread_state *thread;
    struct thread_rows *next;
    struct chip_activity *chips;
    struct counter_block *steps;
    uint64_t last_step_nanos;
    struct cpu_reading cpu;
    struct usual_steps *usual;
    struct periods_record *periods;
    uint64_t period_start_nanos; /* of the latest period */
    uint64_t last_late_step_nanos;
    struct family_histogram *histograms;
    struct thread_rows *next_of_workload;
    uint64_t step_from; /* the part of the ring buffer that the workload's last step claimed */
    uint64_t step_until;
    uint64_t claimed_ops; /* by all steps so far */
};

/* The clean descriptors, replays and failures that an entry has counted. */
struct total {
    uint64_t ops;
    uint64_t nanos;
};

/* NULL for an op of another workload. */
static inline const struct entry *own_entry(const struct ring_op *op, const struct thread_rows *rows) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const struct entry *entry = (const struct entry *)(load_relaxed(&op->entry) & ~(uintptr_t)HAS_DETAILS);
    return likely(entry != NULL && entry->rows == rows) ? entry : NULL;
}

static inline struct quota *quota_of(const struct entry *entry) {
    return &entry->rows->workload->state.quota;
}

INTERNAL extern __thread struct thread_rows *ttci_last_rows; /* those that this thread last used */
INTERNAL extern struct thread_state *_Atomic ttci_threads;
INTERNAL extern struct chip_activity *_Atomic ttci_chips;
INTERNAL extern struct entry ttci_entry_when_off;
INTERNAL void ttci_start_threads(void);
INTERNAL struct thread_rows *ttci_rows_of(struct workload *workload);        /* NULL when the workload cannot record */
INTERNAL struct entry *ttci_entry_of(struct thread_rows *rows, uint32_t id); /* `rows` may be NULL */
INTERNAL bool ttci_set_ring(struct thread_state *thread, size_t length);     /* needs the lock */
INTERNAL struct total ttci_total_of(const struct entry *entry);
INTERNAL void ttci_forget_threads(void);
