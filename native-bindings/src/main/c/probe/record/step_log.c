#include "record/step_log.h"

#include "base/clocks.h"
#include "base/lock.h"
#include "base/memory.h"
#include "record/growth.h"
#include "record/timelines.h"
#include "record/usual_step.h"

/* How long a slow step waits for another thread to finish writing a timeline. Other steps do not wait. */
enum { TIMELINE_WAIT_NANOS = 1000000 };

struct step_log {
    struct log_record *record; /* NULL when the segment had no space for it */
    atomic_bool is_writing;    /* the thread that sets this owns the next two */
    struct timelines timelines;
    struct growth growth;
};

static struct step_log *log_of(struct workload *workload) {
    if (load_acquire(&workload->state.log) == NULL) {
        ttci_lock();
        struct step_log *log = load_relaxed(&workload->state.log) == NULL ? ttci_allocate(sizeof *log) : NULL;
        if (log != NULL) {
            log->record = ttci_append_for_steps(KIND_LOG, sizeof *log->record);
            if (log->record != NULL) {
                log->record->workload = ttci_workload_offset(workload);
                ttci_publish();
            }
            store_release(&workload->state.log, log);
        }
        ttci_unlock();
    }
    return load_acquire(&workload->state.log);
}

static void append(struct log_record *log, const struct step *step, struct logged_step *logged) {
    logged->end_unix_nanos = nanos_on(CLOCK_REALTIME) - step->age_nanos;
    logged->number = add_shared(&log->steps, 1) + 1;
    struct step_record *record = &log->ring[(logged->number - 1) % STEP_RECORDS];
    store_relaxed(&record->end_unix_nanos, 0);
    atomic_thread_fence(memory_order_release);
    store_relaxed(&record->nanos, step->nanos);
    store_relaxed(&record->flags, logged->is_slow ? SLOW_STEP_FLAG : 0);
    store_release(&record->end_unix_nanos, logged->end_unix_nanos);
}

static bool start_writing(struct step_log *log, bool is_slow) {
    uint64_t deadline = is_slow ? now_nanos() + TIMELINE_WAIT_NANOS : 0;
    while (atomic_exchange(&log->is_writing, true)) {
        if (now_nanos() > deadline) {
            return false;
        }
    }
    return true;
}

void ttci_log_step(struct thread_rows *rows, const struct step *step) {
    struct workload *workload = rows->workload;
    struct step_log *log = log_of(workload);
    if (log == NULL || log->record == NULL) {
        return;
    }
    bool is_warm_up = load_relaxed(&log->record->steps) < WARM_UP_STEPS;
    struct verdict verdict = step->is_timed ? ttci_judge_step(rows, step, is_warm_up) : (struct verdict){0};
    struct logged_step logged = {.median_nanos = verdict.usual_nanos, .is_slow = verdict.is_slow};
    if (step->is_timed && !(logged.is_slow && step->may_be_idle)) {
        append(log->record, step, &logged);
    }
    bool is_slow = logged.number != 0 && logged.is_slow;
    bool is_writing = start_writing(log, is_slow);
    /* Growth is measured between two steps' ends, which needs them to be of one stream. */
    if (is_writing && ttci_keep_timeline(&log->timelines, log->record, workload, step, &logged) &&
        step->stream == NULL) {
        ttci_sample_growth(&log->growth, log->record, workload, step, is_slow ? 0 : logged.number);
    }
    /* After its timeline is published, so that a reader who sees the count can also find the culprit. */
    if (is_slow) {
        atomic_fetch_add(&log->record->slow_steps, 1);
    }
    if (is_writing) {
        store_release(&log->is_writing, false);
    }
}
