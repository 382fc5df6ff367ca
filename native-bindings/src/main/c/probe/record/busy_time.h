/* Measures how much of a step was spent in descriptors. The rest is its time outside them. */
#pragma once

#include "record/step.h"
#include "record/workloads.h"

/*
 * When a time passed to ttc_record last exceeded the wait since its chip's previous one. Such times are reported in
 * bulk, so the moment of the call says nothing about when the op ran.
 */
INTERNAL extern word ttci_last_overlap_nanos;

static inline bool has_start_times(uint64_t since_nanos) {
    return load_relaxed(&ttci_last_overlap_nanos) < since_nanos;
}

/* False when a descriptor was lost or not timed since then, or when this copy of the probe has recorded none. */
INTERNAL bool ttci_is_all_recorded(uint64_t since_nanos);

/* In these two, `stream` is the thread whose ops count, or NULL for all. */

/* The time that the workload's busiest chip has added since the last call of either function. */
INTERNAL struct busy_time ttci_busiest_chip(const struct workload *workload, const struct thread_rows *stream,
                                            uint64_t since_nanos);

/* The time during which any thread had a bracket open. Without start times it is that of the busiest chip. */
INTERNAL struct busy_time ttci_busy_time(const struct workload *workload, const struct thread_rows *stream,
                                         uint64_t since_nanos, uint64_t until_nanos);
