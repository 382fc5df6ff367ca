#include "step_log.h"

#include "culprit.h"
#include "history.h"
#include "lock.h"
#include "segment.h"
#include "times.h"
#include "trends.h"
#include "usages.h"

#include <stdlib.h>

enum {
    OPS_IN_PAGE = STEP_PAGE_BYTES / sizeof(struct step_op),
    /* A first step may hold all of a program's start-up. */
    MOST_FIRST_OPS = 2048,
    MOST_SECONDARY_PAGES = 16,
    TYPICAL_PERIOD = 16,
    NEWEST_KEPT = 3,
    FIRST_TYPICAL = LATEST_SLOTS,
    FIRST_SLOW = FIRST_TYPICAL + TYPICAL_SLOTS,
};

/* In choosing which slow step to give up, its extra time counts half after each of these. */
static const uint64_t HALF_LIFE_NANOS = 6ULL * 3600 * 1000000000;

struct step_log {
    struct log_record *record; /* NULL when there was no room */
    struct history history;
    struct trends trends;
    uint64_t rounds;
    uint64_t last_ops;
    uint64_t may_grow_until; /* a round */
    const struct entry *newest_entry;
    struct pages spare; /* a step is written here, and its slot then takes these for its own */
    uint64_t latest_count;
    uint64_t typical_count;
    uint64_t typical_due; /* a step */
};

static struct step_log *start_log(struct workload *workload) {
    ttci_lock();
    struct step_log *log = calloc(1, sizeof *log);
    if (log != NULL && (log->record = ttci_append_for_steps(KIND_LOG, sizeof *log->record)) != NULL) {
        log->record->workload = ttci_workload_offset(workload);
        ttci_publish();
    }
    ttci_unlock();
    return log;
}

/* Taking pages needs system calls, so it is done only in the warm-up and just after a key's first use. */
static void make_room(struct step_log *log, const struct workload *workload, const struct step_ops *ops) {
    const struct entry *newest = load_relaxed(&workload->holds.entries);
    if (newest != log->newest_entry) {
        log->newest_entry = newest;
        log->may_grow_until = ops->round + 1;
    }
    uint64_t wanted = newest == NULL ? 0 : least(ops->most, ops->round == 1 ? MOST_FIRST_OPS : log->last_ops);
    uint64_t most = workload->is_secondary ? MOST_SECONDARY_PAGES : MOST_SLOT_PAGES;
    uint32_t held = log->spare.count;
    if (least(wanted, most * OPS_IN_PAGE) <= (uint64_t)held * OPS_IN_PAGE ||
        (ops->round > log->may_grow_until && ops->round > WARM_UP_STEPS)) {
        return;
    }
    uint32_t pages = (uint32_t)least((wanted + wanted / 4) / OPS_IN_PAGE + 1, most);
    uint32_t page = 0;
    ttci_lock();
    while (pages > held && !ttci_take_step_pages((pages - held) * (STEP_SLOTS + 1), &page)) {
        pages = (pages + held) / 2;
    }
    ttci_unlock();
    for (int slot = 0; slot <= STEP_SLOTS; slot++) {
        uint16_t *numbers = slot == STEP_SLOTS ? log->spare.numbers : log->record->slots[slot].pages;
        for (uint32_t i = held; i < pages; i++) {
            numbers[i] = (uint16_t)page++;
        }
    }
    log->spare.count = pages;
}

static void swap_pages(struct slot *slot, struct pages *spare) {
    for (uint32_t i = 0; i < spare->count; i++) {
        uint16_t number = slot->pages[i];
        slot->pages[i] = spare->numbers[i];
        spare->numbers[i] = number;
    }
}

static uint64_t weight_of(const struct slot *slot, uint64_t unix_nanos) {
    uint64_t age = unix_nanos - least(load_relaxed(&slot->end_unix_nanos), unix_nanos);
    return (load_relaxed(&slot->nanos) - load_relaxed(&slot->typical_nanos)) >> least(age / HALF_LIFE_NANOS, 63);
}

/* An empty one, or else the least slow of those that are not among the newest. */
static struct slot *slow_slot(struct log_record *record, uint64_t unix_nanos) {
    struct slot *slots = &record->slots[FIRST_SLOW];
    struct slot *chosen = NULL;
    for (struct slot *slot = slots; slot < slots + SLOW_SLOTS; slot++) {
        if (load_relaxed(&slot->ticket) == 0) {
            return slot;
        }
        int newer = 1;
        for (const struct slot *other = slots; other < slots + SLOW_SLOTS; other++) {
            newer += load_relaxed(&other->ticket) > load_relaxed(&slot->ticket);
        }
        if (newer >= NEWEST_KEPT && (chosen == NULL || weight_of(slot, unix_nanos) < weight_of(chosen, unix_nanos))) {
            chosen = slot;
        }
    }
    return chosen;
}

static struct slot *usual_slot(struct step_log *log, bool is_typical) {
    uint64_t steps = load_relaxed(&log->record->steps);
    if (is_typical && steps >= log->typical_due) {
        log->typical_due = steps + (steps < HISTORY_STEPS ? 1 : TYPICAL_PERIOD);
        return &log->record->slots[FIRST_TYPICAL + log->typical_count++ % TYPICAL_SLOTS];
    }
    return &log->record->slots[log->latest_count++ % LATEST_SLOTS];
}

static void blame(struct log_record *record, struct slot *slot, struct culprit culprit) {
    store_relaxed(&slot->blame, culprit.blame);
    store_relaxed(&slot->extra_nanos, culprit.extra_nanos);
    store_relaxed(&slot->key, culprit.usage == NULL ? 0 : culprit.usage->key);
    store_relaxed(&slot->device, culprit.usage == NULL ? 0 : culprit.usage->device);
    word *count = &record->slow_unknown;
    if (culprit.blame == BLAME_OUTSIDE || culprit.blame == BLAME_LATE_CHIP) {
        count = &record->slow_outside;
    } else if (culprit.usage != NULL && culprit.usage->row->trend != NULL) {
        count = &culprit.usage->row->trend->slow_steps;
    }
    store_relaxed(count, load_relaxed(count) + 1);
}

/* Returns the step's end. */
static uint64_t add_timing(struct log_record *record, const struct ended_step *step) {
    uint64_t unix_nanos = nanos_on(CLOCK_REALTIME) - step->age_nanos;
    uint64_t steps = load_relaxed(&record->steps);
    struct timing *timing = &record->timings[steps % STEP_TIMES];
    store_relaxed(&timing->end_unix_nanos, 0);
    atomic_thread_fence(memory_order_release);
    store_relaxed(&timing->nanos, step->nanos);
    store_release(&timing->end_unix_nanos, unix_nanos);
    store_relaxed(&record->steps, steps + 1);
    return unix_nanos;
}

/* Returns whether it was a usual step. */
static bool keep(struct step_log *log, const struct workload *workload, const struct ended_step *step,
                 const struct step_ops *ops) {
    struct standing standing = ttci_standing_of(&log->history, step);
    struct culprit culprit = {.blame = BLAME_UNTIMED};
    if (standing.is_slow) {
        culprit = ttci_find_culprit(step, ops, standing.typical_nanos);
        if (step->may_hold_idle && culprit.usage == NULL) {
            return false;
        }
    }
    ttci_remember(&log->history, step);
    uint64_t unix_nanos = add_timing(log->record, step);
    /* Where only some steps are timed, the others would push out every timeline. */
    if (!standing.is_slow && ops->count == 0 && log->rounds > 0) {
        return true;
    }
    struct slot *slot = standing.is_slow ? slow_slot(log->record, unix_nanos) : usual_slot(log, standing.is_typical);
    store_relaxed(&slot->ticket, 0);
    atomic_thread_fence(memory_order_release);
    store_relaxed(&slot->end_unix_nanos, unix_nanos);
    store_relaxed(&slot->nanos, step->nanos);
    store_relaxed(&slot->ops, ops->count);
    store_relaxed(&slot->kept_ops, ops->kept);
    swap_pages(slot, &log->spare);
    if (standing.is_slow) {
        store_relaxed(&slot->typical_nanos, standing.typical_nanos);
        blame(log->record, slot, culprit);
    } else if (ops->count > 0 && log->rounds > 1) {
        ttci_offer_to_trends(&log->trends, workload, log->record, ops, step->context);
    }
    store_release(&slot->ticket, load_relaxed(&log->record->steps));
    return !standing.is_slow;
}

void ttci_log_step(struct workload *workload, struct ended_step step) {
    struct holdings *holds = &workload->holds;
    if (atomic_exchange(&holds->is_logging, true)) {
        return;
    }
    struct step_log *log = holds->log != NULL ? holds->log : (holds->log = start_log(workload));
    if (log != NULL && log->record != NULL) {
        struct step_ops ops = ttci_open_ops(workload, log->rounds + 1);
        make_room(log, workload, &ops);
        ttci_gather_ops(workload, &step, &log->spare, &ops);
        log->rounds += ops.usages != NULL;
        log->last_ops = ops.count > 0 ? ops.count : log->last_ops;
        bool is_usual = step.is_timed && keep(log, workload, &step, &ops);
        ttci_close_ops(workload, &ops, is_usual, log->rounds <= WARM_UP_STEPS);
    }
    store_release(&holds->is_logging, false);
}
