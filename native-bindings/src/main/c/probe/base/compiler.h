/* Short forms of compiler hints and C11 atomics. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks what the probe's files share. Such names start with ttci_, so that a static link cannot clash with the user's.
 */
#define INTERNAL __attribute__((visibility("hidden")))

static inline uint64_t min_of(uint64_t one, uint64_t other) {
    return one < other ? one : other;
}

static inline uint64_t max_of(uint64_t one, uint64_t other) {
    return one > other ? one : other;
}

static inline uint64_t distance(uint64_t one, uint64_t other) {
    return one > other ? one - other : other - one;
}

#define likely(condition) __builtin_expect(!!(condition), 1)
#define load_relaxed(atomic) atomic_load_explicit(atomic, memory_order_relaxed)
#define store_relaxed(atomic, value) atomic_store_explicit(atomic, value, memory_order_relaxed)
#define load_acquire(atomic) atomic_load_explicit(atomic, memory_order_acquire)
#define store_release(atomic, value) atomic_store_explicit(atomic, value, memory_order_release)
#define add_shared(atomic, amount) atomic_fetch_add_explicit(atomic, amount, memory_order_relaxed)
