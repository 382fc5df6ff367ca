#include "record/step_end.h"

#include "base/lock.h"
#include "record/counters.h"
#include "record/cpu_wait.h"
#include "record/periods.h"
#include "record/step_log.h"
#include "record/streams.h"

/* 32 buckets to each doubling from 2^10 ns to 2^42 ns, each with its upper bound, and one at either end. */
static int step_bucket(uint64_t nanos) {
    if (nanos <= 1024) {
        return 0;
    }
    int top_bit = 63 - __builtin_clzll(nanos - 1);
    return (int)min_of(1 + 32 * (uint64_t)(top_bit - 10) + ((nanos - 1) >> (top_bit - 5) & 31), STEP_BUCKETS - 1);
}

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

static void count(struct thread_rows *rows, const struct step *step) {
    struct counter_block *block = counters_of(rows);
    if (block == NULL) {
        return;
    }
    uint64_t nanos = step->is_timed ? step->nanos : 0;
    uint64_t examined_nanos = step->busy.is_known ? nanos : 0;
    const uint64_t amounts[STEP_COUNTERS] = {
        [STEP_STEPS] = 1,
        [STEP_TOKENS] = step->tokens,
        [STEP_TIMED_TOKENS] = step->is_timed ? step->tokens : 0,
        [STEP_TIME] = nanos,
        [STEP_OUTSIDE_TIME] = examined_nanos - min_of(step->busy.nanos, examined_nanos),
        [STEP_EXAMINED_TIME] = examined_nanos,
        [STEP_CONTEXT_STEPS] = step->has_context,
        [STEP_WAITED_STEPS] = step->has_waited,
        [STEP_WAITED_TIME] = step->waited_nanos,
        [STEP_CPU_WATCHED_TIME] = step->cpu_watched_nanos,
        [STEP_CPU_WAIT_TIME] = step->cpu_wait_nanos,
    };
    struct update update = begin_update(block, STEP_COUNTERS);
    for (int counter = 0; counter < STEP_COUNTERS; counter++) {
        add_word(update, counter, amounts[counter]);
    }
    store_relaxed(&update.to[STEP_CONTEXT_SUM], plus_real(update.from, STEP_CONTEXT_SUM, step->context));
    commit(update);

    struct counts_record *durations = load_acquire(&rows->workload->step_durations);
    if (step->is_timed && durations != NULL) {
        add_shared(&durations->counts[step_bucket(nanos)], 1);
    }
}

void ttci_end_step(struct thread_rows *rows, struct step *step) {
    step->ops_since_nanos = max_of(step->ops_since_nanos, step->start_nanos);
    step->lacks_ops |= step->busy.has_helpers;
    if (step->is_on_host && !step->is_task) {
        ttci_measure_cpu_wait(rows, step);
    }
    if (!step->is_late && !step->is_task) {
        ttci_count_chip_steps(rows);
    }
    if (!step->is_late) {
        count(rows, step);
    }
    if (step->is_late || !load_relaxed(&rows->workload->has_late_steps)) {
        ttci_log_step(rows->workload, step);
    }
    if (step->period_start_nanos != 0) {
        ttci_add_to_period(rows, step->period_start_nanos, step->start_nanos + step->nanos, step->tokens);
    }
}
