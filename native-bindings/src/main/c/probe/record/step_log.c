#include "record/step_log.h"

#include "base/clocks.h"
#include "base/lock.h"
#include "base/memory.h"
#include "record/growth.h"
#include "record/timelines.h"

enum {
    COMPARED_STEPS = 32,
    /* The host's scheduler alone causes delays up to this. */
    HOST_NOISE_NANOS = 10000000,
    /* How long a slow step waits for another thread to finish writing a timeline. Other steps do not wait. */
    TIMELINE_WAIT_NANOS = 1000000,
};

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

static void insert_sorted(uint64_t *values, uint64_t count, uint64_t value) {
    for (; count > 0 && values[count - 1] > value; count--) {
        values[count] = values[count - 1];
    }
    values[count] = value;
}

/* Compares a step with those just before it. SlowRule.java is the same rule for a profile. */
static struct logged_step compare(const struct log_record *log, const struct step *step) {
    uint64_t nanos[COMPARED_STEPS];
    uint64_t tokens[COMPARED_STEPS];
    uint64_t count = 0;
    uint64_t steps = load_relaxed(&log->steps);
    for (uint64_t index = steps - min_of(steps, COMPARED_STEPS); index < steps; index++) {
        const struct step_record *record = &log->ring[index % STEP_RECORDS];
        if (load_acquire(&record->end_unix_nanos) != 0) {
            insert_sorted(nanos, count, load_relaxed(&record->nanos));
            insert_sorted(tokens, count++, load_relaxed(&record->tokens));
        }
    }
    struct logged_step logged = {.median_nanos = count == 0 ? 0 : nanos[(count - 1) / 2]};
    if (count >= WARM_UP_STEPS) {
        uint64_t threshold = step->nanos / 3 * 2;
        /* A step with more tokens than usual, such as a long prompt, may take proportionally longer. */
        uint64_t usual_tokens = tokens[(count - 1) / 2];
        if (usual_tokens > 0 && step->tokens > usual_tokens) {
            threshold = threshold / step->tokens * usual_tokens;
        }
        logged.is_slow = nanos[(3 * count - 1) / 4] < threshold &&
                         (!step->is_on_host || step->nanos - logged.median_nanos >= HOST_NOISE_NANOS);
    }
    return logged;
}

static void append(struct log_record *log, const struct step *step, struct logged_step *logged) {
    logged->end_unix_nanos = nanos_on(CLOCK_REALTIME) - step->age_nanos;
    logged->number = add_shared(&log->steps, 1) + 1;
    struct step_record *record = &log->ring[(logged->number - 1) % STEP_RECORDS];
    store_relaxed(&record->end_unix_nanos, 0);
    atomic_thread_fence(memory_order_release);
    store_relaxed(&record->nanos, step->nanos);
    store_relaxed(&record->tokens, step->tokens);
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

void ttci_log_step(struct workload *workload, const struct step *step) {
    struct step_log *log = log_of(workload);
    if (log == NULL || log->record == NULL) {
        return;
    }
    struct logged_step logged = compare(log->record, step);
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
