#include "record/outliers.h"

#include "base/memory.h"
#include "record/counters.h"
#include "record/rows.h"

/* A key's first sample is warm-up if it is over FACTOR times the mean of the next LATER_SAMPLES. */
enum { FACTOR = 3, LATER_SAMPLES = 7 };

struct first_samples {
    _Atomic uint32_t begun;
    _Atomic uint32_t done;
    struct counter_block *first_block;
    femtos first_time;
    word later_nanos;
};

struct first_samples *ttci_first_samples_of(struct workload *workload, uint32_t id) {
    struct workload_state *state = &workload->state;
    if (workload->clock != CLOCK_KIND_HOST ||
        !ttci_ensure_capacity(&state->first_samples, &state->first_capacity, id)) {
        return NULL;
    }
    if (state->first_samples[id] == NULL) {
        state->first_samples[id] = ttci_allocate(sizeof(struct first_samples));
    }
    return state->first_samples[id];
}

/* A sample's update leaves these counters alone, so they are written to both copies and need no commit. */
static void set_in_both_copies(struct counter_block *block, int counter, uint64_t value) {
    store_release(&copy_of(block, CLEAN_COUNTERS, 0)[counter], value);
    store_release(&copy_of(block, CLEAN_COUNTERS, 1)[counter], value);
}

/* Returns whether the key needs more samples. Whichever thread finishes last decides. */
static bool add_first_sample(struct first_samples *first, struct counter_block *block, femtos time, uint64_t nanos) {
    uint32_t earlier = load_relaxed(&first->begun) > LATER_SAMPLES ? UINT32_MAX : add_shared(&first->begun, 1);
    if (earlier > LATER_SAMPLES) {
        return false;
    }
    if (earlier == 0) {
        first->first_block = block;
        first->first_time = time;
    } else {
        add_shared(&first->later_nanos, nanos);
    }
    if (atomic_fetch_add(&first->done, 1) == LATER_SAMPLES && first->first_time <= UINT64_MAX &&
        ceil_nanos(first->first_time) * LATER_SAMPLES > FACTOR * load_relaxed(&first->later_nanos)) {
        set_in_both_copies(first->first_block, CLEAN_WARM_UP_FEMTOS, (uint64_t)first->first_time);
    }
    return true;
}

/* A stall is over FACTOR times the mean of this thread's samples after its first. Its excess over that mean counts. */
static bool add_stall(struct entry *entry, uint64_t nanos) {
    word *counters = copy_of(entry->clean, CLEAN_COUNTERS, load_relaxed(&entry->clean->sequence));
    uint64_t ops = load_relaxed(&counters[CLEAN_OPS]);
    if (ops == 0) {
        entry->first_nanos = nanos;
    }
    if (ops <= FACTOR) {
        return true;
    }
    double total = (double)time_in(counters, CLEAN_TIME_LOW) / FEMTOS_PER_NANO;
    double mean = (total - (double)entry->first_nanos) / (double)(ops - 1);
    if (mean < 0 || (double)nanos <= FACTOR * mean) {
        return false;
    }
    uint64_t stalled = load_relaxed(&counters[CLEAN_STALL_NANOS]) + nanos - (uint64_t)(mean + 0.5);
    set_in_both_copies(entry->clean, CLEAN_STALL_NANOS, stalled);
    return true;
}

bool ttci_check_sample(struct entry *entry, femtos time, uint64_t nanos) {
    if (entry->first_samples == NULL) {
        return false;
    }
    bool needs_more = add_first_sample(entry->first_samples, entry->clean, time, nanos);
    return add_stall(entry, nanos) || needs_more;
}
