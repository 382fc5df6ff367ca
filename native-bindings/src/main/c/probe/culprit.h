/* Finds what made a step slow. Culprit.java does the same for a profile, and one table of cases tests both. */
#pragma once

#include "compiler.h"
#include "step_ops.h"

struct culprit {
    enum blame blame;
    const struct usage *usage; /* the row and chip; only the chip for a late one; NULL for the rest */
    uint64_t extra_nanos;
};

INTERNAL struct culprit ttci_find_culprit(const struct ended_step *step, const struct step_ops *ops,
                                          uint64_t typical_nanos);
