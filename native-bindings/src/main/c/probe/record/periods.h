/* Decode periods: the stretches of wall time in which a thread's steps followed each other without idle time. */
#pragma once

#include "base/compiler.h"
#include "record/threads.h"

/* A pause between steps counts as idle time when it is at least this long. */
enum { IDLE_NANOS = 1000000000 };

/* Adds a step that has just ended. Its times are on CLOCK_MONOTONIC. */
INTERNAL void ttci_add_to_period(struct thread_rows *rows, uint64_t start_nanos, uint64_t end_nanos, uint32_t tokens);
