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
    uint64_t count;
    uint64_t nanos;
};

/* Takes the ops that came since the last call, and adds them up by row and chip. */
INTERNAL struct step_ops ttci_gather_ops(struct workload *workload, const struct ended_step *step, uint64_t round);

/* Writes as many of them as fit into a slot's pages, and returns how many. */
INTERNAL uint64_t ttci_write_ops(const struct workload *workload, const struct ended_step *step,
                                 const struct slot *slot, uint32_t pages);

/* Comes last. With `is_usual`, the rows' times count towards what is usual for them. */
INTERNAL void ttci_close_ops(const struct workload *workload, const struct step_ops *ops, bool is_usual, bool forget);
