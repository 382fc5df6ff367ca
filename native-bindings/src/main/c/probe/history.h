/* A workload's recent steps, and whether a new one stands out from them. SlowRule.java is the same for a profile. */
#pragma once

#include "compiler.h"
#include "step_ops.h"

enum { HISTORY_STEPS = 32, WARM_UP_STEPS = 8 };

/* All zeros is a valid start. */
struct history {
    uint64_t count;
    uint64_t nanos[HISTORY_STEPS];
    uint64_t tokens[HISTORY_STEPS];
};

struct standing {
    bool is_typical; /* within the middle half */
    bool is_slow;
    uint64_t typical_nanos; /* the median, for a slow step */
};

INTERNAL struct standing ttci_standing_of(const struct history *history, const struct ended_step *step);
INTERNAL void ttci_remember(struct history *history, const struct ended_step *step);
