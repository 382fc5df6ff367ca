/* Updates a counter block so that a reader sees all of a change or none of it. */
#pragma once

#include "base/clocks.h"
#include "segment/layout.h"

/* One change to a counter block: fill `to` from `from`, then commit. */
struct update {
    word *sequence;
    uint64_t next;
    word *from;
    word *to;
};

static inline word *copy_of(struct counter_block *block, int counters, uint64_t sequence) {
    return block->copies + (sequence & 1) * copy_words(counters);
}

static inline struct update begin_update(struct counter_block *block, int counters) {
    uint64_t sequence = load_relaxed(&block->sequence);
    /* The last commit must be visible before the copy that it replaced is overwritten. */
    atomic_thread_fence(memory_order_release);
    return (struct update){&block->sequence, sequence + 1, copy_of(block, counters, sequence),
                           copy_of(block, counters, ~sequence)};
}

/* The bits of a counter that holds a double, with `amount` added. */
static inline uint64_t plus_real(word *copy, int index, double amount) {
    union {
        uint64_t bits;
        double value;
    } sum = {load_relaxed(&copy[index])};
    sum.value += amount;
    return sum.bits;
}

static inline void add_word(struct update update, int index, uint64_t amount) {
    store_relaxed(&update.to[index], load_relaxed(&update.from[index]) + amount);
}

static inline femtos time_in(word *copy, int low) {
    return (femtos)load_relaxed(&copy[low + 1]) << 64 | load_relaxed(&copy[low]);
}

static inline void set_time(word *copy, int low, femtos time) {
    store_relaxed(&copy[low], (uint64_t)time);
    store_relaxed(&copy[low + 1], (uint64_t)(time >> 64));
}

static inline void commit(struct update update) {
    store_release(update.sequence, update.next);
}
