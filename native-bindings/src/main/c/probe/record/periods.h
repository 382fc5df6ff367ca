/* Decode periods: the stretches of wall time in which a thread's steps followed each other without idle time. */
#pragma once

#include "base/compiler.h"
#include "record/threads.h"

/* Where nothing says who waits, a pause between steps counts as idle time when it is at least this long. */
enum { IDLE_NANOS = 1000000000 };

/*
 * Adds a stretch of decoding that has just ended, on CLOCK_MONOTONIC. It extends the latest period if the pause between
 * the two is under max_pause_nanos. Returns how much time the periods have gained.
 */
INTERNAL uint64_t ttci_add_to_period(struct thread_rows *rows, uint64_t start_nanos, uint64_t end_nanos,
                                     uint32_t tokens, uint64_t max_pause_nanos);
