/*
 * The probe's own memory. It never calls malloc, which reserves 64 MB of address space for each thread that first uses
 * it. All that the probe maps is counted, and stays within an eighth of the process's RLIMIT_AS. These need the lock.
 */
#pragma once

#include "base/compiler.h"

#include <stddef.h>

enum { CACHE_LINE_BYTES = 64 };

#define OUT_OF_MEMORY "the probe has used its share of the process's limit on address space or locked memory"

/* Counts a mapping that is about to be made. Returns false, with ENOMEM, if it would exceed the probe's share. */
INTERNAL bool ttci_claim_address_space(size_t bytes);
INTERNAL void ttci_return_address_space(size_t bytes);
INTERNAL bool ttci_has_spare_address_space(size_t bytes); /* whether half of the share would still be left */

/* Zeroed, or NULL. A size that is a multiple of the cache line gets lines of its own. */
INTERNAL void *ttci_allocate(size_t bytes);

/* Only large blocks go back to the system. Small ones are not reused, so free only what grows geometrically. */
INTERNAL void ttci_free(void *block, size_t bytes);

/* On cache lines of its own, so that two threads never contend. */
static inline void *allocate_private(size_t bytes) {
    return ttci_allocate((bytes + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES * CACHE_LINE_BYTES);
}
