/*
 * Streams: threads of one workload that each run their own steps, independently. A workload is known to have streams
 * once one thread has ended a step while another was inside a step of its own. From then on a step lasts from its own
 * thread's last one, and has only that thread's ops.
 */
#pragma once

#include "record/threads.h"

/* Where a step that ends now began, if its thread is a stream. */
struct stream_start {
    bool is_stream;
    bool is_first; /* the thread has not ended a step yet, so `since_nanos` is only the earliest possible start */
    uint64_t since_nanos;
};

/* Call it once for each step that ends. `marked_nanos` is the step's start if this thread marked it, and otherwise 0.
 */
INTERNAL struct stream_start ttci_find_stream(struct thread_rows *rows, uint64_t marked_nanos, uint64_t now);

/* Counts a step for each chip on which this thread has run a descriptor since its last one. */
INTERNAL void ttci_count_chip_steps(struct thread_rows *rows);

/* The same for a task that moves between threads. Bit N of `chips` is chip N. */
INTERNAL void ttci_count_task_step(struct workload *workload, uint64_t chips);
