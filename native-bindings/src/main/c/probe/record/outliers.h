/* Notices the samples on the host's clock that are not a descriptor's cost: a key's warm-up, and later stalls. */
#pragma once

#include "base/clocks.h"
#include "record/entry.h"

/* The state that all of a workload's threads share for one key. Needs the lock, and returns NULL without memory. */
INTERNAL struct first_samples *ttci_first_samples_of(struct workload *workload, uint32_t id);

/*
 * Call it before a clean sample is counted, whenever the sample is not in the same histogram bucket as the last one.
 * Returns true when it must also be called for the next sample, whatever its bucket.
 */
INTERNAL bool ttci_check_sample(struct entry *entry, femtos time, uint64_t nanos);
