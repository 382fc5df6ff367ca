/*
 * Who waits for tokens, where the program says so. The users belong to a decode workload, and its prefill shares them.
 * Moments are on CLOCK_MONOTONIC.
 */
#pragma once

#include "record/latency.h"
#include "record/step.h"
#include "record/workloads.h"

INTERNAL void ttci_set_requests(struct workload *workload, uint32_t running, uint32_t queued);

/* For a caller that knows each delivery. */
INTERNAL void ttci_record_delivery(struct workload *workload, uint32_t users, uint64_t nanos, uint32_t tokens,
                                   uint32_t first_tokens);
INTERNAL void ttci_record_wait(struct workload *workload, const struct wait *wait);

INTERNAL bool ttci_knows_users(struct workload *workload);

/*
 * When a step began, given the end of the last one (or 0) and the start of its own work: the pause between the two is
 * part of it, except for idle time.
 */
INTERNAL uint64_t ttci_step_start(struct workload *workload, uint64_t last_nanos, uint64_t work_nanos);

/* A step has begun, so the requests are not stalled. */
INTERNAL void ttci_note_progress(struct workload *workload, uint64_t now);

/* Accounts for a step that has ended. Returns false if it is not a decode step of known users. */
INTERNAL bool ttci_serve_users(struct thread_rows *rows, const struct step *step);
