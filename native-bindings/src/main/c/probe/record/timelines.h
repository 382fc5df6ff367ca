/*
 * Copies steps' ops from the threads' ring buffers into the segment. It keeps the latest steps, a typical one, and the
 * slowest, each of those with the typical step of its time. The agent finds a culprit by comparing the two.
 */
#pragma once

#include "record/step.h"
#include "record/workloads.h"

enum { WARM_UP_STEPS = 8 };

/* What the log knows about a step. */
struct logged_step {
    uint64_t number; /* from 1, or 0 for a step that has no record */
    uint64_t end_unix_nanos;
    uint64_t median_nanos; /* of earlier steps under a like load */
    bool is_slow;
};

/* All zeros is a valid start. */
struct timelines {
    struct slot *latest[LATEST_SLOTS];
    struct slot *typical;
    struct slot *slow[SLOW_SLOTS];
    struct slot *typical_of_slow[SLOW_SLOTS];
    uint8_t references[STEP_SLOTS]; /* how many of those point to each slot */
    uint64_t latest_count;
    uint32_t pages_per_slot;
    uint64_t steps_with_ops;
    uint64_t last_op_count;
    uint64_t may_grow_until; /* a value of steps_with_ops */
    const struct entry *newest_entry;
};

/* Takes the ops that have ended since the last call, and returns whether there were any. For one thread at a time. */
INTERNAL bool ttci_keep_timeline(struct timelines *timelines, struct log_record *log, const struct workload *workload,
                                 const struct step *step, const struct logged_step *logged);
