#include "record/users.h"

#include "base/clocks.h"
#include "base/lock.h"
#include "base/memory.h"
#include "record/periods.h"
#include "record/step_counters.h"

/* Deliveries that are this close belong to one period. It allows for the time that a caller takes to state them. */
enum { COHORTS = 8, MAX_PAUSE_NANOS = 200000 };

/* A moment, with the workload's totals of prefill by then. */
struct moment {
    uint64_t nanos;
    uint64_t prefill_nanos;
    uint64_t prompt_tokens;
};

/* Users who have waited since the same moment. */
struct cohort {
    uint32_t count;
    struct moment since;
};

/* The lock guards all but the first field. */
struct users {
    word waiting_since_nanos; /* since when there has always been a request, or 0 if there is none */
    struct latency latency;
    bool has_stated_deliveries;
    struct moment counted;      /* how far the time with users has been counted */
    uint64_t undelivered_nanos; /* the part of that time since the last tokens */
    struct cohort cohorts[COHORTS];
    int cohort_count;
};

static struct users *users_of(struct workload *workload) {
    struct workload *decode = ttci_decode_of(workload, false);
    return decode == NULL ? NULL : load_acquire(&decode->state.users);
}

/* Takes the lock unless it returns NULL. `*rows` is then this thread's rows of the decode workload. */
static struct users *lock_users(struct workload *workload, struct thread_rows **rows) {
    struct workload *decode = ttci_decode_of(workload, true);
    *rows = decode == NULL ? NULL : ttci_rows_of(decode);
    if (*rows == NULL || (load_acquire(&decode->state.users) == NULL && ttci_is_full(NULL))) {
        return NULL;
    }
    ttci_lock();
    struct users *users = load_relaxed(&decode->state.users);
    if (users == NULL && (users = ttci_allocate(sizeof *users)) != NULL) {
        users->latency.requests = ttci_add_record(NULL, KIND_REQUESTS, sizeof(struct requests_record),
                                                  (struct references){.first = ttci_workload_offset(decode)});
        users = users->latency.requests == NULL ? NULL : users;
        store_release(&decode->state.users, users);
    }
    if (users == NULL) {
        ttci_unlock();
    }
    return users;
}

static uint32_t running_of(const struct users *users) {
    return (uint32_t)load_relaxed(&users->latency.requests->running);
}

/*
 * Time belongs to the number of users at the delivery that ends it, as their waits do. So a prefill lowers the
 * throughput and raises the latency of the batch that its user joins.
 */
static void end_interval(struct users *users, uint32_t count, uint32_t tokens) {
    ttci_add_load(&users->latency, count, users->undelivered_nanos, tokens);
    users->undelivered_nanos = 0;
}

/* Counts the `nanos` before `now`, in which there were this many users, and the tokens that they got at the end. */
static void count_time(struct users *users, struct thread_rows *rows, uint32_t count, uint64_t nanos, uint64_t now,
                       uint32_t tokens) {
    if (count > 0) {
        users->undelivered_nanos += nanos;
        if (tokens > 0) {
            end_interval(users, count, tokens);
        }
        ttci_add_to_period(rows, now - min_of(nanos, now), now, tokens, MAX_PAUSE_NANOS);
        ttci_add_step_counters(rows,
                               (uint64_t[STEP_COUNTERS]){[STEP_ACTIVE_TIME] = nanos, [STEP_ACTIVE_TOKENS] = tokens}, 0);
    }
}

static void count_until(struct users *users, struct thread_rows *rows, uint64_t now, uint32_t tokens) {
    count_time(users, rows, running_of(users), now - users->counted.nanos, now, tokens);
    users->counted.nanos = now;
}

static void join(struct users *users, uint32_t count) {
    if (users->cohort_count < COHORTS) {
        users->cohorts[users->cohort_count++] = (struct cohort){.since = users->counted};
    }
    users->cohorts[users->cohort_count - 1].count += count;
}

/* Those who leave are taken from the oldest cohorts, since a request ends just after a delivery. */
static void leave(struct users *users, uint32_t count) {
    for (struct cohort *cohort = users->cohorts; count > 0; cohort++) {
        uint32_t leaving = (uint32_t)min_of(count, cohort->count);
        cohort->count -= leaving;
        count -= leaving;
    }
}

static void change_users(struct users *users, struct thread_rows *rows, uint32_t running, uint64_t now) {
    uint32_t before = running_of(users);
    count_until(users, rows, now, 0);
    if (running > before) {
        users->cohort_count = before == 0 ? 0 : users->cohort_count;
        join(users, running - before);
        ttci_add_step_counters(rows, (uint64_t[STEP_COUNTERS]){[STEP_FIRST_TOKENS] = running - before}, 0);
    } else {
        leave(users, before - running);
    }
}

void ttci_set_requests(struct workload *workload, uint32_t running, uint32_t queued) {
    struct thread_rows *rows = NULL;
    struct users *users = lock_users(workload, &rows);
    if (users == NULL) {
        return;
    }
    struct requests_record *requests = users->latency.requests;
    uint64_t now = now_nanos();
    if (!users->has_stated_deliveries && running != running_of(users)) {
        change_users(users, rows, running, now);
    }
    if (running == 0 && running_of(users) > 0) {
        end_interval(users, running_of(users), 0);
    }
    if (running == 0 && queued == 0) {
        store_relaxed(&users->waiting_since_nanos, 0);
    } else if (load_relaxed(&users->waiting_since_nanos) == 0) {
        store_relaxed(&users->waiting_since_nanos, now);
        store_relaxed(&requests->progress_nanos, now);
    }
    store_release(&requests->running, running);
    store_release(&requests->queued, queued);
    store_release(&requests->is_stated, 1);
    ttci_unlock();
}

void ttci_record_delivery(struct workload *workload, uint32_t count, uint64_t nanos, uint32_t tokens,
                          uint32_t first_tokens) {
    struct thread_rows *rows = NULL;
    struct users *users = lock_users(workload, &rows);
    if (users == NULL) {
        return;
    }
    uint64_t now = now_nanos();
    users->has_stated_deliveries = true;
    count_time(users, rows, count, nanos, now, tokens);
    if (tokens > 0 || first_tokens > 0) {
        const uint64_t amounts[STEP_COUNTERS] = {
            [STEP_TOKENS] = tokens, [STEP_TIMED_TOKENS] = tokens, [STEP_FIRST_TOKENS] = first_tokens};
        ttci_add_step_counters(rows, amounts, 0);
        store_relaxed(&users->latency.requests->progress_nanos, now);
    }
    ttci_unlock();
}

void ttci_record_wait(struct workload *workload, const struct wait *wait) {
    struct thread_rows *rows = NULL;
    struct users *users = lock_users(workload, &rows);
    if (users != NULL) {
        ttci_add_wait(&users->latency, wait);
        ttci_unlock();
    }
}

bool ttci_knows_users(struct workload *workload) {
    return users_of(workload) != NULL;
}

uint64_t ttci_step_start(struct workload *workload, uint64_t last_nanos, uint64_t work_nanos) {
    const struct users *users = users_of(workload);
    if (users == NULL) {
        return last_nanos != 0 && work_nanos < last_nanos + IDLE_NANOS ? min_of(last_nanos, work_nanos) : work_nanos;
    }
    uint64_t since = load_relaxed(&users->waiting_since_nanos);
    return since == 0 ? work_nanos : min_of(max_of(last_nanos, since), work_nanos);
}

void ttci_note_progress(struct workload *workload, uint64_t now) {
    const struct users *users = users_of(workload);
    if (users != NULL) {
        store_relaxed(&users->latency.requests->progress_nanos, now);
    }
}

/* Divides the wait of `count` users into its phases. It ends with a decode step that did `work_nanos` of work. */
static void add_wait(struct users *users, uint32_t count, struct moment since, uint64_t work_nanos) {
    uint64_t nanos = users->counted.nanos - since.nanos;
    uint64_t decode = min_of(work_nanos, nanos);
    uint64_t prefill = min_of(users->counted.prefill_nanos - since.prefill_nanos, nanos - decode);
    struct wait wait = {running_of(users),
                        count,
                        {[PHASE_DECODE] = decode, [PHASE_PREFILL] = prefill, [PHASE_HOST] = nanos - decode - prefill},
                        users->counted.prompt_tokens - since.prompt_tokens};
    ttci_add_wait(&users->latency, &wait);
}

static void deliver(struct users *users, struct thread_rows *rows, const struct step *step, uint64_t work_nanos) {
    uint64_t now = now_nanos();
    count_until(users, rows, now, step->tokens);
    if (step->stream != NULL || step->is_task) {
        /* A stream serves only some of the users, who have waited for as long as its step. */
        struct moment since = users->counted;
        since.nanos -= min_of(step->nanos, now);
        add_wait(users, step->is_timed ? (uint32_t)min_of(step->tokens, running_of(users)) : 0, since, work_nanos);
    } else {
        for (int i = 0; i < users->cohort_count; i++) {
            add_wait(users, users->cohorts[i].count, users->cohorts[i].since, work_nanos);
        }
    }
    users->cohort_count = 0;
    join(users, running_of(users));
}

bool ttci_serve_users(struct thread_rows *rows, const struct step *step) {
    struct users *users = users_of(rows->workload);
    if (users == NULL) {
        return false;
    }
    bool is_decode = !rows->workload->is_secondary;
    uint64_t pause_nanos = step->work_start_nanos - min_of(step->start_nanos, step->work_start_nanos);
    uint64_t work_nanos = step->is_timed ? step->nanos - min_of(pause_nanos, step->nanos) : 0;
    ttci_lock();
    store_relaxed(&users->latency.requests->progress_nanos, now_nanos());
    if (!is_decode) {
        users->counted.prefill_nanos += work_nanos;
        users->counted.prompt_tokens += step->tokens;
    } else if (!users->has_stated_deliveries && step->tokens > 0) {
        deliver(users, rows, step, step->is_timed ? work_nanos : UINT64_MAX);
    }
    ttci_unlock();
    return is_decode;
}
