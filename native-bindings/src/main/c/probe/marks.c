#include "marks.h"

#include "counters.h"
#include "lock.h"
#include "segment.h"
#include "spells.h"
#include "startup.h"
#include "steps.h"
#include "times.h"
#include "workloads.h"

/* To the calls for descriptors it looks like a span that has ended. Such a span never has an odd last field. */
struct __attribute__((may_alias)) mark {
    uint64_t start_nanos; /* with the pause before it */
    const void *no_entry;
    struct workload *workload;
    uint32_t generation;
    uint32_t odd_slot; /* twice its place among the open steps, plus 1 */
};

_Static_assert(sizeof(struct mark) == sizeof(ttc_span), "a step fits the caller's storage");

/* Returns what it held before. Two threads can arrive in another order than they read the clock. */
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
                          ttci_append_counts(NULL, KIND_OPEN_STEPS, ttci_workload_offset(workload), 0, OPEN_STEPS));
        }
        ttci_unlock();
    }
    return load_acquire(&workload->open_steps);
}

/* OPEN_STEPS when all are taken: the step then counts as usual, but a hang in it does not show. */
static uint32_t take_slot(struct counts_record *open, uint64_t now) {
    for (uint32_t slot = 0; open != NULL && slot < OPEN_STEPS; slot++) {
        uint64_t vacant = 0;
        if (atomic_compare_exchange_strong(&open->counts[slot], &vacant, now)) {
            return slot;
        }
    }
    return OPEN_STEPS;
}

void ttc_step_begin(ttc_span *step) {
    struct mark *mark = (struct mark *)step;
    if (mark == NULL) {
        return;
    }
    ttci_start();
    *mark = (struct mark){0};
    struct workload *workload = recording_workload();
    if (ttci_workload_record(workload) != NULL) {
        struct counts_record *open = open_steps_of(workload);
        if (ttci_thread_workload != NULL) {
            store_relaxed(&workload->has_late_steps, true);
        }
        uint64_t last = load_relaxed(&ttci_last_step_nanos);
        uint64_t now = now_nanos();
        *mark = (struct mark){.start_nanos = last != 0 && now - last < IDLE_NANOS ? last : now,
                              .workload = workload,
                              .generation = ttci_generation,
                              .odd_slot = 2 * take_slot(open, now) + 1};
    }
}

/* False unless it was a step in flight, of this process. */
static bool close_mark(struct mark *mark) {
    if (mark == NULL || mark->no_entry != NULL || mark->odd_slot % 2 == 0) {
        return false;
    }
    uint32_t slot = mark->odd_slot / 2;
    mark->odd_slot = 0;
    if (mark->generation == ttci_generation && slot < OPEN_STEPS) {
        store_release(&load_acquire(&mark->workload->open_steps)->counts[slot], 0);
    }
    return mark->generation == ttci_generation;
}

void ttci_cancel_step(ttc_span *storage) {
    close_mark((struct mark *)storage);
}

static void add_details(struct lane_rows *rows, double context, double waited_seconds) {
    if (rows->marked_steps == NULL && !ttci_is_full(NULL)) {
        ttci_lock();
        rows->marked_steps =
            ttci_append_cell(NULL, KIND_MARKED_STEPS, subject_of(ttci_workload_offset(rows->workload), 0));
        ttci_unlock();
    }
    if (rows->marked_steps == NULL) {
        return;
    }
    femtos waited = 0;
    /* A position is valid where a time is: finite, and from 0 to ten million. */
    bool has_context = ttci_femtos_of(context, &(femtos){0}) == LOSSES;
    bool has_waited = ttci_femtos_of(waited_seconds, &waited) == LOSSES;
    struct update update = begin_update(rows->marked_steps);
    union {
        uint64_t bits;
        double value;
    } contexts = {load_relaxed(&update.from[MARKED_CONTEXT_SUM])};
    if (has_context) {
        contexts.value += context;
    }

    add_word(update, MARKED_CONTEXT_STEPS, has_context);
    store_relaxed(&update.to[MARKED_CONTEXT_SUM], contexts.bits);
    add_word(update, MARKED_WAITED_STEPS, has_waited);
    add_word(update, MARKED_WAITED_NANOS, (uint64_t)((waited + FEMTOS_PER_NANO / 2) / FEMTOS_PER_NANO));
    commit(update);
}

/* The part of a step that no other step of its workload has counted. `until` is when the last of those ended. */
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
    if (!close_mark(mark)) {
        return;
    }
    uint64_t now = now_nanos();
    uint64_t start_nanos = mark->start_nanos;
    uint64_t until = advance(&mark->workload->steps_until_nanos, now);
    uint64_t nanos = claim(mark->workload, start_nanos, until, now);
    advance(&ttci_last_step_nanos, now);
    struct lane_rows *rows = ttci_rows_of(mark->workload);
    if (rows != NULL) {
        ttci_add_marked_step(rows, tokens, context, nanos, now);
        add_details(rows, context, waited_seconds);
        bool resumed = until != 0 && until < start_nanos && start_nanos - until < IDLE_NANOS;
        ttci_add_to_spell(rows, resumed ? until : start_nanos, now, tokens);
    }
}
