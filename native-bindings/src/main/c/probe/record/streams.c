#include "record/streams.h"

static bool was_running_at(const struct thread_rows *rows, uint64_t moment) {
    const struct thread_state *thread = rows->thread;
    uint64_t head = load_relaxed(&thread->ring_head);
    uint64_t mask = load_acquire(&thread->ring_mask);
    uint64_t oldest = max_of(load_relaxed(&thread->ring_start), head - min_of(head, mask));
    for (uint64_t index = head; index > oldest; index--) {
        const struct ring_op *op = &load_relaxed(&thread->ring)[(index - 1) & mask];
        uint64_t end_nanos = load_relaxed(&op->end_nanos);
        if (end_nanos <= moment) {
            return false;
        }
        if (end_nanos - moment < load_relaxed(&op->nanos) && own_entry(op, rows) != NULL) {
            return true;
        }
    }
    return false;
}

static bool has_op_after(const struct thread_rows *rows, uint64_t moment) {
    const struct chip_activity *chip = rows->chips;
    while (chip != NULL && load_relaxed(&chip->last_end_nanos) <= moment) {
        chip = chip->next_of_thread;
    }
    return chip != NULL;
}

static bool has_any_op_after(const struct workload *workload, uint64_t moment) {
    const struct chip_activity *chip = load_acquire(&ttci_chips);
    while (chip != NULL && (chip->rows->workload != workload || load_relaxed(&chip->last_end_nanos) <= moment)) {
        chip = chip->next;
    }
    return chip != NULL;
}

/* Whether this thread was inside a step of its own at `moment`, when another thread ended the workload's last step. */
static bool was_in_step_at(const struct thread_rows *rows, uint64_t moment, uint64_t marked_nanos, uint64_t own_nanos) {
    if (marked_nanos != 0 && marked_nanos < moment && has_op_after(rows, marked_nanos)) {
        return true;
    }
    /* Streams in lockstep end their steps one after another, with no op in between. */
    if (own_nanos != 0 && has_op_after(rows, own_nanos) && !has_any_op_after(rows->workload, moment)) {
        return true;
    }
    return was_running_at(rows, moment);
}

static void declare_streams(struct workload *workload) {
    if (!load_relaxed(&workload->state.has_streams) && !atomic_exchange(&workload->state.has_streams, true)) {
        ttci_add_record(NULL, KIND_STREAMS, counts_bytes(0),
                        (struct references){.first = ttci_workload_offset(workload)});
    }
}

struct stream_start ttci_find_stream(struct thread_rows *rows, uint64_t marked_nanos, uint64_t now) {
    struct workload *workload = rows->workload;
    uint64_t own = rows->last_step_nanos;
    uint64_t last = atomic_exchange(&workload->state.last_step_nanos, now);
    rows->last_step_nanos = now;
    uint64_t earliest = max_of(load_relaxed(&ttci_restarted_nanos), rows->thread->taken_nanos);
    /* Ops that are recorded late say nothing about what their thread was doing at the time. */
    if (last != own && !load_relaxed(&workload->state.has_streams) && !load_relaxed(&workload->has_late_ops) &&
        was_in_step_at(rows, last, marked_nanos, own < earliest ? 0 : own)) {
        declare_streams(workload);
    }
    return (struct stream_start){load_relaxed(&workload->state.has_streams), own < earliest,
                                 min_of(max_of(own, earliest), now)};
}

void ttci_count_chip_steps(struct thread_rows *rows) {
    for (struct chip_activity *chip = rows->chips; chip != NULL; chip = chip->next_of_thread) {
        uint64_t end_nanos = load_relaxed(&chip->last_end_nanos);
        if (end_nanos != chip->counted_until_nanos && chip->steps != NULL) {
            add_shared(&chip->steps->count, 1);
        }
        chip->counted_until_nanos = end_nanos;
    }
}

void ttci_count_task_step(struct workload *workload, uint64_t chips) {
    declare_streams(workload);
    for (struct chip_activity *chip = load_acquire(&ttci_chips); chip != NULL && chips != 0; chip = chip->next) {
        uint64_t bit = chip->device < 64 ? 1ULL << chip->device : 0;
        if ((chips & bit) != 0 && chip->rows->workload == workload && chip->steps != NULL) {
            add_shared(&chip->steps->count, 1);
            chips &= ~bit;
        }
    }
}
