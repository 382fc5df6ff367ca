/*
 * Decides whether a step is slow. A step's usual time depends on its load, which is its tokens and its context, so the
 * latest few times are remembered for each load. Slow steps are left out of them, however often they come.
 * SlowRule.java is the same rule for a profile, which has one load.
 */
#pragma once

#include "record/step.h"
#include "record/threads.h"

struct verdict {
    uint64_t usual_nanos; /* 0 when nothing is known yet */
    bool is_slow;
};

/* Judges a timed step by this thread's earlier ones, and remembers it. A step of the warm-up is never slow. */
INTERNAL struct verdict ttci_judge_step(struct thread_rows *rows, const struct step *step, bool is_warm_up);
