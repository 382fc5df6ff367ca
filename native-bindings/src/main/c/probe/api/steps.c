/* The public calls that end a step whose beginning the program did not mark. */
#include "api/startup.h"
#include "record/busy_time.h"
#include "record/periods.h"
#include "record/seconds.h"
#include "record/step_end.h"
#include "record/streams.h"
#include "record/users.h"
#include "ttcensus.h"

static struct thread_rows *rows_of(struct workload *workload) {
    ttci_start();
    return ttci_rows_of(workload);
}

void ttc_step(uint32_t tokens) {
    struct thread_rows *rows = rows_of(load_acquire(&ttci_workload));
    if (rows == NULL) {
        return;
    }
    uint64_t now = now_nanos();
    uint64_t last = atomic_exchange(&ttci_step_clock, now);
    struct stream_start own = ttci_find_stream(rows, 0, now);
    bool is_first = own.is_stream ? own.is_first : (last & STEP_CLOCK_RESTARTED) != 0;
    uint64_t since = own.is_stream ? own.since_nanos : min_of(last & ~STEP_CLOCK_RESTARTED, now);
    struct step step = {.tokens = tokens, .is_on_host = true, .stream = own.is_stream ? rows : NULL};
    step.busy = ttci_busy_time(rows->workload, step.stream, since, now);
    bool has_brackets = step.busy.first_start_nanos != 0;
    /*
     * A stream's step must have ops of its own. Without streams, a step whose predecessor was ended by another thread
     * may belong to a stream that has not shown itself yet, so its start is unknown.
     */
    bool has_start = own.is_stream ? step.busy.nanos > 0 : last == rows->thread->last_step_nanos;
    step.is_timed = is_first ? has_brackets : has_start;
    rows->thread->last_step_nanos = now;
    bool knows_users = ttci_knows_users(rows->workload);
    step.start_nanos = since;
    if (has_brackets || knows_users) {
        step.work_start_nanos = step.busy.first_start_nanos;
        step.start_nanos =
            ttci_step_start(rows->workload, is_first ? 0 : since, has_brackets ? step.work_start_nanos : now);
        step.start_nanos = max_of(step.start_nanos, since);
        step.is_timed &= has_brackets || step.start_nanos < now;
        step.idle_nanos = is_first ? 0 : step.start_nanos - since;
    }
    step.nanos = now - step.start_nanos;
    step.lacks_ops = !ttci_is_all_recorded(step.start_nanos);
    step.may_be_idle = !has_brackets && !knows_users && step.nanos >= IDLE_NANOS && 2 * step.busy.nanos < step.nanos;
    if (step.is_timed || (!is_first && step.nanos < IDLE_NANOS)) {
        step.period_start_nanos = step.start_nanos;
    }
    ttci_end_step(rows, &step);
}

static struct step timed_elsewhere(uint32_t tokens, double seconds, uint64_t since_nanos) {
    uint64_t nanos = ttci_nanos_or(seconds, UINT64_MAX);
    return (struct step){.tokens = tokens,
                         .is_timed = nanos != UINT64_MAX,
                         .nanos = nanos,
                         .lacks_ops = !ttci_is_all_recorded(since_nanos)};
}

void ttc_record_step(uint32_t tokens, double seconds) {
    ttc_record_step_busy(tokens, seconds, -1);
}

void ttc_record_step_busy(uint32_t tokens, double seconds, double busy_seconds) {
    struct thread_rows *rows = rows_of(recording_workload());
    if (rows == NULL) {
        return;
    }
    uint64_t now = rows->thread->last_step_nanos = now_nanos();
    uint64_t since = atomic_exchange(&ttci_step_clock, now) & ~STEP_CLOCK_RESTARTED;
    struct stream_start own = ttci_find_stream(rows, 0, now);
    since = own.is_stream ? own.since_nanos : since;
    struct step step = timed_elsewhere(tokens, seconds, since);
    step.is_on_host = rows->workload->clock == CLOCK_KIND_HOST;
    step.stream = own.is_stream ? rows : NULL;
    step.ops_since_nanos = own.is_stream ? since : 0;
    step.busy = ttci_busiest_chip(rows->workload, step.stream, since);
    step.busy.nanos = ttci_nanos_or(busy_seconds, step.busy.nanos);
    if (step.is_timed && load_relaxed(&ttci_last_step_nanos) != 0) {
        store_relaxed(&ttci_last_step_nanos, now); /* or the next marked step would count this one's time too */
    }
    ttci_end_step(rows, &step);
}

void ttc_record_task_step(uint32_t tokens, double seconds, double context, uint64_t chips) {
    struct thread_rows *rows = rows_of(recording_workload());
    if (rows == NULL) {
        return;
    }
    uint64_t now = now_nanos();
    struct step step = timed_elsewhere(tokens, seconds, now);
    step.is_task = step.is_on_host = step.lacks_ops = true;
    if (step.is_timed && step.nanos < now) {
        step.start_nanos = step.period_start_nanos = now - step.nanos;
    }
    set_context(&step, context);
    ttci_count_task_step(rows->workload, chips);
    ttci_end_step(rows, &step);
}

void ttc_record_late_step(uint32_t tokens, double seconds, double context, double age_seconds) {
    struct thread_rows *rows = rows_of(recording_workload());
    if (rows == NULL) {
        return;
    }
    uint64_t since = rows->last_late_step_nanos;
    struct step step = timed_elsewhere(tokens, seconds, since);
    rows->last_late_step_nanos = now_nanos();
    step.is_late = step.is_on_host = true;
    step.busy = ttci_busiest_chip(rows->workload, NULL, since);
    step.busy.is_known &= step.busy.nanos > 0;
    step.age_nanos = ttci_nanos_or(age_seconds, 0);
    set_context(&step, context);
    ttci_end_step(rows, &step);
}
