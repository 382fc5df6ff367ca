/* The public calls that record: spans, times taken elsewhere, and losses. Every descriptor takes this path. */
#include "api/marked_steps.h"
#include "api/startup.h"
#include "base/clocks.h"
#include "base/stopwatch.h"
#include "record/busy_time.h"
#include "record/counters.h"
#include "record/keys.h"
#include "record/outliers.h"
#include "record/replays.h"
#include "record/seconds.h"
#include "record/threads.h"
#include "record/workloads.h"
#include "segment/gate.h"
#include "segment/segment.h"
#include "ttcensus.h"

struct __attribute__((may_alias)) span {
    uint64_t start_nanos;
    struct entry *entry; /* NULL once it has ended */
    struct bracket *bracket;
    uint32_t rearms;
    uint32_t after;
};

_Static_assert(sizeof(struct span) == sizeof(ttc_span), "a span fits the caller's storage");

struct sample {
    uint64_t end_nanos;
    uint64_t nanos; /* rounded up */
    double exact_nanos;
    femtos time;
};

/* The histogram's upper bounds, in nanoseconds. */
static const uint64_t BOUNDS[DURATION_BUCKETS] = {1000,       2000,       5000,       10000,       20000,     50000,
                                                  100000,     200000,     500000,     1000000,     2000000,   5000000,
                                                  10000000,   20000000,   50000000,   100000000,   200000000, 500000000,
                                                  1000000000, 2000000000, 5000000000, 10000000000, UINT64_MAX};

/* A row's times mostly stay in one bucket, so each entry caches the last one. Outliers are found on a cache miss. */
static __attribute__((noinline)) void choose_bucket(struct entry *entry, femtos time, uint64_t nanos) {
    int bucket = 0;
    while (nanos > BOUNDS[bucket]) {
        bucket++;
    }
    entry->bucket = entry->durations == NULL ? &entry->no_bucket : &entry->durations[bucket];
    entry->bucket_low = bucket == 0 ? 0 : BOUNDS[bucket - 1] + 1;
    entry->bucket_width = ttci_check_sample(entry, time, nanos) ? 0 : BOUNDS[bucket] - entry->bucket_low + 1;
}

static __attribute__((noinline)) struct entry *look_up_entry(struct workload *workload, uint32_t id) {
    if (!ttci_is_key(id)) {
        return &ttci_entry_when_off;
    }
    ttci_start();
    return ttci_entry_of(ttci_rows_of(workload), id);
}

static inline struct entry *entry_of(struct workload *workload, ttc_key key) {
    const struct thread_rows *rows = ttci_last_rows;
    uint32_t id = key & KEY_ID_MASK;
    if (likely(rows != NULL && rows->workload == workload && id < rows->capacity && rows->entries[id] != NULL)) {
        return rows->entries[id];
    }
    return look_up_entry(workload, id);
}

/*
 * Adds a descriptor to its chip's activity, to the thread's ring buffer and, if it was clean, to its row. Every load
 * comes before the first store: where speculative store bypass is off, a load waits for earlier stores.
 */
static inline __attribute__((always_inline)) void account(struct entry *entry, struct sample sample, bool clean,
                                                          const struct op_details *details) {
    if (clean && !likely(sample.nanos - entry->bucket_low < entry->bucket_width)) {
        choose_bucket(entry, sample.time, sample.nanos);
    }
    struct chip_activity *chip = entry->chip;
    struct thread_state *thread = entry->thread;
    uint32_t key = (uint32_t)entry->ids;
    uint64_t busy_nanos = load_relaxed(&chip->busy_nanos);
    uint64_t head = load_relaxed(&thread->ring_head);
    uint64_t place = head & load_acquire(&thread->ring_mask);
    struct ring_op *op = &load_relaxed(&thread->ring)[place];
    if (clean) {
        struct update update = begin_update(entry->clean, CLEAN_COUNTERS);
        uint64_t ops = load_relaxed(&update.from[CLEAN_OPS]);
        femtos time = time_in(update.from, CLEAN_TIME_LOW) + sample.time;
        uint64_t squares = plus_real(update.from, CLEAN_SQUARES, sample.exact_nanos * sample.exact_nanos);
        store_relaxed(entry->bucket, load_relaxed(entry->bucket) + 1);
        store_relaxed(&update.to[CLEAN_OPS], ops + 1);
        set_time(update.to, CLEAN_TIME_LOW, time);
        store_relaxed(&update.to[CLEAN_SQUARES], squares);
        commit(update);
    }
    store_relaxed(&chip->last_key, key);
    store_relaxed(&chip->last_end_nanos, sample.end_nanos);
    store_relaxed(&chip->busy_nanos, busy_nanos + sample.nanos);
    store_relaxed(&op->nanos, sample.nanos);
    store_relaxed(&op->end_nanos, sample.end_nanos);
    store_relaxed(&op->entry, (uintptr_t)entry + (details == NULL ? 0 : HAS_DETAILS));
    if (details != NULL) {
        load_relaxed(&thread->details)[place] = *details;
    }
    store_release(&thread->ring_head, head + 1);
}

static inline struct sample timed(uint64_t start_nanos, uint64_t end_nanos) {
    uint64_t nanos = likely(end_nanos > start_nanos) ? end_nanos - start_nanos : 0;
    return (struct sample){end_nanos, nanos, (double)(int64_t)nanos, (femtos)nanos * FEMTOS_PER_NANO};
}

static int lose(struct workload *workload, enum loss loss, uint64_t nanos) {
    if (loss != LOSSES) {
        ttci_start();
        ttci_lose(workload, loss, 1, nanos);
    }
    return -1;
}

/* Returns NULL when all are taken. The descriptor is then timed as usual, but a hang in it does not show. */
static inline struct bracket *free_bracket(const struct thread_state *thread) {
    struct bracket *bracket = thread->brackets;
    for (int left = OPEN_BRACKETS; left > 0; left--, bracket++) {
        if (likely(load_relaxed(&bracket->start_nanos) == 0)) {
            return bracket;
        }
    }
    return NULL;
}

void ttc_begin(ttc_span *storage, ttc_key key) {
    struct span *span = (struct span *)storage;
    if (span == NULL) {
        return;
    }
    struct entry *entry = entry_of(load_acquire(&ttci_workload), key);
    if (!likely(entry->rows != NULL)) {
        *span = entry->loss == LOSSES ? (struct span){0} : (struct span){.start_nanos = now_nanos(), .entry = entry};
        return;
    }
    struct bracket *bracket = free_bracket(entry->thread);
    uint64_t start_nanos = read_stopwatch(&entry->thread->stopwatch, false);
    if (likely(bracket != NULL)) {
        atomic_thread_fence(memory_order_release);
        store_relaxed(&bracket->ids, entry->ids);
        store_release(&bracket->start_nanos, start_nanos);
    }
    *span = (struct span){.start_nanos = start_nanos, .entry = entry, .bracket = bracket};
}

static bool began_before_fork(const struct entry *entry) {
    return entry->rows != NULL && entry->thread->generation != ttci_generation;
}

/* If the thread that began it has exited, the bracket may have passed to another span. */
static void close_bracket(const struct span *span) {
    if (span->bracket == NULL) {
        return;
    }
    pass_gate();
    uint64_t start = load_relaxed(&span->bracket->start_nanos);
    while ((start & ~ORPHANED) == span->start_nanos &&
           !atomic_compare_exchange_weak(&span->bracket->start_nanos, &start, 0)) {
    }
}

void ttc_rearm(ttc_span *storage) {
    struct span *span = (struct span *)storage;
    if (span == NULL || span->entry == NULL) {
        return;
    }
    if (span->rearms == 0 && span->entry->rows != NULL) {
        span->after = ttci_key_before(span->entry);
    }
    span->rearms += span->rearms < UINT32_MAX;
}

/* Handles every case except a clean descriptor that ends on the thread that began it. */
static __attribute__((noinline)) void end_slow_path(struct span *ended, bool failed) {
    uint64_t end_nanos = now_nanos();
    struct span span = *ended;
    struct entry *entry = span.entry;
    ended->entry = NULL;
    if (began_before_fork(entry)) {
        return; /* the parent counts it */
    }
    close_bracket(&span);
    struct workload *workload = entry->rows == NULL ? load_acquire(&ttci_workload) : entry->rows->workload;
    entry = entry->rows == NULL ? entry : look_up_entry(workload, entry->id);
    struct sample sample = timed(span.start_nanos, end_nanos);
    if (entry->rows == NULL) {
        lose(workload, entry->loss, sample.nanos);
        return;
    }
    bool clean = span.rearms == 0 && !failed;
    uint32_t after = failed && span.rearms == 0 ? ttci_key_before(entry) : span.after;
    begin_writing(&entry->thread->is_writing);
    if (!clean && !ttci_add_unclean(entry, sample.time, span.rearms, failed, after)) {
        lose(workload, LOSS_TABLE_FULL, sample.nanos);
    }
    account(entry, sample, clean, clean ? NULL : &(struct op_details){NO_START, span.rearms, failed});
    end_writing(&entry->thread->is_writing);
}

void ttc_end(ttc_span *storage) {
    struct span *span = (struct span *)storage;
    if (!likely(span != NULL && span->entry != NULL)) {
        return;
    }
    struct entry *entry = span->entry;
    struct bracket *bracket = span->bracket;
    if (likely(bracket != NULL && entry->rows == ttci_last_rows && span->rearms == 0)) {
        struct thread_state *thread = entry->thread;
        struct sample sample = timed(span->start_nanos, read_stopwatch(&thread->stopwatch, true));
        begin_writing(&thread->is_writing);
        account(entry, sample, true, NULL);
        span->entry = NULL;
        store_release(&bracket->start_nanos, 0);
        end_writing(&thread->is_writing);
    } else {
        end_slow_path(span, false);
    }
}

void ttc_fail(ttc_span *storage) {
    struct span *span = (struct span *)storage;
    if (span != NULL && span->entry != NULL) {
        end_slow_path(span, true);
    } else {
        ttci_fail_marked_step(storage);
    }
}

void ttc_cancel(ttc_span *storage) {
    struct span *span = (struct span *)storage;
    ttci_cancel_step(storage);
    if (span != NULL && span->entry != NULL) {
        if (!began_before_fork(span->entry)) {
            close_bracket(span);
        }
        span->entry = NULL;
    }
}

/* A caller's count, capped so that a stray -1 cannot wrap a counter and have the reader refuse the whole segment. */
static inline uint64_t capped_count(uint64_t count) {
    return count < UINT32_MAX ? count : UINT32_MAX;
}

static inline void note_if_late(struct workload *workload) {
    if (ttci_thread_workload != NULL && !likely(load_relaxed(&workload->has_late_ops))) {
        store_relaxed(&workload->has_late_ops, true);
    }
}

enum outcome { CLEAN, RECOVERED, FAILED };

static int record(ttc_key key, double seconds, uint64_t rearms, enum outcome outcome, uint64_t start_nanos) {
    if (!ttci_is_key(key & KEY_ID_MASK)) {
        return -1;
    }
    struct workload *workload = recording_workload();
    femtos time = 0;
    enum loss fault = (key & KEY_ID_MASK) == KEY_ZERO_TILES ? LOSS_ZERO_TILES : ttci_femtos_of(seconds, &time);
    fault = fault == LOSSES && outcome == RECOVERED && rearms == 0 ? LOSS_NO_REARM : fault;
    if (fault != LOSSES) {
        return lose(workload, fault, 0);
    }
    uint64_t nanos = ceil_nanos(time);
    uint64_t end_nanos = now_nanos();
    struct entry *entry = entry_of(workload, key);
    if (entry->rows == NULL) {
        return lose(workload, entry->loss, nanos);
    }
    note_if_late(workload);
    begin_writing(&entry->thread->is_writing);
    bool clean = outcome == CLEAN;
    if (!clean && !ttci_add_unclean(entry, time, capped_count(rearms), outcome == FAILED, ttci_key_before(entry))) {
        end_writing(&entry->thread->is_writing);
        return lose(workload, LOSS_TABLE_FULL, nanos);
    }
    if (end_nanos - load_relaxed(&entry->chip->last_end_nanos) < nanos) {
        store_relaxed(&ttci_last_overlap_nanos, end_nanos);
    }
    struct op_details details = {start_nanos, (uint32_t)capped_count(rearms), outcome == FAILED};
    bool has_details = !clean || start_nanos != NO_START;
    account(entry, (struct sample){end_nanos, nanos, seconds * 1e9, time}, clean, has_details ? &details : NULL);
    end_writing(&entry->thread->is_writing);
    return 0;
}

int ttc_record(ttc_key key, double seconds) {
    return record(key, seconds, 0, CLEAN, NO_START);
}

int ttc_record_recovered(ttc_key key, double seconds, uint64_t rearms) {
    return record(key, seconds, rearms, RECOVERED, NO_START);
}

int ttc_record_at(ttc_key key, double start_seconds, double seconds, uint64_t rearms) {
    return record(key, seconds, rearms, rearms > 0 ? RECOVERED : CLEAN, ttci_nanos_or(start_seconds, NO_START));
}

int ttc_record_failed(ttc_key key, double start_seconds, double seconds, uint64_t rearms) {
    return record(key, seconds, rearms, FAILED, ttci_nanos_or(start_seconds, NO_START));
}

static struct untimed_record *untimed_of(struct entry *entry) {
    if (entry->untimed == NULL) {
        entry->untimed = ttci_add_record(quota_of(entry), KIND_UNTIMED, sizeof *entry->untimed,
                                         (struct references){.first = entry->clean_offset});
    }
    return entry->untimed;
}

int ttc_record_untimed(ttc_key key, uint64_t count) {
    struct workload *workload = recording_workload();
    struct entry *entry = entry_of(workload, key);
    struct untimed_record *untimed = entry->rows == NULL ? NULL : untimed_of(entry);
    if (untimed == NULL) {
        enum loss loss = entry->rows == NULL ? entry->loss : LOSS_TABLE_FULL;
        if (loss != LOSSES) {
            ttci_lose(workload, loss, capped_count(count), 0);
        }
        return -1;
    }
    if (count > 0) {
        note_if_late(workload);
        store_relaxed(&ttci_last_loss_nanos, now_nanos());
        begin_writing(&entry->thread->is_writing);
        store_release(&untimed->count, load_relaxed(&untimed->count) + capped_count(count));
        end_writing(&entry->thread->is_writing);
    }
    return 0;
}

void ttc_record_lost(const char *reason, uint64_t count) {
    ttci_start();
    ttci_lose(recording_workload(), ttci_loss_named(reason), capped_count(count), 0);
}
