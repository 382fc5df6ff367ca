#include "api/marked_steps.h"

#include "api/startup.h"
#include "base/clocks.h"
#include "base/lock.h"
#include "record/busy_time.h"
#include "record/periods.h"
#include "record/step_end.h"
#include "record/streams.h"
#include "record/users.h"
#include "record/workloads.h"
#include "segment/gate.h"
#include "segment/segment.h"

/*
 * A step in flight, stored in the caller's ttc_span. The calls for descriptors see it as a span that has ended, because
 * `no_entry` is NULL. It differs from such a span in that its last field is odd.
 */
struct __attribute__((may_alias)) mark {
    uint64_t start_nanos; /* including the pause before it, unless that was idle */
    const void *no_entry;
    struct workload *workload;
    uint32_t generation;
    uint32_t odd_slot; /* twice its place among the open steps, plus 1 */
};

_Static_assert(sizeof(struct mark) == sizeof(ttc_span), "a step fits the caller's storage");

/* Moves `time` forward only, since threads may arrive out of order. Returns its earlier value. */
static uint64_t advance(word *time, uint64_t nanos) {
    uint64_t before = load_relaxed(time);
    while (before < nanos && !atomic_compare_exchange_weak(time, &before, nanos)) {
    }
    return before;
}

static struct counts_record *open_steps_of(struct workload *workload) {
    if (load_acquire(&workload->open_steps) == NULL && !ttci_is_full(NULL)) {
        ttci_lock();
        if (load_relaxed(&workload->open_steps) == NULL) {
            store_release(&workload->open_steps,
                          ttci_add_record(NULL, KIND_OPEN_STEPS, counts_bytes(OPEN_STEPS),
                                          (struct references){.first = ttci_workload_offset(workload)}));
        }
        ttci_unlock();
    }
    return load_acquire(&workload->open_steps);
}

/* Returns OPEN_STEPS when all are taken. The step then counts as usual, but a hang in it does not show. */
static uint32_t take_slot(struct counts_record *open, uint64_t now) {
    for (uint32_t slot = 0; open != NULL && slot < OPEN_STEPS; slot++) {
        uint64_t vacant = 0;
        if (atomic_compare_exchange_strong(&open->counts[slot], &vacant, now)) {
            return slot;
        }
    }
    return OPEN_STEPS;
}

/* `pause_nanos` is UINT64_MAX if the caller does not know it. */
static void begin(struct mark *mark, uint64_t pause_nanos) {
    if (mark == NULL) {
        return;
    }
    ttci_start();
    *mark = (struct mark){0};
    struct workload *workload = recording_workload();
    const struct thread_rows *rows = ttci_rows_of(workload);
    if (rows != NULL) {
        struct counts_record *open = open_steps_of(workload);
        if (ttci_thread_workload != NULL) {
            store_relaxed(&workload->has_late_steps, true);
        }
        uint64_t last = load_relaxed(&workload->state.has_streams) ? 0 : load_relaxed(&ttci_last_step_nanos);
        uint64_t now = now_nanos();
        uint32_t slot = take_slot(open, now);
        ttci_note_progress(workload, now);
        *mark =
            (struct mark){.start_nanos = pause_nanos < now ? now - pause_nanos : ttci_step_start(workload, last, now),
                          .workload = workload,
                          .generation = ttci_generation,
                          .odd_slot = 2 * slot + 1};
        if (slot < OPEN_STEPS) {
            store_relaxed(&workload->state.step_owners[slot], rows->thread);
        }
    }
}

void ttc_step_begin(ttc_span *step) {
    begin((struct mark *)step, UINT64_MAX);
}

void ttc_step_begin_after(ttc_span *step, double pause_seconds) {
    begin((struct mark *)step, ttci_nanos_or(pause_seconds, UINT64_MAX));
}

static bool is_in_flight(const struct mark *mark) {
    return mark != NULL && mark->no_entry == NULL && mark->odd_slot % 2 == 1;
}

/* The thread that began it, or NULL if that is not known. */
static const struct thread_state *owner_of(const struct mark *mark) {
    bool has_slot = is_in_flight(mark) && mark->odd_slot / 2 < OPEN_STEPS;
    return has_slot ? load_relaxed(&mark->workload->state.step_owners[mark->odd_slot / 2]) : NULL;
}

/* Returns when its work began, or 0 unless it was a step in flight that this process began. */
static uint64_t close_mark(struct mark *mark) {
    if (!is_in_flight(mark)) {
        return 0;
    }
    uint32_t slot = mark->odd_slot / 2;
    mark->odd_slot = 0;
    if (mark->generation != ttci_generation) {
        return 0;
    }
    pass_gate();
    uint64_t began =
        slot < OPEN_STEPS ? atomic_exchange(&load_acquire(&mark->workload->open_steps)->counts[slot], 0) : 0;
    return max_of(began & ~ORPHANED, mark->start_nanos);
}

void ttci_cancel_step(ttc_span *storage) {
    close_mark((struct mark *)storage);
}

void ttci_fail_marked_step(ttc_span *storage) {
    struct mark *mark = (struct mark *)storage;
    struct thread_rows *rows = close_mark(mark) == 0 ? NULL : ttci_rows_of(mark->workload);
    if (rows != NULL) {
        uint64_t now = now_nanos();
        advance(&ttci_last_step_nanos, now);
        ttci_note_progress(mark->workload, now);
        ttci_fail_step(rows, now - mark->start_nanos);
    }
}

/* Returns the part of a step that no other step of its workload has counted. `until` is when the last of those ended.
 */
static uint64_t claim(struct workload *workload, uint64_t start_nanos, uint64_t until, uint64_t now) {
    if (start_nanos > until) {
        store_relaxed(&workload->steps_since_nanos, start_nanos);
        return now - start_nanos;
    }
    uint64_t nanos = now > until ? now - until : 0;
    uint64_t since = load_relaxed(&workload->steps_since_nanos);
    if (start_nanos < since && atomic_compare_exchange_strong(&workload->steps_since_nanos, &since, start_nanos)) {
        nanos += since - start_nanos; /* it was overtaken by a step that began later */
    }
    return nanos;
}

void ttc_step_end(ttc_span *step, uint32_t tokens, double context, double waited_seconds) {
    struct mark *mark = (struct mark *)step;
    const struct thread_state *owner = owner_of(mark);
    uint64_t work_start_nanos = close_mark(mark);
    if (work_start_nanos == 0) {
        return;
    }
    uint64_t now = now_nanos();
    uint64_t start_nanos = mark->start_nanos;
    uint64_t until = advance(&mark->workload->steps_until_nanos, now);
    uint64_t nanos = claim(mark->workload, start_nanos, until, now);
    advance(&ttci_last_step_nanos, now);
    struct thread_rows *rows = ttci_rows_of(mark->workload);
    if (rows == NULL) {
        return;
    }
    struct stream_start own = ttci_find_stream(rows, owner == rows->thread ? start_nanos : 0, now);
    if (own.is_stream) {
        /* Time that a stream shares with other streams counts in each of them. */
        until = own.is_first ? 0 : own.since_nanos;
        start_nanos = start_nanos < until ? until : ttci_step_start(mark->workload, until, start_nanos);
        nanos = now - start_nanos;
    }
    struct step ended = {.tokens = tokens,
                         .is_timed = true,
                         .nanos = nanos,
                         .start_nanos = now - nanos,
                         .work_start_nanos = work_start_nanos,
                         .is_on_host = true,
                         .stream = own.is_stream ? rows : NULL};
    if (rows->workload->clock == CLOCK_KIND_HOST && !load_relaxed(&rows->workload->has_late_ops)) {
        ended.busy = ttci_busy_time(rows->workload, ended.stream, ended.start_nanos, now);
        /* Without a bracket yet, the step's ops may be still to come. */
        ended.busy.is_known &= ended.busy.nanos > 0;
        /* Descriptors in the pause, such as a drafter's, are part of its work. */
        if (ended.busy.first_start_nanos != 0) {
            ended.work_start_nanos = min_of(work_start_nanos, ended.busy.first_start_nanos);
        }
    }
    ended.lacks_ops = !ttci_is_all_recorded(ended.start_nanos);
    set_context(&ended, context);
    uint64_t waited_nanos = ttci_nanos_or(waited_seconds, UINT64_MAX);
    ended.has_waited = waited_nanos != UINT64_MAX;
    ended.waited_nanos = ended.has_waited ? waited_nanos : 0;
    uint64_t pause_nanos = until != 0 && until < start_nanos ? start_nanos - until : 0;
    ended.idle_nanos = pause_nanos < IDLE_NANOS ? 0 : pause_nanos;
    ended.period_start_nanos = start_nanos - (pause_nanos - ended.idle_nanos);
    ttci_end_step(rows, &ended);
}
