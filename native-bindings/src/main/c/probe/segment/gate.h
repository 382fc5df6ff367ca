/*
 * Holds writers back while the segment moves to a new file, which is rare. The mover takes the lock, sets
 * ttci_is_moving, sleeps until every processor must have seen that, and then waits for each thread's flag to clear. A
 * writer therefore needs no fence.
 */
#pragma once

#include "base/compiler.h"

INTERNAL extern atomic_bool ttci_is_moving;
INTERNAL void ttci_await_move(atomic_bool *is_writing); /* sets the flag once the move is over, unless it is NULL */

static inline void begin_writing(atomic_bool *is_writing) {
    store_relaxed(is_writing, true);
    atomic_signal_fence(memory_order_seq_cst);
    if (!likely(!load_acquire(&ttci_is_moving))) {
        ttci_await_move(is_writing);
    }
}

static inline void end_writing(atomic_bool *is_writing) {
    store_release(is_writing, false);
}

/* For a store or two that follow at once, by a thread that may have no flag. */
static inline void pass_gate(void) {
    if (!likely(!load_acquire(&ttci_is_moving))) {
        ttci_await_move(NULL);
    }
}
