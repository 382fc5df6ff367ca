/* Notes each row's time at steps that are spread evenly over a workload's life, from which the agent finds growth. */
#pragma once

#include "compiler.h"
#include "step_ops.h"

/* All zeros is a valid start. */
struct trends {
    uint64_t offered;
    uint64_t skipped_bits;         /* a step is noted when these bits of `offered` are 0 */
    uint64_t offers[TREND_POINTS]; /* that each point was noted at, or 0 */
};

INTERNAL void ttci_offer_to_trends(struct trends *trends, const struct workload *workload, struct log_record *log,
                                   const struct step_ops *ops, uint64_t context);
