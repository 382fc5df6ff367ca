/* What each row of a workload takes in a step on each chip, and what it usually takes. It is private to the process. */
#pragma once

#include "compiler.h"
#include "intern.h"
#include "workloads.h"

struct row_usage {
    struct row_usage *next;
    struct trend_record *trend; /* NULL when there was no room */
    bool is_collective;
    uint64_t most_nanos; /* on any chip, while a point of the trends is being noted */
};

/* One row on one chip, over all threads, variants and depths. Only the thread that is logging a step changes it. */
struct usage {
    uint64_t round; /* the last in which it ran. The next three are of that round. */
    int64_t nanos;
    int64_t ops;
    uint64_t replayed_nanos;
    struct usage *next_in_step;
    int64_t usual_nanos;
    int64_t earlier_nanos; /* in all rounds before it */
    int64_t earlier_ops;
    struct row_usage *row;
    uint32_t key;
    uint32_t device;
};

static inline int64_t extra_of(const struct usage *usage) {
    return usage->nanos - usage->usual_nanos;
}

/* These need the lock. The second gives NULL without memory, and counts a new row towards the key limit. */
INTERNAL bool ttci_has_usage(const struct workload *workload, uint32_t id);
INTERNAL struct usage *ttci_usage_of(struct workload *workload, uint32_t row, const struct interned *key,
                                     uint32_t key_offset);

/* Makes a table of pointers long enough for an id. Its unused pages take no memory. */
INTERNAL bool ttci_make_room(void ***table, uint32_t *capacity, uint32_t id);
