/* Reads the kernel's clocks, and converts the segment's femtoseconds to nanoseconds. */
#pragma once

#include "base/compiler.h"

#include <time.h>

__extension__ typedef unsigned __int128 femtos;
enum { FEMTOS_PER_NANO = 1000000 };

static inline uint64_t nanos_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static inline uint64_t now_nanos(void) {
    return nanos_on(CLOCK_MONOTONIC);
}

static inline uint64_t ceil_nanos(femtos time) {
    return (uint64_t)((time + FEMTOS_PER_NANO - 1) / FEMTOS_PER_NANO);
}
