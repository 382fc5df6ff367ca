#include "record/periods.h"

#include "base/clocks.h"
#include "base/lock.h"
#include "record/workloads.h"
#include "segment/segment.h"

static struct periods_record *periods_of(struct thread_rows *rows) {
    if (rows->periods == NULL && !ttci_is_full(NULL)) {
        ttci_lock();
        rows->periods = ttci_append(NULL, KIND_PERIODS, sizeof *rows->periods);
        if (rows->periods != NULL) {
            rows->periods->workload = ttci_workload_offset(rows->workload);
            ttci_publish();
        }
        ttci_unlock();
    }
    return rows->periods;
}

void ttci_add_to_period(struct thread_rows *rows, uint64_t start_nanos, uint64_t end_nanos, uint32_t tokens) {
    struct periods_record *periods = periods_of(rows);
    if (periods == NULL) {
        return;
    }
    uint64_t begun = load_relaxed(&periods->begun);
    if (begun > 0 && start_nanos >= rows->period_start_nanos &&
        start_nanos < load_relaxed(&periods->last_step_nanos) + IDLE_NANOS) {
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
}
