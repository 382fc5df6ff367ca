#include "record/step_end.h"

#include "record/cpu_wait.h"
#include "record/file_watch.h"
#include "record/periods.h"
#include "record/step_counters.h"
#include "record/step_log.h"
#include "record/streams.h"
#include "record/users.h"
#include "segment/gate.h"

static void count_outside(const struct step *step, uint64_t amounts[STEP_COUNTERS]) {
    uint64_t examined_nanos = step->is_timed && step->busy.is_known ? step->nanos : 0;
    amounts[STEP_EXAMINED_TIME] = examined_nanos;
    amounts[STEP_OUTSIDE_TIME] = examined_nanos - min_of(step->busy.nanos, examined_nanos);
}

/* Where the program has not said who waits, the steps themselves show when it was decoding. */
static void count_activity(struct thread_rows *rows, const struct step *step, uint64_t amounts[STEP_COUNTERS]) {
    if (ttci_serve_users(rows, step) || step->tokens == 0) {
        return;
    }
    amounts[STEP_ASSUMED_IDLE_TIME] = step->idle_nanos;
    if (step->period_start_nanos != 0) {
        amounts[STEP_ACTIVE_TOKENS] = step->tokens;
        amounts[STEP_ACTIVE_TIME] = ttci_add_to_period(rows, step->period_start_nanos, step->start_nanos + step->nanos,
                                                       step->tokens, IDLE_NANOS);
    }
}

static void count(struct thread_rows *rows, const struct step *step) {
    uint64_t amounts[STEP_COUNTERS] = {
        [STEP_STEPS] = 1,
        [STEP_TOKENS] = step->tokens,
        [STEP_TIMED_TOKENS] = step->is_timed ? step->tokens : 0,
        [STEP_TIME] = step->is_timed ? step->nanos : 0,
        [STEP_CONTEXT_STEPS] = step->has_context,
        [STEP_WAITED_STEPS] = step->has_waited,
        [STEP_WAITED_TIME] = step->waited_nanos,
        [STEP_CPU_WATCHED_TIME] = step->cpu_watched_nanos,
        [STEP_CPU_WAIT_TIME] = step->cpu_wait_nanos,
    };
    count_outside(step, amounts);
    count_activity(rows, step, amounts);
    ttci_add_step_counters(rows, amounts, step->context);
    if (step->is_timed) {
        ttci_add_step_duration(rows->workload, step->nanos);
    }
}

void ttci_end_step(struct thread_rows *rows, struct step *step) {
    ttci_watch_file();
    begin_writing(&rows->thread->is_writing);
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
    } else if (step->busy.is_known) {
        uint64_t amounts[STEP_COUNTERS] = {0};
        count_outside(step, amounts);
        ttci_add_step_counters(rows, amounts, 0);
    }
    if (step->is_late || !load_relaxed(&rows->workload->has_late_steps)) {
        ttci_log_step(rows, step);
    }
    end_writing(&rows->thread->is_writing);
}

void ttci_fail_step(struct thread_rows *rows, uint64_t nanos) {
    begin_writing(&rows->thread->is_writing);
    ttci_add_step_counters(rows, (uint64_t[STEP_COUNTERS]){[STEP_FAILED_STEPS] = 1, [STEP_FAILED_TIME] = nanos}, 0);
    end_writing(&rows->thread->is_writing);
}
