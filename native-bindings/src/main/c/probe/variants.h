/*
 * Variants. A described key is a plain key with a spec. Its clean samples get a cell of their own while there is room
 * for one, and else count as the plain key's do.
 */
#pragma once

#include "compiler.h"
#include "layout.h"
#include "workloads.h"

/* The ids that a key's id is made of. A key without a spec is its own `plain`, and its `spec` is 0. */
struct description {
    uint32_t plain;
    uint32_t spec;
};

INTERNAL struct description ttci_description_of(uint32_t id);
INTERNAL uint32_t ttci_spec_id(const char *spec);                    /* 0 when it cannot be kept */
INTERNAL uint32_t ttci_described_id(struct description description); /* `plain` when there is no spec or no room */

/* These two need the lock. The first publishes, and gives NULL when there is no room. */
INTERNAL struct cell_record *ttci_append_variant(const struct workload *workload, const struct cell_record *plain,
                                                 uint32_t spec);
INTERNAL void ttci_forget_variants(void);
