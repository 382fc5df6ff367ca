#include "steps.h"

#include "counters.h"
#include "lock.h"
#include "segment.h"
#include "spells.h"
#include "step_log.h"
#include "times.h"
#include "workloads.h"

enum { MOST_BUSY_LANES = 64, MOST_DEVICES = 256 };

/* When the last step ended. With UNSTARTED it is only the earliest time at which the next can have begun. */
static word step_mark;
static const uint64_t UNSTARTED = 1ULL << 63;

word ttci_last_overlap_nanos;

struct step {
    bool timed;
    bool examined;
    uint64_t nanos;
    uint64_t busy_nanos;
};

void ttci_restart_step_clock(void) {
    store_relaxed(&step_mark, now_nanos() | UNSTARTED);
}

/* A place in one lane's journal, moving back in time. */
struct cursor {
    const struct lane *lane;
    uint64_t index;
    uint64_t first;
    uint64_t mask;
    uint64_t start_nanos;
    uint64_t end_nanos; /* 0 at the journal's beginning */
};

/* False when the journal's thread has already overwritten that interval. */
static bool move_back(struct cursor *cursor) {
    cursor->end_nanos = 0;
    if (cursor->index <= cursor->first) {
        return true;
    }
    const struct interval *interval = &cursor->lane->journal[--cursor->index & cursor->mask];
    cursor->end_nanos = load_acquire(&interval->end_nanos);
    cursor->start_nanos = cursor->end_nanos - least(load_acquire(&interval->nanos), cursor->end_nanos);
    return load_relaxed(&cursor->lane->journal_head) - cursor->index <= cursor->mask;
}

/* The union of intervals, which must be added latest end first. All time after `frontier` is accounted for. */
struct cover {
    uint64_t since;
    uint64_t frontier;
    uint64_t nanos;
};

static void extend(struct cover *cover, uint64_t start_nanos, uint64_t end_nanos) {
    start_nanos = start_nanos < cover->since ? cover->since : start_nanos;
    end_nanos = least(end_nanos, cover->frontier);
    if (start_nanos < end_nanos) {
        cover->nanos += end_nanos - start_nanos;
        cover->frontier = start_nanos;
    }
}

/* Adds the cursor's interval, and those before it that end after `until`. False as for move_back. */
static bool cover_back_to(struct cover *cover, struct cursor *cursor, uint64_t until) {
    struct cover own = *cover;
    const struct interval *journal = cursor->lane->journal;
    uint64_t mask = cursor->mask;
    uint64_t index = cursor->index;
    extend(&own, cursor->start_nanos, cursor->end_nanos);
    for (uint64_t first = index - least(index - cursor->first, mask); index > first; index--) {
        const struct interval *interval = &journal[(index - 1) & mask];
        uint64_t end_nanos = load_relaxed(&interval->end_nanos);
        if (end_nanos <= until) {
            break;
        }
        extend(&own, end_nanos - least(load_relaxed(&interval->nanos), end_nanos), end_nanos);
    }
    *cover = own;
    cursor->index = index;
    atomic_thread_fence(memory_order_acquire);
    return load_relaxed(&cursor->lane->journal_head) - index <= mask && move_back(cursor);
}

/* Adds every thread's brackets since cover->since to the union. False when they are not all known. */
static bool cover_brackets(struct cover *cover) {
    struct cursor cursors[MOST_BUSY_LANES];
    int busy = 0;
    for (const struct lane *lane = load_acquire(&ttci_lanes); lane != NULL; lane = lane->next) {
        for (int i = 0; lane->brackets != NULL && i < OPEN_BRACKETS; i++) {
            uint64_t open_since = load_relaxed(&lane->brackets[i].start_nanos);
            if (open_since != 0 && open_since < cover->since) {
                return false; /* hung or forgotten, and either way not this step's work */
            }
            if (open_since != 0) {
                extend(cover, open_since, UINT64_MAX);
            }
        }
        struct cursor cursor = {.lane = lane,
                                .index = load_acquire(&lane->journal_head),
                                .first = load_relaxed(&lane->journal_start),
                                .mask = load_relaxed(&lane->journal_mask)};
        if (!move_back(&cursor) || (cursor.end_nanos > cover->since && busy == MOST_BUSY_LANES)) {
            return false;
        }
        if (cursor.end_nanos > cover->since) {
            cursors[busy++] = cursor;
        }
    }
    while (busy > 0) {
        struct cursor *latest = cursors;
        uint64_t next_latest_nanos = cover->since;
        for (struct cursor *other = cursors + 1; other < cursors + busy; other++) {
            uint64_t earlier_nanos = least(other->end_nanos, latest->end_nanos);
            next_latest_nanos = earlier_nanos > next_latest_nanos ? earlier_nanos : next_latest_nanos;
            latest = other->end_nanos > latest->end_nanos ? other : latest;
        }
        if (!cover_back_to(cover, latest, next_latest_nanos)) {
            return false;
        }
        if (latest->end_nanos <= cover->since) {
            *latest = cursors[--busy];
        }
    }
    return true;
}

/* Times taken elsewhere have no start on the host's clock, so time in descriptors is the busiest chip's sum. */
static bool find_busiest_chip(const struct workload *workload, uint64_t *busiest_nanos) {
    struct {
        uint32_t device;
        uint64_t nanos;
    } chips[MOST_DEVICES];
    int count = 0;
    bool whole = true;
    for (struct track *track = load_acquire(&ttci_tracks); track != NULL; track = track->next) {
        if (track->rows->workload != workload) {
            continue;
        }
        uint64_t total = load_relaxed(&track->busy_nanos);
        uint64_t before = atomic_exchange(&track->busy_nanos_at_step, total);
        int chip = 0;
        while (chip < count && chips[chip].device != track->device) {
            chip++;
        }
        if (chip == MOST_DEVICES || before > total) {
            whole = false;
            continue;
        }
        chips[chip].nanos = (chip == count ? 0 : chips[chip].nanos) + total - before;
        chips[chip].device = track->device;
        count += chip == count;
        *busiest_nanos = chips[chip].nanos > *busiest_nanos ? chips[chip].nanos : *busiest_nanos;
    }
    return whole;
}

/* 32 buckets to each doubling from 2^10 ns to 2^42 ns, each with its upper bound, and one at either end. */
static int step_bucket(uint64_t nanos) {
    if (nanos <= 1024) {
        return 0;
    }
    int top_bit = 63 - __builtin_clzll(nanos - 1);
    return (int)least(1 + 32 * (uint64_t)(top_bit - 10) + ((nanos - 1) >> (top_bit - 5) & 31), STEP_BUCKETS - 1);
}

static void add_step(struct lane_rows *rows, uint32_t tokens, struct step step) {
    struct workload *workload = rows->workload;
    if (rows->steps == NULL) {
        uint32_t offset = ttci_workload_offset(workload);
        ttci_lock();
        /* Essential even in a full segment: without a count of tokens, no row has a time per token. */
        rows->steps = ttci_append_essential(KIND_STEPS, sizeof *rows->steps);
        if (rows->steps != NULL) {
            rows->steps->workload = offset;
            ttci_publish();
        }
        if (load_relaxed(&workload->step_durations) == NULL) {
            store_release(&workload->step_durations,
                          ttci_append_counts(NULL, KIND_STEP_DURATIONS, offset, 0, STEP_BUCKETS));
        }
        ttci_unlock();
    }
    if (rows->steps == NULL) {
        return;
    }
    struct update update = begin_update(rows->steps);
    add_word(update, STEPS_COUNT, 1);
    add_word(update, STEPS_TOKENS, tokens);
    add_word(update, STEPS_TIMED_TOKENS, step.timed ? tokens : 0);
    add_word(update, STEPS_NANOS, step.timed ? step.nanos : 0);
    bool examined = step.timed && step.examined;
    add_word(update, STEPS_OUTSIDE_NANOS, examined ? step.nanos - least(step.busy_nanos, step.nanos) : 0);
    add_word(update, STEPS_EXAMINED_NANOS, examined ? step.nanos : 0);
    commit(update);

    struct counts_record *durations = load_acquire(&workload->step_durations);
    if (step.timed && durations != NULL) {
        add_shared(&durations->counts[step_bucket(step.nanos)], 1);
    }
}

/* A descriptor that was lost, or recorded by another copy of the probe, would count as time outside descriptors. */
static bool is_all_recorded(uint64_t since) {
    return load_relaxed(&ttci_last_loss_nanos) < since && load_relaxed(&ttci_tracks) != NULL;
}

static void examine(struct step *step, const struct workload *workload, struct cover *cover) {
    uint64_t busiest_nanos = 0;
    bool summed = find_busiest_chip(workload, &busiest_nanos);
    /* Times that the runtime reported in bulk have no start times, so they can only be summed. */
    bool has_start_times = load_relaxed(&ttci_last_overlap_nanos) < cover->since;
    step->examined = (has_start_times ? cover_brackets(cover) : summed) && is_all_recorded(cover->since);
    step->busy_nanos = has_start_times ? cover->nanos : busiest_nanos;
}

static struct ended_step on_wall(uint32_t tokens, struct step step, uint64_t end_nanos) {
    uint64_t start_nanos = end_nanos - step.nanos;
    return (struct ended_step){.is_timed = step.timed,
                               .nanos = step.nanos,
                               .tokens = tokens,
                               .start_nanos = start_nanos,
                               .has_starts = load_relaxed(&ttci_last_overlap_nanos) < start_nanos,
                               .is_on_host = true,
                               .lacks_ops = !is_all_recorded(start_nanos)};
}

static uint64_t context_of(double context) {
    return (ttci_nanos_or(context, -1000000000ULL) + 1000000000) / 1000000000;
}

void ttci_end_step(struct lane_rows *rows, uint32_t tokens) {
    uint64_t now = now_nanos();
    uint64_t mark = atomic_exchange(&step_mark, now);
    struct cover cover = {.since = least(mark & ~UNSTARTED, now), .frontier = now};
    struct step step = {0};
    examine(&step, rows->workload, &cover);
    if ((mark & UNSTARTED) != 0) {
        step.timed = step.examined && cover.nanos > 0;
        step.nanos = now - cover.frontier;
    } else {
        /* If another thread ended the last step, it may serve another stream, so this step's start is unknown. */
        step.timed = mark == rows->lane->last_step_nanos;
        bool idled = step.examined && cover.nanos > 0 && cover.frontier - cover.since >= IDLE_NANOS;
        step.nanos = now - (idled ? cover.frontier : cover.since);
    }
    rows->lane->last_step_nanos = now;
    add_step(rows, tokens, step);
    struct ended_step ended = on_wall(tokens, step, now);
    ended.may_hold_idle = !(step.examined && cover.nanos > 0) && step.nanos >= IDLE_NANOS;
    ttci_log_step(rows->workload, ended);
    if (step.timed || ((mark & UNSTARTED) == 0 && step.nanos < IDLE_NANOS)) {
        ttci_add_to_spell(rows, now - step.nanos, now, tokens);
    }
}

void ttci_add_marked_step(struct lane_rows *rows, uint32_t tokens, double context, uint64_t nanos, uint64_t end_nanos) {
    struct cover cover = {.since = end_nanos - nanos, .frontier = end_nanos};
    struct step step = {.timed = true, .nanos = nanos};
    if (rows->workload->clock == CLOCK_KIND_HOST && !load_relaxed(&rows->workload->has_late_ops)) {
        examine(&step, rows->workload, &cover);
        /* Without a bracket yet, the step's ops may be still to come. */
        step.examined = step.examined && step.busy_nanos > 0;
    }
    add_step(rows, tokens, step);
    if (!load_relaxed(&rows->workload->has_late_steps)) {
        struct ended_step ended = on_wall(tokens, step, end_nanos);
        ended.context = context_of(context);
        ttci_log_step(rows->workload, ended);
    }
}

void ttci_record_step(struct lane_rows *rows, uint32_t tokens, double seconds) {
    rows->lane->last_step_nanos = now_nanos();
    uint64_t since = atomic_exchange(&step_mark, rows->lane->last_step_nanos) & ~UNSTARTED;
    struct step step = {.nanos = ttci_nanos_or(seconds, UINT64_MAX)};
    step.timed = step.nanos != UINT64_MAX;
    if (step.timed && load_relaxed(&ttci_last_step_nanos) != 0) {
        store_relaxed(&ttci_last_step_nanos,
                      rows->lane->last_step_nanos); /* or the next marked step would count it too */
    }
    step.examined = find_busiest_chip(rows->workload, &step.busy_nanos) && is_all_recorded(since);
    add_step(rows, tokens, step);
    if (!load_relaxed(&rows->workload->has_late_steps)) {
        ttci_log_step(rows->workload, (struct ended_step){.is_timed = step.timed,
                                                          .nanos = step.nanos,
                                                          .tokens = tokens,
                                                          .is_on_host = rows->workload->clock == CLOCK_KIND_HOST,
                                                          .lacks_ops = !is_all_recorded(since)});
    }
}

void ttci_log_late_step(struct lane_rows *rows, uint32_t tokens, double seconds, double context, double age_seconds) {
    uint64_t since = rows->last_late_step_nanos;
    uint64_t nanos = ttci_nanos_or(seconds, UINT64_MAX);
    rows->last_late_step_nanos = now_nanos();
    ttci_log_step(rows->workload, (struct ended_step){.is_timed = nanos != UINT64_MAX,
                                                      .nanos = nanos,
                                                      .tokens = tokens,
                                                      .context = context_of(context),
                                                      .age_nanos = ttci_nanos_or(age_seconds, 0),
                                                      .is_on_host = true,
                                                      .lacks_ops = !is_all_recorded(since)});
}
