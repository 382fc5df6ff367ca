#include "record/growth.h"

#include "record/rows.h"
#include "record/threads.h"

/* GROWTH_SAMPLES when the next step is not to be sampled. Whenever all places are taken, the rate is halved. */
static int next_place(struct growth *growth) {
    while ((growth->offered & growth->skipped_bits) == 0) {
        for (int place = 0; place < GROWTH_SAMPLES; place++) {
            if (growth->offers[place] == 0 || ((growth->offers[place] - 1) & growth->skipped_bits) != 0) {
                return place;
            }
        }
        growth->skipped_bits = 2 * growth->skipped_bits + 1;
    }
    return GROWTH_SAMPLES;
}

/* Sets each row's `busiest_nanos` to the most that it has added on any one chip since the last call. */
static void measure_rows(const struct workload *workload) {
    struct entry *first = load_acquire(&workload->state.entries);
    for (struct entry *entry = first; entry != NULL; entry = entry->next_of_workload) {
        entry->chip_row->nanos = 0;
        entry->chip_row->row->busiest_nanos = 0;
    }
    for (struct entry *entry = first; entry != NULL; entry = entry->next_of_workload) {
        struct chip_row *chip_row = entry->chip_row;
        uint64_t total = ttci_total_of(entry).nanos;
        chip_row->nanos += total - min_of(entry->measured_nanos, total);
        entry->measured_nanos = total;
        chip_row->row->busiest_nanos = max_of(chip_row->row->busiest_nanos, chip_row->nanos);
    }
}

static void write_sample(struct log_record *log, const struct workload *workload, int place, const struct step *step,
                         uint64_t number) {
    store_relaxed(&log->samples[place].step, 0);
    atomic_thread_fence(memory_order_release);
    for (struct row *row = load_acquire(&workload->state.rows); row != NULL; row = row->next) {
        if (row->growth != NULL) {
            store_relaxed(&row->growth->nanos[place], (uint32_t)min_of(row->busiest_nanos, UINT32_MAX));
        }
    }
    store_relaxed(&log->samples[place].context, step->has_context ? (uint64_t)step->context + 1 : 0);
    store_release(&log->samples[place].step, number);
}

void ttci_sample_growth(struct growth *growth, struct log_record *log, const struct workload *workload,
                        const struct step *step, uint64_t number) {
    int place = next_place(growth);
    bool is_due = place < GROWTH_SAMPLES;
    bool is_offered = number != 0 && growth->has_baseline;
    growth->offered += is_offered;
    /* The counters are read only at the two ends of a sampled step. */
    if (is_due || next_place(growth) < GROWTH_SAMPLES) {
        measure_rows(workload);
    }
    if (is_due && is_offered) {
        growth->offers[place] = growth->offered;
        write_sample(log, workload, place, step, number);
    }
    growth->has_baseline = true;
}
