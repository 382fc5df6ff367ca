/*
 * CLOCK_MONOTONIC, read more cheaply. Where the kernel itself keeps time by the CPU's cycle counter, a thread asks the
 * kernel at least once a millisecond and counts cycles in between. The rate is measured against the kernel's clock, and
 * used only while two measurements in a row agree, so a counter that jumps or changes speed falls back by itself.
 */
#pragma once

#include "base/compiler.h"

struct instant {
    uint64_t cycles;
    uint64_t nanos;
};

/* Each thread has its own. All zeros is a valid start. */
struct stopwatch {
    struct instant anchor;
    uint64_t window_cycles; /* how long the anchor is good for; 0 without a trusted rate */
    uint64_t rate;          /* nanoseconds per 2^32 cycles */
    struct instant rate_from;
    bool trusted;
};

INTERNAL void ttci_start_stopwatches(void);
INTERNAL uint64_t ttci_sync_stopwatch(struct stopwatch *stopwatch);

/* With `after_loads`, waits for earlier loads to finish: the last of them may be a slow read from the card. */
static inline uint64_t cycles_now(bool after_loads) {
#ifdef __x86_64__
    if (after_loads) {
        __builtin_ia32_lfence();
    }
    return __builtin_ia32_rdtsc();
#else
    (void)after_loads;
    return 0;
#endif
}

static inline uint64_t read_stopwatch(struct stopwatch *stopwatch, bool after_loads) {
    if (likely(stopwatch->window_cycles != 0)) {
        uint64_t cycles = cycles_now(after_loads) - stopwatch->anchor.cycles;
        if (likely(cycles < stopwatch->window_cycles)) {
            return stopwatch->anchor.nanos + (cycles * stopwatch->rate >> 32);
        }
    }
    return ttci_sync_stopwatch(stopwatch);
}
