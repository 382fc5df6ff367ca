/* The rows that a workload has in this process. They count towards its key limit, and have samples for growth. */
#pragma once

#include "record/workloads.h"

struct row {
    struct row *next;
    struct growth_record *growth; /* NULL when the segment had no space for it */
    uint64_t busiest_nanos;       /* in the step that is being sampled */
};

/* One row on one chip, over all threads, variants and depths. */
struct chip_row {
    struct row *row;
    uint64_t nanos; /* in the step that is being sampled */
};

/* These two need the lock. The second adds what is missing, and returns NULL when memory runs out. */
INTERNAL bool ttci_has_seen(const struct workload *workload, uint32_t id);
INTERNAL struct chip_row *ttci_chip_row_of(struct workload *workload, uint32_t row_id, uint32_t key_id,
                                           uint32_t key_offset);

/* Makes a table of pointers long enough for an id. Its unused pages take no memory. */
INTERNAL bool ttci_ensure_capacity(void ***table, uint32_t *capacity, uint32_t id);
