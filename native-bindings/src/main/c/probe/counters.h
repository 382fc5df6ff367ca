/* The records that hold counters: appends them, and changes a cell so that a reader sees all of the change or none. */
#pragma once

#include "compiler.h"
#include "layout.h"
#include "segment.h"
#include "times.h"

/* These two need the lock, and publish. A workload, a key or a family is the offset of its record. */
INTERNAL struct cell_record *ttci_append_cell(struct share *share, enum record_kind kind, uint64_t subject);
INTERNAL struct counts_record *ttci_append_counts(struct share *share, enum record_kind kind, uint32_t workload,
                                                  uint32_t family, int buckets);

static inline uint64_t subject_of(uint32_t workload, uint32_t key) {
    return (uint64_t)workload << 32 | key;
}

/* One change to a cell: fill `to` from `from`, then commit. */
struct update {
    word *sequence;
    uint64_t next;
    word *from;
    word *to;
};

static inline struct update begin_update(struct cell_record *cell) {
    uint64_t sequence = load_relaxed(&cell->sequence);
    /* The last commit must show before the copy that it retired is overwritten. */
    atomic_thread_fence(memory_order_release);
    return (struct update){&cell->sequence, sequence + 1, cell->copies[sequence & 1], cell->copies[~sequence & 1]};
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
