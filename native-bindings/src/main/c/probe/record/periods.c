#include "record/periods.h"

#include "base/clocks.h"
#include "record/workloads.h"
#include "segment/segment.h"

uint64_t ttci_add_to_period(struct thread_rows *rows, uint64_t start_nanos, uint64_t end_nanos, uint32_t tokens,
                            uint64_t max_pause_nanos) {
    if (rows->periods == NULL) {
        rows->periods = ttci_add_record(NULL, KIND_PERIODS, sizeof *rows->periods,
                                        (struct references){.first = ttci_workload_offset(rows->workload)});
    }
    struct periods_record *periods = rows->periods;
    if (periods == NULL) {
        return end_nanos - start_nanos;
    }
    uint64_t begun = load_relaxed(&periods->begun);
    uint64_t last_nanos = load_relaxed(&periods->last_step_nanos);
    if (begun > 0 && start_nanos >= rows->period_start_nanos && start_nanos < last_nanos + max_pause_nanos) {
        start_nanos = min_of(last_nanos, end_nanos);
        struct period *period = &periods->ring[(begun - 1) % PERIODS];
        store_relaxed(&period->nanos, end_nanos - rows->period_start_nanos);
        store_relaxed(&period->tokens, load_relaxed(&period->tokens) + tokens);
    } else {
        struct period *period = &periods->ring[begun % PERIODS];
        store_relaxed(&period->start_unix_nanos, 0);
        atomic_thread_fence(memory_order_release);
        store_relaxed(&period->nanos, end_nanos - start_nanos);
        store_relaxed(&period->tokens, tokens);
        store_release(&period->start_unix_nanos, nanos_on(CLOCK_REALTIME) - (now_nanos() - start_nanos));
        store_release(&periods->begun, begun + 1);
        rows->period_start_nanos = start_nanos;
    }
    store_relaxed(&periods->last_step_nanos, end_nanos);
    return end_nanos - start_nanos;
}
