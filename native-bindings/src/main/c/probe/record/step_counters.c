#include "record/step_counters.h"

#include "base/lock.h"
#include "record/counters.h"
#include "record/workloads.h"

static struct counter_block *counters_of(struct thread_rows *rows) {
    if (rows->steps == NULL) {
        struct workload *workload = rows->workload;
        uint32_t offset = ttci_workload_offset(workload);
        ttci_lock();
        /* Needed even in a full segment: without a count of tokens, no row has a time per token. */
        rows->steps = ttci_append_essential(KIND_STEPS, block_bytes(STEP_COUNTERS));
        if (rows->steps != NULL) {
            rows->steps->workload = offset;
            ttci_publish();
        }
        if (load_relaxed(&workload->step_durations) == NULL) {
            store_release(&workload->step_durations,
                          ttci_add_record(NULL, KIND_STEP_DURATIONS, counts_bytes(STEP_BUCKETS),
                                          (struct references){.first = offset}));
        }
        ttci_unlock();
    }
    return rows->steps;
}

void ttci_add_step_counters(struct thread_rows *rows, const uint64_t amounts[STEP_COUNTERS], double context) {
    struct counter_block *block = counters_of(rows);
    if (block == NULL) {
        return;
    }
    struct update update = begin_update(block, STEP_COUNTERS);
    for (int counter = 0; counter < STEP_COUNTERS; counter++) {
        add_word(update, counter, amounts[counter]);
    }
    store_relaxed(&update.to[STEP_CONTEXT_SUM], plus_real(update.from, STEP_CONTEXT_SUM, context));
    commit(update);
}

void ttci_add_step_duration(struct workload *workload, uint64_t nanos) {
    struct counts_record *durations = load_acquire(&workload->step_durations);
    if (durations != NULL) {
        add_shared(&durations->counts[step_bucket(nanos)], 1);
    }
}
