#include "record/latency.h"

#include "base/clocks.h"
#include "record/step_counters.h"
#include "segment/segment.h"

static const uint64_t MINUTE_NANOS = 60ULL * 1000000000;

/* NULL when the segment has no space for it. */
static struct load_record *load_of(struct latency *latency, uint32_t users) {
    uint32_t index = users;
    if (users > EXACT_LOADS) {
        int shift = 28 - __builtin_clz(users - 1);
        uint32_t top = ((users - 1) >> shift) + 1;
        index = EXACT_LOADS + 8 * (shift - 2) + top - 8;
        users = top << shift;
    }
    if (latency->loads[index] == NULL) {
        struct load_record *load = latency->loads[index] = ttci_append_optional(KIND_LOAD, sizeof *load);
        if (load != NULL) {
            load->workload = latency->requests->workload;
            load->users = users;
            ttci_publish();
        }
    }
    return latency->loads[index];
}

void ttci_add_load(struct latency *latency, uint32_t users, uint64_t nanos, uint32_t tokens) {
    struct load_record *load = load_of(latency, users);
    if (load != NULL) {
        add_shared(&load->nanos, nanos);
        add_shared(&load->tokens, tokens);
    }
}

static void write_gap(struct gap *gap, const struct wait *wait, uint64_t nanos, uint64_t unix_nanos) {
    int most = 0;
    for (int phase = 1; phase < PHASES; phase++) {
        most = wait->phase_nanos[phase] > wait->phase_nanos[most] ? phase : most;
    }
    store_relaxed(&gap->end_unix_nanos, 0);
    atomic_thread_fence(memory_order_release);
    store_relaxed(&gap->nanos, nanos);
    store_relaxed(&gap->users, wait->count);
    store_relaxed(&gap->phase, most);
    store_relaxed(&gap->prompt_tokens, wait->prompt_tokens);
    store_release(&gap->end_unix_nanos, unix_nanos);
}

static void keep_if_long(struct latency *latency, const struct wait *wait, uint64_t nanos) {
    struct gap *gaps = latency->requests->gaps;
    uint64_t now = nanos_on(CLOCK_REALTIME);
    now = latency->last_gap_unix_nanos = now + (now == latency->last_gap_unix_nanos); /* a slot's guard never repeats */
    struct gap *shortest = gaps;
    for (struct gap *gap = gaps; gap < gaps + LONGEST_GAPS; gap++) {
        shortest = load_relaxed(&gap->nanos) < load_relaxed(&shortest->nanos) ? gap : shortest;
    }
    if (nanos > load_relaxed(&shortest->nanos)) {
        write_gap(shortest, wait, nanos, now);
    }
    struct gap *of_minute = &gaps[LONGEST_GAPS + now / MINUTE_NANOS % (GAP_SLOTS - LONGEST_GAPS)];
    if (nanos > load_relaxed(&of_minute->nanos) ||
        load_relaxed(&of_minute->end_unix_nanos) / MINUTE_NANOS != now / MINUTE_NANOS) {
        write_gap(of_minute, wait, nanos, now);
    }
}

void ttci_add_wait(struct latency *latency, const struct wait *wait) {
    struct load_record *load = wait->count == 0 ? NULL : load_of(latency, wait->users);
    if (load == NULL) {
        return;
    }
    uint64_t nanos = 0;
    for (int phase = 0; phase < PHASES; phase++) {
        nanos += wait->phase_nanos[phase];
        add_shared(&load->phase_nanos[phase], wait->phase_nanos[phase] * wait->count);
    }
    add_shared(&load->counts[step_bucket(nanos)], wait->count);
    keep_if_long(latency, wait, nanos);
}
