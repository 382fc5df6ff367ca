/* The ops of the step that has just ended, from every thread's journal. Only the thread that is logging it calls these.
 */
#pragma once

#include "compiler.h"
#include "workloads.h"

struct ended_step {
    uint64_t nanos;
    uint64_t start_nanos; /* on CLOCK_MONOTONIC, or 0 for a step that was timed elsewhere */
    uint64_t age_nanos;
    uint64_t context; /* as a point of the log has it */
    uint32_t tokens;
    bool is_timed;
    bool is_on_host;
    bool has_starts;    /* the journals' times tell when its ops ran */
    bool lacks_ops;     /* some were lost or untimed */
    bool may_hold_idle; /* nothing tells whether a pause is part of its time */
};

/* A round is a step that has ops. */
struct step_ops {
    uint64_t round;
    struct usage *usages; /* of the rows that ran */
    uint64_t most;        /* all that the journals have gained, of any workload */
    bool is_whole;        /* none has lost the start of that */
    uint64_t count;
    uint64_t kept;
    uint64_t nanos;
};

struct pages {
    uint32_t count;
    uint16_t numbers[MOST_SLOT_PAGES];
};

/* Comes first, and marks off the ops that came since the last call. */
INTERNAL struct step_ops ttci_open_ops(const struct workload *workload, uint64_t round);

/* Adds them up by row and chip, and writes as many as fit into the pages. */
INTERNAL void ttci_gather_ops(const struct workload *workload, const struct ended_step *step, const struct pages *pages,
                              struct step_ops *ops);

/* Comes last. With `is_usual`, the rows' times count towards what is usual for them. */
INTERNAL void ttci_close_ops(const struct workload *workload, const struct step_ops *ops, bool is_usual, bool forget);
