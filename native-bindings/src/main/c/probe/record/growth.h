/* Samples each row's time at steps that are spread evenly over a workload's life. The agent finds growth from them. */
#pragma once

#include "record/step.h"
#include "record/workloads.h"

/* All zeros is a valid start. */
struct growth {
    uint64_t offered;                /* how many steps could have been sampled */
    uint64_t skipped_bits;           /* a step is sampled when these bits of `offered` are 0 */
    uint64_t offers[GROWTH_SAMPLES]; /* the value of `offered` just after each sample, or 0 */
    bool has_baseline;               /* false until the first step with ops has ended */
};

/* Call it after every step that had ops. `number` is the step's, or 0 for one that must not be sampled. */
INTERNAL void ttci_sample_growth(struct growth *growth, struct log_record *log, const struct workload *workload,
                                 const struct step *step, uint64_t number);
