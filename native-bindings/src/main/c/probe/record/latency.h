/* Writes users' waits for their tokens to the segment. Everything here needs the lock. */
#pragma once

#include "record/threads.h"

enum { EXACT_LOADS = 32, LOADS = EXACT_LOADS + 1 + 8 * 15 };

/* More is taken for a mistake, such as a stray -1. */
enum { MAX_USERS = EXACT_LOADS << 15 };

/* One workload's records. All zeros but `requests` is a valid start. */
struct latency {
    struct requests_record *requests;
    struct load_record *loads[LOADS];
    uint64_t last_gap_unix_nanos;
};

/* `count` users waited this long, in a workload that had `users`. */
struct wait {
    uint32_t users;
    uint32_t count;
    uint64_t phase_nanos[PHASES];
    uint64_t prompt_tokens;
};

INTERNAL void ttci_add_wait(struct latency *latency, const struct wait *wait);

/* The workload had this many users for `nanos`, and they got these tokens. */
INTERNAL void ttci_add_load(struct latency *latency, uint32_t users, uint64_t nanos, uint32_t tokens);
