/* Adds to the sums over a workload's steps. */
#pragma once

#include "record/threads.h"

/* 32 buckets to each doubling from 2^10 ns to 2^42 ns, each with its upper bound, and one at either end. */
static inline int step_bucket(uint64_t nanos) {
    if (nanos <= 1024) {
        return 0;
    }
    int top_bit = 63 - __builtin_clzll(nanos - 1);
    return (int)min_of(1 + 32 * (uint64_t)(top_bit - 10) + ((nanos - 1) >> (top_bit - 5) & 31), STEP_BUCKETS - 1);
}

/* A reader sees all of the amounts or none. `context` is added to STEP_CONTEXT_SUM. */
INTERNAL void ttci_add_step_counters(struct thread_rows *rows, const uint64_t amounts[STEP_COUNTERS], double context);

INTERNAL void ttci_add_step_duration(struct workload *workload, uint64_t nanos);
