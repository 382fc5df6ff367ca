/* Reads a step's ops from every thread's ring buffer. Only the thread that is writing its timeline calls these. */
#pragma once

#include "record/step.h"
#include "record/workloads.h"

/* Marks off the ops that have ended since the last call, and returns how many of them are the step's. */
INTERNAL uint64_t ttci_claim_ops(const struct workload *workload, const struct step *step);

/* Returns how many it wrote to the slot's pages. When they do not fit, the last page gets the longest of the rest. */
INTERNAL uint64_t ttci_copy_ops(const struct workload *workload, const struct step *step, const struct slot *slot,
                                uint32_t pages);

/* Lengthens the ring buffers that the claimed ops nearly filled. After this those ops cannot be read. */
INTERNAL void ttci_lengthen_rings(const struct workload *workload);
