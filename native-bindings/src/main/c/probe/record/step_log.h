/* A workload's ring buffer of step records, and the count of slow steps. */
#pragma once

#include "record/step.h"
#include "record/threads.h"

/* Any number of threads may call this at once. */
INTERNAL void ttci_log_step(struct thread_rows *rows, const struct step *step);
