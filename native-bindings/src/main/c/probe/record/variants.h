/*
 * Variants. A described key is a plain key with a spec. Its clean samples get a counter block of their own while there
 * is space for one, and otherwise count under the plain key.
 */
#pragma once

#include "base/compiler.h"
#include "record/workloads.h"
#include "segment/layout.h"

/* The ids that a key's id is made of. A key without a spec is its own `plain`, and its `spec` is 0. */
struct description {
    uint32_t plain;
    uint32_t spec;
};

INTERNAL struct description ttci_description_of(uint32_t id);
INTERNAL uint32_t ttci_spec_id(const char *spec);                    /* 0 when it cannot be kept */
INTERNAL uint32_t ttci_described_id(struct description description); /* `plain` when there is no spec or no space */

/* These two need the lock. The first publishes, and returns NULL when there is no space. */
INTERNAL struct counter_block *ttci_append_variant(const struct workload *workload, const struct counter_block *plain,
                                                   uint32_t spec);
INTERNAL void ttci_forget_variants(void);
