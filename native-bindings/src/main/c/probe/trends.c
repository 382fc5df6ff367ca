#include "trends.h"

#include "usages.h"

/* TREND_POINTS when this step is not to be noted. Once all points are taken, only every other step is. */
static int free_point(struct trends *trends) {
    while ((trends->offered & trends->skipped_bits) == 0) {
        for (int point = 0; point < TREND_POINTS; point++) {
            if (trends->offers[point] == 0 || ((trends->offers[point] - 1) & trends->skipped_bits) != 0) {
                return point;
            }
        }
        trends->skipped_bits = 2 * trends->skipped_bits + 1;
    }
    return TREND_POINTS;
}

void ttci_offer_to_trends(struct trends *trends, const struct workload *workload, struct log_record *log,
                          const struct step_ops *ops, uint64_t context) {
    int point = free_point(trends);
    trends->offered++;
    if (point == TREND_POINTS) {
        return;
    }
    trends->offers[point] = trends->offered;
    store_relaxed(&log->points[point].step, 0);
    atomic_thread_fence(memory_order_release);
    for (const struct usage *usage = ops->usages; usage != NULL; usage = usage->next_in_step) {
        if ((uint64_t)usage->nanos > usage->row->most_nanos) {
            usage->row->most_nanos = (uint64_t)usage->nanos;
        }
    }
    for (struct row_usage *row = load_acquire(&workload->holds.rows); row != NULL; row = row->next) {
        if (row->trend != NULL) {
            store_relaxed(&row->trend->nanos[point], (uint32_t)least(row->most_nanos, UINT32_MAX));
        }
        row->most_nanos = 0;
    }
    store_relaxed(&log->points[point].context, context);
    store_release(&log->points[point].step, load_relaxed(&log->steps));
}
