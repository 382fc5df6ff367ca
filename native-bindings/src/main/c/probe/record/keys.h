/*
 * Keys. A key is a number private to the process, so it survives fork. It counts towards a workload's key limit, and
 * gets a record in the segment, only with its first valid sample.
 */
#pragma once

#include "base/compiler.h"
#include "record/intern.h"
#include "record/workloads.h"
#include "segment/layout.h"
#include "segment/segment.h"

/* A key is an id and flags. KEY_BATCHABLE is set even when the probe is off, so that ttc_submit behaves the same. */
enum { KEY_ID_MASK = 0xFFFFFF, KEY_BATCHABLE = 1 << 24, KEY_BATCHED = 1 << 25 };

/* A key that has its record in the segment. */
struct placed_key {
    uint32_t offset;
    uint32_t family;
    uint32_t device;
    uint32_t depth;
    struct chip_row *chip_row;
};

static inline bool is_placed(const struct interned *item) {
    return item->offset != 0 && item->generation == ttci_generation;
}

static inline void set_placed(struct interned *item, uint32_t offset) {
    item->offset = offset;
    item->generation = ttci_generation;
}

INTERNAL uint32_t ttci_id_of(const struct value *value); /* KEY_DROPPED when no id is left */
INTERNAL bool ttci_has_row(uint32_t id); /* whether it is a key or a batch, and neither invalid nor filtered */

/* Gives the key its record. Returns why its samples are lost, or LOSSES when they are not. Needs the lock. */
INTERNAL enum loss ttci_place_key(struct workload *workload, uint32_t id, struct placed_key *placed);
