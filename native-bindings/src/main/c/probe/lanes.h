/*
 * A lane is all that one thread writes to, so that recording needs no lock. Nothing here is freed: when a thread
 * exits, its lane passes to a later thread.
 */
#pragma once

#include "compiler.h"
#include "layout.h"
#include "stopwatch.h"
#include "workloads.h"

enum { JOURNAL_LENGTH = 8192 };

struct interval {
    word nanos;
    word end_nanos;
};

struct lane {
    struct lane *next;
    struct lane *next_idle;
    uint32_t generation;
    struct lane_rows *first_rows;
    struct bracket *brackets;
    struct stopwatch stopwatch;
    uint64_t last_step_nanos;
    word journal_head;
    struct interval journal[JOURNAL_LENGTH]; /* the latest brackets, for the time that a step spent in none */
};

/* One lane's use of one chip under one workload. */
struct track {
    struct track *next;
    struct lane_rows *rows;
    uint32_t device;
    _Atomic uint32_t last_key;
    word last_end_nanos;
    word busy_nanos;
    word busy_nanos_at_step;
};

/* One lane's rows under one workload, by key id. */
struct lane_rows {
    struct workload *workload;
    struct entry **entries;
    uint32_t capacity;
    struct lane *lane;
    struct lane_rows *next;
    struct cell_record *steps;
    struct cell_record *marked_steps;
    struct spells_record *spells;
    uint64_t spell_start_nanos; /* of the latest spell */
    struct entry *first_of_families;
};

/* Where one key's samples go. Without `rows` it stands for a reason to lose them, or for the probe being off. */
struct entry {
    struct lane_rows *rows;
    struct lane *lane;
    struct cell_record *clean;
    struct track *track;
    uint64_t subject;
    word *bucket; /* of the latest time, which is at least bucket_low and less than bucket_width above it */
    uint64_t bucket_low;
    uint64_t bucket_width;
    word *durations; /* NULL for a batch, which counts in no_bucket */
    word no_bucket;
    struct entry *plain; /* that of its key without a spec, which has the trouble and successions of all variants */
    struct cell_record *trouble;
    struct untimed_record *untimed;
    struct succession *successions;
    struct entry *next_family;
    uint32_t id;
    uint32_t family;
    enum loss loss;
};

INTERNAL extern __thread struct lane_rows *ttci_last_rows; /* those that this thread last used */
INTERNAL extern struct lane *_Atomic ttci_lanes;
INTERNAL extern struct track *_Atomic ttci_tracks;
INTERNAL extern struct entry ttci_entry_when_off;
INTERNAL void ttci_start_lanes(void);
INTERNAL struct lane_rows *ttci_rows_of(struct workload *workload);        /* NULL when the probe is off */
INTERNAL struct entry *ttci_entry_of(struct lane_rows *rows, uint32_t id); /* `rows` may be NULL */
INTERNAL void ttci_forget_lanes(void);
