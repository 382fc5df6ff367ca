/* A workload's ring buffer of step records, the slow-step threshold, and the count of slow steps. */
#pragma once

#include "record/step.h"
#include "record/workloads.h"

/* Any number of threads may call this at once. */
INTERNAL void ttci_log_step(struct workload *workload, const struct step *step);
