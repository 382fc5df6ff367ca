/*
 * A lane is all that one thread writes to, so that recording needs no lock. Nothing here is freed: when a thread
 * exits, its lane passes to a later thread.
 */
#pragma once

#include "compiler.h"
#include "layout.h"
#include "stopwatch.h"
#include "workloads.h"

/* A journal starts short, and is lengthened for a thread whose steps need that. Only pages in use take memory. */
enum { SHORT_JOURNAL = 8192, LONG_JOURNAL = 65536 };

/* `entry` is an address, with HAS_NOTES added when the lane's notes at the same place are of this op. */
struct interval {
    word nanos;
    word end_nanos;
    _Atomic uintptr_t entry;
};

enum { HAS_NOTES = 1 };
static const uint64_t NO_START = UINT64_MAX;

/* What few ops have. */
struct notes {
    uint64_t start_nanos; /* as the program stated it, from the step's; or NO_START */
    uint32_t rearms;
    bool failed;
};

struct lane {
    struct lane *next;
    struct lane *next_idle;
    uint32_t generation;
    uint32_t number; /* from 1 */
    struct lane_rows *first_rows;
    struct bracket *brackets;
    struct stopwatch stopwatch;
    uint64_t last_step_nanos;
    word journal_head;
    word journal_mask;                     /* its length, less 1 */
    word journal_start;                    /* the head when its length was set */
    struct interval journal[LONG_JOURNAL]; /* the latest ops, for a step's record and its time in none */
    struct notes notes[LONG_JOURNAL];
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
    void **entries;
    uint32_t capacity;
    struct lane *lane;
    struct lane_rows *next;
    struct cell_record *steps;
    struct cell_record *marked_steps;
    struct spells_record *spells;
    uint64_t spell_start_nanos; /* of the latest spell */
    uint64_t last_late_step_nanos;
    struct entry *first_of_families;
    struct lane_rows *next_of_workload;
    uint64_t step_from; /* the part of the journal that the workload's last step has */
    uint64_t step_until;
};

/* Where one key's samples go. Without `rows` it stands for a reason to lose them, or for the probe being off. */
struct entry {
    struct lane_rows *rows;
    struct lane *lane;
    struct cell_record *clean;
    struct usage *usage;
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
    struct entry *next_of_workload;
    uint32_t id;
    uint32_t family;
    enum loss loss;
};

static inline struct share *share_of(const struct entry *entry) {
    return &entry->rows->workload->holds.share;
}

INTERNAL extern __thread struct lane_rows *ttci_last_rows; /* those that this thread last used */
INTERNAL extern struct lane *_Atomic ttci_lanes;
INTERNAL extern struct track *_Atomic ttci_tracks;
INTERNAL extern struct entry ttci_entry_when_off;
INTERNAL void ttci_start_lanes(void);
INTERNAL struct lane_rows *ttci_rows_of(struct workload *workload);        /* NULL when the probe is off */
INTERNAL struct entry *ttci_entry_of(struct lane_rows *rows, uint32_t id); /* `rows` may be NULL */
INTERNAL void ttci_forget_lanes(void);
